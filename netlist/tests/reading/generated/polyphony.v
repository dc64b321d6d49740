module top (input clk, input rst, input [7:0] x_data, input x_valid, output x_ready, output [7:0] y_data);
  W w (.*);
endmodule

module W (input clk, input rst, input [7:0] x_data, input x_valid, output reg x_ready, output reg [7:0] y_data);
  localparam W_b1_S1 = 1;
  localparam W_b1_S1_waiting0 = 2;
  localparam W_b2_S0 = 0;
  reg [1:0] run_state;
  wire x_valid_eq_1 = (x_valid == 1);
  always @(posedge clk)
    if (rst) begin x_ready <= 0; run_state <= W_b2_S0; end
    else case (run_state)
      W_b2_S0: begin x_ready <= 1; run_state <= W_b1_S1; end
      W_b1_S1:
        if (x_valid_eq_1 != 0) begin x_ready <= 0; y_data <= x_data; run_state <= W_b2_S0; end
        else run_state <= W_b1_S1_waiting0;
      W_b1_S1_waiting0:
        if (x_valid_eq_1 != 0) begin x_ready <= 0; y_data <= x_data; /* late */ run_state <= W_b2_S0; end
        else run_state <= W_b1_S1_waiting0; // again
    endcase
endmodule
