// A fork and a join with unequal branches. Each start takes a gain and a frame of TRIPS samples:
//   gain -> entry_proc -----v
//   in_r -> duplicate -> amplify -----------------------> mix -> out_r
//               '------> shape (lookup -> average) --------^
`timescale 1 ns / 1 ps

module fork_join (
    input  wire        ap_clk,
    input  wire        ap_rst,
    input  wire        ap_start,
    output wire        ap_ready,
    output wire        ap_done,
    output wire        ap_idle,
    input  wire [7:0]  gain,
    input  wire [15:0] in_r_TDATA,
    input  wire        in_r_TVALID,
    output wire        in_r_TREADY,
    output wire [15:0] out_r_TDATA,
    output wire        out_r_TVALID,
    input  wire        out_r_TREADY
);
    localparam TRIPS = 128;

    wire [7:0] gain_c_din, gain_c_dout;
    wire gain_c_full_n, gain_c_write, gain_c_empty_n, gain_c_read;
    wire [15:0] dry_din, dry_dout;
    wire dry_full_n, dry_write, dry_empty_n, dry_read;
    wire [15:0] wet_din, wet_dout;
    wire wet_full_n, wet_write, wet_empty_n, wet_read;
    wire [15:0] amplified_din, amplified_dout;
    wire amplified_full_n, amplified_write, amplified_empty_n, amplified_read;
    wire [15:0] shaped_din, shaped_dout;
    wire shaped_full_n, shaped_write, shaped_empty_n, shaped_read;
    wire entry_proc_U0_ap_ready, entry_proc_U0_ap_idle;
    wire duplicate_U0_ap_ready, duplicate_U0_ap_idle;
    wire amplify_U0_ap_ready, amplify_U0_ap_idle;
    wire start_for_amplify_U0_full_n, start_for_amplify_U0_write, start_for_amplify_U0_empty_n;
    wire shape_U0_ap_ready, shape_U0_ap_idle;
    wire start_for_shape_U0_full_n, start_for_shape_U0_write, start_for_shape_U0_empty_n;
    wire mix_U0_ap_ready, mix_U0_ap_idle;
    wire start_for_mix_U0_full_n, start_for_mix_U0_write, start_for_mix_U0_empty_n;

    // Two processes take the top's start. It is acknowledged once both have, in whichever order.
    reg  ap_sync_reg_entry_proc_U0_ap_ready;
    reg  ap_sync_reg_duplicate_U0_ap_ready;
    wire ap_sync_entry_proc_U0_ap_ready = entry_proc_U0_ap_ready | ap_sync_reg_entry_proc_U0_ap_ready;
    wire ap_sync_duplicate_U0_ap_ready = duplicate_U0_ap_ready | ap_sync_reg_duplicate_U0_ap_ready;
    wire ap_sync_ready = ap_sync_entry_proc_U0_ap_ready & ap_sync_duplicate_U0_ap_ready;
    wire entry_proc_U0_ap_start = ap_start & ~ap_sync_reg_entry_proc_U0_ap_ready;
    wire duplicate_U0_ap_start = ap_start & ~ap_sync_reg_duplicate_U0_ap_ready;

    always @(posedge ap_clk)
        if (ap_rst | (ap_sync_ready & ap_start)) ap_sync_reg_entry_proc_U0_ap_ready <= 1'b0;
        else ap_sync_reg_entry_proc_U0_ap_ready <= ap_sync_entry_proc_U0_ap_ready;

    always @(posedge ap_clk)
        if (ap_rst | (ap_sync_ready & ap_start)) ap_sync_reg_duplicate_U0_ap_ready <= 1'b0;
        else ap_sync_reg_duplicate_U0_ap_ready <= ap_sync_duplicate_U0_ap_ready;

    assign ap_ready = ap_sync_ready;
    assign ap_idle = entry_proc_U0_ap_idle
        & duplicate_U0_ap_idle
        & amplify_U0_ap_idle
        & shape_U0_ap_idle
        & mix_U0_ap_idle;

    fork_join_entry_proc entry_proc_U0 (
        .ap_clk(ap_clk),
        .ap_rst(ap_rst),
        .ap_start(entry_proc_U0_ap_start),
        .ap_ready(entry_proc_U0_ap_ready),
        .ap_done(),
        .ap_continue(1'b1),
        .ap_idle(entry_proc_U0_ap_idle),
        .start_full_n(start_for_amplify_U0_full_n),
        .start_write(start_for_amplify_U0_write),
        .gain(gain),
        .dst_din(gain_c_din),
        .dst_full_n(gain_c_full_n),
        .dst_write(gain_c_write)
    );

    fork_join_duplicate #(.TRIPS(TRIPS)) duplicate_U0 (
        .ap_clk(ap_clk),
        .ap_rst(ap_rst),
        .ap_start(duplicate_U0_ap_start),
        .ap_ready(duplicate_U0_ap_ready),
        .ap_done(),
        .ap_continue(1'b1),
        .ap_idle(duplicate_U0_ap_idle),
        .start_full_n(start_for_shape_U0_full_n),
        .start_write(start_for_shape_U0_write),
        .src_TDATA(in_r_TDATA),
        .src_TVALID(in_r_TVALID),
        .src_TREADY(in_r_TREADY),
        .dry_din(dry_din),
        .dry_full_n(dry_full_n),
        .dry_write(dry_write),
        .wet_din(wet_din),
        .wet_full_n(wet_full_n),
        .wet_write(wet_write)
    );

    fork_join_amplify #(.TRIPS(TRIPS)) amplify_U0 (
        .ap_clk(ap_clk),
        .ap_rst(ap_rst),
        .ap_start(start_for_amplify_U0_empty_n),
        .ap_ready(amplify_U0_ap_ready),
        .ap_done(),
        .ap_continue(1'b1),
        .ap_idle(amplify_U0_ap_idle),
        .start_full_n(start_for_mix_U0_full_n),
        .start_write(start_for_mix_U0_write),
        .gain_dout(gain_c_dout),
        .gain_empty_n(gain_c_empty_n),
        .gain_read(gain_c_read),
        .src_dout(dry_dout),
        .src_empty_n(dry_empty_n),
        .src_read(dry_read),
        .dst_din(amplified_din),
        .dst_full_n(amplified_full_n),
        .dst_write(amplified_write)
    );

    fork_join_shape #(.TRIPS(TRIPS)) shape_U0 (
        .ap_clk(ap_clk),
        .ap_rst(ap_rst),
        .ap_start(start_for_shape_U0_empty_n),
        .ap_ready(shape_U0_ap_ready),
        .ap_done(),
        .ap_continue(1'b1),
        .ap_idle(shape_U0_ap_idle),
        .src_dout(wet_dout),
        .src_empty_n(wet_empty_n),
        .src_read(wet_read),
        .dst_din(shaped_din),
        .dst_full_n(shaped_full_n),
        .dst_write(shaped_write)
    );

    fork_join_mix #(.TRIPS(TRIPS)) mix_U0 (
        .ap_clk(ap_clk),
        .ap_rst(ap_rst),
        .ap_start(start_for_mix_U0_empty_n),
        .ap_ready(mix_U0_ap_ready),
        .ap_done(ap_done),
        .ap_continue(1'b1),
        .ap_idle(mix_U0_ap_idle),
        .dry_dout(amplified_dout),
        .dry_empty_n(amplified_empty_n),
        .dry_read(amplified_read),
        .wet_dout(shaped_dout),
        .wet_empty_n(shaped_empty_n),
        .wet_read(shaped_read),
        .dst_TDATA(out_r_TDATA),
        .dst_TVALID(out_r_TVALID),
        .dst_TREADY(out_r_TREADY)
    );

    fork_join_fifo #(.DATA_WIDTH(8), .DEPTH(3)) gain_c_U (
        .clk(ap_clk),
        .reset(ap_rst),
        .if_din(gain_c_din),
        .if_full_n(gain_c_full_n),
        .if_write(gain_c_write),
        .if_dout(gain_c_dout),
        .if_empty_n(gain_c_empty_n),
        .if_read(gain_c_read)
    );

    fork_join_fifo #(.DATA_WIDTH(16), .DEPTH(2)) dry_U (
        .clk(ap_clk),
        .reset(ap_rst),
        .if_din(dry_din),
        .if_full_n(dry_full_n),
        .if_write(dry_write),
        .if_dout(dry_dout),
        .if_empty_n(dry_empty_n),
        .if_read(dry_read)
    );

    fork_join_fifo #(.DATA_WIDTH(16), .DEPTH(2)) wet_U (
        .clk(ap_clk),
        .reset(ap_rst),
        .if_din(wet_din),
        .if_full_n(wet_full_n),
        .if_write(wet_write),
        .if_dout(wet_dout),
        .if_empty_n(wet_empty_n),
        .if_read(wet_read)
    );

    fork_join_fifo #(.DATA_WIDTH(16), .DEPTH(8)) amplified_U (
        .clk(ap_clk),
        .reset(ap_rst),
        .if_din(amplified_din),
        .if_full_n(amplified_full_n),
        .if_write(amplified_write),
        .if_dout(amplified_dout),
        .if_empty_n(amplified_empty_n),
        .if_read(amplified_read)
    );

    fork_join_fifo #(.DATA_WIDTH(16), .DEPTH(2)) shaped_U (
        .clk(ap_clk),
        .reset(ap_rst),
        .if_din(shaped_din),
        .if_full_n(shaped_full_n),
        .if_write(shaped_write),
        .if_dout(shaped_dout),
        .if_empty_n(shaped_empty_n),
        .if_read(shaped_read)
    );

    fork_join_fifo #(.DATA_WIDTH(1), .DEPTH(2)) start_for_amplify_U0_U (
        .clk(ap_clk),
        .reset(ap_rst),
        .if_din(1'b1),
        .if_full_n(start_for_amplify_U0_full_n),
        .if_write(start_for_amplify_U0_write),
        .if_dout(),
        .if_empty_n(start_for_amplify_U0_empty_n),
        .if_read(amplify_U0_ap_ready)
    );

    fork_join_fifo #(.DATA_WIDTH(1), .DEPTH(2)) start_for_shape_U0_U (
        .clk(ap_clk),
        .reset(ap_rst),
        .if_din(1'b1),
        .if_full_n(start_for_shape_U0_full_n),
        .if_write(start_for_shape_U0_write),
        .if_dout(),
        .if_empty_n(start_for_shape_U0_empty_n),
        .if_read(shape_U0_ap_ready)
    );

    fork_join_fifo #(.DATA_WIDTH(1), .DEPTH(2)) start_for_mix_U0_U (
        .clk(ap_clk),
        .reset(ap_rst),
        .if_din(1'b1),
        .if_full_n(start_for_mix_U0_full_n),
        .if_write(start_for_mix_U0_write),
        .if_dout(),
        .if_empty_n(start_for_mix_U0_empty_n),
        .if_read(mix_U0_ap_ready)
    );
endmodule
