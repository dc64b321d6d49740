`timescale 1ns / 1ps

// Puts the slices of a kerf_slicer with the same parameters together again. The word shows with its last slice, and that
// moves with the word. `out_valid` does not depend on `out_ready`.
module kerf_splicer #(
    parameter WIDTH  = 64,
    parameter SLICE  = 32,
    parameter SLICES = 2
) (
    input  wire             clk,
    input  wire             clear,
    input  wire             in_valid,
    output wire             in_ready,
    input  wire [SLICE-1:0] in_data,
    output wire             out_valid,
    input  wire             out_ready,
    output wire [WIDTH-1:0] out_data
);
    reg [$clog2(SLICES)-1:0]   taken = 0;
    reg [(SLICES-1)*SLICE-1:0] earlier = 0;

    wire                    is_last = &taken;
    wire [SLICES*SLICE-1:0] word = {in_data, earlier};

    assign in_ready  = !is_last || out_ready;
    assign out_valid = is_last && in_valid;
    assign out_data  = word[WIDTH-1:0];

    always @(posedge clk) begin
        if (in_valid && in_ready) taken <= taken + 1'b1;
        if (in_valid && !is_last) earlier <= word[SLICES*SLICE-1:SLICE];
        if (clear) taken <= 0;
    end
endmodule
