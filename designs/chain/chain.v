// Five stages in a row. Each start filters a frame of TRIPS samples, at one sample a cycle:
//   in_r -> decode -> scale -> smooth -> clip -> encode -> out_r
`timescale 1 ns / 1 ps

module chain (
    input  wire        ap_clk,
    input  wire        ap_rst_n,
    input  wire        ap_start,
    output wire        ap_ready,
    output wire        ap_done,
    output wire        ap_idle,
    input  wire [31:0] in_r_TDATA,
    input  wire        in_r_TVALID,
    output wire        in_r_TREADY,
    output wire [31:0] out_r_TDATA,
    output wire        out_r_TVALID,
    input  wire        out_r_TREADY
);
    localparam TRIPS = 256;

    wire ap_rst_n_inv = ~ap_rst_n;

    wire [31:0] decoded_din, decoded_dout;
    wire decoded_full_n, decoded_write, decoded_empty_n, decoded_read;
    wire [31:0] scaled_din, scaled_dout;
    wire scaled_full_n, scaled_write, scaled_empty_n, scaled_read;
    wire [31:0] smoothed_din, smoothed_dout;
    wire smoothed_full_n, smoothed_write, smoothed_empty_n, smoothed_read;
    wire [31:0] clipped_din, clipped_dout;
    wire clipped_full_n, clipped_write, clipped_empty_n, clipped_read;
    wire decode_U0_ap_idle;
    wire scale_U0_ap_ready, scale_U0_ap_idle;
    wire start_for_scale_U0_full_n, start_for_scale_U0_write, start_for_scale_U0_empty_n;
    wire smooth_U0_ap_ready, smooth_U0_ap_idle;
    wire start_for_smooth_U0_full_n, start_for_smooth_U0_write, start_for_smooth_U0_empty_n;
    wire clip_U0_ap_ready, clip_U0_ap_idle;
    wire start_for_clip_U0_full_n, start_for_clip_U0_write, start_for_clip_U0_empty_n;
    wire encode_U0_ap_ready, encode_U0_ap_idle;
    wire start_for_encode_U0_full_n, start_for_encode_U0_write, start_for_encode_U0_empty_n;

    assign ap_idle = decode_U0_ap_idle
        & scale_U0_ap_idle
        & smooth_U0_ap_idle
        & clip_U0_ap_idle
        & encode_U0_ap_idle;

    chain_decode #(.TRIPS(TRIPS)) decode_U0 (
        .ap_clk(ap_clk),
        .ap_rst(ap_rst_n_inv),
        .ap_start(ap_start),
        .ap_ready(ap_ready),
        .ap_done(),
        .ap_continue(1'b1),
        .ap_idle(decode_U0_ap_idle),
        .start_full_n(start_for_scale_U0_full_n),
        .start_write(start_for_scale_U0_write),
        .src_TDATA(in_r_TDATA),
        .src_TVALID(in_r_TVALID),
        .src_TREADY(in_r_TREADY),
        .dst_din(decoded_din),
        .dst_full_n(decoded_full_n),
        .dst_write(decoded_write)
    );

    chain_scale #(.TRIPS(TRIPS)) scale_U0 (
        .ap_clk(ap_clk),
        .ap_rst(ap_rst_n_inv),
        .ap_start(start_for_scale_U0_empty_n),
        .ap_ready(scale_U0_ap_ready),
        .ap_done(),
        .ap_continue(1'b1),
        .ap_idle(scale_U0_ap_idle),
        .start_full_n(start_for_smooth_U0_full_n),
        .start_write(start_for_smooth_U0_write),
        .src_dout(decoded_dout),
        .src_empty_n(decoded_empty_n),
        .src_read(decoded_read),
        .dst_din(scaled_din),
        .dst_full_n(scaled_full_n),
        .dst_write(scaled_write)
    );

    chain_smooth #(.TRIPS(TRIPS)) smooth_U0 (
        .ap_clk(ap_clk),
        .ap_rst(ap_rst_n_inv),
        .ap_start(start_for_smooth_U0_empty_n),
        .ap_ready(smooth_U0_ap_ready),
        .ap_done(),
        .ap_continue(1'b1),
        .ap_idle(smooth_U0_ap_idle),
        .start_full_n(start_for_clip_U0_full_n),
        .start_write(start_for_clip_U0_write),
        .src_dout(scaled_dout),
        .src_empty_n(scaled_empty_n),
        .src_read(scaled_read),
        .dst_din(smoothed_din),
        .dst_full_n(smoothed_full_n),
        .dst_write(smoothed_write)
    );

    chain_clip #(.TRIPS(TRIPS)) clip_U0 (
        .ap_clk(ap_clk),
        .ap_rst(ap_rst_n_inv),
        .ap_start(start_for_clip_U0_empty_n),
        .ap_ready(clip_U0_ap_ready),
        .ap_done(),
        .ap_continue(1'b1),
        .ap_idle(clip_U0_ap_idle),
        .start_full_n(start_for_encode_U0_full_n),
        .start_write(start_for_encode_U0_write),
        .src_dout(smoothed_dout),
        .src_empty_n(smoothed_empty_n),
        .src_read(smoothed_read),
        .dst_din(clipped_din),
        .dst_full_n(clipped_full_n),
        .dst_write(clipped_write)
    );

    chain_encode #(.TRIPS(TRIPS)) encode_U0 (
        .ap_clk(ap_clk),
        .ap_rst(ap_rst_n_inv),
        .ap_start(start_for_encode_U0_empty_n),
        .ap_ready(encode_U0_ap_ready),
        .ap_done(ap_done),
        .ap_continue(1'b1),
        .ap_idle(encode_U0_ap_idle),
        .src_dout(clipped_dout),
        .src_empty_n(clipped_empty_n),
        .src_read(clipped_read),
        .dst_TDATA(out_r_TDATA),
        .dst_TVALID(out_r_TVALID),
        .dst_TREADY(out_r_TREADY)
    );

    chain_fifo #(.DATA_WIDTH(32), .DEPTH(2)) decoded_U (
        .clk(ap_clk),
        .reset(ap_rst_n_inv),
        .if_din(decoded_din),
        .if_full_n(decoded_full_n),
        .if_write(decoded_write),
        .if_dout(decoded_dout),
        .if_empty_n(decoded_empty_n),
        .if_read(decoded_read)
    );

    chain_fifo #(.DATA_WIDTH(32), .DEPTH(2)) scaled_U (
        .clk(ap_clk),
        .reset(ap_rst_n_inv),
        .if_din(scaled_din),
        .if_full_n(scaled_full_n),
        .if_write(scaled_write),
        .if_dout(scaled_dout),
        .if_empty_n(scaled_empty_n),
        .if_read(scaled_read)
    );

    chain_fifo #(.DATA_WIDTH(32), .DEPTH(2)) smoothed_U (
        .clk(ap_clk),
        .reset(ap_rst_n_inv),
        .if_din(smoothed_din),
        .if_full_n(smoothed_full_n),
        .if_write(smoothed_write),
        .if_dout(smoothed_dout),
        .if_empty_n(smoothed_empty_n),
        .if_read(smoothed_read)
    );

    chain_fifo #(.DATA_WIDTH(32), .DEPTH(2)) clipped_U (
        .clk(ap_clk),
        .reset(ap_rst_n_inv),
        .if_din(clipped_din),
        .if_full_n(clipped_full_n),
        .if_write(clipped_write),
        .if_dout(clipped_dout),
        .if_empty_n(clipped_empty_n),
        .if_read(clipped_read)
    );

    chain_fifo #(.DATA_WIDTH(1), .DEPTH(2)) start_for_scale_U0_U (
        .clk(ap_clk),
        .reset(ap_rst_n_inv),
        .if_din(1'b1),
        .if_full_n(start_for_scale_U0_full_n),
        .if_write(start_for_scale_U0_write),
        .if_dout(),
        .if_empty_n(start_for_scale_U0_empty_n),
        .if_read(scale_U0_ap_ready)
    );

    chain_fifo #(.DATA_WIDTH(1), .DEPTH(2)) start_for_smooth_U0_U (
        .clk(ap_clk),
        .reset(ap_rst_n_inv),
        .if_din(1'b1),
        .if_full_n(start_for_smooth_U0_full_n),
        .if_write(start_for_smooth_U0_write),
        .if_dout(),
        .if_empty_n(start_for_smooth_U0_empty_n),
        .if_read(smooth_U0_ap_ready)
    );

    chain_fifo #(.DATA_WIDTH(1), .DEPTH(2)) start_for_clip_U0_U (
        .clk(ap_clk),
        .reset(ap_rst_n_inv),
        .if_din(1'b1),
        .if_full_n(start_for_clip_U0_full_n),
        .if_write(start_for_clip_U0_write),
        .if_dout(),
        .if_empty_n(start_for_clip_U0_empty_n),
        .if_read(clip_U0_ap_ready)
    );

    chain_fifo #(.DATA_WIDTH(1), .DEPTH(2)) start_for_encode_U0_U (
        .clk(ap_clk),
        .reset(ap_rst_n_inv),
        .if_din(1'b1),
        .if_full_n(start_for_encode_U0_full_n),
        .if_write(start_for_encode_U0_write),
        .if_dout(),
        .if_empty_n(start_for_encode_U0_empty_n),
        .if_read(encode_U0_ap_ready)
    );
endmodule
