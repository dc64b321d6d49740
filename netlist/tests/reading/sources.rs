//! Files, macros, the top, and the copies that go to an FPGA.

use kerf_netlist::BlockId;

use crate::{read, refusal};

const TOP: &str = "module top(input clk, input [7:0] a, output [7:0] b);\n  leaf u(clk, a, b);\nendmodule\n";
const LEAF: &str = "module leaf(input clk, input [7:0] a, output reg [7:0] b);
  reg [7:0] c;
  always @(posedge clk) begin
    if (a == 0) c <= a + 1;
    else c <= {a[3:0], a[7:4]};
    b <= c;
  end
endmodule
";

#[test]
fn a_syntax_error_is_found_in_a_module_that_is_otherwise_only_outlined() {
    assert!(read(&[("top.v", TOP), ("leaf.v", LEAF)]).is_ok());
    for (right, wrong, line) in [
        ("reg [7:0] c;", "reg [7:0] c", 3),
        ("a + 1;", "a + 1", 5),
        ("a + 1;", "a + ;", 4),
        ("a[7:4]};", "a[7:4];", 5),
        ("b <= c;", "b <= c", 7),
        ("b <= c;", "b c;", 6),
        ("  end\n", "", 7),
        ("endmodule", "", 7),
        ("always", "alwyas", 3),
        ("a[7:4]};", "a[7:4]}", 6),
        ("endmodule", "endmodule\nleftover", 9),
    ] {
        let message = refusal(&[("top.v", TOP), ("leaf.v", &LEAF.replace(right, wrong))]);
        let is_near = (line - 1..=line).any(|line| message.contains(&format!("leaf.v:{line}: syntax error")));
        assert!(is_near, "{wrong:?}: {message}");
    }
}

#[test]
fn lines_are_those_of_the_file_that_holds_them_through_includes_and_macros() {
    let top = "`include \"sizes.vh\"\nmodule top(input clk, input [`W-1:0] a);\n`ifdef NEVER\n  nonsense\n`endif\n  `include \"body.vh\"\nendmodule\n";
    let files = [
        ("top.v", top),
        ("inc/sizes.vh", "// sizes\n`define W 8\n"),
        ("inc/body.vh", "\n\n  ghost u(clk);\n"),
    ];
    let message = refusal(&files);
    assert!(message.contains("body.vh:3: module ghost is missing"), "{message}");
}

#[test]
fn an_include_loop_is_refused_unless_it_is_guarded() {
    let top = format!("`include \"a.vh\"\n{TOP}");
    let with =
        |a: &str| read(&[("top.v", &top), ("leaf.v", LEAF), ("a.vh", a), ("b.vh", "`include \"a.vh\"\n")]);
    assert!(with("`include \"b.vh\"\n").err().unwrap().to_string().contains("includes itself"));
    assert!(with("`ifndef A\n`define A\n`include \"b.vh\"\n`endif\n").is_ok());
}

#[test]
fn a_file_of_macros_comes_before_the_copies_that_use_it() {
    let leaf = LEAF.replace("a + 1", "a + `STEP");
    let design = read(&[("top.v", TOP), ("leaf.v", &leaf), ("zz_macros.v", "`define STEP 2\n")]).unwrap();
    let copies = design.sources([BlockId(1)]).verilog;
    assert_eq!(copies.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>(), ["zz_macros.v", "leaf.v"]);
    assert_eq!(copies[1].1, leaf);
}

#[test]
fn a_copy_leaves_out_the_modules_that_its_fpga_does_not_need() {
    let design = read(&[("all.v", &format!("{TOP}{LEAF}"))]).unwrap();
    assert_eq!(design.sources([BlockId(1)]).verilog[0].1.trim(), LEAF.trim());
}

#[test]
fn a_module_with_the_name_of_the_drop_in_is_renamed_in_its_copy() {
    let design =
        read(&[("top.v", &TOP.replace("leaf", "top_split")), ("leaf.v", &LEAF.replace("leaf", "top_split"))])
            .unwrap();
    let name = design.exported_name("top_split");
    assert_ne!(name, "top_split");
    assert!(design.sources([BlockId(1)]).verilog[0].1.starts_with(&format!("module {name}(")));
}

