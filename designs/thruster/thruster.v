// The time loop of a one-dimensional particle-in-cell model of an ion thruster's channel. A state machine calls five
// functions in turn, as HLS tools write it, and they share five RAMs through its multiplexers.
// Each step gives the momentum that left the channel in it.
module thruster (
    input  wire        ap_clk,
    input  wire        ap_rst,
    input  wire        ap_start,
    output wire        ap_done,
    output wire        ap_ready,
    output wire        ap_idle,
    input  wire [15:0] seed,
    input  wire [15:0] steps,
    output wire [31:0] thrust,
    output wire        thrust_ap_vld
);
    localparam LOAD = 0, DEPOSIT = 1, SOLVE = 2, GATHER = 3, PUSH = 4;

    // The function that is being called, and the one that has yet to take its start.
    reg  [4:0]  calling, start;
    reg  [15:0] step;
    wire [4:0]  done, ready;

    wire is_last = step + 16'd1 >= steps;
    wire [4:0] next = calling == 0 ? {4'd0, ap_start}
                    : (calling & done) == 0 ? 5'd0
                    : calling[PUSH] ? {3'd0, !is_last, 1'b0}
                    : calling << 1;

    assign thrust_ap_vld = calling[PUSH] && done[PUSH];
    assign ap_done       = thrust_ap_vld && is_last;
    assign ap_ready      = ap_done;
    assign ap_idle       = calling == 0 && !ap_start;

    always @(posedge ap_clk) begin
        calling <= ap_rst ? 5'd0 : calling & ~done | next;
        start <= ap_rst ? 5'd0 : start & ~ready | next;
        step <= calling == 0 ? 16'd0 : step + {15'd0, thrust_ap_vld};
    end

    wire [8:0]  load_x_address, deposit_x_address, gather_x_address, push_x_address;
    wire        load_x_ce, deposit_x_ce, gather_x_ce, push_x_ce, load_x_we, push_x_we;
    wire [15:0] load_x_d, push_x_d, x_q;

    thruster_ram #(.ADDRESS_BITS(9), .WIDTH(16)) x_ram (
        .clk(ap_clk),
        .address0(calling[LOAD] ? load_x_address
            : calling[DEPOSIT] ? deposit_x_address
            : calling[GATHER] ? gather_x_address
            : push_x_address),
        .ce0(load_x_ce || deposit_x_ce || gather_x_ce || push_x_ce),
        .we0(load_x_we || push_x_we),
        .d0(calling[LOAD] ? load_x_d : push_x_d),
        .q0(x_q)
    );

    wire [8:0]  load_v_address, push_v_address;
    wire        load_v_ce, push_v_ce, load_v_we, push_v_we;
    wire [15:0] load_v_d, push_v_d, v_q;

    thruster_ram #(.ADDRESS_BITS(9), .WIDTH(16)) v_ram (
        .clk(ap_clk),
        .address0(calling[LOAD] ? load_v_address : push_v_address),
        .ce0(load_v_ce || push_v_ce),
        .we0(load_v_we || push_v_we),
        .d0(calling[LOAD] ? load_v_d : push_v_d),
        .q0(v_q)
    );

    wire [8:0]  gather_pull_address, push_pull_address;
    wire        gather_pull_ce, push_pull_ce, gather_pull_we;
    wire [15:0] gather_pull_d, pull_q;

    thruster_ram #(.ADDRESS_BITS(9), .WIDTH(16)) pull_ram (
        .clk(ap_clk),
        .address0(calling[GATHER] ? gather_pull_address : push_pull_address),
        .ce0(gather_pull_ce || push_pull_ce),
        .we0(gather_pull_we),
        .d0(gather_pull_d),
        .q0(pull_q)
    );

    wire [5:0]  deposit_charge_address, solve_charge_address;
    wire        deposit_charge_ce, solve_charge_ce, deposit_charge_we, solve_charge_we;
    wire [19:0] deposit_charge_d, solve_charge_d, charge_q;

    thruster_ram #(.ADDRESS_BITS(6), .WIDTH(20)) charge_ram (
        .clk(ap_clk),
        .address0(calling[DEPOSIT] ? deposit_charge_address : solve_charge_address),
        .ce0(deposit_charge_ce || solve_charge_ce),
        .we0(deposit_charge_we || solve_charge_we),
        .d0(calling[DEPOSIT] ? deposit_charge_d : solve_charge_d),
        .q0(charge_q)
    );

    wire [5:0]  solve_field_address, gather_field_address;
    wire        solve_field_ce, gather_field_ce, solve_field_we;
    wire [15:0] solve_field_d, field_q;

    thruster_ram #(.ADDRESS_BITS(6), .WIDTH(16)) field_ram (
        .clk(ap_clk),
        .address0(calling[SOLVE] ? solve_field_address : gather_field_address),
        .ce0(solve_field_ce || gather_field_ce),
        .we0(solve_field_we),
        .d0(solve_field_d),
        .q0(field_q)
    );

    thruster_load load (
        .ap_clk(ap_clk), .ap_rst(ap_rst), .ap_start(start[LOAD]), .ap_done(done[LOAD]), .ap_ready(ready[LOAD]),
        .seed(seed),
        .x_address0(load_x_address), .x_ce0(load_x_ce),
        .x_we0(load_x_we), .x_d0(load_x_d),
        .v_address0(load_v_address), .v_ce0(load_v_ce),
        .v_we0(load_v_we), .v_d0(load_v_d)
    );

    thruster_deposit deposit (
        .ap_clk(ap_clk), .ap_rst(ap_rst), .ap_start(start[DEPOSIT]), .ap_done(done[DEPOSIT]), .ap_ready(ready[DEPOSIT]),
        .x_address0(deposit_x_address), .x_ce0(deposit_x_ce), .x_q0(x_q),
        .charge_address0(deposit_charge_address), .charge_ce0(deposit_charge_ce), .charge_q0(charge_q),
        .charge_we0(deposit_charge_we), .charge_d0(deposit_charge_d)
    );

    thruster_solve solve (
        .ap_clk(ap_clk), .ap_rst(ap_rst), .ap_start(start[SOLVE]), .ap_done(done[SOLVE]), .ap_ready(ready[SOLVE]),
        .charge_address0(solve_charge_address), .charge_ce0(solve_charge_ce), .charge_q0(charge_q),
        .charge_we0(solve_charge_we), .charge_d0(solve_charge_d),
        .field_address0(solve_field_address), .field_ce0(solve_field_ce),
        .field_we0(solve_field_we), .field_d0(solve_field_d)
    );

    thruster_gather gather (
        .ap_clk(ap_clk), .ap_rst(ap_rst), .ap_start(start[GATHER]), .ap_done(done[GATHER]), .ap_ready(ready[GATHER]),
        .x_address0(gather_x_address), .x_ce0(gather_x_ce), .x_q0(x_q),
        .field_address0(gather_field_address), .field_ce0(gather_field_ce), .field_q0(field_q),
        .pull_address0(gather_pull_address), .pull_ce0(gather_pull_ce),
        .pull_we0(gather_pull_we), .pull_d0(gather_pull_d)
    );

    thruster_push push (
        .ap_clk(ap_clk), .ap_rst(ap_rst), .ap_start(start[PUSH]), .ap_done(done[PUSH]), .ap_ready(ready[PUSH]),
        .ap_return(thrust),
        .x_address0(push_x_address), .x_ce0(push_x_ce), .x_q0(x_q),
        .x_we0(push_x_we), .x_d0(push_x_d),
        .v_address0(push_v_address), .v_ce0(push_v_ce), .v_q0(v_q),
        .v_we0(push_v_we), .v_d0(push_v_d),
        .pull_address0(push_pull_address), .pull_ce0(push_pull_ce), .pull_q0(pull_q)
    );
endmodule
