`timescale 1ns / 1ps

// Watches the design's ports on an FPGA other than the host. That FPGA hears of a reset late, as `hold`. Until then
// its ports take words that the reset will wipe, and give words from before it.
//
// No time bounds that lag, so the guard asks. Once the ports have been quiet for 2 ** QUIET_BITS cycles it sends a
// probe, which the host echoes unless a reset has closed its pipes. So an echo proves that every word before its
// probe `moved` before any reset.
//
// `alarm` rises with `hold` if a word is not yet proved so, and during `hold` if one is `forced` on a port that
// cannot refuse it. It stays high until `hold` next rises. `probe_data` carries it to the host, with `other_alarms`.
module kerf_port_guard #(
    parameter QUIET_BITS = 5
) (
    input  wire clk,
    input  wire power_reset,
    input  wire hold,
    input  wire clear,
    input  wire moved,
    input  wire forced,
    input  wire other_alarms,
    output reg  alarm = 1'b0,
    output wire probe_valid,
    input  wire probe_ready,
    output wire probe_data,
    input  wire echo_valid,
    output wire echo_ready
);
    reg                was_held = 1'b1, is_in_doubt = 1'b0;
    reg                is_asking = 1'b0, is_covered = 1'b0, has_told = 1'b0;
    reg [QUIET_BITS:0] quiet = 0;

    wire moves = moved === 1'b1;
    wire asks = probe_valid && probe_ready;

    assign probe_data = alarm || other_alarms;
    assign probe_valid = !clear && !is_asking && (is_in_doubt && quiet[QUIET_BITS] || probe_data && !has_told);
    assign echo_ready = 1'b1;

    always @(posedge clk) begin
        was_held <= hold;
        if (hold) alarm <= (was_held ? alarm : is_in_doubt) || forced === 1'b1;
        if (power_reset) {was_held, alarm} <= 2'b10;

        if (moves) quiet <= 0;
        else if (!quiet[QUIET_BITS]) quiet <= quiet + 1'b1;
        // Whether nothing has moved since the probe that is under way.
        is_covered <= !moves && (asks || is_covered);
        is_in_doubt <= !hold && (moves || is_in_doubt && !(is_asking && is_covered && echo_valid));
        is_asking <= !clear && (asks || is_asking && !echo_valid);
        has_told <= !clear && (has_told || asks && probe_data);
    end
endmodule
