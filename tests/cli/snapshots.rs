//! What Kerf writes and says for one design of each kind, held against `snapshots/`.
//!
//! These show a change, and cannot say that it is right. After one that is meant, run them with `INSTA_UPDATE=always`
//! and read the difference.

use insta::assert_snapshot;
use wildmatch::WildMatch;

use crate::support::vendor::mixed;
use crate::support::{Graph, Project, Run, fixture, snapshot};

const TOPS: &str = "fpga/f?/*_f?.v";
const BENCHES: &str = "sim/bench/*split_bench.sv";

/// What `run` printed, and each file of the output folder that one of `patterns` names.
fn transcript(project: &Project, run: &Run, patterns: &[&str]) -> String {
    let mut text = run.exits(0).stdout.clone();
    for (path, bytes) in snapshot(&project.path("out")) {
        let path = path.display().to_string();
        let depth = |text: &str| text.matches('/').count();
        if patterns
            .iter()
            .any(|pattern| depth(pattern) == depth(&path) && WildMatch::new(pattern).matches(&path))
        {
            text += &format!("\n==> {path} <==\n{}", String::from_utf8_lossy(&bytes));
        }
    }
    text
}

fn split(project: &Project, flags: &str, patterns: &[&str]) -> String {
    transcript(project, &project.split(flags), patterns)
}

fn compare(project: &Project, flags: &str, patterns: &[&str]) -> String {
    transcript(project, &project.compare(flags), patterns)
}

/// `top` with `relay` on the second FPGA.
fn with_relay(top: &str, stimulus: &str) -> Project {
    let project = Project::of(&[top, "driven/relay.v"]);
    project.configure(&["top: top", "place: {relay: f1}", &format!("stimulus: {stimulus}")]);
    project
}

#[test]
fn vendor_files() {
    let files = [
        TOPS,
        "Makefile",
        "cables.txt",
        "fpga/f0/files.f",
        "fpga/f?/vendor/*_f?.v",
        "fpga/f?/vendor/*.xdc",
        "fpga/f?/vendor/*.qip",
        "fpga/f?/vendor/settings.tcl",
        "plan.yaml",
        "report.json",
        "system/*_split.v",
    ];
    assert_snapshot!(split(&mixed(), "--clock 250MHz", &files));
}

#[test]
fn starts_dones_and_idle() {
    let project = Project::graph(&Graph::chain(3, 32).in_frames_of(8));
    project.configure(&["place: {a: f0, b: f1, c: f1}", "stimulus: {starts: 4}"]);
    assert_snapshot!(compare(&project, "--board pair", &[TOPS, BENCHES, "plan.yaml"]));
    assert_snapshot!("inspection", project.kerf("inspect design").exits(0).stdout);
}

#[test]
fn striped_ping_pong_buffer() {
    let project = Project::sandwich("conventions/ping_pong.v");
    project.configure(&["place: {middle.fill: f0, middle.drain: f1}"]);
    project.splits("--board pair");
    let mut plan = project.plan();
    plan.stripe("middle.banks.bank", &[(&["f0", "f1"], 3), (&["f0", "f1"], 1)]);
    project.write("striped.yaml", plan.to_yaml());
    assert_snapshot!(split(&project, "--board pair --plan striped.yaml", &[TOPS]));
}

#[test]
fn almost_full_ports_on_another_fpga() {
    let project = Project::of(&["conventions/almost_full.v"]);
    project.configure(&["place: {a: f1, b: f0, c: f0}", "ports: {D: f1, x_Q: f1}", "stimulus: {words: 50}"]);
    assert_snapshot!(compare(
        &project,
        "--board pair",
        &[TOPS, "system/*_split.v", "sim/bench/split_bench.sv"]
    ));
}

