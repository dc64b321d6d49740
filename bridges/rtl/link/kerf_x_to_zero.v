`timescale 1ns / 1ps

// Wires, in hardware. In a simulator that has unknown values, `known` has 0 for each unknown bit. Both ends
// of a link check a frame in this form, so a design's unknown words arrive as they are and fail no check.
module kerf_x_to_zero #(
    parameter WIDTH = 64
) (
    input  wire [WIDTH-1:0] bits,
    output wire [WIDTH-1:0] known
);
`ifdef __ICARUS__
    // It has unknown values even with SYNTHESIS defined.
`elsif SYNTHESIS
    `define KERF_TWO_STATES
`elsif VERILATOR
    `define KERF_TWO_STATES
`endif

`ifdef KERF_TWO_STATES
    assign known = bits;
`else
    function [WIDTH-1:0] zeroed(input [WIDTH-1:0] word);
        integer i;
        begin
            zeroed = word;
            if (^word === 1'bx) for (i = 0; i < WIDTH; i = i + 1) zeroed[i] = word[i] === 1'b1;
        end
    endfunction

    assign known = zeroed(bits);
`endif
endmodule
