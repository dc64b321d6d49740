//! A split that fails its comparison replaces no good one, is not built, and is not cleared by an easier run.

use std::process::Command;

use crate::support::sabotage::break_bridge;
use crate::support::{Graph, Project, Run, snapshot};

const PLACE: &str = "board: zcu102-pair\nplace: {a: f1, b: f0}";
const SHORT_RUN: &str = "stimulus: {words: 30, patience: 1000}";
const REFUSAL: &str = "failed its comparison";

/// Splits with a cap on the cycles that no run keeps.
fn fail_to_split(project: &Project) -> Run {
    project.configure(&[PLACE, "stimulus: {words: 30, max_cycles: 10}"]);
    project.compare("")
}

#[track_caller]
fn assert_is_not_built(project: &Project, folder: &str) {
    for target in ["all", "f1", "check"] {
        project.make(&["-C", folder, target]).fails(2, &[REFUSAL]);
    }
    for script in ["check.tcl", "build.tcl", "core.tcl"] {
        let path = project.path(&format!("out/{folder}/fpga/f1/vendor/{script}"));
        Run::of(Command::new("tclsh").arg(path)).fails(1, &[REFUSAL]);
    }
}

#[test]
fn a_failed_split_goes_beside_a_good_one_until_the_next_good_one() {
    let project = Project::graph(&Graph::chain(2, 32));
    project.configure(&[PLACE, SHORT_RUN]);
    project.splits("");
    let good = snapshot(&project.path("out"));
    for _ in 0..2 {
        fail_to_split(&project).fails(4, &["out keeps its earlier split"]).says("out/failed/report.html");
        let mut after = snapshot(&project.path("out"));
        after.retain(|name, _| !name.starts_with("failed"));
        assert!(after == good);
    }
    project.make(&["check"]).exits(0);
    assert_is_not_built(&project, "failed");
    project.kerf("simulate out/failed").exits(4);

    project.write("out/failed/plan.yaml", "mine");
    project.configure(&[PLACE, SHORT_RUN]);
    project.splits("");
    assert_eq!(project.read("out/edited-1/failed/plan.yaml"), "mine");
    assert!(!project.path("out/failed").exists());
}

#[test]
fn a_failed_split_by_itself_is_not_built_until_it_has_passed() {
    let project = Project::graph(&Graph::chain(2, 32));
    for _ in 0..2 {
        fail_to_split(&project).exits(4);
    }
    assert!(!project.path("out/failed").exists());
    assert_is_not_built(&project, ".");
    project.make(&["clean"]).exits(0);

    // The cap stopped the unsplit design, which says nothing against the split.
    project.configure(&[SHORT_RUN]);
    project.kerf("simulate out --stimulus design/kerf.yaml").exits(0);
    project.make(&["f1"]).exits(0);
}

#[test]
fn a_difference_stands_until_the_run_that_showed_it_passes() {
    let project = Project::graph(&Graph::chain(2, 32));
    project.configure(&[PLACE, "stimulus: {words: 10, patience: 1000}"]);
    project.splits("");
    project.make(&["f1"]).exits(0);
    let sound = project.read("out/fpga/f0/top_f0.v");
    break_bridge(&project, "a.out0", "flip", 23);
    project.kerf("simulate out --simulator icarus").fails(1, &["structure-differs"]);
    assert_eq!(project.report().0["simulation"]["equal"], true);
    project.kerf("simulate out --words 30").fails(1, &["word 23"]);

    project.write("capped.yaml", "format: 1\nstimulus: {max_cycles: 5}\n");
    project.kerf("simulate out --stimulus capped.yaml").fails(1, &["structure-differs"]);
    project.kerf("host out absent.cpp").fails(1, &["differs from its original"]);
    project.kerf("simulate out --words 5 --seed 9").fails(1, &["failed before", "word 23"]);
    assert_eq!(project.report().0["simulation"]["equal"], false);
    assert_is_not_built(&project, ".");

    project.write("out/fpga/f0/top_f0.v", sound);
    project.kerf("simulate out --words 5").exits(0);
    project.make(&["check"]).exits(0);
    assert!(!project.path("out/sim/failed.json").exists());
}
