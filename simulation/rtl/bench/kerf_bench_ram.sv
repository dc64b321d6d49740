`timescale 1ns / 1ps

// The memory behind RAM ports, whose signals stand side by side. A port reads what was there before the edge, and
// shows it after +<NAME>_latency enabled edges (1 to 8). IS_REGISTER makes it one word that shows at once.
// It reports its reads, and those since the generation last changed.
module kerf_bench_ram #(
    parameter        NAME        = "memory",
    parameter [31:0] SALT        = 0,
    parameter        WIDTH       = 32,
    parameter        PORTS       = 1,
    parameter        IS_REGISTER = 0
) (
    input  wire                     clk,
    input  wire                     watch,
    input  wire [31:0]              seed,
    input  wire [31:0]              generation,
    input  wire                     report,
    input  wire [31:0]              log,
    input  wire [PORTS-1:0]         reading,
    input  wire [PORTS-1:0]         writing,
    input  wire [PORTS*64-1:0]      address,
    input  wire [PORTS*WIDTH/8-1:0] strobes,
    input  wire [PORTS*WIDTH-1:0]   data,
    output reg  [PORTS*WIDTH-1:0]   word = 0,
    output reg                      moved = 1'b0
);
    /* verilator lint_off BLKSEQ */
    reg [8*WIDTH-1:0]  stages[0:PORTS-1];
    reg [8*WIDTH-1:0]  shifted;
    reg [PORTS*64-1:0] earlier = ~0;
    reg [63:0]         reads = 0, late = 0;
    integer            latency = 1, port;

    kerf_bench_store #(.NAME(NAME), .SALT(SALT), .WIDTH(WIDTH)) store (.seed);

    initial begin
        if (!$value$plusargs({NAME, "_latency=%d"}, latency)) latency = 1;
        for (port = 0; port < PORTS; port = port + 1) stages[port] = 0;
    end

    always @(posedge clk) begin
        if (generation != store.generation) late = 0;
        store.renew(generation);
        moved <= 1'b0;
        for (port = 0; port < PORTS; port = port + 1)
            if (watch && reading[port] === 1'b1) begin
                shifted = stages[port] << WIDTH;
                shifted[WIDTH-1:0] = store.read(address[64*port+:64]);
                stages[port] = shifted;
                word[WIDTH*port+:WIDTH] <= shifted[WIDTH*(latency-1)+:WIDTH];
                if (writing[port] !== 1'b1) {reads, late} = {reads + 64'd1, late + 64'd1};
                // A stalled design may keep its enable high.
                if (address[64*port+:64] !== earlier[64*port+:64]) moved <= 1'b1;
                earlier[64*port+:64] = address[64*port+:64];
            end
        for (port = 0; port < PORTS; port = port + 1)
            if (watch && writing[port] === 1'b1)
                store.write(address[64*port+:64], strobes[WIDTH/8*port+:WIDTH/8], data[WIDTH*port+:WIDTH]);
        if (IS_REGISTER) word[WIDTH-1:0] <= store.read(0);
        if (report) $fdisplay(log, "count %0s_reads %0d\ncount %0s_late %0d", NAME, reads, NAME, late);
    end
endmodule
