`timescale 1ns / 1ps

// Takes an FPGA's start-up and resets into the domain of another of the design's clocks, at any ratio to `clk`.
//
// `own_hold` and `own_wipes` are `hold` and each endpoint's `wipe` there. `follows` is a follower for the FPGA's reset
// cell: it takes the value of `hold` once all those have had it for 16 cycles of `own_clk`.
//
// `own_clear` closes the pipes of the domain. It rises with the first edge of `clk` in `clear`, even if `own_clk` is
// slow, and falls two of its own edges after `clear`. It also rises at once with `own_reset`, which must lead to a
// `clear`, and then waits for that. An unknown `own_reset` is no reset.
module kerf_domain #(
    parameter LINKS = 1
) (
    input  wire             clk,
    input  wire             hold,
    input  wire             clear,
    input  wire [LINKS-1:0] wipes,
    output wire             follows,

    input  wire             own_clk,
    input  wire             own_reset,
    output wire             own_hold,
    output wire             own_clear,
    output wire [LINKS-1:0] own_wipes
);
    reg       cleared = 1'b1, pending = 1'b0, settled = 1'b0;
    reg [4:0] age = 0;  // cycles for which all has had the level of `own_hold`, up to 16
    (* ASYNC_REG = "TRUE" *) reg [1:0] closed = 2'b11;

    wire reset = own_reset === 1'b1;

    kerf_level_crossing #(.WIDTH(LINKS + 1), .INITIAL({{LINKS{1'b0}}, 1'b1})) inward (
        .clk(own_clk), .level({wipes, hold}), .synced({own_wipes, own_hold})
    );
    kerf_level_crossing outward (.clk(clk), .level(settled), .synced(follows));

    always @(posedge clk) cleared <= clear !== 1'b0;

    always @(posedge own_clk or posedge cleared)
        if (cleared) closed <= 2'b11;
        else closed <= {closed[0], 1'b0};

    always @(posedge own_clk) begin
        pending <= reset || pending && !own_hold;
        age <= settled == own_hold || own_wipes != {LINKS{own_hold}} ? 5'd0 : age + {4'd0, !age[4]};
        if (age[4]) settled <= own_hold;
    end

    assign own_clear = reset || pending || closed[1];
endmodule
