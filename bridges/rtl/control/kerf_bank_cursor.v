`timescale 1ns / 1ps

// Walks through a bank of WORDS words, a row of LANES at each `step`, and then begins again. A lane that
// is past the last word is not inside, and has the last word's address.
module kerf_bank_cursor #(
    parameter WORDS        = 100,
    parameter LANES        = 2,
    parameter ADDRESS_BITS = 7
) (
    input  wire                          clk,
    input  wire                          clear,
    input  wire                          step,
    output wire [LANES*ADDRESS_BITS-1:0] address,
    output wire [LANES-1:0]              is_inside,
    output wire                          is_last
);
    localparam [31:0] LAST_WORD = WORDS - 1;
    localparam [31:0] LAST_ROW = LAST_WORD / LANES * LANES;
    localparam [31:0] STRIDE = LANES;

    reg [ADDRESS_BITS-1:0] first = 0;

    assign is_last = first == LAST_ROW[ADDRESS_BITS-1:0];

    genvar lane;
    generate
        for (lane = 0; lane < LANES; lane = lane + 1) begin : lanes
            localparam [31:0] OFFSET = lane;

            assign is_inside[lane] = !is_last || LAST_ROW + OFFSET < LAST_WORD + 1;
            assign address[lane*ADDRESS_BITS+:ADDRESS_BITS] =
                is_inside[lane] ? first + OFFSET[ADDRESS_BITS-1:0] : LAST_WORD[ADDRESS_BITS-1:0];
        end
    endgenerate

    always @(posedge clk)
        if (clear || step && is_last) first <= 0;
        else if (step) first <= first + STRIDE[ADDRESS_BITS-1:0];
endmodule
