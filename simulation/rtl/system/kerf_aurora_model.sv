`timescale 1ns / 1ps

// One direction of an Aurora link in streaming mode, cycle by cycle.
//
// While `tx_up`, `tx_tready` is low for one cycle in 33 (the gearbox), and for 8 in every 4,992 of the rest
// (clock compensation). With EIGHT_TEN it is low for one in 5, and for 3 in every 2,500 of the rest. A beat taken
// at one edge is valid at the edge LATENCY cycles later (2 or more), whether or not the far end is up or wants it.
//
// An error starts at each bit with the chance ERROR_RATE. It flips that bit, and each of the next ERROR_BURST - 1
// with a chance of a half. A beat is lost with the chance LOSS_RATE. While `is_cut`, beats are lost or garbled.
module kerf_aurora_model #(
    parameter integer BEAT        = 64,
    parameter integer LATENCY     = 55,
    parameter bit     EIGHT_TEN   = 1'b0,
    parameter real    ERROR_RATE  = 0.0,
    parameter integer ERROR_BURST = 1,
    parameter real    LOSS_RATE   = 0.0,
    parameter integer SEED        = 1
) (
    input  wire            tx_clk,
    input  wire            tx_up,
    input  wire [BEAT-1:0] tx_tdata,
    input  wire            tx_tvalid,
    output reg             tx_tready = 1'b0,
    input  wire            is_cut,
    input  wire            rx_clk,
    output reg  [BEAT-1:0] rx_tdata = '0,
    output reg             rx_tvalid = 1'b0
);
    /* verilator lint_off BLKSEQ */
    localparam integer GEARBOX = EIGHT_TEN ? 5 : 33;
    localparam integer BLOCKS = EIGHT_TEN ? 2500 : 4992, COMPENSATION = EIGHT_TEN ? 3 : 8;

    integer gear = 0, block = 0;

    always @(posedge tx_clk)
        if (!tx_up) begin
            tx_tready <= 1'b0;
        end else if (gear == GEARBOX - 1) begin
            gear <= 0;
            tx_tready <= 1'b0;
        end else begin
            gear <= gear + 1;
            block <= block == BLOCKS - 1 ? 0 : block + 1;
            tx_tready <= block < BLOCKS - COMPENSATION;
        end

    // The beats wait in a queue, so that an idle link moves only the bits that say when each is due.
    localparam integer BITS = $clog2(LATENCY + 8);

    reg  [BEAT-1:0]    queue[0:(1<<BITS)-1];
    reg  [BITS-1:0]    head = '0, due = '0, tail = '0;
    reg  [LATENCY-1:1] flying = '0;
    wire [LATENCY-1:0] advanced = {flying, tx_tvalid && tx_tready};
    wire               is_active = advanced != '0;

    always @(posedge tx_clk)
        if (is_active) begin
            flying <= advanced[LATENCY-2:0];
            if (advanced[0]) begin
                queue[tail] <= tx_tdata;
                tail <= tail + 1'b1;
            end
            if (advanced[LATENCY-2]) due <= due + 1'b1;
        end

    reg [63:0] random = 64'(SEED) * 64'h9e3779b97f4a7c15;

    // A random number above 0 and below `top`.
    function automatic real chance(input real top);
        random = random * 64'd6364136223846793005 + 64'd1442695040888963407;
        chance = top * (random[63:33] + 0.5) / 2147483648.0;
    endfunction

    // How many tries fail before one with the chance `rate` succeeds.
    function automatic real wait_for(input real rate);
        wait_for = $floor(-$ln(chance(1.0)) / rate);
    endfunction

    // The sound bits before the next error, and the sound beats before the next loss.
    real    to_error = -1.0, to_loss = -1.0;
    integer burst_left = 0;

    task automatic spoil(inout [BEAT-1:0] beat);
        integer position;
        if (to_error < 0.0) to_error = wait_for(ERROR_RATE);
        if (burst_left == 0 && to_error >= BEAT) to_error = to_error - BEAT;
        else
            for (position = 0; position < BEAT; position = position + 1) begin
                if (to_error < 1.0) begin
                    beat[position] = !beat[position];
                    burst_left = ERROR_BURST - 1;
                    to_error = wait_for(ERROR_RATE);
                end else begin
                    to_error = to_error - 1.0;
                    if (burst_left > 0) begin
                        burst_left = burst_left - 1;
                        if (chance(1.0) < 0.5) beat[position] = !beat[position];
                    end
                end
            end
    endtask

    wire is_busy = head != due || rx_tvalid;

    always @(posedge rx_clk)
        if (is_busy) begin : deliver
            reg [BEAT-1:0] beat;
            reg            arrives;
            arrives = head != due;
            if (arrives) begin
                beat = queue[head];
                head <= head + 1'b1;
                if (ERROR_RATE > 0.0) spoil(beat);
                if (LOSS_RATE > 0.0) begin
                    if (to_loss < 0.0) to_loss = wait_for(LOSS_RATE);
                    arrives = to_loss >= 1.0;
                    to_loss = to_loss - 1.0;
                end
                if (is_cut) begin
                    beat = beat ^ {(BEAT / 32) {32'($rtoi(chance(2147483648.0)))}};
                    arrives = chance(1.0) < 0.5;
                end
                rx_tdata <= beat;
            end
            rx_tvalid <= arrives;
        end
endmodule
