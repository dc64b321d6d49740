module outer #(
    parameter WIDTH = 8,
    parameter WAYS  = 2  // each has a word
) (
    input  wire                                    clk,
    input  wire [(WIDTH > 0 ? WIDTH : 1)*WAYS-1:0] words,
    output reg  [WAYS-1:0]                         seen = 0
);
    inner part ();
endmodule
