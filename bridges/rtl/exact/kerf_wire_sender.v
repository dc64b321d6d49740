`timescale 1ns / 1ps

// Sends the value that some wires have in each design cycle, as soon as it `is_wanted`.
//
// A word is {lanes, repeats, wires}: a value, the further cycles for which it stood, and the lanes that changed with it.
// A lane is a kerf_lane_sender with more of the same wires. A word leaves when the value changes, when `repeats` is
// full, or when a clock cycle passes with no design cycle.
//
// `will_be_ready` says that the value will have been sent by the end of the next cycle, if it is wanted by then.
module kerf_wire_sender #(
    parameter WIDTH       = 8,
    parameter LANES       = 1,
    parameter REPEAT_BITS = 4
) (
    input  wire                               clk,
    input  wire                               clear,
    input  wire                               step,
    input  wire                               is_wanted,
    input  wire [WIDTH-1:0]                   wires,
    input  wire [LANES-1:0]                   lanes_differ,
    input  wire [LANES-1:0]                   lanes_have_room,
    input  wire [LANES-1:0]                   lanes_keep_room,
    output wire                               sends,
    output wire                               will_be_ready,
    output wire                               out_valid,
    input  wire                               out_ready,
    output wire [LANES+REPEAT_BITS+WIDTH-1:0] out_data
);
    reg [WIDTH-1:0]                   last = 0;
    reg [REPEAT_BITS-1:0]             repeats = 0;
    reg [LANES-1:0]                   changed = 0;
    reg [LANES+REPEAT_BITS+WIDTH-1:0] spare = 0;
    reg                               is_full = 1'b0, has_spare = 1'b0;

    wire has_sent;
    wire differs = wires !== last || lanes_differ != 0;
    wire merges  = sends && is_full && !differs && !(&repeats);
    wire leaves  = is_full && !has_spare && !merges;
    wire stalls  = out_valid && !out_ready;

    kerf_once once (
        .clk(clk), .clear(clear), .step(step),
        .may(is_wanted && !has_spare && &lanes_have_room), .fires(sends), .has_fired(has_sent)
    );

    assign out_valid     = has_spare || leaves;
    assign out_data      = has_spare ? spare : {changed, repeats, last};
    assign will_be_ready = (sends || has_sent) && !step || !stalls && &lanes_keep_room;

    always @(posedge clk) begin
        if (merges) repeats <= repeats + 1'b1;
        else if (sends) {changed, repeats, last} <= {lanes_differ, {REPEAT_BITS{1'b0}}, wires};
        if (leaves && !out_ready) spare <= out_data;
        is_full <= !clear && (sends || is_full && !leaves);
        has_spare <= !clear && stalls;
    end
endmodule
