//! Less common Verilog and SystemVerilog. Each design is cut through it, and its output is held against a reference.

use crate::support::Project;
use crate::support::reference::{self, two_stages};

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
