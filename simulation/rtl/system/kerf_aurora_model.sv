`timescale 1ns / 1ps

// One direction of an Aurora 64B/66B link in streaming mode, cycle by cycle on `user_clk`.
//
// The sending end is up after UP cycles. From then on `tx_tready` is low for one cycle in 33 (the
// gearbox), and for 8 in every 4,992 of the rest (clock compensation). A beat taken at one edge is
// valid at the edge LATENCY cycles later (1 or more), whether or not the far end is up or wants it.
module kerf_aurora_model #(
    parameter integer BEAT    = 64,
    parameter integer LATENCY = 55,
    parameter integer UP      = 10
) (
    input  wire            user_clk,
    output reg             channel_up = 1'b0,
    input  wire [BEAT-1:0] tx_tdata,
    input  wire            tx_tvalid,
    output reg             tx_tready = 1'b0,
    output reg  [BEAT-1:0] rx_tdata = '0,
    output wire            rx_tvalid
);
    localparam integer GEARBOX = 33, BLOCKS = 4992, COMPENSATION = 8;

    // A negative `gear` counts the cycles until the channel is up.
    integer gear = -UP;
    integer block = 0;

    always @(posedge user_clk)
        if (gear < 0) begin
            gear <= gear + 1;
            channel_up <= gear == -1;
        end else if (gear == GEARBOX - 1) begin
            gear <= 0;
            tx_tready <= 1'b0;
        end else begin
            gear <= gear + 1;
            block <= block == BLOCKS - 1 ? 0 : block + 1;
            tx_tready <= block < BLOCKS - COMPENSATION;
        end

    // The beats wait in a queue, so that an idle link moves only the bits that say when each is due.
    localparam integer BITS = $clog2(LATENCY + 1);

    reg  [BEAT-1:0]    queue[0:(1<<BITS)-1];
    reg  [BITS-1:0]    head = '0, tail = '0;
    reg  [LATENCY-1:0] flying = '0;
    wire               taken = tx_tvalid && tx_tready;
    wire [LATENCY:0]   advanced = {flying, taken};
    wire               active = advanced != '0;

    assign rx_tvalid = flying[LATENCY-1];

    always @(posedge user_clk)
        if (active) begin
            flying <= advanced[LATENCY-1:0];
            if (taken) begin
                queue[tail] <= tx_tdata;
                tail <= tail + 1'b1;
            end
            if (advanced[LATENCY-1]) begin
                rx_tdata <= LATENCY == 1 ? tx_tdata : queue[head];
                head <= head + 1'b1;
            end
        end
endmodule
