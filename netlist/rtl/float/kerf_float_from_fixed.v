`timescale 1ns / 1ps

// Takes a fixed-point number of WIDTH bits, POINT of them after the point, to floating point with the
// rules of `kerf_float_convert`.
module kerf_float_from_fixed #(
    parameter WIDTH    = 32,
    parameter POINT    = 0,
    parameter SIGNED   = 1,
    parameter EXPONENT = 8,
    parameter FRACTION = 24
) (
    input  wire [WIDTH-1:0]             a,
    output wire [EXPONENT+FRACTION-1:0] result
);
    localparam TOP = 1023 + WIDTH - 1 - POINT;

    // The same value with 11 exponent bits and WIDTH fraction bits, which loses nothing.
    function [WIDTH+9:0] normalise(input [WIDTH-1:0] magnitude);
        reg [WIDTH-1:0] shifted;
        reg [10:0] exponent;
        integer step;
        begin
            shifted  = magnitude;
            exponent = TOP[10:0];
            for (step = 1 << ($clog2(WIDTH) - 1); step > 0; step = step / 2)
                if (shifted >> (WIDTH - step) == 0) begin
                    shifted  = shifted << step;
                    exponent = exponent - step[10:0];
                end
            normalise = ^magnitude === 1'bx ? {WIDTH + 10{1'bx}}
                      : {shifted[WIDTH-1] ? exponent : 11'd0, shifted[WIDTH-2:0]};
        end
    endfunction

    wire              negative = SIGNED != 0 && a[WIDTH-1];
    wire [WIDTH+10:0] exact = {negative, normalise(negative ? -a : a)};

    kerf_float_convert #(11, WIDTH, EXPONENT, FRACTION) round (.a(exact), .result(result));
endmodule
