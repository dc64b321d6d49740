`timescale 1ns / 1ps

// Shows each word of a kerf_pulse_source for one cycle. Between words, `pulses` is 0.
module kerf_pulse_sink #(
    parameter WIDTH = 2
) (
    input  wire             in_valid,
    output wire             in_ready,
    input  wire [WIDTH-1:0] in_data,
    output wire [WIDTH-1:0] pulses
);
    assign in_ready = 1'b1;
    assign pulses   = in_valid ? in_data : {WIDTH{1'b0}};
endmodule
