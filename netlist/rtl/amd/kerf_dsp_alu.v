// The second half of a DSP48E1, DSP48E2 or DSP58: the choice of operands, the adder or logic unit in LANES lanes, the
// pattern detector and the output register. As on the device, a carry out means something only for two operands.
/* verilator lint_off UNUSED */
/* verilator lint_off WIDTH */
/* verilator lint_off UNOPTFLAT */
module kerf_dsp_alu #(
    parameter BITS = 48, SHIFT = 17, LANES = 1,
    parameter CREG = 1, OPMODEREG = 1, ALUMODEREG = 1, CARRYINREG = 1, CARRYINSELREG = 1, PREG = 1,
    parameter DETECTS = 0, SEL_PATTERN = "PATTERN", SEL_MASK = "MASK", AUTORESET = "NO_RESET", AUTORESET_WAITS = 0,
    parameter [BITS-1:0] PATTERN = 0, MASK = 0, RND = 0
) (
    input  wire clk,
    input  wire [BITS-1:0] ab, product, c, pcin,
    input  wire [8:0] opmode,
    input  wire [3:0] alumode,
    input  wire [2:0] carryinsel,
    input  wire carryin, carrycascin, same_signs,
    input  wire cec, cectrl, cealumode, cecarryin, cep, rstc, rstctrl, rstalumode, rstcarry, rstp,
    output wire [BITS-1:0] p,
    output wire [3:0] carryout,
    output wire carrycascout, matches_pattern, matches_inverse, overflow, underflow
);
    localparam LANE = LANES == 1 ? BITS : 48 / LANES;

    reg [BITS-1:0] c1 = 0, p1 = 0;
    reg [8:0] opmode1 = 0;
    reg [3:0] alumode1 = 0, carryout1 = 0;
    reg [2:0] carryinsel1 = 0;
    reg [1:0] found1 = 0, found2 = 0;
    reg carryin1 = 0, cascade1 = 0;

    wire [BITS-1:0] c_late = CREG ? c1 : c;
    wire [8:0] op = OPMODEREG ? opmode1 : opmode;
    wire [3:0] alu = ALUMODEREG ? alumode1 : alumode;
    wire [2:0] carry_choice = CARRYINSELREG ? carryinsel1 : carryinsel;
    wire [7:0] carries = {
        p1[BITS-1], same_signs, !p1[BITS-1], cascade1, pcin[BITS-1], carrycascin, !pcin[BITS-1], CARRYINREG ? carryin1 : carryin
    };

    // The product is chosen on X and Y together, and here X has all of it.
    wire [BITS-1:0] x = op[1] ? (op[0] ? ab : p1) : op[0] ? product : 0;
    wire [BITS-1:0] y = op[3] ? (op[2] ? c_late : {BITS{1'b1}}) : 0;
    wire [BITS-1:0] w = op[8] ? (op[7] ? c_late : RND) : op[7] ? p1 : 0;
    wire signed [BITS-1:0] fed = op[5] ? p1 : pcin;
    wire [BITS-1:0] shifted = fed >>> SHIFT;
    wire [BITS-1:0] chosen = op[6] ? shifted : op[5:4] == 3 ? c_late : op[5:4] == 0 ? 0 : fed;
    wire [BITS-1:0] z = alu[0] ? ~chosen : chosen;

    wire [BITS-1:0] sum;
    wire [3:0] carry;
    genvar lane;
    generate
        for (lane = 0; lane < LANES; lane = lane + 1) begin : add
            wire [LANE:0] total = w[lane*LANE+:LANE] + x[lane*LANE+:LANE] + y[lane*LANE+:LANE] + z[lane*LANE+:LANE]
                + (lane == 0 && carries[carry_choice]);
            assign sum[lane*LANE+:LANE] = total[LANE-1:0];
            assign carry[lane*4/LANES+:4/LANES] = total[LANE] << 4 / LANES - 1;
        end
        if (LANES * LANE < BITS) begin : spare
            assign sum[BITS-1:LANES*LANE] = 0;
        end
    endgenerate
    wire [BITS-1:0] worked = alu[3] ? x & y | x & z | y & z : alu[2] ? x ^ y ^ z : sum;
    wire [BITS-1:0] p0 = alu[1] ? ~worked : worked;
    wire [3:0] carryout0 = alu[1:0] == 3 ? carry ^ (LANES == 4 ? 4'b1111 : LANES == 2 ? 4'b1010 : 4'b1000) : carry;

    wire [BITS-1:0] pattern = SEL_PATTERN == "C" ? c_late : PATTERN;
    wire [BITS-1:0] mask = SEL_MASK == "C" ? c_late : SEL_MASK == "ROUNDING_MODE1" ? ~c_late << 1
        : SEL_MASK == "ROUNDING_MODE2" ? ~c_late << 2 : MASK;
    wire [1:0] found0 = DETECTS ? {&(p0 ^ pattern | mask), &(p0 ^ ~pattern | mask)} : 2'd0;
    wire restarts = (cep || !AUTORESET_WAITS)
        && (AUTORESET == "RESET_MATCH" && found1[0] || AUTORESET == "RESET_NOT_MATCH" && found2[0] && !found1[0]);

    always @(posedge clk) begin
        if (rstc || cec) c1 <= rstc ? 0 : c;
        if (rstctrl || cectrl) {opmode1, carryinsel1} <= rstctrl ? 0 : {opmode, carryinsel};
        if (rstalumode || cealumode) alumode1 <= rstalumode ? 0 : alumode;
        if (rstcarry || cecarryin) carryin1 <= !rstcarry && carryin;
        if (rstp || restarts) {p1, carryout1, cascade1, found1, found2} <= 0;
        else if (cep) {p1, carryout1, cascade1, found1, found2} <= {p0, carryout0, carry[3], found0, found1};
        if (cep && !rstp && op[6:4] == 4) $fatal(1, "%m: Kerf has no model of OPMODE %b, which extends an accumulator", op);
    end

    assign p = PREG ? p1 : p0;
    assign carryout = PREG ? carryout1 : carryout0;
    assign carrycascout = PREG ? cascade1 : carry[3];
    assign {matches_inverse, matches_pattern} = PREG ? found1 : found0;
    assign {underflow, overflow} = PREG && found1 == 0 ? found2 : 2'd0;
endmodule
