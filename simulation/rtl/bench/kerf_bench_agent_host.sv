`timescale 1ns / 1ps

// The host program at a memory inside the design, behind an Avalon-MM agent. In each of +rounds rounds it writes all
// WORDS, waits for `may_read`, and reads them back on its `turn`. It logs the words that are not as it wrote them.
//
// A design that IS_FREE has no done, and never stops. It gets +pause cycles to answer the new words, and to get over
// another host's reads; with +skid depth, twice that and so many more. Then each word is watched for a while, and a bit
// that changes meanwhile is logged as x.
module kerf_bench_agent_host #(
    parameter        NAME      = "memory",
    parameter [31:0] SALT      = 0,
    parameter        WIDTH     = 32,
    parameter [31:0] WORDS     = 2,
    parameter        IS_FREE   = 0,
    parameter        HAS_VALID = 1   // `readdatavalid`
) (
    input  wire             clk,
    input  wire             run,
    input  wire [31:0]      seed,
    input  wire [63:0]      cycle,
    input  wire [31:0]      log,
    input  wire             may_load,
    input  wire             may_read,
    input  wire             turn,
    output reg  [31:0]      prepared = 0,
    output wire             waiting,
    output wire             pausing,
    output wire             resting,
    output wire             finished,
    output wire             moved,
    output reg  [31:0]      address = 0,
    output wire             write,
    output reg  [WIDTH-1:0] writedata = 0,
    output reg              read = 1'b0,
    input  wire             waitrequest,
    input  wire [WIDTH-1:0] readdata,
    input  wire             readdatavalid
);
    /* verilator lint_off BLKSEQ */
    localparam [2:0] REST = 0, FETCH = 1, WRITE = 2, WAIT = 3, PAUSE = 4, READ = 5, DRAIN = 6;
    // The most cycles that a read takes. Without a valid, it is repeated until they have passed.
    localparam [31:0] LATENCY = 32, SKIPPED = HAS_VALID != 0 ? 0 : LATENCY;
    // A running design may win the memory's port, and the host is not told, so it writes several times.
    localparam [31:0] WRITES = IS_FREE != 0 ? 8 : 1;
    localparam [31:0] LOOKS = IS_FREE == 0 ? 1 : WORDS > 32 ? 16 : 512 / WORDS;

    reg [2:0]       step = REST;
    reg             is_loaded = 1'b0;
    reg [31:0]      rounds = 0, pause = 0, grace = 0, count = 0, asked = 0, answered = 0;
    reg [6:0]       random = 1;
    reg [WIDTH-1:0] first = 0, changed = 0;
    integer         index, bits = WIDTH;  // a variable, so that Verilator leaves its loop rolled up

    kerf_bench_store #(.NAME(NAME), .SALT(SALT), .WIDTH(WIDTH)) store (.seed);

    initial begin
        if (!$value$plusargs("rounds=%d", rounds)) rounds = 0;
        if (!$value$plusargs("pause=%d", pause)) pause = 0;
        if ($value$plusargs("grace=%d", grace)) pause = 2 * pause + grace;
    end

    wire is_taken = waitrequest !== 1'b1, is_last = address + 1 == WORDS;
    wire is_asked = read && is_taken, is_answered = HAS_VALID != 0 ? readdatavalid === 1'b1 : is_asked;
    wire has_enough = answered >= SKIPPED + LOOKS;

    assign write = step == WRITE;
    assign {waiting, pausing, resting} = {step == WAIT, step == PAUSE && turn, step == REST};
    assign finished = resting && prepared == rounds;
    assign moved = write && is_taken || pausing || step == READ && is_answered || step == DRAIN;

    task automatic note;
        begin
            $fwrite(log, "b %0s %0d %b", NAME, cycle, address);
            for (index = bits - 1; index >= 0; index = index - 1)
                if (changed[index] !== 1'b0) $fwrite(log, "x");
                else $fwrite(log, "%b", first[index]);
            $fwrite(log, "\n");
        end
    endtask

    always @(posedge clk) begin
        count <= count + 1;
        random <= {random[5:0], random[6] ^ random[5]};
        if (is_asked) asked <= asked + 1;
        if (is_answered) answered <= answered + 1;
        if (is_answered && answered == SKIPPED) {first, changed} <= {readdata, {WIDTH{1'b0}}};
        else if (is_answered) changed <= changed | first ^ readdata;
        // Gaps between reads leave a running design its share of the port, and keep out of step with its loops.
        if (!read || is_taken) read <= step == READ && !has_enough && (HAS_VALID == 0 || IS_FREE == 0 || random[0]);
        case (step)
            REST: if (run && may_load && !finished) {step, is_loaded} <= {FETCH, 1'b0};
            FETCH: begin
                store.renew(prepared - {31'd0, is_loaded});
                writedata <= store.read({32'd0, address});
                {step, count, asked, answered} <= {is_loaded ? READ : WRITE, 96'd0};
            end
            WRITE:
                if (is_taken && count + 1 >= WRITES) begin
                    {step, address} <= is_last ? {WAIT, 32'd0} : {FETCH, address + 32'd1};
                    if (is_last) {prepared, is_loaded} <= {prepared + 32'd1, 1'b1};
                end
            WAIT: if (may_read) {step, count} <= {PAUSE, 32'd0};
            PAUSE:
                if (!turn) count <= 0;
                else if (IS_FREE == 0 || count >= pause) step <= FETCH;
            READ: if (has_enough && !read) {step, count} <= {DRAIN, 32'd0};
            default:
                if (answered == asked || count >= LATENCY) begin
                    if (first !== writedata || changed !== 0) note();
                    {step, address} <= is_last ? {REST, 32'd0} : {FETCH, address + 32'd1};
                end
        endcase
    end
endmodule
