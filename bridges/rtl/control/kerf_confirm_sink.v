`timescale 1ns / 1ps

// Watches the exit of a kerf_confirm_source's pipe, and gives one confirmation for each word: when the receiver
// takes it or, with LEVEL, as soon as the receiver is ready for it. `confirm_data` is `data` as it was in that
// cycle. The receiver is never held up, because its next word cannot come before this one is confirmed.
module kerf_confirm_sink #(
    parameter LEVEL = 0,
    parameter WIDTH = 1
) (
    input  wire             clk,
    input  wire             clear,
    input  wire             valid,
    input  wire             ready,
    input  wire [WIDTH-1:0] data,
    output reg              confirm_valid = 1'b0,
    input  wire             confirm_ready,
    output reg  [WIDTH-1:0] confirm_data = 0
);
    reg promised = 1'b0;  // the next word has been confirmed already

    wire taken = (valid && ready) === 1'b1;
    wire confirm = !promised && (taken || LEVEL != 0 && ready === 1'b1 && !confirm_valid);

    always @(posedge clk) begin
        promised <= !clear && !taken && (promised || confirm);
        confirm_valid <= !clear && (confirm || confirm_valid && !confirm_ready);
        if (confirm) confirm_data <= data;
    end
endmodule
