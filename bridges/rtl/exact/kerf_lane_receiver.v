`timescale 1ns / 1ps

// Keeps the last word of a kerf_lane_sender. The kerf_wire_receiver of the same wires says when it `takes` one.
module kerf_lane_receiver #(
    parameter WIDTH = 64
) (
    input  wire             clk,
    input  wire             takes,
    input  wire [WIDTH-1:0] word,
    output reg  [WIDTH-1:0] wires = 0
);
    always @(posedge clk) if (takes) wires <= word;
endmodule
