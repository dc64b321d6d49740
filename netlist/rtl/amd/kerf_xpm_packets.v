// When an xpm_fifo_axis in packet mode may give words: while it holds the end of a packet, and once it is nearly full.
/* verilator lint_off UNUSED */
/* verilator lint_off WIDTH */
module kerf_xpm_packets #(
    parameter BITS = 4, IS_ASYNC = 0, STAGES = 2, LAG = 0
) (
    input  wire wr_clk, wr_reset, end_enters, almost_full,
    input  wire rd_clk, rd_reset, end_leaves, has_word,
    output reg  is_open = 0
);
    reg [BITS:0] entered = 0, left = 0, held = 0;
    wire [BITS:0] seen;
    wire is_crowded;

    always @(posedge wr_clk) entered <= wr_reset ? 0 : entered + end_enters;
    generate
        if (IS_ASYNC) begin : two_clocks
            reg [BITS:0] sent = 0;
            always @(posedge wr_clk) sent <= entered;
            kerf_xpm_delay #(.WIDTH(BITS + 1), .STAGES(STAGES + 1 + LAG)) count (.clk(rd_clk), .d(sent), .q(seen));
            kerf_xpm_delay #(.STAGES(STAGES)) flag (.clk(rd_clk), .d(almost_full), .q(is_crowded));
        end else begin : one_clock
            assign seen = entered;
            assign is_crowded = almost_full;
        end
    endgenerate

    wire [BITS:0] held_next = seen - left - end_leaves;
    always @(posedge rd_clk)
        if (IS_ASYNC ? rd_reset : wr_reset) {left, held, is_open} <= 0;
        else begin
            left <= left + end_leaves;
            held <= held_next;
            if (end_leaves && held == 1 && (IS_ASYNC || held_next == 0)) is_open <= 0;
            else if (held != 0 || is_crowded && has_word) is_open <= 1;
        end
endmodule
