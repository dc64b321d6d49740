// The memory behind RAMB18 and RAMB36, whose ports have BYTES bytes each. Addresses count bits. As a simple dual-port
// memory, A reads and B writes, and a word of twice that width takes the data pins of both. A port that reads a word
// while the other writes it gets the old one.
/* verilator lint_off UNUSED */
/* verilator lint_off WIDTH */
/* verilator lint_off MULTIDRIVEN */
module kerf_block_ram #(
    parameter BYTES = 2, IS_SIMPLE = 0,
    parameter READ_A = 0, WRITE_A = 0, MODE_A = "WRITE_FIRST", REGISTER_A = 0, PRIORITY_A = "RSTREG",
    parameter READ_B = 0, WRITE_B = 0, MODE_B = "WRITE_FIRST", REGISTER_B = 0, PRIORITY_B = "RSTREG",
    parameter [9*BYTES-1:0] INIT_A = 0, INIT_B = 0, SRVAL_A = 0, SRVAL_B = 0,
    parameter [8192*BYTES-1:0] DATA = 0,
    parameter [1024*BYTES-1:0] PARITY = 0
) (
    input  wire clka, ena, rsta, regcea, rstrega, clkb, enb, rstb, regceb, rstregb,
    input  wire [12+BYTES/2:0] addra, addrb,
    input  wire [BYTES-1:0] wea, dpa, dpb,
    input  wire [2*BYTES-1:0] web,
    input  wire [8*BYTES-1:0] da, db,
    output wire [BYTES-1:0] qpa, qpb,
    output wire [8*BYTES-1:0] qa, qb
);
    localparam ROWS = 128 * BYTES, READS_BOTH = READ_A == 18 * BYTES, WRITES_BOTH = WRITE_B == 18 * BYTES;
    localparam WIDTH_A = IS_SIMPLE ? 0 : WRITE_A;

    // A value for a port's outputs has its parity bits right above its data.
    function [71:0] as_row(input [71:0] low, high, input integer width);
        if (width == 18 * BYTES)
            as_row = {high[9*BYTES-1:8*BYTES], low[9*BYTES-1:8*BYTES]} << 64 | {high[8*BYTES-1:0], low[8*BYTES-1:0]};
        else as_row = low >> width - width / 9 << 64 | low[63:0];
    endfunction

    reg [71:0] rows[0:ROWS-1];
    reg [8192*BYTES-1:0] data = DATA;
    reg [1024*BYTES-1:0] parity = PARITY;
    integer row;
    initial for (row = 0; row < ROWS; row = row + 1) rows[row] = {parity[8*row+:8], data[64*row+:64]};

    wire [71:0] in_a = dpa << 64 | da, in_b = WRITES_BOTH ? {dpb, dpa} << 64 | {db, da} : dpb << 64 | db;
    wire [5:0] to_a = addra & ~(WIDTH_A - WIDTH_A / 9 - 1), to_b = addrb & ~(WRITE_B - WRITE_B / 9 - 1);
    wire [71:0] out_a, out_b;

    genvar lane;
    generate
        for (lane = 0; 9 * lane < WIDTH_A; lane = lane + 1) begin : write_a
            localparam BITS = WIDTH_A < 9 ? WIDTH_A : 8;
            always @(posedge clka)
                if (ena && wea[lane]) begin
                    rows[addra>>6][to_a+8*lane+:BITS] <= in_a[8*lane+:BITS];
                    if (BITS == 8) rows[addra>>6][64+to_a/8+lane] <= in_a[64+lane];
                end
        end
        for (lane = 0; 9 * lane < WRITE_B; lane = lane + 1) begin : write_b
            localparam BITS = WRITE_B < 9 ? WRITE_B : 8;
            always @(posedge clkb)
                if (enb && web[lane]) begin
                    rows[addrb>>6][to_b+8*lane+:BITS] <= in_b[8*lane+:BITS];
                    if (BITS == 8) rows[addrb>>6][64+to_b/8+lane] <= in_b[64+lane];
                end
        end
    endgenerate

    kerf_block_ram_port #(
        .READ(READ_A), .WRITE(WIDTH_A), .MODE(MODE_A), .HAS_REGISTER(REGISTER_A), .PRIORITY(PRIORITY_A),
        .INIT(as_row(INIT_A, INIT_B, READ_A)), .SRVAL(as_row(SRVAL_A, SRVAL_B, READ_A))
    ) port_a (
        .clk(clka), .en(ena), .rst(rsta), .regce(regcea), .rstreg(rstrega), .bit_address(addra[5:0]),
        .we({{8 - BYTES{1'b0}}, wea}), .d(in_a), .row(rows[addra>>6]), .q(out_a)
    );
    kerf_block_ram_port #(
        .READ(IS_SIMPLE ? 0 : READ_B), .WRITE(WRITE_B), .MODE(MODE_B), .HAS_REGISTER(REGISTER_B), .PRIORITY(PRIORITY_B),
        .INIT(as_row(INIT_B, 0, READ_B)), .SRVAL(as_row(SRVAL_B, 0, READ_B))
    ) port_b (
        .clk(clkb), .en(enb), .rst(rstb), .regce(regceb), .rstreg(rstregb), .bit_address(addrb[5:0]),
        .we({{8 - BYTES{1'b0}}, web[BYTES-1:0]}), .d(in_b), .row(rows[addrb>>6]), .q(out_b)
    );
    assign {qpa, qa} = {out_a[64+:BYTES], out_a[0+:8*BYTES]};
    assign {qpb, qb} = READS_BOTH ? {out_a[64+BYTES+:BYTES], out_a[8*BYTES+:8*BYTES]} : {out_b[64+:BYTES], out_b[0+:8*BYTES]};
endmodule
