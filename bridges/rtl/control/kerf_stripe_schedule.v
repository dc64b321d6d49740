`timescale 1ns / 1ps

// Says which stripe takes the next word. A kerf_stripe_demux and its kerf_stripe_mux each run one, and so agree.
//
// ORDER has a hex digit for each of TURNS turns, the first at the right: the stripe, below STRIPES, whose
// turn it is. `step` ends a turn, and `clear` goes back to the first. An unknown `step` ends none.
module kerf_stripe_schedule #(
    parameter               STRIPES = 2,
    parameter               TURNS   = 2,
    parameter [4*TURNS-1:0] ORDER   = 8'h10
) (
    input  wire                       clk,
    input  wire                       clear,
    input  wire                       step,
    output reg  [$clog2(STRIPES)-1:0] stripe = ORDER[$clog2(STRIPES)-1:0]
);
    localparam STRIPE_BITS = $clog2(STRIPES);
    localparam TURN_BITS = $clog2(TURNS);
    localparam LAST = TURNS - 1;
    // The order from the second turn on, so that `stripe` can be a register.
    localparam [4*TURNS-1:0] NEXT = {ORDER[3:0], ORDER[4*TURNS-1:4]};

    reg [TURN_BITS-1:0] turn = 0;

    always @(posedge clk)
        if (clear) begin
            turn <= 0;
            stripe <= ORDER[STRIPE_BITS-1:0];
        end else if (step) begin
            turn <= turn == LAST[TURN_BITS-1:0] ? 0 : turn + 1'b1;
            stripe <= NEXT[4*turn+:STRIPE_BITS];
        end
endmodule
