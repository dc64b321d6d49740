//! A source that needs no input gets no further ahead than it was, where a host could tell.

use crate::support::Project;
use crate::support::bench::run_text_on_both;

fn leads(top: &str, place: &str) -> Project {
    let project = Project::of(&["tops/leads.v", "cells/stage.v"]);
    project.configure(&[&format!("top: {top}"), &format!("place: {place}")]);
    project
}

/// Sends three words, takes all that comes, and counts the tickets.
const TICKET_BENCH: &str = "`timescale 1 ns / 1 ps
    module bench;
        reg clk = 0, rst = 1;
        integer sent = 0, given = 0;
        wire in_ready, ticket_valid;
        wire in_valid = !rst && sent < 3;
        `DUT dut (.clk(clk), .rst(rst), .out_ready(1'b1), .in_data(16'd7), .in_valid(in_valid), .in_ready(in_ready),
            .ticket_valid(ticket_valid), .ticket_ready(1'b1));
        always #5 clk = !clk;
        always @(posedge clk) if (!rst) {sent, given} <= {sent + (in_valid && in_ready), given + ticket_valid};
        initial begin #200 rst <= 0; #20000 $display(\"event %0d\", given); $finish; end
    endmodule";

#[test]
fn a_source_that_feeds_a_join_gives_no_more_words_on_its_other_branch() {
    let has_same_tickets = |project: &Project| {
        project.splits("");
        let [original, split] = run_text_on_both(project, TICKET_BENCH, "tickets", &[]);
        original == split
    };
    assert!(has_same_tickets(&leads("tickets", "{source: f1, tail: f1}")));

    let project = leads("tickets", "{share: f0, delay: f1}");
    project.split("").fails(3, &["share is free-running", "more words on issue.out", "safe: [share]"]);
    project.configure(&["top: tickets", "place: {share: f0, delay: f1}", "safe: [share]"]);
    assert!(!has_same_tickets(&project));
}

#[test]
fn a_source_does_not_read_its_setting_sooner() {
    leads("set_ramp", "{tail: f1}").split("").fails(3, &["would read step sooner", "safe: [source]"]);
}

#[test]
fn a_source_may_get_ahead_only_if_a_reset_makes_it_forget() {
    let project = leads("ramp", "{source: f1}");
    assert_eq!(project.splits("").cut("source.out")["basis"], "proved");
    project.edit("design/leads.v", "ramp #(parameter KEEPS = 0)", "ramp #(parameter KEEPS = 1)");
    project.split("").fails(3, &["keeps something over a reset", "safe: [source]"]);
}
