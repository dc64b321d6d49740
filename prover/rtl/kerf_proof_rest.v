`timescale 1ns / 1ps

// `moves` is high in a cycle in which a callee rests, as kerf_call_tracker reckons that, and its `outputs` are not what
// they were in the last cycle in which it was awake. If the design has a reset, the run begins with one.
module kerf_proof_rest #(
    parameter WIDTH     = 1,
    parameter HAS_RESET = 1
) (
    input  wire             clk,
    input  wire             any_reset,
    output wire             reset,
    input  wire             start,
    input  wire             done,
    input  wire             busy,
    input  wire [WIDTH-1:0] outputs,
    output wire             moves
);
    reg             is_first = 1'b1, is_running = 1'b0, lingers = 1'b1;
    reg [WIDTH-1:0] last = 0;

    wire is_awake = start || is_running || lingers;

    assign reset = HAS_RESET != 0 && (any_reset || is_first);
    assign moves = !is_awake && outputs != last;

    always @(posedge clk) begin
        is_first <= 1'b0;
        is_running <= !reset && (start || is_running) && !done;
        lingers <= reset || start || is_running || is_awake && busy;
        last <= outputs;
    end
endmodule
