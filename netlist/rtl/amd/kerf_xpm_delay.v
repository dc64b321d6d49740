// `q` is `d` after STAGES rising edges, and every stage starts at INIT. With no stage it is a wire.
/* verilator lint_off UNUSED */
/* verilator lint_off WIDTH */
module kerf_xpm_delay #(
    parameter WIDTH = 1, STAGES = 1,
    parameter [0:0] INIT = 0
) (
    input  wire clk,
    input  wire [WIDTH-1:0] d,
    output wire [WIDTH-1:0] q
);
    generate
        if (STAGES == 0) begin : none
            assign q = d;
        end else begin : some
            reg [STAGES*WIDTH-1:0] chain = {STAGES * WIDTH{INIT}};
            always @(posedge clk) chain <= {chain, d};
            assign q = chain[STAGES*WIDTH-1-:WIDTH];
        end
    endgenerate
endmodule
