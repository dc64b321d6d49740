// Kerf's models of AMD's DSP slices, for simulation only.

/* verilator lint_off DECLFILENAME */
/* verilator lint_off MULTITOP */
/* verilator lint_off UNUSED */
/* verilator lint_off WIDTH */
/* verilator lint_off PINMISSING */

module DSP48E1 #(
    parameter integer AREG = 1, BREG = 1, ACASCREG = 1, BCASCREG = 1, CREG = 1, DREG = 1, ADREG = 1, MREG = 1, PREG = 1,
    parameter integer INMODEREG = 1, OPMODEREG = 1, ALUMODEREG = 1, CARRYINREG = 1, CARRYINSELREG = 1,
    parameter A_INPUT = "DIRECT", B_INPUT = "DIRECT", USE_MULT = "MULTIPLY", USE_SIMD = "ONE48", USE_DPORT = "FALSE",
    parameter USE_PATTERN_DETECT = "NO_PATDET", SEL_PATTERN = "PATTERN", SEL_MASK = "MASK", AUTORESET_PATDET = "NO_RESET",
    parameter [0:0] IS_CLK_INVERTED = 0, IS_CARRYIN_INVERTED = 0,
    parameter [3:0] IS_ALUMODE_INVERTED = 0,
    parameter [4:0] IS_INMODE_INVERTED = 0,
    parameter [6:0] IS_OPMODE_INVERTED = 0,
    parameter [47:0] MASK = 48'h3fffffffffff, PATTERN = 0
) (
    output wire [29:0] ACOUT,
    output wire [17:0] BCOUT,
    output wire [47:0] P, PCOUT,
    output wire [3:0] CARRYOUT,
    output wire CARRYCASCOUT, MULTSIGNOUT, OVERFLOW, UNDERFLOW, PATTERNDETECT, PATTERNBDETECT,
    input  wire [29:0] A, ACIN,
    input  wire [17:0] B, BCIN,
    input  wire [47:0] C, PCIN,
    input  wire [24:0] D,
    input  wire [6:0] OPMODE,
    input  wire [4:0] INMODE,
    input  wire [3:0] ALUMODE,
    input  wire [2:0] CARRYINSEL,
    input  wire CLK, CARRYIN, CARRYCASCIN, MULTSIGNIN,
    input  wire CEA1, CEA2, CEB1, CEB2, CEC, CED, CEAD, CEM, CEP, CEINMODE, CECTRL, CEALUMODE, CECARRYIN,
    input  wire RSTA, RSTB, RSTC, RSTD, RSTM, RSTP, RSTINMODE, RSTCTRL, RSTALUMODE, RSTALLCARRYIN
);
    wire [47:0] ab, product;
    wire clk, same_signs;
    wire rstcarry = RSTALLCARRYIN;
    if (IS_CLK_INVERTED) assign clk = ~CLK;
    else assign clk = CLK;

    kerf_dsp_multiplier #(
        .A_BITS(30), .B_BITS(18), .D_BITS(25), .P_BITS(48), .AREG(AREG), .BREG(BREG), .ACASCREG(ACASCREG), .BCASCREG(BCASCREG),
        .DREG(DREG), .ADREG(ADREG), .INMODEREG(INMODEREG), .MREG(MREG), .HAS_MULTIPLIER(USE_MULT != "NONE"),
        .A_IS_SUM(USE_DPORT == "TRUE")
    ) multiplier (
        .clk(clk), .a(A_INPUT == "CASCADE" ? ACIN : A), .b(B_INPUT == "CASCADE" ? BCIN : B), .d(D),
        .inmode(INMODE ^ IS_INMODE_INVERTED), .negate(3'd0),
        .cea1(CEA1), .cea2(CEA2), .ceb1(CEB1), .ceb2(CEB2), .ced(CED), .cead(CEAD), .ceinmode(CEINMODE), .cem(CEM),
        .rsta(RSTA), .rstb(RSTB), .rstd(RSTD), .rstinmode(RSTINMODE), .rstm(RSTM), .rstcarry(rstcarry),
        .acout(ACOUT), .bcout(BCOUT), .ab(ab), .product(product), .same_signs(same_signs)
    );
    kerf_dsp_alu #(
        .BITS(48), .SHIFT(17), .LANES(USE_SIMD == "FOUR12" ? 4 : USE_SIMD == "TWO24" ? 2 : 1), .CREG(CREG), .PREG(PREG),
        .OPMODEREG(OPMODEREG), .ALUMODEREG(ALUMODEREG), .CARRYINREG(CARRYINREG), .CARRYINSELREG(CARRYINSELREG),
        .DETECTS(USE_PATTERN_DETECT == "PATDET"), .SEL_PATTERN(SEL_PATTERN), .SEL_MASK(SEL_MASK), .PATTERN(PATTERN), .MASK(MASK),
        .AUTORESET(AUTORESET_PATDET)
    ) adder (
        .clk(clk), .ab(ab), .product(product), .c(C), .pcin(PCIN), .same_signs(same_signs),
        .opmode({2'd0, OPMODE ^ IS_OPMODE_INVERTED}), .alumode(ALUMODE ^ IS_ALUMODE_INVERTED),
        .carryinsel(CARRYINSEL), .carryin(CARRYIN ^ IS_CARRYIN_INVERTED), .carrycascin(CARRYCASCIN),
        .cec(CEC), .cectrl(CECTRL), .cealumode(CEALUMODE), .cecarryin(CECARRYIN), .cep(CEP), .rstcarry(rstcarry),
        .rstc(RSTC), .rstctrl(RSTCTRL), .rstalumode(RSTALUMODE), .rstp(RSTP),
        .p(P), .carryout(CARRYOUT), .carrycascout(CARRYCASCOUT), .overflow(OVERFLOW), .underflow(UNDERFLOW),
        .matches_pattern(PATTERNDETECT), .matches_inverse(PATTERNBDETECT)
    );
    assign PCOUT = P;
    assign MULTSIGNOUT = 0;
endmodule

module DSP48E2 #(
    parameter integer AREG = 1, BREG = 1, ACASCREG = 1, BCASCREG = 1, CREG = 1, DREG = 1, ADREG = 1, MREG = 1, PREG = 1,
    parameter integer INMODEREG = 1, OPMODEREG = 1, ALUMODEREG = 1, CARRYINREG = 1, CARRYINSELREG = 1,
    parameter A_INPUT = "DIRECT", B_INPUT = "DIRECT", USE_MULT = "MULTIPLY", USE_SIMD = "ONE48",
    parameter USE_PATTERN_DETECT = "NO_PATDET", SEL_PATTERN = "PATTERN", SEL_MASK = "MASK", AUTORESET_PATDET = "NO_RESET",
    parameter AMULTSEL = "A", BMULTSEL = "B", PREADDINSEL = "A", AUTORESET_PRIORITY = "RESET",
    parameter USE_WIDEXOR = "FALSE", XORSIMD = "XOR24_48_96",
    parameter [0:0] IS_RSTA_INVERTED = 0, IS_RSTB_INVERTED = 0, IS_RSTC_INVERTED = 0, IS_RSTD_INVERTED = 0,
    parameter [0:0] IS_RSTM_INVERTED = 0, IS_RSTP_INVERTED = 0, IS_RSTCTRL_INVERTED = 0, IS_RSTINMODE_INVERTED = 0,
    parameter [0:0] IS_RSTALUMODE_INVERTED = 0, IS_RSTALLCARRYIN_INVERTED = 0,
    parameter [0:0] IS_CLK_INVERTED = 0, IS_CARRYIN_INVERTED = 0,
    parameter [3:0] IS_ALUMODE_INVERTED = 0,
    parameter [4:0] IS_INMODE_INVERTED = 0,
    parameter [8:0] IS_OPMODE_INVERTED = 0,
    parameter [47:0] MASK = 48'h3fffffffffff, PATTERN = 0, RND = 0
) (
    output wire [29:0] ACOUT,
    output wire [17:0] BCOUT,
    output wire [47:0] P, PCOUT,
    output wire [3:0] CARRYOUT,
    output wire [7:0] XOROUT,
    output wire CARRYCASCOUT, MULTSIGNOUT, OVERFLOW, UNDERFLOW, PATTERNDETECT, PATTERNBDETECT,
    input  wire [29:0] A, ACIN,
    input  wire [17:0] B, BCIN,
    input  wire [47:0] C, PCIN,
    input  wire [26:0] D,
    input  wire [8:0] OPMODE,
    input  wire [4:0] INMODE,
    input  wire [3:0] ALUMODE,
    input  wire [2:0] CARRYINSEL,
    input  wire CLK, CARRYIN, CARRYCASCIN, MULTSIGNIN,
    input  wire CEA1, CEA2, CEB1, CEB2, CEC, CED, CEAD, CEM, CEP, CEINMODE, CECTRL, CEALUMODE, CECARRYIN,
    input  wire RSTA, RSTB, RSTC, RSTD, RSTM, RSTP, RSTINMODE, RSTCTRL, RSTALUMODE, RSTALLCARRYIN
);
    initial if (USE_WIDEXOR == "TRUE") $fatal(1, "%m: Kerf has no model of USE_WIDEXOR TRUE");
    wire [47:0] ab, product;
    wire clk, same_signs;
    wire rstcarry = RSTALLCARRYIN ^ IS_RSTALLCARRYIN_INVERTED;
    if (IS_CLK_INVERTED) assign clk = ~CLK;
    else assign clk = CLK;

    kerf_dsp_multiplier #(
        .A_BITS(30), .B_BITS(18), .D_BITS(27), .P_BITS(48), .AREG(AREG), .BREG(BREG), .ACASCREG(ACASCREG), .BCASCREG(BCASCREG),
        .DREG(DREG), .ADREG(ADREG), .INMODEREG(INMODEREG), .MREG(MREG), .HAS_MULTIPLIER(USE_MULT != "NONE"),
        .PREADDS_B(PREADDINSEL == "B"), .A_IS_SUM(AMULTSEL == "AD"), .B_IS_SUM(BMULTSEL == "AD")
    ) multiplier (
        .clk(clk), .a(A_INPUT == "CASCADE" ? ACIN : A), .b(B_INPUT == "CASCADE" ? BCIN : B), .d(D),
        .inmode(INMODE ^ IS_INMODE_INVERTED), .negate(3'd0),
        .cea1(CEA1), .cea2(CEA2), .ceb1(CEB1), .ceb2(CEB2), .ced(CED), .cead(CEAD), .ceinmode(CEINMODE), .cem(CEM),
        .rsta(RSTA ^ IS_RSTA_INVERTED), .rstb(RSTB ^ IS_RSTB_INVERTED), .rstd(RSTD ^ IS_RSTD_INVERTED),
        .rstinmode(RSTINMODE ^ IS_RSTINMODE_INVERTED), .rstm(RSTM ^ IS_RSTM_INVERTED), .rstcarry(rstcarry),
        .acout(ACOUT), .bcout(BCOUT), .ab(ab), .product(product), .same_signs(same_signs)
    );
    kerf_dsp_alu #(
        .BITS(48), .SHIFT(17), .LANES(USE_SIMD == "FOUR12" ? 4 : USE_SIMD == "TWO24" ? 2 : 1), .CREG(CREG), .PREG(PREG),
        .OPMODEREG(OPMODEREG), .ALUMODEREG(ALUMODEREG), .CARRYINREG(CARRYINREG), .CARRYINSELREG(CARRYINSELREG),
        .DETECTS(USE_PATTERN_DETECT == "PATDET"), .SEL_PATTERN(SEL_PATTERN), .SEL_MASK(SEL_MASK), .PATTERN(PATTERN), .MASK(MASK),
        .AUTORESET(AUTORESET_PATDET), .AUTORESET_WAITS(AUTORESET_PRIORITY == "CEP"), .RND(RND)
    ) adder (
        .clk(clk), .ab(ab), .product(product), .c(C), .pcin(PCIN), .same_signs(same_signs),
        .opmode(OPMODE ^ IS_OPMODE_INVERTED), .alumode(ALUMODE ^ IS_ALUMODE_INVERTED),
        .carryinsel(CARRYINSEL), .carryin(CARRYIN ^ IS_CARRYIN_INVERTED), .carrycascin(CARRYCASCIN),
        .cec(CEC), .cectrl(CECTRL), .cealumode(CEALUMODE), .cecarryin(CECARRYIN), .cep(CEP), .rstcarry(rstcarry),
        .rstc(RSTC ^ IS_RSTC_INVERTED), .rstctrl(RSTCTRL ^ IS_RSTCTRL_INVERTED),
        .rstalumode(RSTALUMODE ^ IS_RSTALUMODE_INVERTED), .rstp(RSTP ^ IS_RSTP_INVERTED),
        .p(P), .carryout(CARRYOUT), .carrycascout(CARRYCASCOUT), .overflow(OVERFLOW), .underflow(UNDERFLOW),
        .matches_pattern(PATTERNDETECT), .matches_inverse(PATTERNBDETECT)
    );
    assign PCOUT = P;
    assign {MULTSIGNOUT, XOROUT} = 0;
