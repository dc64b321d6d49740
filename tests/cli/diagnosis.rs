//! Deadlocks are explained, and cuts that a block minds are repaired or refused.

use crate::support::{Project, list, snapshot, strings};

fn watchdog(keys: &[&str]) -> Project {
    let project = Project::sandwich("middles/watchdog.v");
    project.configure(&[keys, &["stimulus: {words: 40, patience: 500}"]].concat());
    project
}

const BURST_AWAY: &str = "place: {middle.burst: f1, head: f0, tail: f0}";

#[test]
fn a_deadlock_is_printed_with_the_least_depth_that_clears_it() {
    let project = Project::sandwich("middles/shallow.v");
    project.add("cells/fifo.v");
    project.configure(&["stimulus: {words: 48, patience: 300}"]);
    let waits = ["middle.halve waits for room in middle.early", "middle.zip waits for a word in middle.late"];
    project.compare("").fails(4, &waits).says("A depth of 11 in middle.early (it has 4) clears it.");
    let deadlock = &project.report().0["timeline"]["deadlock"];
    assert_eq!((list(&deadlock["cycle"]).len(), &deadlock["in_unsplit"]), (2, &true.into()));

    project.edit("design/shallow.v", "#(16, 4) early", "#(16, 16) early");
    for (depth, code) in [(11, 0), (10, 4)] {
        project.add("cells/fifo.v");
        project.edit("design/fifo.v", "!= DEPTH;", &format!("!= (DEPTH == 16 ? {depth} : DEPTH);"));
        project.compare("").exits(code);
    }
}

#[test]
fn a_block_that_times_out_stays_with_the_block_that_never_keeps_it_waiting() {
    let report = watchdog(&[BURST_AWAY]).splits_equal("--board pair");
    assert_eq!(report.home_of("middle.watch"), "f1");
    assert_eq!(report.cut("middle.watch.out")["basis"], "proved");
    assert!(strings(&report.0["warnings"])[0].starts_with("middle.watch times out"));
}

#[test]
fn a_cut_before_a_block_that_is_wrongly_vouched_for_is_tied_and_the_design_split_again() {
    let project = watchdog(&[BURST_AWAY, "safe: [middle.watch]"]);
    assert_eq!(project.splits("--board pair").home_of("middle.watch"), "f0");
    let report = project.splits_equal("--board pair");
    assert_eq!(report.home_of("middle.watch"), "f1");
    let note = strings(&report.0["warnings"])[0];
    assert!(note.starts_with("middle.watch depends on") && note.contains("middle.burst.out"), "{note}");
}

#[test]
fn a_cut_that_pins_keep_is_refused_and_its_block_named() {
    let pins = "place: {middle.burst: f1, middle.watch: f0}";
    watchdog(&[pins]).split("--board pair").fails(3, &["middle.watch times out", "safe: [middle.watch]"]);
    let project = watchdog(&[pins, "safe: [middle.watch]"]);
    project
        .compare("--board pair")
        .fails(1, &["middle.watch depends on when its words arrive", "placement constraints"]);
}

#[test]
fn a_safe_channel_is_not_stalled() {
    let project = watchdog(&[BURST_AWAY, "safe: [middle.burst.*]"]);
    assert_eq!(project.splits_equal("--board pair").home_of("middle.watch"), "f0");
}

#[test]
fn a_merge_by_arrival_is_refused_unless_its_order_is_free() {
    let project = Project::sandwich("middles/merge_by_arrival.v");
    let keys = ["place: {middle.left: f0, middle.right: f1}", "stimulus: {words: 60, patience: 2000}"];
    project.configure(&[&keys[..], &["safe: [middle.merge]"]].concat());
    project.compare("").fails(1, &["out_r", "middle.merge depends on when its words arrive", "order_free"]);
    assert_eq!(project.report().0["simulation"]["equal"], false);

    project.configure(&[&keys[..], &["order_free: [out_r]"]].concat());
    project.compare("").exits(0).says("in any order");
    let files = snapshot(&project.path("out/fpga"));
    let (merger, _) =
        files.iter().find(|(_, text)| String::from_utf8_lossy(text).contains("? a_data")).unwrap();
    project.edit(&format!("out/fpga/{}", merger.display()), "a_data : b_data", "a_data : a_data");
    project.kerf("simulate out --simulator icarus").fails(1, &["out_r"]);
}
