// Turns the samples back into offset binary, and writes the output stream.
`timescale 1 ns / 1 ps

module chain_encode #(
    parameter TRIPS = 2
) (
    input  wire        ap_clk,
    input  wire        ap_rst,
    input  wire        ap_start,
    output wire        ap_ready,
    output wire        ap_done,
    input  wire        ap_continue,
    output wire        ap_idle,
    input  wire [31:0] src_dout,
    input  wire        src_empty_n,
    output wire        src_read,
    output reg  [31:0] dst_TDATA,
    output wire        dst_TVALID,
    input  wire        dst_TREADY
);
    wire in_ready, out_valid;
    wire in_valid = src_empty_n;
    wire out_ready = dst_TREADY;
    wire take = in_valid & in_ready;

    chain_flow_control #(.TRIPS(TRIPS)) flow_control_U (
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

    assign src_read = take;
    assign dst_TVALID = out_valid;

    always @(posedge ap_clk)
        if (take) dst_TDATA <= {~src_dout[31], src_dout[30:0]};
endmodule
