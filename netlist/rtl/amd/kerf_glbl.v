// Stands for AMD's `glbl` in each module that reads it. On an FPGA the global set and reset is over before the design
// starts, so here it is a pulse before the first clock edge. The vendor's lasts 100 ns, which may outlast a reset.
/* verilator lint_off UNUSED */
module kerf_glbl;
    timeunit 1ps;
    timeprecision 1ps;

    reg GSR = 0;
    wire PRLD = GSR, GTS = 0, GRESTORE = 0, GWE = 1, PLL_LOCKG = 1;

    initial begin
        #1 GSR = 1;
        #1 GSR = 0;
    end
endmodule
