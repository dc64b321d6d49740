`timescale 1ns / 1ps

// Counts the words that enter a pipe. `total` includes the one that moves in this cycle, because a
// block may write its last word together with its done.
module kerf_word_counter (
    input  wire        clk,
    input  wire        clear,
    input  wire        valid,
    input  wire        ready,
    output wire [31:0] total
);
    reg [31:0] earlier = 0;

    assign total = earlier + {31'd0, (valid && ready) === 1'b1};

    always @(posedge clk) earlier <= clear ? 32'd0 : total;
endmodule
