`timescale 1ns / 1ps

// Writes WORDS words after each reset, offering in RATE percent of the cycles, and checks the contract
// of a pipe's entry. Its `valid` comes and goes; with POLITE it is high only when `ready` is. It rests
// for GAP cycles after each word. `epoch` steps when the pipe opens after a reset, and changes the words.
module source #(
    parameter ID = 0, WIDTH = 8, WORDS = 100, RATE = 100, POLITE = 0, UNKNOWNS = 0, GAP = 0
) (
    input  wire             clk,
    input  wire             reset,
    output wire             valid,
    input  wire             ready,
    output wire [WIDTH-1:0] data
);
    `include "pattern.svh"

    integer epoch = 0, count = 0, age = 0, rest = 0;
    reg     eager = 1'b0, started = 1'b0, was_waiting = 1'b0;

    assign valid = started && eager && count < WORDS && rest == 0 && (ready || POLITE == 0);
    assign data = valid ? pattern(epoch, count) : 'x;

    always @(posedge clk) begin
        if (was_waiting && ready !== 1'b1) $fatal(1, "pipe %0d: ready fell with no word", ID);
        if (age < 16 && ready !== 1'b0) $fatal(1, "pipe %0d: ready %0d cycles after reset", ID, age);
        eager <= RATE == 100 || {$random} % 100 < RATE;
        was_waiting <= ready && !valid && !reset;
        age <= reset ? 0 : age + 1;
        if (reset) begin
            started <= 1'b0;
            count <= 0;
        end else if (!started) begin
            started <= ready;
            if (ready) epoch <= epoch + 1;
        end else if (valid && ready) begin
            count <= count + 1;
            rest <= GAP;
            if (GAP > 0) $display("sent %0d %0f", ID, $realtime);
        end else if (rest > 0) begin
            rest <= rest - 1;
        end
    end
endmodule
