// The mean of the last four samples. Samples before a frame count as zero.
`timescale 1 ns / 1 ps

module fork_join_average #(
    parameter TRIPS = 2
) (
    input  wire        ap_clk,
    input  wire        ap_rst,
    input  wire        ap_start,
    output wire        ap_ready,
    output wire        ap_done,
    input  wire        ap_continue,
    output wire        ap_idle,
    input  wire [15:0] src_dout,
    input  wire        src_empty_n,
    output wire        src_read,
    output reg  [15:0] dst_din,
    input  wire        dst_full_n,
    output wire        dst_write
);
    wire in_ready, out_valid;
    wire in_valid = src_empty_n;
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
        .start_full_n(1'b1),
        .start_write(),
        .in_valid(in_valid),
        .in_ready(in_ready),
        .out_valid(out_valid),
        .out_ready(out_ready)
    );

    assign src_read = take;
    assign dst_write = out_valid & out_ready;

    reg  [15:0] tap1, tap2, tap3;
    wire [17:0] sum = {2'b0, src_dout} + {2'b0, tap1} + {2'b0, tap2} + {2'b0, tap3};

    always @(posedge ap_clk)
        if (ap_rst | ap_ready) {tap3, tap2, tap1} <= 0;
        else if (take) {tap3, tap2, tap1} <= {tap2, tap1, src_dout};

    always @(posedge ap_clk)
        if (take) dst_din <= sum[17:2];
endmodule
