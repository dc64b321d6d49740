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
