// Spreads the ions over the first half of the channel, at rest.
module thruster_load (
    input  wire        ap_clk,
    input  wire        ap_rst,
    input  wire        ap_start,
    output wire        ap_done,
    output wire        ap_ready,
    input  wire [15:0] seed,
    output wire [8:0]  x_address0,
    output wire        x_ce0,
    output wire        x_we0,
    output wire [15:0] x_d0,
    output wire [8:0]  v_address0,
    output wire        v_ce0,
    output wire        v_we0,
    output wire [15:0] v_d0
);
    wire [8:0] i;
    wire [1:0] phase;

    thruster_loop #(.COUNT(512), .PHASES(2)) loop (
        .clk(ap_clk), .rst(ap_rst), .start(ap_start), .done(ap_done), .i(i), .phase(phase)
    );

    reg [14:0] place;

    assign ap_ready = ap_done;
    assign {x_address0, x_ce0, x_we0, x_d0} = {i, phase[1], phase[1], 1'b0, place};
    assign {v_address0, v_ce0, v_we0, v_d0} = {i, phase[1], phase[1], 16'd0};

    always @(posedge ap_clk) if (phase[0]) place <= (i == 0 ? seed[14:0] : place) + 15'd20251;
endmodule
