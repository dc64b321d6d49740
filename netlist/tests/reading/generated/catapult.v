//  HLS HDL: Verilog Netlister
module top (input clk, input arst_n, input [7:0] x_rsc_dat, input x_rsc_vld, output x_rsc_rdy, output [7:0] total);
  sum_run run (clk, arst_n, x_rsc_dat, x_rsc_vld, x_rsc_rdy, total);
endmodule

module sum_run (input clk, input arst_n, input [7:0] x_rsc_dat, input x_rsc_vld, output x_rsc_rdy, output [7:0] total);
  reg [7:0] sum;
  reg x_rsci_oswt;
  wire x_rsci_biwt = x_rsci_oswt & x_rsc_vld;
  wire run_wen = ~x_rsci_oswt | x_rsci_biwt;
  always @(posedge clk or negedge arst_n) if (~arst_n) x_rsci_oswt <= 1'b0; else if (run_wen) x_rsci_oswt <= 1'b1;
  always @(posedge clk or negedge arst_n) if (~arst_n) sum <= 8'b0; else if (run_wen) sum <= sum + x_rsc_dat;
  assign x_rsc_rdy = x_rsci_oswt;
  assign total = sum;
endmodule