endmodule

module DSP58 #(
    parameter integer AREG = 1, BREG = 1, ACASCREG = 1, BCASCREG = 1, CREG = 1, DREG = 1, ADREG = 1, MREG = 1, PREG = 1,
    parameter integer INMODEREG = 1, OPMODEREG = 1, ALUMODEREG = 1, CARRYINREG = 1, CARRYINSELREG = 1,
    parameter A_INPUT = "DIRECT", B_INPUT = "DIRECT", USE_MULT = "MULTIPLY", USE_SIMD = "ONE58",
    parameter USE_PATTERN_DETECT = "NO_PATDET", SEL_PATTERN = "PATTERN", SEL_MASK = "MASK", AUTORESET_PATDET = "NO_RESET",
    parameter AMULTSEL = "A", BMULTSEL = "B", PREADDINSEL = "A", AUTORESET_PRIORITY = "RESET",
    parameter USE_WIDEXOR = "FALSE", XORSIMD = "XOR24_34_58_116", DSP_MODE = "INT24", RESET_MODE = "SYNC",
    parameter [0:0] IS_RSTA_INVERTED = 0, IS_RSTB_INVERTED = 0, IS_RSTC_INVERTED = 0, IS_RSTD_INVERTED = 0,
    parameter [0:0] IS_RSTM_INVERTED = 0, IS_RSTP_INVERTED = 0, IS_RSTCTRL_INVERTED = 0, IS_RSTINMODE_INVERTED = 0,
    parameter [0:0] IS_RSTALUMODE_INVERTED = 0, IS_RSTALLCARRYIN_INVERTED = 0, IS_ASYNC_RST_INVERTED = 0,
    parameter [2:0] IS_NEGATE_INVERTED = 0,
    parameter [0:0] IS_CLK_INVERTED = 0, IS_CARRYIN_INVERTED = 0,
    parameter [3:0] IS_ALUMODE_INVERTED = 0,
    parameter [4:0] IS_INMODE_INVERTED = 0,
    parameter [8:0] IS_OPMODE_INVERTED = 0,
    parameter [57:0] MASK = 58'h0ffffffffffffff, PATTERN = 0, RND = 0
) (
    output wire [33:0] ACOUT,
    output wire [23:0] BCOUT,
    output wire [57:0] P, PCOUT,
    output wire [3:0] CARRYOUT,
    output wire [7:0] XOROUT,
    output wire CARRYCASCOUT, MULTSIGNOUT, OVERFLOW, UNDERFLOW, PATTERNDETECT, PATTERNBDETECT,
    input  wire [33:0] A, ACIN,
    input  wire [23:0] B, BCIN,
    input  wire [57:0] C, PCIN,
    input  wire [26:0] D,
    input  wire [8:0] OPMODE,
    input  wire [4:0] INMODE,
    input  wire [3:0] ALUMODE,
    input  wire [2:0] CARRYINSEL, NEGATE,
    input  wire CLK, CARRYIN, CARRYCASCIN, MULTSIGNIN, ASYNC_RST,
    input  wire CEA1, CEA2, CEB1, CEB2, CEC, CED, CEAD, CEM, CEP, CEINMODE, CECTRL, CEALUMODE, CECARRYIN,
    input  wire RSTA, RSTB, RSTC, RSTD, RSTM, RSTP, RSTINMODE, RSTCTRL, RSTALUMODE, RSTALLCARRYIN
);
    initial if (USE_WIDEXOR == "TRUE") $fatal(1, "%m: Kerf has no model of USE_WIDEXOR TRUE");
    initial if (RESET_MODE != "SYNC") $fatal(1, "%m: Kerf has no model of RESET_MODE %0s", RESET_MODE);
    initial if (DSP_MODE != "INT24" && DSP_MODE != "INT8") $fatal(1, "%m: Kerf has no model of DSP_MODE %0s", DSP_MODE);
    wire [57:0] ab, product;
    wire clk, same_signs;
    wire rstcarry = RSTALLCARRYIN ^ IS_RSTALLCARRYIN_INVERTED;
    if (IS_CLK_INVERTED) assign clk = ~CLK;
    else assign clk = CLK;

    kerf_dsp_multiplier #(
        .A_BITS(34), .B_BITS(24), .D_BITS(27), .P_BITS(58), .AREG(AREG), .BREG(BREG), .ACASCREG(ACASCREG), .BCASCREG(BCASCREG),
        .DREG(DREG), .ADREG(ADREG), .INMODEREG(INMODEREG), .MREG(MREG), .HAS_MULTIPLIER(USE_MULT != "NONE"),
        .PREADDS_B(PREADDINSEL == "B"), .A_IS_SUM(AMULTSEL == "AD"), .B_IS_SUM(BMULTSEL == "AD"), .IS_DOT_PRODUCT(DSP_MODE == "INT8")
    ) multiplier (
        .clk(clk), .a(A_INPUT == "CASCADE" ? ACIN : A), .b(B_INPUT == "CASCADE" ? BCIN : B), .d(D),
        .inmode(INMODE ^ IS_INMODE_INVERTED), .negate(NEGATE ^ IS_NEGATE_INVERTED),
        .cea1(CEA1), .cea2(CEA2), .ceb1(CEB1), .ceb2(CEB2), .ced(CED), .cead(CEAD), .ceinmode(CEINMODE), .cem(CEM),
        .rsta(RSTA ^ IS_RSTA_INVERTED), .rstb(RSTB ^ IS_RSTB_INVERTED), .rstd(RSTD ^ IS_RSTD_INVERTED),
        .rstinmode(RSTINMODE ^ IS_RSTINMODE_INVERTED), .rstm(RSTM ^ IS_RSTM_INVERTED), .rstcarry(rstcarry),
        .acout(ACOUT), .bcout(BCOUT), .ab(ab), .product(product), .same_signs(same_signs)
    );
    kerf_dsp_alu #(
        .BITS(58), .SHIFT(23), .LANES(USE_SIMD == "FOUR12" ? 4 : USE_SIMD == "TWO24" ? 2 : 1), .CREG(CREG), .PREG(PREG),
        .OPMODEREG(OPMODEREG), .ALUMODEREG(ALUMODEREG), .CARRYINREG(CARRYINREG), .CARRYINSELREG(CARRYINSELREG),
        .DETECTS(USE_PATTERN_DETECT == "PATDET"), .SEL_PATTERN(SEL_PATTERN), .SEL_MASK(SEL_MASK), .PATTERN(PATTERN), .MASK(MASK),
        .AUTORESET(AUTORESET_PATDET), .AUTORESET_WAITS(AUTORESET_PRIORITY == "CEP"), .RND(RND)
    ) adder (
        .clk(clk), .ab(ab), .product(product), .c(C), .pcin(PCIN), .same_signs(same_signs),
        .opmode(OPMODE ^ IS_OPMODE_INVERTED), .alumode(ALUMODE ^ IS_ALUMODE_INVERTED),
        .carryinsel(CARRYINSEL), .carryin(CARRYIN ^ IS_CARRYIN_INVERTED), .carrycascin(CARRYCASCIN),
        .cec(CEC), .cectrl(CECTRL), .cealumode(CEALUMODE), .cecarryin(CECARRYIN), .cep(CEP), .rstcarry(rstcarry),
        .rstc(RSTC ^ IS_RSTC_INVERTED), .rstctrl(RSTCTRL ^ IS_RSTCTRL_INVERTED),
        .rstalumode(RSTALUMODE ^ IS_RSTALUMODE_INVERTED), .rstp(RSTP ^ IS_RSTP_INVERTED),
        .p(P), .carryout(CARRYOUT), .carrycascout(CARRYCASCOUT), .overflow(OVERFLOW), .underflow(UNDERFLOW),
        .matches_pattern(PATTERNDETECT), .matches_inverse(PATTERNBDETECT)
    );
    assign PCOUT = P;
    assign {MULTSIGNOUT, XOROUT} = 0;
endmodule
