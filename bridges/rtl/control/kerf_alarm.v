`timescale 1ns / 1ps

// `alarm` rises after a cycle in which `cause` is high, and stays high until `clear`. An unknown cause is none.
module kerf_alarm (
    input  wire clk,
    input  wire clear,
    input  wire cause,
    output reg  alarm = 1'b0
);
    always @(posedge clk) alarm <= clear !== 1'b1 && (alarm || cause === 1'b1);
endmodule
