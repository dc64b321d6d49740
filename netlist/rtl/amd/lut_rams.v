// Kerf's models of AMD's LUT RAMs, for simulation only. One with several ports writes them all at the last one's address.

/* verilator lint_off DECLFILENAME */
/* verilator lint_off MULTITOP */
/* verilator lint_off UNUSED */
/* verilator lint_off WIDTH */
/* verilator lint_off PINMISSING */

module RAM32X1S #(
    parameter [31:0] INIT = 0,
    parameter [0:0] IS_WCLK_INVERTED = 0
) (output wire O, input wire A0, A1, A2, A3, A4, D, WCLK, WE);
    wire clk;
    if (IS_WCLK_INVERTED) assign clk = ~WCLK;
    else assign clk = WCLK;
    reg [31:0] bits = INIT;
    always @(posedge clk) if (WE) bits[{A4, A3, A2, A1, A0}] <= D;
    assign O = bits[{A4, A3, A2, A1, A0}];
endmodule

module RAM64X1S #(
    parameter [63:0] INIT = 0,
    parameter [0:0] IS_WCLK_INVERTED = 0
) (output wire O, input wire A0, A1, A2, A3, A4, A5, D, WCLK, WE);
    wire clk;
    if (IS_WCLK_INVERTED) assign clk = ~WCLK;
    else assign clk = WCLK;
    reg [63:0] bits = INIT;
    always @(posedge clk) if (WE) bits[{A5, A4, A3, A2, A1, A0}] <= D;
    assign O = bits[{A5, A4, A3, A2, A1, A0}];
endmodule

module RAM128X1S #(
    parameter [127:0] INIT = 0,
    parameter [0:0] IS_WCLK_INVERTED = 0
) (output wire O, input wire A0, A1, A2, A3, A4, A5, A6, D, WCLK, WE);
    wire clk;
    if (IS_WCLK_INVERTED) assign clk = ~WCLK;
    else assign clk = WCLK;
    reg [127:0] bits = INIT;
    always @(posedge clk) if (WE) bits[{A6, A5, A4, A3, A2, A1, A0}] <= D;
    assign O = bits[{A6, A5, A4, A3, A2, A1, A0}];
endmodule

module RAM256X1S #(
    parameter [255:0] INIT = 0,
    parameter [0:0] IS_WCLK_INVERTED = 0
) (output wire O, input wire [7:0] A, input wire D, WCLK, WE);
    wire clk;
    if (IS_WCLK_INVERTED) assign clk = ~WCLK;
    else assign clk = WCLK;
    reg [255:0] bits = INIT;
    always @(posedge clk) if (WE) bits[A] <= D;
    assign O = bits[A];
endmodule

module RAM512X1S #(
    parameter [511:0] INIT = 0,
    parameter [0:0] IS_WCLK_INVERTED = 0
) (output wire O, input wire [8:0] A, input wire D, WCLK, WE);
    wire clk;
    if (IS_WCLK_INVERTED) assign clk = ~WCLK;
    else assign clk = WCLK;
    reg [511:0] bits = INIT;
    always @(posedge clk) if (WE) bits[A] <= D;
    assign O = bits[A];
endmodule

module RAM32X1D #(
    parameter [31:0] INIT = 0,
    parameter [0:0] IS_WCLK_INVERTED = 0
) (output wire DPO, SPO, input wire A0, A1, A2, A3, A4, D, DPRA0, DPRA1, DPRA2, DPRA3, DPRA4, WCLK, WE);
    wire clk;
    if (IS_WCLK_INVERTED) assign clk = ~WCLK;
    else assign clk = WCLK;
    reg [31:0] bits = INIT;
    always @(posedge clk) if (WE) bits[{A4, A3, A2, A1, A0}] <= D;
    assign SPO = bits[{A4, A3, A2, A1, A0}];
    assign DPO = bits[{DPRA4, DPRA3, DPRA2, DPRA1, DPRA0}];
endmodule

module RAM64X1D #(
    parameter [63:0] INIT = 0,
    parameter [0:0] IS_WCLK_INVERTED = 0
) (output wire DPO, SPO, input wire A0, A1, A2, A3, A4, A5, D, DPRA0, DPRA1, DPRA2, DPRA3, DPRA4, DPRA5, WCLK, WE);
    wire clk;
    if (IS_WCLK_INVERTED) assign clk = ~WCLK;
    else assign clk = WCLK;
    reg [63:0] bits = INIT;
    always @(posedge clk) if (WE) bits[{A5, A4, A3, A2, A1, A0}] <= D;
    assign SPO = bits[{A5, A4, A3, A2, A1, A0}];
    assign DPO = bits[{DPRA5, DPRA4, DPRA3, DPRA2, DPRA1, DPRA0}];
endmodule

module RAM128X1D #(
    parameter [127:0] INIT = 0,
    parameter [0:0] IS_WCLK_INVERTED = 0
) (output wire DPO, SPO, input wire [6:0] A, input wire D, input wire [6:0] DPRA, input wire WCLK, WE);
    wire clk;
    if (IS_WCLK_INVERTED) assign clk = ~WCLK;
    else assign clk = WCLK;
    reg [127:0] bits = INIT;
    always @(posedge clk) if (WE) bits[A] <= D;
    assign SPO = bits[A];
    assign DPO = bits[DPRA];
endmodule

module RAM256X1D #(
    parameter [255:0] INIT = 0,
    parameter [0:0] IS_WCLK_INVERTED = 0
) (output wire DPO, SPO, input wire [7:0] A, input wire D, input wire [7:0] DPRA, input wire WCLK, WE);
    wire clk;
    if (IS_WCLK_INVERTED) assign clk = ~WCLK;
    else assign clk = WCLK;
    reg [255:0] bits = INIT;
    always @(posedge clk) if (WE) bits[A] <= D;
    assign SPO = bits[A];
    assign DPO = bits[DPRA];
