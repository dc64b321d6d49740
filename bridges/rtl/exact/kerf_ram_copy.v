`timescale 1ns / 1ps

// A copy of a RAM outside the design, filled in each call by a kerf_ram_sweep and kept up to date by the design's own writes. Its
// two ports stand side by side, and the words that fill it share the second.
//
// A port's `words` come from the copy after a read for which it `is_needed`, and else are those that have `crossed` from the
// real RAM. Such a read, and any write, must wait until its address has been filled: till then this is not settled.
module kerf_ram_copy #(
    parameter WIDTH        = 8,
    parameter ADDRESS_BITS = 4
) (
    input  wire                      clk,
    input  wire                      clear,
    input  wire                      step,
    input  wire                      is_open,
    input  wire                      closes,
    input  wire                      is_needed,
    input  wire [1:0]                enables,
    input  wire [1:0]                writes,
    input  wire [2*ADDRESS_BITS-1:0] addresses,
    input  wire [2*WIDTH-1:0]        data,
    input  wire [2*WIDTH-1:0]        crossed,
    output wire [2*WIDTH-1:0]        words,
    output wire                      is_settled,
    input  wire                      in_valid,
    output wire                      in_ready,
    input  wire [WIDTH:0]            in_data
);
    /* verilator lint_off MULTIDRIVEN */
    reg [WIDTH-1:0] memory[0:(1<<ADDRESS_BITS)-1];
    /* verilator lint_on MULTIDRIVEN */
    reg [WIDTH-1:0]      first_word = 0, second_word = 0;
    reg [ADDRESS_BITS:0] filled = 0;
    reg [1:0]            is_own = 0;

    wire [ADDRESS_BITS-1:0] first = addresses[0+:ADDRESS_BITS], second = addresses[ADDRESS_BITS+:ADDRESS_BITS];

    wire [1:0] asks    = {enables[1] === 1'b1, enables[0] === 1'b1};
    wire [1:0] stores  = {writes[1] === 1'b1, writes[0] === 1'b1};
    wire [1:0] uses    = is_open ? asks & (stores | {2{is_needed}}) : 2'b00;
    wire [1:0] is_past = {({1'b0, second} >= filled) === 1'b1, ({1'b0, first} >= filled) === 1'b1};

    // What is left of the last call's words is dropped, and the next call's first word waits for that call.
    wire is_stale = filled == 0 && !in_data[WIDTH];
    wire may_fill = is_open && in_data[WIDTH] == (filled == 0) && !(step && (uses[1] || closes));
    wire fills    = in_valid && may_fill;

    wire [ADDRESS_BITS-1:0] shared = fills ? filled[ADDRESS_BITS-1:0] : second;

    assign in_ready   = in_valid && (is_stale || may_fill);
    assign is_settled = (uses & is_past) == 0 && (!closes || filled != 0);
    assign words      = {is_own[1] ? second_word : crossed[WIDTH+:WIDTH], is_own[0] ? first_word : crossed[0+:WIDTH]};

    always @(posedge clk)
        if (step && uses[0]) begin
            if (stores[0]) memory[first] <= data[0+:WIDTH];
            first_word <= memory[first];
        end

    always @(posedge clk) begin
        if (fills || step && uses[1] && stores[1]) memory[shared] <= fills ? in_data[WIDTH-1:0] : data[WIDTH+:WIDTH];
        if (step && uses[1]) second_word <= memory[shared];
    end

    always @(posedge clk) begin
        if (fills) filled <= filled + 1'b1;
        if (step && closes) filled <= 0;
        if (step) is_own <= is_own & ~asks | uses & {2{is_needed}};
        if (clear) {filled, is_own} <= 0;
    end
endmodule
