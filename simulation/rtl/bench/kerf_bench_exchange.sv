`timescale 1ns / 1ps

// `is_due` while an AXI master of the unsplit design has asked for more than has been answered in full.
module kerf_bench_exchange (
    input  wire clk,
    input  wire watch,
    input  wire asks,
    input  wire is_answered,
    output wire is_due
);
    reg [31:0] due = 0;

    assign is_due = due != 0;

    always @(posedge clk) due <= watch ? due + {31'd0, asks === 1'b1} - {31'd0, is_answered === 1'b1 && is_due} : 0;
endmodule
