// Blanks weak edges, and saturates strong ones to a byte.
`timescale 1 ns / 1 ps

module image_pipeline_threshold #(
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
    input  wire [15:0] src_dout,
    input  wire        src_empty_n,
    output wire        src_read,
    output reg  [7:0]  dst_TDATA,
    output reg         dst_TUSER,
    output reg         dst_TLAST,
    output wire        dst_TVALID,
    input  wire        dst_TREADY
);
    wire in_ready, out_valid;
    wire in_valid = src_empty_n;
    wire out_ready = dst_TREADY;
    wire take = in_valid & in_ready;

    image_pipeline_flow_control #(.TRIPS(ROWS * COLS)) flow_control_U (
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

    localparam [13:0] WEAK = 4;

    wire [13:0] energy = src_dout[13:0];

    always @(posedge ap_clk)
        if (take) begin
            {dst_TLAST, dst_TUSER} <= src_dout[15:14];
            dst_TDATA <= energy < WEAK ? 8'd0 : energy > 255 ? 8'd255 : energy[7:0];
        end
endmodule
