//! The estimate, on hardware whose size follows from the devices' data sheets.

use crate::read;
use crate::reports::cost;

const PORTS: &str = "(input clk, input [15:0] a, input [71:0] d, output reg [71:0] q)";

/// The figures of a module with `body`, whose parameter `N` is set to 4.
fn estimate(body: &str) -> [u64; 5] {
    let text = format!(
        "module top(input clk, input [15:0] a, input [71:0] d, output [71:0] q); unit #(.N(4)) u(clk, a, d, q); endmodule
        module unit #(parameter N = 1, STYLE = \"ultra\") {PORTS}; integer i; {body} endmodule"
    );
    cost(&read(&[("top.v", &text)]).unwrap(), "u").1
}

fn memory(declaration: &str) -> String {
    format!("{declaration}; always @(posedge clk) begin m[a] <= d; q <= m[a]; end")
}

#[test]
fn memories_go_where_their_size_or_style_says() {
    assert_eq!(estimate(&memory("reg [17:0] m[0:N*1024-1]")), [0, 0, 0, 4, 0]);
    assert_eq!(estimate(&memory("reg [7:0] m[0:31]")), [8, 0, 0, 0, 0]);
    assert_eq!(estimate(&memory("(* ram_style = \"block\" *) reg [7:0] m[0:31]")), [0, 0, 0, 1, 0]);
    assert_eq!(estimate(&memory("(* ram_style = STYLE *) reg [71:0] m[0:8191]")), [0, 0, 0, 0, 2]);
}

#[test]
fn a_shift_register_that_is_read_at_an_address_takes_a_lut_for_32_bits() {
    let body = "reg [71:0] m[0:127];
        always @(posedge clk) begin m[0] <= d; for (i = 0; i < 127; i = i + 1) m[i + 1] <= m[i]; end
        always @* q = m[a];";
    assert_eq!(estimate(body), [72 * 4, 0, 0, 0, 0]);
}

#[test]
fn loops_count_each_pass_and_dead_branches_nothing() {
    let generated = "genvar g; for (g = 0; g < N; g = g + 1) begin : lane
        reg [31:0] r; always @(posedge clk) r <= a * d[g*16 +: 16]; end";
    let looped = "reg [31:0] r[0:N-1];
        always @(posedge clk) for (i = 0; i < N; i = i + 1) r[i] <= a * d[i*16 +: 16];";
    for body in [generated, looped] {
        assert_eq!(estimate(body), [0, 128, 4, 0, 0], "{body}");
    }
    assert_eq!(estimate("always @(posedge clk) if (N > 4) q <= a * d; else q[7:0] <= d;"), [0, 8, 0, 0, 0]);
}

#[test]
fn a_product_takes_only_the_multipliers_that_it_needs() {
    for (statement, dsps) in [
        ("q = d[31:0] * d[63:32];", 4),
        ("q[31:0] = d[31:0] * d[63:32];", 3),
        ("q = a * 1024;", 0),
        ("q = a[3:0] * d[3:0];", 0),
        ("q = a * d[15:0] + a * d[15:0];", 1),
    ] {
        assert_eq!(estimate(&format!("always @* {statement}"))[2], dsps, "{statement}");
    }
}

#[test]
fn glue_counts_as_it_would_in_a_module_of_its_own() {
    for body in [memory("reg [17:0] m[0:4095]"), "always @(posedge clk) q <= q + a * d[15:0];".to_owned()] {
        let design = read(&[("top.v", &format!("module top{PORTS}; {body} endmodule"))]).unwrap();
        let total: kerf_constraints::Resources = design.costs.iter().map(|cost| cost.resources).sum();
        let whole = estimate(&body);
        assert_eq!(total.to_array()[1..], whole[1..], "{body}");
        assert!(total.lut.abs_diff(whole[0]) <= 2 && whole[2] + whole[3] > 0, "{body}");
    }
}

#[test]
fn a_vendors_memory_counts_by_its_parameters() {
    let body = "scfifo #(.lpm_width(18), .lpm_numwords(N * 1024)) queue(.clock(clk));
        endmodule module scfifo #(parameter lpm_width = 1, lpm_numwords = 2) (input clock);";
    assert_eq!(estimate(body), [0, 0, 0, 4, 0]);
}

#[test]
fn a_row_of_registers_becomes_a_shift_register_where_nothing_taps_it() {
    let row = "reg [15:0] r0, r1, r2, r3;
        always @(posedge clk) begin r0 <= ~a; r1 <= r0; r2 <= r1; r3 <= r2; q[15:0] <= r3;";
    assert_eq!(estimate(&format!("{row} end")), [16, 32, 0, 0, 0]);
    assert_eq!(estimate(&format!("{row} q[63:16] <= {{r1, r2, r3}}; end")), [0, 128, 0, 0, 0]);
}

#[test]
fn vendors_primitives_count_as_what_they_are() {
    for (instance, each) in [
        ("DSP48E2", [0, 0, 1, 0, 0]),
        ("RAMB36E2", [0, 0, 0, 2, 0]),
        ("URAM288", [0, 0, 0, 0, 1]),
        ("LUT6", [1, 0, 0, 0, 0]),
        ("FDRE", [0, 1, 0, 0, 0]),
        ("BUFG", [0; 5]),
        ("BRAM_TDP_MACRO #(.BRAM_SIZE(\"36Kb\"))", [0, 0, 0, 2, 0]),
        (
            "xpm_memory_spram #(.MEMORY_SIZE(72 * 8192), .READ_DATA_WIDTH_A(72), .MEMORY_PRIMITIVE(\"ultra\"))",
            [0, 0, 0, 0, 2],
        ),
        ("twentynm_fp_mac", [0, 0, 1, 0, 0]),
        ("fourteennm_ram_block", [0, 0, 0, 1, 0]),
        ("lpm_mult #(.lpm_widtha(18), .lpm_widthb(18))", [0, 0, 1, 0, 0]),
        ("dffeas", [0, 1, 0, 0, 0]),
        ("MULT18X18D", [0, 0, 1, 0, 0]),
        ("DP16KD", [0, 0, 0, 1, 0]),
        ("SB_LUT4", [1, 0, 0, 0, 0]),
        ("SB_DFFESR", [0, 1, 0, 0, 0]),
    ] {
        let body = format!(
            "genvar g; for (g = 0; g < N; g = g + 1) begin : row {instance} pair [1:0] (.CLK(clk)); end"
        );
        assert_eq!(estimate(&body), each.map(|count| 8 * count), "{instance}");
    }
}
