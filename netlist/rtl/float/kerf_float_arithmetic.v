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
    input  wire                         subtract,  // Negates `b`.
    output wire [EXPONENT+FRACTION-1:0] result
);
    localparam [62:0] SMALLEST = 63'd1 << 52;

    function [63:0] operate(input [63:0] first, input [63:0] second);
        real x, y;
        begin
            x = $bitstoreal(first);
            y = $bitstoreal(second);
            case (OPERATION)
                "add":             operate = $realtobits(x + y);
                "multiply":        operate = $realtobits(x * y);
                "divide":          operate = $realtobits(x / y);
                "root":            operate = $realtobits($sqrt(x));
                "reciprocal":      operate = $realtobits(1.0 / x);
                "reciprocal root": operate = $realtobits(1.0 / $sqrt(x));
                "logarithm":       operate = $realtobits($ln(x));
                "exponential":     operate = $realtobits($exp(x));
                default:           operate = {64{1'bx}};
            endcase
        end
    endfunction

    function [63:0] evaluate(input [63:0] first, input [63:0] second);
        begin
            evaluate = operate(first, second);
            // Doubles round more coarsely below the smallest normal number, and so can reach it from too
            // far. Twice the result, which stays normal, shows whether this one did.
            if (EXPONENT == 11 && (OPERATION == "multiply" || OPERATION == "divide"))
                if (evaluate[62:0] == SMALLEST)
                    if (operate({1'b0, first[62:0] + SMALLEST}, {1'b0, second[62:0]}) < {SMALLEST, 1'b0})
                        evaluate[62:0] = 0;
            if (^{first, second} === 1'bx) evaluate = {64{1'bx}};
        end
    endfunction

    wire [63:0] wide_a, wide_b;
    wire [63:0] wide_result = evaluate(wide_a, {wide_b[63] ^ subtract, wide_b[62:0]});

    kerf_float_convert #(EXPONENT, FRACTION, 11, 53) widen_a (.a(a), .result(wide_a));
    kerf_float_convert #(EXPONENT, FRACTION, 11, 53) widen_b (.a(b), .result(wide_b));
    kerf_float_convert #(11, 53, EXPONENT, FRACTION) narrow (.a(wide_result), .result(result));
endmodule
