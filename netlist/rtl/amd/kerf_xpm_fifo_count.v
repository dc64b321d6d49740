// Shows one side of an XPM FIFO the other side's count of words, in words of its own. On one clock that takes no
// time. On two it takes a register on this side, and before that a synchroniser unless the clocks are related.
/* verilator lint_off UNUSED */
/* verilator lint_off WIDTH */
module kerf_xpm_fifo_count #(
    parameter FROM = 5, TO = 5, IS_ASYNC = 0, IS_RELATED = 0, STAGES = 2
) (
    input  wire from_clk, clk, rst,
    input  wire [FROM:0] count,
    output wire [TO:0] seen
);
    wire [FROM+TO:0] scaled = count << TO;
    wire [TO:0] own = scaled >> FROM;

    generate
        if (IS_ASYNC) begin : two_clocks
            wire [TO:0] sent, arrived;
            reg [TO:0] held = 0;
            kerf_xpm_delay #(.WIDTH(TO + 1), .STAGES(IS_RELATED ? 0 : 1)) source (.clk(from_clk), .d(own), .q(sent));
            kerf_xpm_delay #(.WIDTH(TO + 1), .STAGES(IS_RELATED ? 0 : STAGES)) crossing (.clk(clk), .d(sent), .q(arrived));
            always @(posedge clk) held <= rst ? 0 : arrived;
            assign seen = held;
        end else begin : one_clock
            assign seen = own;
        end
    endgenerate
endmodule
