`timescale 1ns / 1ps

// Lets the words of an input of the design into its queues, unless it `is_closed`. `is_holding` says that the host's own
// queue has words, even if none shows at its head yet. With STROBE, `port_ready` is high only when a word moves.
module kerf_queue_inlet #(
    parameter DEPTH  = 16,
    parameter STROBE = 0
) (
    input  wire clk,
    input  wire clear,
    input  wire is_closed,
    input  wire port_valid,
    output wire port_ready,
    output wire valid,
    input  wire ready,
    input  wire leaves,
    output wire is_holding
);
    localparam BITS = $clog2(DEPTH) + 2;

    reg [BITS-1:0] held = 0;

    assign valid      = port_valid === 1'b1 && !is_closed && !clear;
    assign port_ready = ready && !is_closed && !clear && (STROBE == 0 || port_valid);
    assign is_holding = held != 0;

    always @(posedge clk) held <= clear ? {BITS{1'b0}} : held + {{BITS-1{1'b0}}, valid && ready} - {{BITS-1{1'b0}}, leaves};
endmodule
