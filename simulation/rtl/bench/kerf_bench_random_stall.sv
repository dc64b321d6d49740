`timescale 1ns / 1ps

// Random stalls. It moves between moods of random length, from none at all to one long stall, so that
// buffers both run dry and fill up. The same seed and SALT give the same stalls in every simulator.
// With +stall=2 no mood is free of stalls, and with +stall=3 most cycles are stalled.
//
// It acts only in one of each TURNS stretches of 128 cycles.
module kerf_bench_random_stall #(
    parameter [31:0] SALT  = 0,
    parameter [31:0] TURNS = 1
) (
    input  wire        clk,
    input  wire        enable,
    input  wire [31:0] seed,
    input  wire [63:0] cycle,
    output wire        stall
);
    reg [31:0] state = 0;
    reg [9:0]  left = 0;
    reg [4:0]  odds = 0;  // in sixteenths
    reg [31:0] round = 0;

    initial if (!$value$plusargs("stall=%d", round)) round = 0;

    wire [31:0] first = (seed ^ 32'h9e3779b9) * 32'h85ebca6b + SALT * 32'hc2b2ae35 | 32'd1;

    function automatic [31:0] shuffled(input [31:0] value);
        begin
            shuffled = value ^ value << 13;
            shuffled = shuffled ^ shuffled >> 17;
            shuffled = shuffled ^ shuffled << 5;
        end
    endfunction

    wire acts = enable && (cycle >> 7) % {32'd0, TURNS} == {32'd0, SALT % TURNS};

    assign stall = acts && {1'b0, state[15:12]} < odds;

    always @(posedge clk)
        if (acts) begin
            state <= shuffled(state == 0 ? first : state);
            left <= left != 0 ? left - 1'b1 : state[9:0] >> state[22:20];
            if (left == 0)
                case (state[31:28])
                    4'd1: odds <= 5'd16;
                    4'd2, 4'd3: odds <= 5'd8;
                    4'd4, 4'd5, 4'd6, 4'd7: odds <= 5'd2;
                    default: odds <= round > 2 ? 5'd14 : round > 1 ? 5'd8 : 5'd0;
                endcase
        end
endmodule
