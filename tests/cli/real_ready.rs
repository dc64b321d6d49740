//! Hosts that could tell an early `ap_ready` or `ap_continue`. Each bench must see on the drop-in what it sees on the
//! original.

use crate::model::error;
use crate::support::bench::run_text_on_both;
use crate::support::{Project, fixture, list};

/// The fixture `top` with `macros`, and its blocks at `place`.
fn project(top: &str, macros: &[&str], place: &str) -> Project {
    let project = Project::of(&[&format!("tops/{top}.v"), "cells/worker.v", "cells/stage.v", "cells/fifo.v"]);
    macros.iter().for_each(|name| project.define(&format!("design/{top}.v"), name));
    if macros.contains(&"QUEUED") && macros.contains(&"WATCHED") {
        // Tied together, these two are beyond the proof's budget.
        project.vouch("queue, work");
    }
    project.configure(&[&format!("top: {top}"), &format!("place: {place}")]);
    project
}

/// The events of the original and of the split, under `bench` with the same macros as the design.
fn events(top: &str, macros: &[&str], place: &str, parameters: &[(&str, usize)]) -> [Vec<String>; 2] {
    let project = project(top, macros, place);
    assert!(!list(&project.splits("").0["cuts"]).is_empty());
    let bench = fixture(if top == "called" { "benches/readies.v" } else { "benches/restarts.v" });
    let defines: String = macros.iter().map(|name| format!("`define {name}\n")).collect();
    run_text_on_both(&project, &(defines + &bench), top, parameters)
}

#[track_caller]
fn assert_frames(macros: &[&str], place: &str, parameters: &[(&str, usize)], frames: usize) {
    let [original, split] = events("restarted", macros, place, parameters);
    assert_eq!(original.len(), 4 * frames);
    assert_eq!(split, original, "with {place}");
}

#[test]
fn restarts_end_with_the_frame_that_is_coming_out() {
    assert_frames(&[], "{work: f1}", &[("OUTPUTS", 5)], 2);
}

#[test]
fn restarts_end_with_the_frame_that_is_going_in() {
    assert_frames(&["FED"], "{head: f0, work: f1}", &[("INPUTS", 6)], 2);
}

#[test]
fn a_block_on_the_host_does_not_restart_to_fill_a_pipe() {
    let [original, split] = events("restarted", &["TAILED"], "{work: f0, tail: f1}", &[("OUTPUTS", 5)]);
    assert_eq!((original.len(), split), (8, original.clone()));
}

#[test]
fn a_start_fifo_holds_no_more_restarts_than_it_did() {
    for place in ["{first: f0, queue: f0, work: f1}", "{first: f1, queue: f2, work: f2}"] {
        assert_frames(&["QUEUED"], place, &[("OUTPUTS", 1), ("HOLD", 1500)], 3);
    }
}

#[test]
fn an_input_crosses_one_word_at_a_time_only_if_it_must() {
    let project = project("restarted", &["FED", "TAILED"], "{}");
    let report = project.splits("--fpgas 2");
    assert_eq!([report.home_of("head"), report.home_of("work")], ["f0", "f0"]);

    project.configure(&["top: restarted", "place: {head: f0, work: f1}"]);
    project.split("").exits(0).says("safe: [\"head.out\"]");
    assert!(project.read("out/fpga/f0/restarted_f0.v").contains("kerf_head_out_cell_proxy"));
    project.configure(&["top: restarted", "place: {head: f0, work: f1}", "safe: [head.out]"]);
    project.splits("");
    assert!(!project.read("out/fpga/f0/restarted_f0.v").contains("kerf_head_out_cell_proxy"));
}

#[test]
fn beside_a_memory_words_ready_done_and_continue_keep_their_order() {
    for parameters in [&[][..], &[("SERIAL", 1), ("PULSED", 1)]] {
        let [original, split] = events("called", &["MEMORY"], "{work: f1}", parameters);
        assert_eq!((original.len(), split), (3 * 7, original.clone()));
    }
}

#[test]
fn with_no_done_the_ready_comes_after_the_words() {
    let [original, split] = events("called", &["SILENT"], "{work: f1}", &[]);
    assert_eq!((original.len(), split), (3 * 5, original.clone()));
}

#[test]
fn one_blocks_done_waits_for_the_ready_of_another() {
    let place = "{first: f1, logger: f2, queue: f0, work: f0}";
    for macros in [&["MEMORY", "QUEUED"][..], &["MEMORY", "QUEUED", "WATCHED"]] {
        let [original, split] = events("called", macros, place, &[("SERIAL", 1)])
            .map(|events| Vec::from_iter(events.into_iter().filter(|event| !event.starts_with("word"))));
        assert_eq!(original, ["ready", "done", "continue"].repeat(3));
        assert_eq!(split, original, "with {macros:?}");
    }
}

#[test]
fn starts_are_queued_where_nothing_can_tell() {
    let [_, split] = events("called", &[], "{work: f1}", &[]);
    assert_eq!(split[..3], ["ready"; 3]);
}

#[test]
fn the_model_waits_for_real_readies_too() {
    // The model knows less of when a host's polls fall.
    let splits = [
        ("called", &["SILENT"][..], "{work: f1}", 0.03),
        ("called", &["SILENT", "QUEUED"], "{first: f1, logger: f2, queue: f2, work: f2}", 0.03),
        ("restarted", &["FED"], "{head: f0, work: f1}", 0.05),
    ];
    for (top, macros, place, most) in splits {
        let project = project(top, macros, place);
        let stimulus = "stimulus: {starts: 5, patience: 2000}";
        project.configure(&[&format!("top: {top}"), &format!("place: {place}"), stimulus]);
        let error = error(&project.splits_equal(""));
        assert!(error < most, "the model is off by {error} for {macros:?}");
    }
}
