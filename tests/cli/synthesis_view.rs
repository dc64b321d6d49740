//! Both sides of a comparison, and every FPGA, get the design as synthesis sees it.

use std::process::Command;

use crate::support::sandwich::{assert_adds, spread, with_own_stage};
use crate::support::{Project, Run, snapshot};

/// Compiles the folder of f1 by itself, with no flag but its list.
#[track_caller]
fn assert_stands_alone(project: &Project) {
    let mut compile = Command::new("iverilog");
    Run::of(compile.args(["-g2012", "-tnull", "-f", "files.f"]).current_dir(project.path("out/fpga/f1")))
        .exits(0);
}

/// A sum of 20 for synthesis, with a power of two for each way of showing a simulator something else.
const TWO_FACED: &str = "20
    // xilinx translate_off
    + 32
    // xilinx translate_on
    /* altera translate_off */ + 64 /* altera translate_on */
`ifndef SYNTHESIS
    + 128
`endif
`ifdef __ICARUS__
    + 256
`endif
    - 512
    // synthesis read_comments_as_HDL on
    // + 500
    /* + 12 */
    // synthesis read_comments_as_HDL off
    // + 1024
";

#[test]
fn pragmas_and_tool_macros_count_in_opened_and_in_whole_modules() {
    let project = spread(&[]);
    with_own_stage(&project, "", TWO_FACED);
    project.edit("design/two_stages.v", "#(10)", &format!("#({TWO_FACED})"));
    project.splits_equal("");
    assert_adds(&project, [20, 20]);
    assert!(!project.read("out/fpga/f1/src/own.sv").contains("translate_off"));
}

#[test]
fn the_reference_is_the_user_s_own_files_and_needs_no_other_folder() {
    let project = spread(&["define: {STEP: 7}"]);
    with_own_stage(&project, "`include \"sums.vh\"", "SUM");
    project.write("design/headers/sums.vh", "localparam SUM = 3 * `STEP; // \u{e9}\r\n");
    project.splits_equal("");
    assert_adds(&project, [10, 21]);
    let list = project.read("out/sim/original/files.f");
    for (own, copy) in [("own.sv", "own.sv"), ("stage.v", "stage.v"), ("headers/sums.vh", "include/sums.vh")]
    {
        assert_eq!(project.read(&format!("design/{own}")), project.read(&format!("out/sim/original/{copy}")));
    }
    assert!(list.contains("sim/original/own.sv") && !list.contains("adapted"), "{list}");

    std::fs::remove_dir_all(project.path("design")).unwrap();
    project.kerf("simulate out").exits(0);
    project.edit("out/sim/original/include/sums.vh", "3 *", "4 *");
    project.kerf("simulate out").fails(1, &["out_r"]);
}

#[test]
fn includes_of_one_name_or_by_an_outward_path_reach_the_reference() {
    let project = spread(&[]);
    with_own_stage(&project, "`include \"sum.vh\"\n`include \"../shared/more.vh\"", "SUM + MORE");
    project.write("design/sum.vh", "localparam SUM = 5;\n");
    project.write(
        "shared/more.vh",
        "localparam MORE = 2\n// synopsys translate_off\n+ 9\n// synopsys translate_on\n;",
    );
    project.write("design/sub/sum.vh", "localparam SUM = 11;\n");
    project.edit("design/two_stages.v", "    stage #(10)", "`include \"sum.vh\"\n    stage #(SUM)");
    std::fs::rename(project.path("design/two_stages.v"), project.path("design/sub/two_stages.v")).unwrap();
    project.splits_equal("");
    assert_adds(&project, [11, 7]);
}

