// Kerf's models of AMD's clock-crossing macros, for simulation only. No register is ever metastable, so each is a
// chain of registers. They start as they do on an FPGA, whatever INIT_SYNC_FF says.

/* verilator lint_off DECLFILENAME */
/* verilator lint_off MULTITOP */
/* verilator lint_off UNUSED */
/* verilator lint_off WIDTH */
/* verilator lint_off PINMISSING */

module xpm_cdc_single #(
    parameter integer DEST_SYNC_FF = 4, INIT_SYNC_FF = 0, SIM_ASSERT_CHK = 0, SRC_INPUT_REG = 1, VERSION = 0
) (
    input  wire src_clk, src_in, dest_clk,
    output wire dest_out
);
    wire sent;
    kerf_xpm_delay #(.STAGES(SRC_INPUT_REG)) source (.clk(src_clk), .d(src_in), .q(sent));
    kerf_xpm_delay #(.STAGES(DEST_SYNC_FF)) crossing (.clk(dest_clk), .d(sent), .q(dest_out));
endmodule

module xpm_cdc_array_single #(
    parameter integer DEST_SYNC_FF = 4, INIT_SYNC_FF = 0, SIM_ASSERT_CHK = 0, SRC_INPUT_REG = 1, VERSION = 0, WIDTH = 2
) (
    input  wire src_clk,
    input  wire [WIDTH-1:0] src_in,
    input  wire dest_clk,
    output wire [WIDTH-1:0] dest_out
);
    wire [WIDTH-1:0] sent;
    kerf_xpm_delay #(.WIDTH(WIDTH), .STAGES(SRC_INPUT_REG)) source (.clk(src_clk), .d(src_in), .q(sent));
    kerf_xpm_delay #(.WIDTH(WIDTH), .STAGES(DEST_SYNC_FF)) crossing (.clk(dest_clk), .d(sent), .q(dest_out));
endmodule

// The Gray code cannot be seen from outside, since all bits arrive together.
module xpm_cdc_gray #(
    parameter integer DEST_SYNC_FF = 4, INIT_SYNC_FF = 0, REG_OUTPUT = 0, SIM_ASSERT_CHK = 0, SIM_LOSSLESS_GRAY_CHK = 0,
    parameter integer VERSION = 0, WIDTH = 2
) (
    input  wire src_clk,
    input  wire [WIDTH-1:0] src_in_bin,
    input  wire dest_clk,
    output wire [WIDTH-1:0] dest_out_bin
);
    reg [WIDTH-1:0] sent = 0;
    always @(posedge src_clk) sent <= src_in_bin;
    kerf_xpm_delay #(.WIDTH(WIDTH), .STAGES(DEST_SYNC_FF + REG_OUTPUT)) crossing (.clk(dest_clk), .d(sent), .q(dest_out_bin));
endmodule

module xpm_cdc_sync_rst #(
    parameter integer DEST_SYNC_FF = 4, INIT = 1, INIT_SYNC_FF = 0, SIM_ASSERT_CHK = 0, VERSION = 0
) (
    input  wire src_rst, dest_clk,
    output wire dest_rst
);
    kerf_xpm_delay #(.STAGES(DEST_SYNC_FF), .INIT(INIT)) crossing (.clk(dest_clk), .d(src_rst), .q(dest_rst));
endmodule

