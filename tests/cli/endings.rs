//! When the unsplit run ends: silence is not the end while a block is at work.

use crate::support::{Graph, Project};

/// Takes all its words at once, thinks for `cycles`, and then gives each of them `copies` times.
fn thinker(cycles: u32, copies: u32, stimulus: &str) -> Project {
    let project = Project::of(&["driven/relay.v"]);
    let top = format!(
        "module timer(input clk, input runs, output is_over);
            reg [19:0] waited = 0, uptime = 0;
            wire [19:0] next = waited + runs;
            assign is_over = waited == {cycles};
            always @(posedge clk) begin
                if (!is_over) waited <= next;
                uptime <= uptime + 1;
            end
        endmodule
        module thinker(input clk, input [31:0] in_data, input in_valid, output in_ready,
                       output [31:0] out_data, output out_valid, input out_ready);
            reg [31:0] words [0:3];
            reg [19:0] taken = 0, given = 0;
            wire is_over;
            timer timer (clk, taken == 4, is_over);
            assign in_ready = taken < 4, out_valid = is_over && given < 4 * {copies}, out_data = words[given % 4];
            always @(posedge clk) begin
                if (in_valid && in_ready) begin words[taken] <= in_data; taken <= taken + 1; end
                if (out_valid && out_ready) given <= given + 1;
            end
        endmodule
        module top(input clk, rst, input [31:0] in_data, input in_valid, output in_ready,
                   output [31:0] out_data, output out_valid, input out_ready);
            wire [31:0] data;
            wire valid, ready;
            thinker thinker (clk, in_data, in_valid, in_ready, data, valid, ready);
            relay relay (clk, rst, data, valid, ready, out_data, out_valid, out_ready);
        endmodule"
    );
    project.write("design/top.v", top);
    project.write_words("design/in.hex", &[3, 1, 4, 5]);
    project.configure(&[&format!("stimulus: {stimulus}")]);
    project
}

const OWN_DATA: &str = "{ports: {in: {file: in.hex}}}";

#[test]
fn a_block_that_counts_in_silence_is_waited_for_and_a_free_counter_is_not() {
    let project = thinker(60_000, 1, OWN_DATA);
    let run = project.compare("--sim model");
    assert!(!run.exits(0).stdout.contains("still-working"), "{}", run.stdout);
    assert_eq!(project.output_of("unsplit", "out"), [3, 1, 4, 5]);

    let project = thinker(60_000, 1, "{words: 4}");
    project.compare("--sim model").exits(0);
    assert_eq!(project.output_of("unsplit", "out").len(), 4);
}

#[test]
fn a_long_answer_to_the_users_own_data_is_run_to_its_end() {
    let project = thinker(1, 8_000, OWN_DATA);
    project.compare("--sim model").exits(0);
    assert_eq!(project.output_of("unsplit", "out"), [3, 1, 4, 5].repeat(8_000));
}

#[test]
fn the_top_is_started_as_often_as_the_users_file_fills_it() {
    for frames in [2, 11] {
        let project = Project::graph(&Graph::chain(2, 16).in_frames_of(5));
        project.write_words("design/in.hex", &Vec::from_iter(0..5 * frames));
        project.configure(&["stimulus: {patience: 200, ports: {in_r: {file: in.hex}}}"]);
        let report = project.splits_equal("--fpgas 2");
        assert_eq!(project.output("out_r").len() as u64, 5 * frames);
        assert_eq!(report.0["simulation"]["complete"], true);
    }
}

#[test]
fn the_users_own_data_is_run_to_its_end_beside_an_output_that_has_none() {
    let project = Project::of(&["driven/relay.v"]);
    let top = "module top(input clk, rst, input [31:0] in_data, input in_valid, output in_ready,
                   output [31:0] out_data, output out_valid, input out_ready,
                   output reg [7:0] beat_data, output beat_valid, input beat_ready);
            relay relay (clk, rst, in_data, in_valid, in_ready, out_data, out_valid, out_ready);
            assign beat_valid = !rst;
            always @(posedge clk) beat_data <= rst ? 0 : beat_data + beat_ready;
        endmodule";
    project.write("design/top.v", top);
    let words = Vec::from_iter(0..700);
    project.write_words("design/in.hex", &words);
    // The budget stands for the one that a larger design gets, which is shorter than its data.
    project.configure(&["stimulus: {budget: 200, ports: {in: {file: in.hex}}}"]);
    project.kerf("split design --out out --sim model --simulator verilator").exits(0);
    assert_eq!(project.output_of("unsplit", "out"), words);
    assert!(project.output_of("unsplit", "beat").len() > 20_000);
}
