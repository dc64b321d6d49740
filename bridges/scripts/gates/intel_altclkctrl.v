`timescale 1ns / 1ps

// The gate of an island's clock on Intel's parts before Stratix 10. No vendor's tool has read this file.
module kerf_clock_gate (
    input  wire clk,
    input  wire enable,
    output wire gated_clk
);
    altclkctrl #(.ena_register_mode("falling edge")) buffer (.inclk({3'b000, clk}), .ena(enable), .outclk(gated_clk));
endmodule
