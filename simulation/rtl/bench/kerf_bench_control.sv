`timescale 1ns / 1ps

// Clock, reset and the end of a run. Cycles count from the moment the design is `up`. They are those of `clk`, which is
// `oscillator`, or what the design makes of that.
//
// Once `goal` holds, the run ends after +settle cycles in which no word moves. Without `goal`, +patience such cycles
// are a hang, and so are +stuck in which none moves at the ports. Either waits for up to +busy cycles of silence
// while the design `counts`, which its counters say at each `look`.
//
// A word that leaves over +tail cycles after the goal and the last input, plus as many as it took to get there, ends
// the run as endless. The first long pause of the outputs starts that time anew.
//
// A run times out at cycle +most, or +unfed cycles after its last input. One that is done and silent by then gets a little longer.
// It times out too, as a runaway, if the design is still at work +runaway cycles after it last `advanced`.
module kerf_bench_control #(
    parameter real PERIOD_NS = 10.0
) (
    output reg         oscillator = 1'b0,
    input  wire        clk,
    output reg         reset = 1'b0,
    input  wire        up,
    output reg         watch = 1'b0,
    output reg         run = 1'b0,
    output reg  [63:0] cycle = 0,
    output reg  [31:0] seed = 0,
    output wire        stalling,
    output wire        is_long,
    input  wire        goal,
    input  wire        input_moved,
    input  wire        output_moved,
    input  wire        inner_moved,
    input  wire        advanced,
    output reg         look = 1'b0,
    input  wire        counts,
    output reg  [63:0] silence = 0,
    output reg         report = 1'b0,
    output reg  [31:0] log = 0
);
    localparam RESET_CYCLES = 20;
    localparam LONGEST_RESET = 1000, LONGEST_START = 1000000;  // in cycles of the oscillator
    localparam [7:0] LOOK_CYCLES = 251;  // a prime, so that no short counter is in step with it

    string     path;
    reg [63:0] settle, tail, patience, stuck, most, unfed, runaway, busy, enough, stall;
    reg [63:0] age = 0, port_silence = 0, progress = 0, fed = 0, advance = 0, counted = 0;
    reg [31:0] ticks = 0;
    reg [7:0]  unseen = 0;
    reg        powered = 1'b0, ended = 1'b0, has_paused = 1'b0;

    wire port_moved = input_moved || output_moved;
    wire is_at_rest = cycle - counted >= settle || silence >= busy;
    wire is_overdue = goal && cycle > 2 * progress + tail;
    wire is_settling = goal && silence > cycle - most && cycle - most < 5000;
    wire resumes = goal && output_moved && busy != 0 && !has_paused && port_silence >= settle;

    assign stalling = run && stall != 0 && !goal;
    assign is_long = cycle > enough;

    initial begin
        if (!$value$plusargs("log=%s", path)) path = "kerf_bench.log";
        if (!$value$plusargs("seed=%d", seed)) seed = 1;
        if (!$value$plusargs("stall=%d", stall)) stall = 0;
        if (!$value$plusargs("settle=%d", settle)) settle = 2000;
        if (!$value$plusargs("tail=%d", tail)) tail = 20000;
        if (!$value$plusargs("patience=%d", patience)) patience = 50000;
        if (!$value$plusargs("stuck=%d", stuck)) stuck = ~64'd0;
        if (!$value$plusargs("most=%d", most)) most = ~64'd0;
        if (!$value$plusargs("unfed=%d", unfed)) unfed = ~64'd0;
        if (!$value$plusargs("runaway=%d", runaway)) runaway = ~64'd0;
        if (!$value$plusargs("busy=%d", busy)) busy = 0;
        if (!$value$plusargs("enough=%d", enough)) enough = ~64'd0;
        log = $fopen(path, "w");
        #(PERIOD_NS / 2) powered = 1'b1;
        forever #(PERIOD_NS / 2) oscillator = !oscillator;
    end

    // Logic behind `always @(*)` needs to see the reset rise. It is not set beside the clock above, because then
    // a two-state simulator would work out all that follows from it at every edge of every clock.
    wire may_change = powered && !oscillator;
    always @(posedge may_change) begin
        // A clock that the design makes may stand still in the reset.
        reset <= age < RESET_CYCLES && ticks < LONGEST_RESET;
        if (age == 0 && ticks == LONGEST_START) $fatal(1, "kerf: the clock that the design makes does not run");
        if (age < RESET_CYCLES) ticks <= ticks + 1;
    end

    task automatic finish(input [63:0] how);
        begin
            $fdisplay(log, "end %0s %0d", how, cycle);
            $fdisplay(log, "count unfinished %0d", busy != 0 && (cycle - counted < settle || silence < settle));
            $fdisplay(log, "count silence %0d", silence);
            report <= 1'b1;
            ended <= 1'b1;
        end
    endtask

    always @(posedge clk) begin
        age <= age + 1;
        watch <= age >= RESET_CYCLES - 1;
        report <= 1'b0;
        if (age[7:0] == 0) begin
            $display("kerf-cycle %0d", cycle);
            $fflush;
        end
        if (ended) begin
            if (!report) begin
                $fclose(log);
                $finish;
            end
        end else if (!run) begin
            look <= age == RESET_CYCLES + 7 || age == 2 * RESET_CYCLES;
            run <= age > 2 * RESET_CYCLES && up === 1'b1;
            if (age > 2 * RESET_CYCLES && age - 2 * RESET_CYCLES > patience && up !== 1'b1) finish("down");
        end else begin
            cycle <= cycle + 1;
            port_silence <= port_moved ? 0 : port_silence + 1;
            silence <= port_moved || inner_moved ? 0 : silence + 1;
            unseen <= silence == 0 || unseen == LOOK_CYCLES - 1 ? 0 : unseen + 1;
            look <= busy != 0 && unseen == LOOK_CYCLES - 1;
            if (counts) counted <= cycle;
            if (advanced) advance <= cycle;
            if (input_moved) fed <= cycle;
            if (!goal || input_moved || resumes) progress <= cycle;
            if (resumes) has_paused <= 1'b1;
            if (goal && silence >= settle && is_at_rest) finish("quiet");
            else if (is_overdue && output_moved && !resumes) finish("endless");
            else if (is_overdue && port_silence >= tail / 2 && port_silence >= busy) finish("quiet");
            else if (!goal && (silence >= patience && is_at_rest || port_silence >= stuck)) finish("hang");
            else if (cycle >= most && !is_settling || cycle - fed >= unfed) finish("timeout");
            else if (!goal && cycle - advance >= runaway && (silence < settle || !is_at_rest)) begin
                $fdisplay(log, "count ran_away 1");
                finish("timeout");
            end
        end
    end
endmodule
