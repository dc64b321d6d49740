// A square-root curve: word i is 65535 * sqrt(i / 63), rounded.
`timescale 1 ns / 1 ps

module fork_join_lookup_rom (
    input  wire        clk,
    input  wire        ce0,
    input  wire [5:0]  address0,
    output reg  [15:0] q0
);
    reg [15:0] rom [0:63];

    initial $readmemh("./fork_join_lookup_rom.dat", rom);

    always @(posedge clk)
        if (ce0) q0 <= rom[address0];
endmodule
