// Turns an RGB pixel into grey.
`timescale 1 ns / 1 ps

module image_pipeline_luma #(
    parameter ROWS = 16,
    parameter COLS = 32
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
    input  wire [23:0] src_TDATA,
    input  wire        src_TUSER,
    input  wire        src_TLAST,
    input  wire        src_TVALID,
    output wire        src_TREADY,
    output reg  [9:0]  dst_din,
    input  wire        dst_full_n,
    output wire        dst_write
);
    wire in_ready, out_valid;
    wire in_valid = src_TVALID;
    wire out_ready = dst_full_n;
    wire take = in_valid & in_ready;

    image_pipeline_flow_control #(.TRIPS(ROWS * COLS)) flow_control_U (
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
    assign dst_write = out_valid & out_ready;

    wire [23:0] sum = src_TDATA[23:16] * 24'd19595 + src_TDATA[15:8] * 24'd38470 + src_TDATA[7:0] * 24'd7471;

    always @(posedge ap_clk)
        if (take) dst_din <= {src_TLAST, src_TUSER, sum[23:16]};
endmodule
