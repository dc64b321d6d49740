`timescale 1ns / 1ps

// The sending end of one stream on one hop: an asynchronous FIFO of BUFFER words from the design's
// clock to the link's, which offers its words to a kerf_endpoint as bursts.
//
// The handshake is that of kerf_inlet. A burst is all the words that are waiting, up to BURST, for
// which the kerf_receiver of DEPTH words has room. No word waits for company.
//
// WIDTH, BEAT and SLOTS are as in kerf_cursor and, like DEPTH and BITS, the same at both ends. BUFFER
// and DEPTH are powers of two below 2**BITS; BUFFER and BURST are multiples of SLOTS.
module kerf_sender #(
    parameter WIDTH  = 32,
    parameter DEPTH  = 256,
    parameter BEAT   = 64,
    parameter SLOTS  = 2,
    parameter BITS   = 9,
    parameter BUFFER = 128,
    parameter BURST  = 96
) (
    input  wire                               clk,
    input  wire                               clear,
    input  wire                               wipe,
    input  wire                               in_valid,
    output wire                               in_ready,
    input  wire [(WIDTH > 0 ? WIDTH : 1)-1:0] in_data,

    input  wire                               link_clk,
    input  wire                               link_wipe,
    output reg                                request = 1'b0,  // high until `open`, then low for a cycle
    output wire [17:0]                        total,           // words sent once this burst has gone
    input  wire                               open,
    output wire                               busy,
    output wire [BEAT-1:0]                    beat,
    input  wire                               step,
    input  wire                               credit,
    // verilator lint_off UNUSEDSIGNAL
    input  wire [17:0]                        credit_total     // words freed; only BITS bits count
    // verilator lint_on UNUSEDSIGNAL
);
    localparam SLOT_BITS = $clog2(SLOTS);
    localparam SLOT_MASK = SLOTS - 1;
    localparam BUFFER_BITS = $clog2(BUFFER);
    localparam BEATS = (SLOTS * WIDTH + BEAT - 1) / BEAT;

    // A test bench writes this by its hierarchical name.
    reg stall = 1'b0;

    wire [BITS-1:0] written, written_synced, goal, carried, carried_synced;
    wire [7:0]      beat_index;
    reg  [BITS-1:0] offer = 0;
    reg  [BITS-1:0] limit = DEPTH[BITS-1:0];

    kerf_inlet #(.BITS(BITS), .CAPACITY(BUFFER)) inlet (
        .clk(clk), .clear(clear), .wipe(wipe), .stall(stall),
        .valid(in_valid), .ready(in_ready), .freed(carried_synced), .written(written)
    );
    kerf_count_crossing #(.BITS(BITS)) written_crossing (
        .from_clk(clk), .from_wipe(wipe), .from_count(written),
        .to_clk(link_clk), .to_wipe(link_wipe), .to_count(written_synced)
    );
    kerf_count_crossing #(.BITS(BITS)) carried_crossing (
        .from_clk(link_clk), .from_wipe(link_wipe), .from_count(carried),
        .to_clk(clk), .to_wipe(wipe), .to_count(carried_synced)
    );
    // Whole beats are sent, so the slots that each one completes do not matter here.
    // verilator lint_off PINCONNECTEMPTY
    kerf_cursor #(.WIDTH(WIDTH), .BEAT(BEAT), .SLOTS(SLOTS), .BITS(BITS)) cursor (
        .clk(link_clk), .wipe(link_wipe), .open(open), .total(offer), .step(step),
        .busy(busy), .goal(goal), .carried(carried), .beat(beat_index), .completes()
    );
    // verilator lint_on PINCONNECTEMPTY

    wire [BITS-1:0] waiting = written_synced - goal;
    wire [BITS-1:0] room = limit - goal;
    wire [BITS-1:0] allowed = waiting < room ? waiting : room;
    // The longest burst ends with a row, so that the next one sends no beat twice.
    wire [BITS-1:0] longest = BURST[BITS-1:0] - (goal & SLOT_MASK[BITS-1:0]);
    wire            active = link_wipe || credit || allowed != 0;

    always @(posedge link_clk)
        if (active) begin
            if (link_wipe) begin
                request <= 1'b0;
                limit <= DEPTH[BITS-1:0];
            end else begin
                request <= !open && allowed != 0;
                offer <= goal + (allowed < longest ? allowed : longest);
                if (credit) limit <= credit_total[BITS-1:0] + DEPTH[BITS-1:0];
            end
        end

    assign total = {{(18 - BITS) {1'b0}}, offer};

    genvar i;
    generate
        if (WIDTH > 0) begin : payload
            wire [BEATS*BEAT-1:0] row;

            for (i = 0; i < SLOTS; i = i + 1) begin : bank
                reg  [WIDTH-1:0] words[0:BUFFER/SLOTS-1];
                wire             write = in_valid && in_ready && (written & SLOT_MASK[BITS-1:0]) == i;

                always @(posedge clk) if (write) words[written[BUFFER_BITS-1:SLOT_BITS]] <= in_data;

                assign row[i*WIDTH+:WIDTH] = words[carried[BUFFER_BITS-1:SLOT_BITS]];
            end
            if (BEATS * BEAT > SLOTS * WIDTH) begin : padding
                assign row[BEATS*BEAT-1:SLOTS*WIDTH] = 0;
            end

            kerf_select #(.WIDTH(BEAT), .COUNT(BEATS), .BITS(8)) slice (
                .choices(row), .index(beat_index), .chosen(beat)
            );
        end else begin : no_payload
            assign beat = 0;
        end
    endgenerate
endmodule
