`timescale 1ns / 1ps

// The gate of an island's clock on an AMD part. Feed `clk` from the source of the free clock's own buffer, not from that
// buffer. No vendor's tool has read this file.
module kerf_clock_gate (
    input  wire clk,
    input  wire enable,
    output wire gated_clk
);
    BUFGCE buffer (.I(clk), .CE(enable), .O(gated_clk));
endmodule
