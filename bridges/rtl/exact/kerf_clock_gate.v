`timescale 1ns / 1ps

// Passes on each rising edge of `clk` before which `enable` is high.
//
// This is the model for simulators. A vendor's flow takes the file of the same name in its own folder, which has that
// vendor's clock buffer. The clock goes through a continuous AND, so that it rises before any register on `clk` changes.
module kerf_clock_gate (
    input  wire clk,
    input  wire enable,
    output wire gated_clk
);
    reg is_open = 1'b0;

    assign gated_clk = clk && is_open;

    always @(negedge clk) is_open <= enable;
endmodule
