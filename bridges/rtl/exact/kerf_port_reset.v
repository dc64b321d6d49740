`timescale 1ns / 1ps

// Gives a gated design one design cycle of reset for each clock cycle in which its reset `port` is high, up to MOST that
// are owed. `reset` is what it sees if it `samples` its inputs now. Any `others` that are high with the port last as long.
//
// An ordinary reset crosses the links as any wire does, so that registers which it does not set stay in step. Only
// once a link has `stopped` does a reset `flush` the pipes too. An unknown level is no reset.
module kerf_port_reset #(
    parameter OTHERS = 1,
    parameter MOST   = 1023
) (
    input  wire              clk,
    input  wire              port,
    input  wire [OTHERS-1:0] others,
    input  wire              samples,
    input  wire              stopped,
    output wire              reset,
    output wire [OTHERS-1:0] other_resets,
    output reg               flush = 1'b0
);
    reg [9:0]        owed = 0;
    reg [OTHERS-1:0] caught = 0;

    wire is_high = port === 1'b1;

    assign reset        = is_high || owed != 0;
    assign other_resets = others | (owed != 0 ? caught : {OTHERS{1'b0}});

    always @(posedge clk) begin
        if (is_high && !samples && owed != MOST[9:0]) owed <= owed + 1'b1;
        if (!is_high && samples && owed != 0) owed <= owed - 1'b1;
        if (is_high) caught <= others;
        flush <= is_high && stopped;
    end
endmodule
