// Kerf's models of AMD's buffers, for simulation only.

/* verilator lint_off DECLFILENAME */
/* verilator lint_off MULTITOP */
/* verilator lint_off UNUSED */
/* verilator lint_off WIDTH */
/* verilator lint_off PINMISSING */
/* verilator lint_off LATCH */

module BUF (output wire O, input wire I);
    assign O = I;
endmodule

module BUFG (output wire O, input wire I);
    assign O = I;
endmodule

module BUFH (output wire O, input wire I);
    assign O = I;
endmodule

module IBUF #(
    parameter CAPACITANCE = "DONT_CARE", CCIO_EN = "TRUE", IBUF_DELAY_VALUE = "0", IBUF_LOW_PWR = "TRUE",
    parameter IFD_DELAY_VALUE = "AUTO", IOSTANDARD = "DEFAULT"
) (output wire O, input wire I);
    assign O = I;
endmodule

module OBUF #(
    parameter CAPACITANCE = "DONT_CARE", DRIVE = 12, IOSTANDARD = "DEFAULT", SLEW = "SLOW"
) (output wire O, input wire I);
    assign O = I;
endmodule

// The enable is sampled while the clock is low, so no pulse is cut short.
module BUFGCE #(
    parameter CE_TYPE = "SYNC", SIM_DEVICE = "ULTRASCALE", STARTUP_SYNC = "FALSE",
    parameter [0:0] IS_CE_INVERTED = 0, IS_I_INVERTED = 0
) (output wire O, input wire CE, I);
    wire clk = I ^ IS_I_INVERTED;
    reg is_on = 0;
    always @* if (!clk || CE_TYPE == "ASYNC") is_on = CE ^ IS_CE_INVERTED;
    assign O = clk && is_on;
endmodule
