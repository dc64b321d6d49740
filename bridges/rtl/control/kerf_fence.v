`timescale 1ns / 1ps

// Stands at the exit of a stream's pipe. Each mark is a kerf_word_counter total from the pipe's entry, and
// passes once that many words have left. It never waits for a word that was written later.
//
// Counts wrap. A mark is taken to be ahead only by less than 2**24 words, more than any route holds.
module kerf_fence (
    input  wire        clk,
    input  wire        clear,
    input  wire        valid,
    input  wire        ready,
    input  wire        mark_valid,
    output wire        mark_ready,
    input  wire [31:0] mark_data,
    output wire        pass_valid,
    input  wire        pass_ready
);
    reg [31:0] delivered = 0;

    wire [31:0] owed = mark_data - delivered;
    wire        reached = owed == 0 || owed[31:24] != 0;

    assign pass_valid = mark_valid && reached;
    assign mark_ready = pass_ready && reached;

    always @(posedge clk)
        if (clear) delivered <= 0;
        else if (valid && ready) delivered <= delivered + 1'b1;
endmodule
