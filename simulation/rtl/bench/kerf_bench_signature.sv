`timescale 1ns / 1ps

// Hashes the words on one channel inside the design, which runs on `own_clk`. It logs the hash so far with the count of words, at
// each count with at most four significant bits, at +<NAME>_expect words, and at the end. An unknown bit counts as 0.
module kerf_bench_signature #(
    parameter NAME  = "channel",
    parameter WIDTH = 8
) (
    input  wire             clk,
    input  wire             own_clk,
    input  wire             watch,
    input  wire             report,
    input  wire [31:0]      log,
    input  wire             valid,
    input  wire             ready,
    input  wire [WIDTH-1:0] data,
    output wire             complete
);
    /* verilator lint_off BLKSEQ */
    localparam CHUNKS = (WIDTH + 63) / 64;

    bit [64*CHUNKS-1:0] word;
    reg [63:0]          hash = 0, next = 0, count = 0, mark = 1, stride = 1, expected = 0;
    reg                 is_awaited = 1'b0;
    integer             chunk;

    initial begin
        if (!$value$plusargs({NAME, "_expect=%d"}, expected)) expected = 0;
        is_awaited = $test$plusargs("awaits_cuts") != 0;
    end

    assign complete = !is_awaited || count >= expected;

    always @(posedge own_clk)
        if (watch && valid === 1'b1 && ready === 1'b1) begin
            word = 0;
            word[WIDTH-1:0] = data;
            for (chunk = 0; chunk < CHUNKS; chunk = chunk + 1) begin
                next = (next ^ word[64*chunk+:64]) * 64'h9e3779b97f4a7c15 + 1;
                next = next ^ next >> 29;
            end
            {count, hash} <= {count + 64'd1, next};
            if (count + 1 == mark || count + 1 == expected) $fdisplay(log, "h %0s %0d %h", NAME, count + 1, next);
            if (count + 1 == mark) begin
                if (mark == 16 * stride) stride = 2 * stride;
                mark = mark + stride;
            end
        end

    always @(posedge clk) if (report && count != 0) $fdisplay(log, "h %0s %0d %h", NAME, count, hash);
endmodule
