`timescale 1ns / 1ps

// Gives a `reset` of 16 cycles, and never another. `recurs` is high if the reset that a unit makes of that, `is_made`,
// is high after it has been low in the last of those cycles or later. `steady` keeps the first value of `settings`.
module kerf_proof_once #(
    parameter WIDTH = 1
) (
    input  wire             clk,
    input  wire [WIDTH-1:0] settings,
    output reg  [WIDTH-1:0] steady = 0,
    output wire             reset,
    input  wire             is_made,
    output wire             recurs
);
    reg [15:0] age = 0;
    reg        has_ended = 1'b0;

    assign reset = !age[15];
    assign recurs = has_ended && is_made;

    always @(posedge clk) begin
        age <= {age[14:0], 1'b1};
        if (!age[0]) steady <= settings;
        has_ended <= age[14] && (has_ended || !is_made);
    end
endmodule
