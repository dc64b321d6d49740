`timescale 1ns / 1ps

// The handshake at the entry of a pipe. It counts the words written into a buffer of CAPACITY words,
// of which `freed` have left again. Counts wrap, and 2**BITS is at least 2 * CAPACITY.
//
// `ready` is a register. Once high, it stays high until a word moves or `clear` is high. It does not
// rise during `stall`. `wipe` zeroes the count, and may be high only while `clear` is.
// An unknown `valid` moves no word.
module kerf_write_port #(
    parameter BITS     = 5,
    parameter CAPACITY = 16
) (
    input  wire            clk,
    input  wire            clear,
    input  wire            wipe,
    input  wire            stall,
    input  wire            valid,
    output reg             ready = 1'b0,
    input  wire [BITS-1:0] freed,
    output reg  [BITS-1:0] written = 0
);
    localparam [BITS-1:0] FULL = CAPACITY[BITS-1:0];

    wire [BITS-1:0] level = written - freed;
    wire            active = clear || !ready || valid;

    always @(posedge clk)
        if (active) begin
            if (clear) begin
                ready <= 1'b0;
                if (wipe) written <= 0;
            end else if (!ready) begin
                ready <= !stall && level != FULL;
            end else begin
                written <= written + 1'b1;
                ready <= !stall && level != FULL - 1'b1;
            end
        end
endmodule
