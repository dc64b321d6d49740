module top (
    input ap_clk, input ap_rst_n, input ap_start, output ap_done,
    input [7:0] a_dout, input a_empty_n, output a_read, input [7:0] b_dout, input b_empty_n, output b_read,
    output [7:0] y_din, input y_full_n, output y_write);
  reg [1:0] tapa_state;
  wire add_0__ap_done;
  always @(posedge ap_clk)
    if (~ap_rst_n || tapa_state == 2) tapa_state <= 0;
    else if (tapa_state == 0 && ap_start) tapa_state <= 1;
    else if (add_0__ap_done) tapa_state <= 2;
  assign ap_done = tapa_state == 2;
  add add_0 (.ap_clk(ap_clk), .ap_rst(~ap_rst_n), .ap_start(tapa_state == 1), .ap_done(add_0__ap_done),
      .a_dout(a_dout), .a_empty_n(a_empty_n), .a_read(a_read), .b_dout(b_dout), .b_empty_n(b_empty_n),
      .b_read(b_read), .y_din(y_din), .y_full_n(y_full_n), .y_write(y_write), .negate(1'b0));
endmodule
