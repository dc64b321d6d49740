`timescale 1ns / 1ps

// Logs each word that leaves by one port. `complete` says that +<NAME>_expect words have.
module kerf_bench_sink #(
    parameter NAME  = "stream",
    parameter WIDTH = 8
) (
    input  wire             clk,
    input  wire             watch,
    input  wire [63:0]      cycle,
    input  wire [31:0]      log,
    input  wire             valid,
    input  wire             ready,
    input  wire [WIDTH-1:0] data,
    output reg  [31:0]      count = 0,
    output wire             moved,
    output wire             complete
);
    reg [31:0] expected = 0;

    initial if (!$value$plusargs({NAME, "_expect=%d"}, expected)) expected = 0;

    assign moved = watch && valid === 1'b1 && ready;
    assign complete = count >= expected;

    always @(posedge clk)
        if (moved) begin
            count <= count + 1;
            if (^data === 1'bx) $fdisplay(log, "b %0s %0d %b", NAME, cycle, data);
            else $fdisplay(log, "h %0s %0d %h", NAME, cycle, data);
        end
endmodule
