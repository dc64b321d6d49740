// Bends each sample through the ROM's curve, and mixes in a quarter of the sample itself.
`timescale 1 ns / 1 ps

module fork_join_lookup #(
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
    input  wire [15:0] src_dout,
    input  wire        src_empty_n,
    output wire        src_read,
    output wire [15:0] dst_din,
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
        .start_full_n(start_full_n),
        .start_write(start_write),
        .in_valid(in_valid),
        .in_ready(in_ready),
        .out_valid(out_valid),
        .out_ready(out_ready)
    );

    assign src_read = take;
    assign dst_write = out_valid & out_ready;

    wire [15:0] curve;
    reg  [15:0] sample;

    fork_join_lookup_rom rom_U (
        .clk(ap_clk),
        .ce0(take),
        .address0(src_dout[15:10]),
        .q0(curve)
    );

    assign dst_din = (curve >> 1) + (sample >> 2);

    always @(posedge ap_clk)
        if (take) sample <= src_dout;
endmodule
