`timescale 1ns / 1ps

// Logs the first value of an output that has no handshake, and then each change, up to MOST entries.
module kerf_bench_level #(
    parameter NAME  = "level",
    parameter WIDTH = 1,
    parameter MOST  = 65536
) (
    input wire             clk,
    input wire             watch,
    input wire [63:0]      cycle,
    input wire [31:0]      log,
    input wire [WIDTH-1:0] data
);
    reg [31:0]      count = 0;
    reg [WIDTH-1:0] last = 0;

    always @(posedge clk)
        if (watch && count < MOST && (count == 0 || data !== last)) begin
            {count, last} <= {count + 32'd1, data};
            $fdisplay(log, "b %0s %0d %b", NAME, cycle, data);
        end
endmodule
