`timescale 1ns / 1ps

// The memory behind an AXI4 master. It has room for 16 bursts each way, and answers them in order. Its writes come
// paired from kerf_bench_axi_writes, and a response follows only once the last beat is stored.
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

    wire        has_read, is_last, has_response;
    wire [31:0] reads_behind, read_id, response_id;
    wire [63:0] read_address;
    reg  [63:0] reads = 0;

    wire gives_data = has_read && !stall[0] && (!rvalid || rready === 1'b1);
    wire responds = has_response && !stall[0] && (!bvalid || bready === 1'b1);

    kerf_bench_store #(.NAME(NAME), .SALT(SALT), .WIDTH(WIDTH)) store (.seed);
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
        store.renew(generation);
        arready <= run && !stall[1] && reads_behind < ROOM;
        awready <= run && !stall[0] && write_bursts_behind < ROOM;
        wready <= run && !stall[1] && write_beats_behind < ROOM;
        rvalid <= gives_data || rvalid && rready !== 1'b1;
        bvalid <= responds || bvalid && bready !== 1'b1;
        if (gives_data) begin
            {rid, rlast} <= {read_id, is_last};
            rdata <= store.read(read_address);
            reads <= reads + 1;
        end
        if (responds) bid <= response_id;
        if (write_valid) store.write(write_address, write_strobes, write_data);
        if (report) $fdisplay(log, "count %0s_reads %0d", NAME, reads);
    end
endmodule
