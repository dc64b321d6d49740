`timescale 1ns / 1ps

// Takes the requests of an AXI4 address channel, and steps through their beats in order. `address` counts words of
// WIDTH bits. A burst is over with the `step` at which `close` is high.
module kerf_bench_bursts #(
    parameter WIDTH = 32
) (
    input  wire        clk,
    input  wire        requested,
    input  wire [31:0] request_id,
    input  wire [63:0] request_addr,
    input  wire [7:0]  request_len,
    input  wire [2:0]  request_size,
    input  wire [1:0]  request_burst,
    output wire [31:0] behind,
    input  wire        step,
    input  wire        close,
    output wire        valid,
    output wire [31:0] id,
    output wire [63:0] address,
    output wire        last
);
    localparam [1:0] FIXED = 0, WRAP = 2;

    wire [63:0] start;
    wire [7:0]  len;
    wire [2:0]  size;
    wire [1:0]  burst;
    reg  [7:0]  beat = 0;

    kerf_bench_queue #(.WIDTH(109)) requests (
        .clk, .push(requested), .word({request_id, request_addr, request_len, request_size, request_burst}),
        .pop(step && close), .valid, .head({id, start, len, size, burst}), .behind
    );

    wire [63:0] moving = burst == FIXED ? 64'd0 : burst == WRAP ? ({56'd0, len} + 1 << size) - 1 : ~64'd0;

    assign address = (start & ~moving | start + ({56'd0, beat} << size) & moving) >> $clog2(WIDTH / 8);
    assign last = beat == len;

    always @(posedge clk) if (step) beat <= close ? 8'd0 : beat + 1'b1;
endmodule
