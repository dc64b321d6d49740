`timescale 1ns / 1ps

// `held` follows `value` while this `is_open`, and keeps the last one otherwise. It starts at 0.
module kerf_port_hold #(
    parameter WIDTH = 8
) (
    input  wire             clk,
    input  wire             is_open,
    input  wire [WIDTH-1:0] value,
    output wire [WIDTH-1:0] held
);
    reg [WIDTH-1:0] kept = 0;

    assign held = is_open ? value : kept;

    always @(posedge clk) if (is_open) kept <= value;
endmodule
