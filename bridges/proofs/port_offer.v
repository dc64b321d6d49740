// A gated design numbers the words of an output, and holds each until it sees a ready. The port gets each once and in
// order, and its valid stays high until it does, whenever the ports fire and whenever the design listens.
module proof #(
    parameter BITS = 2
) (
    input  wire fire,
    input  wire listening,
    input  wire has_word,
    input  wire port_ready,
    output wire reached
);
    wire            clk = 1'b1, clear = 1'b0;
    wire            ready, port_valid, is_broken;
    wire [BITS-1:0] shown;
    reg  [BITS-1:0] number = 0, expected = 0;
    reg             valid = 1'b0, was_waiting = 1'b0;

    wire moves = fire && valid && listening && ready;

    kerf_port_offer dut (.*);
    kerf_port_hold #(.WIDTH(BITS)) hold (.*, .is_open(fire), .value(number), .held(shown));

    always @(posedge clk) begin
        if (fire && (moves || !valid)) valid <= has_word;
        number <= number + moves;
        expected <= expected + (port_valid && port_ready);
        was_waiting <= port_valid && !port_ready;
    end

    always @* begin
        assert (!is_broken);
        if (was_waiting) assert (port_valid);
        if (port_valid) assert (shown == expected);
        assert (expected == number || valid && expected == number + 1'b1);
    end

    assign reached = expected == 2 && number == 1 && !fire;
endmodule
