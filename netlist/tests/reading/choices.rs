//! What could be read in two ways is refused, and what cannot is read as synthesis would.

use kerf_netlist::{Bit, BlockId, Design, ReadSettings};

use crate::{read, read_as, refusal};

/// A top that gives `value` to the parameter of an instance.
fn top(value: &str) -> String {
    format!("module top(input clk, output b);\n  leaf #(\n{value}\n) u(clk, b);\nendmodule\n")
}

const LEAF: &str =
    "module leaf #(parameter N = 0) (input clk, output reg b); always @(posedge clk) b <= N; endmodule\n";

#[track_caller]
fn value(design: Result<Design, kerf_netlist::Error>) -> String {
    design.unwrap().netlist.blocks[BlockId(1)].instance().unwrap().parameters[0].1.clone()
}

#[track_caller]
fn assert_names(message: &str, names: &[&str]) {
    assert!(names.iter().all(|name| message.contains(name)), "{message}");
}

#[test]
fn every_spelling_of_translate_off_hides_text_and_nothing_else_does() {
    let with = |off: &str| {
        let on = off.replace("off", "on").replace("OFF", "ON");
        value(read(&[("top.v", &top(&format!("1\n{off}\n+ 1\n{on}\n"))), ("leaf.v", LEAF)]))
    };
    for off in [
        "// synthesis translate_off",
        "//synopsys translate_off\r",
        "/* pragma translate_off */",
        "// xilinx translate_off",
        "// altera translate_off",
        "// exemplar translate_off",
        "// SYNTHESIS TRANSLATE_OFF",
        "// translate_off",
        "// pragma synthesis_off",
        "// synthesis translate off",
        "// rtl_synthesis off",
        "/*\n  synthesis translate_off\n*/",
    ] {
        assert_eq!(with(off), "1", "{off}");
    }
    for off in [
        "// no translate_off here",
        "/// // synthesis translate_off",
        "// verilator lint_off X",
        "`ifdef NEVER\n// synthesis translate_off\n`endif",
    ] {
        assert_eq!(with(off), "2", "{off}");
    }
    let woven = "1\n`ifdef PRO\n`else\n//synthesis translate_off\n`endif\n+ 1\n`ifdef PRO\n`else\n//synthesis translate_on\n`endif\n+ 4";
    assert_eq!(value(read(&[("top.v", &top(woven)), ("leaf.v", LEAF)])), "5");
}

#[test]
fn included_namesakes_are_refused_if_they_differ_and_are_reached() {
    let text = format!("`include \"config.vh\"\n{}", top("`N"));
    let files = |text, second| {
        [("rtl/top.v", text), ("leaf.v", LEAF), ("rtl/a/config.vh", "`define N 1\n"), ("b/config.vh", second)]
    };
    assert_names(&refusal(&files(&text, "`define N 2\n")), &["top.v:1", "a/config.vh", "b/config.vh"]);
    assert_eq!(value(read(&files(&text, "\u{feff}`define  N 1\r\n"))), "1");
    let chosen =
        read_as(&files(&text, "`define N 2\n"), "", |reading, folder| reading.include.push(folder.join("b")));
    assert_eq!(value(chosen), "2");
    let unreached = format!("`ifdef NEVER\n`include \"config.vh\"\n`endif\n{}", top("7"));
    assert_eq!(value(read(&files(&unreached, "`define N 2\n"))), "7");
}

#[test]
fn a_macro_that_depends_on_the_order_of_files_is_refused_until_it_is_chosen() {
    let tests = top("`ifdef FAST\n1\n`else\n2\n`endif");
    let leaf = format!("`define FAST\n{LEAF}");
    let files =
        [("top.v", &*tests), ("leaf.v", &leaf), ("early.f", "leaf.v top.v"), ("late.f", "top.v leaf.v")];
    assert_names(&refusal(&files), &["top.v:3", "FAST", "leaf.v:1"]);
    let choose =
        |path, choice: fn(&mut ReadSettings)| value(read_as(&files, path, |reading, _| choice(reading)));
    assert_eq!(choose("", |reading| reading.define.push("FAST".to_owned())), "1");
    assert_eq!(choose("", |reading| reading.undefine.push("FAST".to_owned())), "2");
    assert_eq!([choose("early.f", |_| ()), choose("late.f", |_| ())], ["1", "2"]);
    assert_names(
        &refusal(&[("top.v", &tests), ("leaf.v", LEAF), ("global.vh", "`define FAST\n")]),
        &["FAST", "global.vh"],
    );
    assert_eq!(value(read(&[("top.v", &tests), ("leaf.v", LEAF), ("tb/macros.v", "`define FAST\n")])), "2");
}

