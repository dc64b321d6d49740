`timescale 1ns / 1ps

// Hands one token to WAYS pipes in the same cycle. `in_ready` does not depend on `in_valid`.
module kerf_fork #(
    parameter WAYS = 2
) (
    input  wire            in_valid,
    output wire            in_ready,
    output wire [WAYS-1:0] out_valid,
    input  wire [WAYS-1:0] out_ready
);
    assign in_ready = &out_ready;
    assign out_valid = {WAYS{in_valid && in_ready}};
endmodule
