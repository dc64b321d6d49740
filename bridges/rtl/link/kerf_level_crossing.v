`timescale 1ns / 1ps

// Brings levels into the domain of `clk`, through two registers. The bits cross independently, so
// each must come from a register and mean something alone.
module kerf_level_crossing #(
    parameter             WIDTH   = 1,
    parameter [WIDTH-1:0] INITIAL = 0
) (
    input  wire             clk,
    input  wire [WIDTH-1:0] level,
    output wire [WIDTH-1:0] synced
);
    (* ASYNC_REG = "TRUE" *) reg [2*WIDTH-1:0] stages = {INITIAL, INITIAL};

    always @(posedge clk) stages <= {stages[WIDTH-1:0], level};

    assign synced = stages[2*WIDTH-1:WIDTH];
endmodule
