`timescale 1ns / 1ps

// Clock, reset and the end of a run. Cycles count from the moment the design is `up`.
//
// Once `goal` holds, the run ends after +settle quiet cycles. If the outputs never come to rest, it ends
// as endless: after +tail cycles plus as many as it took to get there. Without `goal`, +patience cycles in
// which no word moves anywhere are a hang, and so are +stuck in which none moves at the ports.
module kerf_bench_control #(
    parameter real PERIOD_NS = 10.0
) (
    output reg         clk = 1'b0,
    output reg         reset = 1'b0,
    input  wire        up,
    output reg         watch = 1'b0,
    output reg         run = 1'b0,
    output reg  [63:0] cycle = 0,
    output reg  [31:0] seed = 0,
    output wire        stalling,
    output wire        is_long,
    input  wire        goal,
    input  wire        input_moved,
    input  wire        output_moved,
    input  wire        inner_moved,
    output reg  [63:0] silence = 0,
    output reg         report = 1'b0,
    output reg  [31:0] log = 0
);
    localparam RESET_CYCLES = 20;

    string     path;
    reg [63:0] settle, tail, patience, stuck, most, enough, stall;
    reg [63:0] age = 0, port_silence = 0, progress = 0;
    reg        powered = 1'b0, ended = 1'b0;

    wire port_moved = input_moved || output_moved;

    assign stalling = run && stall != 0 && !goal;
    assign is_long = cycle > enough;

    initial begin
        if (!$value$plusargs("log=%s", path)) path = "kerf_bench.log";
        if (!$value$plusargs("seed=%d", seed)) seed = 1;
        if (!$value$plusargs("stall=%d", stall)) stall = 0;
        if (!$value$plusargs("settle=%d", settle)) settle = 2000;
        if (!$value$plusargs("tail=%d", tail)) tail = 20000;
        if (!$value$plusargs("patience=%d", patience)) patience = 50000;
        if (!$value$plusargs("stuck=%d", stuck)) stuck = ~64'd0;
        if (!$value$plusargs("most=%d", most)) most = ~64'd0;
        if (!$value$plusargs("enough=%d", enough)) enough = ~64'd0;
        log = $fopen(path, "w");
        #(PERIOD_NS / 2) powered = 1'b1;
        forever #(PERIOD_NS / 2) clk = !clk;
    end

    // Logic behind `always @(*)` needs to see the reset rise. It is not set beside the clock above, because then
    // a two-state simulator would work out all that follows from it at every edge of every clock.
    wire may_change = powered && !clk;
    always @(posedge may_change) reset <= age < RESET_CYCLES;

    task automatic finish(input [63:0] how);
        begin
            $fdisplay(log, "end %0s %0d", how, cycle);
            report <= 1'b1;
            ended <= 1'b1;
        end
    endtask

    always @(posedge clk) begin
        age <= age + 1;
        watch <= age >= RESET_CYCLES - 1;
        report <= 1'b0;
        if (age[7:0] == 0) begin
            $display("kerf-cycle %0d", cycle);
            $fflush;
        end
        if (ended) begin
            if (!report) begin
                $fclose(log);
                $finish;
            end
        end else if (!run) begin
            run <= age > 2 * RESET_CYCLES && up === 1'b1;
            if (age > 2 * RESET_CYCLES && age - 2 * RESET_CYCLES > patience && up !== 1'b1) finish("down");
        end else begin
            cycle <= cycle + 1;
            port_silence <= port_moved ? 0 : port_silence + 1;
            silence <= port_moved || inner_moved ? 0 : silence + 1;
            if (!goal || input_moved) progress <= cycle;
            if (goal && silence >= settle) finish("quiet");
            else if (goal && cycle > 2 * progress + tail) finish(port_silence >= settle ? "quiet" : "endless");
            else if (!goal && (silence >= patience || port_silence >= stuck)) finish("hang");
            else if (cycle >= most) finish("timeout");
        end
    end
endmodule
