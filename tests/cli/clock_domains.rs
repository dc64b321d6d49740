//! Designs with several clocks: blocks and streams of each domain may be on any FPGA.

use crate::support::bench::run_on_both;
use crate::support::{Project, fixture};

const F0: &str = "out/fpga/f0/top_f0.v";
const F1: &str = "out/fpga/f1/top_f1.v";

/// Each FPGA has blocks of both clocks, and streams of both cross each way.
fn two_clocks() -> Project {
    let project = Project::of(&["tops/two_clocks.v", "cells/stage.v", "cells/async_fifo.v"]);
    project
        .configure(&["place: {a0: f0, a1: f1, a2: f1, fifo: f0, b0: f1, b1: f0}", "stimulus: {words: 40}"]);
    project
}

/// `kerf check` finds `message` once the last `old` in `file` is `new`.
#[track_caller]
pub fn assert_check_finds(project: &Project, file: &str, [old, new]: [&str; 2], message: &str) {
    let before = project.read(file);
    let (head, tail) = before.rsplit_once(old).unwrap_or_else(|| panic!("{file} has no {old}"));
    project.write(file, format!("{head}{new}{tail}"));
    project.kerf("check out --json").exits(1).says(message);
    project.write(file, before);
}

#[test]
fn blocks_of_two_clocks_on_both_fpgas_give_the_same_words_at_any_ratio_and_after_a_reset() {
    let project = two_clocks();
    let report = project.splits_equal("--board pair");
    assert_eq!(report.0["structure"]["equal"], true);
    assert_eq!(report.cut("b0.out")["basis"], "generator");
    for half_period in [1300, 41_000] {
        let [original, split] = run_on_both(&project, "two_clocks", "top", &[("B", half_period)]);
        assert_eq!(original.len(), 40);
        assert_eq!(split, original, "{half_period}");
    }
}

#[test]
fn a_fifo_between_the_clocks_may_move_and_a_reset_of_one_domain_alone_raises_the_fault() {
    let project = two_clocks();
    project.configure(&["place: {a0: f0, a1: f0, a2: f1, fifo: f1, b0: f1, b1: f0}"]);
    project.splits("--board pair");
    let [mut original, split] = run_on_both(&project, "two_clocks", "top", &[("LONE", 1)]);
    original.push("fault after the lone reset".to_owned());
    assert_eq!((original.len(), &split), (41, &original));
}

#[test]
fn the_structural_check_finds_a_block_a_pipe_or_a_reset_in_the_wrong_domain() {
    let project = two_clocks();
    project.splits("--board pair");
    for (file, edit, message) in [
        (F1, ["assign clk_b = kerf_clk_clk_b", "assign clk_b = kerf_clk"], "of b0 is"),
        (F0, ["kerf_clk_clk_b = clk_b", "kerf_clk_clk_b = clk_a"], "of b0 is"),
        (F1, [".clk(kerf_clk_clk_b)", ".clk(kerf_clk)"], "does not run on the design's clock"),
        (F1, ["= kerf_clk_clk_b_hold", "= kerf_clk_clk_b_clear"], "is not this FPGA's reset"),
        (F0, ["kerf_shared_reset_b_rst = b_rst", "kerf_shared_reset_b_rst = a_rst"], "of b0 is"),
        (
            F0,
            [".from_reset(kerf_shared_reset_b_rst)", ".from_reset(1'b0)"],
            "does not start the split afresh",
        ),
    ] {
        assert_check_finds(&project, file, edit, message);
    }
    // All of a pipe's end is on the main clock, as it would be if Kerf had overlooked the stream's domain.
    let moved = project.read(F1).replace(".clk(kerf_clk_clk_b)", ".clk(kerf_clk)");
    let moved = moved.replace(".clear(kerf_clk_clk_b_clear)", ".clear(kerf_clear)");
    project.write(F1, moved.replace(".wipe(kerf_clk_clk_b_", ".wipe("));
    project.kerf("check out --json").exits(1).says("does not run on the clock of its stream at b0");
}

#[test]
fn the_constraints_bound_the_paths_between_each_clock_of_the_design_and_each_other_clock() {
    let project = two_clocks();
    project.write("board.yaml", fixture("vendor/mixed.yaml"));
    project.splits("--board board.yaml");
    project.make(&[]).exits(0);
    for (fpga, [a, b, link]) in [
        ("f0", ["clk_a", "clk_b", "kerf_link0_f1_user_clk"]),
        ("f1", ["kerf_clk", "kerf_clk_clk_b", "kerf_link0_f0_user_clk"]),
    ] {
        for (one, other) in [(a, b), (a, link), (b, link)] {
            let bounds = [(one, other), (other, one)]
                .map(|(from, to)| format!("bound {from} {to} shortest({one},{other})"));
            project.assert_told(fpga, &[&bounds[0], &bounds[1]]);
        }
    }
}

