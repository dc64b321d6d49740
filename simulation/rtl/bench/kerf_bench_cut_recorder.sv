`timescale 1ns / 1ps

// With +record=FOLDER, writes the words of one channel of the unsplit design to the file NAME there. A line has the top's
// `starts` and the cycle when its word was first offered, the cycle in which it was taken, the word, and its unknown bits.
// A word that still waits at the end was taken in the cycle that has all bits set.
//
// With HOLDS, an offer stands as it was first made until `ready` comes. With ONCE, only the first word counts. With LATE,
// the wires show each word a cycle after it moved.
//
// The log says whether the receiver is ready at the end, and whether it holds the sender up.
module kerf_bench_cut_recorder #(
    parameter     NAME  = "cut",
    parameter     WIDTH = 8,
    parameter bit HOLDS = 0,
    parameter bit ONCE  = 0,
    parameter bit LATE  = 0
) (
    input wire             clk,
    input wire             watch,
    input wire [63:0]      cycle,
    input wire [31:0]      starts,
    input wire             report,
    input wire [31:0]      log,
    input wire             valid,
    input wire             ready,
    input wire [WIDTH-1:0] data
);
    /* verilator lint_off BLKSEQ */
    string          folder;
    integer         file = 0;
    reg [63:0]      now = 0, offered = 0;
    reg [31:0]      starts_now = 0, starts_then = 0;
    bit [WIDTH-1:0] ones, zeros;
    reg             is_waiting = 1'b0, has_moved = 1'b0, is_level = 1'b0;

    initial
        if ($value$plusargs("record=%s", folder)) begin
            file = $fopen($sformatf("%0s/%0s", folder, NAME), "w");
            if (file == 0) $fatal(1, "%m cannot write its file");
        end

    task automatic write(input [63:0] taken);
        $fdisplay(file, "%0d %0d %0d %0h %0h", starts_then, offered, taken, ones, ~(ones | zeros));
    endtask

    always @(posedge clk)
        if (file != 0 && watch) begin
            if (!LATE) {now, starts_now} = {cycle, starts};
            if (valid === 1'b1 && !(ONCE && has_moved)) begin
                if (!is_waiting) {offered, starts_then} = {now, starts_now};
                if (!is_waiting || !HOLDS) begin
                    ones = data;
                    zeros = ~data;
                end
                is_waiting = 1'b1;
            end
            // A ready that rises only for a word says nothing of room.
            if (ready === 1'b1 && valid !== 1'b1) is_level = 1'b1;
            if (is_waiting && ready === 1'b1 && (HOLDS || valid === 1'b1)) begin
                write(now);
                {is_waiting, has_moved} = 2'b01;
            end
            {now, starts_now} = {cycle, starts};
            if (report) begin
                if (is_waiting) write(~64'd0);
                $fdisplay(log, "count %0s_ready %0d", NAME, ready === 1'b1);
                $fdisplay(log, "count %0s_held %0d", NAME, is_waiting || !HOLDS && is_level && ready !== 1'b1);
                $fclose(file);
                file = 0;
            end
        end
endmodule
