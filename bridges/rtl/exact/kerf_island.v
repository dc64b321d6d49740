`timescale 1ns / 1ps

// Decides when an island steps, which ends a design cycle. `step` is the enable of the island's clock.
//
// Each of `will_be_ready` says that one sender or receiver of wires can take part in a step in the next cycle, so `step`
// comes straight from a register. Only a split into calls has a say in the same cycle: `is_settled` is low until the
// outputs of a callee that has just been started are there.
module kerf_island #(
    parameter TERMS = 2
) (
    input  wire             clk,
    input  wire             clear,
    input  wire [TERMS-1:0] will_be_ready,
    input  wire             is_settled,
    output wire             step
);
    reg is_planned = 1'b0;

    assign step = is_planned && is_settled;

    always @(posedge clk) is_planned <= !clear && &will_be_ready;
endmodule
