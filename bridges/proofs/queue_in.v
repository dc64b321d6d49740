// An input numbers its words from each reset. The design sees each once and in order, and none from before the reset, whoever makes
// the offers and however late the words come to the head of the queue.
module proof (
    input  wire port_valid,
    input  wire has_come,
    input  wire may_step,
    input  wire resets,
    input  wire is_hosts_turn,
    input  wire other_offer,
    input  wire takes,
    output wire reached
);
    wire       clk = 1'b1, clear = 1'b0;
    wire       port_ready, pushes, pops, is_holding, valid, is_settled, is_flushing;
    wire [1:0] count, data;
    wire [3:0] words;
    reg  [1:0] number = 0, expected = 0;
    reg        was_reset = 1'b0;

    wire shows = count != 0 && has_come;
    wire offer = is_hosts_turn ? shows || is_flushing && is_holding : other_offer;
    wire step  = may_step && is_settled;
    wire reset = resets && step;

    kerf_queue_inlet #(.DEPTH(2)) inlet (.*, .is_closed(reset || is_flushing), .valid(pushes), .ready(count < 2), .leaves(pops));
    queue #(.WIDTH(2)) pipe (.*, .push(pushes && count < 2), .data(number), .pop(pops));
    kerf_queue_head #(.WIDTH(2)) head (.*, .in_valid(shows), .in_ready(pops), .in_data(words[1:0]), .ready(takes));

    always @(posedge clk) begin
        number <= reset ? 2'd0 : number + (port_valid && port_ready);
        expected <= reset ? 2'd0 : expected + (step && valid && takes);
        if (reset && count != 0) was_reset <= 1'b1;
    end

    always @* if (valid) assert (data == expected && number != expected);

    assign reached = was_reset && expected == 2;
endmodule
