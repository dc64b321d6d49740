// Kerf's models of AMD's LUTs, multiplexers and carry chains, for simulation only. A LUT halves its table for each
// input, so that an unknown input which does not matter leaves the output known.

/* verilator lint_off DECLFILENAME */
/* verilator lint_off MULTITOP */
/* verilator lint_off UNUSED */
/* verilator lint_off WIDTH */
/* verilator lint_off PINMISSING */

module LUT1 #(parameter [1:0] INIT = 0) (output wire O, input wire I0);
    assign O = I0 ? INIT[1] : INIT[0];
endmodule

module LUT2 #(parameter [3:0] INIT = 0) (output wire O, input wire I0, I1);
    wire [1:0] of2 = I1 ? INIT[3:2] : INIT[1:0];
    assign O = I0 ? of2[1] : of2[0];
endmodule

module LUT3 #(parameter [7:0] INIT = 0) (output wire O, input wire I0, I1, I2);
    wire [3:0] of4 = I2 ? INIT[7:4] : INIT[3:0];
    wire [1:0] of2 = I1 ? of4[3:2] : of4[1:0];
    assign O = I0 ? of2[1] : of2[0];
endmodule

module LUT4 #(parameter [15:0] INIT = 0) (output wire O, input wire I0, I1, I2, I3);
    wire [7:0] of8 = I3 ? INIT[15:8] : INIT[7:0];
    wire [3:0] of4 = I2 ? of8[7:4] : of8[3:0];
    wire [1:0] of2 = I1 ? of4[3:2] : of4[1:0];
    assign O = I0 ? of2[1] : of2[0];
endmodule

module LUT5 #(parameter [31:0] INIT = 0) (output wire O, input wire I0, I1, I2, I3, I4);
    wire [15:0] of16 = I4 ? INIT[31:16] : INIT[15:0];
    wire [7:0] of8 = I3 ? of16[15:8] : of16[7:0];
    wire [3:0] of4 = I2 ? of8[7:4] : of8[3:0];
    wire [1:0] of2 = I1 ? of4[3:2] : of4[1:0];
    assign O = I0 ? of2[1] : of2[0];
endmodule

module LUT6 #(parameter [63:0] INIT = 0) (output wire O, input wire I0, I1, I2, I3, I4, I5);
    wire [31:0] of32 = I5 ? INIT[63:32] : INIT[31:0];
    wire [15:0] of16 = I4 ? of32[31:16] : of32[15:0];
    wire [7:0] of8 = I3 ? of16[15:8] : of16[7:0];
    wire [3:0] of4 = I2 ? of8[7:4] : of8[3:0];
    wire [1:0] of2 = I1 ? of4[3:2] : of4[1:0];
    assign O = I0 ? of2[1] : of2[0];
endmodule

module LUT6_2 #(parameter [63:0] INIT = 0) (output wire O5, O6, input wire I0, I1, I2, I3, I4, I5);
    wire [15:0] low16 = I4 ? INIT[31:16] : INIT[15:0], high16 = I4 ? INIT[63:48] : INIT[47:32];
    wire [7:0] low8 = I3 ? low16[15:8] : low16[7:0], high8 = I3 ? high16[15:8] : high16[7:0];
    wire [3:0] low4 = I2 ? low8[7:4] : low8[3:0], high4 = I2 ? high8[7:4] : high8[3:0];
    wire [1:0] low2 = I1 ? low4[3:2] : low4[1:0], high2 = I1 ? high4[3:2] : high4[1:0];
    assign O5 = I0 ? low2[1] : low2[0];
    assign O6 = I5 ? (I0 ? high2[1] : high2[0]) : O5;
endmodule

module MUXF7 (output wire O, input wire I0, I1, S);
    assign O = S ? I1 : I0;
endmodule

module MUXF8 (output wire O, input wire I0, I1, S);
    assign O = S ? I1 : I0;
endmodule

module MUXF9 (output wire O, input wire I0, I1, S);
    assign O = S ? I1 : I0;
endmodule

module MUXCY (output wire O, input wire CI, DI, S);
    assign O = S ? CI : DI;
endmodule

module XORCY (output wire O, input wire CI, LI);
    assign O = CI ^ LI;
endmodule

module CARRY4 (output wire [3:0] CO, O, input wire CI, CYINIT, input wire [3:0] DI, S);
    // Only one of the two is used, and the other may be left open.
    wire c0 = CI === 1'b1 || CYINIT === 1'b1;
    wire c1 = S[0] ? c0 : DI[0], c2 = S[1] ? c1 : DI[1], c3 = S[2] ? c2 : DI[2], c4 = S[3] ? c3 : DI[3];
    assign CO = {c4, c3, c2, c1};
    assign O = S ^ {c3, c2, c1, c0};
endmodule

module CARRY8 #(parameter CARRY_TYPE = "SINGLE_CY8") (output wire [7:0] CO, O, input wire CI, CI_TOP, input wire [7:0] DI, S);
    wire c1 = S[0] ? CI : DI[0], c2 = S[1] ? c1 : DI[1], c3 = S[2] ? c2 : DI[2], c4 = S[3] ? c3 : DI[3];
    wire top = CARRY_TYPE == "DUAL_CY4" ? CI_TOP : c4;
    wire c5 = S[4] ? top : DI[4], c6 = S[5] ? c5 : DI[5], c7 = S[6] ? c6 : DI[6], c8 = S[7] ? c7 : DI[7];
    assign CO = {c8, c7, c6, c5, c4, c3, c2, c1};
    assign O = S ^ {c7, c6, c5, top, c3, c2, c1, CI};
endmodule

module GND (output wire G);
    assign G = 1'b0;
endmodule

module VCC (output wire P);
    assign P = 1'b1;
endmodule

module INV (output wire O, input wire I);
    assign O = ~I;
endmodule
