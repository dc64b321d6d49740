// A 3 x 3 Gaussian blur. The weights add up to 65,536.
`timescale 1 ns / 1 ps

module image_pipeline_blur #(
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
    input  wire [9:0]  src_dout,
    input  wire        src_empty_n,
    output wire        src_read,
    output reg  [9:0]  dst_din,
    input  wire        dst_full_n,
    output wire        dst_write
);
    wire in_ready, out_valid;
    wire in_valid = src_empty_n;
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

    assign src_read = take;
    assign dst_write = out_valid & out_ready;

    wire [23:0] upper, middle, lower;

    image_pipeline_window #(.ROWS(ROWS), .COLS(COLS)) window_U (
        .clk(ap_clk),
        .reset(ap_rst),
        .shift(take),
        .pixel(src_dout[7:0]),
        .upper(upper),
        .middle(middle),
        .lower(lower)
    );

    localparam [23:0] CORNER = 4923, SIDE = 8115, CENTRE = 13384;

    wire [23:0] sum = upper[7:0] * CORNER + upper[15:8] * SIDE + upper[23:16] * CORNER
        + middle[7:0] * SIDE + middle[15:8] * CENTRE + middle[23:16] * SIDE
        + lower[7:0] * CORNER + lower[15:8] * SIDE + lower[23:16] * CORNER;

    always @(posedge ap_clk)
        if (take) dst_din <= {src_dout[9:8], sum[23:16]};
endmodule
