// A design makes any reads and writes on both ports of a RAM, which anything may write between its calls. Each read that needs the copy
// gets from it what the RAM held, and so does each that the host makes for real. The sweep never takes the RAM for a late one.
module proof (
    input  wire       may_step,
    input  wire       start,
    input  wire       ends,
    input  wire       is_needed,
    input  wire       may_skip,
    input  wire       may_pass,
    input  wire [1:0] enables,
    input  wire [1:0] wants_write,
    input  wire [1:0] addresses,
    input  wire [1:0] data,
    input  wire [1:0] refill,
    output wire       reached
);
    wire       clk = 1'b1, clear = 1'b0;
    wire       is_open, closes, may_write, has_swept, has_filled, word, ram_enable, ram_address, sends, takes, is_late;
    wire [1:0] count, sent, seen;
    wire [3:0] words;
    reg  [1:0] ram = 0, expected = 0, is_copied = 0;
    reg        ram_word = 1'b0, is_real = 1'b0;

    wire [1:0] writes = enables & wants_write & {!(wants_write[0] && addresses[0] == addresses[1]), 1'b1};
    wire       step   = may_step && may_write && has_swept && has_filled;
    wire       skips  = may_skip && is_needed && is_open;

    kerf_call_window window (.*);
    kerf_ram_sweep #(.WIDTH(1), .ADDRESS_BITS(1)) sweep (
        .*, .is_settled(has_swept), .enable(step && enables[0]), .ram_write(step && writes[0]),
        .out_valid(sends), .out_ready(count < 2), .out_data(sent)
    );
    queue #(.WIDTH(2)) pipe (.*, .push(sends && count < 2), .data(sent), .pop(takes));
    kerf_ram_copy #(.WIDTH(1), .ADDRESS_BITS(1)) copy (
        .*, .crossed(~expected), .words(seen), .is_settled(has_filled),
        .in_valid(count != 0 && may_pass), .in_ready(takes), .in_data(words[1:0])
    );

    always @(posedge clk) begin
        if (ram_enable) ram_word <= ram[ram_address];
        if (!is_open) ram <= refill;
        if (step && writes[0]) ram[addresses[0]] <= data[0];
        if (step && writes[1]) ram[addresses[1]] <= data[1];
        if (step && enables[0]) {expected[0], is_copied[0], is_real} <= {ram[addresses[0]], is_open && is_needed, !skips};
        if (step && enables[1]) {expected[1], is_copied[1]} <= {ram[addresses[1]], is_open && is_needed};
    end

    always @* begin
        assert (((seen ^ expected) & is_copied) == 0);
        if (is_real) assert (word == expected[0]);
        assert (!is_late);
    end

    assign reached = is_copied == 2'b11 && expected == 2'b10;
endmodule
