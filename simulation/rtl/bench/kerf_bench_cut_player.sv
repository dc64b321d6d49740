`timescale 1ns / 1ps

// Gives a pipe the words in the file that +<NAME>=FILE names. A line has the `starts` and the `horizon` that its word waits
// for, the word, and its unknown bits.
module kerf_bench_cut_player #(
    parameter NAME  = "pipe",
    parameter WIDTH = 8
) (
    input  wire             clk,
    input  wire             run,
    input  wire [31:0]      starts,
    input  wire [63:0]      horizon,
    output reg              valid = 1'b0,
    input  wire             ready,
    output reg  [WIDTH-1:0] data = 0
);
    /* verilator lint_off BLKSEQ */
    string          path;
    integer         file = 0;
    reg [31:0]      starts_due = 0;
    reg [63:0]      due = 0;
    reg [WIDTH-1:0] word = 0, unknown = 0;
    reg             has_word = 1'b0;

    task automatic read;
        has_word = $fscanf(file, "%d %d %h %h\n", starts_due, due, word, unknown) == 4;
    endtask

    initial begin
        if ($value$plusargs({NAME, "=%s"}, path)) file = $fopen(path, "r");
        if (file == 0) $fatal(1, "%m cannot read its file");
        read();
    end

    always @(posedge clk)
        if (!valid || ready === 1'b1) begin
            valid <= 1'b0;
            if (run && has_word && starts >= starts_due && horizon >= due) begin
                valid <= 1'b1;
                data <= word ^ unknown & {WIDTH{1'bx}};
                read();
            end
        end
endmodule
