// The FIFO behind each xpm_fifo macro. Each side counts its words, and its flags follow from that and from what it
// sees of the other's count. On two clocks the memory holds one word less than DEPTH. With first-word fall-through,
// two more words wait in the output registers. A flag that FEATURES does not ask for is 0.
/* verilator lint_off UNUSED */
/* verilator lint_off WIDTH */
module kerf_xpm_fifo #(
    parameter DEPTH = 16, WRITE_WIDTH = 8, READ_WIDTH = 8, IS_ASYNC = 0, IS_RELATED = 0, STAGES = 2,
    parameter MODE = "std", LATENCY = 1, ECC = "no_ecc", RESET_VALUE = "0", FULL_IN_RESET = 0,
    parameter FULL_AT = 10, EMPTY_AT = 10, WR_COUNT_WIDTH = 1, RD_COUNT_WIDTH = 1,
    parameter [31:0] FEATURES = "0707",  // In hexadecimal digits.
    parameter [15:0] MORE_FEATURES = 0
) (
    input  wire rst, wr_clk, wr_en,
    input  wire [WRITE_WIDTH-1:0] din,
    output wire full, almost_full, prog_full, overflow, wr_ack, wr_rst_busy,
    output wire [WR_COUNT_WIDTH-1:0] wr_data_count,
    input  wire rd_clk, rd_en,
    output wire [READ_WIDTH-1:0] dout,
    output wire empty, almost_empty, prog_empty, underflow, data_valid, rd_rst_busy,
    output wire [RD_COUNT_WIDTH-1:0] rd_data_count
);
    function [3:0] digit(input [7:0] letter);
        digit = letter[3:0] + (letter[6] ? 4'd9 : 4'd0);
    endfunction

    localparam [15:0] HAS = MORE_FEATURES | {digit(FEATURES[31:24]), digit(FEATURES[23:16]), digit(FEATURES[15:8]), digit(FEATURES[7:0])};
    localparam FALLS = MODE == "fwft" || MODE == "FWFT";
    localparam WIDTH = WRITE_WIDTH < READ_WIDTH ? WRITE_WIDTH : READ_WIDTH;
    localparam WRITTEN = WRITE_WIDTH / WIDTH, READ = READ_WIDTH / WIDTH;  // Words of the memory in a word of each side.
    localparam W = $clog2(DEPTH), R = $clog2(DEPTH * WRITTEN / READ);
    localparam ROOM = IS_ASYNC ? DEPTH - 1 : DEPTH;
    // Only between equal widths on one clock do the programmable flags lag by one cycle and not by two.
    localparam IS_PROMPT = !IS_ASYNC && W == R;

    initial if (!FALLS && MODE != "std" && MODE != "STD") $fatal(1, "%m: Kerf has no model of READ_MODE %0s", MODE);

    reg [WIDTH-1:0] words[0:DEPTH*WRITTEN-1];
    reg [W:0] written = 0;
    reg [R:0] fetched = 0;
    wire writes, fetches, wr_reset, rd_reset;
    wire [W:0] written_next = written + writes;
    wire [R:0] fetched_next = fetched + fetches;

    kerf_xpm_fifo_reset #(.IS_ASYNC(IS_ASYNC), .STAGES(STAGES)) resets (
        .wr_clk(wr_clk), .rd_clk(rd_clk), .rst(rst), .wr_reset(wr_reset), .rd_reset(rd_reset)
    );

    // With fall-through, whether a word waits in the first output register, and whether one shows in the second.
    reg waits = 0, shows = 0;
    wire [R:0] taken = fetched - waits - shows;

    // The flags see the other side's count as it will be after this edge if there is one clock, else as it was.
    wire [W:0] freed, freed_for_count;
    wire [R:0] filled, filled_for_count;
    kerf_xpm_fifo_count #(.FROM(R), .TO(W), .IS_ASYNC(IS_ASYNC), .IS_RELATED(IS_RELATED), .STAGES(STAGES))
        freeing (.from_clk(rd_clk), .clk(wr_clk), .rst(wr_reset), .count(IS_ASYNC != 0 ? fetched : fetched_next), .seen(freed));
    kerf_xpm_fifo_count #(.FROM(R), .TO(W), .IS_ASYNC(IS_ASYNC), .IS_RELATED(IS_RELATED), .STAGES(STAGES))
        taking (.from_clk(rd_clk), .clk(wr_clk), .rst(wr_reset), .count(taken), .seen(freed_for_count));
    kerf_xpm_fifo_count #(.FROM(W), .TO(R), .IS_ASYNC(IS_ASYNC), .IS_RELATED(IS_RELATED), .STAGES(STAGES))
        filling (.from_clk(wr_clk), .clk(rd_clk), .rst(rd_reset), .count(IS_ASYNC != 0 ? written : written_next), .seen(filled));
    kerf_xpm_fifo_count #(.FROM(W), .TO(R), .IS_ASYNC(IS_ASYNC), .IS_RELATED(IS_RELATED), .STAGES(FALLS ? STAGES + 2 : STAGES))
        offering (.from_clk(wr_clk), .clk(rd_clk), .rst(rd_reset), .count(written), .seen(filled_for_count));

    // The writer's side.
    reg is_full = FULL_IN_RESET, is_nearly_full = FULL_IN_RESET, is_high = FULL_IN_RESET;
    reg was_reset = 0, has_written = 0, has_overflowed = 0;
    reg [W:0] used = 0, used_before = 0, wr_count = 0;
    wire [W:0] used_next = written_next - freed;
    assign wr_rst_busy = wr_reset || was_reset;
    assign writes = wr_en && !is_full && !wr_rst_busy;

    always @(posedge wr_clk) begin
        {was_reset, has_written, has_overflowed} <= {wr_reset, writes && !rst, wr_en && !writes};
        if (wr_reset) begin
            {written, used, used_before, wr_count} <= 0;
            {is_full, is_nearly_full, is_high} <= {3{FULL_IN_RESET != 0}};
        end else begin
            {written, used} <= {written_next, used_next};
            wr_count <= written - freed_for_count;
            is_full <= used_next == ROOM || was_reset && rst && is_full && !IS_ASYNC;
            if (!rst) is_nearly_full <= used_next >= ROOM - 1 || IS_ASYNC && is_full && !was_reset;
            if (!is_full) used_before <= used;
            if (IS_PROMPT || !is_full || was_reset && !rst)
                is_high <= (IS_PROMPT || IS_ASYNC ? used : used_before) >= FULL_AT - (FALLS ? 2 * READ : 0);
        end
    end

    // The reader's side.
    reg is_drained = 1, is_nearly_drained = 1, is_low = 1, has_underflowed = 0;
    reg [R:0] stored = 0, stored_before = 0, rd_count = 0;
    reg [LATENCY:0] on_way = 0;
    wire [R:0] stored_next = filled - fetched_next;
    wire [LATENCY+1:0] arrivals = {on_way, fetches};
    wire advances = waits && (!shows || rd_en);
    assign fetches = !is_drained && (FALLS ? !waits || advances : rd_en);
    assign empty = FALLS ? !shows : is_drained;

    always @(posedge rd_clk) begin
        has_underflowed <= rd_en && (empty || rd_reset);
        if (rd_reset) begin
            {fetched, stored, stored_before, rd_count, waits, shows, on_way} <= 0;
            {is_drained, is_nearly_drained, is_low} <= 3'b111;
        end else begin
            {fetched, stored, stored_before} <= {fetched_next, stored_next, stored};
            on_way <= arrivals;
            if (FALLS) {waits, shows} <= {fetches || waits && !advances, waits || shows && !rd_en};
            rd_count <= FALLS && !waits && !shows ? 0 : filled_for_count - taken;
            is_drained <= stored_next == 0;
            is_nearly_drained <= stored_next <= 1 || IS_ASYNC && is_drained;
            if (!IS_ASYNC || !empty) is_low <= (IS_PROMPT || IS_ASYNC ? stored : stored_before) <= EMPTY_AT - (FALLS ? 2 : 0);
        end
    end

    wire [READ_WIDTH-1:0] word;
    genvar part;
    generate
        for (part = 0; part < WRITTEN; part = part + 1) begin : write
            always @(posedge wr_clk) if (writes) words[written[W-1:0]*WRITTEN+part] <= din[part*WIDTH+:WIDTH];
        end
        for (part = 0; part < READ; part = part + 1) begin : read
            assign word[part*WIDTH+:WIDTH] = words[fetched[R-1:0]*READ+part];
        end
    endgenerate
    kerf_xpm_output #(.WIDTH(READ_WIDTH), .LATENCY(FALLS ? 2 : LATENCY), .RESET_VALUE(RESET_VALUE)) registers (
        .clk(rd_clk), .rst(rd_reset && (ECC == "no_ecc" || ECC == "NO_ECC")), .enable(fetches),
        .last_enable(FALLS ? advances : arrivals[LATENCY>0?LATENCY-1:0]), .word(word), .q(dout)
    );

    assign full = is_full;
    assign rd_rst_busy = IS_ASYNC ? rd_reset : wr_rst_busy;
    assign overflow = HAS[0] && has_overflowed;
    assign prog_full = HAS[1] && is_high;
    assign almost_full = HAS[3] && is_nearly_full;
    assign wr_ack = HAS[4] && has_written;
    assign underflow = HAS[8] && has_underflowed;
    assign prog_empty = HAS[9] && is_low;
    assign almost_empty = HAS[11] && (FALLS ? !(waits && shows) : is_nearly_drained);
    assign data_valid = HAS[12] && (FALLS ? shows : LATENCY > 0 && arrivals[LATENCY]);
    // A count that is too narrow loses its lowest bits.
    assign wr_data_count = HAS[2] ? wr_count >> (WR_COUNT_WIDTH > W ? 0 : W + 1 - WR_COUNT_WIDTH) : 0;
    assign rd_data_count = HAS[10] ? rd_count >> (RD_COUNT_WIDTH > R ? 0 : R + 1 - RD_COUNT_WIDTH) : 0;
endmodule
