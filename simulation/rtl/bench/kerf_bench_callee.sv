`timescale 1ns / 1ps

// Says when a callee of the unsplit design would be awake in a split, as kerf_call_tracker reckons that.
module kerf_bench_callee (
    input  wire clk,
    input  wire watch,
    input  wire start,
    input  wire done,
    input  wire busy,
    output wire is_awake
);
    reg is_running = 1'b0, is_woken = 1'b0;

    wire works = start === 1'b1 || is_running;

    assign is_awake = watch && (is_woken || works);

    always @(posedge clk) {is_running, is_woken} <= watch ? {works && done !== 1'b1, works || is_awake && busy === 1'b1} : 2'b00;
endmodule
