`timescale 1ns / 1ps

// Makes a stream of an almost-full port. A word comes in every cycle in which `in_valid` is high, and SKID
// more may come while `in_bp` stays high.
//
// `in_bp` is high from power-on and with `clear`, which empties the buffer and drops what comes. It is otherwise
// a register, and rises only once over SKID words wait, so a sender that is as slow to resume leaves no gap.
// The output is that of a pipe, two cycles after the input. With WIDTH 0 the data wires carry nothing.
//
// If a word finds no room, a simulation stops. In hardware the cell does, until `clear`, with `in_bp` high and
// `out_valid` low. They are otherwise so only during `clear`, and for one cycle after that or power-on.
module kerf_skid_fifo #(
    parameter WIDTH = 64,
    parameter SKID = 100
) (
    input  wire                               clk,
    input  wire                               clear,
    input  wire                               in_valid,
    input  wire [(WIDTH > 0 ? WIDTH : 1)-1:0] in_data,
    output wire                               in_bp,
    output reg                                out_valid = 1'b0,
    output wire [(WIDTH > 0 ? WIDTH : 1)-1:0] out_data,
    input  wire                               out_ready
);
    localparam BITS = $clog2(2 * SKID + 4);
    // One more word comes while the flag's register is being set.
    localparam MARK = (1 << BITS) - SKID - 1;

    reg [BITS:0] written = 0, fetched = 0;
    reg          is_high = 1'b1, has_overflowed = 1'b0;

    wire [BITS:0] level = written - fetched;
    wire          write = !clear && in_valid === 1'b1;
    wire          overflows = write && level[BITS];
    wire          is_stopped = clear || overflows || has_overflowed;
    wire          fetch = !is_stopped && level != 0 && (!out_valid || out_ready === 1'b1);

    assign in_bp = is_high || clear;

    always @(posedge clk) begin
        has_overflowed <= is_stopped && !clear;
        is_high <= is_stopped || level >= MARK[BITS:0];
        out_valid <= fetch || !is_stopped && out_valid && out_ready !== 1'b1;
        if (write) written <= written + 1'b1;
        if (fetch) fetched <= fetched + 1'b1;
        if (clear) {written, fetched} <= 0;
    end

    generate
        if (WIDTH > 0) begin : payload
            kerf_ram #(.WIDTH(WIDTH), .ADDRESS_BITS(BITS)) buffer (
                .write_clk(clk), .write(write), .write_address(written[BITS-1:0]), .write_data(in_data),
                .read_clk(clk), .read(fetch), .read_address(fetched[BITS-1:0]), .read_data(out_data)
            );
        end else begin : no_payload
            assign out_data = 1'b0;
        end
    endgenerate

`ifndef SYNTHESIS
    always @(posedge clk)
        if (overflows) $fatal(1, "%m overflows: over %0d words came after it raised its almost-full flag", SKID);
`endif
endmodule
