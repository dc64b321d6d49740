//! `kerf_fault` rises when a split's surroundings do what it cannot follow, and stays low when they do not.

use std::process::Command;

use crate::support::{Project, Run, fixture};

/// The events that a bench prints for the drop-in, compiled as hardware: no cell may end the run.
fn events(project: &Project, bench: &str, parameters: &[(&str, i32)]) -> String {
    project.write("bench.v", fixture(&format!("benches/{bench}.v")));
    let mut compile = Command::new("iverilog");
    compile.args([
        "-g2012",
        "-DSYNTHESIS",
        "-s",
        "bench",
        "-o",
        "../bench.vvp",
        "../bench.v",
        "-f",
        "system/files.f",
    ]);
    compile.args(parameters.iter().map(|(name, value)| format!("-Pbench.{name}={value}")));
    Run::of(compile.current_dir(project.path("out"))).exits(0);
    let run = Run::of(Command::new("vvp").args(["-n", "../bench.vvp"]).current_dir(project.path("out")));
    Vec::from_iter(run.exits(0).stdout.lines().filter_map(|line| line.strip_prefix("event "))).join("; ")
}

const WHOLE: &str = "whole, fault 0; fault 0";
const LOST: &str = "lost, fault 1; fault 0";

/// Splits `tops/sampler.v` over a link that carries a word in about four cycles.
fn sampler(head: &str, keys: &[&str]) -> Project {
    let project = Project::of(&["tops/sampler.v", "cells/stage.v", "cells/fifo.v"]);
    project.define("design/sampler.v", head);
    let link = "every_link: {line_rate: 2 Gb/s, latency: 100 ns}";
    project.write(
        "board.yaml",
        format!("format: 1\ntopology: line\ncount: 2\nevery_fpga: {{part: xc7k325t}}\n{link}"),
    );
    project.write(
        "plan.yaml",
        "format: 1\ntop: sampler\nchannels: [{channel: near.out, route: [f0, f1], depth: 16}]",
    );
    // The proof cannot allow for a ready that comes a cycle after the word.
    project.configure(&[keys, &[if head == "IGNORES_READY" { "safe: [delay, head]" } else { "" }]].concat());
    project.splits("--board board.yaml --plan plan.yaml --allow-slowdown");
    project
}

#[test]
fn an_input_without_a_ready_raises_a_fault_when_it_loses_words() {
    for head in ["CAPTURE", "OPEN_READY", "GATED_WRITE", "IGNORES_READY"] {
        let project = sampler(head, &["place: {near: f0, far: f1}"]);
        let run =
            |early, late, gap| events(&project, "samples", &[("EARLY", early), ("LATE", late), ("GAP", gap)]);
        assert_eq!(run(0, 20, 20), WHOLE, "{head}, slowly");
        assert_eq!(run(0, 150, 1), LOST, "{head}, too fast for the link");
        assert_eq!(run(30, 0, 1), LOST, "{head}, before the links are up");
        if project.inspect().block("head")["module"] == "fifo" {
            assert_eq!(run(12, 0, 1), WHOLE, "{head}, with room until the links are up");
        }
    }
}

#[test]
fn a_moved_input_without_a_ready_tells_the_host_of_words_that_come_too_soon() {
    let project = sampler("CAPTURE", &["place: {near: f0, far: f0}", "ports: {in: f1}"]);
    let run =
        |early, late, gap| events(&project, "samples", &[("EARLY", early), ("LATE", late), ("GAP", gap)]);
    assert_eq!(run(0, 10, 20), WHOLE);
    assert_eq!(run(1, 10, 20), LOST);
}

#[test]
fn a_moved_port_raises_a_fault_if_it_takes_a_word_before_it_hears_of_a_reset() {
    let project = Project::sandwich("middles/two_stages.v");
    project.configure(&["ports: {in_r: f1}", "place: {head: f1, middle: f0, tail: f0}"]);
    project.splits("--board pair");
    let run = |lag| events(&project, "moved_reset", &[("LAG", lag)]);
    assert_eq!([-1, 100].map(run), ["whole, faults 00"; 2]);
    assert_eq!([0, 40].map(run), ["lost, faults 11"; 2]);
}

#[test]
fn a_start_that_must_stay_high_raises_a_fault_if_it_falls() {
    let project = Project::of(&["conventions/pipelines.v"]);
    project.configure(&["place: {second: f1}"]);
    project.splits("--board pair");
    let run = |high, pause| events(&project, "falling_start", &[("HIGH", high), ("PAUSE", pause)]);
    assert_eq!(run(600, 0), "fault 0; fault 0");
    // The first fall comes before the links are up.
    assert_eq!([run(5, 1), run(600, 1)], ["fault 1; fault 0"; 2]);
}
