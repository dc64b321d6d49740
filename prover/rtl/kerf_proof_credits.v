`timescale 1ns / 1ps

// Counts the words of a link whose credits have not come back yet. A word may be sent while it `has_credit`, and a credit
// returned while one `is_owed`. Neither may answer the other within the cycle.
module kerf_proof_credits #(
    parameter CREDITS = 1
) (
    input  wire clk,
    input  wire reset,
    input  wire sends,
    input  wire returns,
    output wire has_credit,
    output wire is_owed
);
    // One bit for each, so that the checker needs no adder.
    reg [CREDITS-1:0] spent = 0;

    assign has_credit = !spent[CREDITS-1];
    assign is_owed    = spent[0];

    always @(posedge clk)
        if (reset) spent <= 0;
        else if (sends && !returns) spent <= ~(~spent << 1);
        else if (returns && !sends) spent <= spent >> 1;
endmodule
