`timescale 1ns / 1ps

// A queue without a limit. `head` shows a word from the edge at which it was pushed, and `behind` counts the rest.
module kerf_bench_queue #(
    parameter WIDTH = 8
) (
    input  wire             clk,
    input  wire             push,
    input  wire [WIDTH-1:0] word,
    input  wire             pop,
    output reg              valid = 1'b0,
    output reg  [WIDTH-1:0] head = 0,
    output reg  [31:0]      behind = 0
);
    /* verilator lint_off BLKSEQ */
    reg [WIDTH-1:0] words[$];
    reg [WIDTH-1:0] oldest;

    always @(posedge clk) begin
        if (push === 1'b1) words.push_back(word);
        if (!valid || pop) begin
            valid <= words.size() != 0;
            if (words.size() != 0) begin
                oldest = words.pop_front();
                head <= oldest;
            end
        end
        behind <= words.size();
    end
endmodule
