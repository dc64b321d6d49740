`timescale 1ns / 1ps

// A multiplexer: `chosen` is number `index` of the COUNT words in `choices`, the first in the lowest
// bits. `index` must be below COUNT. Unknown bits in the other words do not reach `chosen`.
module kerf_select #(
    parameter WIDTH = 18,
    parameter COUNT = 3,
    parameter BITS  = 2
) (
    input  wire [COUNT*WIDTH-1:0] choices,
    // verilator lint_off UNUSEDSIGNAL
    input  wire [BITS-1:0]        index,  // its bits above those that COUNT needs are 0
    // verilator lint_on UNUSEDSIGNAL
    output wire [WIDTH-1:0]       chosen
);
    localparam INDEX_BITS = COUNT > 1 ? $clog2(COUNT) : 1;

    // An array gives a tree of multiplexers, where a part-select would give a barrel shifter.
    wire [WIDTH-1:0] words[0:COUNT-1];

    genvar i;
    generate
        for (i = 0; i < COUNT; i = i + 1) begin : each
            assign words[i] = choices[i*WIDTH+:WIDTH];
        end
    endgenerate

    assign chosen = words[index[INDEX_BITS-1:0]];
endmodule
