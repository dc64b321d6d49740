`timescale 1ns / 1ps

// Stands as the consumer of a ping-pong buffer, and makes a stream of each bank: a row of LANES words in
// every cycle, with no gap between banks if LATENCY is 1. Lanes past the last word repeat that word.
//
// The RAM's enable is `filled`. A word comes LATENCY cycles (1 to 4) after its address, and the bank is
// freed in the cycle before its last word comes. `busy` is high from a bank's arrival until all of it has left.
module kerf_bank_reader #(
    parameter WORDS        = 100,
    parameter LANES        = 2,
    parameter WIDTH        = 8,
    parameter ADDRESS_BITS = 7,
    parameter LATENCY      = 1
) (
    input  wire                          clk,
    input  wire                          clear,
    input  wire                          filled,
    output wire                          free,
    output wire                          busy,
    output wire [LANES*ADDRESS_BITS-1:0] address,
    input  wire [LANES*WIDTH-1:0]        words,
    output wire                          out_valid,
    input  wire                          out_ready,
    output wire [LANES*WIDTH-1:0]        out_data
);
    reg [3:0]         reserved = 0;  // rows asked for and not yet sent on
    reg [LATENCY-1:0] asked = 0, ending = 0;

    wire             is_open, is_last;
    wire [LANES-1:0] unused_inside;
    wire [LATENCY:0] asks, ends;

    // While the last row is on its way out of the RAM, the bank that shows is still the old one.
    wire [LATENCY-1:0] closing = ending << 1;
    wire               ask = filled === 1'b1 && !clear && is_open && !reserved[3] && closing == 0;

    assign asks = {asked, ask};
    assign ends = {ending, ask && is_last};
    assign free = ends[LATENCY-1];
    assign busy = filled === 1'b1 || reserved != 0;

    kerf_bank_cursor #(.WORDS(WORDS), .LANES(LANES), .ADDRESS_BITS(ADDRESS_BITS)) cursor (
        .clk(clk), .clear(clear), .step(ask), .address(address), .is_inside(unused_inside), .is_last(is_last)
    );

    wire unused_end = ends[LATENCY];

    always @(posedge clk) begin
        asked <= clear ? 0 : asks[LATENCY-1:0];
        ending <= clear ? 0 : ends[LATENCY-1:0];
        reserved <= clear ? 4'd0 : reserved + {3'd0, ask} - {3'd0, out_valid && out_ready};
    end

    // Twice what can be reserved, so that its ready never falls.
    kerf_local_pipe #(.WIDTH(LANES * WIDTH), .DEPTH(16)) queue (
        .clk(clk), .clear(clear),
        .in_valid(asks[LATENCY]), .in_ready(is_open), .in_data(words),
        .out_valid(out_valid), .out_ready(out_ready), .out_data(out_data)
    );
endmodule
