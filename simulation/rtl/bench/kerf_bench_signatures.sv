`timescale 1ns / 1ps

// Hashes the words on COUNT channels inside the design. NUMBERS has the number of each, and ENDS where its word ends among `chunks`.
//
// At each edge of those channels' clock at which any `moves`, the bench puts their words into `chunks` and calls `take`. So a
// channel costs a simulator one statement. The hash so far is logged with the count of words: at each count with at most four
// significant bits, at +g<number>_expect words, and at the end. An unknown bit counts as 0.
module kerf_bench_signatures #(
    parameter COUNT = 1,
    parameter [32*COUNT-1:0] NUMBERS = 0,
    parameter [32*COUNT-1:0] ENDS = 1
) (
    input  wire             clk,
    input  wire             report,
    input  wire [31:0]      log,
    input  wire [COUNT-1:0] moves,
    output wire             complete
);
    /* verilator lint_off BLKSEQ */
    /* verilator lint_off UNDRIVEN */
    reg [63:0]      chunks[0:ENDS[32*COUNT-1-:32]-1];
    reg [63:0]      hash[0:COUNT-1], words[0:COUNT-1], mark[0:COUNT-1], stride[0:COUNT-1], expected[0:COUNT-1];
    reg [31:0]      start[0:COUNT];
    reg [COUNT-1:0] left, lacking, awaited;
    reg [63:0]      next;
    bit [63:0]      known;
    string          format;
    // A limit that is no constant keeps a simulator from unrolling the loops.
    integer         count;

    initial begin
        count = COUNT;
        start[0] = 0;
        for (int i = 0; i < count; i++) begin
            format = $sformatf("g%0d_expect=%%d", NUMBERS[32*i+:32]);
            if (!$value$plusargs(format, next)) next = 0;
            {hash[i], words[i], mark[i], stride[i], expected[i]} = {128'd0, 64'd1, 64'd1, next};
            start[i+1] = ENDS[32*i+:32];
            lacking[i] = next != 0 && $test$plusargs("awaits_cuts") != 0;
        end
        awaited = lacking;
    end

    assign complete = awaited == '0;

    task take;
        left = moves;
        for (int i = 0; left != '0; i++) begin
            if (left[0]) begin
                next = hash[i];
                for (int chunk = start[i]; chunk < start[i+1]; chunk++) begin
                    known = chunks[chunk];
                    next = (next ^ known) * 64'h9e3779b97f4a7c15 + 1;
                    next = next ^ next >> 29;
                end
                hash[i] = next;
                words[i] = words[i] + 1;
                if (words[i] == mark[i] || words[i] == expected[i]) $fdisplay(log, "h g%0d %0d %h", NUMBERS[32*i+:32], words[i], next);
                if (words[i] == expected[i]) lacking[i] = 1'b0;
                if (words[i] == mark[i]) begin
                    if (mark[i] == 16 * stride[i]) stride[i] = 2 * stride[i];
                    mark[i] = mark[i] + stride[i];
                end
            end
            left = left >> 1;
        end
        awaited <= lacking;
    endtask

    always @(posedge clk)
        if (report)
            for (int i = 0; i < count; i++)
                if (words[i] != 0) $fdisplay(log, "h g%0d %0d %h", NUMBERS[32*i+:32], words[i], hash[i]);
endmodule
