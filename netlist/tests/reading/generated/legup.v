// LegUp High-Level Synthesis Tool
module top (input clk, input reset, input start, output finish, input [7:0] x, input x_valid, output x_ready,
    output [7:0] y, output y_valid, input y_ready);
  f f_inst (.*);
endmodule

module f (input clk, input reset, input start, output reg finish, input [7:0] x, input x_valid, output x_ready,
    output [7:0] y, output y_valid, input y_ready);
  reg f_valid_bit_0, f_valid_bit_1, present_reg_stage1;
  reg [7:0] sum, x_reg_stage1;
  wire present = 1'd1;
  wire [7:0] total = sum + x_reg_stage1;
  wire f_state_stall_1 = y_valid & ~y_ready;
  wire f_state_stall_0 = f_state_stall_1 | f_valid_bit_0 & present & ~x_valid;
  wire f_state_enable_0 = f_valid_bit_0 & ~f_state_stall_0, f_state_enable_1 = f_valid_bit_1 & ~f_state_stall_1;
  always @(posedge clk) if (reset) f_valid_bit_0 <= 1'd0; else if (~f_state_stall_0) f_valid_bit_0 <= start;
  always @(posedge clk) if (reset) f_valid_bit_1 <= 1'd0; else if (~f_state_stall_1) f_valid_bit_1 <= f_state_enable_0;
  always @(posedge clk) if (f_state_enable_0) begin present_reg_stage1 <= present; x_reg_stage1 <= x; end
  always @(posedge clk) if (reset) sum <= 8'd0; else if (f_state_enable_1) sum <= present_reg_stage1 ? total : sum;
  always @(posedge clk) finish <= f_state_enable_1;
  assign x_ready = f_state_enable_0 & present;
  assign y_valid = f_valid_bit_1 & present_reg_stage1;
  assign y = total;
endmodule
