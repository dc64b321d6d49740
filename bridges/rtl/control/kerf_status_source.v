`timescale 1ns / 1ps

// Answers each probe of a kerf_status_sink with the state of one FPGA:
//
//   report_data[23:0]  the words that entered watched pipes here, less those that left them here
//   report_data[24]    whether a word was offered or moved, or a level changed, since the last probe
//   above              the levels
//
// `active` is high in each cycle in which a word is offered or leaves.
module kerf_status_source #(
    parameter ENTRIES = 1,
    parameter EXITS   = 1,
    parameter LEVELS  = 1
) (
    input  wire               clk,
    input  wire               clear,
    input  wire [ENTRIES-1:0] entry_valid,
    input  wire [ENTRIES-1:0] entry_ready,
    input  wire [EXITS-1:0]   exit_valid,
    input  wire [EXITS-1:0]   exit_ready,
    input  wire [LEVELS-1:0]  levels,
    output wire               active,
    input  wire               probe_valid,
    output wire               probe_ready,
    output wire               report_valid,
    input  wire               report_ready,
    output wire [LEVELS+24:0] report_data
);
    reg [23:0]       balance = 0;
    reg [LEVELS-1:0] sampled = 0;
    reg              stirred = 1'b1;

    wire [ENTRIES-1:0] entering = entry_valid & entry_ready;
    wire [EXITS-1:0]   leaving = exit_valid & exit_ready;
    wire               stirring = active || levels !== sampled;

    function [23:0] moved(input [ENTRIES-1:0] entered, input [EXITS-1:0] left);
        integer i;
        begin
            moved = 0;
            for (i = 0; i < ENTRIES; i = i + 1) moved = moved + {23'd0, entered[i] === 1'b1};
            for (i = 0; i < EXITS; i = i + 1) moved = moved - {23'd0, left[i] === 1'b1};
        end
    endfunction

    assign active = (|entry_valid || |leaving) === 1'b1;
    assign probe_ready = report_ready;
    assign report_valid = probe_valid;
    assign report_data = {sampled, stirred, balance};

    always @(posedge clk) begin
        sampled <= levels;
        stirred <= clear || stirring || stirred && !(probe_valid && probe_ready);
        if (clear) balance <= 0;
        else if (active) balance <= balance + moved(entering, leaving);
    end
endmodule
