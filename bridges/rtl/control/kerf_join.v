`timescale 1ns / 1ps

// Shows one token once each of WAYS pipes has one. `out_valid` does not depend on `out_ready`.
module kerf_join #(
    parameter WAYS = 2
) (
    input  wire [WAYS-1:0] in_valid,
    output wire [WAYS-1:0] in_ready,
    output wire            out_valid,
    input  wire            out_ready
);
    assign out_valid = &in_valid;
    assign in_ready = {WAYS{out_valid && out_ready}};
endmodule
