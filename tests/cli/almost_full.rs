//! Ports whose receiver raises an almost-full flag, and still takes some words after that.

use crate::model::error;
use crate::support::bench::run_on_both;
use crate::support::{Project, fixture, number, reference};

const DESIGN: &str = "design/almost_full.v";

/// The three workers with `words` random words to work on, and what they must give.
fn workers(words: usize, keys: &[&str]) -> (Project, Vec<u64>) {
    let project = Project::of(&["conventions/almost_full.v"]);
    let input = reference::words(words, 15);
    project.write_words("design/input.hex", &input);
    project.configure(&[keys, &["stimulus: {ports: {D: {file: input.hex}}}"]].concat());
    (project, (2..102).chain(input.iter().map(|word| word + 3)).collect())
}

#[test]
fn no_word_is_lost_at_a_cut_but_for_a_buffer_that_is_one_word_short() {
    let (project, expected) = workers(1800, &["place: {a: f0, b: f1, c: f0}"]);
    let report = project.splits_equal("--board pair");
    assert_eq!(project.output("x_Q"), expected);
    assert!(error(&report) < 0.03, "{}", error(&report));

    project.edit("out/fpga/f0/top_f0.v", ".SKID(200)", ".SKID(100)");
    project.kerf("simulate out").exits(0);
    project.edit("out/fpga/f0/top_f0.v", ".SKID(100)", ".SKID(99)");
    project.kerf("simulate out").fails(4, &["overflows", "99 words"]);

    // As in hardware, where the cell cannot end the run.
    project.define("out/fpga/f0/kerf/kerf_skid_fifo.v", "SYNTHESIS");
    let watch = "always @(posedge kerf_clk) if (kerf_fault) $fatal(1, \"saw a fault\");\nendmodule";
    project.edit("out/fpga/f0/top_f0.v", "endmodule", watch);
    project.kerf("simulate out").fails(4, &["saw a fault"]);
}

#[test]
fn the_designs_own_ports_may_be_cut_or_moved() {
    for keys in [
        ["place: {a: f1, b: f1, c: f1}", "ports: {}"],
        ["place: {a: f1, b: f0, c: f0}", "ports: {D: f1, x_Q: f1}"],
    ] {
        let (project, expected) = workers(300, &keys);
        let report = project.splits_equal("--board pair");
        assert!(error(&report) < 0.05, "{}", error(&report));
        assert_eq!(project.output("x_Q"), expected);
    }
}

#[test]
fn a_slow_link_holds_the_input_up_through_blocks_that_store_nothing_as_the_model_says() {
    let project = Project::of(&["conventions/almost_full_relay.v"]);
    let input = reference::words(1200, 63);
    project.write_words("design/input.hex", &input);
    let stimulus = "stimulus: {ports: {D: {file: input.hex}}}";
    project.configure(&["clock: 300 MHz", "place: {a: f0, b: f1, c: f0}", stimulus]);
    let report = project.splits_equal("--board pair --allow-slowdown");
    assert_eq!(project.output("Q"), Vec::from_iter(input.iter().map(|word| word + 3)));
    assert!(number(&report.0["simulation"]["split"]["words_per_cycle"]) < 0.5);
    assert!(error(&report) < 0.03, "{}", error(&report));
}

#[test]
fn a_moved_output_may_send_before_the_links_are_up() {
    let (project, mut expected) = workers(20, &["place: {a: f0, b: f0, c: f1}", "ports: {x_Q: f1}"]);
    project.edit(DESIGN, "worker c", "worker #(.GREETING(100)) c");
    project.splits_equal("--board pair");
    expected.splice(0..0, 0..100);
    assert_eq!(project.output("x_Q"), expected);
}

#[test]
fn a_users_bench_may_send_before_the_links_are_up() {
    for home in ["f0", "f1"] {
        let (project, _) = workers(1, &[&format!("place: {{a: {home}, b: f1, c: f1}}")]);
        project.edit(DESIGN, ".PAUSE(2000)", ".PAUSE(0)");
        project.write("bench.v", fixture("driven/almost_full_bench.v"));
        let report = project.splits_equal("--board pair --testbench bench.v");
        assert_eq!(report.0["simulation"]["words_compared"], 400);
    }
}

#[test]
fn a_reset_in_mid_stream_leaves_no_old_word_and_loses_no_new_one() {
    for keys in
        [["place: {a: f0, b: f1, c: f0}", "ports: {}"], ["place: {a: f1, b: f0, c: f1}", "ports: {x_Q: f1}"]]
    {
        let (project, _) = workers(1, &keys);
        project.edit(DESIGN, ".PAUSE(2000)", ".PAUSE(0)");
        project.edit(DESIGN, "worker c", "worker #(.GREETING(100)) c");
        project.splits("--board pair");
        let expected = Vec::from_iter((0..100).chain(2..102).chain(3..303).map(|word| word.to_string()));
        for words in run_on_both(&project, "almost_full_reset", "top", &[]) {
            assert_eq!(words, expected);
        }
    }
}

#[test]
fn a_done_waits_for_the_words_in_the_landing_buffer() {
    let project = Project::of(&["conventions/almost_full_call.v"]);
    project.configure(&["place: {a: f1}", "stimulus: {starts: 3}"]);
    project.splits_equal("--board pair --allow-slowdown");
    assert_eq!(project.output("Q"), Vec::from_iter(0..300));
}

#[test]
fn ends_that_disagree_on_the_flag_are_tied() {
    // `b` is of a module whose ports have other names.
    let tie = |flag: &str, row: &str| {
        let project = Project::of(&["conventions/almost_full.v"]);
        let text = project.read(DESIGN);
        let worker = text.split_inclusive("endmodule").next().unwrap();
        project.write("design/other.v", worker.replace("module worker", "module other").replace("_BP", flag));
        project.edit(DESIGN, "worker #(.PAUSE", "other #(.PAUSE");
        project.configure(&[&format!("conventions: [{row}]")]);
        let design = project.inspect();
        ["a", "c"].map(|block| {
            design.are_grouped(block, "b").then(|| design.uncuttable(block, "b")["reason"].to_string())
        })
    };
    let [before, after] = tie("_STALL", "").map(Option::unwrap);
    assert!(before.contains("a expects an almost-full flag"), "{before}");
    assert!(after.contains("b expects a ready"), "{after}");

    let [before, after] = tie("_AF", "{valid: '{}_valid', almost_full: '{}_af', slack: 8, data: '{}'}");
    assert!(before.unwrap().contains("a may send 100 words after the flag, and b takes only 8"));
    assert_eq!(after, None);
}

#[test]
fn a_row_needs_both_a_flag_and_a_slack() {
    for (row, cause) in [
        ("valid: v, almost_full: af", "no `slack`"),
        ("valid: v, stall: af, slack: 4", "needs an almost-full flag"),
        ("valid: v, almost_full: af, slack: 0", "4096"),
        ("valid: v, ready: r, almost_full: af, slack: 4", "both `ready` and `almost_full`"),
        ("start: v, almost_full: af, slack: 4", "only a stream"),
    ] {
        let (project, _) = workers(1, &[&format!("conventions: [{{{row}}}]")]);
        project.kerf("inspect design").fails(2, &["kerf.yaml", cause]);
    }
}
