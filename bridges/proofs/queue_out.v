// A design numbers the words of an output, and gives one only for a token. The FIFO never overflows, the port gets each word once and
// in order, and the output is drained only when the port has all that the design has given, this cycle's word included.
module proof (
    input  wire may,
    input  wire may_step,
    input  wire offer,
    input  wire has_next,
    input  wire port_ready,
    output wire reached
);
    wire       clk = 1'b1, clear = 1'b0;
    wire       entry_valid, exit_ready, port_valid, token_valid, has_token, takes_token, has_given, is_drained, has_room;
    wire [1:0] count;
    wire [3:0] words;
    reg  [1:0] number = 0, expected = 0, tokens = 0;
    reg        has_word = 1'b0;

    wire gives = has_word && has_room;
    wire step  = may_step && has_given && has_token;

    kerf_queue_outlet #(.DEPTH(2)) outlet (
        .*, .is_closed(1'b0), .entry_ready(1'b1), .exit_valid(count != 0), .token_ready(1'b1), .is_settled(has_given)
    );
    queue #(.WIDTH(2)) fifo (.*, .push(entry_valid), .data(number), .pop(count != 0 && exit_ready));
    kerf_queue_head #(.WIDTH(1), .FLUSHES(0)) head (
        .*, .reset(1'b0), .is_hosts_turn(1'b1), .in_valid(tokens != 0), .in_ready(takes_token), .in_data(1'b0),
        .valid(has_room), .ready(has_word), .data(), .is_settled(has_token), .is_flushing()
    );

    always @(posedge clk) begin
        tokens <= tokens + token_valid - takes_token;
        if (step && (gives || !has_word)) {has_word, number} <= {has_next, number + gives};
        expected <= expected + (port_valid && port_ready);
    end

    always @* begin
        if (port_valid) assert (words[1:0] == expected);
        if (is_drained) assert (expected == number + gives);
    end

    assign reached = expected == 3;
endmodule
