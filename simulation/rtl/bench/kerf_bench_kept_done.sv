`timescale 1ns / 1ps

// The words that a kerf_done_keeper makes of a done that cannot be held up, each a cycle after its done: the block's
// results, and above those whether the done has stayed high.
module kerf_bench_kept_done #(
    parameter WIDTH = 8
) (
    input  wire                               clk,
    input  wire                               watch,
    input  wire                               start,
    input  wire                               ready,
    input  wire                               done,
    input  wire [(WIDTH > 0 ? WIDTH : 1)-1:0] results,
    output reg                                valid = 1'b0,
    output wire [WIDTH:0]                     data
);
    reg [31:0]    owed = 0;
    reg [WIDTH:0] caught = 0;

    wire accept = watch && (start && ready) === 1'b1;
    wire finish = done === 1'b1 && (accept || owed != 0);
    wire is_held = done === 1'b1 && !finish;

    assign data = caught | (WIDTH + 1)'(is_held) << WIDTH;

    always @(posedge clk) begin
        owed <= owed + {31'd0, accept} - {31'd0, finish};
        valid <= finish;
        if (WIDTH > 0) caught <= (WIDTH + 1)'(results);
    end
endmodule
