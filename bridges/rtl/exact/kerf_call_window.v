`timescale 1ns / 1ps

// `is_open` from the design cycle after the design's `start` to the one in which that call `ends`. For so long the RAMs
// outside the design are its own, and copies of them hold.
module kerf_call_window (
    input  wire clk,
    input  wire clear,
    input  wire step,
    input  wire start,
    input  wire ends,
    output reg  is_open = 1'b0,
    output wire closes
);
    assign closes = is_open && ends === 1'b1;

    always @(posedge clk) begin
        if (step) is_open <= (is_open || start === 1'b1) && ends !== 1'b1;
        if (clear) is_open <= 1'b0;
    end
endmodule
