// A kerf_stripe_demux and a kerf_stripe_mux keep the contract of a pipe, if each stripe between them does. Each stripe
// holds up to DEPTH words, and stalls at either end as it likes.
module proof #(
    parameter               WIDTH   = 1,
    parameter               STRIPES = 2,
    parameter               TURNS   = 2,
    parameter [4*TURNS-1:0] ORDER   = 8'h10,
    parameter               DEPTH   = 2
) (
    input  wire               clear,
    input  wire               in_valid,
    input  wire [WIDTH-1:0]   in_data,
    input  wire               out_ready,
    input  wire [STRIPES-1:0] takes,
    input  wire [STRIPES-1:0] shows,
    output wire               reached
);
    localparam ROOM = STRIPES * DEPTH + 2, LEVEL_BITS = $clog2(DEPTH + 2);

    wire                           clk = 1'b1;
    wire                           in_ready, out_valid;
    wire [WIDTH-1:0]               out_data;
    wire [ROOM*WIDTH-1:0]          words;
    wire [$clog2(ROOM+2)-1:0]      count;
    wire [STRIPES-1:0]             dealt_valid, dealt_ready, arrived_valid, arrived_ready;
    wire [STRIPES*WIDTH-1:0]       dealt_data, arrived_data;
    wire [STRIPES*DEPTH*WIDTH-1:0] held;
    wire [STRIPES*LEVEL_BITS-1:0]  levels;
    reg                            is_due = 1'b0;

    kerf_stripe_demux #(.WIDTH(WIDTH), .STRIPES(STRIPES), .TURNS(TURNS), .ORDER(ORDER)) demux (
        .stripe_valid(dealt_valid), .stripe_ready(dealt_ready), .stripe_data(dealt_data), .*
    );
    kerf_stripe_mux #(.WIDTH(WIDTH), .STRIPES(STRIPES), .TURNS(TURNS), .ORDER(ORDER)) mux (
        .stripe_valid(arrived_valid), .stripe_ready(arrived_ready), .stripe_data(arrived_data), .*
    );
    pipe_contract #(.WIDTH(WIDTH), .ROOM(ROOM)) contract (.*);

    genvar s;
    for (s = 0; s < STRIPES; s = s + 1) begin : each
        wire [LEVEL_BITS-1:0] level;

        queue #(.WIDTH(WIDTH), .ROOM(DEPTH)) stripe (
            .clk(clk), .clear(clear), .push(dealt_valid[s] && dealt_ready[s]), .data(dealt_data[s*WIDTH+:WIDTH]),
            .pop(arrived_valid[s] && arrived_ready[s]), .words(held[s*DEPTH*WIDTH+:DEPTH*WIDTH]), .count(level)
        );

        assign levels[s*LEVEL_BITS+:LEVEL_BITS] = level;
        assign dealt_ready[s] = takes[s] && level != DEPTH;
        assign arrived_valid[s] = shows[s] && level != 0;
        assign arrived_data[s*WIDTH+:WIDTH] = held[s*DEPTH*WIDTH+:WIDTH];
    end

    // No deadlock: if the stripes hold words and none stalls, a word shows.
    always @(posedge clk) is_due <= !clear && &shows && levels != 0;
    always @* if (is_due) assert (out_valid);

    assign reached = out_valid && !in_ready && count > STRIPES + 2;

`ifdef LEMMAS
    (* hierconn *) wire [$clog2(TURNS)-1:0]   \demux.schedule.turn , \mux.schedule.turn ;
    (* hierconn *) wire [$clog2(STRIPES)-1:0] \demux.stripe , \mux.stripe ;
    (* hierconn *) wire                       \demux.waiting ;
    (* hierconn *) wire [WIDTH-1:0]           \demux.kept ;

    wire [ROOM*WIDTH-1:0]     behind = out_valid ? words >> WIDTH : words;
    wire [$clog2(ROOM+2)-1:0] dealt = count - out_valid - \demux.waiting ;

    always @* begin
        assert (\mux.schedule.turn < TURNS && dealt <= STRIPES * DEPTH && !(\demux.waiting && in_ready));
        if (\demux.waiting ) assert (\demux.kept == behind[dealt*WIDTH+:WIDTH]);
    end

    // Whatever the mux's turn, the stripes hold the words that are owed, dealt from that turn on.
    genvar first;
    for (first = 0; first < TURNS; first = first + 1) begin : each_turn
        reg [STRIPES*LEVEL_BITS-1:0] earlier;
        integer                      i, stripe, ahead;

        always @* begin
            earlier = 0;
            for (i = 0; i <= STRIPES * DEPTH; i = i + 1) begin
                stripe = ORDER[4*((first+i)%TURNS)+:4];
                ahead = earlier[stripe*LEVEL_BITS+:LEVEL_BITS];
                if (\mux.schedule.turn == first) begin
                    if (i == 0) assert (\mux.stripe == stripe);
                    if (i == dealt) assert (levels == earlier);
                    if (i == dealt) assert (\demux.schedule.turn == (first + i) % TURNS && \demux.stripe == stripe);
                    if (i < dealt) assert (ahead < DEPTH);
                    if (i < dealt) assert (behind[i*WIDTH+:WIDTH] == held[(stripe*DEPTH+ahead)*WIDTH+:WIDTH]);
                end
                earlier = earlier + (1 << stripe * LEVEL_BITS);
            end
        end
    end
`endif
endmodule