module xpm_cdc_async_rst #(
    parameter integer DEST_SYNC_FF = 4, INIT_SYNC_FF = 0, RST_ACTIVE_HIGH = 0, VERSION = 0
) (
    input  wire src_arst, dest_clk,
    output wire dest_arst
);
    wire is_active = RST_ACTIVE_HIGH ? src_arst : !src_arst;
    reg [DEST_SYNC_FF-1:0] held = 0;
    always @(posedge dest_clk or posedge is_active)
        if (is_active) held <= {DEST_SYNC_FF{1'b1}};
        else held <= held >> 1;
    assign dest_arst = RST_ACTIVE_HIGH ? held[0] : !held[0];
endmodule

// Each rising edge of `src_pulse` flips a level, and each flip that arrives is a pulse.
module xpm_cdc_pulse #(
    parameter integer DEST_SYNC_FF = 4, INIT_SYNC_FF = 0, REG_OUTPUT = 0, RST_USED = 1, SIM_ASSERT_CHK = 0, VERSION = 0
) (
    input  wire src_clk, src_pulse, dest_clk, src_rst, dest_rst,
    output wire dest_pulse
);
    reg was_high = 0, level = 0, known = 0, late = 0;
    wire arrived;
    wire is_reset = RST_USED && dest_rst;
    wire pulse = (arrived && !is_reset) != known;

    always @(posedge src_clk) {was_high, level} <= RST_USED && src_rst ? 2'd0 : {src_pulse, level ^ (src_pulse && !was_high)};
    kerf_xpm_delay #(.STAGES(DEST_SYNC_FF)) crossing (.clk(dest_clk), .d(level), .q(arrived));
    always @(posedge dest_clk) {known, late} <= is_reset ? 2'd0 : {arrived, pulse};
    assign dest_pulse = REG_OUTPUT ? late : pulse;
endmodule

// A handshake of four phases.
module xpm_cdc_handshake #(
    parameter integer DEST_EXT_HSK = 1, DEST_SYNC_FF = 4, INIT_SYNC_FF = 0, SIM_ASSERT_CHK = 0, SRC_SYNC_FF = 4, VERSION = 0,
    parameter integer WIDTH = 1
) (
    input  wire src_clk,
    input  wire [WIDTH-1:0] src_in,
    input  wire src_send,
    output wire src_rcv,
    input  wire dest_clk,
    output reg  [WIDTH-1:0] dest_out = 0,
    output reg  dest_req = 0,
    input  wire dest_ack
);
    reg [WIDTH-1:0] word = 0;
    reg is_sent = 0, was_asked = 0;
    wire is_asked;

    always @(posedge src_clk) {is_sent, word} <= {src_send, is_sent ? word : src_in};
    kerf_xpm_delay #(.STAGES(DEST_SYNC_FF)) forth (.clk(dest_clk), .d(is_sent), .q(is_asked));
    always @(posedge dest_clk) begin
        was_asked <= is_asked;
        dest_req <= is_asked && (DEST_EXT_HSK || !was_asked);
        if (is_asked && !was_asked) dest_out <= word;
    end
    kerf_xpm_delay #(.STAGES(SRC_SYNC_FF)) back (.clk(src_clk), .d(DEST_EXT_HSK != 0 ? dest_ack : was_asked), .q(src_rcv));
endmodule

// A handshake of two phases: each side flips its bit for each word.
module xpm_cdc_low_latency_handshake #(
    parameter integer DEST_EXT_HSK = 1, DEST_SYNC_FF = 4, INIT_SYNC_FF = 0, SIM_ASSERT_CHK = 0, SRC_SYNC_FF = 4, VERSION = 0,
    parameter integer WIDTH = 1
) (
    input  wire src_clk,
    input  wire [WIDTH-1:0] src_in,
    input  wire src_valid,
    output reg  src_ready = 0,
    input  wire dest_clk,
    output reg  [WIDTH-1:0] dest_out = 0,
    output reg  dest_valid = 0,
    input  wire dest_ready
);
    reg [WIDTH-1:0] word = 0;
    reg sent = 0, taken = 0;
    wire sent_seen, taken_seen;

    always @(posedge src_clk)
        if (src_valid && src_ready) {word, sent, src_ready} <= {src_in, !sent, 1'b0};
        else src_ready <= sent == taken_seen;
    kerf_xpm_delay #(.STAGES(DEST_SYNC_FF)) forth (.clk(dest_clk), .d(sent), .q(sent_seen));
    always @(posedge dest_clk)
        if (!dest_valid && sent_seen != taken) {dest_out, dest_valid} <= {word, 1'b1};
        else if (dest_valid && (dest_ready || !DEST_EXT_HSK)) {taken, dest_valid} <= {!taken, 1'b0};
    kerf_xpm_delay #(.STAGES(SRC_SYNC_FF)) back (.clk(src_clk), .d(taken), .q(taken_seen));
endmodule
