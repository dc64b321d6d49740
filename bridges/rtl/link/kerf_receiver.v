`timescale 1ns / 1ps

// The receiving end of one stream on one hop: an asynchronous FIFO of DEPTH words from the link's clock
// to the design's. It takes every beat that a kerf_endpoint gives it, as credits have reserved the room.
//
// The handshake is that of kerf_outlet. `out_data` is 0 after power-on and changes only when a word
// shows. A credit is due once CREDIT_STEP words (1 to DEPTH) have been freed and not reported.
//
// The other parameters are those of the stream's kerf_sender. DEPTH is at least 2 * SLOTS.
module kerf_receiver #(
    parameter WIDTH       = 32,
    parameter DEPTH       = 256,
    parameter BEAT        = 64,
    parameter SLOTS       = 2,
    parameter BITS        = 9,
    parameter CREDIT_STEP = 64
) (
    input  wire                               clk,
    input  wire                               clear,
    input  wire                               wipe,
    output wire                               out_valid,
    input  wire                               out_ready,
    output wire [(WIDTH > 0 ? WIDTH : 1)-1:0] out_data,

    input  wire                               link_clk,
    input  wire                               link_wipe,
    input  wire                               open,
    // verilator lint_off UNUSEDSIGNAL
    input  wire [17:0]                        total,         // only BITS bits count
    // verilator lint_on UNUSEDSIGNAL
    output wire                               busy,
    input  wire [BEAT-1:0]                    beat,
    input  wire                               step,
    output wire                               credit_due,
    output wire [17:0]                        credit_total,
    input  wire                               credit_sent
);
    localparam SLOT_BITS = $clog2(SLOTS);
    localparam SLOT_MASK = SLOTS - 1;
    localparam INDEX_BITS = SLOTS > 1 ? SLOT_BITS : 1;
    localparam DEPTH_BITS = $clog2(DEPTH);
    // The beats before the present one that a word can reach back into.
    localparam EARLIER = (WIDTH + BEAT - 1) / BEAT;

    // A test bench writes this by its hierarchical name.
    reg stall = 1'b0;

    wire [BITS-1:0]  carried, carried_synced, fetched, fetched_synced;
    wire [SLOTS-1:0] completes;
    wire             fetch;
    reg  [BITS-1:0]  reported = 0;

    // A slot's place in `window` is fixed, so the beat's number does not matter here.
    // verilator lint_off PINCONNECTEMPTY
    kerf_cursor #(.WIDTH(WIDTH), .BEAT(BEAT), .SLOTS(SLOTS), .BITS(BITS)) cursor (
        .clk(link_clk), .wipe(link_wipe), .open(open), .total(total[BITS-1:0]), .step(step),
        .busy(busy), .goal(), .carried(carried), .beat(), .completes(completes)
    );
    // verilator lint_on PINCONNECTEMPTY
    kerf_count_crossing #(.BITS(BITS)) carried_crossing (
        .from_clk(link_clk), .from_wipe(link_wipe), .from_count(carried),
        .to_clk(clk), .to_wipe(wipe), .to_count(carried_synced)
    );
    kerf_outlet #(.BITS(BITS)) outlet (
        .clk(clk), .clear(clear), .wipe(wipe), .stall(stall),
        .valid(out_valid), .ready(out_ready), .written(carried_synced), .fetch(fetch), .fetched(fetched)
    );
    kerf_count_crossing #(.BITS(BITS)) fetched_crossing (
        .from_clk(clk), .from_wipe(wipe), .from_count(fetched),
        .to_clk(link_clk), .to_wipe(link_wipe), .to_count(fetched_synced)
    );

    wire [BITS-1:0] unreported = fetched_synced - reported;

    assign credit_due = unreported >= CREDIT_STEP[BITS-1:0];
    assign credit_total = {{(18 - BITS) {1'b0}}, fetched_synced};

    always @(posedge link_clk)
        if (link_wipe) reported <= 0;
        else if (credit_sent) reported <= fetched_synced;

    genvar i;
    generate
        if (WIDTH > 0) begin : payload
            wire                        arrives = busy && step;
            reg  [EARLIER*BEAT-1:0]     earlier = 0;
            // Which bits of the oldest beat are read depends on how the words straddle the beats.
            // verilator lint_off UNUSEDSIGNAL
            wire [(EARLIER+1)*BEAT-1:0] window = {beat, earlier};
            // verilator lint_on UNUSEDSIGNAL
            wire [INDEX_BITS-1:0]       slot = fetched[INDEX_BITS-1:0] & SLOT_MASK[INDEX_BITS-1:0];
            reg  [INDEX_BITS-1:0]       shown = 0;
            wire [WIDTH-1:0]            row[0:SLOTS-1];

            always @(posedge link_clk) if (arrives) earlier <= window[(EARLIER+1)*BEAT-1:BEAT];

            always @(posedge clk) if (fetch) shown <= slot;

            for (i = 0; i < SLOTS; i = i + 1) begin : bank
                // Where the word begins in `window` when its last beat arrives.
                localparam START = i * WIDTH + (EARLIER - ((i + 1) * WIDTH - 1) / BEAT) * BEAT;

                kerf_ram #(.WIDTH(WIDTH), .ADDRESS_BITS(DEPTH_BITS - SLOT_BITS)) buffer (
                    .write_clk(link_clk), .write(arrives && completes[i]),
                    .write_address(carried[DEPTH_BITS-1:SLOT_BITS]), .write_data(window[START+:WIDTH]),
                    .read_clk(clk), .read(fetch && slot == i),
                    .read_address(fetched[DEPTH_BITS-1:SLOT_BITS]), .read_data(row[i])
                );
            end

            assign out_data = row[shown];
        end else begin : no_payload
            assign out_data = 1'b0;
        end
    endgenerate
endmodule