#[test]
fn a_block_between_two_clocks_that_is_more_than_a_fifo_has_no_basis() {
    let project = two_clocks();
    // With one clock on both sides this is latency-insensitive: `laps` is then always 0.
    let laps = "reg [15:0] here, there; wire [15:0] laps = here - there;
        always @(posedge in_clk) here <= in_rst ? 0 : here + 1;
        always @(posedge out_clk) there <= out_rst ? 0 : there + 1;
        assign out_data = laps + words";
    project.edit("design/async_fifo.v", "assign out_data = words", laps);
    project.split("--board pair").fails(3, &["fifo", "two clocks"]);
}

#[test]
fn a_fifo_that_works_only_while_its_clocks_run_alike_has_no_basis() {
    let project = two_clocks();
    // A pulse of one cycle tells the other side of each word, which a slower clock may miss.
    let pulsed = "module async_fifo (
            input in_clk, in_rst, input [15:0] in_data, input in_valid, output in_ready,
            input out_clk, out_rst, output reg [15:0] out_data, output reg out_valid, input out_ready);
        reg busy, sent, taken;
        assign in_ready = !busy;
        always @(posedge in_clk) begin
            if (!busy) out_data <= in_data;
            {busy, sent} <= in_rst ? 0 : {busy ? !taken : in_valid, !busy && in_valid};
        end
        always @(posedge out_clk) {out_valid, taken} <= out_rst ? 0 : {sent || out_valid && !out_ready, out_valid && out_ready};
    endmodule";
    project.write("design/async_fifo.v", pulsed);
    project.split("--board pair").fails(3, &["fifo", "two clocks"]);
    project.edit("design/two_clocks.v", "r2, clk_b, b_rst, d3", "r2, clk_a, a_rst, d3");
    project.splits("--board pair");
}

#[test]
fn blocks_with_a_clock_port_and_a_reset_port_each_are_cut_between() {
    let project = two_clocks();
    let fifo = "async_fifo fifo (clk_a, a_rst, d2, v2, r2, clk_b, b_rst, d3, v3, r3);";
    project.edit("design/two_clocks.v", fifo, "assign {d3, v3, r2} = {d2, v2, r3};");
    project.configure(&["place: {a0: f0, a1: f0, a2: f0, b0: f1, b1: f1}", "stimulus: {words: 40}"]);
    let report = project.splits_equal("--board pair");
    assert_eq!(
        (&report.cut("a2.out")["basis"], &report.0["structure"]["equal"]),
        (&"proved".into(), &true.into())
    );
}

#[test]
fn a_doubled_clock_is_made_again_on_each_fpga() {
    let project = Project::of_text(
        "module pumped(input clk, clk2x, rst, input [15:0] in_data, input in_valid, output in_ready,
                output [15:0] out_data, output out_valid, input out_ready);
            reg [15:0] word, half, whole; reg [1:0] age;
            assign {in_ready, out_valid, out_data} = {age == 0, age == 2, whole};
            always @(posedge clk2x) {half, whole} <= {word + 16'd3, half ^ 16'h55};
            always @(posedge clk) begin
                if (in_ready && in_valid) word <= in_data;
                age <= rst ? 0 : in_ready ? in_valid : out_valid && out_ready ? 0 : 2;
            end
        endmodule
        module top(input clk2x, clk, rst, input [15:0] in_data, input in_valid, output in_ready,
                output [15:0] out_data, output out_valid, input out_ready);
            wire [15:0] data; wire valid, ready;
            pumped a (clk, clk2x, rst, in_data, in_valid, in_ready, data, valid, ready);
            pumped b (clk, clk2x, rst, data, valid, ready, out_data, out_valid, out_ready);
        endmodule",
    );
    project.write("board.yaml", fixture("vendor/mixed.yaml"));
    project.configure(&["board: ../board.yaml", "place: {a: f0, b: f1}", "stimulus: {words: 30}"]);
    assert_eq!(project.splits_equal("--clock 150MHz").0["structure"]["equal"], true);
    project.make(&[]).exits(0);
    for fpga in ["f0", "f1"] {
        project.assert_told(
            fpga,
            &[&format!("set kerf_clocks_{fpga} CONFIG.CLKOUT3_REQUESTED_OUT_FREQ 300.000")],
        );
    }
    assert!(project.read("out/fpga/f0/vendor/kerf_top_f0.v").contains("assign clk2x = kerf_clk2x;"));
    assert_check_finds(
        &project,
        F1,
        ["assign clk2x = kerf_clk2x", "assign clk2x = kerf_clk"],
        "clk2x of b is",
    );
}
