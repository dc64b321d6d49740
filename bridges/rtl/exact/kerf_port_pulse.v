`timescale 1ns / 1ps

// Keeps a start that has no ready until the gated design has `taken` it.
module kerf_port_pulse (
    input  wire clk,
    input  wire taken,
    input  wire pulse,
    output wire level
);
    reg is_caught = 1'b0;

    assign level = pulse || is_caught;

    always @(posedge clk) is_caught <= level === 1'b1 && !taken;
endmodule
