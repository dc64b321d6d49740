`timescale 1ns / 1ps

// Shows `in_data` and `in_valid` again after LATENCY rising edges with `enable` high. LATENCY is at
// least 1. Both are 0 after power-on. A reset needs no `enable`, and clears only the valid bits.
// The words stay in a ring, so a cycle costs the simulator the same whatever the latency.
module kerf_float_delay #(
    parameter WIDTH   = 32,
    parameter LATENCY = 4
) (
    input  wire             clk,
    input  wire             enable,
    input  wire             reset_n,
    input  wire             in_valid,
    input  wire [WIDTH-1:0] in_data,
    output wire             out_valid,
    output wire [WIDTH-1:0] out_data
);
    reg  [WIDTH-1:0]   words[0:LATENCY-1];
    reg  [LATENCY-1:0] valid = 0;
    reg                is_full = 0;
    integer            oldest = 0;
    wire [LATENCY:0]   valid_line = {valid, in_valid};

    assign out_valid = valid_line[LATENCY];
    assign out_data  = is_full ? words[oldest] : 0;

    always @(posedge clk) begin
        if (enable) begin
            words[oldest] <= in_data;
            valid         <= valid_line[LATENCY-1:0];
            oldest        <= oldest == LATENCY - 1 ? 0 : oldest + 1;
            is_full       <= is_full || oldest == LATENCY - 1;
        end
        if (!reset_n) valid <= 0;
    end
endmodule
