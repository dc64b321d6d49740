// Two islands, joined by one bundle that has a lane. In each design cycle the second sees the value that the first had,
// and neither steps too soon. One design cycle is marked at will, and followed. The pipes stall at will.
module proof #(
    parameter REPEAT_BITS = 1
) (
    input  wire [1:0] next_value,
    input  wire       source_is_fed,
    input  wire       sink_is_fed,
    input  wire [1:0] flows,
    input  wire       marks,
    output wire       reached
);
    localparam WORD = 2 + REPEAT_BITS;

    wire            clk = 1'b1, clear = 1'b0;
    wire            source_steps, sink_steps, sends, source_ready, sink_ready, has_value, takes;
    wire            differs, has_room, keeps_room, lane_valid, head_valid, head_taken, lane_word;
    wire [WORD-1:0] head_word;
    wire [1:0]      seen;
    reg  [1:0]      value = 0, marked = 0;
    reg  [WORD-1:0] head = 0;
    reg  [4:0]      in_flight = 0, ahead = 0;
    reg             has_inputs = 1'b0, has_head = 1'b0, has_lane = 1'b0, lane = 1'b0, is_marked = 1'b0, has_sent = 1'b0;

    // Each pipe holds one word.
    wire head_ready = !has_head && flows[0], lane_ready = !has_lane && flows[1];
    wire will_have_inputs = has_inputs && !source_steps || source_is_fed;

    kerf_island source (.*, .will_be_ready({will_have_inputs, source_ready}), .is_settled(1'b1), .step(source_steps));
    kerf_wire_sender #(.WIDTH(1), .LANES(1), .REPEAT_BITS(REPEAT_BITS)) sender (
        .*, .step(source_steps), .is_wanted(has_inputs), .wires(value[0]), .will_be_ready(source_ready),
        .lanes_differ(differs), .lanes_have_room(has_room), .lanes_keep_room(keeps_room),
        .out_valid(head_valid), .out_ready(head_ready), .out_data(head_word)
    );
    kerf_lane_sender #(.WIDTH(1)) lane_sender (
        .*, .wires(value[1]), .out_valid(lane_valid), .out_ready(lane_ready), .out_data(lane_word)
    );
    kerf_wire_receiver #(.WIDTH(1), .LANES(1), .REPEAT_BITS(REPEAT_BITS)) receiver (
        .*, .step(sink_steps), .is_wanted(1'b1), .stays_wanted(1'b1), .wires(seen[0]), .will_have_value(sink_ready),
        .in_valid(has_head), .in_ready(head_taken), .in_data(head), .lanes_valid(has_lane), .lanes_ready(takes)
    );
    kerf_lane_receiver #(.WIDTH(1)) lane_receiver (.*, .word(lane), .wires(seen[1]));
    kerf_island sink (.*, .will_be_ready({sink_is_fed, sink_ready}), .is_settled(1'b1), .step(sink_steps));

    always @(posedge clk) begin
        has_inputs <= will_have_inputs;
        has_sent <= (has_sent || sends) && !source_steps;
        if (source_steps || !has_inputs) value <= next_value;
        if (head_valid && head_ready) {has_head, head} <= {1'b1, head_word};
        else if (head_taken) has_head <= 1'b0;
        if (lane_valid && lane_ready) {has_lane, lane} <= {1'b1, lane_word};
        else if (takes) has_lane <= 1'b0;

        in_flight <= in_flight + sends - sink_steps;
        if (!is_marked) {is_marked, marked, ahead} <= {sends && marks, value, in_flight - sink_steps};
        else if (sink_steps) {is_marked, ahead} <= {ahead != 0, ahead - 5'd1};
    end

    always @* begin
        if (source_steps) assert (has_sent != sends);
        if (sink_steps) assert (has_value && in_flight != 0);
        if (sink_steps && is_marked && ahead == 0) assert (seen == marked);
    end

    assign reached = sink_steps && is_marked && ahead == 0 && marked == 2'b11 && in_flight > 3;
endmodule
