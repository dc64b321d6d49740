// Kerf's models of AMD's flip-flops, latches and shift registers, for simulation only. Each starts at its INIT.

/* verilator lint_off DECLFILENAME */
/* verilator lint_off MULTITOP */
/* verilator lint_off UNUSED */
/* verilator lint_off WIDTH */
/* verilator lint_off PINMISSING */
/* verilator lint_off LATCH */

module FDRE #(
    parameter [0:0] INIT = 0, IS_C_INVERTED = 0, IS_D_INVERTED = 0, IS_R_INVERTED = 0
) (output reg Q = INIT, input wire C, CE, D, R);
    wire clk;
    if (IS_C_INVERTED) assign clk = ~C;
    else assign clk = C;
    wire clears = R ^ IS_R_INVERTED;
    always @(posedge clk)
        if (clears) Q <= 1'b0;
        else if (CE) Q <= D ^ IS_D_INVERTED;
endmodule

module FDSE #(
    parameter [0:0] INIT = 1, IS_C_INVERTED = 0, IS_D_INVERTED = 0, IS_S_INVERTED = 0
) (output reg Q = INIT, input wire C, CE, D, S);
    wire clk;
    if (IS_C_INVERTED) assign clk = ~C;
    else assign clk = C;
    wire sets = S ^ IS_S_INVERTED;
    always @(posedge clk)
        if (sets) Q <= 1'b1;
        else if (CE) Q <= D ^ IS_D_INVERTED;
endmodule

module FDCE #(
    parameter [0:0] INIT = 0, IS_C_INVERTED = 0, IS_D_INVERTED = 0, IS_CLR_INVERTED = 0
) (output reg Q = INIT, input wire C, CE, CLR, D);
    wire clk;
    if (IS_C_INVERTED) assign clk = ~C;
    else assign clk = C;
    wire clears = CLR ^ IS_CLR_INVERTED;
    always @(posedge clk or posedge clears)
        if (clears) Q <= 1'b0;
        else if (CE) Q <= D ^ IS_D_INVERTED;
endmodule

module FDPE #(
    parameter [0:0] INIT = 1, IS_C_INVERTED = 0, IS_D_INVERTED = 0, IS_PRE_INVERTED = 0
) (output reg Q = INIT, input wire C, CE, D, PRE);
    wire clk;
    if (IS_C_INVERTED) assign clk = ~C;
    else assign clk = C;
    wire sets = PRE ^ IS_PRE_INVERTED;
    always @(posedge clk or posedge sets)
        if (sets) Q <= 1'b1;
        else if (CE) Q <= D ^ IS_D_INVERTED;
endmodule

module LDCE #(
    parameter [0:0] INIT = 0, IS_G_INVERTED = 0, IS_CLR_INVERTED = 0
) (output reg Q = INIT, input wire CLR, D, G, GE);
    always @*
        if (CLR ^ IS_CLR_INVERTED) Q = 1'b0;
        else if (GE && (G ^ IS_G_INVERTED)) Q = D;
endmodule

module LDPE #(
    parameter [0:0] INIT = 1, IS_G_INVERTED = 0, IS_PRE_INVERTED = 0
) (output reg Q = INIT, input wire D, G, GE, PRE);
    always @*
        if (PRE ^ IS_PRE_INVERTED) Q = 1'b1;
        else if (GE && (G ^ IS_G_INVERTED)) Q = D;
endmodule

module SRL16E #(
    parameter [15:0] INIT = 0,
    parameter [0:0] IS_CLK_INVERTED = 0
) (output wire Q, input wire A0, A1, A2, A3, CE, CLK, D);
    wire clk;
    if (IS_CLK_INVERTED) assign clk = ~CLK;
    else assign clk = CLK;
    reg [15:0] bits = INIT;
    always @(posedge clk) if (CE) bits <= {bits[14:0], D};
    assign Q = bits[{A3, A2, A1, A0}];
endmodule

module SRLC16E #(
    parameter [15:0] INIT = 0,
    parameter [0:0] IS_CLK_INVERTED = 0
) (output wire Q, Q15, input wire A0, A1, A2, A3, CE, CLK, D);
    wire clk;
    if (IS_CLK_INVERTED) assign clk = ~CLK;
    else assign clk = CLK;
    reg [15:0] bits = INIT;
    always @(posedge clk) if (CE) bits <= {bits[14:0], D};
    assign Q = bits[{A3, A2, A1, A0}];
    assign Q15 = bits[15];
endmodule

module SRLC32E #(
    parameter [31:0] INIT = 0,
    parameter [0:0] IS_CLK_INVERTED = 0
) (output wire Q, Q31, input wire [4:0] A, input wire CE, CLK, D);
    wire clk;
    if (IS_CLK_INVERTED) assign clk = ~CLK;
    else assign clk = CLK;
    reg [31:0] bits = INIT;
    always @(posedge clk) if (CE) bits <= {bits[30:0], D};
    assign Q = bits[A];
    assign Q31 = bits[31];
endmodule

module CFGLUT5 #(
    parameter [31:0] INIT = 0,
    parameter [0:0] IS_CLK_INVERTED = 0
) (output wire CDO, O5, O6, input wire CDI, CE, CLK, I0, I1, I2, I3, I4);
    wire clk;
    if (IS_CLK_INVERTED) assign clk = ~CLK;
    else assign clk = CLK;
    reg [31:0] bits = INIT;
    always @(posedge clk) if (CE) bits <= {bits[30:0], CDI};
    assign O5 = bits[{1'b0, I3, I2, I1, I0}];
    assign O6 = bits[{I4, I3, I2, I1, I0}];
    assign CDO = bits[31];
endmodule
