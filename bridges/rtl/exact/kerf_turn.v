`timescale 1ns / 1ps

// Says in which design cycles one FPGA decides what the queues at the design's ports offer. Each FPGA works that out for itself.
module kerf_turn (
    input  wire clk,
    input  wire clear,
    input  wire step,
    input  wire stays_awake,
    output reg  is_awake = 1'b0
);
    always @(posedge clk) is_awake <= !clear && (step ? stays_awake : is_awake);
endmodule
