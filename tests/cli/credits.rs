//! A link with credits is cut if its sender keeps to the credits and its receiver has room for them.

use crate::handshakes::{feed, splits_proved};
use crate::support::{Project, reference};

const APART: &str = "middle.a: f0, middle.b: f1";

#[test]
fn words_and_credits_cross() {
    let project = Project::sandwich("handshakes/credits.v");
    let input = feed(&project, "in_r", APART);
    splits_proved(&project).cut("middle.a.tx");
    assert_eq!(project.output("out_r"), reference::sandwich(&input, reference::two_stages));
}

#[test]
fn credits_at_the_ports_are_kept_by_the_bench_and_the_proof() {
    let project = Project::of(&["handshakes/credits.v"]);
    project.write(
        "design/top.v",
        "module top (input clk, rst, input [15:0] x_data, input x_valid, output x_credit,
                     output [15:0] y_data, output y_valid, input y_credit);
            wire [15:0] data; wire valid, ready;
            receiver a (clk, rst, x_data, x_valid, x_credit, data, valid, ready);
            wire [15:0] next; wire next_valid, next_ready;
            middle middle (clk, rst, data, valid, ready, next, next_valid, next_ready);
            sender #(3) b (clk, rst, next, next_valid, next_ready, y_data, y_valid, y_credit);
        endmodule\n",
    );
    let input = feed(&project, "x", "middle.a: f1, middle.b: f1");
    splits_proved(&project);
    let expected = input.iter().map(|&word| reference::stages(word as u16, &[20, 10, 20, 10]).into());
    assert_eq!(project.output("y"), Vec::<u64>::from_iter(expected));
}

#[test]
fn a_row_is_offered_for_credits_with_other_names() {
    let project = Project::sandwich("handshakes/credits.v");
    project.write("design/credits.v", project.read("design/credits.v").replace("x_credit", "x_token"));
    project.kerf("inspect design").exits(0).says("credit: \"{}_token\"");
}

#[test]
fn a_link_that_does_not_keep_to_its_credits_is_not_cut() {
    for (old, new, cause) in [
        // More credits than the receiver has room for.
        ("CREDITS(4)", "CREDITS(5)", "middle.b "),
        // A level that says there is room, which only looks like a credit.
        (
            "!rst && out_valid && out_ready;",
            "!rst && !out_valid;",
            "may give a credit back before a word has come",
        ),
        // A credit that counts twice.
        ("credits + tx_credit", "credits + 2 * tx_credit", "may send more than 4 words"),
    ] {
        let project = Project::sandwich("handshakes/credits.v");
        project.edit("design/credits.v", old, new);
        project.configure(&[&format!("place: {{{APART}}}")]);
        project.split("--board pair").fails(3, &[cause, "safe: ["]);
    }
}

#[test]
fn credits_on_several_wires_cross_if_their_blocks_are_vouched_for() {
    // The receiver answers on two wires in turn.
    let project = Project::sandwich("handshakes/credits.v");
    for (old, new) in [
        ("wire valid, credit;", "wire valid; wire [1:0] credit;"),
        ("input wire tx_credit", "input wire [1:0] tx_credit"),
        ("+ tx_credit", "+ tx_credit[0] + tx_credit[1]"),
        ("output reg rx_credit", "output reg [1:0] rx_credit"),
        ("!rst && out_valid && out_ready;", "!rst && out_valid && out_ready ? 2'b01 << read[0] : 2'b00;"),
    ] {
        project.edit("design/credits.v", old, new);
    }
    feed(&project, "in_r", APART);
    project.split("--board pair").fails(3, &["several wires", "safe: [middle.a, middle.b]"]);
    project.vouch("middle.a, middle.b");
    let input = feed(&project, "in_r", APART);
    let report = project.splits_equal("--board pair");
    assert_eq!(report.cut("middle.b.rx_credit")["basis"], "declared");
    assert_eq!(report.0["structure"]["equal"], true);
    assert_eq!(project.output("out_r"), reference::sandwich(&input, reference::two_stages));
}

#[test]
fn blocks_with_a_clock_port_each_are_cut_at_their_credits_and_may_take_their_ports_along() {
    let project = Project::of(&["handshakes/credits.v"]);
    project.write(
        "design/top.v",
        "module top (input a_clk, a_rst, b_clk, b_rst, input [15:0] x_data, input x_valid, output x_ready,
                     output [15:0] y_data, output y_valid, input y_ready);
            wire [15:0] there, back, turned; wire [2:0] valid; wire [1:0] credit; wire ready;
            sender a (a_clk, a_rst, x_data, x_valid, x_ready, there, valid[0], credit[0]);
            receiver b (b_clk, b_rst, there, valid[0], credit[0], turned, valid[1], ready);
            sender c (b_clk, b_rst, turned, valid[1], ready, back, valid[2], credit[1]);
            receiver d (a_clk, a_rst, back, valid[2], credit[1], y_data, y_valid, y_ready);
        endmodule\n",
    );
    for place in
        ["place: {a: f0, b: f1, c: f1, d: f0}", "place: {a: f0, b: f1, c: f0, d: f1}\nports: {y: f1}"]
    {
        project.configure(&[place, "stimulus: {words: 30}"]);
        let report = project.splits_equal("--board pair");
        assert_eq!(
            (&report.cut("c.tx")["basis"], &report.0["structure"]["equal"]),
            (&"proved".into(), &true.into())
        );
    }
}
