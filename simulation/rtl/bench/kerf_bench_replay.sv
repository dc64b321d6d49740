`timescale 1ns / 1ps

// Paces the replay of a recorded run on a gated design, and ends it.
//
// The inputs go on to their next design cycle with `input_enable`. The cycles from +reset_at up to +first are those of the
// reset, which passes in real time. The outputs count from +first, and the run is over at +last. It is cut short after +most
// clock cycles, and +patience of those without a design cycle are a hang.
module kerf_bench_replay #(
    parameter real PERIOD_NS = 10.0
) (
    output reg         clk = 1'b0,
    input  wire        up,
    input  wire        is_in_reset,
    input  wire        input_enable,
    input  wire        output_enable,
    output wire [63:0] next,
    output wire        is_held,
    output reg  [63:0] input_cycle = 0,
    output reg  [63:0] output_cycle = 0,
    output wire        inputs_step,
    output wire        outputs_step,
    output wire        run,
    output reg  [63:0] cycle = 0,
    output reg  [31:0] seed = 0,
    output wire        stalling,
    output reg         report = 1'b0,
    output reg  [31:0] log = 0
);
    string     path;
    reg [63:0] reset_at, first, last, most, patience, stall;
    reg [63:0] age = 0, silence = 0;
    reg        ended = 1'b0;

    wire resets = input_cycle >= reset_at && input_cycle < first;

    assign run          = input_cycle >= first && !ended;
    assign next         = input_cycle + {63'd0, resets || input_enable === 1'b1};
    assign is_held      = run && is_in_reset === 1'b1;
    assign inputs_step  = run && input_enable === 1'b1;
    assign outputs_step = run && output_enable === 1'b1;
    assign stalling     = run && stall != 0;

    initial begin
        if (!$value$plusargs("log=%s", path)) path = "kerf_bench.log";
        if (!$value$plusargs("seed=%d", seed)) seed = 1;
        if (!$value$plusargs("stall=%d", stall)) stall = 0;
        if (!$value$plusargs("reset_at=%d", reset_at)) reset_at = 0;
        if (!$value$plusargs("first=%d", first)) first = 0;
        if (!$value$plusargs("last=%d", last)) last = 1000;
        if (!$value$plusargs("most=%d", most)) most = ~64'd0;
        if (!$value$plusargs("patience=%d", patience)) patience = 50000;
        log = $fopen(path, "w");
        #(PERIOD_NS / 2);
        forever #(PERIOD_NS / 2) clk = !clk;
    end

    task automatic finish(input [63:0] how);
        begin
            $fdisplay(log, "count reached %0d\nend %0s %0d", output_cycle, how, cycle);
            {report, ended} <= 2'b11;
        end
    endtask

    always @(posedge clk) begin
        age <= age + 1;
        input_cycle <= next;
        output_cycle <= run || ended ? output_cycle + {63'd0, outputs_step} : first;
        cycle <= cycle + {63'd0, cycle != 0 || inputs_step};
        silence <= outputs_step || inputs_step && cycle == 0 || is_in_reset === 1'b1 && up === 1'b1 && age < 20 * patience ? 0 : silence + 1;
        report <= 1'b0;
        if (age[7:0] == 0) begin
            $display("kerf-cycle %0d", cycle);
            $fflush;
        end
        if (ended && !report) begin
            $fclose(log);
            $finish;
        end
        if (!ended) begin
            if (run && output_cycle >= last) finish("quiet");
            else if (silence >= patience) finish(up === 1'b1 ? "hang" : "down");
            else if (cycle >= most) finish("timeout");
        end
    end
endmodule
