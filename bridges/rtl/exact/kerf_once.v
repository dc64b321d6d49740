`timescale 1ns / 1ps

// `fires` once in each design cycle, as soon as it `may`. That can be in the cycle of the `step` itself.
module kerf_once (
    input  wire clk,
    input  wire clear,
    input  wire step,
    input  wire may,
    output wire fires,
    output reg  has_fired = 1'b0
);
    assign fires = may && !has_fired && !clear;

    always @(posedge clk) has_fired <= (fires || has_fired) && !step && !clear;
endmodule
