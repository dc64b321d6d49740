`timescale 1ns / 1ps

// Reads a RAM outside the design from address 0 up, once in each call, in the clock cycles in which the design leaves its port
// free. It sends each word as {is_first, word}, and keeps the design's own word for it. The design's read is left out if
// it `skips`.
//
// `may_write` is low while either of the design's ports would write a word that has yet to be read. A call sends at least
// one word before it `closes`. One word in 64 is read twice, and `is_late` says that the RAM did not answer in one cycle.
module kerf_ram_sweep #(
    parameter WIDTH        = 8,
    parameter ADDRESS_BITS = 4
) (
    input  wire                      clk,
    input  wire                      clear,
    input  wire                      step,
    input  wire                      is_open,
    input  wire                      closes,
    input  wire                      skips,
    input  wire [1:0]                writes,
    input  wire [2*ADDRESS_BITS-1:0] addresses,
    output wire                      may_write,
    output wire                      is_settled,
    input  wire                      enable,
    output wire [WIDTH-1:0]          word,
    output wire                      ram_enable,
    input  wire                      ram_write,
    output wire [ADDRESS_BITS-1:0]   ram_address,
    input  wire [WIDTH-1:0]          ram_word,
    output wire                      out_valid,
    input  wire                      out_ready,
    output wire [WIDTH:0]            out_data,
    output wire                      is_late
);
    reg [ADDRESS_BITS:0] swept = 0;
    reg [5:0]            turn = 0;
    reg [WIDTH-1:0]      kept = 0;
    reg [WIDTH:0]        spare = 0;
    reg                  is_designs = 1'b0, has_word = 1'b0, is_first = 1'b0, has_spare = 1'b0;
    reg                  is_unchecked = 1'b0, has_repeat = 1'b0;

    wire [ADDRESS_BITS-1:0] first = addresses[0+:ADDRESS_BITS], second = addresses[ADDRESS_BITS+:ADDRESS_BITS];

    wire is_taken = enable === 1'b1 && (writes[0] === 1'b1 || !skips);
    wire is_free  = !clear && is_open && !is_taken && ram_write !== 1'b1 && !(closes && swept != 0 && step);
    wire repeats  = is_free && is_unchecked && has_word && writes === 2'b00;
    wire reads    = is_free && !repeats && !swept[ADDRESS_BITS] && (out_ready || !out_valid);

    assign may_write = !is_open || (writes[0] && {1'b0, first} >= swept) !== 1'b1 && (writes[1] && {1'b0, second} >= swept) !== 1'b1;
    assign is_settled  = !closes || swept != 0;
    assign word        = is_designs ? ram_word : kept;
    assign ram_enable  = is_taken || reads || repeats;
    assign ram_address = reads ? swept[ADDRESS_BITS-1:0] : repeats ? swept[ADDRESS_BITS-1:0] - 1'b1 : first;
    assign out_valid   = has_word || has_spare;
    assign out_data    = has_word ? {is_first, ram_word} : spare;
    assign is_late     = has_repeat && (ram_word != spare[WIDTH-1:0]) === 1'b1;

    always @(posedge clk) begin
        if (reads) {swept, turn} <= {swept + 1'b1, turn + 1'b1};
        if (step && closes) {swept, turn} <= 0;
        if (has_word) spare <= out_data;
        {kept, is_designs} <= {word, is_taken};
        {has_word, is_first, has_spare} <= {reads, swept == 0, out_valid && !out_ready};
        {is_unchecked, has_repeat} <= {reads && turn == 6'd1 || is_unchecked && !repeats, repeats};
        if (clear) {swept, turn, has_word, has_spare} <= 0;
    end
endmodule
