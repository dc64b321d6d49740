`timescale 1ns / 1ps

// Sends one token when `level` has risen, for a kerf_sticky_sink. The level must then stay high until the
// next reset, and a simulation stops if it does not. A reset may reach the level up to PATIENCE cycles
// before it clears the pipes.
module kerf_sticky_source #(
    parameter PATIENCE = 4
) (
    input  wire clk,
    input  wire clear,
    input  wire level,
    output wire valid,
    input  wire ready
);
    reg sent = 1'b0;

    assign valid = level === 1'b1 && !sent && !clear;

    always @(posedge clk) sent <= !clear && (sent || valid && ready);

`ifndef SYNTHESIS
    integer fallen = 0;  // cycles since the level fell

    always @(posedge clk) begin
        fallen <= sent && (fallen != 0 || level !== 1'b1) ? fallen + 1 : 0;
        if (fallen >= PATIENCE && sent) $fatal(1, "%m: this start fell, but the split holds only while it stays high");
    end
`endif
endmodule
