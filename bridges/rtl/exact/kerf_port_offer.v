`timescale 1ns / 1ps

// An output handshake of a gated design. The design's `valid` is known only in the cycle in which the ports `fire`.
//
// A word that is not taken then stays on offer. If the port takes it before the next such cycle, `ready` tells the design
// in that one. While the design is not `listening` it sees no ready, and is told later.
// `is_broken` says that the design has withdrawn a word which the port had taken.
module kerf_port_offer (
    input  wire clk,
    input  wire clear,
    input  wire fire,
    input  wire listening,
    input  wire valid,
    output wire ready,
    output wire port_valid,
    input  wire port_ready,
    output wire is_broken
);
    reg is_waiting = 1'b0, is_taken = 1'b0;

    assign ready      = port_ready || is_taken;
    assign port_valid = !clear && !is_taken && (fire ? valid : is_waiting);
    assign is_broken  = !clear && fire && is_taken && !valid;

    always @(posedge clk) begin
        if (fire) is_waiting <= valid === 1'b1 && !(listening && ready);
        is_taken <= !(fire && listening) && (is_taken || port_valid === 1'b1 && port_ready);
        if (clear) {is_waiting, is_taken} <= 2'b00;
    end
endmodule
