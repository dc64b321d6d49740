`timescale 1ns / 1ps

// Takes the token of a kerf_sticky_source, and keeps `level` high from then until the next reset.
module kerf_sticky_sink (
    input  wire clk,
    input  wire clear,
    input  wire valid,
    output wire ready,
    output reg  level = 1'b0
);
    assign ready = 1'b1;

    always @(posedge clk) level <= !clear && (level || valid);
endmodule
