`timescale 1ns / 1ps

// Counts the design cycles of an unsplit run from power-on. With +record=N, the ports are logged in the first N.
module kerf_bench_recorder (
    input  wire        clk,
    output reg  [63:0] age = 0,
    output wire        is_on
);
    reg [63:0] most = 0;

    initial if (!$value$plusargs("record=%d", most)) most = 0;

    assign is_on = age < most;

    always @(posedge clk) age <= age + 1;
endmodule