#[test]
fn a_macro_s_values_must_agree_wherever_another_file_could_give_it_one() {
    let (uses, default) = (top("`N"), format!("`ifndef N\n`define N 8\n`endif\n{}", top("`N")));
    let with = |top, first, second| [("top.v", top), ("leaf.v", LEAF), ("a.v", first), ("b.v", second)];
    assert_names(&refusal(&with(&uses, "`define N 1\n", "`define N 2\n")), &["a.v:1", "b.v:1"]);
    assert_eq!(value(read(&with(&uses, "`define N 1 // one\n", "`define N 1\n"))), "1");
    assert_names(&refusal(&with(&default, "`define N 1\n", "")), &["top.v:2", "a.v:1"]);
    assert_eq!(value(read(&with(&default, "`define N 8\n", ""))), "8");

    let own = [
        ("top.v", format!("`define N 1\n{uses}")),
        ("leaf.v", format!("`define N 2\n{}", LEAF.replace("<= N", "<= `N"))),
    ];
    assert_eq!(value(read(&[(own[0].0, &own[0].1), (own[1].0, &own[1].1)])), "1");
}

#[test]
fn a_file_list_is_followed_through_undef_and_through_branches_not_taken() {
    let tests = top("`ifdef FAST\n1\n`else\n2\n`endif");
    for (second, expected) in [("`undef FAST\n", "2"), ("`ifdef NEVER\n`define FAST\n`endif\n", "1")] {
        let files = [
            ("top.v", &*tests),
            ("leaf.v", LEAF),
            ("a.v", "`define FAST\n"),
            ("b.v", second),
            ("all.f", "a.v b.v top.v leaf.v"),
        ];
        assert_eq!(value(read_as(&files, "all.f", |_, _| ())), expected);
    }
}

#[test]
fn a_folder_s_name_chooses_a_module_only_in_a_tool_s_own_layout() {
    let (top, other) = (top("1"), LEAF.replace("<= N", "<= !N"));
    for (first, second) in
        [("rtl/leaf.v", "test/leaf.v"), ("old/leaf.v", "sim/leaf.v"), ("a/synth/leaf.v", "b/sim/leaf.v")]
    {
        assert_names(&refusal(&[("top.v", &top), (first, LEAF), (second, &other)]), &[first, second]);
    }
    for (first, second) in
        [("ip/synth/leaf.v", "ip/sim/leaf.v"), ("p.srcs/sources_1/leaf.v", "p.srcs/sim_1/leaf.v")]
    {
        let design = read(&[("top.v", &top), (first, LEAF), (second, &other)]).unwrap();
        assert_eq!(design.sources([BlockId(1)]).verilog[0].1, LEAF);
    }
}

#[test]
fn packages_and_black_boxes_that_differ_are_refused() {
    let package = |n| format!("package sizes; localparam N = {n}; endpackage");
    let files = [
        ("top.sv", top("sizes::N")),
        ("a.sv", package(1)),
        ("b.sv", package(2)),
        ("leaf.v", LEAF.to_owned()),
    ];
    assert_names(
        &refusal(&files.each_ref().map(|(name, text)| (*name, &**text))),
        &["sizes", "a.sv", "b.sv"],
    );

    let top = "module top(input clk); core u(.clk(clk)); endmodule";
    let entity = |port| format!("entity core is port ({port} : in bit); end;");
    assert_names(
        &refusal(&[("top.v", top), ("a/core.vhd", &entity("clk")), ("b/core.vhd", &entity("clk, rst"))]),
        &["a/core.vhd", "b/core.vhd"],
    );
    assert_names(
        &refusal(&[("top.v", top), ("a/core.edf", "1"), ("b/core.edf", "2")]),
        &["a/core.edf", "b/core.edf"],
    );
}

#[test]
fn an_input_that_is_left_out_gets_its_default_and_one_left_empty_does_not() {
    let leaf = "module leaf(input clk, input [1:0] bias = 2'b10, output reg [1:0] b); always @(posedge clk) b <= bias; endmodule";
    for (connections, bits) in [
        (".clk(clk), .b(b)", &[Bit::ZERO, Bit::ONE][..]),
        (".*", &[Bit::ZERO, Bit::ONE]),
        (".*, .bias()", &[]),
    ] {
        let top = format!("module top(input clk, output [1:0] b); leaf u({connections}); endmodule");
        assert_eq!(
            read(&[("top.sv", &top), ("leaf.sv", leaf)]).unwrap().netlist.blocks[BlockId(1)].pins[1].bits,
            bits
        );
    }
}
