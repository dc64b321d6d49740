`timescale 1ns / 1ps

// Finds out whether the whole system has come to rest, by probing each FPGA's kerf_status_source.
//
// Samples from different FPGAs have different ages, so by themselves they can all say idle while a start
// is on its way. But each report covers the time since the probe before, and all those times include
// the moment at which this wave of probes left. If no FPGA stirred and the balances sum to zero, then at
// that moment nothing was in flight and the levels were as reported. Only then is `quiet` high, and it
// falls at once with `active`, which comes from this FPGA's own source.
//
// No probe leaves while this FPGA is active, so a busy system spends no bandwidth on them.
module kerf_status_sink #(
    parameter SOURCES = 2
) (
    input  wire                  clk,
    input  wire                  clear,
    input  wire                  active,
    output wire [SOURCES-1:0]    probe_valid,
    input  wire [SOURCES-1:0]    probe_ready,
    input  wire [SOURCES-1:0]    report_valid,
    output wire [SOURCES-1:0]    report_ready,
    input  wire [25*SOURCES-1:0] report_data,
    output wire                  quiet
);
    reg [5:0] pause = 0;
    reg       asking = 1'b0, spoiled = 1'b0, settled = 1'b0;

    wire ask = !asking && pause[5] && &probe_ready;
    wire answered = &report_valid;

    function [24:0] total(input [25*SOURCES-1:0] reports);
        integer i;
        begin
            total = 0;
            for (i = 0; i < SOURCES; i = i + 1)
                total = {total[24] || reports[25*i+24], total[23:0] + reports[25*i+:24]};
        end
    endfunction

    wire [24:0] all = total(report_data);

    assign probe_valid = {SOURCES{ask}};
    assign report_ready = {SOURCES{answered}};
    // A report's levels show as soon as it arrives, which may be before the rest of its wave. They differ
    // from the last ones only if it says that its FPGA stirred.
    assign quiet = settled && !active && !all[24];

    always @(posedge clk) begin
        pause <= clear || active || asking ? 6'd0 : pause + {5'd0, !pause[5]};
        asking <= !clear && (ask || asking && !answered);
        spoiled <= active || spoiled && !ask;
        if (clear || active) settled <= 1'b0;
        else if (answered) settled <= !spoiled && all == 0;
    end
endmodule
