`timescale 1ns / 1ps

// Decides when a test bench gives the next start, and when its run is over.
//
// The unsplit run is over when its starts are done or, without any, an input is spent. Each later run has +follow: it
// is offered the same words, and is over when it has given as many. With +idle it must then be idle too. With +partial
// the unsplit run was cut short, so its hosts need not finish.
//
// With +serial, a start waits until the last one is done and memory has all that it wrote. Memories then get new
// contents as a start is offered, and otherwise as one is taken, which says that they have been read.
module kerf_bench_pace #(
    parameter bit HAS_START = 1,
    parameter bit HAS_DONE  = 1
) (
    input  wire        clk,
    input  wire        is_long,
    input  wire [31:0] starts,         // those offered so far
    input  wire        start_valid,
    input  wire        is_spent,       // the starts or, without any, one of the inputs
    input  wire        is_prepared,    // each host has written what the next start needs
    input  wire        is_answered,    // each start so far has had its done
    input  wire        is_writing,     // a write is on its way to a memory
    input  wire        is_matched,     // each output has given the words expected
    input  wire        is_idle,
    input  wire        scripts_ended,
    input  wire        may_stall,
    input  wire        is_pausing,
    output wire        may_start,
    output wire        has_enough,     // no further start is to be offered
    output wire [31:0] generation,     // of the memories' contents
    output wire        worked,
    output wire        finished,       // the inputs have nothing more to give
    output wire        stalling,
    output wire        goal
);
    reg follows = 1'b0, is_serial = 1'b0, awaits_idle = 1'b0, rested = 1'b0, is_partial = 1'b0;

    initial begin
        follows     = $test$plusargs("follow") != 0;
        is_serial   = $test$plusargs("serial") != 0;
        awaits_idle = $test$plusargs("idle") != 0;
        is_partial  = $test$plusargs("partial") != 0;
    end

    always @(posedge clk) rested <= is_idle || !awaits_idle;

    wire is_unread = is_serial ? starts != 0 : start_valid;

    assign may_start  = is_prepared && (!is_serial || is_answered && !is_writing);
    assign has_enough = is_long && starts >= (is_serial ? 1 : 2);
    assign generation = HAS_START && HAS_DONE ? starts - {31'd0, is_unread} : 0;
    assign worked     = is_spent && (!HAS_START || is_answered);
    assign finished   = HAS_START && worked && !follows;
    // A design without a done must have caught up by the end of a pause.
    assign stalling   = may_stall && !is_pausing;
    assign goal       = (follows ? is_matched && rested : worked) && (scripts_ended || is_partial);
endmodule
