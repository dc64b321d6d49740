`timescale 1ns / 1ps

// Counts the cycles for which the unsplit design would wait for the copy of a RAM, if that took in a word a cycle from each start.
module kerf_bench_sweep #(
    parameter NAME = "sweep"
) (
    input wire        clk,
    input wire        report,
    input wire [31:0] log,
    input wire        start,
    input wire        ends,
    input wire [1:0]  enables,
    input wire [31:0] first,
    input wire [31:0] second
);
    reg [31:0] swept = 0;
    reg [63:0] waits = 0;
    reg        is_open = 1'b0;

    wire [31:0] one = enables[0] === 1'b1 ? first : 0, other = enables[1] === 1'b1 ? second : 0;
    wire [31:0] wanted = one > other ? one : other;
    wire [31:0] lacking = is_open && (wanted > swept) === 1'b1 ? wanted - swept : 0;

    always @(posedge clk) begin
        is_open <= (is_open || start === 1'b1) && ends !== 1'b1;
        swept <= is_open ? swept + lacking + {31'd0, !swept[31]} : 0;
        waits <= waits + {32'd0, lacking};
        if (report) $fdisplay(log, "count %0s %0d", NAME, waits);
    end
endmodule
