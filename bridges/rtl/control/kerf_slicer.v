`timescale 1ns / 1ps

// Sends each word as SLICES narrower ones of SLICE bits, the lowest first, with zeros above the word's last bit. The first
// slice moves with the word, and the rest follow from a register. `in_ready` does not depend on `in_valid`.
//
// SLICES is a power of two, 2 or more.
module kerf_slicer #(
    parameter WIDTH  = 64,
    parameter SLICE  = 32,
    parameter SLICES = 2
) (
    input  wire             clk,
    input  wire             clear,
    input  wire             in_valid,
    output wire             in_ready,
    input  wire [WIDTH-1:0] in_data,
    output wire             out_valid,
    input  wire             out_ready,
    output wire [SLICE-1:0] out_data
);
    reg [$clog2(SLICES)-1:0]   sent = 0;
    reg [(SLICES-1)*SLICE-1:0] rest = 0;

    wire is_first = sent == 0;

    assign in_ready  = is_first && out_ready;
    assign out_valid = !is_first || in_valid;
    assign out_data  = is_first ? in_data[SLICE-1:0] : rest[SLICE-1:0];

    always @(posedge clk) begin
        if (out_valid && out_ready) begin
            sent <= sent + 1'b1;
            rest <= rest >> SLICE;
            if (is_first) rest[WIDTH-SLICE-1:0] <= in_data[WIDTH-1:SLICE];
        end
        if (clear) sent <= 0;
    end
endmodule
