`timescale 1ns / 1ps

// The host program at an AXI4-Lite slave. It follows the file that +<NAME>=FILE names: lines of
// `step address value mask`, where the steps are
//   1 write `value`               4 count one more start as `prepared`    7 wait for `address` dones
//   2 read until masked `value`   5 wait for `start`, and take it
//   3 read a `result`             6 give a `done`
// Polls thin out as the design's `silence` grows, so that they cannot hide a hang.
module kerf_bench_host #(
    parameter NAME  = "host",
    parameter WIDTH = 32
) (
    input  wire             clk,
    input  wire             run,
    input  wire             stall,
    input  wire [63:0]      silence,
    input  wire             report,
    input  wire [31:0]      log,
    input  wire             start,
    output wire             taken,
    output wire             done,
    input  wire [31:0]      dones,
    output reg  [31:0]      prepared = 0,
    output wire             finished,
    output wire             polling,
    output wire             moved,
    output wire             result,
    output reg  [63:0]      address = 0,
    output reg              awvalid = 1'b0,
    input  wire             awready,
    output reg              wvalid = 1'b0,
    input  wire             wready,
    output reg  [WIDTH-1:0] value = 0,
    input  wire             bvalid,
    output wire             bready,
    output reg              arvalid = 1'b0,
    input  wire             arready,
    input  wire             rvalid,
    output wire             rready,
    input  wire [WIDTH-1:0] rdata
);
    /* verilator lint_off BLKSEQ */
    localparam [3:0] FETCH = 0, WRITE = 1, POLL = 2, READ = 3, PREPARED = 4, TAKE = 5, DONE = 6, AWAIT = 7, END = 8;

    string          path;
    integer         file = 0;
    reg [3:0]       step = FETCH, next_step;
    reg [63:0]      next_address, pause = 0;
    reg [WIDTH-1:0] next_value, mask = 0;

    initial if ($value$plusargs({NAME, "=%s"}, path)) file = $fopen(path, "r");

    wire has_written = bready && bvalid === 1'b1;
    wire has_read = rready && rvalid === 1'b1;

    assign bready = step == WRITE && !stall;
    assign rready = (step == READ || polling) && !stall;
    assign polling = step == POLL && pause == 0;
    assign result = step == READ && has_read;
    assign moved = has_written || result;
    assign taken = step == TAKE && start;
    assign done = step == DONE;
    assign finished = step == END;

    always @(posedge clk) begin
        if (awready === 1'b1) awvalid <= 1'b0;
        if (wready === 1'b1) wvalid <= 1'b0;
        if (arready === 1'b1) arvalid <= 1'b0;
        if (step == FETCH && run && !stall) begin
            next_step = END;
            if (file != 0) if ($fscanf(file, "%h %h %h %h\n", next_step, next_address, next_value, mask) != 4) next_step = END;
            step <= next_step;
            if (next_step != END) {address, value} <= {next_address, next_value};
            {awvalid, wvalid, arvalid} <= {{2{next_step == WRITE}}, next_step == POLL || next_step == READ};
        end
        if (step == PREPARED) prepared <= prepared + 1;
        if (moved || taken || done || step == PREPARED || step == AWAIT && dones >= address[31:0]) step <= FETCH;
        if (polling && has_read) begin
            if ((rdata & mask) === value) step <= FETCH;
            else pause <= 16 + silence / 4;
        end
        if (pause != 0) {pause, arvalid} <= {pause - 64'd1, pause == 1};
        if (report) $fdisplay(log, "count %0s_step %0d\ncount %0s_address %0d", NAME, step, NAME, address);
    end
endmodule
