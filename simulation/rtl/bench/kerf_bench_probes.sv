`timescale 1ns / 1ps

// Counts the words on COUNT handshakes inside the design, which run on `own_clk`. NUMBERS has the number of each.
// It logs those counts with `report`, or else at the end.
module kerf_bench_probes #(
    parameter COUNT = 1,
    parameter [32*COUNT-1:0] NUMBERS = 0
) (
    input  wire             clk,
    input  wire             own_clk,
    input  wire             run,
    input  wire [63:0]      cycle,
    input  wire             report,
    input  wire [31:0]      log,
    input  wire [COUNT-1:0] valid,
    input  wire [COUNT-1:0] ready,
    output wire             moved
);
    /* verilator lint_off BLKSEQ */
    reg [63:0]      words[0:COUNT-1], first[0:COUNT-1], last[0:COUNT-1];
    reg [COUNT-1:0] left;
    // A limit that is no constant keeps a simulator from unrolling the loops.
    integer         count, told = 0;

    initial begin
        count = COUNT;
        for (int i = 0; i < count; i++) {words[i], first[i], last[i]} = '0;
    end

    assign moved = run && (valid & ready) != '0;

    always @(posedge own_clk)
        if (moved && !report) begin
            left = valid & ready;
            for (int i = 0; left != '0; i++) begin
                if (left[0]) begin
                    if (words[i] == 0) first[i] = cycle;
                    words[i] = words[i] + 1;
                    last[i] = cycle;
                end
                left = left >> 1;
            end
        end

    function automatic integer tell(input integer file);
        for (int i = 0; i < count; i++)
            $fdisplay(file, "probe c%0d %0d %0d %0d %0d %0d", NUMBERS[32*i+:32], words[i], first[i], last[i], valid[i], ready[i]);
        tell = 1;
    endfunction

    always @(posedge clk) if (report) told = tell(log);

    final if (told == 0) told = tell(log);
endmodule
