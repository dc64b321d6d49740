`timescale 1ns / 1ps

// Round robin over COUNT requests (up to 1,024). While `valid`, request number `index` has the turn;
// `take` ends it, and shows in that request's bit of `taken`. `more` says that another is waiting.
//
// A request stays high until it is taken. If it is high in the next cycle, it asks for another turn.
module kerf_arbiter #(
    parameter COUNT = 3
) (
    input  wire             clk,
    input  wire             wipe,
    input  wire [COUNT-1:0] requests,
    output reg              valid = 1'b0,
    output wire [9:0]       index,
    output wire             more,
    input  wire             take,
    output wire [COUNT-1:0] taken
);
    localparam [COUNT-1:0] NONE = 0;

    function [COUNT-1:0] numbers_with_bit(input integer position);
        integer number;
        for (number = 0; number < COUNT; number = number + 1)
            numbers_with_bit[number] = (number >> position) % 2 == 1;
    endfunction

    reg  [COUNT-1:0] turn = NONE;  // one-hot
    wire [COUNT-1:0] waiting = valid ? requests & ~turn : requests;
    wire [COUNT-1:0] later = waiting & ~(turn | (turn - 1'b1));
    wire [COUNT-1:0] pool = later != NONE ? later : waiting;

    assign more = waiting != NONE;
    assign taken = take ? turn : NONE;

    wire active = wipe || take || (more && !valid);

    always @(posedge clk)
        if (active) begin
            valid <= more && !wipe;
            if (more) turn <= pool & -pool;
        end

    genvar i;
    generate
        for (i = 0; i < 10; i = i + 1) begin : encode
            localparam [COUNT-1:0] NUMBERS = numbers_with_bit(i);
            assign index[i] = (turn & NUMBERS) != NONE;
        end
    endgenerate
endmodule
