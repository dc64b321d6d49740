//! Streams that are hard for a bridge.

use crate::support::graph::{Node, Stream};
use crate::support::{Graph, Project, reference};

#[test]
fn a_lone_last_word_is_not_held_for_company() {
    // Narrow words are packed several to a beat, and neither count fills its last one.
    for words in [1, 41] {
        let project = Project::graph(&Graph::chain(3, 4));
        project.configure(&["place: {b: f1}", &format!("stimulus: {{words: {words}, patience: 2000}}")]);
        project.splits_equal("");
        assert_eq!(project.output("out_r").len(), words);
    }
}

#[test]
fn a_stalled_stream_does_not_block_a_busy_one_on_its_link() {
    // `joiner` reads nothing from `stalled` until `gather` has had every word of `busy`.
    const WORDS: usize = 1500;
    let streams = |names: &[&str]| names.iter().map(|name| Stream::axis(name, 16)).collect();
    let node = |name, inputs: &[&str], output| Node::new(name, streams(inputs), streams(&[output]));
    let project = Project::graph(&Graph {
        nodes: vec![
            node("stalled", &["in_a"], "waiting"),
            node("busy", &["in_b"], "flowing"),
            Node { take: WORDS, give: WORDS, ..node("gather", &["flowing"], "gathered") },
            node("joiner", &["waiting", "gathered"], "out_r"),
        ],
    });
    project.configure(&[
        "place: {stalled: f0, busy: f0, gather: f1, joiner: f1}",
        &format!("stimulus: {{words: {WORDS}, patience: 5000}}"),
    ]);
    project.splits_equal("--board pair");
    assert!(project.plan().depth("stalled.out0") < WORDS, "the stalled stream must run out of credits");
    assert_eq!(project.output("out_r").len(), WORDS);
}

#[test]
fn the_narrowest_and_the_widest_whole_words_cross() {
    for width in [1, 4096] {
        let project = Project::graph(&Graph::chain(3, width));
        project.configure(&["place: {a: f0, b: f1, c: f0}", "stimulus: {words: 10}"]);
        assert_eq!(project.splits_equal("--board pair --allow-slowdown").cut("a.out0")["width"], width);
    }
}

#[test]
fn every_sideband_travels_with_its_word() {
    let project = Project::of(&["tops/sidebands.v"]);
    let input = reference::words(50, 30);
    project.write_words("design/input.hex", &input);
    project.configure(&["place: {a: f0, b: f1}", "stimulus: {ports: {s_axis: {file: input.hex}}}"]);
    assert_eq!(project.splits_equal("").cut("a.m")["width"], 30);
    assert_eq!(project.output("m_axis"), input);
}

#[test]
fn an_output_with_only_a_valid_is_compared() {
    let project = Project::of(&["tops/running_total.v", "cells/stage.v"]);
    project.write_words("design/input.hex", &[1, 2, 3]);
    project.configure(&["place: {head: f1}", "stimulus: {ports: {in_r: {file: input.hex}}}"]);
    project.splits_equal("");
    assert_eq!(project.output("total"), [3, 3 + 5, 3 + 5 + 7]);
}
