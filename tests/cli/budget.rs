//! Runs on Kerf's own stimulus that are too long to finish, and the words on the cuts.

use crate::support::{Project, Report, number};

/// The sandwich, with a tail that gives one word for each `GATHERED`, and that is said to be very large.
fn gathering(gathered: u32, stimulus: &str) -> Project {
    let project = Project::sandwich("middles/two_stages.v");
    project.write(
        "design/gather.v",
        format!(
            "module gather #(parameter ADD = 0) (input wire clk, rst, input wire [15:0] in_data, input wire in_valid, output wire in_ready,
                            output reg [15:0] out_data, output reg out_valid, input wire out_ready);
                 reg [19:0] count;
                 assign in_ready = !out_valid;
                 always @(posedge clk)
                     if (rst || out_valid && out_ready) {{count, out_data, out_valid}} <= 0;
                     else if (in_valid && in_ready) {{count, out_data, out_valid}} <= {{count + 20'd1, out_data + {{8'd0, in_data[7:0]}}, count == {gathered} - 1}};
             endmodule"
        ),
    );
    project.edit("design/sandwich.v", "stage #(.ADD(2))", "gather #(.ADD(2))");
    project.configure(&[
        "place: {head: f0, middle: f0, tail: f1}",
        "resources: {gather: {lut: 100000}}",
        &format!("stimulus: {{{stimulus}}}"),
    ]);
    project
}

fn simulation(report: &Report, key: &str) -> f64 {
    number(&report.0["simulation"][key])
}

#[test]
fn the_budget_ends_a_long_run_and_the_verdict_says_how_far_it_got() {
    let project = gathering(100, "words: 1000000");
    project.compare("").exits(0).says("in the first 3,000 cycles");
    let report = project.report();
    report.assert_equal();
    assert_eq!(
        (simulation(&report, "partial_cycles"), &report.0["simulation"]["complete"]),
        (3000.0, &false.into())
    );
    assert_eq!(
        (simulation(&report, "words_compared"), &report.0["simulation"]["weak_evidence"]),
        (29.0, &false.into())
    );
    assert!(simulation(&report, "cut_words_compared") > 2900.0);
}

#[test]
fn before_any_output_the_cuts_are_what_is_compared() {
    let project = gathering(100_000, "words: 1000000, budget: 400");
    project.compare("").exits(0).says("no output word came");
    let report = project.report();
    assert_eq!(
        (simulation(&report, "words_compared"), &report.0["simulation"]["weak_evidence"]),
        (0.0, &true.into())
    );
    assert!(simulation(&report, "cut_words_compared") > 390.0);
}

/// The same, where the user vouches for a middle on f1 that does `late` if its first word takes over 100 cycles to come.
fn with_timeout(late: &str, stimulus: &str) -> Project {
    let project = gathering(50, stimulus);
    project.write(
        "design/two_stages.v",
        format!(
            "module middle (input wire clk, rst, input wire [15:0] in_data, input wire in_valid, output wire in_ready,
                            output wire [15:0] out_data, output wire out_valid, input wire out_ready);
                 reg [7:0] age;
                 reg has_begun;
                 wire is_late = age == 100, hangs = {late} == 2 && is_late;
                 always @(posedge clk) {{age, has_begun}} <= rst ? 9'd0 : {{age + {{7'd0, !has_begun && !is_late}}, has_begun || in_valid}};
                 assign {{out_data, out_valid, in_ready}} = {{in_data ^ {{is_late, 15'd0}}, in_valid && !hangs, out_ready && !hangs}};
             endmodule"
        ),
    );
    let settings = project.read("design/kerf.yaml").replace("middle: f0, tail: f1", "middle: f1, tail: f0");
    project.write("design/kerf.yaml", settings + "safe: [middle]\n");
    project
}

#[test]
fn other_words_on_a_cut_fail_a_partial_run_though_no_output_shows_them() {
    with_timeout("1", "words: 1000000, budget: 200").compare("").fails(1, &["differs at word 0"]);
    with_timeout("2", "words: 1000000, budget: 30").compare("").fails(1, &["the split hangs"]);
    with_timeout("1", "words: 200").compare("").exits(0).says("[cut-differs]");
}

#[test]
fn the_users_own_words_get_no_budget() {
    let project = gathering(1000, "ports: {in_r: {file: input.txt, format: hex}}");
    project.write_words("design/input.txt", &crate::support::reference::words(4000, 16));
    let report = project.splits_equal("");
    assert_eq!(
        (simulation(&report, "words_compared"), &report.0["simulation"]["complete"]),
        (4.0, &true.into())
    );
}
