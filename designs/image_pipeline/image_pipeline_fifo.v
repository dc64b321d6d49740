// A first-word-fall-through FIFO. With a depth of two or more it passes one word a cycle.
`timescale 1 ns / 1 ps

module image_pipeline_fifo #(
    parameter DATA_WIDTH = 32,
    parameter DEPTH = 2
) (
    input  wire                  clk,
    input  wire                  reset,
    input  wire [DATA_WIDTH-1:0] if_din,
    output wire                  if_full_n,
    input  wire                  if_write,
    output wire [DATA_WIDTH-1:0] if_dout,
    output wire                  if_empty_n,
    input  wire                  if_read
);
    localparam ADDR_WIDTH = $clog2(DEPTH);

    reg [DATA_WIDTH-1:0] words [0:(1 << ADDR_WIDTH) - 1];
    reg [ADDR_WIDTH-1:0] head, tail;
    reg [ADDR_WIDTH:0]   count;

    wire push = if_write & if_full_n;
    wire pop = if_read & if_empty_n;

    assign if_full_n = count != DEPTH;
    assign if_empty_n = count != 0;
    assign if_dout = words[head];

    always @(posedge clk)
        if (push) words[tail] <= if_din;

    always @(posedge clk)
        if (reset) begin
            head <= 0;
            tail <= 0;
            count <= 0;
        end else begin
            if (push) tail <= tail + 1'b1;
            if (pop) head <= head + 1'b1;
            if (push != pop) count <= push ? count + 1'b1 : count - 1'b1;
        end
endmodule
