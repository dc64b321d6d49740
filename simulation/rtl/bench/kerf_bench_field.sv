`timescale 1ns / 1ps

// The values of one input port. `data` shows word number `index` from the edge at which `load` is high.
//
// They come from the file that +<NAME>=FILE names, whose last word repeats, or else from STYLE. A random
// word depends only on the seed, SALT and its index, and never on timing. With +small or +<NAME>_small it is 1 or 2.
module kerf_bench_field #(
    parameter        NAME  = "field",
    parameter [31:0] SALT  = 0,
    parameter        WIDTH = 8,
    parameter        STYLE = 0  // 0 random, 1 all ones, 2 the end of a packet
) (
    input  wire             clk,
    input  wire [31:0]      seed,
    input  wire             load,
    input  wire [31:0]      index,
    input  wire             is_last,
    output reg  [WIDTH-1:0] data = 0
);
    localparam CHUNKS = (WIDTH + 31) / 32;

    string  path;
    integer file = 0;
    reg     is_small = 1'b0;

    initial is_small = $test$plusargs("small") != 0 || $test$plusargs({NAME, "_small"}) != 0;
    initial if ($value$plusargs({NAME, "=%s"}, path)) file = $fopen(path, "r");

    function automatic [31:0] mixed(input [31:0] value);
        begin
            mixed = (value ^ value >> 16) * 32'h7feb352d;
            mixed = (mixed ^ mixed >> 15) * 32'h846ca68b;
            mixed = mixed ^ mixed >> 16;
        end
    endfunction

    // Packets start short and grow, so that both small buffers and long video lines get their ends.
    wire [10:0] rarity = index < 256 ? 11'd15 : index < 16384 ? 11'd255 : 11'd2047;

    always @(posedge clk)
        if (load) begin : next
            /* verilator lint_off UNUSEDSIGNAL */
            reg [32*CHUNKS-1:0] word;
            /* verilator lint_on UNUSEDSIGNAL */
            integer chunk;
            if (file != 0) begin
                if ($fscanf(file, "%h\n", word) == 1) data <= word[WIDTH-1:0];
            end else begin
                for (chunk = 0; chunk < CHUNKS; chunk = chunk + 1)
                    word[32*chunk+:32] = mixed(mixed(mixed(seed + 1) + 65537 * SALT + chunk) + index);
                if (STYLE == 0 && is_small) word = (32 * CHUNKS)'(word[31:0] % 32'd2 + 32'd1);
                if (STYLE == 0) data <= word[WIDTH-1:0];
                else data <= {WIDTH{STYLE == 1 || is_last || (word[10:0] & rarity) == 0}};
            end
        end
endmodule
