//! Less common Verilog and SystemVerilog. Each design is cut through it, and its output is held against a reference.

use crate::support::reference::{self, two_stages};
use crate::support::{Project, Run, snapshot};

/// Cuts between `middle.a` and what follows it.
#[track_caller]
fn assert_splits(fixture: &str, simulator: &str) -> Project {
    let project = Project::sandwich(fixture);
    let input = reference::words(40, 16);
    project.write_words("design/input.hex", &input);
    project.configure(&["place: {middle.a: f1}", "stimulus: {ports: {in_r: {file: input.hex}}}"]);
    project.kerf(&format!("split design --out out --simulator {simulator}")).exits(0);
    project.report().assert_equal();
    assert_eq!(project.output("out_r"), reference::sandwich(&input, two_stages));
    project
}

#[test]
fn system_verilog_keywords_as_names() {
    assert_splits("reading/keywords.v", "icarus");
}

#[test]
fn gates_arrays_of_instances_lone_blocks_and_unknown_parameters() {
    let design = assert_splits("reading/old_style.v", "icarus").inspect();
    let blocks = design.names_of("block");
    for name in ["middle.second.b", "middle.flip[0]", "middle.flip[15]"] {
        assert!(blocks.contains(&name), "{blocks:?}");
    }
}

/// Icarus has no array ports.
#[test]
fn packages_typedefs_and_array_ports() {
    assert_splits("reading/packages.sv", "verilator");
}

#[test]
fn instances_of_a_large_module_share_their_code_under_verilator() {
    let project = Project::empty();
    let stages = (1..=300).map(|at| format!("r[{at}] <= r[{}] + in_data;\n", at - 1)).collect::<String>();
    let lanes =
        (0..8).map(|at| format!("lane lane{at} (clk, w[{at}], w[{}]);\n", at + 1)).collect::<String>();
    let top = format!(
        "module lane (input clk, input [15:0] in_data, output reg [15:0] out_data);
            /* verilator no_inline_module */
            reg [15:0] r[0:300];
            always @(posedge clk) begin r[0] <= in_data; out_data <= r[300]; {stages} end
        endmodule
        module top (input clk, input [15:0] a, output [15:0] b);
            wire [15:0] w[0:8];
            assign w[0] = a, b = w[8];
            {lanes}
        endmodule"
    );
    project.write("design/top.v", top);
    project.splits("");
    let bytes = |folder: &str, keeps: &dyn Fn(&&str) -> bool| {
        let mut verilator = std::process::Command::new("verilator");
        verilator
            .args(["--cc", "-Wno-fatal", "-fno-dfg-peephole", "--Mdir", folder])
            .current_dir(project.path("out"));
        Run::of(verilator.args(project.read("out/sim/original/files.f").lines().filter(keeps))).exits(0);
        let files = snapshot(&project.path("out").join(folder)).into_iter();
        files
            .filter(|(name, _)| name.extension() == Some("cpp".as_ref()))
            .map(|(_, text)| text.len())
            .sum::<usize>()
    };
    let (shared, apart) =
        (bytes("shared", &|_| true), bytes("apart", &|file| !file.contains("kerf_sharing")));
    assert!(2 * shared < apart, "{shared} bytes against {apart}");
}

#[test]
fn verilator_runs_a_choice_between_unpacked_structures() {
    let project = Project::of_text(
        "module top (input clk, input rst, input [15:0] in_data, input in_valid, output in_ready,
                     output [15:0] out_data, output out_valid, input out_ready);
            swap swap (.*);
        endmodule
        module swap (input clk, input rst, input [15:0] in_data, input in_valid, output in_ready,
                     output [15:0] out_data, output logic out_valid, input out_ready);
            typedef struct { logic [7:0] high; logic [7:0] low; } pair_t;
            pair_t held, next;
            always_comb next = in_ready ? '{high: in_data[7:0], low: in_data[15:8]} : held;
            always_ff @(posedge clk) begin
                held <= rst ? '{high: 0, low: 0} : next;
                out_valid <= !rst && (out_valid ? !out_ready : in_valid);
            end
            assign in_ready = !out_valid;
            assign out_data = {held.high, held.low};
        endmodule",
    );
    project.write_words("design/in.hex", &[0x1234, 0xabcd]);
    project.configure(&["place: {swap: f1}", "safe: [swap]", "stimulus: {ports: {in: {file: in.hex}}}"]);
    project.kerf("split design --out out --simulator verilator").exits(0);
    assert_eq!(project.output("out"), [0x3412, 0xcdab]);
}

/// Icarus has no interfaces.
#[test]
fn interfaces_their_arrays_and_their_logic() {
    let project = assert_splits("reading/interfaces.sv", "verilator");
    assert!(project.read("out/fpga/f1/src/interfaces.sv").contains("link.sink in, link.source out"));
}

#[test]
fn structs_as_wires_and_types_and_arrays_as_parameters() {
    assert_splits("reading/types.sv", "verilator");
}

#[test]
fn what_is_not_followed_is_set_aside_and_the_rest_is_cut() {
    let design = assert_splits("reading/set_aside.v", "icarus").inspect();
    assert!(design.names_of("block").contains(&"middle.b.row[3].inner"));
}

/// The drop-in has such ports too.
#[test]
fn the_top_has_an_array_and_an_interface_for_ports() {
    let project = Project::of(&["tops/shaped_ports.sv", "cells/stage.v"]);
    let input = reference::words(40, 16);
    project.write_words("design/input.hex", &input);
    project.configure(&["place: {b: f1}", "stimulus: {ports: {in: {file: input.hex}}}"]);
    project.kerf("split design --out out --simulator verilator").exits(0);
    project.report().assert_equal();
    assert_eq!(
        project.output("out"),
        Vec::from_iter(input.iter().map(|&word| u64::from(two_stages(word as u16))))
    );

    let bench = "module bench; logic clk, rst, in_valid, in_ready; logic [7:0] in_data [2]; stream out ();
        shaped_split dut (.*); endmodule";
    project.write("bench.sv", bench);
    let mut lint = std::process::Command::new("verilator");
    lint.args([
        "--lint-only",
        "--timing",
        "-Wno-fatal",
        "--top-module",
        "bench",
        "-f",
        "system/files.f",
        "../bench.sv",
    ]);
    Run::of(lint.current_dir(project.path("out"))).exits(0);
}
