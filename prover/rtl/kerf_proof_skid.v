`timescale 1ns / 1ps

// Counts the words that a sender gives while an almost-full flag is high. It `may_send` until they use up the SKID.
module kerf_proof_skid #(
    parameter SKID = 1
) (
    input  wire clk,
    input  wire reset,
    input  wire ready,
    input  wire moves,
    output wire may_send
);
    localparam WIDTH = $clog2(SKID + 2);

    reg [WIDTH-1:0] used = 0;

    assign may_send = ready || used != SKID[WIDTH-1:0];

    always @(posedge clk)
        if (reset || ready) used <= 0;
        else if (moves) used <= used + 1'b1;
endmodule
