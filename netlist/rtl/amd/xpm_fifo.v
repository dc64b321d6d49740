// Kerf's models of AMD's FIFO macros, for simulation only. A FIFO never sleeps, and its ECC finds no error.

/* verilator lint_off DECLFILENAME */
/* verilator lint_off MULTITOP */
/* verilator lint_off UNUSED */
/* verilator lint_off WIDTH */
/* verilator lint_off PINMISSING */

module xpm_fifo_sync #(
    parameter integer FIFO_WRITE_DEPTH = 2048, WRITE_DATA_WIDTH = 32, READ_DATA_WIDTH = WRITE_DATA_WIDTH,
    parameter integer FIFO_READ_LATENCY = 1, FULL_RESET_VALUE = 0, PROG_FULL_THRESH = 10, PROG_EMPTY_THRESH = 10,
    parameter integer WR_DATA_COUNT_WIDTH = 1, RD_DATA_COUNT_WIDTH = 1,
    parameter READ_MODE = "std", USE_ADV_FEATURES = "0707", DOUT_RESET_VALUE = "0", ECC_MODE = "no_ecc",
    // These only steer synthesis and messages.
    parameter FIFO_MEMORY_TYPE = "auto", WAKEUP_TIME = 0, EN_SIM_ASSERT_ERR = "warning",
    parameter integer SIM_ASSERT_CHK = 0, CASCADE_HEIGHT = 0
) (
    input  wire sleep, rst, wr_clk, wr_en,
    input  wire [WRITE_DATA_WIDTH-1:0] din,
    output wire full, prog_full,
    output wire [WR_DATA_COUNT_WIDTH-1:0] wr_data_count,
    output wire overflow, wr_rst_busy, almost_full, wr_ack,
    input  wire rd_en,
    output wire [READ_DATA_WIDTH-1:0] dout,
    output wire empty, prog_empty,
    output wire [RD_DATA_COUNT_WIDTH-1:0] rd_data_count,
    output wire underflow, rd_rst_busy, almost_empty, data_valid,
    input  wire injectsbiterr, injectdbiterr,
    output wire sbiterr, dbiterr
);
    kerf_xpm_fifo #(
        .DEPTH(FIFO_WRITE_DEPTH), .WRITE_WIDTH(WRITE_DATA_WIDTH), .READ_WIDTH(READ_DATA_WIDTH),
        .MODE(READ_MODE), .LATENCY(FIFO_READ_LATENCY), .ECC(ECC_MODE), .RESET_VALUE(DOUT_RESET_VALUE),
        .FULL_IN_RESET(FULL_RESET_VALUE), .FULL_AT(PROG_FULL_THRESH), .EMPTY_AT(PROG_EMPTY_THRESH),
        .WR_COUNT_WIDTH(WR_DATA_COUNT_WIDTH), .RD_COUNT_WIDTH(RD_DATA_COUNT_WIDTH), .FEATURES(USE_ADV_FEATURES)
    ) fifo (
        .rst(rst), .wr_clk(wr_clk), .wr_en(wr_en), .din(din), .full(full), .almost_full(almost_full), .prog_full(prog_full),
        .overflow(overflow), .wr_ack(wr_ack), .wr_rst_busy(wr_rst_busy), .wr_data_count(wr_data_count),
        .rd_clk(wr_clk), .rd_en(rd_en), .dout(dout), .empty(empty), .almost_empty(almost_empty), .prog_empty(prog_empty),
        .underflow(underflow), .data_valid(data_valid), .rd_rst_busy(rd_rst_busy), .rd_data_count(rd_data_count)
    );
    assign {sbiterr, dbiterr} = 0;
endmodule

