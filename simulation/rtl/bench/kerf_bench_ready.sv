`timescale 1ns / 1ps

// The ready of an output port. As with a FIFO, it falls only when a word has just come.
module kerf_bench_ready (
    input  wire clk,
    input  wire run,
    input  wire stall,
    input  wire moved,
    output reg  ready = 1'b0
);
    always @(posedge clk) ready <= run && !stall || ready && !moved;
endmodule
