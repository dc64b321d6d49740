//! The comparison can fail, and says why.

use crate::support::sabotage::break_bridge;
use crate::support::{Graph, Project, Run};

const STRUCK_WORD: usize = 23;
const SHORT_RUN: &str = "stimulus: {words: 60, patience: 2000}";

/// Simulates a split in which the bridge from `a` back to the host has a fault.
fn simulate_with(fault: &str, at: usize) -> (Project, Run) {
    let project = Project::graph(&Graph::chain(2, 32));
    project.configure(&["place: {a: f1, b: f0}", SHORT_RUN]);
    project.splits_equal("");
    break_bridge(&project, "a.out0", fault, at);
    let run = project.kerf("simulate out --simulator icarus");
    (project, run)
}

#[test]
fn a_saboteur_that_does_nothing_changes_nothing() {
    let (project, run) = simulate_with("none", STRUCK_WORD);
    run.exits(0);
    assert_eq!(project.output("out_r").len(), 60);
}

#[test]
fn a_flipped_bit_is_shown_with_its_port_word_and_values() {
    let (project, run) = simulate_with("flip", STRUCK_WORD);
    let [good, bad] = ["unsplit", "split"].map(|run| project.output_of(run, "out_r")[STRUCK_WORD]);
    assert_ne!(good, bad);
    run.exits(1).says("out_r").says(&format!("word {STRUCK_WORD}"));
    run.says(&format!("{good:x}")).says(&format!("{bad:x}"));
}

#[test]
fn a_dropped_word_is_a_difference() {
    simulate_with("drop", STRUCK_WORD).1.exits(1).says("out_r");
}

#[test]
fn a_repeated_word_is_a_difference() {
    simulate_with("repeat", STRUCK_WORD).1.exits(1).says("out_r");
}

#[test]
fn a_last_word_that_is_missing_or_comes_twice_is_a_difference() {
    for fault in ["drop", "repeat"] {
        simulate_with(fault, 59).1.exits(1).says("out_r");
    }
}

#[test]
fn a_split_that_hangs_names_the_stuck_channel() {
    simulate_with("jam", STRUCK_WORD).1.exits(1).says("a.out0");
}

fn compare_faulty(fault: &str) -> Run {
    let project = Project::sandwich("middles/faulty.v");
    project.define("design/faulty.v", fault);
    project.configure(&["place: {head: f1}", SHORT_RUN]);
    project.compare("")
}

#[test]
fn only_a_sound_design_can_be_compared() {
    compare_faulty("NO_FAULT").exits(0);
    for fault in ["JAMS", "SWALLOWS", "GIVES_X"] {
        compare_faulty(fault).fails(4, &[]);
    }
}

#[test]
fn a_run_cut_short_by_max_cycles_is_not_a_pass() {
    let project = Project::graph(&Graph::chain(2, 32));
    project.configure(&["stimulus: {words: 1000, max_cycles: 100}"]);
    project.compare("--fpgas 2").fails(4, &[]);
}

#[test]
fn without_a_simulator_rtl_is_an_error_and_the_default_is_the_model() {
    let project = Project::graph(&Graph::chain(2, 32));
    project.vouch("a, b");
    let split = |flags: &str| {
        let mut command = project.command(&format!("split design --out out --fpgas 2 {flags}"));
        Run::of(command.env("PATH", project.path("no-programs")))
    };
    split("--sim rtl").fails(4, &[]).says_one_of(&["verilator", "Verilator"]);
    split("").exits(0).says("not checked");
    assert_eq!(project.report().0["simulation"]["engine"], "model");
}

#[test]
fn sidebands_are_no_evidence_beside_data_that_is_unknown_or_never_changes() {
    let compare = |data: &str| {
        let project = Project::of(&["cells/stage.v"]);
        let top = format!(
            "module top(input clk, rst, input [15:0] in_data, input in_valid, output in_ready,
                        output [15:0] out_data, output out_last, output out_valid, input out_ready);
                wire [15:0] word;
                assign {{out_data, out_last}} = {{{data}, word[0]}};
                stage a (clk, rst, in_data, in_valid, in_ready, word, out_valid, out_ready);
            endmodule"
        );
        project.write("design/top.v", top);
        project.configure(&["stimulus: {words: 20, patience: 200}"]);
        project.compare("")
    };
    compare("16'bx").exits(4).says("only x");
    compare("16'd7").exits(0).says("weak evidence");
    assert!(!compare("word").exits(0).stdout.contains("weak evidence"));
}

#[test]
fn a_run_in_which_most_outputs_are_silent_is_weak_evidence() {
    let is_weak = |second_valid: &str| {
        let project = Project::of(&["cells/stage.v"]);
        let top = format!(
            "module top (input clk, rst, input [15:0] in_data, input in_valid, output in_ready,
                output [15:0] a_data, b_data, c_data, output a_valid, b_valid, c_valid, input a_ready, b_ready, c_ready);
                wire valid;
                assign a_valid = valid && b_ready;
                assign {{b_data, b_valid, c_data, c_valid}} = {{a_data, {second_valid}, a_data, 1'b0}};
                stage a (clk, rst, in_data, in_valid, in_ready, a_data, valid, a_ready && b_ready);
            endmodule"
        );
        project.write("design/top.v", top);
        project.configure(&["stimulus: {words: 20, patience: 200}"]);
        let run = project.compare("");
        let is_told = run.exits(0).stdout.contains("2 of the 3 outputs gave no known word");
        assert_eq!(project.report().0["simulation"]["weak_evidence"], is_told);
        is_told
    };
    assert!(is_weak("1'b0"));
    assert!(!is_weak("valid && a_ready"));
}
