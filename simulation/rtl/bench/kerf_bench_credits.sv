`timescale 1ns / 1ps

// Counts the credits that a source has, or that a sink owes. It has START of them when a run begins.
module kerf_bench_credits #(
    parameter [31:0] START = 0
) (
    input  wire clk,
    input  wire run,
    input  wire gains,
    input  wire spends,
    output wire has_one
);
    reg [31:0] count = START;

    assign has_one = run && count != 0;

    always @(posedge clk) count <= run ? count + {31'd0, gains === 1'b1} - {31'd0, spends === 1'b1} : START;
endmodule
