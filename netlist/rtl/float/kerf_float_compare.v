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

    wire unordered = a[SIGN-1:0] > INFINITY || b[SIGN-1:0] > INFINITY;
    wire less = !unordered && rank(a) < rank(b);
    wire equal = !unordered && rank(a) == rank(b);
    wire greater = !unordered && rank(a) > rank(b);

    // The bits of a condition ask for >, == and <. Only 0 and 5 hold for a NaN.
    wire answer = unordered ? condition == 0 || condition == 5
                : condition[2] && greater || condition[1] && equal || condition[0] && less;

    assign result = &condition ? {unordered, greater, less, equal} : {3'd0, answer};
endmodule
