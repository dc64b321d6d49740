//! Start, done, idle and reset across a cut.
//!
//! Kerf's own comparison sees only the words, so these run a bench on the original and on the drop-in, and hold both
//! to the same rules about the order of events.

use serde_json::json;

use crate::support::bench::run_on_both;
use crate::support::{Graph, Project, reference, strings};

/// `a`, `b` and `c` in a row, each starting the next.
fn framed_chain(frame: usize, place: &str) -> Project {
    let project = Project::graph(&Graph::chain(3, 32).in_frames_of(frame));
    project.configure(&[&format!("place: {place}")]);
    project
}

/// Checks the events since the last reset against the rules of block control, and returns the words among them.
fn words_of_sound_run(events: &[String], frame: usize, starts: usize) -> Vec<&str> {
    let events = events.rsplit(|event| event == "reset").next().unwrap();
    let (mut accepted, mut dones, mut idle, mut words) = (0, 0, false, Vec::new());
    for event in events {
        match event.split_once(' ').unwrap_or((event, "")) {
            ("start", _) => {
                assert!(!idle, "idle while start {accepted} is accepted");
                accepted += 1;
            }
            ("word", word) if !word.contains(['x', 'X']) => words.push(word),
            ("done", _) => {
                dones += 1;
                assert!(words.len() >= dones * frame, "done {dones} came after only {} words", words.len());
            }
            ("idle", "0") => idle = false,
            ("idle", "1") => {
                assert!(accepted <= dones, "idle after {accepted} starts and {dones} dones");
                idle = true;
            }
            _ => panic!("unexpected event {event:?}"),
        }
    }
    assert_eq!((accepted, dones, words.len()), (starts, starts, starts * frame), "starts, dones and words");
    assert!(idle, "not idle at the end");
    words
}

/// Returns the drop-in's events.
fn assert_drop_in_is_sound(
    project: &Project,
    frame: usize,
    starts: usize,
    more: &[(&str, usize)],
) -> Vec<String> {
    let [original, split] = run_on_both(project, "frames", "top", &[&[("STARTS", starts)], more].concat());
    assert_eq!(words_of_sound_run(&original, frame, starts), words_of_sound_run(&split, frame, starts));
    split
}

#[test]
fn done_waits_for_data_that_takes_a_longer_route() {
    let project = framed_chain(12, "{a: f0, b: f0, c: f1}");
    project.splits("");
    let mut plan = project.plan();
    plan.channel("c.out0")["route"] = json!(["f1", "f2", "f3", "f0"]);
    project.write("detour.yaml", plan.to_yaml());

    let report = project.splits_equal("--plan detour.yaml");
    assert_eq!(strings(&report.cut("c.out0")["route"]), ["f1", "f2", "f3", "f0"]);
    assert_eq!(strings(&report.cut("c.done")["route"]), ["f1", "f0"]);
    assert_drop_in_is_sound(&project, 12, 4, &[]);
}

#[test]
fn done_idle_and_a_reset_reckon_with_the_slowest_stripe() {
    let project = framed_chain(8, "{a: f0, b: f0, c: f1}");
    project.splits("");
    let mut plan = project.plan();
    plan.stripe("c.out0", &[(&["f1", "f0"], 2), (&["f1", "f2", "f3", "f0"], 1)]);
    project.write("striped.yaml", plan.to_yaml());
    assert_eq!(project.splits("--plan striped.yaml").cut("c.out0")["stripes"][1]["route"][1], "f2");
    assert_drop_in_is_sound(&project, 8, 3, &[("RESET_AFTER", 13), ("RESET_CYCLES", 1)]);
}

#[test]
fn done_waits_for_data_that_the_port_has_not_taken() {
    let project = framed_chain(4, "{a: f0, b: f0, c: f1}");
    project.splits("");
    assert_drop_in_is_sound(&project, 4, 3, &[("HOLD", 400)]);
}

#[test]
fn idle_is_low_while_the_only_work_is_on_a_link() {
    // With one short frame, every block really is idle while the start or the data is under way.
    let project = framed_chain(2, "{a: f1, b: f2, c: f1}");
    assert_eq!(project.splits("").cut("a.idle")["kind"], "status");
    assert_drop_in_is_sound(&project, 2, 1, &[]);
}

#[test]
fn more_starts_than_credits_all_run() {
    let project = framed_chain(2, "{a: f1, b: f1, c: f1}");
    assert_eq!(project.splits("").cut("a.start")["kind"], "start");
    let starts = 2 * project.plan().depth("a.start") + 20;
    assert_drop_in_is_sound(&project, 2, starts, &[("HOLD", 600)]);
}

#[test]
fn a_reset_in_mid_stream_leaves_nothing_behind() {
    let project = framed_chain(40, "{a: f0, b: f2, c: f1}");
    project.splits("");
    for cycles in [1, 300] {
        let events =
            assert_drop_in_is_sound(&project, 40, 3, &[("RESET_AFTER", 17), ("RESET_CYCLES", cycles)]);
        assert!(events.iter().any(|event| event == "reset"));
    }
}

fn call() -> Project {
    let project = Project::of(&["tops/call.v", "cells/stage.v"]);
    project.configure(&["place: {head: f0, sum: f1}"]);
    project
}

/// What `benches/calls.v` prints when `ap_done` lasts for `cycles` of the eight that it watches.
fn returns(cycles: usize) -> Vec<String> {
    let sum = |call: u16| (4 * call - 4..4 * call).map(|word| reference::stages(word, &[1])).sum::<u16>();
    (1..=3).map(|call| format!("returned {} for {cycles}", 1000 * call + sum(call))).collect()
}

#[test]
fn a_pulsed_done_without_continue_stays_a_pulse() {
    let project = call();
    let report = project.splits_equal("");
    assert_eq!(report.cut("sum.start")["width"], 16, "the argument travels with the start");
    assert_eq!(report.cut("sum.done")["width"], 16, "the result travels with the done");
    assert_eq!(run_on_both(&project, "calls", "call", &[]), [returns(1), returns(1)]);
}

#[test]
fn a_held_done_without_continue_stays_held_until_the_next_start() {
    let project = call();
    project.define("design/call.v", "HELD");
    assert_eq!(project.splits("").cut("sum.done")["kind"], "done");
    assert_eq!(run_on_both(&project, "calls", "call", &[]), [returns(8), returns(8)]);
}

#[test]
fn a_ready_that_is_high_without_a_start_loses_none_when_the_dones_back_up() {
    let project = Project::of(&["tops/idle_ready.v"]);
    project.configure(&["place: {count: f1}", "stimulus: {starts: 40, patience: 2000}"]);
    let plan = "format: 1\ntop: idle_ready\nchannels: [{channel: count.done, route: [f1, f0], depth: 2}]";
    project.write("plan.yaml", plan);
    project.splits_equal("--plan plan.yaml --allow-slowdown");
    assert_eq!(project.output("ap_done"), Vec::from_iter(0..40));
}

#[test]
fn an_asynchronous_reset_between_two_edges_reaches_every_fpga() {
    let project = Project::sandwich("middles/two_stages.v");
    project.edit("design/stage.v", "@(posedge clk)", "@(posedge clk or posedge rst)");
    project.configure(&["place: {middle: f1}"]);
    project.splits("");
    let [original, split] = run_on_both(&project, "short_reset", "sandwich", &[]);
    assert_eq!(original, [format!("word {}", reference::sandwich(&[300], reference::two_stages)[0])]);
    assert_eq!(split, original);
}
