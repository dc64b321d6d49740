`timescale 1ns / 1ps

// Compares two floating-point numbers. Subnormal numbers and both zeros are equal, and a NaN is
// unordered with everything. `condition` 0 to 6 asks for unordered, <, ==, <=, >, != or >=, and the
// answer is bit 0. Condition 7 gives {unordered, >, <, ==}.
module kerf_float_compare #(
    parameter EXPONENT = 8,
    parameter FRACTION = 24
) (
    input  wire [EXPONENT+FRACTION-1:0] a,
    input  wire [EXPONENT+FRACTION-1:0] b,
    input  wire [2:0]                   condition,
    output wire [3:0]                   result
);
    localparam SIGN = EXPONENT + FRACTION - 1;
    localparam [SIGN-1:0] INFINITY = {{EXPONENT{1'b1}}, {FRACTION - 1{1'b0}}};

    // An integer that sorts as the number does.
    function signed [SIGN:0] rank(input [SIGN:0] number);
        rank = number[SIGN-1-:EXPONENT] == 0 ? 0 : number[SIGN] ? -{1'b0, number[SIGN-1:0]} : number;
    endfunction

    wire       unordered = a[SIGN-1:0] > INFINITY || b[SIGN-1:0] > INFINITY;
    wire       less = !unordered && rank(a) < rank(b);
    wire       equal = !unordered && rank(a) == rank(b);
    wire       greater = !(unordered || less || equal);
    wire [6:0] answers = {greater || equal, !equal, greater, less || equal, equal, less, unordered};

    assign result = &condition ? {unordered, greater, less, equal} : {3'd0, answers[condition]};
endmodule