#[test]
fn text_that_synthesis_skips_is_no_part_of_the_design() {
    let monitored = TOP.replace("endmodule", "// synthesis translate_off\n`include \"absent.vh\"\nmonitor m(a);\n// synthesis translate_on\nendmodule");
    assert_eq!(read(&[("top.v", &monitored), ("leaf.v", LEAF)]).unwrap().netlist.blocks.len(), 2);
}

#[test]
fn a_module_may_be_defined_twice_only_in_the_same_words() {
    let reformatted = format!("// A copy\n{}", LEAF.replace("  ", "\t"));
    assert!(read(&[("top.v", TOP), ("leaf.v", LEAF), ("old/leaf.v", &reformatted)]).is_ok());
    assert!(
        refusal(&[("top.v", TOP), ("leaf.v", LEAF), ("old/leaf.v", &LEAF.replace("+ 1", "+ 2"))])
            .contains("defined twice")
    );
}

#[test]
fn benches_spare_leaves_and_broken_strays_do_not_hide_the_top() {
    let strays = [
        ("bench.v", "module bench; top dut(); endmodule"),
        ("spare.v", "module spare(input a); endmodule"),
        ("notes.v", "`nonsense ("),
    ];
    assert_eq!(
        read(&[&strays[..], &[("top.v", TOP), ("leaf.v", LEAF)]].concat()).unwrap().netlist.top,
        "top"
    );
}

#[test]
fn only_the_leftovers_of_intel_s_library_are_passed_over_for_the_top() {
    let with = |file, module| {
        let leftover = format!("module {module}(input a); leaf u(a, , ); endmodule");
        read(&[("top.v", TOP), ("leaf.v", LEAF), (file, &leftover)])
    };
    assert!(with("ip/old.v", "old").err().unwrap().to_string().contains("2 modules could be the top"));
    assert_eq!(with("ip/acl_spare.v", "acl_spare").unwrap().netlist.top, "top");
}

#[test]
fn a_data_file_is_found_by_its_name_or_else_refused() {
    let rom = |path: &str| {
        LEAF.replace(
            "  reg [7:0] c;",
            &format!("  reg [7:0] c, rom [0:3];\n  initial $readmemh(\"{path}\", rom);"),
        )
    };
    let design =
        read(&[("top.v", TOP), ("leaf.v", &rom("/home/elsewhere/rom.dat")), ("data/rom.dat", "0")]).unwrap();
    let copies = design.sources([BlockId(1)]);
    assert!(design.warnings.is_empty() && copies.verilog[0].1.contains("(\"rom.dat\", rom)"));
    assert_eq!(copies.data.keys().collect::<Vec<_>>(), ["rom.dat"]);

    let message = refusal(&[("top.v", TOP), ("leaf.v", &rom("./rom.dat"))]);
    assert!(message.contains("leaf.v:3") && message.contains("rom.dat"), "{message}");
}

#[test]
fn a_module_that_contains_itself_without_end_is_refused() {
    let nested = LEAF.replace("  reg [7:0] c;", "  reg [7:0] c;\n  leaf again(clk, a, );");
    assert!(refusal(&[("top.v", TOP), ("leaf.v", &nested)]).contains("levels deep"));
}

#[test]
fn an_opened_module_is_read_as_synthesis_sees_it() {
    let chosen = "`ifdef SYNTHESIS\n leaf real_one(clk, w, b);\n`else\n leaf model(clk, a, b);\n`endif\n";
    let top = TOP.replace("  leaf u(clk, a, b);\n", &format!("wire [7:0] w;\n{chosen}"));
    let design = read(&[("top.v", &top), ("leaf.v", LEAF)]).unwrap();
    assert_eq!(design.netlist.blocks[BlockId(1)].name, "real_one");
    assert!(design.warnings[0].message.contains("top.v:2: w is read"), "{:?}", design.warnings);
}

#[test]
fn a_whole_module_may_import_a_package_in_its_header() {
    let leaf = LEAF.replace("module leaf", "module leaf import steps::*; ");
    let design =
        read(&[("top.v", TOP), ("leaf.sv", &leaf), ("steps.sv", "package steps; endpackage")]).unwrap();
    assert_eq!(
        design.sources([BlockId(1)]).verilog.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>(),
        ["steps.sv", "leaf.sv"]
    );
}
