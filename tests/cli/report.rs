//! `report.json` and the summary.

use serde_json::Value;

use crate::support::{Graph, Project, list, number, strings};

const PLACE: &str = "place: {a: f0, b: f1, c: f0}";

fn design() -> Project {
    let project = Project::graph(&Graph::chain(3, 32));
    project.configure(&[PLACE, "stimulus: {words: 600}"]);
    project
}

#[track_caller]
fn assert_near(value: &Value, expected: f64) {
    assert!((number(value) / expected - 1.0).abs() < 0.05, "{value} is not within 5 % of {expected}");
}

#[test]
fn the_report_describes_fpgas_cuts_links_and_the_simulation() {
    let project = design();
    project.compare("--board pair").exits(0).says("f1").says("a.out0").says("b.out0");
    let report = project.report();
    report.assert_equal();
    assert_eq!(report.0["format"], 1);
    assert!(report.0["warnings"].is_array());

    let fpga = report.fpga("f1");
    assert_eq!(strings(&fpga["blocks"]), ["b"]);
    for (resource, limit) in [("lut", 142_660), ("ff", 203_800), ("dsp", 672), ("bram18", 712), ("uram", 0)] {
        assert_eq!(fpga["limit"][resource], limit, "{resource}");
        assert!(number(&fpga["used"][resource]) <= limit.into(), "{resource}");
    }

    assert_eq!(list(&report.0["cuts"]).len(), 2);
    let cut = report.cut("b.out0");
    assert_eq!([&cut["kind"], &cut["from"], &cut["to"]], ["stream", "f1", "f0"]);
    assert_eq!(cut["width"], 32);
    assert_eq!(strings(&cut["route"]), ["f1", "f0"]);
    assert_near(&cut["demand_gbps"], 3.2);

    let link = &report.0["links"][0];
    assert_eq!(strings(&link["between"]), ["f0", "f1"]);
    assert_near(&link["capacity_gbps"], 7.564);

    let [unsplit, split] = ["unsplit", "split"].map(|run| &report.0["simulation"][run]);
    assert_near(&unsplit["cycles"], 600.0);
    assert_near(&unsplit["words_per_cycle"], 1.0);
    assert_near(&split["words_per_cycle"], 1.0);
    assert!(number(&split["predicted_cycles"]) > 600.0);
    for measure in ["cycles", "latency_cycles"] {
        let added = number(&split[measure]) - number(&unsplit[measure]);
        assert!(added >= 90.0, "two crossings of 450 ns added only {added} to {measure}");
    }
    assert!(project.read("out/report.html").contains("b.out0"));
}

#[test]
fn traffic_is_measured_for_each_direction_of_a_link() {
    let mut graph = Graph::chain(3, 32);
    graph.nodes[1].take = 4;
    let project = Project::graph(&graph);
    project.configure(&[PLACE, "stimulus: {words: 600}"]);
    let report = project.splits_equal("--board pair");
    assert_near(&report.cut("a.out0")["demand_gbps"], 3.2);
    assert_near(&report.cut("b.out0")["demand_gbps"], 0.8);
    let [forth, back] = [0, 1].map(|direction| number(&report.0["links"][0]["load_gbps"][direction]));
    assert!(forth > 3.0 && back > 0.7 && back < forth / 2.0, "{forth} Gb/s forth and {back} back");
}

#[test]
fn without_rtl_simulation_the_data_is_said_to_be_unchecked() {
    let project = design();
    for engine in ["none", "model"] {
        project.kerf(&format!("split design --out out --sim {engine}")).exits(0).says("not checked");
        let simulation = &project.report().0["simulation"];
        assert_eq!(simulation["engine"], engine);
        assert_eq!(simulation.get("equal"), Some(&Value::Null));
        assert_eq!(simulation["words_compared"], 0);
    }
    assert!(number(&project.report().0["simulation"]["split"]["predicted_cycles"]) > 0.0);
}

#[test]
fn the_clock_comes_from_the_flag_then_kerf_yaml_then_the_hls_target_then_the_default() {
    let project = design();
    let assert_clock = |flags: &str, mhz: f64, source: &str| {
        project.split(flags).exits(0).says(&format!("{mhz} MHz")).says(source);
        assert_near(&project.report().cut("a.out0")["demand_gbps"], 32.0 * mhz / 1000.0);
    };
    assert_clock("", 100.0, "default");

    let attribute =
        r#"(* CORE_GENERATION_INFO="top,hls_ip,{HLS_INPUT_TYPE=cxx,HLS_INPUT_CLOCK=8.000000}" *)"#;
    project.edit("design/top.v", "module top", &format!("{attribute}\nmodule top"));
    assert_clock("", 125.0, "HLS");

    project.configure(&[PLACE, "clock: 50 MHz"]);
    assert_clock("", 50.0, "kerf.yaml");
    assert_clock("--clock 75MHz", 75.0, "--clock");
}
