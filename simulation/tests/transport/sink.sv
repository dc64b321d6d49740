`timescale 1ns / 1ps

// Reads a source's words in RATE percent of the cycles, and checks them and the contract of a pipe's
// exit. With POLITE it is ready only when `valid` is high.
module sink #(
    parameter ID = 0, WIDTH = 8, WORDS = 100, RATE = 100, POLITE = 0, UNKNOWNS = 0, GAP = 0, EMPTY = 0
) (
    input  wire             clk,
    input  wire             reset,
    input  wire [31:0]      epoch,
    input  wire             valid,
    output wire             ready,
    input  wire [WIDTH-1:0] data
);
    `include "pattern.svh"

    integer         count = 0, age = 0;
    reg             eager = 1'b0, was_waiting = 1'b0;
    reg [WIDTH-1:0] last = '0;

    assign ready = eager && (valid || POLITE == 0);

    always @(posedge clk) begin
        if (was_waiting && valid !== 1'b1) $fatal(1, "pipe %0d: valid fell with no word", ID);
        if (age < 16 && valid !== 1'b0) $fatal(1, "pipe %0d: valid %0d cycles after reset", ID, age);
        if (valid === 1'b1 && !was_waiting) begin
            if (count >= WORDS) $fatal(1, "pipe %0d: a word too many", ID);
            if (EMPTY == 0 && data !== pattern(epoch, count))
                $fatal(1, "pipe %0d: word %0d is %h, not %h", ID, count, data, pattern(epoch, count));
            if (GAP > 0) $display("shown %0d %0f", ID, $realtime);
            last <= data;
        end else if (data !== last) begin
            $fatal(1, "pipe %0d: data changed with no new word", ID);
        end
        eager <= RATE == 100 || {$random} % 100 < RATE;
        was_waiting <= valid && !ready && !reset;
        age <= reset ? 0 : age + 1;
        if (reset) count <= 0;
        else if (valid && ready) count <= count + 1;
    end
endmodule
