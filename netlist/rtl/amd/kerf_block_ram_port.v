// What one port of a block RAM reads: its part of a `row` of 64 bits and 8 of parity, through a latch and perhaps a
// register. `q`, INIT and SRVAL have the form of a row, with the port's word in their lowest bits.
/* verilator lint_off UNUSED */
/* verilator lint_off WIDTH */
module kerf_block_ram_port #(
    parameter READ = 0, WRITE = 0, MODE = "WRITE_FIRST", HAS_REGISTER = 0, PRIORITY = "RSTREG",
    parameter [71:0] INIT = 0, SRVAL = 0
) (
    input  wire clk, en, rst, regce, rstreg,
    input  wire [5:0] bit_address,
    input  wire [7:0] we,
    input  wire [71:0] d, row,
    output wire [71:0] q
);
    localparam READ_BITS = READ - READ / 9, WRITE_BITS = WRITE - WRITE / 9;
    localparam [63:0] READ_DATA = ~(~64'd0 << READ_BITS), WRITE_DATA = ~(~64'd0 << WRITE_BITS);
    localparam [7:0] READ_PARITY = ~(8'hff << READ / 9), WRITE_PARITY = ~(8'hff << WRITE / 9);

    wire [5:0] from = bit_address & ~(READ_BITS - 1), to = bit_address & ~(WRITE_BITS - 1);
    wire [63:0] bytes = {{8{we[7]}}, {8{we[6]}}, {8{we[5]}}, {8{we[4]}}, {8{we[3]}}, {8{we[2]}}, {8{we[1]}}, {8{we[0]}}};
    wire [71:0] changed = {(we & WRITE_PARITY) << to[5:3], (bytes & WRITE_DATA) << to};
    wire [71:0] seen = MODE == "WRITE_FIRST" ? row & ~changed | {d[71:64] << to[5:3], d[63:0] << to} & changed : row;

    reg [71:0] latch = INIT, register = INIT;
    always @(posedge clk) begin
        if (en && rst) latch <= SRVAL;
        else if (en && !(MODE == "NO_CHANGE" && changed != 0)) latch <= {seen[71:64] >> from[5:3], seen[63:0] >> from};
        if (rstreg && (regce || PRIORITY == "RSTREG")) register <= SRVAL;
        else if (regce) register <= latch;
    end
    assign q = (HAS_REGISTER ? register : latch) & {READ_PARITY, READ_DATA};
endmodule
