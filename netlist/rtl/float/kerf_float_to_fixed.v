`timescale 1ns / 1ps

// Takes a floating-point number to a fixed-point one of WIDTH bits, POINT of them after the point,
// rounding to nearest even. What does not fit gives the nearest end of the range, a NaN gives the
// lowest value, and a subnormal number gives 0.
module kerf_float_to_fixed #(
    parameter EXPONENT = 8,
    parameter FRACTION = 24,
    parameter WIDTH    = 32,
    parameter POINT    = 0,
    parameter SIGNED   = 1
) (
    input  wire [EXPONENT+FRACTION-1:0] a,
    output wire [WIDTH-1:0]             result
);
    localparam [WIDTH-1:0] LOWEST = {SIGNED != 0, {WIDTH - 1{1'b0}}};

    wire                sign;
    wire [EXPONENT-1:0] exponent;
    wire [FRACTION-2:0] fraction;
    assign {sign, exponent, fraction} = a;

    // How many bits the result has before rounding.
    wire signed [31:0] bits = {{32 - EXPONENT{1'b0}}, exponent} + 2 + POINT - (1 << (EXPONENT - 1));

    wire [WIDTH:0]      whole;
    wire                half;
    wire [FRACTION-2:0] rest;
    assign {whole, half, rest} = {{WIDTH + 1{1'b0}}, 1'b1, fraction} << bits;

    wire [WIDTH:0] magnitude = whole + {{WIDTH{1'b0}}, half && (whole[0] || rest != 0)};
    wire           is_over = &exponent || bits > WIDTH || magnitude > {1'b0, sign ? LOWEST : ~LOWEST};

    assign result = &exponent && fraction != 0 ? LOWEST
                  : exponent == 0 || bits < 0  ? 0
                  : is_over                    ? (sign ? LOWEST : ~LOWEST)
                  : sign                       ? -magnitude[WIDTH-1:0]
                  :                              magnitude[WIDTH-1:0];
endmodule
