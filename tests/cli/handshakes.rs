//! Guarded methods, `yumi`, gates and wide words are cut with a proof, and what only looks like them is not.

use crate::support::{Graph, Project, Report, list, reference};

pub const WORDS: usize = 24;

/// Gives `project` words on `port`, and places its blocks.
pub fn feed(project: &Project, port: &str, place: &str) -> Vec<u64> {
    let input = reference::words(WORDS, 16);
    project.write_words("design/input.hex", &input);
    let stimulus = format!("stimulus: {{ports: {{{port}: {{file: input.hex}}}}}}");
    project.configure(&[&format!("place: {{{place}}}"), &stimulus]);
    input
}

/// Splits at handshakes alone, each with a proof, and both checks find the result equal.
#[track_caller]
pub fn splits_proved(project: &Project) -> Report {
    let report = project.splits_equal("--board pair");
    assert!(list(&report.0["cuts"]).iter().all(|cut| cut["basis"] == "proved"), "{}", report.0["cuts"]);
    assert_eq!(report.0["structure"]["equal"], true);
    report
}

#[test]
fn methods_are_cut_on_either_side_of_their_rules() {
    let project = Project::of(&["handshakes/methods.v"]);
    let input = feed(
        &project,
        "request_put",
        "a: f1, queue: f0, b: f1, WILL_FIRE_RL_store: f0, WILL_FIRE_RL_call: f0",
    );
    let report = splits_proved(&project);
    assert_eq!([&report.cut("a.result")["width"], &report.cut("b.mix")["width"]], [16, 32]);
    let mix = |x: u16, y: u16| x.wrapping_mul(5).wrapping_add(y);
    let expected = input.iter().map(|&word| mix(word as u16, 1)).map(|word| u64::from(mix(word, !word)));
    assert_eq!(project.output("response_get"), Vec::from_iter(expected));
}

#[test]
fn a_rule_that_calls_a_method_which_is_not_ready_stays_with_it() {
    // No word is lost or doubled between the rule's own ports, so only the guard shows the fault.
    let project = Project::of(&["handshakes/methods.v"]);
    project.edit("design/methods.v", ".EN_enq(WILL_FIRE_RL_store)", ".EN_enq(a$RDY_response_get)");
    project.configure(&["place: {a: f1, queue: f0}"]);
    project.split("--board pair").fails(3, &["may give a word to queue.enq when there is no room"]);
}

#[test]
fn a_method_with_data_both_ways_or_none_is_no_stream() {
    let channels = |ports: &str, result: &str| {
        let project = Project::of_text(&format!(
            "module top (input CLK, RST_N, {ports}); unit u (.*); endmodule
            module unit (input CLK, RST_N, {ports});
                reg [7:0] held;
                assign RDY_swap = held[0]{result};
                always @(posedge CLK) if (!RST_N) held <= 1; else if (EN_swap) held <= {};
            endmodule\n",
            if ports.contains("swap_x") { "swap_x" } else { "held + 1" }
        ));
        list(&project.inspect().0["channels"]).len()
    };
    let (wires, argument) =
        ("input EN_swap, output RDY_swap", "input EN_swap, output RDY_swap, input [7:0] swap_x");
    assert_eq!(channels(argument, ""), 1);
    assert_eq!(channels(&format!("{wires}, output [7:0] swap"), ", swap = held"), 1);
    assert_eq!(channels(&format!("{argument}, output [7:0] swap"), ", swap = held"), 0);
    assert_eq!(channels(wires, ""), 0);
}

#[test]
fn a_yumi_is_raised_only_for_a_word() {
    let project = Project::sandwich("handshakes/yumi.v");
    let input = feed(&project, "in_r", "middle.a: f1, middle.a_yumi: f0, middle.b: f0, middle.c: f1");
    splits_proved(&project).cut("middle.a.out");
    assert_eq!(project.output("out_r"), reference::sandwich(&input, reference::two_stages));

    project.edit("design/yumi.v", "yumi_o = v_i && !v_o", "yumi_o = (v_i || ready_and_i) && !v_o");
    project.split("--board pair").fails(3, &["may take a word from middle.b.out when there is none"]);
}

#[test]
fn a_fork_and_a_join_of_gates_are_cut() {
    let project = Project::sandwich("handshakes/gates.v");
    let input = feed(&project, "in_r", "head: f1, middle.left: f1, middle.right: f0");
    splits_proved(&project);
    let sum = |word| reference::stages(word, &[10]).wrapping_add(reference::stages(word, &[20]));
    assert_eq!(project.output("out_r"), reference::sandwich(&input, sum));
}

