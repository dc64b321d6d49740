// Adds each ion's charge to the two nodes beside it, by their nearness.
module thruster_deposit (
    input  wire        ap_clk,
    input  wire        ap_rst,
    input  wire        ap_start,
    output wire        ap_done,
    output wire        ap_ready,
    output wire [8:0]  x_address0,
    output wire        x_ce0,
    input  wire [15:0] x_q0,
    output wire [5:0]  charge_address0,
    output wire        charge_ce0,
    output wire        charge_we0,
    output wire [19:0] charge_d0,
    input  wire [19:0] charge_q0
);
    wire [8:0] i;
    wire [4:0] phase;

    thruster_loop #(.COUNT(512), .PHASES(5)) loop (
        .clk(ap_clk), .rst(ap_rst), .start(ap_start), .done(ap_done), .i(i), .phase(phase)
    );

    reg [15:0] x;

    wire [5:0]  left = phase[1] ? x_q0[15:10] : x[15:10];
    wire [10:0] share = phase[2] ? 11'd1024 - x[9:0] : x[9:0];

    assign ap_ready = ap_done;
    assign {x_address0, x_ce0} = {i, phase[0]};
    assign charge_address0 = phase[3] || phase[4] ? left + 6'd1 : left;
    assign {charge_ce0, charge_we0, charge_d0} = {|phase[4:1], phase[2] || phase[4], charge_q0 + share};

    always @(posedge ap_clk) if (phase[1]) x <= x_q0;
endmodule
