// The leaves of the generated tops.

module stage #(parameter ADD = 0) (
    input clk, input rst,
    input [15:0] in_data, input in_valid, output in_ready,
    output reg [15:0] out_data, output reg out_valid, input out_ready
);
    assign in_ready = !out_valid || out_ready;
    always @(posedge clk)
        if (rst) out_valid <= 1'b0;
        else if (in_ready) {out_valid, out_data} <= {in_valid, in_data + ADD[15:0]};
endmodule

module fifo #(parameter W = 16) (
    input clk, input reset,
    input [W-1:0] if_din, input if_write, output if_full_n,
    output reg [W-1:0] if_dout, output reg if_empty_n, input if_read
);
    assign if_full_n = !if_empty_n;
    always @(posedge clk)
        if (reset || if_read) if_empty_n <= 1'b0;
        else if (if_write && if_full_n) {if_empty_n, if_dout} <= {1'b1, if_din};
endmodule

// Passes on one word for each start.
module job (
    input ap_clk, input ap_rst,
    input ap_start, output ap_ready, output reg ap_done, input ap_continue, output ap_idle,
    input start_full_n, output start_write,
    input [15:0] a_dout, input a_empty_n, output a_read,
    output [15:0] b_din, input b_full_n, output b_write
);
    assign ap_ready = ap_start && start_full_n && !ap_done && a_empty_n && b_full_n;
    assign ap_idle = !ap_start;
    assign start_write = ap_ready;
    assign a_read = ap_ready;
    assign b_write = ap_ready;
    assign b_din = a_dout + 1'b1;
    always @(posedge ap_clk) ap_done <= !ap_rst && (ap_ready || ap_done && !ap_continue);
endmodule