module xpm_fifo_async #(
    parameter integer FIFO_WRITE_DEPTH = 2048, WRITE_DATA_WIDTH = 32, READ_DATA_WIDTH = WRITE_DATA_WIDTH,
    parameter integer FIFO_READ_LATENCY = 1, FULL_RESET_VALUE = 0, PROG_FULL_THRESH = 10, PROG_EMPTY_THRESH = 10,
    parameter integer WR_DATA_COUNT_WIDTH = 1, RD_DATA_COUNT_WIDTH = 1, RELATED_CLOCKS = 0, CDC_SYNC_STAGES = 2,
    parameter READ_MODE = "std", USE_ADV_FEATURES = "0707", DOUT_RESET_VALUE = "0", ECC_MODE = "no_ecc",
    // These only steer synthesis and messages.
    parameter FIFO_MEMORY_TYPE = "auto", WAKEUP_TIME = 0, EN_SIM_ASSERT_ERR = "warning",
    parameter integer SIM_ASSERT_CHK = 0, CASCADE_HEIGHT = 0
) (
    input  wire sleep, rst, wr_clk, wr_en,
    input  wire [WRITE_DATA_WIDTH-1:0] din,
    output wire full, prog_full,
    output wire [WR_DATA_COUNT_WIDTH-1:0] wr_data_count,
    output wire overflow, wr_rst_busy, almost_full, wr_ack,
    input  wire rd_clk, rd_en,
    output wire [READ_DATA_WIDTH-1:0] dout,
    output wire empty, prog_empty,
    output wire [RD_DATA_COUNT_WIDTH-1:0] rd_data_count,
    output wire underflow, rd_rst_busy, almost_empty, data_valid,
    input  wire injectsbiterr, injectdbiterr,
    output wire sbiterr, dbiterr
);
    kerf_xpm_fifo #(
        .DEPTH(FIFO_WRITE_DEPTH), .WRITE_WIDTH(WRITE_DATA_WIDTH), .READ_WIDTH(READ_DATA_WIDTH),
        .IS_ASYNC(1), .IS_RELATED(RELATED_CLOCKS), .STAGES(CDC_SYNC_STAGES),
        .MODE(READ_MODE), .LATENCY(FIFO_READ_LATENCY), .ECC(ECC_MODE), .RESET_VALUE(DOUT_RESET_VALUE),
        .FULL_IN_RESET(FULL_RESET_VALUE), .FULL_AT(PROG_FULL_THRESH), .EMPTY_AT(PROG_EMPTY_THRESH),
        .WR_COUNT_WIDTH(WR_DATA_COUNT_WIDTH), .RD_COUNT_WIDTH(RD_DATA_COUNT_WIDTH), .FEATURES(USE_ADV_FEATURES)
    ) fifo (
        .rst(rst), .wr_clk(wr_clk), .wr_en(wr_en), .din(din), .full(full), .almost_full(almost_full), .prog_full(prog_full),
        .overflow(overflow), .wr_ack(wr_ack), .wr_rst_busy(wr_rst_busy), .wr_data_count(wr_data_count),
        .rd_clk(rd_clk), .rd_en(rd_en), .dout(dout), .empty(empty), .almost_empty(almost_empty), .prog_empty(prog_empty),
        .underflow(underflow), .data_valid(data_valid), .rd_rst_busy(rd_rst_busy), .rd_data_count(rd_data_count)
    );
    assign {sbiterr, dbiterr} = 0;
endmodule

