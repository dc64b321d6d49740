// Counts `i` up to COUNT from each start. Each pass takes PHASES cycles, with one bit of `phase` high in each.
module thruster_loop #(
    parameter COUNT  = 512,
    parameter PHASES = 4
) (
    input  wire              clk,
    input  wire              rst,
    input  wire              start,
    output wire              done,
    output reg  [8:0]        i,
    output reg  [PHASES-1:0] phase
);
    assign done = phase[PHASES-1] && i == COUNT - 1;

    always @(posedge clk)
        if (rst || done) {i, phase} <= 0;
        else if (phase == 0) phase <= {{PHASES - 1{1'b0}}, start};
        else {i, phase} <= {i + {8'd0, phase[PHASES-1]}, phase[PHASES-2:0], phase[PHASES-1]};
endmodule
