`timescale 1ns / 1ps

// The gate of an island's clock on Stratix 10 and Agilex, which have no primitive for it. kerf_clock_control is a
// Clock Control IP with one clock and a root-level enable on the falling edge. No vendor's tool has read this file.
module kerf_clock_gate (
    input  wire clk,
    input  wire enable,
    output wire gated_clk
);
    kerf_clock_control buffer (.inclk(clk), .ena(enable), .outclk(gated_clk));
endmodule