// The reset passes a synchroniser first, so it acts some cycles late.
module xpm_fifo_axis #(
    parameter integer FIFO_DEPTH = 2048, TDATA_WIDTH = 32, TID_WIDTH = 1, TDEST_WIDTH = 1, TUSER_WIDTH = 1,
    parameter integer PROG_FULL_THRESH = 10, PROG_EMPTY_THRESH = 10, WR_DATA_COUNT_WIDTH = 1, RD_DATA_COUNT_WIDTH = 1,
    parameter integer RELATED_CLOCKS = 0, CDC_SYNC_STAGES = 2,
    parameter CLOCKING_MODE = "common_clock", PACKET_FIFO = "false", USE_ADV_FEATURES = "1000", ECC_MODE = "no_ecc",
    // These only steer synthesis and messages.
    parameter FIFO_MEMORY_TYPE = "auto", EN_SIM_ASSERT_ERR = "warning",
    parameter integer SIM_ASSERT_CHK = 0, CASCADE_HEIGHT = 0
) (
    input  wire s_aresetn, s_aclk, m_aclk, s_axis_tvalid,
    output wire s_axis_tready,
    input  wire [TDATA_WIDTH-1:0] s_axis_tdata,
    input  wire [TDATA_WIDTH/8-1:0] s_axis_tstrb, s_axis_tkeep,
    input  wire s_axis_tlast,
    input  wire [TID_WIDTH-1:0] s_axis_tid,
    input  wire [TDEST_WIDTH-1:0] s_axis_tdest,
    input  wire [TUSER_WIDTH-1:0] s_axis_tuser,
    output wire m_axis_tvalid,
    input  wire m_axis_tready,
    output wire [TDATA_WIDTH-1:0] m_axis_tdata,
    output wire [TDATA_WIDTH/8-1:0] m_axis_tstrb, m_axis_tkeep,
    output wire m_axis_tlast,
    output wire [TID_WIDTH-1:0] m_axis_tid,
    output wire [TDEST_WIDTH-1:0] m_axis_tdest,
    output wire [TUSER_WIDTH-1:0] m_axis_tuser,
    output wire prog_full_axis,
    output wire [WR_DATA_COUNT_WIDTH-1:0] wr_data_count_axis,
    output wire almost_full_axis, prog_empty_axis,
    output wire [RD_DATA_COUNT_WIDTH-1:0] rd_data_count_axis,
    output wire almost_empty_axis,
    input  wire injectsbiterr_axis, injectdbiterr_axis,
    output wire sbiterr_axis, dbiterr_axis
);
    localparam IS_ASYNC = CLOCKING_MODE == "independent_clock" || CLOCKING_MODE == "INDEPENDENT_CLOCK"
        || CLOCKING_MODE == "independent" || CLOCKING_MODE == "INDEPENDENT";
    localparam HAS_PACKETS = PACKET_FIFO == "true";
    localparam WIDTH = TDATA_WIDTH + TDATA_WIDTH / 8 * 2 + TID_WIDTH + TDEST_WIDTH + TUSER_WIDTH + 1;
    localparam [31:0] FEATURES = USE_ADV_FEATURES;
    localparam [3:0] FIRST_DIGIT = FEATURES[27:24] + (FEATURES[30] ? 4'd9 : 4'd0);

    wire [WIDTH-1:0] din = {s_axis_tlast, s_axis_tuser, s_axis_tdest, s_axis_tid, s_axis_tkeep, s_axis_tstrb, s_axis_tdata};
    wire [WIDTH-1:0] dout;
    wire rd_clk, rst, full, has_word, rd_reset, is_open;

    initial if (FIRST_DIGIT[3]) $fatal(1, "%m: Kerf has no model of USE_ADV_FEATURES %0s", FEATURES);

    generate
        if (IS_ASYNC) begin : two_clocks
            assign rd_clk = m_aclk;
        end else begin : one_clock
            assign rd_clk = s_aclk;
        end
        if (HAS_PACKETS) begin : packets
            kerf_xpm_packets #(
                .BITS($clog2(FIFO_DEPTH)), .IS_ASYNC(IS_ASYNC), .STAGES(CDC_SYNC_STAGES), .LAG(FIRST_DIGIT[1] ? 3 : 0)
            ) gate (
                .wr_clk(s_aclk), .wr_reset(rst), .end_enters(s_axis_tvalid && s_axis_tready && s_axis_tlast),
                .almost_full(almost_full_axis), .rd_clk(rd_clk), .rd_reset(rd_reset),
                .end_leaves(m_axis_tvalid && m_axis_tready && m_axis_tlast), .has_word(has_word), .is_open(is_open)
            );
        end else begin : words
            assign is_open = 1;
        end
    endgenerate

    kerf_xpm_delay #(.STAGES(IS_ASYNC ? CDC_SYNC_STAGES : 4)) reset (.clk(s_aclk), .d(!s_aresetn), .q(rst));
    kerf_xpm_fifo #(
        .DEPTH(FIFO_DEPTH), .WRITE_WIDTH(WIDTH), .READ_WIDTH(WIDTH), .IS_ASYNC(IS_ASYNC), .IS_RELATED(RELATED_CLOCKS),
        .STAGES(CDC_SYNC_STAGES), .MODE("fwft"), .ECC(ECC_MODE), .FULL_IN_RESET(1), .FULL_AT(PROG_FULL_THRESH),
        .EMPTY_AT(PROG_EMPTY_THRESH), .WR_COUNT_WIDTH(WR_DATA_COUNT_WIDTH), .RD_COUNT_WIDTH(RD_DATA_COUNT_WIDTH),
        .FEATURES(FEATURES), .MORE_FEATURES(HAS_PACKETS ? 16'h1808 : 16'h1000)
    ) fifo (
        .rst(rst), .wr_clk(s_aclk), .wr_en(s_axis_tvalid), .din(din), .full(full), .almost_full(almost_full_axis),
        .prog_full(prog_full_axis), .wr_data_count(wr_data_count_axis), .rd_clk(rd_clk), .rd_en(m_axis_tvalid && m_axis_tready),
        .dout(dout), .almost_empty(almost_empty_axis), .prog_empty(prog_empty_axis), .data_valid(has_word),
        .rd_rst_busy(rd_reset), .rd_data_count(rd_data_count_axis)
    );
    assign {m_axis_tlast, m_axis_tuser, m_axis_tdest, m_axis_tid, m_axis_tkeep, m_axis_tstrb, m_axis_tdata} = dout;
    assign s_axis_tready = !full;
    assign m_axis_tvalid = has_word && is_open;
    assign {sbiterr_axis, dbiterr_axis} = 0;
endmodule
