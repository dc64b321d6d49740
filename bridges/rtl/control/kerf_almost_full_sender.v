`timescale 1ns / 1ps

// Makes an almost-full port of a stream, at full rate and one cycle later. A word moves in every cycle in which
// `out_valid` is high, and at most one does while `out_bp` stays high. It takes none during `clear`, or while
// `out_bp` is unknown. With WIDTH 0 the data wires carry nothing.
module kerf_almost_full_sender #(
    parameter WIDTH = 64
) (
    input  wire                               clk,
    input  wire                               clear,
    input  wire                               in_valid,
    input  wire [(WIDTH > 0 ? WIDTH : 1)-1:0] in_data,
    output wire                               in_ready,
    output reg                                out_valid = 1'b0,
    output reg  [(WIDTH > 0 ? WIDTH : 1)-1:0] out_data = 0,
    input  wire                               out_bp
);
    wire moves = in_ready && in_valid === 1'b1;

    assign in_ready = !clear && (!out_bp) === 1'b1;

    always @(posedge clk) begin
        out_valid <= moves;
        if (moves) out_data <= in_data;
    end
endmodule