#[test]
fn an_fpga_gets_nothing_that_only_a_simulator_needs() {
    let project = spread(&[]);
    let secret = project.path("private/notes.txt").display().to_string();
    let items = format!(
        "parameter LOG = \"{secret}\";
        integer log;
        initial if (ADD == 0) log = $fopen(LOG, \"a\");
        `ifndef SYNTHESIS
        `include \"../private/checks.vh\"
        monitor watch (clk);
        initial $readmemh(\"golden.hex\", out_data);
        `endif"
    );
    with_own_stage(&project, &items, "ADD");
    project.write("design/monitor.v", "module monitor(input clk); /* unasked */ endmodule");
    for file in ["private/notes.txt", "private/checks.vh", "design/golden.hex"] {
        project.write(file, "// unasked\n");
    }
    project.splits("");
    for (path, bytes) in snapshot(&project.path("out")) {
        assert!(!String::from_utf8_lossy(&bytes).contains("unasked"), "{}", path.display());
    }
    assert_stands_alone(&project);
}

#[test]
fn an_fpga_gets_the_primitives_and_the_declarations_that_its_modules_name() {
    let project = spread(&[]);
    let items = "wire low, same; flip (low, in_data[0]); flip again (same, low);";
    with_own_stage(&project, items, "STEP + (same ^ in_data[0])");
    project.write(
        "design/flip.v",
        "primitive flip (o, a); output o; input a; table 0 : 1; 1 : 0; endtable endprimitive",
    );
    project.write("design/z_constants.sv", "localparam STEP = 33;\n");
    project.splits_equal("");
    assert_adds(&project, [10, 33]);
    assert_stands_alone(&project);
    assert!(!project.read("out/fpga/f0/files.f").contains("flip"));
}

#[test]
fn an_enum_parameter_and_an_interface_port_pass_a_strict_lint() {
    let project = spread(&[]);
    with_own_stage(&project, "bus wires (); user reader (wires);", "(MODE == modes::FAST)");
    project.edit("design/own.sv", "ADD = 0)", "ADD = 0, parameter modes::mode_t MODE = modes::SLOW)");
    project.edit("design/two_stages.v", "own #(20)", "own #(20, modes::FAST)");
    project
        .write("design/z.sv", "package modes; typedef enum logic [1:0] {SLOW, FAST = 2} mode_t; endpackage");
    project.write("design/bus.sv", "interface bus; logic a; endinterface\nmodule user(bus b); endmodule");
    project.splits("");
    assert!(project.read("out/fpga/f1/sandwich_f1.sv").contains(".MODE(modes::FAST)"));
    let mut lint = Command::new("verilator");
    lint.args("--lint-only --timing -Wno-fatal -f files.f".split(' '));
    Run::of(lint.current_dir(project.path("out/fpga/f1"))).exits(0);
}

#[test]
fn a_macro_that_kerf_yaml_gives_as_false_is_not_defined() {
    for (keys, add) in [("define: {MORE: false}", 20), ("define: {MORE: True}", 21)] {
        let project = spread(&[keys]);
        with_own_stage(&project, "", "20\n`ifdef MORE\n+ `MORE\n`endif\n");
        project.splits_equal("");
        assert_adds(&project, [10, add]);
    }
}

#[test]
fn a_module_that_stays_for_its_macro_may_lack_the_modules_in_it() {
    let ports = "input clk, rst, input [15:0] in_data, input in_valid, output in_ready,
        output [15:0] out_data, output out_valid, input out_ready";
    let project = Project::of_text(&format!(
        "module plus(input [15:0] x, output [15:0] y); assign y = x + 1; endmodule
        module far({ports});
            `define FULL 1'b1
            reg [15:0] word; reg full;
            plus plus (word, out_data);
            assign {{in_ready, out_valid}} = {{!full, full}};
            always @(posedge clk) begin
                if (!full) word <= in_data;
                full <= !rst && (full == `FULL ? !out_ready : in_valid);
            end
        endmodule
        module top({ports});
            wire [15:0] data; wire valid, ready;
            near a (clk, rst, in_data, in_valid, in_ready, data, valid, ready);
            far b (clk, rst, data, valid, ready, out_data, out_valid, out_ready);
        endmodule
        module near({ports});
            reg [15:0] word; reg full;
            assign {{in_ready, out_valid, out_data}} = {{!full, full, word}};
            always @(posedge clk) {{word, full}} <= {{full ? word : ~in_data, !rst && (full ? !out_ready : in_valid)}};
        endmodule"
    ));
    project.configure(&["place: {a: f0, b: f1}"]);
    project.splits("--board pair");
    let mut lint = Command::new("verilator");
    lint.args("--lint-only --timing -Wno-fatal --top-module top_split -f system/files.f".split(' '));
    Run::of(lint.current_dir(project.path("out"))).exits(0);
    assert!(project.read("out/fpga/f0/src/top.v").contains("plus plus"));
}

#[test]
fn a_line_that_is_too_long_for_verilator_is_broken_for_it() {
    let project = spread(&[]);
    let sum = vec!["(0 + 0)"; 64].join(" + ");
    with_own_stage(&project, "", &format!("20 + {{{}}}", vec![format!("1'({sum})"); 120].join(",")));
    project.splits("");
    assert!(project.read("out/fpga/f1/src/own.sv").lines().any(|line| line.len() > 70_000));
    let mut verilator = Command::new("verilator");
    Run::of(verilator.args(["-E", "-f", "system/files.f"]).current_dir(project.path("out"))).exits(0);
}

/// Each file is compiled before the design's, and the sum is 20 only with what a macro's own text does not name.
#[test]
fn a_macro_may_test_use_and_set_macros_of_other_files() {
    let cases: [(&[&str], &str); 5] = [
        (&["`define FAST"], "`define SUM `ifdef FAST 20 `else 2 `endif"),
        (&["`define HALF 1\n`define SUM (2 * `HALF)", "`undef HALF\n`define HALF 10"], ""),
        (&["`define SUM `ifdef SYNTHESIS 20 `else 2 `endif"], ""),
        (&["`define SUM 20", "`define KEEP \"yes\""], "(* keep = `KEEP *) wire kept;"),
        (
            &["`define SET(name) `define name"],
            "`SET(FAST)\n`ifdef FAST\n`include \"sum.vh\"\n`else\n`define SUM 2\n`endif",
        ),
    ];
    for (headers, items) in cases {
        let project = spread(&[]);
        with_own_stage(&project, items, "`SUM");
        project.write("design/sum.vh", "`define SUM 20\n");
        let mut list = Vec::from_iter((0..headers.len()).map(|number| format!("header{number}.v")));
        list.iter()
            .zip(headers)
            .for_each(|(name, text)| project.write(&format!("design/{name}"), format!("{text}\n")));
        let files = snapshot(&project.path("design")).into_keys().map(|path| path.display().to_string());
        list.extend(files.filter(|name| name.ends_with('v') && !name.starts_with("header")));
        project.write("design/all.f", list.join("\n"));
        project.kerf("split design/all.f --out out --simulator icarus").exits(0);
        assert_adds(&project, [10, 20]);
        assert_stands_alone(&project);
    }
}
