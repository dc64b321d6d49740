`timescale 1ns / 1ps

// Steps through the beats of a burst. Both ends of a hop run one, and so agree on what each beat holds.
//
// A stream's words lie side by side in rows of SLOTS (a power of two, up to 16), and a row is cut into
// beats of BEAT bits. A burst is the beats that its words touch. A word keeps its place in the row
// however the bursts fall, so neither end needs a shifter.
//
// `open`, while not `busy`, starts a burst that ends when `total` words have been carried since the
// last wipe. Each `step` while `busy` passes beat number `beat` of the row that holds word `carried`,
// and completes the slots in `completes`. With WIDTH 0 a burst has no beats. BITS is 6 or more.
module kerf_cursor #(
    parameter WIDTH = 48,
    parameter BEAT  = 64,
    parameter SLOTS = 4,
    parameter BITS  = 9
) (
    input  wire             clk,
    input  wire             wipe,
    input  wire             open,
    input  wire [BITS-1:0]  total,
    input  wire             step,
    output reg              busy = 1'b0,
    output reg  [BITS-1:0]  goal = 0,
    output reg  [BITS-1:0]  carried = 0,
    output reg  [7:0]       beat = 0,
    output wire [SLOTS-1:0] completes
);
    localparam SPAN = WIDTH > 0 ? WIDTH : 1;
    localparam BEATS = (SLOTS * SPAN + BEAT - 1) / BEAT;
    localparam BEAT_MASK = (1 << $clog2(BEATS)) - 1;
    localparam LAST_BEAT = BEATS - 1;
    localparam SLOT_MASK = SLOTS - 1;

    // For each slot, the beat in which it begins; for each beat, how many slots end in it or earlier.
    wire [8*SLOTS-1:0] first_beats;
    wire [8*BEATS-1:0] slots_ended;

    genvar i;
    generate
        for (i = 0; i < SLOTS; i = i + 1) begin : each_slot
            localparam FIRST = i * SPAN / BEAT;
            assign first_beats[8*i+:8] = FIRST[7:0];
        end
        for (i = 0; i < BEATS; i = i + 1) begin : each_beat
            localparam ENDED = i == LAST_BEAT ? SLOTS : (i + 1) * BEAT / SPAN;
            assign slots_ended[8*i+:8] = ENDED[7:0];
        end
    endgenerate

    wire [4:0]      slot = carried[4:0] & SLOT_MASK[4:0];
    wire [4:0]      in_beat = slots_ended[8*beat+:5] - slot;
    wire [BITS-1:0] left = goal - carried;
    wire            last = left <= {{(BITS - 5) {1'b0}}, in_beat};
    wire [4:0]      gain = last ? left[4:0] : in_beat;

    assign completes = ~({SLOTS{1'b1}} << gain) << slot;

    wire active = wipe || open || (busy && step);

    always @(posedge clk)
        if (active) begin
            if (wipe) begin
                busy <= 1'b0;
                goal <= 0;
                carried <= 0;
            end else if (open) begin
                goal <= total;
                beat <= first_beats[8*slot+:8] & BEAT_MASK[7:0];
                if (WIDTH > 0) busy <= 1'b1;
                else carried <= total;
            end else begin
                busy <= !last;
                carried <= carried + {{(BITS - 5) {1'b0}}, gain};
                beat <= beat == LAST_BEAT[7:0] ? 8'd0 : (beat + 8'd1) & BEAT_MASK[7:0];
            end
        end
endmodule
