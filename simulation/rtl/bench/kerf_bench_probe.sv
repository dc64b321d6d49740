`timescale 1ns / 1ps

// Counts the words on one handshake inside the design, which runs on `own_clk`.
module kerf_bench_probe #(
    parameter NAME = "probe"
) (
    input  wire        clk,
    input  wire        own_clk,
    input  wire        run,
    input  wire [63:0] cycle,
    input  wire        report,
    input  wire [31:0] log,
    input  wire        valid,
    input  wire        ready,
    output wire        moved
);
    reg [63:0] words = 0, first = 0, last = 0;

    assign moved = run && valid === 1'b1 && ready === 1'b1;

    always @(posedge own_clk)
        if (moved) begin
            words <= words + 1;
            last <= cycle;
            if (words == 0) first <= cycle;
        end

    always @(posedge clk)
        if (report) $fdisplay(log, "probe %0s %0d %0d %0d %0d %0d", NAME, words, first, last, valid === 1'b1, ready === 1'b1);
endmodule
