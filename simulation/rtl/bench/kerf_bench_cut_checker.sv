`timescale 1ns / 1ps

// Holds the words that leave a pipe, on `own_clk`, against those in the file that +<NAME>=FILE names. A line has the cycle in
// which the unsplit design gave its word, the word, and its unknown bits. Only the lowest COMPARED bits count.
//
// `due` is that cycle for the next word, and has all bits set once the file has ended. The log gets the first word that differs.
module kerf_bench_cut_checker #(
    parameter NAME     = "pipe",
    parameter WIDTH    = 8,
    parameter COMPARED = 8
) (
    input  wire             clk,
    input  wire             own_clk,
    input  wire             report,
    input  wire [31:0]      log,
    input  wire             valid,
    input  wire [WIDTH-1:0] data,
    output reg  [63:0]      due = 0,
    output wire             complete
);
    /* verilator lint_off BLKSEQ */
    localparam [WIDTH-1:0] COUNTS = ~({WIDTH{1'b1}} << COMPARED);

    string          path;
    integer         file = 0;
    reg [63:0]      count = 0, next = 0;
    reg [WIDTH-1:0] word = 0, unknown = 0;
    reg             has_differed = 1'b0;

    task automatic read;
        if ($fscanf(file, "%d %h %h\n", next, word, unknown) != 3) next = ~64'd0;
    endtask

    initial begin
        if ($value$plusargs({NAME, "=%s"}, path)) file = $fopen(path, "r");
        if (file == 0) $fatal(1, "%m cannot read its file");
        read();
    end

    assign complete = &due;

    always @(posedge own_clk) begin
        if (valid === 1'b1) begin
            if (!(&next)) begin
                if (!has_differed && ((data ^ word) & ~unknown & COUNTS) !== '0) begin
                    $fdisplay(log, "b %0s_wrong %0d %b", NAME, count, word & COUNTS);
                    $fdisplay(log, "b %0s_wrong %0d %b", NAME, count, data & COUNTS);
                    has_differed = 1'b1;
                end
                read();
            end
            count <= count + 1;
        end
        due <= next;
    end

    always @(posedge clk) if (report) $fdisplay(log, "count %0s %0d", NAME, count);
endmodule
