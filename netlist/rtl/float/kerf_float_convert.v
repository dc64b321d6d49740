`timescale 1ns / 1ps

// Takes a floating-point number to another format, rounding to nearest even. A fraction width counts
// the hidden bit. A subnormal operand, and a result that is too small after rounding, give a zero of
// the same sign. A result that is too large gives infinity, and every NaN gives the positive quiet one.
module kerf_float_convert #(
    parameter A_EXPONENT = 11,
    parameter A_FRACTION = 53,
    parameter EXPONENT   = 8,
    parameter FRACTION   = 24
) (
    input  wire [A_EXPONENT+A_FRACTION-1:0] a,
    output wire [EXPONENT+FRACTION-1:0]     result
);
    localparam REBIAS = (1 << (EXPONENT - 1)) - (1 << (A_EXPONENT - 1));
    localparam [EXPONENT+FRACTION-2:0] ZERO = 0;
    localparam [EXPONENT+FRACTION-2:0] INFINITY = {{EXPONENT{1'b1}}, {FRACTION - 1{1'b0}}};
    localparam [EXPONENT+FRACTION-1:0] NAN = {1'b0, {EXPONENT + 1{1'b1}}, {FRACTION - 2{1'b0}}};

    wire                  sign;
    wire [A_EXPONENT-1:0] a_exponent;
    wire [A_FRACTION-2:0] a_fraction;
    assign {sign, a_exponent, a_fraction} = a;

    wire                carry;
    wire [FRACTION-2:0] fraction;
    generate
        if (FRACTION > A_FRACTION) begin : widen
            assign {carry, fraction} = {1'b0, a_fraction, {FRACTION - A_FRACTION{1'b0}}};
        end else if (FRACTION == A_FRACTION) begin : keep
            assign {carry, fraction} = {1'b0, a_fraction};
        end else begin : round
            localparam LOST = A_FRACTION - FRACTION;
            wire [LOST-1:0] below_half = a_fraction[LOST-1:0] << 1;
            wire            up = a_fraction[LOST-1] && (a_fraction[LOST] || below_half != 0);
            assign {carry, fraction} = {1'b0, a_fraction[A_FRACTION-2:LOST]} + {{FRACTION - 1{1'b0}}, up};
        end
    endgenerate

    wire signed [31:0] exponent = {{32 - A_EXPONENT{1'b0}}, a_exponent} + {31'd0, carry} + REBIAS;

    wire is_huge = &a_exponent || EXPONENT <= A_EXPONENT && exponent >= (1 << EXPONENT) - 1;
    wire is_tiny = a_exponent == 0 || EXPONENT < A_EXPONENT && exponent <= 0;

    assign result = &a_exponent && a_fraction != 0 ? NAN
                  : {sign, is_huge ? INFINITY : is_tiny ? ZERO : {exponent[EXPONENT-1:0], fraction}};
endmodule