endmodule

module RAM32M #(
    parameter [63:0] INIT_A = 0, INIT_B = 0, INIT_C = 0, INIT_D = 0,
    parameter [0:0] IS_WCLK_INVERTED = 0
) (
    output wire [1:0] DOA, DOB, DOC, DOD,
    input  wire [4:0] ADDRA, ADDRB, ADDRC, ADDRD,
    input  wire [1:0] DIA, DIB, DIC, DID,
    input  wire WCLK, WE
);
    wire clk;
    if (IS_WCLK_INVERTED) assign clk = ~WCLK;
    else assign clk = WCLK;
    reg [63:0] a = INIT_A, b = INIT_B, c = INIT_C, d = INIT_D;
    wire [5:0] to = 2 * ADDRD;
    always @(posedge clk)
        if (WE) {a[to+:2], b[to+:2], c[to+:2], d[to+:2]} <= {DIA, DIB, DIC, DID};
    assign DOA = a[2*ADDRA+:2], DOB = b[2*ADDRB+:2], DOC = c[2*ADDRC+:2], DOD = d[2*ADDRD+:2];
endmodule

module RAM64M #(
    parameter [63:0] INIT_A = 0, INIT_B = 0, INIT_C = 0, INIT_D = 0,
    parameter [0:0] IS_WCLK_INVERTED = 0
) (
    output wire DOA, DOB, DOC, DOD,
    input  wire [5:0] ADDRA, ADDRB, ADDRC, ADDRD,
    input  wire DIA, DIB, DIC, DID,
    input  wire WCLK, WE
);
    wire clk;
    if (IS_WCLK_INVERTED) assign clk = ~WCLK;
    else assign clk = WCLK;
    reg [63:0] a = INIT_A, b = INIT_B, c = INIT_C, d = INIT_D;
    wire [5:0] to = ADDRD;
    always @(posedge clk)
        if (WE) {a[to], b[to], c[to], d[to]} <= {DIA, DIB, DIC, DID};
    assign DOA = a[ADDRA], DOB = b[ADDRB], DOC = c[ADDRC], DOD = d[ADDRD];
endmodule

module RAM32M16 #(
    parameter [63:0] INIT_A = 0, INIT_B = 0, INIT_C = 0, INIT_D = 0, INIT_E = 0, INIT_F = 0, INIT_G = 0, INIT_H = 0,
    parameter [0:0] IS_WCLK_INVERTED = 0
) (
    output wire [1:0] DOA, DOB, DOC, DOD, DOE, DOF, DOG, DOH,
    input  wire [4:0] ADDRA, ADDRB, ADDRC, ADDRD, ADDRE, ADDRF, ADDRG, ADDRH,
    input  wire [1:0] DIA, DIB, DIC, DID, DIE, DIF, DIG, DIH,
    input  wire WCLK, WE
);
    wire clk;
    if (IS_WCLK_INVERTED) assign clk = ~WCLK;
    else assign clk = WCLK;
    reg [63:0] a = INIT_A, b = INIT_B, c = INIT_C, d = INIT_D, e = INIT_E, f = INIT_F, g = INIT_G, h = INIT_H;
    wire [5:0] to = 2 * ADDRH;
    always @(posedge clk)
        if (WE) {a[to+:2], b[to+:2], c[to+:2], d[to+:2], e[to+:2], f[to+:2], g[to+:2], h[to+:2]} <= {DIA, DIB, DIC, DID, DIE, DIF, DIG, DIH};
    assign DOA = a[2*ADDRA+:2], DOB = b[2*ADDRB+:2], DOC = c[2*ADDRC+:2], DOD = d[2*ADDRD+:2];
    assign DOE = e[2*ADDRE+:2], DOF = f[2*ADDRF+:2], DOG = g[2*ADDRG+:2], DOH = h[2*ADDRH+:2];
endmodule

module RAM64M8 #(
    parameter [63:0] INIT_A = 0, INIT_B = 0, INIT_C = 0, INIT_D = 0, INIT_E = 0, INIT_F = 0, INIT_G = 0, INIT_H = 0,
    parameter [0:0] IS_WCLK_INVERTED = 0
) (
    output wire DOA, DOB, DOC, DOD, DOE, DOF, DOG, DOH,
    input  wire [5:0] ADDRA, ADDRB, ADDRC, ADDRD, ADDRE, ADDRF, ADDRG, ADDRH,
    input  wire DIA, DIB, DIC, DID, DIE, DIF, DIG, DIH,
    input  wire WCLK, WE
);
    wire clk;
    if (IS_WCLK_INVERTED) assign clk = ~WCLK;
    else assign clk = WCLK;
    reg [63:0] a = INIT_A, b = INIT_B, c = INIT_C, d = INIT_D, e = INIT_E, f = INIT_F, g = INIT_G, h = INIT_H;
    wire [5:0] to = ADDRH;
    always @(posedge clk)
        if (WE) {a[to], b[to], c[to], d[to], e[to], f[to], g[to], h[to]} <= {DIA, DIB, DIC, DID, DIE, DIF, DIG, DIH};
    assign DOA = a[ADDRA], DOB = b[ADDRB], DOC = c[ADDRC], DOD = d[ADDRD];
    assign DOE = e[ADDRE], DOF = f[ADDRF], DOG = g[ADDRG], DOH = h[ADDRH];
endmodule
