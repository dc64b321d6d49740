`timescale 1ns / 1ps

// Chooses which of COUNT senders gets the next burst. `valid`, `turn` and `take` are as in kerf_arbiter.
//
// The senders in URGENT go first while they are `entitled`, which means within their share of the link. The rest
// take turns. One that is over its share is passed over only while an entitled one has a `backlog`, so shares
// cost nothing on a link that has room.
module kerf_burst_arbiter #(
    parameter             COUNT  = 3,
    parameter [COUNT-1:0] URGENT = 1
) (
    input  wire             clk,
    input  wire [COUNT-1:0] requests,
    input  wire [COUNT-1:0] entitled,
    input  wire [COUNT-1:0] backlog,
    output wire             valid,
    output wire [COUNT-1:0] turn,
    input  wire             take
);
    reg              is_crowded = 1'b0;
    wire             is_urgent;
    wire [COUNT-1:0] urgent_turn, plain_turn;

    always @(posedge clk) is_crowded <= (entitled & backlog) != 0;

    kerf_arbiter #(.COUNT(COUNT)) urgent (
        .clk(clk), .requests(requests & entitled & URGENT), .valid(is_urgent), .turn(urgent_turn),
        .take(take && is_urgent)
    );
    kerf_arbiter #(.COUNT(COUNT)) plain (
        .clk(clk), .requests(is_crowded ? requests & entitled : requests), .valid(valid), .turn(plain_turn),
        .take(take && !is_urgent)
    );

    assign turn = is_urgent ? urgent_turn : plain_turn;
endmodule
