//! Connections that Kerf cannot explain are never cut, and those that carry nothing tie nothing.

use crate::support::graph::Start;
use crate::support::{Graph, Project, list, number};

/// `blocks` of the sandwich's middle share an FPGA, and cannot be pinned apart.
fn assert_never_cut(project: &Project, blocks: &[&str]) {
    project.configure(&["stimulus: {words: 60}"]);
    let report = project.splits_equal("--fpgas 3");
    let design = project.inspect();
    for block in &blocks[1..] {
        assert!(design.are_grouped(blocks[0], block), "{block}");
        assert_eq!(report.home_of(block), report.home_of(blocks[0]), "{block}");
    }
    project.configure(&[&format!("place: {{{}: f0, {}: f1}}", blocks[0], blocks[1])]);
    project.split("").finds_conflict(&blocks[..2]);
}

#[test]
fn a_plain_wire_is_never_cut() {
    assert_never_cut(&Project::sandwich("middles/plain_wire.v"), &["middle.a", "middle.b"]);
}

#[test]
fn a_shared_memory_is_never_cut() {
    assert_never_cut(&Project::sandwich("middles/shared_memory.v"), &["middle.a", "middle.b", "middle.ram"]);
}

#[test]
fn a_tie_names_its_net_and_a_source_line_that_mentions_it() {
    let project = Project::sandwich("middles/plain_wire.v");
    let design = project.inspect();
    let tie = design.uncuttable("middle.a", "middle.b");
    assert!(tie["net"].as_str().unwrap().ends_with("first_word"), "{tie}");
    assert!(tie["file"].as_str().unwrap().ends_with("plain_wire.v"), "{tie}");
    assert!(!tie["reason"].as_str().unwrap().is_empty());
    let source = project.read("design/plain_wire.v");
    assert!(source.lines().nth(number(&tie["line"]) as usize - 1).unwrap().contains("first_word"), "{tie}");
}

#[test]
fn a_plan_cannot_cut_a_tie() {
    let project = Project::sandwich("middles/plain_wire.v");
    project.configure(&["place: {middle.a: f1}"]);
    project.splits("");
    project.configure(&[]);
    let mut plan = project.plan();
    plan.0["place"]["middle.b"] = "f0".into();
    project.write("apart.yaml", plan.to_yaml());
    project.split("--plan apart.yaml").finds_conflict(&["middle.a", "middle.b"]);
}

#[test]
fn a_block_that_ignores_valid_is_tied_to_its_producer() {
    let design = Project::sandwich("middles/ignores_valid.v").inspect();
    assert!(design.are_grouped("head", "middle"));
    assert!(!design.are_grouped("middle", "tail"));
}

#[test]
fn a_block_that_ignores_ready_is_tied_to_its_consumer() {
    let design = Project::sandwich("middles/ignores_ready.v").inspect();
    assert!(design.are_grouped("middle", "tail"));
    assert!(!design.are_grouped("head", "middle"));
}

#[test]
fn a_fifo_level_ties_only_when_it_is_read() {
    let project = Project::sandwich("middles/fifo_level.v");
    project.add("cells/fifo.v");
    project.configure(&["place: {middle.queue: f0, middle.a: f1}", "stimulus: {words: 60}"]);
    assert_eq!(project.splits_equal("").cut("middle.queue.out")["width"], 16);

    project.edit("design/fifo_level.v", "a + b;", "a + b + level;");
    project.configure(&[]);
    assert!(project.inspect().are_grouped("middle.queue", "middle.a"));
}

#[test]
fn a_start_that_one_reader_does_not_acknowledge_keeps_every_reader_at_its_source() {
    let mut graph = Graph::chain(3, 8).in_frames_of(4);
    graph.nodes[1].start = Start::None;
    graph.nodes[2].start = Start::Unacknowledged;
    let project = Project::graph(&graph);

    let design = project.inspect();
    assert!(design.are_grouped("a", "c"));
    assert!(list(&design.0["channels"]).iter().all(|channel| channel["kind"] != "start"));
    let report = project.splits("--fpgas 2 --board pair");
    assert_eq!(["a", "b", "c"].map(|block| report.home_of(block)), ["f0", "f1", "f0"]);
}

#[test]
fn a_path_between_two_blocks_that_share_a_wire_stays_uncut() {
    let project = Project::sandwich("middles/plain_wire.v");
    let between = "wire [15:0] late; wire late_valid, late_ready;
        stage between (clk, rst, data, valid, ready, late, late_valid, late_ready);
        listener b (clk, rst, late, late_valid, late_ready,";
    project.edit("design/plain_wire.v", "listener b (clk, rst, data, valid, ready,", between);
    project.configure(&["place: {middle.a: f1, middle.between: f1}"]);
    project.splits("");
    project.configure(&["place: {middle.a: f1, middle.between: f0}"]);
    project.split("").fails(3, &["middle.a", "safe: [middle.a, middle.b]"]);
}
