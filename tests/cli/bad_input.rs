//! Each mistake gives a message that names it, and the exit code of its kind.

use crate::support::{Graph, Project, sandwich};

fn design() -> Project {
    Project::sandwich("middles/two_stages.v")
}

#[test]
fn a_syntax_error_names_its_file_and_line() {
    let project = design();
    project.edit("design/sandwich.v", "endmodule", "    assign = ;\nendmodule");
    let line =
        project.read("design/sandwich.v").lines().position(|line| line.contains("assign = ;")).unwrap() + 1;
    project.split("").fails(2, &[&format!("sandwich.v:{line}")]);
    assert!(!project.path("out").exists());
}

#[test]
fn a_missing_module_is_named() {
    let project = design();
    project.edit("design/two_stages.v", "stage #", "absent_cell #");
    project.split("").fails(2, &["absent_cell"]);
}

#[test]
fn a_missing_include_is_named() {
    Project::sandwich("reading/macros.v").split("").fails(2, &["streams.vh"]);
}

#[test]
fn two_possible_tops_are_listed_until_one_is_chosen() {
    let project = design();
    project.add("tops/running_total.v");
    project.split("").fails(2, &["sandwich", "running_total", "--top"]);

    project.configure(&["top: running_total"]);
    assert_eq!(project.inspect().0["top"], "running_total");
    project.kerf("inspect design --top sandwich").exits(0).says("middle.a");
    project.splits("--top sandwich --fpgas 2");
    assert_eq!(project.plan().0["top"], "sandwich");
}

#[test]
fn a_top_that_does_not_exist_is_named() {
    design().split("--top sandwhich").fails(2, &["sandwhich"]);
}

#[test]
fn a_folder_that_is_missing_or_holds_no_verilog_is_named() {
    let project = Project::empty();
    project.write("papers/notes.txt", "no Verilog here");
    for subcommand in ["split", "inspect", "init", "simulate"] {
        project.kerf(&format!("{subcommand} nowhere")).fails(2, &["nowhere"]);
        project.kerf(&format!("{subcommand} papers")).fails(2, &["papers"]);
    }
}

#[test]
fn mistakes_in_kerf_yaml_are_named() {
    let project = design();
    for (keys, named) in [
        ("plcae: {head: f1}", &["kerf.yaml", "plcae"][..]),
        ("stimulus: {wrods: 4}", &["kerf.yaml", "wrods"]),
        ("place: {head: f1", &["kerf.yaml"]),
        ("place: {haed: f1}", &["haed"]),
        ("place: {'nothing*': f1}", &["nothing*"]),
        ("place: {head: f9}", &["f9"]),
        ("together: [[head, tial]]", &["tial"]),
        ("clock: brisk", &["brisk"]),
        ("board: ring9", &["ring9"]),
    ] {
        project.configure(&[keys]);
        project.split("").fails(2, named);
    }
}

#[test]
fn a_format_from_the_future_is_refused() {
    let project = design();
    project.write("design/kerf.yaml", "format: 99\n");
    project.split("").fails(2, &["format", "99"]);
}

#[test]
fn bad_flag_values_are_named() {
    let project = design();
    for (flags, named) in [
        ("--fpgas 0", "--fpgas"),
        ("--clock brisk", "brisk"),
        ("--simulator abacus", "abacus"),
        ("--board absent.yaml", "absent.yaml"),
        ("--plan absent.yaml", "absent.yaml"),
    ] {
        project.split(flags).fails(2, &[named]);
    }
}

#[test]
fn a_block_bigger_than_any_fpga_names_itself_and_the_resource() {
    let mut graph = Graph::chain(3, 8);
    graph.nodes[1].name = "giant".into();
    let project = Project::graph(&graph);
    project.configure(&["resources: {node_giant: {dsp: 5000}}"]);
    project.split("").fails(3, &["giant", "DSP"]);
}

#[test]
fn a_design_too_big_for_the_fpgas_asked_for_names_the_resource() {
    let project = Project::graph(&Graph::chain(3, 8));
    project.configure(&["resources: {node_a: {lut: 120000}, node_b: {lut: 120000}, node_c: {lut: 120000}}"]);
    project.split("--fpgas 2").fails(3, &["LUT"]);
    assert_eq!(project.splits("").working_fpgas(&project.inspect()).len(), 3);
}

#[test]
fn more_fpgas_than_there_are_blocks_or_devices_cannot_be_met() {
    Project::graph(&Graph::chain(3, 8)).split("--fpgas 4").finds_conflict(&["4"]);
    design().split("--fpgas 3 --board pair").finds_conflict(&["3"]);
}

#[test]
fn a_syntax_error_deep_in_a_process_is_found_there() {
    let project = sandwich::spread(&[]);
    let process = "reg [1:0] p, q;\nalways @* if (p) q = 0;\nelse begin\np = 1;\nq = 2 p = 3;\nend";
    sandwich::with_own_stage(&project, process, "ADD");
    let line = project.read("design/own.sv").lines().position(|line| line.contains("q = 2")).unwrap() + 1;
    project.split("").fails(2, &[&format!("own.sv:{line}: syntax error at `p`")]);
}

#[test]
fn a_line_that_only_the_prover_reads_is_quoted() {
    let project = sandwich::spread(&[]);
    sandwich::with_own_stage(&project, "asign spare = in_valid;", "ADD");
    project.split("").fails(3, &["Yosys cannot read it", "at `asign spare"]);
}

#[test]
fn a_top_with_a_stray_character_for_a_name_is_not_passed_over() {
    let project = Project::of_text(
        "module leaf (input a, output b); assign b = a; endmodule
         module\u{a0}top (input a, output b); leaf leaf (a, b); endmodule",
    );
    project.kerf("inspect design").fails(2, &["top.v:2", "syntax error"]);
}
