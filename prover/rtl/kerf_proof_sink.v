`timescale 1ns / 1ps

// Watches an output of a block under proof. With ONCE, only the first word counts.
// `waits` is high after a cycle in which an offer was not taken, and `withdraws` if that offer has ended.
module kerf_proof_sink #(
    parameter [0:0] ONCE = 0
) (
    input  wire clk,
    input  wire reset,
    input  wire valid,
    input  wire ready,
    output wire moves,
    output wire waits,
    output wire withdraws
);
    reg waiting = 1'b0;
    reg has_moved = 1'b0;

    assign moves     = valid && ready && !has_moved;
    assign waits     = waiting;
    assign withdraws = waiting && !valid;

    always @(posedge clk) begin
        waiting   <= !reset && valid && !ready;
        has_moved <= !reset && ONCE && (has_moved || moves);
    end
endmodule
