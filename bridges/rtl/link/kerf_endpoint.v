`timescale 1ns / 1ps

// One end of a link. It shares an Aurora streaming interface among SENDERS kerf_sender cells and
// RECEIVERS kerf_receiver cells (1 to 1,024 of each; tie off a lone unused one with zeros). Sender i
// here feeds receiver i at the peer. The reset ports are those of kerf_link_state.
//
// Every beat outside a burst is a control beat. Its low 64 bits are
//
//     [0] status    [1] burst    [2] credit
//     status:  [5:3] {settled, hold, heard}
//     burst:   [12:3] stream     [30:13] words sent so far, this burst included. Its beats follow.
//     credit:  [40:31] stream    [58:41] words freed so far
//
// A status goes alone and first. A credit rides with a burst's header, or alone. Senders take turns.
module kerf_endpoint #(
    parameter BEAT      = 64,
    parameter SENDERS   = 2,
    parameter RECEIVERS = 2
) (
    input  wire                    clk,
    input  wire                    hold,
    input  wire                    settled,
    output wire                    peer_hold,
    output wire                    peer_settled,
    output wire                    wipe,

    input  wire                    user_clk,
    input  wire                    channel_up,
    output reg  [BEAT-1:0]         tx_tdata = 0,
    output reg                     tx_tvalid = 1'b0,
    input  wire                    tx_tready,
    input  wire [BEAT-1:0]         rx_tdata,
    input  wire                    rx_tvalid,
    output wire                    link_wipe,

    input  wire [SENDERS-1:0]      send_request,
    input  wire [SENDERS*18-1:0]   send_total,
    output wire [SENDERS-1:0]      send_open,
    input  wire [SENDERS-1:0]      send_busy,
    input  wire [SENDERS*BEAT-1:0] send_beat,
    output wire                    send_step,
    output wire [SENDERS-1:0]      send_credit,
    output wire [17:0]             send_credit_total,

    output wire [RECEIVERS-1:0]    receive_open,
    output wire [17:0]             receive_total,
    input  wire [RECEIVERS-1:0]    receive_busy,
    output reg  [BEAT-1:0]         receive_beat = 0,
    output reg                     receive_step = 1'b0,
    input  wire [RECEIVERS-1:0]    receive_credit_due,
    input  wire [RECEIVERS*18-1:0] receive_credit_total,
    output wire [RECEIVERS-1:0]    receive_credit_sent
);
    localparam [SENDERS-1:0]   FIRST_SENDER = 1;
    localparam [RECEIVERS-1:0] FIRST_RECEIVER = 1;

    // Receiving. Payload is masked before it is decoded, so that unknown bits in it go no further.

    always @(posedge user_clk) begin
        receive_step <= rx_tvalid && channel_up;
        if (rx_tvalid) receive_beat <= rx_tdata;
    end

    wire [58:0] control = receive_step && receive_busy == 0 ? receive_beat[58:0] : 59'd0;

    assign receive_open = control[1] ? FIRST_RECEIVER << control[12:3] : 0;
    assign receive_total = control[30:13];
    assign send_credit = control[2] ? FIRST_SENDER << control[40:31] : 0;
    assign send_credit_total = control[58:41];

    // Sending.

    wire [2:0]      status;
    wire            status_due, quiet, burst_valid, credit_valid, more_credits;
    wire [9:0]      burst_stream, credit_stream;
    wire [17:0]     burst_total, credit_total;
    wire [BEAT-1:0] payload;
    reg  [9:0]      sending = 0;
    reg  [2:0]      deferred = 0;

    assign send_step = !tx_tvalid || tx_tready;

    wire in_burst = send_busy != 0;
    wire between_bursts = send_step && !in_burst && channel_up;
    wire put_status = between_bursts && status_due;
    wire free = between_bursts && !status_due && !quiet;
    wire put_credit = free && credit_valid;
    // Queued credits go before a burst, but only seven of them, so that neither starves the other.
    wire put_burst = free && burst_valid && (!credit_valid || !more_credits || &deferred);
    wire put_control = put_status || put_credit || put_burst;
    wire active = send_step && (in_burst || put_control || tx_tvalid);

    always @(posedge user_clk)
        if (active) begin
            tx_tvalid <= in_burst || put_control;
            if (in_burst) begin
                tx_tdata <= payload;
            end else if (put_status) begin
                tx_tdata <= {{(BEAT - 6) {1'b0}}, status, 3'b001};
            end else if (put_control) begin
                tx_tdata <= {
                    {(BEAT - 59) {1'b0}},
                    credit_total, credit_stream, burst_total, burst_stream, put_credit, put_burst, 1'b0
                };
                sending <= burst_stream;
                deferred <= put_burst || !burst_valid ? 3'd0 : deferred + 3'd1;
            end
        end

    kerf_link_state state (
        .clk(clk), .hold(hold), .settled(settled),
        .peer_hold(peer_hold), .peer_settled(peer_settled), .wipe(wipe),
        .link_clk(user_clk), .status(status), .status_due(status_due), .status_sent(put_status),
        .peer_status(control[5:3]), .peer_status_valid(control[0]), .quiet(quiet), .link_wipe(link_wipe)
    );
    // A burst goes out whether or not others wait.
    // verilator lint_off PINCONNECTEMPTY
    kerf_arbiter #(.COUNT(SENDERS)) bursts (
        .clk(user_clk), .wipe(link_wipe), .requests(send_request),
        .valid(burst_valid), .index(burst_stream), .more(), .take(put_burst), .taken(send_open)
    );
    // verilator lint_on PINCONNECTEMPTY
    kerf_arbiter #(.COUNT(RECEIVERS)) credits (
        .clk(user_clk), .wipe(link_wipe), .requests(receive_credit_due),
        .valid(credit_valid), .index(credit_stream), .more(more_credits),
        .take(put_credit), .taken(receive_credit_sent)
    );
    kerf_select #(.WIDTH(18), .COUNT(SENDERS), .BITS(10)) burst_totals (
        .choices(send_total), .index(burst_stream), .chosen(burst_total)
    );
    kerf_select #(.WIDTH(18), .COUNT(RECEIVERS), .BITS(10)) credit_totals (
        .choices(receive_credit_total), .index(credit_stream), .chosen(credit_total)
    );
    kerf_select #(.WIDTH(BEAT), .COUNT(SENDERS), .BITS(10)) payloads (
        .choices(send_beat), .index(sending), .chosen(payload)
    );
endmodule
