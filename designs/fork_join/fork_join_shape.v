// The long branch, a dataflow region of its own: src -> lookup -> average -> dst.
`timescale 1 ns / 1 ps

module fork_join_shape #(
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
    output wire [15:0] dst_din,
    input  wire        dst_full_n,
    output wire        dst_write
);
    wire [15:0] bent_din, bent_dout;
    wire bent_full_n, bent_write, bent_empty_n, bent_read;
    wire lookup_U0_ap_idle;
    wire average_U0_ap_ready, average_U0_ap_idle;
    wire start_for_average_U0_full_n, start_for_average_U0_write, start_for_average_U0_empty_n;

    assign ap_idle = lookup_U0_ap_idle & average_U0_ap_idle;

    fork_join_lookup #(.TRIPS(TRIPS)) lookup_U0 (
        .ap_clk(ap_clk),
        .ap_rst(ap_rst),
        .ap_start(ap_start),
        .ap_ready(ap_ready),
        .ap_done(),
        .ap_continue(1'b1),
        .ap_idle(lookup_U0_ap_idle),
        .start_full_n(start_for_average_U0_full_n),
        .start_write(start_for_average_U0_write),
        .src_dout(src_dout),
        .src_empty_n(src_empty_n),
        .src_read(src_read),
        .dst_din(bent_din),
        .dst_full_n(bent_full_n),
        .dst_write(bent_write)
    );

    fork_join_average #(.TRIPS(TRIPS)) average_U0 (
        .ap_clk(ap_clk),
        .ap_rst(ap_rst),
        .ap_start(start_for_average_U0_empty_n),
        .ap_ready(average_U0_ap_ready),
        .ap_done(ap_done),
        .ap_continue(ap_continue),
        .ap_idle(average_U0_ap_idle),
        .src_dout(bent_dout),
        .src_empty_n(bent_empty_n),
        .src_read(bent_read),
        .dst_din(dst_din),
        .dst_full_n(dst_full_n),
        .dst_write(dst_write)
    );

    fork_join_fifo #(.DATA_WIDTH(16), .DEPTH(2)) bent_U (
        .clk(ap_clk),
        .reset(ap_rst),
        .if_din(bent_din),
        .if_full_n(bent_full_n),
        .if_write(bent_write),
        .if_dout(bent_dout),
        .if_empty_n(bent_empty_n),
        .if_read(bent_read)
    );

    fork_join_fifo #(.DATA_WIDTH(1), .DEPTH(2)) start_for_average_U0_U (
        .clk(ap_clk),
        .reset(ap_rst),
        .if_din(1'b1),
        .if_full_n(start_for_average_U0_full_n),
        .if_write(start_for_average_U0_write),
        .if_dout(),
        .if_empty_n(start_for_average_U0_empty_n),
        .if_read(average_U0_ap_ready)
    );
endmodule
