`timescale 1ns / 1ps

// Makes a word of `pulses` in each cycle in which one of them is high. Nothing can hold that word up.
module kerf_pulse_source #(
    parameter WIDTH = 2
) (
    input  wire [WIDTH-1:0] pulses,
    output wire             valid,
    output wire [WIDTH-1:0] data
);
    assign valid = |pulses;
    assign data  = pulses;
endmodule
