`timescale 1ns / 1ps

// Makes a stream of the done of a block that has no ap_continue, by letting a start through only while
// there is room for its done. Nor does a ready pass without room, since a block may give one with no start.
// DEPTH is a power of two, 2 or more.
//
// One done is taken for each accepted start, so a done that stays high until the next start counts
// once. `out_held` says that it did stay high, for kerf_done_hold to do the same.
module kerf_done_keeper #(
    parameter WIDTH = 32,
    parameter DEPTH = 4
) (
    input  wire                               clk,
    input  wire                               clear,
    input  wire                               start,
    output wire                               ready,
    output wire                               block_start,
    input  wire                               block_ready,
    input  wire                               block_done,
    input  wire [(WIDTH > 0 ? WIDTH : 1)-1:0] block_data,
    output wire                               out_valid,
    input  wire                               out_ready,
    output wire [(WIDTH > 0 ? WIDTH : 1)-1:0] out_data,
    output wire                               out_held
);
    localparam BITS = $clog2(DEPTH) + 1;
    localparam DATA = WIDTH > 0 ? WIDTH : 1;

    reg [BITS-1:0] accepted = 0, finished = 0, sent = 0;
    reg            caught = 1'b0;
    reg [DATA-1:0] caught_data = 0;

    wire [BITS-1:0] reserved = accepted - sent;
    wire            accept = (block_start && block_ready) === 1'b1;
    wire            finish = block_done === 1'b1 && (accept || accepted != finished);
    wire            unused_room;

    wire has_room = !clear && !reserved[BITS-1];

    assign block_start = start && has_room;
    assign ready       = block_ready && has_room;

    always @(posedge clk) begin
        caught <= finish && !clear;
        if (finish) caught_data <= block_data;
        if (clear) begin
            accepted <= 0;
            finished <= 0;
            sent <= 0;
        end else begin
            if (accept) accepted <= accepted + 1'b1;
            if (finish) finished <= finished + 1'b1;
            if (out_valid && out_ready) sent <= sent + 1'b1;
        end
    end

    // Twice the depth, so that the pipe is never full and its ready never falls.
    kerf_local_pipe #(.WIDTH(DATA + 1), .DEPTH(2 * DEPTH)) queue (
        .clk(clk), .clear(clear),
        .in_valid(caught), .in_ready(unused_room), .in_data({block_done && !finish, caught_data}),
        .out_valid(out_valid), .out_ready(out_ready), .out_data({out_held, out_data})
    );
endmodule
