// Vitis HLS
module queue (
    input clk, input reset, input [7:0] if_din, input if_write, output if_full_n,
    output [7:0] if_dout, input if_read, output if_empty_n);
  reg [1:0] mOutPtr;
  reg [7:0] mem [0:1];
  wire empty_n = mOutPtr != 0, full_n = mOutPtr != 2;
  wire push = if_write & full_n, pop = if_read & empty_n;
  always @(posedge clk) mOutPtr <= reset ? 0 : mOutPtr + push - pop;
  always @(posedge clk) if (push) begin mem[0] <= if_din; mem[1] <= mem[0]; end
  assign if_dout = mem[mOutPtr[1]];
  assign if_empty_n = empty_n;
  assign if_full_n = full_n;
endmodule
