//! Blocks that are too big are opened, and what the source and `ports:` say of placement is followed.

use crate::support::{Project, fixture, reference};

/// The sandwich around two heavy stages, in a module whose state machine keeps it whole until it must be opened.
fn wrapped(middle: &str) -> Project {
    let project = Project::of(&["tops/sandwich.v", "cells/stage.v"]);
    let machine =
        "reg tick; always @(posedge clk) case (tick) 0: tick <= 1; default: tick <= 0; endcase\nendmodule";
    project.write("design/middle.v", fixture(middle).replacen("endmodule", machine, 1));
    project
}

/// A pair of FPGAs that each may hold 70,000 LUTs.
fn write_board(project: &Project) {
    let fpga = |name| format!("{{name: {name}, resources: {{lut: 100000, ff: 400000, bram18: 400}}}}");
    project.write(
        "board.yaml",
        format!("format: 1\nfpgas: [{}, {}]\nlinks: [{{between: [f0, f1]}}]\n", fpga("f0"), fpga("f1")),
    );
}

#[test]
fn a_block_is_opened_only_when_it_is_too_big() {
    let project = wrapped("middles/two_stages.v");
    write_board(&project);
    project.configure(&["resources: {stage: {lut: 1000}}"]);
    assert_eq!(project.splits("--board board.yaml").home_of("middle"), "f0");

    // Six stages in all, of which the middle has four.
    project.write("design/pair.v", project.read("design/middle.v").replace("module middle", "module pair"));
    project.write(
        "design/middle.v",
        project.read("design/middle.v").replace("stage #(10)", "pair").replace("stage #(20)", "pair"),
    );
    let input = reference::words(30, 16);
    project.write_words("design/input.hex", &input);
    project.configure(&["resources: {stage: {lut: 20000}}", "stimulus: {ports: {in_r: {file: input.hex}}}"]);
    let report = project.splits_equal("--board board.yaml");
    assert_ne!(report.home_of("middle.a"), report.home_of("middle.b"));
    assert_eq!(
        project.output("out_r"),
        reference::sandwich(&input, |word| reference::stages(word, &[10, 20, 10, 20]))
    );
}

#[test]
fn a_block_is_opened_for_a_fair_share() {
    let project = wrapped("middles/two_stages.v");
    project.configure(&["resources: {stage: {lut: 1000}}"]);
    let report = project.splits("--fpgas 4");
    assert_ne!(report.home_of("middle.a"), report.home_of("middle.b"));
    // The stored plan names blocks that only that share had opened.
    project.write("kept.yaml", project.read("out/plan.yaml"));
    assert_eq!(project.splits("--plan kept.yaml").home_of("middle.b"), report.home_of("middle.b"));
}

#[test]
fn a_block_that_cannot_be_opened_names_its_tie() {
    let project = wrapped("middles/plain_wire.v");
    write_board(&project);
    let modules: Vec<_> = fixture("middles/plain_wire.v")
        .lines()
        .filter_map(|line| Some(line.strip_prefix("module ")?.split(' ').next()?.to_owned()))
        .collect();
    let heavy: Vec<_> = modules[1..].iter().map(|module| format!("{module}: {{lut: 40000}}")).collect();
    project.configure(&[&format!("resources: {{{}}}", heavy.join(", "))]);
    project.split("--board board.yaml").fails(3, &["cannot be flattened", "first_word", "middle.v:"]);
}

#[test]
fn an_attribute_pins_an_instance_at_any_depth() {
    let project = wrapped("middles/two_stages.v");
    project.edit("design/middle.v", "stage #(20)", r#"(* keep, KERF_FPGA = "F2" *) stage #(20)"#);
    project.edit("design/middle.v", "module middle", r#"(* kerf_fpga = "f1" *) module middle"#);
    let report = project.splits("");
    assert_eq!([report.home_of("middle.a"), report.home_of("middle.b")], ["f1", "f2"]);
    project.configure(&["place: {middle.b: f0}"]);
    assert_eq!(project.splits("").home_of("middle.b"), "f0");
}

#[test]
fn a_bad_attribute_is_refused_at_its_line() {
    for (value, cause) in [(r#" = "f9""#, "has no FPGA f9"), ("", "names no FPGA")] {
        let project = Project::sandwich("middles/two_stages.v");
        project.edit("design/sandwich.v", "middle middle", &format!("(* kerf_fpga{value} *) middle middle"));
        project.split("").fails(2, &["sandwich.v:17", cause]);
    }
}

#[test]
fn ports_live_on_the_fpga_that_kerf_yaml_names() {
    let project = Project::sandwich("middles/two_stages.v");
    let input = reference::words(60, 16);
    project.write_words("design/input.hex", &input);
    project.configure(&[
        "ports: {in_r: f1, out_r_data: f2}",
        "place: {middle.a: f0}",
        "stimulus: {ports: {in_r: {file: input.hex}}}",
    ]);
    project.splits_equal("");
    assert_eq!(project.output("out_r"), reference::sandwich(&input, reference::two_stages));
    for (fpga, has) in [("f0", [false, false]), ("f1", [true, false]), ("f2", [false, true])] {
        let top = project.read(&format!("out/fpga/{fpga}/sandwich_{fpga}.v"));
        assert_eq!(
            ["input wire in_r_valid", "output wire out_r_valid"].map(|port| top.contains(port)),
            has,
            "{fpga}"
        );
    }
    project.configure(&["ports: {clk: f1}"]);
    project.split("").fails(2, &["clk", "stays on the host"]);
}
