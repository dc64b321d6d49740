//! The rate that a split keeps. A steady rate takes long runs, so these use the default simulator, Verilator.

use crate::support::{Graph, Project, list, number};

fn chain(width: usize, words: usize) -> Project {
    let project = Project::graph(&Graph::chain(4, width));
    project.configure(&["clock: 100 MHz", &format!("stimulus: {{words: {words}}}")]);
    project
}

#[test]
fn a_32_bit_chain_keeps_its_throughput_across_the_ring() {
    let project = chain(32, 20_000);
    project.kerf("split design --out out --fpgas 4").exits(0);
    let report = project.report();
    report.assert_equal();
    let [unsplit, split] =
        ["unsplit", "split"].map(|run| number(&report.0["simulation"][run]["words_per_cycle"]));
    assert!(unsplit > 0.999, "the chain itself gives {unsplit} words a cycle");
    assert!(split >= 0.99 * unsplit, "the split gives {split} words a cycle");
}

#[test]
fn a_256_bit_chain_is_refused_and_the_link_is_named() {
    let project = chain(256, 500);
    let links = ["f0–f1", "f1–f2", "f2–f3", "f3–f0", "f0–f3"];
    project.compare("--fpgas 4").fails(3, &["--allow-slowdown"]).says_one_of(&links);
    project.compare("--fpgas 2 --board pair").fails(3, &["f0–f1"]);
}

#[test]
fn a_256_bit_chain_that_may_slow_down_runs_at_the_rate_kerf_said() {
    let project = chain(256, 8_000);
    project.kerf("split design --out out --fpgas 4 --allow-slowdown").exits(0);
    let report = project.report();
    report.assert_equal();
    let simulation = &report.0["simulation"];
    let (said, ran) =
        (number(&simulation["predicted_words_per_cycle"]), number(&simulation["split"]["words_per_cycle"]));
    // At best, a quarter of each of the four streams goes the long way round.
    assert!(ran <= 4.0 / 3.0 * 7.564 / 25.6, "{ran} words a cycle is more than the links carry");
    assert!((ran / said - 1.0).abs() < 0.03, "Kerf said {said} words a cycle, and the split ran at {ran}");
}

#[test]
fn a_split_that_keeps_too_little_of_the_throughput_is_exit_3() {
    // One link carries 7.564 of the 25.6 Gb/s, which is under 30 %.
    let (project, flags) =
        (chain(256, 500), "--fpgas 2 --board pair --allow-slowdown --sim model --min-throughput");
    project.compare(&format!("{flags} 20%")).exits(0);
    project.compare(&format!("{flags} 0.4")).fails(3, &["--min-throughput asks for 40.0 %"]);
    project.kerf("simulate out --words 200 --min-throughput 90%").fails(3, &["the split keeps"]);
    project.kerf("simulate out --latency 1us --min-words 1").fails(2, &["cannot be used with"]);
    project.compare(&format!("{flags} 40")).fails(2, &["95%"]);
    project.split("--fpgas 2 --board pair --min-throughput 1%").fails(4, &["is not known"]);
}

#[test]
fn a_link_overloaded_only_by_the_width_bound_is_a_warning() {
    let report = chain(256, 500).splits("--fpgas 2 --board pair");
    let warnings = &report.0["warnings"];
    assert!(list(warnings).iter().any(|warning| warning.to_string().contains("f0–f1")), "{warnings}");
}

#[test]
fn wide_words_that_come_seldom_overload_nothing() {
    let mut graph = Graph::chain(3, 256);
    graph.nodes[0].take = 16;
    let project = Project::graph(&graph);
    project.configure(&["place: {a: f0, b: f1, c: f0}", "stimulus: {words: 320}"]);
    assert!(number(&project.splits_equal("--board pair").cut("a.out0")["demand_gbps"]) < 2.0);
}