#[test]
fn gates_that_depend_on_timing_are_not_cut() {
    let project = Project::sandwich("handshakes/gates.v");
    project.edit(
        "design/gates.v",
        "out_valid = left_valid && right_valid",
        "out_valid = left_valid || right_valid",
    );
    project.configure(&["place: {middle.left: f1, middle.right: f0}"]);
    project.split("--board pair").fails(3, &["may give other data", "safe: ["]);
}

/// Two stages with `glue` between them, from the nets `a_*` to the nets `b_*`.
fn joined_by(glue: &str) -> Project {
    let project = Project::of(&["tops/sandwich.v", "cells/stage.v"]);
    project.write(
        "design/middle.v",
        format!(
            "module middle (input clk, rst, input [15:0] in_data, input in_valid, output in_ready,
                            output [15:0] out_data, output out_valid, input out_ready);
                wire [15:0] a_data, b_data; wire a_valid, a_ready, b_valid, b_ready;
                stage #(10) a (clk, rst, in_data, in_valid, in_ready, a_data, a_valid, a_ready);
                stage #(20) b (clk, rst, b_data, b_valid, b_ready, out_data, out_valid, out_ready);
                {glue}
            endmodule\n"
        ),
    );
    project
}

#[test]
fn data_that_passes_by_the_glue_is_held_against_its_valid() {
    // The glue alone gives one token for each that it takes. The data has moved on by then.
    let project = joined_by(
        "reg full; always @(posedge clk) full <= !rst && (full ? !b_ready : a_valid);
         assign a_ready = !full, b_valid = full, b_data = a_data;",
    );
    project.configure(&["place: {middle.a: f1, middle.b: f0}"]);
    project.split("--board pair").fails(3, &["may give other data"]);
}

#[test]
fn logic_on_the_data_alone_is_cut() {
    let project = joined_by("assign a_ready = b_ready, b_valid = a_valid, b_data = a_data ^ 16'h55;");
    let input = feed(&project, "in_r", "middle.a: f1, middle.b_data: f0, middle.b: f1");
    splits_proved(&project);
    let work = |word| reference::stages(reference::stages(word, &[10]) ^ 0x55, &[20]);
    assert_eq!(project.output("out_r"), reference::sandwich(&input, work));
}

#[test]
fn glue_without_a_basis_of_its_own_goes_with_the_blocks_that_are_vouched_for() {
    let project = joined_by(
        "reg [15:0] now; always @(posedge clk) now <= rst ? 0 : now + 1;
         assign a_ready = b_ready, b_valid = a_valid, b_data = a_data ^ now;",
    );
    project.configure(&["place: {middle.a: f1, middle.b: f1}", "safe: [middle.a, middle.b]"]);
    assert_eq!(project.splits("--board pair").cut("middle.b.out")["basis"], "declared");
    project.configure(&["place: {middle.a: f1, middle.b: f0}", "safe: [middle.a, middle.b]"]);
    project.split("--board pair").fails(3, &["counts cycles"]);
}

#[test]
fn a_length_does_not_overtake_a_word_that_leaves_through_gates() {
    let project = Project::of_text(
        "module top (input clk, rst, input [7:0] in_data, input in_valid, output in_ready,
                     output [7:0] x_data, output x_valid, input x_ready, output [7:0] y_data, output y_valid, input y_ready);
            wire [7:0] word;
            turns t (clk, rst, in_data, in_valid, in_ready, word, x_valid, x_ready, y_data, y_valid, y_ready);
            assign x_data = word + 8'd1;
        endmodule
        module turns (input clk, rst, input [7:0] in_data, input in_valid, output in_ready,
                      output reg [7:0] x_data, output reg x_valid, input x_ready, output [7:0] y_data, output reg y_valid, input y_ready);
            assign in_ready = !x_valid && !y_valid, y_data = x_data;
            always @(posedge clk) begin
                if (in_ready) x_data <= in_data;
                x_valid <= !rst && (in_ready ? in_valid : x_valid && !x_ready);
                y_valid <= !rst && (x_valid ? x_ready : y_valid && !y_ready);
            end
        endmodule\n",
    );
    project.configure(&["place: {t: f1}"]);
    project
        .split("--board pair")
        .fails(3, &["may raise y_valid only after the words of t.x have been taken"]);
}

#[test]
fn a_word_that_is_wider_than_a_frame_crosses_in_slices() {
    // Two slices, of which the last has a spare bit.
    let project = Project::graph(&Graph::chain(2, 4099));
    project.configure(&["place: {a: f0, b: f1}", "stimulus: {words: 3}"]);
    let report = project.splits_equal("--board pair --allow-slowdown");
    assert_eq!(report.cut("a.out0")["width"], 4099);
    assert_eq!(report.0["structure"]["equal"], true);

    project.edit("out/fpga/f1/top_f1.v", ".SLICES(2)", ".SLICES(4)");
    project.kerf("check out").fails(1, &["SLICES"]);
}
