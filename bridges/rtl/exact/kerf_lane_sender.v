`timescale 1ns / 1ps

// Some more wires of a kerf_wire_sender, in a pipe of their own. They cross only in a design cycle in which they differ.
// `sends` may be high only while this `has_room`. `keeps_room` says that it will have in the next cycle.
module kerf_lane_sender #(
    parameter WIDTH = 64
) (
    input  wire             clk,
    input  wire             clear,
    input  wire             sends,
    input  wire [WIDTH-1:0] wires,
    output wire             differs,
    output wire             has_room,
    output wire             keeps_room,
    output wire             out_valid,
    input  wire             out_ready,
    output wire [WIDTH-1:0] out_data
);
    reg [WIDTH-1:0] last = 0, spare = 0;
    reg             is_first = 1'b1, is_full = 1'b0, has_spare = 1'b0;

    assign differs    = is_first || wires !== last;
    assign has_room   = !has_spare;
    assign keeps_room = !out_valid || out_ready;
    assign out_valid  = has_spare || is_full;
    assign out_data   = has_spare ? spare : last;

    always @(posedge clk) begin
        if (sends) last <= wires;
        if (has_room && !keeps_room) spare <= last;
        is_first <= clear || is_first && !sends;
        is_full <= !clear && (has_spare ? is_full : sends && differs);
        has_spare <= !clear && !keeps_room;
    end
endmodule
