// Gauss's law on 64 nodes. The first pass finds the mean of the enclosed charge. The second writes the field so that it
// adds up to the applied voltage, and clears the charge for the next step.
module thruster_solve (
    input  wire        ap_clk,
    input  wire        ap_rst,
    input  wire        ap_start,
    output wire        ap_done,
    output wire        ap_ready,
    output wire [5:0]  charge_address0,
    output wire        charge_ce0,
    output wire        charge_we0,
    output wire [19:0] charge_d0,
    input  wire [19:0] charge_q0,
    output wire [5:0]  field_address0,
    output wire        field_ce0,
    output wire        field_we0,
    output wire [15:0] field_d0
);
    wire [8:0] i;
    wire [2:0] phase;

    thruster_loop #(.COUNT(128), .PHASES(3)) loop (
        .clk(ap_clk), .rst(ap_rst), .start(ap_start), .done(ap_done), .i(i), .phase(phase)
    );

    localparam signed [23:0] ELECTRONS = 8192, APPLIED = 3000;

    reg signed [23:0] enclosed;
    reg signed [29:0] total;

    wire               is_second = i[6];
    wire signed [29:0] field = ((enclosed - (total >>> 6)) >>> 7) + APPLIED;

    assign ap_ready = ap_done;
    assign {charge_address0, charge_ce0, charge_we0, charge_d0} = {i[5:0], phase[0], phase[0] && is_second, 20'd0};
    assign {field_address0, field_ce0, field_we0, field_d0} = {i[5:0], {2{phase[2] && is_second}}, field[15:0]};

    always @(posedge ap_clk) begin
        if (phase[1]) enclosed <= (i[5:0] == 0 ? 24'sd0 : enclosed) + $signed({4'd0, charge_q0}) - ELECTRONS;
        if (phase[2] && !is_second) total <= (i == 0 ? 30'sd0 : total) + enclosed;
    end
endmodule
