`timescale 1ns / 1ps

// A clock at twice the rate of `clk`, which rises with it.
module kerf_bench_double_clock #(
    parameter real PERIOD_NS = 10.0
) (
    input  wire clk,
    output reg  clk2x = 1'b0
);
    initial
        forever begin
            @(clk) clk2x = 1'b1;
            #(PERIOD_NS / 4) clk2x = 1'b0;
        end
endmodule
