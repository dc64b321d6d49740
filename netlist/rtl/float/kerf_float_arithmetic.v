`timescale 1ns / 1ps

// One floating-point operation, for simulation only, with the rules of `kerf_float_convert`. It works
// in the simulator's doubles and rounds again. That is exact for double precision, and for formats of
// at most 10 exponent and 25 fraction bits, where a second rounding cannot change the result.
// An unknown bit in an operand makes the whole result unknown.
module kerf_float_arithmetic #(
    parameter [8*16-1:0] OPERATION = "add",
    parameter            EXPONENT  = 8,
    parameter            FRACTION  = 24
) (
    input  wire [EXPONENT+FRACTION-1:0] a,
    input  wire [EXPONENT+FRACTION-1:0] b,
    input  wire                         subtract,  // Makes a sum a difference.
    output wire [EXPONENT+FRACTION-1:0] result
);
    localparam [62:0] SMALLEST = 63'd1 << 52;

    wire [63:0] x, y, z;

    // There is no function here, since Verilator would compile one anew for each instance.
    generate
        case (OPERATION)
            "add": begin : add
                assign z = $realtobits($bitstoreal(x) + $bitstoreal({y[63] ^ subtract, y[62:0]}));
            end
            "multiply", "divide": begin : scale
                wire [63:0] once, twice;
                wire [63:0] two_x = {x[63], x[62:0] + SMALLEST};
                if (OPERATION == "multiply") begin : multiply
                    assign once  = $realtobits($bitstoreal(x) * $bitstoreal(y));
                    assign twice = $realtobits($bitstoreal(two_x) * $bitstoreal(y));
                end else begin : divide
                    assign once  = $realtobits($bitstoreal(x) / $bitstoreal(y));
                    assign twice = $realtobits($bitstoreal(two_x) / $bitstoreal(y));
                end
                // Doubles round more coarsely below the smallest normal number, and so can reach it from too
                // far. Twice the result, which stays normal, shows whether this one did.
                wire is_tiny = EXPONENT == 11 && once[62:0] == SMALLEST && twice[62:0] < SMALLEST << 1;
                assign z = is_tiny ? {twice[63], 63'd0} : once;
            end
            default: begin : unary
                assign z = $realtobits(OPERATION == "root"       ? $sqrt($bitstoreal(x))
                                     : OPERATION == "reciprocal" ? 1.0 / $bitstoreal(x)
                                     : OPERATION == "logarithm"  ? $ln($bitstoreal(x))
                                     : OPERATION == "exponential" ? $exp($bitstoreal(x))
                                     :                             1.0 / $sqrt($bitstoreal(x)));
            end
        endcase
    endgenerate

    wire [63:0] wide_result = ^{a, b, subtract} === 1'bx ? {64{1'bx}} : z;

    kerf_float_convert #(EXPONENT, FRACTION, 11, 53) widen_a (.a(a), .result(x));
    kerf_float_convert #(EXPONENT, FRACTION, 11, 53) widen_b (.a(b), .result(y));
    kerf_float_convert #(11, 53, EXPONENT, FRACTION) narrow (.a(wide_result), .result(result));
endmodule
