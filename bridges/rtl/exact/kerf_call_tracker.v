`timescale 1ns / 1ps

// Says in which design cycles a callee `is_awake`: from its start until a cycle after its done, and while it is still busy.
// Only then do its outputs cross. Each FPGA works that out from its own copy of the caller, and so they all agree.
//
// `start` counts once it `is_known`, and the other inputs in the cycle of the `step`. A callee with no done has 1 there.
module kerf_call_tracker (
    input  wire clk,
    input  wire clear,
    input  wire step,
    input  wire reset,
    input  wire is_known,
    input  wire start,
    input  wire done,
    input  wire busy,
    output wire is_awake,
    output wire stays_awake
);
    reg is_running = 1'b0, is_woken = 1'b1;

    wire works = start === 1'b1 || is_running;

    assign is_awake    = is_woken || is_known && start === 1'b1;
    assign stays_awake = reset === 1'b1 || works || is_awake && busy === 1'b1;

    always @(posedge clk) begin
        if (step) is_running <= reset !== 1'b1 && works && done !== 1'b1;
        is_woken <= step ? stays_awake : is_awake;
        if (clear) {is_running, is_woken} <= 2'b01;
    end
endmodule
