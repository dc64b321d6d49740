// The memory behind each xpm_memory macro, with two ports that read and write. Its words are as wide as the narrowest
// port, and a wider port has the lowest of them in its lowest bits. A port's address counts the narrower of what it
// reads and writes. A port that reads a word while the other writes it gets the old one, but for B_SEES_A.
/* verilator lint_off UNUSED */
/* verilator lint_off WIDTH */
/* verilator lint_off MULTIDRIVEN */
module kerf_xpm_memory #(
    parameter SIZE = 2048, CLOCKING = "common_clock", ECC = "no_ecc", INIT_FILE = "none", INIT_TEXT = "", B_SEES_A = 0,
    parameter WRITE_A = 32, READ_A = WRITE_A, BYTE_A = WRITE_A, ADDRESS_A = 6, LATENCY_A = 1,
    parameter MODE_A = "read_first", RESET_MODE_A = "SYNC", RESET_VALUE_A = "0",
    parameter WRITE_B = WRITE_A, READ_B = WRITE_B, BYTE_B = WRITE_B, ADDRESS_B = 1, LATENCY_B = 1,
    parameter MODE_B = "read_first", RESET_MODE_B = "SYNC", RESET_VALUE_B = "0"
) (
    input  wire clka, rsta, ena, regcea,
    input  wire [WRITE_A/BYTE_A-1:0] wea,
    input  wire [ADDRESS_A-1:0] addra,
    input  wire [WRITE_A-1:0] dina,
    output wire [READ_A-1:0] douta,
    input  wire clkb, rstb, enb, regceb,
    input  wire [WRITE_B/BYTE_B-1:0] web,
    input  wire [ADDRESS_B-1:0] addrb,
    input  wire [WRITE_B-1:0] dinb,
    output wire [READ_B-1:0] doutb
);
    localparam STEP_A = WRITE_A < READ_A ? WRITE_A : READ_A, STEP_B = WRITE_B < READ_B ? WRITE_B : READ_B;
    localparam WIDTH = STEP_A < STEP_B ? STEP_A : STEP_B, DEPTH = SIZE / WIDTH;
    // A lane is what one enable writes to one word.
    localparam LANE_A = BYTE_A < WIDTH ? BYTE_A : WIDTH, LANE_B = BYTE_B < WIDTH ? BYTE_B : WIDTH;
    localparam A_SHOWS = MODE_A == "write_first" || MODE_A == "WRITE_FIRST", A_HOLDS = MODE_A == "no_change" || MODE_A == "NO_CHANGE";
    localparam B_SHOWS = MODE_B == "write_first" || MODE_B == "WRITE_FIRST", B_HOLDS = MODE_B == "no_change" || MODE_B == "NO_CHANGE";

    reg [WIDTH-1:0] words[0:DEPTH-1];

    integer at, filled;
    reg [7:0] letter;
    initial begin
        if (ECC == "encode_only" || ECC == "ENCODE_ONLY" || ECC == "decode_only" || ECC == "DECODE_ONLY")
            $fatal(1, "%m: Kerf has no model of ECC_MODE %0s", ECC);
        for (at = 0; at < DEPTH; at = at + 1) words[at] = 0;
        if (INIT_FILE != "none" && INIT_FILE != "NONE" && INIT_FILE != "None" && INIT_FILE != "") $readmemh(INIT_FILE, words);
        else if (INIT_TEXT != "" && INIT_TEXT != "0") begin
            filled = 0;
            for (at = $bits(INIT_TEXT) - 8; at >= 0; at = at - 8) begin
                letter = INIT_TEXT[at+:8];
                if (letter == ",") filled = filled + 1;
                else if (letter >= "0") words[filled] = {words[filled], letter[3:0] + (letter[6] ? 4'd9 : 4'd0)};
            end
        end
    end

    // The first word that each port writes, and reads.
    wire [31:0] to_a = addra / (WRITE_A / STEP_A) * (WRITE_A / WIDTH), from_a = addra / (READ_A / STEP_A) * (READ_A / WIDTH);
    wire [31:0] to_b = addrb / (WRITE_B / STEP_B) * (WRITE_B / WIDTH), from_b = addrb / (READ_B / STEP_B) * (READ_B / WIDTH);
    wire [READ_A-1:0] word_a;
    wire [READ_B-1:0] word_b;
    wire clock_b;

    genvar low;
    generate
        if (CLOCKING == "independent_clock" || CLOCKING == "INDEPENDENT_CLOCK" || CLOCKING == 1) begin : two_clocks
            assign clock_b = clkb;
        end else begin : one_clock
            assign clock_b = clka;
        end
        for (low = 0; low < WRITE_A; low = low + LANE_A) begin : write_a
            always @(posedge clka) if (ena && wea[low/BYTE_A]) words[to_a+low/WIDTH][low%WIDTH+:LANE_A] <= dina[low+:LANE_A];
        end
        for (low = 0; low < WRITE_B; low = low + LANE_B) begin : write_b
            always @(posedge clock_b) if (enb && web[low/BYTE_B]) words[to_b+low/WIDTH][low%WIDTH+:LANE_B] <= dinb[low+:LANE_B];
        end
        // `own` is the place of a lane in what its port writes, and `other` that in what port A writes.
        for (low = 0; low < READ_A; low = low + LANE_A) begin : read_a
            wire [31:0] own = (from_a - to_a) * WIDTH + low;
            wire [WIDTH-1:0] old = words[from_a+low/WIDTH];
            assign word_a[low+:LANE_A] = A_SHOWS && own < WRITE_A && wea[own/BYTE_A] ? dina[own+:LANE_A] : old[low%WIDTH+:LANE_A];
        end
        for (low = 0; low < READ_B; low = low + (B_SEES_A ? LANE_A : LANE_B)) begin : read_b
            localparam LANE = B_SEES_A ? LANE_A : LANE_B;
            wire [31:0] own = (from_b - to_b) * WIDTH + low, other = (from_b - to_a) * WIDTH + low;
            wire [WIDTH-1:0] old = words[from_b+low/WIDTH];
            assign word_b[low+:LANE] = B_SHOWS && own < WRITE_B && web[own/BYTE_B] ? dinb[own+:LANE]
                : B_SEES_A && ena && other < WRITE_A && wea[other/BYTE_A] ? dina[other+:LANE] : old[low%WIDTH+:LANE];
        end
    endgenerate

    kerf_xpm_output #(
        .WIDTH(READ_A), .LATENCY(LATENCY_A), .IS_RESET_ASYNC(RESET_MODE_A == "ASYNC"), .RESET_VALUE(RESET_VALUE_A),
        .ALL_START_CLEARED(A_HOLDS)
    ) output_a (.clk(clka), .rst(rsta), .enable(ena && !(A_HOLDS && |wea)), .last_enable(regcea), .word(word_a), .q(douta));
    kerf_xpm_output #(
        .WIDTH(READ_B), .LATENCY(LATENCY_B), .IS_RESET_ASYNC(RESET_MODE_B == "ASYNC"), .RESET_VALUE(RESET_VALUE_B),
        .ALL_START_CLEARED(B_HOLDS)
    ) output_b (.clk(clock_b), .rst(rstb), .enable(enb && !(B_HOLDS && |web)), .last_enable(regceb), .word(word_b), .q(doutb));
endmodule
