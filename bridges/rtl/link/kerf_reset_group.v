`timescale 1ns / 1ps

// Makes one reset of the design's several. `any` is high with `main` or any of `members`, which are on `clk`.
//
// `any` starts every FPGA afresh, and so resets the far blocks of all the members. That is what the unsplit design
// does only if all of them come. So `alarm` rises when a `clear` ends in which one did not, and stays high until the
// next. The `clear` from power-on needs none. An unknown member is no reset.
module kerf_reset_group #(
    parameter MEMBERS = 2
) (
    input  wire               clk,
    input  wire               clear,
    input  wire               main,
    input  wire [MEMBERS-1:0] members,
    output wire               any,
    output reg                alarm = 1'b0
);
    reg  [MEMBERS-1:0] seen = {MEMBERS{1'b1}};
    wire [MEMBERS-1:0] active;

    genvar n;
    generate
        for (n = 0; n < MEMBERS; n = n + 1) begin : member
            assign active[n] = members[n] === 1'b1;
        end
    endgenerate

    reg was_clear = 1'b1;

    assign any = main || active != 0;

    always @(posedge clk) begin
        was_clear <= clear;
        seen <= clear ? seen | active : {MEMBERS{1'b0}};
        alarm <= !clear && (alarm || was_clear && !(&seen));
    end
endmodule
