// Copies the scalar argument into a FIFO, once for each start, so that a later process reads the right value.
`timescale 1 ns / 1 ps

module fork_join_entry_proc (
    input  wire        ap_clk,
    input  wire        ap_rst,
    input  wire        ap_start,
    output wire        ap_ready,
    output wire        ap_done,
    input  wire        ap_continue,
    output wire        ap_idle,
    input  wire        start_full_n,
    output wire        start_write,
    input  wire [7:0]  gain,
    output wire [7:0]  dst_din,
    input  wire        dst_full_n,
    output wire        dst_write
);
    reg ap_done_reg;

    assign ap_ready = ap_start & start_full_n & dst_full_n & ~ap_done_reg;
    assign ap_done = ap_ready | ap_done_reg;
    assign ap_idle = ~ap_start;
    assign start_write = ap_ready;
    assign dst_write = ap_ready;
    assign dst_din = gain;

    always @(posedge ap_clk)
        ap_done_reg <= ~ap_rst & ap_done & ~ap_continue;
endmodule
