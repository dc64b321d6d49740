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

    always @(posedge clk) begin
        if (push === 1'b1) words.push_back(word);
        if (!valid || pop) begin
            valid <= words.size() != 0;
            if (words.size() != 0) begin
                // Not `pop_front`, which Verilator 5.006 drops altogether where nothing reads `head`.
                head <= words[0];
                words.delete(0);
            end
        end
        behind <= words.size();
    end
endmodule
