//! Clocks that come through buffers or from a block, and resets that the design stretches or makes.

use crate::clock_domains::assert_check_finds;
use crate::support::Project;

/// Three stages in a row, of which the middle one is on f1. `logic` drives each one's clock and reset from the ports.
fn chain(logic: &str, clocks: [&str; 3], resets: [&str; 3], modules: &str) -> Project {
    let ([c0, c1, c2], [s0, s1, s2]) = (clocks, resets);
    let project = Project::of_text(&format!(
        "{modules}
        module top(input clk, rst, input [15:0] in_data, input in_valid, output in_ready,
                output [15:0] out_data, output out_valid, input out_ready);
            wire [15:0] d0, d1; wire v0, v1, r0, r1;
            {logic}
            stage #(1) a ({c0}, {s0}, in_data, in_valid, in_ready, d0, v0, r0);
            stage #(2) b ({c1}, {s1}, d0, v0, r0, d1, v1, r1);
            stage #(3) c ({c2}, {s2}, d1, v1, r1, out_data, out_valid, out_ready);
        endmodule"
    ));
    project.add("cells/stage.v");
    project.configure(&["top: top", "place: {a: f0, b: f1, c: f0}", "stimulus: {words: 30}"]);
    project
}

/// Its channels are cut, with no gated clock, and both the simulation and the structure are equal.
#[track_caller]
fn assert_cut_and_equal(project: &Project) {
    let report = project.splits_equal("--board pair");
    assert_eq!(report.cut("a.out")["basis"], "proved");
    assert_eq!(report.0["structure"]["equal"], true, "{}", report.0["structure"]);
}

#[test]
fn a_clock_is_one_clock_behind_any_buffers() {
    let project = chain(
        "wire pad, global, own; IBUF first (.I(clk), .O(pad)); BUFG second (.I(pad), .O(global)); tree third (pad, own);",
        ["global", "own", "global"],
        ["rst"; 3],
        "module tree(input root, output leaf); wire stem = root; BUFG buffer (leaf, stem); endmodule",
    );
    assert_cut_and_equal(&project);
    assert_check_finds(
        &project,
        "out/fpga/f1/top_f1.v",
        ["own = kerf_clk", "own = !kerf_clk"],
        "clk of b is",
    );
}

#[test]
fn a_block_that_makes_the_clock_and_the_reset_stays_on_the_host_and_the_bench_follows_it() {
    let project = chain(
        "wire slow, boot_rst; processor cpu (clk, slow, boot_rst);",
        ["slow"; 3],
        ["boot_rst"; 3],
        "module processor(input crystal, output reg fabric_clk = 0, output fabric_rst);
            reg [6:0] boot = 0;
            always @(posedge crystal) fabric_clk <= !fabric_clk;
            always @(posedge fabric_clk) if (!boot[6]) boot <= boot + 1;
            assign fabric_rst = !boot[6];
        endmodule",
    );
    assert_cut_and_equal(&project);
    assert_eq!(project.inspect().0["clock"], "slow");
    assert_eq!(project.inspect().block("cpu")["group"], 0);
    project.make(&["check"]).says("the design makes its own clock here");
}

#[test]
fn a_clock_that_the_words_or_a_plain_input_can_stop_is_not_shared() {
    for enable in ["(in_valid | v0 | v1)", "enable"] {
        let project = chain(&format!("wire gated = clk & {enable};"), ["gated"; 3], ["rst"; 3], "");
        project.edit("design/top.v", "top(input clk,", "top(input clk, enable,");
        assert!(project.inspect().are_grouped("a", "b"), "{enable}");
    }
}

const STRETCHER: &str = "module hold(input clk, cause, output reg effect);
    reg [9:0] age;
    always @(posedge clk) begin
        age <= cause ? 0 : age + (age != 40);
        effect <= cause || age < 40;
    end
endmodule";

#[test]
fn blocks_on_a_reset_and_on_its_stretched_form_can_move() {
    for resets in [["late"; 3], ["late", "rst", "!late_n"]] {
        let logic = "wire late; hold stretcher (clk, rst, late); wire late_n = !late;";
        assert_cut_and_equal(&chain(logic, ["clk"; 3], resets, STRETCHER));
    }
}

#[test]
fn a_reset_that_comes_again_by_itself_or_with_the_words_is_no_basis() {
    let timer = STRETCHER.replace("(age != 40)", "1");
    let project = chain("wire late; hold stretcher (clk, rst, late);", ["clk"; 3], ["late"; 3], &timer);
    project.split("--board pair").exits(3).says("is reset by late, which may come again");

    let project =
        chain("wire late; hold stretcher (clk, rst | &d1, late);", ["clk"; 3], ["late"; 3], STRETCHER);
    assert!(project.inspect().are_grouped("stretcher", "b"));
}

#[test]
fn a_block_behind_a_clock_buffer_and_a_stretcher_can_be_gated_by_itself() {
    let logic = "wire late, global; hold stretcher (global, rst, late); BUFG buffer (.I(clk), .O(global));";
    let project = chain(logic, ["global"; 3], ["late"; 3], STRETCHER);
    project.configure(&["top: top", "place: {b.out_data: f1, b.out_valid: f0}", "stimulus: {words: 8}"]);
    project.compare("--board pair --allow-slowdown").exits(0).says("Lockstep inside b");
    let report = project.report().0;
    assert_eq!([&report["simulation"]["equal"], &report["structure"]["equal"]], [true; 2]);
}

#[test]
fn a_stretcher_that_also_gives_its_block_a_plain_wire_moves_with_it() {
    let stretcher = STRETCHER.replace(
        "output reg effect);",
        "output reg effect, output reg is_young);
        always @(posedge clk) is_young <= cause;",
    );
    let logic = "wire late, young; hold stretcher (clk, rst, late, young);";
    let project = chain(logic, ["clk"; 3], ["rst", "late", "rst"], &stretcher);
    project.edit("design/top.v", "late, d0, v0,", "late, d0 ^ young, v0,");
    let design = project.inspect();
    assert!(design.are_grouped("stretcher", "b"));
    assert_ne!(design.block("b")["group"], 0);
}
