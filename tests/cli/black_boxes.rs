//! Modules that come without Verilog.

use crate::support::{Project, fixture, reference, snapshot};

const ENTITY: &str = "library ieee; use ieee.std_logic_1164.all; use work.sizes.all;
-- entity sealed is port (wrong : in bit);
ENTITY Sealed IS
  GENERIC (Add : integer := 0; NAME : string := \"a;b)\");
  PORT (CLK, RST : in std_logic; -- both rising (high)
        IN_DATA : in std_logic_vector((2 * HALF) - 1 downto 0); in_valid : std_logic := '0'; in_ready : out std_logic;
        out_data : out word; out_valid : buffer std_logic; out_ready : in std_logic);
END;
architecture rtl of sealed is begin end;
";

/// The sandwich, with the module `sealed` as its head, and nothing that defines it.
fn sealed() -> Project {
    let project = Project::sandwich("middles/two_stages.v");
    project.edit("design/sandwich.v", "stage #(.ADD(1))", "sealed #(.ADD(1))");
    project.vouch("head");
    project.configure(&["place: {head: f1, middle.a: f0, middle.b: f0, tail: f0}"]);
    project
}

fn verilog() -> String {
    fixture("cells/stage.v").replace("module stage", "module sealed")
}

fn header() -> String {
    verilog().split("    assign").next().unwrap().to_owned()
}

/// The black box is reported with `cause`, is cut out, and has `files` on its own FPGA alone.
#[track_caller]
fn assert_black_box(project: &Project, cause: &str, files: &[&str]) {
    project.kerf("inspect design").exits(0).says(cause).says("cannot be compared in RTL");
    project.compare("").fails(4, &["sealed", cause, "--sim"]);
    let report = project.splits("");
    assert_eq!((report.home_of("head"), report.0["cuts"].as_array().unwrap().len()), ("f1", 2));
    let copies = snapshot(&project.path("out/fpga"));
    let copies = copies.keys().map(|path| path.display().to_string()).filter(|path| path.contains("/ip/"));
    let expected: Vec<_> = files.iter().map(|file| format!("f1/ip/{file}")).collect();
    assert_eq!(copies.collect::<Vec<_>>(), expected);
}

/// The folders work once a simulator is given what the black box stands for.
#[track_caller]
fn assert_wired_right(project: &Project) {
    project.write("out/sealed.v", verilog());
    for list in [kerf_simulation::UNSPLIT_FILES, kerf_simulation::SPLIT_FILES] {
        let list = format!("out/{list}");
        project.write(&list, project.read(&list) + "sealed.v\n");
    }
    project.kerf("simulate out --simulator icarus --words 20").exits(0);
    project.report().assert_equal();
}

#[test]
fn vhdl_goes_to_its_fpga_with_the_package_that_it_uses() {
    let project = sealed();
    project.write("design/vhdl/cell.vhd", ENTITY);
    project.write("design/vhdl/sizes.vhd", "package Sizes is end;");
    project.write("design/vhdl/unrelated.vhd", "entity other is end;");
    assert_black_box(&project, "is VHDL", &["cell.vhd", "sizes.vhd"]);
    assert_eq!(project.read("out/fpga/f1/ip/cell.vhd"), ENTITY);
    assert_wired_right(&project);
    project.kerf("split design --out out --sim model").exits(0);

    project.edit("design/sandwich.v", ".in_data(in_r_data)", ".in_date(in_r_data)");
    project.split("").fails(2, &["no port in_date"]);
}

#[test]
fn verilog_that_only_vhdl_instantiates_goes_with_it_unopened() {
    let project = sealed();
    project.write("design/cell.vhd", ENTITY.replace("is begin", "is component Inner end component; begin"));
    project.write("design/inner.v", verilog().replace("module sealed", "module inner"));
    project.splits("");
    assert!(project.read("out/fpga/f1/files.f").contains("inner.v"));
    project.configure(&["place: {head.kerf_0: f1}"]);
    project.split("--fpgas 2").fails(2, &["head.kerf_0"]);
}

#[test]
fn encrypted_verilog_with_or_without_its_ports_in_the_clear() {
    let envelope = "`pragma protect begin_protected\n`pragma protect data_block\nmodule/+a9Z//Q==\n`pragma protect end_protected\n";
    let named = (format!("{}{envelope}endmodule\n", header()), "is encrypted");
    for (text, cause) in [named, (envelope.to_owned(), "is taken to be in an encrypted one")] {
        let project = sealed();
        project.write("design/vendor.v", &text);
        assert_black_box(&project, cause, &["vendor.v"]);
        assert_eq!(project.read("out/fpga/f1/ip/vendor.v"), text);
        assert_wired_right(&project);
    }
}

#[test]
fn a_stub_stays_with_its_netlist_and_gives_way_to_its_core() {
    let project = sealed();
    project.write("design/sealed_stub.v", header() + "endmodule\n");
    assert_black_box(&project, "is a stub", &[]);
    project.write("design/sealed.edf", "(edif sealed)");
    assert_black_box(&project, "is a synthesised netlist", &["sealed.edf"]);
    assert!(project.read("out/fpga/f1/files.f").contains("sealed_stub.v"));

    project.write("design/sealed.xci", "{}");
    assert_black_box(&project, "is an IP core", &["sealed/sealed.xci"]);
    assert!(!project.read("out/fpga/f1/files.f").contains("sealed_stub.v"));
}

#[test]
fn two_boxes_with_unknown_ports_stay_together() {
    let project = sealed();
    project.edit("design/sandwich.v", "middle middle", "sealed middle");
    project.write("design/sealed.dcp", "");
    project.configure(&["top: sandwich"]);
    let design = project.inspect();
    assert!(design.are_grouped("head", "middle") && !design.are_grouped("middle", "tail"));
}

#[test]
fn a_missing_module_can_be_inspected_but_not_split() {
    let project = Project::sandwich("middles/two_stages.v");
    project.edit("design/two_stages.v", "stage #(10)", "stgae #(10)");
    project.kerf("inspect design").exits(0).says("two_stages.v:12: module stgae is missing");
    project.split("").fails(2, &["two_stages.v:12", "stgae is missing"]);
}

#[test]
fn a_primitive_counts_only_where_its_branch_is_taken() {
    let project = Project::sandwich("middles/two_stages.v");
    let branches = "if (ADD == 77) begin : fast BUFR u (.I(clk), .O()); end\nif (ADD == 78) bad_parameter u ();\nendmodule";
    project.edit("design/stage.v", "endmodule", branches);
    project.configure(&["stimulus: {words: 8}"]);
    assert!(!project.splits_equal("--fpgas 2").0["warnings"].to_string().contains("black box"));

    project.edit("design/two_stages.v", "#(10)", "#(77)");
    project.compare("--fpgas 2").fails(4, &["BUFR is a vendor's primitive"]);
    project.edit("design/two_stages.v", "#(77)", "#(78)");
    project.split("").fails(2, &["bad_parameter is missing"]);
}

#[test]
fn a_floating_point_core_is_simulated_with_a_model_that_no_fpga_gets() {
    let project = Project::sandwich("middles/two_stages.v");
    let core = "wire [31:0] sum;
        adder core (.s_axis_a_tvalid(1'b1), .s_axis_a_tdata({in_data, 16'd0}), .s_axis_b_tvalid(1'b1),
            .s_axis_b_tdata(32'h3f800000), .m_axis_result_tvalid(), .m_axis_result_tdata(sum));
        assign in_ready";
    let stage = verilog()
        .replace("assign in_ready", core)
        .replace("{in_data[14:0], in_data[15]} + ADD", "sum[31:16]");
    project.write("design/sealed.v", stage);
    project.edit("design/two_stages.v", "stage #(10)", "sealed #(10)");
    let script = "create_ip -name floating_point -version 7.1 -vendor xilinx.com -library ip -module_name adder
        set_property -dict [list CONFIG.operation_type Add_Subtract CONFIG.add_sub_value Add CONFIG.c_latency 0 \\
            CONFIG.flow_control NonBlocking CONFIG.maximum_latency false] -objects [get_ips adder]\n";
    project.write("design/adder_ip.tcl", script);
    // The head makes these 1.0078125, 2.015625 and 8.0625, as the upper halves of floats.
    let input = [0x1fc0, 0x2000, 0x2080];
    project.write_words("design/input.hex", &input);
    project.configure(&["place: {middle.a: f1}", "stimulus: {ports: {in_r: {file: input.hex}}}"]);

    let report = project.splits_equal("");
    let plus_one = |word: u16| ((f32::from_bits(u32::from(word) << 16) + 1.0).to_bits() >> 16) as u16;
    assert_eq!(
        project.output("out_r"),
        reference::sandwich(&input, |word| reference::stages(plus_one(word), &[20]))
    );
    assert!(report.0["warnings"].to_string().contains("Kerf's own models"));
    assert_eq!(project.read("out/fpga/f1/ip/adder_ip.tcl"), script);
    let fpgas = snapshot(&project.path("out/fpga"));
    assert_eq!(fpgas.keys().filter(|path| path.to_string_lossy().contains("adder")).count(), 1);
    assert!(!fpgas.keys().any(|path| path.to_string_lossy().contains("float")));
}

#[test]
fn kerf_does_not_choose_the_number_of_fpgas_for_a_box_of_unknown_size() {
    let project = sealed();
    project.write("design/sealed_stub.v", header() + "endmodule\n");
    project.split("").exits(0).says("leave out the black box sealed");
    project.configure(&[]);
    project.split("").fails(2, &["size of the black box sealed", "resources:"]);
    project.configure(&["resources: {sealed: {lut: 100}}"]);
    assert!(!project.splits("").0["warnings"].to_string().contains("leave out"));
}

#[test]
fn a_body_that_only_simulators_see_is_their_model_and_stays_off_the_fpga() {
    let project = Project::sandwich("middles/two_stages.v");
    let hidden = "// synopsys translate_off\n    assign y = x + 16'd1;\n// synopsys translate_on";
    project.write(
        "design/cell.v",
        format!("module add_one (input [15:0] x, output [15:0] y);\n{hidden}\nendmodule\n"),
    );
    project.edit(
        "design/stage.v",
        "    assign in_ready",
        "wire [15:0] more;\nadd_one macro (in_data, more);\nassign in_ready",
    );
    project.edit("design/stage.v", "{in_data[14:0], in_data[15]} + ADD", "more");
    project.split("--fpgas 2").fails(3, &["it has a black box"]);

    project.write_words("design/input.hex", &[7, 100]);
    project.configure(&["safe: ['*']", "stimulus: {ports: {in_r: {file: input.hex}}}"]);
    project.splits_equal("--fpgas 2");
    assert_eq!(project.output("out_r"), [11, 104]);
    assert!(!project.read("out/fpga/f1/src/cell.v").contains("assign"));
}
