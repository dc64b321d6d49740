// Multiplies each sample by gain / 256. The gain stays at the head of its FIFO until the frame ends.
`timescale 1 ns / 1 ps

module fork_join_amplify #(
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
    input  wire [7:0]  gain_dout,
    input  wire        gain_empty_n,
    output wire        gain_read,
    input  wire [15:0] src_dout,
    input  wire        src_empty_n,
    output wire        src_read,
    output reg  [15:0] dst_din,
    input  wire        dst_full_n,
    output wire        dst_write
);
    wire in_ready, out_valid;
    wire in_valid = gain_empty_n & src_empty_n;
    wire out_ready = dst_full_n;
    wire take = in_valid & in_ready;

    fork_join_flow_control #(.TRIPS(TRIPS)) flow_control_U (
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
    assign gain_read = ap_ready;

    wire [23:0] product = src_dout * gain_dout;

    always @(posedge ap_clk)
        if (take) dst_din <= product[23:8];
endmodule
