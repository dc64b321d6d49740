`timescale 1ns / 1ps

// Sends one token when `level` has risen, for a kerf_latch_sink. The level must then stay high until the
// next reset, and a simulation stops if it does not.
module kerf_latch_source (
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
    // A reset may reach the level a few cycles before it clears the pipes.
    reg [3:0] fallen = 0;

    always @(posedge clk) begin
        fallen <= {fallen[2:0], sent && level !== 1'b1};
        if (fallen[3] && sent) $fatal(1, "%m: this start fell, but the split holds only while it stays high");
    end
`endif
endmodule
