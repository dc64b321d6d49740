module top (input clk, input rst, input start_valid, output start_ready, output end_valid, input end_ready);
  oehb_dataless buffer0 (.clk(clk), .rst(rst), .ins_valid(start_valid), .ins_ready(start_ready),
      .outs_valid(end_valid), .outs_ready(end_ready));
endmodule

module oehb_dataless (input clk, input rst, input ins_valid, output ins_ready, output outs_valid, input outs_ready);
  reg outputValid;
  always @(posedge clk) if (rst) outputValid <= 0; else if (ins_ready) outputValid <= ins_valid;
  assign ins_ready = outs_ready | !outputValid;
  assign outs_valid = outputValid;
endmodule
