`timescale 1ns / 1ps

// Follows kerf_host_reset on another FPGA. `hold` is the reset of this FPGA's blocks: it is high from
// power-on, and copies `parent_hold`, the `peer_hold` of the link towards the host.
//
// `settled` takes the value of `hold` once that has stood for 16 cycles and all `followers` have it too.
// They are each endpoint's `wipe`, and `peer_settled` of each link to a child. The host waits for this,
// so the blocks are reset for at least 16 cycles, and `clear` outlasts their reset by as many.
module kerf_remote_reset #(
    parameter FOLLOWERS = 2
) (
    input  wire                 clk,
    input  wire                 parent_hold,
    input  wire [FOLLOWERS-1:0] followers,
    output reg                  hold = 1'b1,
    output reg                  settled = 1'b0,
    output wire                 clear
);
    reg [4:0] age = 0;  // cycles since `hold` changed, up to 16

    assign clear = hold || settled;

    wire active = parent_hold != hold || settled != hold;

    always @(posedge clk)
        if (active) begin
            if (parent_hold != hold) begin
                hold <= parent_hold;
                age <= 0;
            end else if (!age[4]) begin
                age <= age + 5'd1;
            end else if (followers == {FOLLOWERS{hold}}) begin
                settled <= hold;
            end
        end
endmodule
