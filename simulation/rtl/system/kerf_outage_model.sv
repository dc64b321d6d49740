`timescale 1ns / 1ps

// When each end of a link has its `channel_up`, in cycles of `clk`. The ends come up after FIRST_UP and SECOND_UP.
//
// With EVERY above 0, the cable is then cut for LENGTH cycles, at random moments that are EVERY apart on average.
// Each end takes up to 32 cycles to notice that, and as long to notice that it is over.
module kerf_outage_model #(
    parameter integer FIRST_UP  = 6,
    parameter integer SECOND_UP = 25,
    parameter integer EVERY     = 1000,
    parameter integer LENGTH    = 100,
    parameter integer SEED      = 1
) (
    input  wire       clk,
    output reg  [1:0] up = 2'b00,
    output reg        is_cut = 1'b0
);
    reg [63:0] random = 64'(SEED) * 64'hbf58476d1ce4e5b9;
    reg [31:0] age = 0, span = FIRST_UP > SECOND_UP ? FIRST_UP : SECOND_UP;
    reg [31:0] first = FIRST_UP, second = SECOND_UP;

    wire [63:0] rolled = random * 64'd6364136223846793005 + 64'd1442695040888963407;
    wire        has_noticed = up == {2{!is_cut}};
    wire        is_active = EVERY > 0 || !has_noticed;

    always @(posedge clk)
        if (is_active) begin
            age <= age + 1;
            if (age == first) up[0] <= !is_cut;
            if (age == second) up[1] <= !is_cut;
            if (age >= span && has_noticed) begin
                {random, age, is_cut} <= {rolled, 32'd0, !is_cut};
                {first, second} <= {27'd0, rolled[32:28], 27'd0, rolled[27:23]};
                span <= is_cut ? 32'(rolled[63:33]) % (2 * EVERY + 1) : LENGTH;
            end
        end
endmodule
