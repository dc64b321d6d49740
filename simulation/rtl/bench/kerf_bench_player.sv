`timescale 1ns / 1ps

// Plays one input as it was recorded. The file that +<NAME>=FILE names has a line for each change: its design cycle, and the
// bits. `next` is the design cycle to show after this clock edge. While it `is_held`, the value from before stays.
module kerf_bench_player #(
    parameter NAME  = "port",
    parameter WIDTH = 8
) (
    input  wire             clk,
    input  wire [63:0]      next,
    input  wire             is_held,
    output wire [WIDTH-1:0] data
);
    /* verilator lint_off BLKSEQ */
    string          path;
    integer         file = 0;
    reg [63:0]      due = 0;
    reg [WIDTH-1:0] coming = 0, value = 0, shown = 0;

    task automatic read;
        if (file == 0 || $fscanf(file, "%d %b\n", due, coming) != 2) due = ~64'd0;
    endtask

    // Logic behind `always @(*)` needs to see a reset rise, so the first value comes a moment after power-on.
    initial begin
        if ($value$plusargs({NAME, "=%s"}, path)) file = $fopen(path, "r");
        read();
        #0.1 value = coming;
        read();
    end

    assign data = is_held ? shown : value;

    always @(posedge clk) begin
        shown <= data;
        if (due == next) begin
            value <= coming;
            read();
        end
    end
endmodule
