`timescale 1ns / 1ps

// Plays back what a kerf_wire_sender saw. While it `has_value`, `wires` are those of this design cycle.
//
// It takes the next value with a `step` if that `stays_wanted`, or later once it `is_wanted`. Both are 1 unless the
// wires are those of a callee, or of the ports beside one. `wires` keep their last value in the meantime.
module kerf_wire_receiver #(
    parameter WIDTH       = 8,
    parameter LANES       = 1,
    parameter REPEAT_BITS = 4
) (
    input  wire                               clk,
    input  wire                               clear,
    input  wire                               step,
    input  wire                               is_wanted,
    input  wire                               stays_wanted,
    input  wire                               in_valid,
    output wire                               in_ready,
    input  wire [LANES+REPEAT_BITS+WIDTH-1:0] in_data,
    input  wire [LANES-1:0]                   lanes_valid,
    output wire [LANES-1:0]                   lanes_ready,
    output reg  [WIDTH-1:0]                   wires = 0,
    output reg                                has_value = 1'b0,
    output wire                               will_have_value
);
    reg [REPEAT_BITS-1:0] repeats = 0;

    wire [LANES-1:0] changed = in_data[REPEAT_BITS+WIDTH+:LANES];

    wire wants    = !clear && (step ? stays_wanted : is_wanted && !has_value);
    wire is_whole = in_valid && (changed & ~lanes_valid) == 0;

    assign in_ready        = wants && repeats == 0 && is_whole;
    assign lanes_ready     = in_ready ? changed : {LANES{1'b0}};
    assign will_have_value = wants ? repeats != 0 || is_whole : has_value && !step && !clear;

    always @(posedge clk) begin
        if (in_ready) {repeats, wires} <= in_data[REPEAT_BITS+WIDTH-1:0];
        else if (clear) repeats <= 0;
        else if (wants && repeats != 0) repeats <= repeats - 1'b1;
        has_value <= will_have_value;
    end
endmodule
