// Interpolates the field at each ion.
module thruster_gather (
    input  wire        ap_clk,
    input  wire        ap_rst,
    input  wire        ap_start,
    output wire        ap_done,
    output wire        ap_ready,
    output wire [8:0]  x_address0,
    output wire        x_ce0,
    input  wire [15:0] x_q0,
    output wire [5:0]  field_address0,
    output wire        field_ce0,
    input  wire [15:0] field_q0,
    output wire [8:0]  pull_address0,
    output wire        pull_ce0,
    output wire        pull_we0,
    output wire [15:0] pull_d0
);
    wire [8:0] i;
    wire [3:0] phase;

    thruster_loop #(.COUNT(512), .PHASES(4)) loop (
        .clk(ap_clk), .rst(ap_rst), .start(ap_start), .done(ap_done), .i(i), .phase(phase)
    );

    reg        [15:0] x;
    reg signed [15:0] left;

    wire signed [27:0] mixed = left * $signed(12'd1024 - x[9:0]) + $signed(field_q0) * $signed({2'd0, x[9:0]});

    assign ap_ready = ap_done;
    assign {x_address0, x_ce0} = {i, phase[0]};
    assign {field_address0, field_ce0} = {phase[1] ? x_q0[15:10] : x[15:10] + 6'd1, phase[1] || phase[2]};
    assign {pull_address0, pull_ce0, pull_we0, pull_d0} = {i, phase[3], phase[3], mixed[25:10]};

    always @(posedge ap_clk) begin
        if (phase[1]) x <= x_q0;
        if (phase[2]) left <= field_q0;
    end
endmodule
