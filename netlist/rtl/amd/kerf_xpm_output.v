// The LATENCY registers between a memory's `word` and its output. `enable` loads the first, and moves down the row
// with the word. With two or more, the last is loaded by `last_enable` instead. The reset reaches only the last.
/* verilator lint_off UNUSED */
/* verilator lint_off WIDTH */
module kerf_xpm_output #(
    parameter WIDTH = 1, LATENCY = 1, IS_RESET_ASYNC = 0,
    parameter ALL_START_CLEARED = 0,  // Else only the last starts at the reset's value, and the others at 0.
    parameter RESET_VALUE = "0"  // In hexadecimal digits.
) (
    input  wire clk, rst, enable, last_enable,
    input  wire [WIDTH-1:0] word,
    output wire [WIDTH-1:0] q
);
    localparam DIGITS = (WIDTH + 3) / 4;

    function [4*DIGITS-1:0] number(input [8*DIGITS-1:0] text);
        integer at;
        for (at = 0; at < DIGITS; at = at + 1) number[4*at+:4] = text[8*at+:4] + (text[8*at+6] ? 4'd9 : 4'd0);
    endfunction

    localparam [WIDTH-1:0] CLEARED = number(RESET_VALUE);

    genvar stage;
    generate
        if (LATENCY == 0) begin : none
            assign q = word;
        end else begin : some
            wire [LATENCY*WIDTH-1:0] words;
            wire [LATENCY-1:0] moves;
            assign words[WIDTH-1:0] = word;
            assign moves[0] = enable;
            for (stage = 1; stage < LATENCY; stage = stage + 1) begin : early
                reg [WIDTH-1:0] held = ALL_START_CLEARED ? CLEARED : 0;
                reg is_new = 0;
                always @(posedge clk) begin
                    if (moves[stage-1]) held <= words[(stage-1)*WIDTH+:WIDTH];
                    is_new <= moves[stage-1];
                end
                assign words[stage*WIDTH+:WIDTH] = held;
                assign moves[stage] = is_new;
            end

            reg [WIDTH-1:0] last = CLEARED;
            wire loads = LATENCY == 1 ? enable : last_enable;
            if (IS_RESET_ASYNC) begin : at_once
                always @(posedge clk or posedge rst)
                    if (rst) last <= CLEARED;
                    else if (loads) last <= words[(LATENCY-1)*WIDTH+:WIDTH];
            end else begin : at_edge
                always @(posedge clk)
                    if (rst) last <= CLEARED;
                    else if (loads) last <= words[(LATENCY-1)*WIDTH+:WIDTH];
            end
            assign q = last;
        end
    endgenerate
endmodule
