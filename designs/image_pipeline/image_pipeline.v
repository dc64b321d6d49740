// An edge detector for AXI4-Stream video. Each start takes a frame of ROWS x COLS pixels, at one pixel a cycle:
//   in_r -> luma -> blur -> blur -> gradient -> threshold -> out_r
// TLAST (end of line) and TUSER (start of frame) travel with their pixel, in the top two bits of each FIFO.
`timescale 1 ns / 1 ps

module image_pipeline (
    input  wire        ap_clk,
    input  wire        ap_rst_n,
    input  wire        ap_start,
    output wire        ap_ready,
    output wire        ap_done,
    output wire        ap_idle,
    input  wire [23:0] in_r_TDATA,
    input  wire        in_r_TUSER,
    input  wire        in_r_TLAST,
    input  wire        in_r_TVALID,
    output wire        in_r_TREADY,
    output wire [7:0]  out_r_TDATA,
    output wire        out_r_TUSER,
    output wire        out_r_TLAST,
    output wire        out_r_TVALID,
    input  wire        out_r_TREADY
);
    localparam ROWS = 16;
    localparam COLS = 32;

    wire ap_rst_n_inv = ~ap_rst_n;

    wire [9:0] grey_din, grey_dout;
    wire grey_full_n, grey_write, grey_empty_n, grey_read;
    wire [9:0] soft1_din, soft1_dout;
    wire soft1_full_n, soft1_write, soft1_empty_n, soft1_read;
    wire [9:0] soft2_din, soft2_dout;
    wire soft2_full_n, soft2_write, soft2_empty_n, soft2_read;
    wire [15:0] edges_din, edges_dout;
    wire edges_full_n, edges_write, edges_empty_n, edges_read;
    wire luma_U0_ap_idle;
    wire blur1_U0_ap_ready, blur1_U0_ap_idle;
    wire start_for_blur1_U0_full_n, start_for_blur1_U0_write, start_for_blur1_U0_empty_n;
    wire blur2_U0_ap_ready, blur2_U0_ap_idle;
    wire start_for_blur2_U0_full_n, start_for_blur2_U0_write, start_for_blur2_U0_empty_n;
    wire gradient_U0_ap_ready, gradient_U0_ap_idle;
    wire start_for_gradient_U0_full_n, start_for_gradient_U0_write, start_for_gradient_U0_empty_n;
    wire threshold_U0_ap_ready, threshold_U0_ap_idle;
    wire start_for_threshold_U0_full_n, start_for_threshold_U0_write, start_for_threshold_U0_empty_n;

    assign ap_idle = luma_U0_ap_idle
        & blur1_U0_ap_idle
        & blur2_U0_ap_idle
        & gradient_U0_ap_idle
        & threshold_U0_ap_idle;

    image_pipeline_luma #(.ROWS(ROWS), .COLS(COLS)) luma_U0 (
        .ap_clk(ap_clk),
        .ap_rst(ap_rst_n_inv),
        .ap_start(ap_start),
        .ap_ready(ap_ready),
        .ap_done(),
        .ap_continue(1'b1),
        .ap_idle(luma_U0_ap_idle),
        .start_full_n(start_for_blur1_U0_full_n),
        .start_write(start_for_blur1_U0_write),
        .src_TDATA(in_r_TDATA),
        .src_TUSER(in_r_TUSER),
        .src_TLAST(in_r_TLAST),
        .src_TVALID(in_r_TVALID),
        .src_TREADY(in_r_TREADY),
        .dst_din(grey_din),
        .dst_full_n(grey_full_n),
        .dst_write(grey_write)
    );

    image_pipeline_blur #(.ROWS(ROWS), .COLS(COLS)) blur1_U0 (
        .ap_clk(ap_clk),
        .ap_rst(ap_rst_n_inv),
        .ap_start(start_for_blur1_U0_empty_n),
        .ap_ready(blur1_U0_ap_ready),
        .ap_done(),
        .ap_continue(1'b1),
        .ap_idle(blur1_U0_ap_idle),
        .start_full_n(start_for_blur2_U0_full_n),
        .start_write(start_for_blur2_U0_write),
        .src_dout(grey_dout),
        .src_empty_n(grey_empty_n),
        .src_read(grey_read),
        .dst_din(soft1_din),
        .dst_full_n(soft1_full_n),
        .dst_write(soft1_write)
    );

    image_pipeline_blur #(.ROWS(ROWS), .COLS(COLS)) blur2_U0 (
        .ap_clk(ap_clk),
        .ap_rst(ap_rst_n_inv),
        .ap_start(start_for_blur2_U0_empty_n),
        .ap_ready(blur2_U0_ap_ready),
        .ap_done(),
        .ap_continue(1'b1),
        .ap_idle(blur2_U0_ap_idle),
        .start_full_n(start_for_gradient_U0_full_n),
        .start_write(start_for_gradient_U0_write),
        .src_dout(soft1_dout),
        .src_empty_n(soft1_empty_n),
        .src_read(soft1_read),
        .dst_din(soft2_din),
        .dst_full_n(soft2_full_n),
        .dst_write(soft2_write)
    );

    image_pipeline_gradient #(.ROWS(ROWS), .COLS(COLS)) gradient_U0 (
        .ap_clk(ap_clk),
        .ap_rst(ap_rst_n_inv),
        .ap_start(start_for_gradient_U0_empty_n),
        .ap_ready(gradient_U0_ap_ready),
        .ap_done(),
        .ap_continue(1'b1),
        .ap_idle(gradient_U0_ap_idle),
        .start_full_n(start_for_threshold_U0_full_n),
        .start_write(start_for_threshold_U0_write),
        .src_dout(soft2_dout),
        .src_empty_n(soft2_empty_n),
        .src_read(soft2_read),
        .dst_din(edges_din),
        .dst_full_n(edges_full_n),
        .dst_write(edges_write)
    );

    image_pipeline_threshold #(.ROWS(ROWS), .COLS(COLS)) threshold_U0 (
        .ap_clk(ap_clk),
        .ap_rst(ap_rst_n_inv),
        .ap_start(start_for_threshold_U0_empty_n),
        .ap_ready(threshold_U0_ap_ready),
        .ap_done(ap_done),
        .ap_continue(1'b1),
        .ap_idle(threshold_U0_ap_idle),
        .src_dout(edges_dout),
        .src_empty_n(edges_empty_n),
        .src_read(edges_read),
        .dst_TDATA(out_r_TDATA),
        .dst_TUSER(out_r_TUSER),
        .dst_TLAST(out_r_TLAST),
        .dst_TVALID(out_r_TVALID),
        .dst_TREADY(out_r_TREADY)
    );

    image_pipeline_fifo #(.DATA_WIDTH(10), .DEPTH(2)) grey_U (
        .clk(ap_clk),
        .reset(ap_rst_n_inv),
        .if_din(grey_din),
        .if_full_n(grey_full_n),
        .if_write(grey_write),
        .if_dout(grey_dout),
        .if_empty_n(grey_empty_n),
        .if_read(grey_read)
    );

    image_pipeline_fifo #(.DATA_WIDTH(10), .DEPTH(2)) soft1_U (
        .clk(ap_clk),
        .reset(ap_rst_n_inv),
        .if_din(soft1_din),
        .if_full_n(soft1_full_n),
        .if_write(soft1_write),
        .if_dout(soft1_dout),
        .if_empty_n(soft1_empty_n),
        .if_read(soft1_read)
    );

    image_pipeline_fifo #(.DATA_WIDTH(10), .DEPTH(2)) soft2_U (
        .clk(ap_clk),
        .reset(ap_rst_n_inv),
        .if_din(soft2_din),
        .if_full_n(soft2_full_n),
        .if_write(soft2_write),
        .if_dout(soft2_dout),
        .if_empty_n(soft2_empty_n),
        .if_read(soft2_read)
    );

    image_pipeline_fifo #(.DATA_WIDTH(16), .DEPTH(2)) edges_U (
        .clk(ap_clk),
        .reset(ap_rst_n_inv),
        .if_din(edges_din),
        .if_full_n(edges_full_n),
        .if_write(edges_write),
        .if_dout(edges_dout),
        .if_empty_n(edges_empty_n),
        .if_read(edges_read)
    );

    image_pipeline_fifo #(.DATA_WIDTH(1), .DEPTH(2)) start_for_blur1_U0_U (
        .clk(ap_clk),
        .reset(ap_rst_n_inv),
        .if_din(1'b1),
        .if_full_n(start_for_blur1_U0_full_n),
        .if_write(start_for_blur1_U0_write),
        .if_dout(),
        .if_empty_n(start_for_blur1_U0_empty_n),
        .if_read(blur1_U0_ap_ready)
    );

    image_pipeline_fifo #(.DATA_WIDTH(1), .DEPTH(2)) start_for_blur2_U0_U (
        .clk(ap_clk),
        .reset(ap_rst_n_inv),
        .if_din(1'b1),
        .if_full_n(start_for_blur2_U0_full_n),
        .if_write(start_for_blur2_U0_write),
        .if_dout(),
        .if_empty_n(start_for_blur2_U0_empty_n),
        .if_read(blur2_U0_ap_ready)
    );

    image_pipeline_fifo #(.DATA_WIDTH(1), .DEPTH(2)) start_for_gradient_U0_U (
        .clk(ap_clk),
        .reset(ap_rst_n_inv),
        .if_din(1'b1),
        .if_full_n(start_for_gradient_U0_full_n),
        .if_write(start_for_gradient_U0_write),
        .if_dout(),
        .if_empty_n(start_for_gradient_U0_empty_n),
        .if_read(gradient_U0_ap_ready)
    );

    image_pipeline_fifo #(.DATA_WIDTH(1), .DEPTH(2)) start_for_threshold_U0_U (
        .clk(ap_clk),
        .reset(ap_rst_n_inv),
        .if_din(1'b1),
        .if_full_n(start_for_threshold_U0_full_n),
        .if_write(start_for_threshold_U0_write),
        .if_dout(),
        .if_empty_n(start_for_threshold_U0_empty_n),
        .if_read(threshold_U0_ap_ready)
    );
endmodule
