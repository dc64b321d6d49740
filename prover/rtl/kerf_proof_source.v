`timescale 1ns / 1ps

// The neighbour that sends to a block under proof. It offers its next word in any cycle that `offer` picks.
// With HOLDS, the offer then stands until it is taken; without, the data is noise until the word moves. With no offer
// the data is noise, and with FLEETING it is noise after the offer's first cycle too.
module kerf_proof_source #(
    parameter       WIDTH    = 1,
    parameter [0:0] HOLDS    = 1,
    parameter [0:0] FLEETING = 0
) (
    input  wire             clk,
    input  wire             reset,
    input  wire             offer,
    input  wire [WIDTH-1:0] word,
    input  wire [WIDTH-1:0] noise,
    output wire             valid,
    input  wire             ready,
    output wire [WIDTH-1:0] data,
    output wire             moves
);
    reg waiting = 1'b0;

    assign valid = offer || waiting;
    assign data  = (HOLDS ? valid : moves) && !(FLEETING && waiting) ? word : noise;
    assign moves = valid && ready;

    always @(posedge clk) waiting <= !reset && HOLDS && valid && !ready;
endmodule
