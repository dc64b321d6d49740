`timescale 1ns / 1ps

// Watches the write channels of an AXI4 master, where data may come before its address, and pairs the two.
// `valid` is high for one cycle for each beat.
module kerf_bench_axi_writes #(
    parameter WIDTH = 32
) (
    input  wire               clk,
    input  wire               watch,
    input  wire               awvalid,
    input  wire               awready,
    input  wire [31:0]        awid,
    input  wire [63:0]        awaddr,
    input  wire [7:0]         awlen,
    input  wire [2:0]         awsize,
    input  wire [1:0]         awburst,
    input  wire               wvalid,
    input  wire               wready,
    input  wire [WIDTH-1:0]   wdata,
    input  wire [WIDTH/8-1:0] wstrb,
    input  wire               wlast,
    output wire               valid,
    output wire [31:0]        id,
    output wire [63:0]        address,
    output wire [WIDTH/8-1:0] strobes,
    output wire [WIDTH-1:0]   data,
    output wire               last,
    output wire [31:0]        bursts_behind,
    output wire [31:0]        beats_behind,
    output wire               busy
);
    wire has_burst, has_beat;

    /* verilator lint_off PINCONNECTEMPTY */
    kerf_bench_bursts #(.WIDTH(WIDTH)) bursts (
        .clk, .requested(watch && awvalid && awready), .request_id(awid), .request_addr(awaddr), .request_len(awlen),
        .request_size(awsize), .request_burst(awburst), .behind(bursts_behind),
        .step(valid), .close(last), .valid(has_burst), .id, .address, .last()
    );
    kerf_bench_queue #(.WIDTH(WIDTH + WIDTH / 8 + 1)) beats (
        .clk, .push(watch && wvalid && wready), .word({wlast === 1'b1, wstrb, wdata}),
        .pop(valid), .valid(has_beat), .head({last, strobes, data}), .behind(beats_behind)
    );

    assign valid = has_burst && has_beat;
    assign busy = has_burst || has_beat;
endmodule
