// The squared length of the Sobel gradient, over 256.
`timescale 1 ns / 1 ps

module image_pipeline_gradient #(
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
    output reg  [15:0] dst_din,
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

    function [9:0] weigh(input [23:0] pixels);
        weigh = {2'b0, pixels[7:0]} + {1'b0, pixels[15:8], 1'b0} + {2'b0, pixels[23:16]};
    endfunction

    function [9:0] distance(input [9:0] a, input [9:0] b);
        distance = a > b ? a - b : b - a;
    endfunction

    wire [23:0] left = {upper[7:0], middle[7:0], lower[7:0]};
    wire [23:0] right = {upper[23:16], middle[23:16], lower[23:16]};
    wire [9:0]  gx = distance(weigh(left), weigh(right));
    wire [9:0]  gy = distance(weigh(upper), weigh(lower));
    wire [21:0] energy = gx * gx + gy * gy;

    always @(posedge ap_clk)
        if (take) dst_din <= {src_dout[9:8], energy[21:8]};
endmodule
