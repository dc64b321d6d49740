`timescale 1ns / 1ps

// Lets a source use all the skid depth of an almost-full port: SKID words move each time that the flag is high.
// None moves before the flag has been low.
module kerf_bench_skid #(
    parameter [31:0] SKID = 100
) (
    input  wire clk,
    input  wire run,
    input  wire is_low,
    input  wire moved,
    output wire ready
);
    reg [31:0] left = 0;

    assign ready = left != 0;

    always @(posedge clk) left <= run && is_low === 1'b1 ? SKID : left - {31'd0, moved};
endmodule
