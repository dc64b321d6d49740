`timescale 1ns / 1ps

// What the two ends of a link know of each other: the start-up exchange, and where each stands in a
// reset. They tell each other in status beats, which carry {settled, hold, heard}.
//
// An end repeats its status until the peer says that it has heard one, since beats that arrive before
// the peer is up are lost. From then on it sends each change once.
//
// A status with `hold` is the last beat of an epoch in its direction: the sender stays `quiet` until it
// withdraws it. So once both ends have said `hold`, no old word is left on the link, and `link_wipe`
// rises. It falls once both have withdrawn. `wipe` is the same level on the design's clock.
module kerf_link_state (
    input  wire       clk,
    input  wire       hold,
    input  wire       settled,
    output wire       peer_hold,
    output wire       peer_settled,
    output wire       wipe,

    input  wire       link_clk,
    output wire [2:0] status,
    output wire       status_due,
    input  wire       status_sent,
    input  wire [2:0] peer_status,
    input  wire       peer_status_valid,
    output wire       quiet,
    output reg        link_wipe = 1'b0
);
    localparam HEARD = 0, HOLD = 1, SETTLED = 2;
    localparam [2:0] POWER_ON = 3'b010;

    reg       heard = 1'b0;
    reg [2:0] ours = POWER_ON;
    reg [2:0] theirs = POWER_ON;

    kerf_level_crossing #(.WIDTH(2), .INITIAL(2'b01)) to_link (
        .clk(link_clk), .level({settled, hold}), .synced(status[SETTLED:HOLD])
    );
    kerf_level_crossing #(.WIDTH(3), .INITIAL(3'b010)) to_design (
        .clk(clk), .level({theirs[SETTLED:HOLD], link_wipe}), .synced({peer_settled, peer_hold, wipe})
    );

    assign status[HEARD] = heard;
    assign status_due = !theirs[HEARD] || status != ours;
    assign quiet = ours[HOLD];

    wire agreed = theirs[HEARD] && ours[HOLD] == theirs[HOLD];
    wire active = status_sent || peer_status_valid || (agreed && link_wipe != ours[HOLD]);

    always @(posedge link_clk)
        if (active) begin
            if (status_sent) ours <= status;
            if (peer_status_valid) begin
                heard <= 1'b1;
                theirs <= peer_status;
            end
            if (agreed) link_wipe <= ours[HOLD];
        end
endmodule
