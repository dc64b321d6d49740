// Joins the branches: the mean of one sample from each.
`timescale 1 ns / 1 ps

module fork_join_mix #(
    parameter TRIPS = 2
) (
    input  wire        ap_clk,
    input  wire        ap_rst,
    input  wire        ap_start,
    output wire        ap_ready,
    output wire        ap_done,
    input  wire        ap_continue,
    output wire        ap_idle,
    input  wire [15:0] dry_dout,
    input  wire        dry_empty_n,
    output wire        dry_read,
    input  wire [15:0] wet_dout,
    input  wire        wet_empty_n,
    output wire        wet_read,
    output reg  [15:0] dst_TDATA,
    output wire        dst_TVALID,
    input  wire        dst_TREADY
);
    wire in_ready, out_valid;
    wire in_valid = dry_empty_n & wet_empty_n;
    wire out_ready = dst_TREADY;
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

    assign dry_read = take;
    assign wet_read = take;
    assign dst_TVALID = out_valid;

    wire [16:0] sum = {1'b0, dry_dout} + {1'b0, wet_dout};

    always @(posedge ap_clk)
        if (take) dst_TDATA <= sum[16:1];
endmodule
