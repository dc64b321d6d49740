`timescale 1ns / 1ps

// Offers +<NAME>_limit words, or just the first +<NAME>_stop of them, and never takes one back. No new word
// is offered during `stall` or `close`. `load` tells the fields to show word number `offered`.
module kerf_bench_source #(
    parameter NAME = "stream"
) (
    input  wire        clk,
    input  wire        run,
    input  wire        stall,
    input  wire        close,
    input  wire        report,
    input  wire [31:0] log,
    output reg         valid = 1'b0,
    input  wire        ready,
    output wire        load,
    output wire        is_last,
    output reg  [31:0] offered = 0,
    output wire        moved,
    output wire        spent
);
    reg [31:0] limit = 0, stop = 0;

    initial begin
        if (!$value$plusargs({NAME, "_limit=%d"}, limit)) limit = 0;
        if (!$value$plusargs({NAME, "_stop=%d"}, stop)) stop = limit;
    end

    assign moved = valid && ready === 1'b1;
    assign load = run && !stall && !close && offered != stop && (!valid || moved);
    assign is_last = offered + 1 == limit;
    assign spent = !valid && (close || offered == stop);

    always @(posedge clk) begin
        valid <= load || valid && !moved;
        if (load) offered <= offered + 1;
        if (report) $fdisplay(log, "offered %0s %0d %0d", NAME, offered, valid);
    end
endmodule