#[test]
fn confirmed_starts() {
    let project = Project::of(&["tops/restarted.v", "cells/worker.v", "cells/stage.v", "cells/fifo.v"]);
    project.define("design/restarted.v", "FED");
    project.configure(&["top: restarted", "place: {head: f1, work: f1}"]);
    assert_snapshot!(split(&project, "--board pair", &[TOPS]));
}

#[test]
fn start_that_stays_high() {
    let project = Project::of(&["conventions/pipelines.v"]);
    project.configure(&["place: {second: f1}"]);
    assert_snapshot!(split(&project, "--board pair", &[TOPS]));
}

#[test]
fn axi_bench() {
    let project = with_relay("driven/kernel.v", "{starts: 2}");
    assert_snapshot!(compare(&project, "", &["sim/bench/split_bench.sv"]));
}

#[test]
fn ram_bench() {
    let project = with_relay("driven/arrays.v", "{starts: 2}");
    assert_snapshot!(compare(&project, "", &["sim/bench/split_bench.sv"]));
}

#[test]
fn avalon_benches() {
    for (name, top) in [("avalon_host", "intel/host.v"), ("avalon_agents", "intel/agents.v")] {
        let project = with_relay(top, "{starts: 2, patience: 100}");
        assert_snapshot!(name, compare(&project, "", &["sim/bench/split_bench.sv"]));
    }
}

#[test]
fn users_bench() {
    let project = with_relay("driven/arrays.v", "{}");
    project.write("bench/own.v", fixture("driven/own_bench.v"));
    project.write_words("bench/data/a.hex", &[3, 1, 4, 1, 5, 9, 2, 6]);
    assert_snapshot!(compare(&project, "--testbench bench/own.v", &["sim/bench/split_*.sv"]));
}

#[test]
fn cluster() {
    let project = Project::of_pes();
    project.describe_cluster(&[
        "board: pair",
        "hosts: {left: f0}",
        "pes: {twice: {design: design, top: stutter, on: f1}}",
        "slots: {filter: {on: f0, region: SLICE_X0Y0:SLICE_X9Y49, holds: {one: {design: design, top: offset, set: {amount: 1}}}}}",
        "routes: {main: {from: left, through: [filter, twice]}}",
    ]);
    let run = project.kerf("cluster . --out out");
    assert_snapshot!(transcript(
        &project,
        &run,
        &["fpga/f?/src/kerf_hub*", "fpga/f?/src/kerf_pe*", "cluster.json"]
    ));
}

#[test]
fn errors() {
    let mut text = String::new();
    let mut refuse = |what: &str, project: &Project, flags: &str, code: i32| {
        text += &format!("==> {what} <==\n{}\n", project.split(flags).exits(code).stderr);
    };
    let project = Project::sandwich("middles/two_stages.v");
    for (keys, code) in [
        ("plase: {head: f1}", 2),
        ("place: {hed: f1}", 2),
        ("place: {head: f9}", 2),
        ("clock: fast", 2),
        ("stimulus: {words: [1]}", 2),
        ("place: {head: f0, tail: f1}\ntogether: [[head, tail]]", 2),
        ("top: head\nplace: {head: f1", 2),
        ("resources: {stage: {lut: 900000}}", 3),
    ] {
        project.configure(&[keys]);
        refuse(keys, &project, "", code);
    }
    project.configure(&[]);
    project
        .write("board.yaml", "format: 1\nfpgas: [{name: a, part: xc7k325t}]\nlinks: [{between: [a, b]}]\n");
    refuse("a link to nowhere", &project, "--board board.yaml", 2);
    project.edit("design/sandwich.v", "stage #", "stage stage #");
    refuse("a syntax error", &project, "", 2);

    let merging = Project::sandwich("middles/merge_by_arrival.v");
    refuse("no basis", &merging, "--fpgas 2", 3);
    let wired = Project::sandwich("middles/plain_wire.v");
    wired.configure(&["place: {middle.a: f0, middle.b: f1}"]);
    refuse("a plain wire", &wired, "", 3);
    assert_snapshot!(text);
}
