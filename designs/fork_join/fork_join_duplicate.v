// Writes each input sample to both branches.
`timescale 1 ns / 1 ps

module fork_join_duplicate #(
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
    input  wire [15:0] src_TDATA,
    input  wire        src_TVALID,
    output wire        src_TREADY,
    output wire [15:0] dry_din,
    input  wire        dry_full_n,
    output wire        dry_write,
    output wire [15:0] wet_din,
    input  wire        wet_full_n,
    output wire        wet_write
);
    wire in_ready, out_valid;
    wire in_valid = src_TVALID;
    wire out_ready = dry_full_n & wet_full_n;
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

    assign src_TREADY = in_ready;
    assign dry_write = out_valid & out_ready;
    assign wet_write = out_valid & out_ready;

    reg [15:0] sample;

    assign dry_din = sample;
    assign wet_din = sample;

    always @(posedge ap_clk)
        if (take) sample <= src_TDATA;
endmodule
