`timescale 1ns / 1ps

// Logs each write to a memory as its address, strobes and data, each in whole hexadecimal digits. A stalled design
// may repeat a write, so only one that differs from the last has `moved`. `complete` says that +<NAME>_expect have.
module kerf_bench_scoreboard #(
    parameter NAME  = "memory",
    parameter WIDTH = 32  // whole bytes
) (
    input  wire               clk,
    input  wire               watch,
    input  wire [63:0]        cycle,
    input  wire               report,
    input  wire [31:0]        log,
    input  wire               valid,
    input  wire [63:0]        address,
    input  wire [WIDTH/8-1:0] strobes,
    input  wire [WIDTH-1:0]   data,
    output reg                moved = 1'b0,
    output wire               complete
);
    /* verilator lint_off BLKSEQ */
    localparam DIGITS = (WIDTH / 8 + 3) / 4, ENTRY = 64 + 4 * DIGITS + WIDTH;

    reg [ENTRY-1:0] entry, last = 0;
    reg [31:0]      count = 0, expected = 0;
    integer         lane, bytes = WIDTH / 8;  // a variable, so that Verilator leaves its loop rolled up

    initial if (!$value$plusargs({NAME, "_expect=%d"}, expected)) expected = 0;

    assign complete = count >= expected;

    always @(posedge clk) begin
        moved <= 1'b0;
        if (watch && valid === 1'b1) begin
            entry = 0;
            {entry[ENTRY-1-:64], entry[WIDTH+:WIDTH/8], entry[WIDTH-1:0]} = {address, strobes, data};
            if (&strobes !== 1'b1)
                for (lane = 0; lane < bytes; lane = lane + 1) if (!strobes[lane]) entry[8*lane+:8] = 0;
            if (^entry === 1'bx) $fdisplay(log, "b %0s %0d %b", NAME, cycle, entry);
            else $fdisplay(log, "h %0s %0d %h", NAME, cycle, entry);
            if (entry !== last) {moved, count} <= {1'b1, count + 32'd1};
            last = entry;
        end
        if (report) $fdisplay(log, "count %0s %0d", NAME, count);
    end
endmodule
