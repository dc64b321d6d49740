`timescale 1ns / 1ps

// Says whether a register inside the design has changed between the last two edges of `look`. One that changes
// before the `run`, when the design has had no input, runs freely and never counts.
module kerf_bench_counter (
    input  wire        look,
    input  wire        run,
    input  wire [63:0] value,
    output reg         has_changed = 1'b0
);
    reg [63:0] last = 0;
    reg        has_looked = 1'b0, runs_freely = 1'b0;

    always @(posedge look) begin
        {last, has_looked} <= {value, 1'b1};
        if (!run && has_looked) runs_freely <= value !== last;
        has_changed <= run && !runs_freely && value !== last;
    end
endmodule
