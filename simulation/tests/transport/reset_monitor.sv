`timescale 1ns / 1ps

// Checks the length of a remote FPGA's block reset, and prints when it ends.
module reset_monitor #(
    parameter FPGA = 1
) (
    input wire clk,
    input wire reset
);
    integer length = 0;

    initial #0.001 if (reset !== 1'b1) $fatal(1, "FPGA %0d: no reset at power-on", FPGA);

    always @(posedge clk)
        if (reset) begin
            length <= length + 1;
        end else if (length > 0) begin
            if (length < 16) $fatal(1, "FPGA %0d: a reset of %0d cycles", FPGA, length);
            $display("released %0d %0f", FPGA, $realtime);
            length <= 0;
        end
endmodule
