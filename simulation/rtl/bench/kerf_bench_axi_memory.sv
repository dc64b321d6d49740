`timescale 1ns / 1ps

// The memory behind an AXI4 master. It has room for 16 bursts each way, and answers them in order. Its writes come
// paired from kerf_bench_axi_writes, and a response follows only once the last beat is stored.
//
// It needs a kerf_bench_shared beside it, called `shared`. With +one_memory, all masters meet there.
module kerf_bench_axi_memory #(
    parameter        NAME  = "memory",
    parameter [31:0] SALT  = 0,
    parameter        WIDTH = 32
) (
    input  wire               clk,
    input  wire               run,
    input  wire [31:0]        seed,
    input  wire [31:0]        generation,
    input  wire [1:0]         stall,
    input  wire               report,
    input  wire [31:0]        log,
    input  wire               arvalid,
    output reg                arready = 1'b0,
    input  wire [31:0]        arid,
    input  wire [63:0]        araddr,
    input  wire [7:0]         arlen,
    input  wire [2:0]         arsize,
    input  wire [1:0]         arburst,
    output reg                rvalid = 1'b0,
    input  wire               rready,
    output reg  [31:0]        rid = 0,
    output reg  [WIDTH-1:0]   rdata = 0,
    output reg                rlast = 1'b0,
    output reg                awready = 1'b0,
    output reg                wready = 1'b0,
    output reg                bvalid = 1'b0,
    input  wire               bready,
    output reg  [31:0]        bid = 0,
    input  wire               write_valid,
    input  wire [31:0]        write_id,
    input  wire [63:0]        write_address,
    input  wire [WIDTH/8-1:0] write_strobes,
    input  wire [WIDTH-1:0]   write_data,
    input  wire               write_last,
    input  wire [31:0]        write_bursts_behind,
    input  wire [31:0]        write_beats_behind,
    output wire               moved
);
    localparam ROOM = 16;
    localparam PART = WIDTH < 64 ? WIDTH : 64;
    localparam [63:0] BYTES = WIDTH / 8;

    wire        has_read, is_last, has_response;
    wire [31:0] reads_behind, read_id, response_id;
    wire [63:0] read_address;
    reg  [63:0] reads = 0;
    reg         is_shared = 1'b0;
    integer     parts = WIDTH / PART;  // a variable, so that Verilator leaves its loops rolled up

    initial is_shared = $test$plusargs("one_memory") != 0;

    wire gives_data = has_read && !stall[0] && (!rvalid || rready === 1'b1);
    wire responds = has_response && !stall[0] && (!bvalid || bready === 1'b1);

`ifdef KERF_LINT  // as a top, it has nothing beside it
    kerf_bench_shared shared ();
`endif
    kerf_bench_store #(.NAME(NAME), .WIDTH(WIDTH)) store (.seed(is_shared ? seed : seed + 65537 * SALT));
    kerf_bench_bursts #(.WIDTH(WIDTH)) bursts (
        .clk, .requested(arvalid && arready), .request_id(arid), .request_addr(araddr), .request_len(arlen),
        .request_size(arsize), .request_burst(arburst), .behind(reads_behind),
        .step(gives_data), .close(is_last), .valid(has_read), .id(read_id), .address(read_address), .last(is_last)
    );
    /* verilator lint_off PINCONNECTEMPTY */
    kerf_bench_queue #(.WIDTH(32)) responses (
        .clk, .push(write_valid && write_last), .word(write_id),
        .pop(responds), .valid(has_response), .head(response_id), .behind()
    );

    assign moved = gives_data || responds;

    always @(posedge clk) begin
        arready <= run && !stall[1] && reads_behind < ROOM;
        awready <= run && !stall[0] && write_bursts_behind < ROOM;
        wready <= run && !stall[1] && write_beats_behind < ROOM;
        rvalid <= gives_data || rvalid && rready !== 1'b1;
        bvalid <= responds || bvalid && bready !== 1'b1;
        if (gives_data) begin
            {rid, rlast} <= {read_id, is_last};
            reads <= reads + 1;
        end
        if (responds) bid <= response_id;
        if (report) $fdisplay(log, "count %0s_reads %0d", NAME, reads);
    end

    always @(posedge clk) begin : access
        reg [WIDTH-1:0] word;
        integer part;
        store.renew(generation);
        if (!run) shared.load();
        if (gives_data) begin
            word = store.read(read_address);
            for (part = 0; is_shared && part < parts; part = part + 1)
                word[PART*part+:PART] = PART'(shared.over(read_address * BYTES + 8 * part, 64'(word[PART*part+:PART])));
            rdata <= word;
        end
        if (write_valid && !is_shared) store.write(write_address, write_strobes, write_data);
        for (part = 0; write_valid && is_shared && part < parts; part = part + 1)
            shared.write(write_address * BYTES + 8 * part, 8'(write_strobes[PART/8*part+:PART/8]), 64'(write_data[PART*part+:PART]));
    end
endmodule
