`timescale 1ns / 1ps

// Counts the starts whose done is still to come. No start may be taken while `is_full`.
module kerf_proof_calls (
    input  wire clk,
    input  wire reset,
    input  wire starts,
    input  wire finishes,
    output wire is_due,
    output wire is_busy,
    output wire is_full
);
    reg [2:0] pending = 3'b000;  // one bit for each

    assign is_due  = pending[0] || starts;
    assign is_busy = pending[0];
    assign is_full = pending[2];

    always @(posedge clk)
        if (reset) pending <= 3'b000;
        else if (starts && !finishes) pending <= {pending[1:0], 1'b1};
        else if (finishes && !starts) pending <= {1'b0, pending[2:1]};
endmodule
