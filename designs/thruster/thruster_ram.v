// A RAM with one port. A read takes a cycle, and gives the word from before a write. All words start at 0.
module thruster_ram #(
    parameter ADDRESS_BITS = 9,
    parameter WIDTH        = 16
) (
    input  wire                    clk,
    input  wire [ADDRESS_BITS-1:0] address0,
    input  wire                    ce0,
    input  wire                    we0,
    input  wire [WIDTH-1:0]        d0,
    output reg  [WIDTH-1:0]        q0
);
    reg [WIDTH-1:0] words [0:(1<<ADDRESS_BITS)-1];

    integer i;
    initial for (i = 0; i < 1 << ADDRESS_BITS; i = i + 1) words[i] = 0;

    always @(posedge clk)
        if (ce0) begin
            if (we0) words[address0] <= d0;
            q0 <= words[address0];
        end
endmodule
