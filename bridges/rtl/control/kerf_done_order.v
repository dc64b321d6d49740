`timescale 1ns / 1ps

// Keeps a done from showing before the ready of its own start, which comes by another pipe. `moved` and `waiting`
// are those of that start's kerf_confirm_source. `valid` is high while a done may show, at the earliest in the
// cycle of the ready, and `ready` says that one has been taken. A done that no start has asked for is not held.
module kerf_done_order (
    input  wire clk,
    input  wire clear,
    input  wire moved,
    input  wire waiting,
    output wire valid,
    input  wire ready
);
    reg [23:0] running = 0;  // starts confirmed and not yet done

    wire finished = ready === 1'b1 && (running != 0 || moved);

    assign valid = running != 0 || !waiting;

    always @(posedge clk) running <= clear ? 24'd0 : running + {23'd0, moved} - {23'd0, finished};
endmodule
