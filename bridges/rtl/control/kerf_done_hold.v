`timescale 1ns / 1ps

// Shows each done from a kerf_done_keeper in its block's own form: for one cycle or, if the block held
// it, until the next start. `start` and `ready` are those that the block's caller sees.
module kerf_done_hold (
    input  wire clk,
    input  wire clear,
    input  wire start,
    input  wire ready,
    input  wire pulse,
    input  wire held,
    output wire done
);
    reg [23:0] running = 0;  // starts accepted and not yet done
    reg        holding = 1'b0;

    wire accept = (start && ready) === 1'b1;

    assign done = pulse || holding && running == 0 && !start;

    always @(posedge clk)
        if (clear) begin
            running <= 0;
            holding <= 1'b0;
        end else begin
            running <= running + {23'd0, accept} - {23'd0, pulse};
            holding <= pulse ? held : holding && !start;
        end
endmodule
