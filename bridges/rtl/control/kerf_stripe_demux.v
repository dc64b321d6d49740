`timescale 1ns / 1ps

// The entry of a striped pipe. It deals words to STRIPES pipes in the order of a kerf_stripe_schedule, and never skips
// a pipe that is full. A word passes in the cycle in which it is taken, or waits here alone.
//
// `in_ready` is a register. Once high, it stays high until a word moves or `clear` is high. An unknown
// `in_valid` moves no word.
module kerf_stripe_demux #(
    parameter               WIDTH   = 32,
    parameter               STRIPES = 2,
    parameter               TURNS   = 2,
    parameter [4*TURNS-1:0] ORDER   = 8'h10
) (
    input  wire                     clk,
    input  wire                     clear,
    input  wire                     in_valid,
    output reg                      in_ready = 1'b0,
    input  wire [WIDTH-1:0]         in_data,
    output wire [STRIPES-1:0]       stripe_valid,
    input  wire [STRIPES-1:0]       stripe_ready,
    output wire [STRIPES*WIDTH-1:0] stripe_data
);
    reg             waiting = 1'b0;
    reg [WIDTH-1:0] kept = 0;

    wire [$clog2(STRIPES)-1:0] stripe;
    wire                       offered = waiting || (in_valid && in_ready);

    kerf_stripe_schedule #(.STRIPES(STRIPES), .TURNS(TURNS), .ORDER(ORDER)) schedule (
        .clk(clk), .clear(clear), .step(offered && stripe_ready[stripe]), .stripe(stripe)
    );

    assign stripe_valid = {{(STRIPES - 1) {1'b0}}, offered} << stripe;
    assign stripe_data = {STRIPES{waiting ? kept : in_data}};

    always @(posedge clk) begin
        if (in_ready) kept <= in_data;
        if (clear) {waiting, in_ready} <= 2'b00;
        else if (offered && !stripe_ready[stripe]) {waiting, in_ready} <= 2'b10;
        else {waiting, in_ready} <= 2'b01;
    end
endmodule
