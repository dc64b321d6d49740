// Averages each sample with the one before it. The sample before a frame counts as zero.
`timescale 1 ns / 1 ps

module chain_smooth #(
    parameter TRIPS = 2
) (
    input  wire        ap_clk,
    input  wire        ap_rst,
    input  wire        ap_start,
    output wire        ap_ready,
    output wire        ap_done,
    input  wire        ap_continue,
    output wire        ap_idle,
    input  wire        start_full_n,
    output wire        start_write,
    input  wire [31:0] src_dout,
    input  wire        src_empty_n,
    output wire        src_read,
    output reg  [31:0] dst_din,
    input  wire        dst_full_n,
    output wire        dst_write
);
    wire in_ready, out_valid;
    wire in_valid = src_empty_n;
    wire out_ready = dst_full_n;
    wire take = in_valid & in_ready;

    chain_flow_control #(.TRIPS(TRIPS)) flow_control_U (
        .ap_clk(ap_clk),
        .ap_rst(ap_rst),
        .ap_start(ap_start),
        .ap_ready(ap_ready),
        .ap_done(ap_done),
        .ap_continue(ap_continue),
        .ap_idle(ap_idle),
        .start_full_n(start_full_n),
        .start_write(start_write),
        .in_valid(in_valid),
        .in_ready(in_ready),
        .out_valid(out_valid),
        .out_ready(out_ready)
    );

    assign src_read = take;
    assign dst_write = out_valid & out_ready;

    wire signed [31:0] sample = src_dout;
    reg signed [31:0] previous;

    always @(posedge ap_clk)
        if (ap_rst | ap_ready) previous <= 0;
        else if (take) previous <= sample;

    always @(posedge ap_clk)
        if (take) dst_din <= (sample >>> 1) + (previous >>> 1);
endmodule
