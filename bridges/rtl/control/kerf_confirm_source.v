`timescale 1ns / 1ps

// Stands as the receiver of a handshake that must gain no room from its pipe. It sends each word once, and
// raises `ready` only after a kerf_confirm_sink has confirmed that the real receiver has raised its own. So one
// word is on its way at most, and the sender never sees a ready sooner than it would have without the pipe.
//
// Without LEVEL, `ready` lasts one cycle, even if `valid` has fallen. With it, a confirmation may come before
// its word, and `ready` lasts until that has moved.
//
// `waiting` is high from the cycle after a word is sent until its confirmation is here. It comes from registers.
module kerf_confirm_source #(
    parameter LEVEL = 0
) (
    input  wire clk,
    input  wire clear,
    input  wire valid,
    output wire ready,
    output wire moved,
    output wire waiting,
    output wire out_valid,
    input  wire out_ready,
    input  wire confirm_valid,
    output wire confirm_ready
);
    reg sent = 1'b0, confirmed = 1'b0;

    assign out_valid = valid === 1'b1 && !sent && !clear;
    assign ready = confirmed && (sent || LEVEL != 0 && out_ready);
    assign moved = ready && (sent || out_valid);
    assign waiting = sent && !confirmed;
    assign confirm_ready = !confirmed;

    always @(posedge clk) begin
        sent <= !clear && !moved && (sent || out_valid && out_ready);
        confirmed <= !clear && !moved && (confirmed || confirm_valid);
    end
endmodule
