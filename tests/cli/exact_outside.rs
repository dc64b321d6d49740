//! Callees on another FPGA that use what lies outside the design: its streams, its AXI masters and its RAMs.

use crate::support::bench::run_on_both;
use crate::support::{Project, Report, list};

fn placed(fixture: &str, place: &str, stimulus: &str) -> Project {
    let project = Project::of(&[&format!("tops/{fixture}.v")]);
    project.configure(&[&format!("place: {{{place}}}"), &format!("stimulus: {{starts: 2, {stimulus}}}")]);
    project
}

/// The runs are too long for Icarus.
fn compared(project: &Project, flags: &str) -> Report {
    project
        .kerf(&format!(
            "split design --out out --simulator verilator --board u55c-ring --clock 100MHz {flags}"
        ))
        .exits(0);
    let report = project.report();
    report.assert_equal();
    assert_eq!(report.method(), "calls");
    report
}

fn has_cut(report: &Report, channel: &str) -> bool {
    list(&report.0["cuts"]).iter().any(|cut| cut["channel"] == channel)
}

#[test]
fn a_ram_outside_is_copied_in_and_kept_up_to_date() {
    let report = compared(&placed("outside_ram", "far: f1", ""), "");
    assert!(report.modelled_rate() > 0.9);
    assert_eq!((&report.cut("a")["kind"], &report.cut("a")["words"]), (&"memory".into(), &512.into()));
}

#[test]
#[ignore = "takes minutes"]
fn two_fpgas_keep_copies_of_one_ram_over_bad_links() {
    let project = placed("outside_ram", "near: f1, far: f2", "");
    compared(&project, "");
    project.kerf("simulate out --bit-errors 1e-6").exits(0);
    project.report().assert_equal();
}

#[test]
fn a_ram_that_answers_late_is_not_copied_or_raises_the_alarm() {
    let project = placed("outside_ram", "far: f1", "memory: {a: {latency: 2}}");
    project.split("").fails(3, &["in lockstep"]);

    let project = placed("outside_ram", "far: f1", "");
    project.edit("design/outside_ram.v", "reg [11:0] i;", "reg [8:0] i;");
    assert!(has_cut(&project.splits(""), "a"));
    let [original, split] = run_on_both(&project, "outside_ram", "top", &[("LATENCY", 1)]);
    assert_eq!((original.len(), &original), (3, &split));
    let [_, split] = run_on_both(&project, "outside_ram", "top", &[("LATENCY", 2)]);
    assert!(split.contains(&"alarm".to_owned()));
}

#[test]
fn callees_on_both_fpgas_share_an_input_and_an_output() {
    assert!(compared(&placed("shared_streams", "far: f1", ""), "").modelled_rate() > 0.9);
}

#[test]
fn a_done_waits_for_the_queued_words_and_a_reset_drops_them() {
    for place in ["far: f1", "near: f2, far: f1"] {
        let project = placed("shared_streams", place, "");
        project.edit("design/shared_streams.v", "NEAR = 100, FAR = 4000", "NEAR = 5, FAR = 40");
        assert!(has_cut(&project.splits("--allow-slowdown"), "x"));
        let [original, split] = run_on_both(&project, "shared_streams", "top", &[]);
        assert_eq!((original.len(), &original), (92, &split));
    }
}

#[test]
fn an_output_is_not_queued_if_another_could_overtake_it() {
    let project = placed("shared_streams", "far: f1", "");
    project.edit(
        "design/shared_streams.v",
        "output wire y_write);\n    reg  [1:0]  phase;",
        "output wire y_write, output reg [1:0] phase);",
    );
    project.split("").fails(3, &["in lockstep"]);
}

#[test]
fn an_axi_master_streams_its_bursts() {
    assert!(compared(&placed("shared_master", "far: f1", ""), "").modelled_rate() > 0.9);
}

#[test]
fn a_master_that_waits_for_each_burst_pays_a_round_trip_for_each() {
    let project = placed("shared_master", "far: f1", "");
    project.edit("design/shared_master.v", "BURSTS = 400, AHEAD = 16", "BURSTS = 40, AHEAD = 1");
    let report = compared(&project, "--allow-slowdown");
    assert!(report.modelled_rate() < 0.2);
    assert!(report.0["exact"]["advice"].as_str().unwrap().contains("in longer bursts"));
}
