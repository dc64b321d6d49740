`timescale 1ns / 1ps

// Carries a running count between unrelated clocks. `to_count` shows only values that `from_count`
// has had, in order, and always catches up with it.
//
// A count may jump by several words in a cycle, which rules out a Gray code. Instead a sample is held
// still while a toggle goes over and comes back.
//
// The two wipes must overlap; both counts are then 0.
module kerf_count_crossing #(
    parameter BITS = 8
) (
    input  wire            from_clk,
    input  wire            from_wipe,
    input  wire [BITS-1:0] from_count,
    input  wire            to_clk,
    input  wire            to_wipe,
    output reg  [BITS-1:0] to_count = 0
);
    reg [BITS-1:0] sample = 0;
    reg            sent = 1'b0;
    reg            taken = 1'b0;
    (* ASYNC_REG = "TRUE" *) reg [1:0] sent_synced = 2'b00;
    (* ASYNC_REG = "TRUE" *) reg [1:0] taken_synced = 2'b00;

    wire under_way = sent != taken_synced[1];
    wire from_active = from_wipe || under_way || sample != from_count;

    always @(posedge from_clk)
        if (from_active) begin
            if (from_wipe) begin
                sample <= 0;
                sent <= 1'b0;
                taken_synced <= 2'b00;
            end else if (under_way) begin
                taken_synced <= {taken_synced[0], taken};
            end else begin
                sample <= from_count;
                sent <= !sent;
            end
        end

    wire to_active = to_wipe || sent_synced[1] != taken;

    always @(posedge to_clk) begin
        sent_synced <= {sent_synced[0], sent};
        if (to_active) begin
            if (to_wipe) begin
                to_count <= 0;
                taken <= 1'b0;
                sent_synced <= 2'b00;
            end else begin
                to_count <= sample;
                taken <= !taken;
            end
        end
    end
endmodule
