//! One block that is gated by itself and cut exactly, with channels round it.

use crate::support::bench::run_text_on_both;
use crate::support::{Project, Report, list, number, reference, strings};

fn sandwich(place: &str) -> Project {
    let project = Project::sandwich("middles/plain_wire.v");
    project.write_words("design/input.txt", &reference::words(24, 16));
    project.configure(&[
        &format!("place: {{{place}}}"),
        "stimulus: {ports: {in_r: {file: input.txt, format: hex}}}",
    ]);
    project
}

fn gated(report: &Report) -> Vec<&str> {
    assert!(report.0["exact"].is_null());
    list(&report.0["gated"]).iter().map(|gated| gated["block"].as_str().unwrap()).collect()
}

fn kinds(report: &Report) -> std::collections::BTreeSet<&str> {
    list(&report.0["cuts"]).iter().map(|cut| cut["kind"].as_str().unwrap()).collect()
}

#[test]
fn streams_cross_as_channels_and_only_the_plain_wires_in_lockstep() {
    let project = sandwich("head: f0, middle.a: f1, middle.b: f2, tail: f3");
    project.split("").fails(3, &["in lockstep", "--allow-slowdown"]);
    project.compare("--allow-slowdown").exits(0).says("Lockstep inside middle");
    let report = project.report();
    report.assert_equal();
    assert_eq!((gated(&report), Vec::from_iter(kinds(&report))), (vec!["middle"], vec!["stream", "wires"]));
    assert!(strings(&report.fpga("f2")["blocks"]).iter().all(|name| name.starts_with("middle.b")));
    let input = reference::words(24, 16);
    let key = reference::stages(input[0] as u16, &[1]);
    assert_eq!(project.output("out_r"), reference::sandwich(&input, |word| word.wrapping_add(key)));
    assert!(!project.read("out/fpga/f0/files.f").contains("kerf_clock_gate"));

    project.kerf("split design --plan out/plan.yaml --allow-slowdown --sim none --out again").exits(0);
    assert_eq!(project.read("again/plan.yaml"), project.read("out/plan.yaml"));
    project.edit("out/plan.yaml", "middle: lockstep", "head.sum: lockstep");
    project.kerf("split design --plan out/plan.yaml --allow-slowdown --sim none --out again").exits(2);
}

#[test]
fn a_gated_block_that_is_mostly_idle_costs_no_rate() {
    let project = Project::of(&["tops/side_branch.v", "cells/stage.v", "middles/plain_wire.v"]);
    project.configure(&["place: {middle.a: f0, middle.b: f1}", "stimulus: {words: 20000}", "safe: [head]"]);
    project.kerf("split design --out out --simulator verilator").exits(0);
    let report = project.report();
    report.assert_equal();
    assert_eq!(gated(&report), ["middle"]);
    let rate = |run: &str| number(&report.0["simulation"][run]["words_per_cycle"]);
    assert!(rate("split") > 0.99 * rate("unsplit"));
}

#[test]
fn the_model_knows_the_pace_of_a_gated_block() {
    let project = sandwich("");
    project.configure(&["place: {middle.a: f0, middle.b: f1}", "stimulus: {words: 1000}"]);
    // Without the plan, the run would show that it is faster to gate the whole design.
    project.splits("--allow-slowdown");
    project
        .kerf("split design --out out --plan out/plan.yaml --simulator verilator --allow-slowdown")
        .exits(0);
    let simulation = &project.report().0["simulation"];
    let [measured, predicted] = ["cycles", "predicted_cycles"].map(|key| number(&simulation["split"][key]));
    assert!((predicted / measured - 1.0).abs() < 0.03, "{predicted} for {measured}");
    let bottleneck = &project.report().0["timeline"]["bottleneck"];
    assert_eq!([&bottleneck["kind"], &bottleneck["name"]], ["block", "middle"]);
}

#[test]
fn a_reset_of_one_cycle_reaches_all_its_islands() {
    let project = sandwich("middle.a: f0, middle.b: f1");
    assert_eq!(gated(&project.splits("--allow-slowdown")), ["middle"]);
    let bench = "`timescale 1ns / 1ps
        module bench;
            reg clk = 0, rst = 1, in_r_valid = 1, out_r_ready = 1, is_second = 0;
            reg [15:0] in_r_data = 5;
            wire [15:0] out_r_data;
            wire in_r_ready, out_r_valid;
            integer taken = 0;
            `DUT dut (.*);
            always #5 clk = !clk;
            always @(posedge clk) begin
                rst <= taken == 3 && !is_second;
                in_r_data <= rst ? 16'd100 * is_second : in_r_data + in_r_ready;
                if (taken == 3 && !is_second) is_second <= 1;
                else if (rst) taken <= is_second ? 4 : 0;
                else if (out_r_valid) begin
                    $display(\"event %0d\", out_r_data);
                    taken <= taken + 1;
                    if (taken == 8) $finish;
                end
            end
        endmodule";
    let [original, split] = run_text_on_both(&project, bench, "sandwich", &[]);
    assert_eq!((original.len(), &original), (8, &split));
}

#[test]
fn a_block_whose_neighbour_minds_delays_is_not_gated_alone() {
    let project = sandwich("middle.a: f0, middle.b: f1");
    let timed =
        project.read("design/stage.v").replace("module stage", "module timed").replace("+ ADD;", "+ age;");
    project.write(
        "design/timed.v",
        timed.replace(
            "    assign in_ready",
            "reg [15:0] age = 0; always @(posedge clk) age <= age + 1;\n assign in_ready",
        ),
    );
    project.edit("design/sandwich.v", "stage #(.ADD(2))", "timed #(.ADD(2))");
    let report = project.splits("--allow-slowdown");
    assert_eq!((report.method(), list(&report.0["gated"]).len()), ("lockstep", 0));
}

#[test]
fn a_block_that_is_too_big_is_found_and_shared_out() {
    let project = sandwich("");
    project.edit(
        "design/plain_wire.v",
        "<= in_data + key;\nendmodule",
        "<= in_data + square;\n wire [15:0] square; squarer large_part (key, square);\nendmodule",
    );
    project.write(
        "design/squarer.v",
        "module squarer (input wire [15:0] a, output wire [15:0] y); assign y = a * a; endmodule",
    );
    project.configure(&["resources: {teller: {lut: 120000}, squarer: {lut: 120000}}"]);
    assert_eq!(gated(&project.splits("--allow-slowdown")), ["middle"]);

    // It fits one FPGA now, but would leave the other with next to nothing.
    project.configure(&["resources: {teller: {lut: 2000}, squarer: {lut: 2000}}"]);
    assert_eq!(gated(&project.splits("--fpgas 2 --allow-slowdown")), ["middle"]);
}
