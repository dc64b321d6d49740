`timescale 1ns / 1ps

// A kerf_bench_cut_recorder for a ping-pong buffer. It follows the producer's PORTS into BANKS banks of its own, and writes
// each bank that is handed over as the rows that a kerf_bank_reader makes of it. A word that was never written is unknown.
module kerf_bench_bank_recorder #(
    parameter NAME         = "cut",
    parameter WIDTH        = 8,
    parameter WORDS        = 100,
    parameter BANKS        = 2,
    parameter LANES        = 2,
    parameter PORTS        = 2,
    parameter ADDRESS_BITS = 7
) (
    input wire                          clk,
    input wire                          watch,
    input wire [63:0]                   cycle,
    input wire [31:0]                   starts,
    input wire                          report,
    input wire [31:0]                   log,
    input wire                          valid,
    input wire                          ready,
    input wire [PORTS*ADDRESS_BITS-1:0] address,
    input wire [PORTS*WIDTH-1:0]        write,  // for each bit
    input wire [PORTS*WIDTH-1:0]        data
);
    /* verilator lint_off BLKSEQ */
    string                folder;
    // Limits that are no constants keep a simulator from unrolling the loops.
    integer               file = 0, bank = 0, place = 0, words = WORDS;
    reg [WIDTH-1:0]       values[0:BANKS*WORDS-1], known[0:BANKS*WORDS-1];
    bit [WIDTH-1:0]       written, ones, zeros;
    reg [LANES*WIDTH-1:0] row = 0, unknown = 0;

    initial
        if ($value$plusargs("record=%s", folder)) begin
            file = $fopen($sformatf("%0s/%0s", folder, NAME), "w");
            if (file == 0) $fatal(1, "%m cannot write its file");
            for (int i = 0; i < BANKS * WORDS; i++) begin
                values[i] = 0;
                known[i] = 0;
            end
        end

    always @(posedge clk)
        if (file != 0 && watch) begin
            for (int port = 0; port < PORTS; port++) begin
                written = write[port*WIDTH+:WIDTH];
                place = 32'(address[port*ADDRESS_BITS+:ADDRESS_BITS]);
                if (written != 0 && place < WORDS) begin
                    place = bank * WORDS + place;
                    ones = data[port*WIDTH+:WIDTH];
                    zeros = ~data[port*WIDTH+:WIDTH];
                    values[place] = values[place] & ~written | ones & written;
                    known[place] = known[place] & ~written | (ones | zeros) & written;
                end
            end
            if (valid === 1'b1 && ready === 1'b1) begin
                for (int first = 0; first < words; first += LANES) begin
                    for (int lane = 0; lane < LANES; lane++) begin
                        place = bank * WORDS + (first + lane < WORDS ? first + lane : WORDS - 1);
                        row[lane*WIDTH+:WIDTH] = values[place];
                        unknown[lane*WIDTH+:WIDTH] = ~known[place];
                    end
                    $fdisplay(file, "%0d %0d %0d %0h %0h", starts, cycle, cycle, row, unknown);
                end
                bank = (bank + 1) % BANKS;
            end
            if (report) begin
                $fdisplay(log, "count %0s_held %0d", NAME, ready !== 1'b1);
                $fclose(file);
                file = 0;
            end
        end
endmodule
