`timescale 1ns / 1ps

// Stands round the FIFO of DEPTH words at an output of the design. It puts in the word that the design `gives` in this design
// cycle, as soon as it `may`, and sends a token for each word of room. Words from before the end of a reset are dropped.
//
// `is_settled` once this cycle's word is in, and `is_drained` once the port has taken it too. With STROBE, `port_valid` is high
// only when a word moves.
module kerf_queue_outlet #(
    parameter DEPTH  = 16,
    parameter STROBE = 0
) (
    input  wire clk,
    input  wire clear,
    input  wire step,
    input  wire is_closed,
    input  wire may,
    input  wire gives,
    output wire entry_valid,
    input  wire entry_ready,
    input  wire exit_valid,
    output wire exit_ready,
    output wire port_valid,
    input  wire port_ready,
    output wire token_valid,
    input  wire token_ready,
    output wire is_settled,
    output wire is_drained
);
    localparam            BITS  = $clog2(DEPTH) + 1;
    localparam [BITS-1:0] WORDS = DEPTH[BITS-1:0];

    reg [BITS-1:0] held = 0, room = WORDS;
    reg            was_closed = 1'b0, has_given = 1'b0;

    wire is_due = gives === 1'b1 && !has_given;
    wire drops  = is_closed || was_closed;
    wire enters = entry_valid && entry_ready;
    wire leaves = exit_valid && exit_ready;

    assign entry_valid = !clear && may && is_due && (is_closed || !was_closed);
    assign exit_ready  = drops || port_ready === 1'b1;
    assign port_valid  = exit_valid && !drops && (STROBE == 0 || port_ready);
    assign token_valid = !clear && room != 0;
    assign is_settled  = !is_due || enters;
    assign is_drained  = !is_due && held == 0;

    always @(posedge clk) begin
        held <= held + {{BITS-1{1'b0}}, enters} - {{BITS-1{1'b0}}, leaves};
        room <= room + {{BITS-1{1'b0}}, leaves} - {{BITS-1{1'b0}}, token_valid && token_ready};
        was_closed <= is_closed || was_closed && held != 0;
        has_given <= !step && (has_given || enters);
        if (clear) {held, room, was_closed, has_given} <= {{BITS{1'b0}}, WORDS, 2'b00};
    end
endmodule
