`timescale 1ns / 1ps

// Keeps the log of a run that the user's own test bench drives and ends. Cycles count while the design is `up`
// and out of reset. It ends the run itself after +patience cycles in which no word moves, or after +most in all.
module kerf_bench_watch (
    input  wire        clk,
    input  wire        in_reset,
    input  wire        up,
    input  wire        moved,
    output wire        watch,
    output wire        stalling,
    output reg  [63:0] cycle = 0,
    output reg  [31:0] seed = 0,
    output reg  [31:0] log = 0
);
    /* verilator lint_off BLKSEQ */
    string     path;
    reg [63:0] patience, most, stall;
    reg [63:0] age = 0, silence = 0, longest = 0, how = "quiet";

    initial begin
        if (!$value$plusargs("log=%s", path)) path = "kerf_bench.log";
        if (!$value$plusargs("seed=%d", seed)) seed = 1;
        if (!$value$plusargs("stall=%d", stall)) stall = 0;
        if (!$value$plusargs("patience=%d", patience)) patience = 50000;
        if (!$value$plusargs("most=%d", most)) most = ~64'd0;
        log = $fopen(path, "w");
    end

    assign watch = in_reset === 1'b0;
    assign stalling = watch && up === 1'b1 && stall != 0;

    always @(posedge clk) begin
        age <= age + 1;
        if (watch && up === 1'b1) cycle <= cycle + 1;
        silence <= moved === 1'b1 ? 0 : silence + 1;
        if (silence > longest) longest <= silence;
        if (age[7:0] == 0) begin
            $display("kerf-cycle %0d", cycle);
            $fflush;
        end
        if (silence >= patience || age >= most) begin
            how = age >= most ? "timeout" : "hang";
            $finish;
        end
    end

    final $fdisplay(log, "count silence %0d\ncount longest_silence %0d\nend %0s %0d", silence, longest, how, cycle);
endmodule
