// Moves each ion. One that leaves the channel adds its speed to the thrust, which is the result, and a new one is born near
// the anode. One that goes back to the anode stops there.
module thruster_push (
    input  wire        ap_clk,
    input  wire        ap_rst,
    input  wire        ap_start,
    output wire        ap_done,
    output wire        ap_ready,
    output reg  [31:0] ap_return,
    output wire [8:0]  x_address0,
    output wire        x_ce0,
    output wire        x_we0,
    output wire [15:0] x_d0,
    input  wire [15:0] x_q0,
    output wire [8:0]  v_address0,
    output wire        v_ce0,
    output wire        v_we0,
    output wire [15:0] v_d0,
    input  wire [15:0] v_q0,
    output wire [8:0]  pull_address0,
    output wire        pull_ce0,
    input  wire [15:0] pull_q0
);
    wire [8:0] i;
    wire [3:0] phase;

    thruster_loop #(.COUNT(512), .PHASES(4)) loop (
        .clk(ap_clk), .rst(ap_rst), .start(ap_start), .done(ap_done), .i(i), .phase(phase)
    );

    localparam signed [17:0] LENGTH = 63 * 1024;

    reg signed [15:0] v;
    reg signed [17:0] x;

    wire has_left = x >= LENGTH, has_stopped = x < 0;

    assign ap_ready = ap_done;
    assign {pull_address0, pull_ce0} = {i, phase[0]};
    assign {x_address0, x_ce0, x_we0} = {i, phase[1] || phase[3], phase[3]};
    assign {v_address0, v_ce0, v_we0} = {i, phase[0] || phase[3], phase[3]};
    assign x_d0 = has_left ? {3'd0, i, 4'd0} : has_stopped ? 16'd0 : x[15:0];
    assign v_d0 = has_left || has_stopped ? 16'd0 : v;

    wire signed [17:0] moved = $signed({2'd0, x_q0}) + v;

    always @(posedge ap_clk) begin
        if (phase[1]) v <= $signed(v_q0) + ($signed(pull_q0) >>> 3);
        if (phase[2]) x <= moved;
        if (phase[0] && i == 0) ap_return <= 0;
        if (phase[2] && moved >= LENGTH) ap_return <= ap_return + {16'd0, v};
    end
endmodule
