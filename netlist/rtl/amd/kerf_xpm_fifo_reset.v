// The resets of the two sides of an XPM FIFO, after `rst` and after power-up. On one clock they last three cycles
// longer than `rst`. On two, the writer asks the reader to reset and waits until that has begun and ended, twice over.
/* verilator lint_off UNUSED */
module kerf_xpm_fifo_reset #(
    parameter IS_ASYNC = 0, STAGES = 2
) (
    input  wire wr_clk, rd_clk, rst,
    output wire wr_reset, rd_reset
);
    reg [1:0] awake = 0;
    always @(posedge wr_clk) awake <= {awake[0], 1'b1};
    wire begins = rst || !awake[1];

    generate
        if (IS_ASYNC) begin : two_clocks
            // Steps 1 and 5 wait for the answer to rise, and 2 and 6 for it to fall. Step 0 is rest.
            reg [2:0] step = 0;
            reg asks = 0, is_busy = 0, was_asked = 0, answers = 0;
            wire is_asked, is_answered;
            wire goes_on = step[1:0] == 1 ? is_answered : step[1:0] == 2 ? !is_answered : step != 0;
            always @(posedge wr_clk) begin
                step <= begins ? 3'd1 : step + {2'd0, goes_on};
                asks <= step == 0 ? begins : step == 1 || step == 4 || step == 5;
                is_busy <= begins || step != 0;
            end
            kerf_xpm_delay #(.STAGES(STAGES)) forth (.clk(rd_clk), .d(asks), .q(is_asked));
            always @(posedge rd_clk) {was_asked, answers} <= {is_asked, is_asked || was_asked};
            kerf_xpm_delay #(.STAGES(STAGES)) back (.clk(wr_clk), .d(answers), .q(is_answered));
            assign wr_reset = is_busy;
            assign rd_reset = answers;
        end else begin : one_clock
            reg [2:0] left = 0;
            always @(posedge wr_clk) left <= begins ? 3'b111 : left >> 1;
            assign wr_reset = left[0];
            assign rd_reset = left[0];
        end
    endgenerate
endmodule
