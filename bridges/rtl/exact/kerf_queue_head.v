`timescale 1ns / 1ps

// Shows an island the next word of a queue. Each FPGA has the same words in its own queue, but they come at different
// times. So one FPGA says in which design cycles there is an `offer`, and the others wait until they have that word too.
//
// With FLUSHES, a reset drops words until the host, on its turn, has none to offer. Without, a word stands for room at an
// output, and none may be lost.
module kerf_queue_head #(
    parameter WIDTH   = 8,
    parameter FLUSHES = 1
) (
    input  wire             clk,
    input  wire             clear,
    input  wire             step,
    input  wire             reset,
    input  wire             is_hosts_turn,
    input  wire             offer,
    input  wire             in_valid,
    output wire             in_ready,
    input  wire [WIDTH-1:0] in_data,
    output reg              valid = 1'b0,
    input  wire             ready,
    output reg  [WIDTH-1:0] data = 0,
    output wire             is_settled,
    output reg              is_flushing = 1'b0
);
    wire begins_flush = FLUSHES != 0 && reset === 1'b1;
    wire is_kept      = valid && ready !== 1'b1;

    assign is_settled = !offer || in_valid;
    assign in_ready   = step && offer && !is_kept;

    always @(posedge clk) begin
        if (in_ready) data <= in_data;
        if (step) begin
            valid <= (offer || is_kept) && !begins_flush && !is_flushing;
            is_flushing <= begins_flush || is_flushing && (offer || !is_hosts_turn);
        end
        if (clear) {valid, is_flushing} <= 2'b00;
    end
endmodule
