// High Level Design Compiler for Intel
module top (input clock, input resetn, input in_s_i_fifovalid, output out_s_o_fifoready, input in_i_stall,
    output out_o_valid);
  hld_iord #(.NON_BLOCKING(0)) theiord (.i_fifovalid(in_s_i_fifovalid), .o_fifoready(out_s_o_fifoready),
      .i_stall(in_i_stall), .o_valid(out_o_valid));
endmodule

module hld_iord #(parameter NON_BLOCKING = 0) (input i_fifovalid, output o_fifoready, input i_stall, output o_valid);
  assign o_valid = i_fifovalid | NON_BLOCKING;
  assign o_fifoready = ~i_stall;
endmodule
