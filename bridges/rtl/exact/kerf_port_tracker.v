`timescale 1ns / 1ps

// Says in which design cycles a design that is split into calls looks at its inputs. It does not while a callee on
// another FPGA `leads`, for that would have to wait for the host in each. It does after a cycle in which a port
// `is_active`, and once in 8,192 cycles. Each FPGA works that out for itself, in the cycle of its `step`.
module kerf_port_tracker (
    input  wire clk,
    input  wire clear,
    input  wire step,
    input  wire leads,
    input  wire is_active,
    output reg  is_awake = 1'b1,
    output wire stays_awake
);
    reg [12:0] nap = 0;

    assign stays_awake = !leads || is_active === 1'b1 || &nap;

    always @(posedge clk) begin
        if (step) {is_awake, nap} <= {stays_awake, stays_awake ? 13'd0 : nap + 1'b1};
        if (clear) {is_awake, nap} <= {1'b1, 13'd0};
    end
endmodule
