// The first half of a DSP48E1, DSP48E2 or DSP58: the input registers, the pre-adder and the multiplier. A register
// whose parameter is 0 is passed by.
/* verilator lint_off UNUSED */
/* verilator lint_off WIDTH */
module kerf_dsp_multiplier #(
    parameter A_BITS = 30, B_BITS = 18, D_BITS = 27, P_BITS = 48,
    parameter AREG = 1, BREG = 1, ACASCREG = 1, BCASCREG = 1, DREG = 1, ADREG = 1, INMODEREG = 1, MREG = 1,
    parameter PREADDS_B = 0, A_IS_SUM = 0, B_IS_SUM = 0, HAS_MULTIPLIER = 1, IS_DOT_PRODUCT = 0
) (
    input  wire clk,
    input  wire [A_BITS-1:0] a,
    input  wire [B_BITS-1:0] b,
    input  wire [D_BITS-1:0] d,
    input  wire [4:0] inmode,
    input  wire [2:0] negate,
    input  wire cea1, cea2, ceb1, ceb2, ced, cead, ceinmode, cem, rsta, rstb, rstd, rstinmode, rstm, rstcarry,
    output wire [A_BITS-1:0] acout,
    output wire [B_BITS-1:0] bcout,
    output wire [P_BITS-1:0] ab, product,
    output wire same_signs
);
    reg [A_BITS-1:0] a1 = 0, a2 = 0;
    reg [B_BITS-1:0] b1 = 0, b2 = 0;
    reg [D_BITS-1:0] d1 = 0, sum1 = 0;
    reg [P_BITS-1:0] product1 = 0;
    reg [7:0] mode1 = 0;
    reg same_signs1 = 0;

    wire [7:0] mode = INMODEREG ? mode1 : {negate, inmode};
    wire [A_BITS-1:0] a_late = AREG ? a2 : a;
    wire [B_BITS-1:0] b_late = BREG ? b2 : b;
    wire signed [D_BITS-1:0] a_chosen = mode[1] && !PREADDS_B ? 0 : mode[0] ? a1 : a_late;
    wire signed [B_BITS-1:0] b_chosen = mode[1] && PREADDS_B ? 0 : mode[4] ? b1 : b_late;

    wire signed [D_BITS-1:0] b_wide = b_chosen;
    wire [D_BITS-1:0] addend = PREADDS_B ? b_wide : a_chosen, base = !mode[2] ? 0 : DREG ? d1 : d;
    wire [D_BITS-1:0] sum0 = mode[3] ? base - addend : base + addend, sum = ADREG ? sum1 : sum0;

    wire signed [D_BITS-1:0] x = A_IS_SUM ? sum : a_chosen;
    wire signed [B_BITS-1:0] y = B_IS_SUM ? sum : b_chosen;
    wire signed [P_BITS-1:0] product0;
    generate
        if (IS_DOT_PRODUCT) begin : three_of_9_by_8
            wire signed [P_BITS-1:0] low = $signed(x[8:0]) * $signed(y[7:0]), middle = $signed(x[17:9]) * $signed(y[15:8]);
            wire signed [P_BITS-1:0] high = $signed(x[26:18]) * $signed(y[23:16]);
            assign product0 = (mode[5] ? -low : low) + (mode[6] ? -middle : middle) + (mode[7] ? -high : high);
        end else begin : one
            // Nought times an unknown word is nought, which designs count on while they fill their pipelines.
            wire signed [P_BITS-1:0] whole = x * y;
            assign product0 = !HAS_MULTIPLIER || x === 0 || y === 0 ? 0 : mode[5] ? -whole : whole;
        end
    endgenerate
    wire same_signs0 = x[D_BITS-1] == y[B_BITS-1];

    always @(posedge clk) begin
        if (rsta || cea1) a1 <= rsta ? 0 : a;
        if (rsta || cea2) a2 <= rsta ? 0 : AREG == 2 ? a1 : a;
        if (rstb || ceb1) b1 <= rstb ? 0 : b;
        if (rstb || ceb2) b2 <= rstb ? 0 : BREG == 2 ? b1 : b;
        if (rstd || ced) d1 <= rstd ? 0 : d;
        if (rstd || cead) sum1 <= rstd ? 0 : sum0;
        if (rstinmode || ceinmode) mode1 <= rstinmode ? 0 : {negate, inmode};
        if (rstm || cem) product1 <= rstm ? 0 : product0;
        if (rstcarry || cem) same_signs1 <= !rstcarry && same_signs0;
    end

    assign acout = ACASCREG == AREG ? a_late : a1;
    assign bcout = BCASCREG == BREG ? b_late : b1;
    assign ab = {a_late, b_late};
    assign product = MREG ? product1 : product0;
    assign same_signs = MREG ? same_signs1 : same_signs0;
endmodule
