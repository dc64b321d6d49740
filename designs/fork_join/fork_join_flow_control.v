// Block control for a loop of TRIPS iterations, pipelined at one a cycle through one register.
// The owner loads that register when in_valid and in_ready are both high. Each start is passed on once through
// start_write; ap_ready comes with the last read, and ap_done with the last write.
`timescale 1 ns / 1 ps

module fork_join_flow_control #(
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
    input  wire        in_valid,
    output wire        in_ready,
    output wire        out_valid,
    input  wire        out_ready
);
    localparam TRIP_WIDTH = $clog2(TRIPS + 1);

    reg [TRIP_WIDTH-1:0] trip;
    reg start_once_reg, ap_done_reg, held, held_last;

    wire real_start = ap_start & (start_once_reg | start_full_n);
    wire give = out_valid & out_ready;
    wire take = in_valid & in_ready;

    assign start_write = real_start & ~start_once_reg;
    assign in_ready = real_start & (~held | give);
    assign out_valid = held & ~ap_done_reg;
    assign ap_ready = take & (trip == TRIPS[TRIP_WIDTH-1:0] - 1'b1);
    assign ap_done = (give & held_last) | ap_done_reg;
    assign ap_idle = ~ap_start & ~held;

    always @(posedge ap_clk)
        if (ap_rst) begin
            trip <= 0;
            start_once_reg <= 1'b0;
            ap_done_reg <= 1'b0;
            held <= 1'b0;
            held_last <= 1'b0;
        end else begin
            start_once_reg <= (start_once_reg | real_start) & ~ap_ready;
            ap_done_reg <= ap_done & ~ap_continue;
            held <= take | (held & ~give);
            if (take) begin
                trip <= ap_ready ? 0 : trip + 1'b1;
                held_last <= ap_ready;
            end
        end
endmodule
