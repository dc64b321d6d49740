`timescale 1ns / 1ps

// Counts the cycles in which some wires inside the unsplit design change.
module kerf_bench_changes #(
    parameter NAME  = "wires",
    parameter WIDTH = 8
) (
    input wire             clk,
    input wire             run,
    input wire             report,
    input wire [31:0]      log,
    input wire [WIDTH-1:0] data
);
    reg [63:0]      count = 0;
    reg [WIDTH-1:0] last = 0;

    always @(posedge clk) begin
        if (run && data !== last) {count, last} <= {count + 64'd1, data};
        if (report) $fdisplay(log, "count %0s %0d", NAME, count);
    end
endmodule
