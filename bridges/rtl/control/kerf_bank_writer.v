`timescale 1ns / 1ps

// Stands as the producer of a ping-pong buffer, and fills each bank from a kerf_bank_reader's rows. The
// rows themselves go straight to the RAM. The last one is written in the cycle that hands the bank over.
//
// With EAGER, the buffer always has a bank to write to, and `room` says only that it can be handed over.
// Without, no row is written until there is room.
module kerf_bank_writer #(
    parameter WORDS        = 100,
    parameter LANES        = 2,
    parameter ADDRESS_BITS = 7,
    parameter EAGER        = 1
) (
    input  wire                          clk,
    input  wire                          clear,
    input  wire                          in_valid,
    output wire                          in_ready,
    input  wire                          room,
    output wire                          commit,
    output wire [LANES-1:0]              write,
    output wire [LANES*ADDRESS_BITS-1:0] address
);
    wire             is_last;
    wire [LANES-1:0] is_inside;
    wire             step = in_valid && in_ready;

    assign in_ready = !clear && (room === 1'b1 || EAGER != 0 && !is_last);
    assign commit = step && is_last;
    assign write = is_inside & {LANES{step}};

    kerf_bank_cursor #(.WORDS(WORDS), .LANES(LANES), .ADDRESS_BITS(ADDRESS_BITS)) cursor (
        .clk(clk), .clear(clear), .step(step), .address(address), .is_inside(is_inside), .is_last(is_last)
    );
endmodule
