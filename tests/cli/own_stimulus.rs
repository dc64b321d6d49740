//! What Kerf feeds a design when the user has said little or nothing.

use crate::support::{Project, reference};

/// A top with block control and the output `out`, round the Verilog `body`, which drives `word` and `is_over`.
fn called(ports: &str, body: &str) -> Project {
    let project = Project::of(&["driven/relay.v"]);
    let top = format!(
        "module top(input ap_clk, ap_rst, ap_start, output ap_ready, ap_done, {ports},
                    output [31:0] out_data, output out_valid, input out_ready);
            reg [31:0] word = 0;
            wire is_over, has_room;
            assign ap_ready = is_over && has_room, ap_done = ap_ready;
            relay relay (ap_clk, ap_rst, word, is_over, has_room, out_data, out_valid, out_ready);
            {body}
        endmodule"
    );
    project.write("design/top.v", top);
    project
}

#[test]
fn an_argument_with_a_valid_is_held_until_it_is_read() {
    let project = called(
        "input [31:0] x, input x_ap_vld",
        "reg [2:0] turn = 0;
        assign is_over = turn == 4;
        always @(posedge ap_clk)
            if (ap_ready) turn <= 0;
            else if (ap_start && x_ap_vld && !is_over) {turn, word} <= {turn + 3'd1, word[23:0], x[8 * turn +: 8]};",
    );
    let words = reference::words(6, 32);
    project.write_words("design/x.hex", &words);
    project.configure(&["stimulus: {ports: {x: {file: x.hex}}}"]);
    project.compare("--sim model").exits(0);
    let swapped: Vec<u64> = words.iter().map(|&word| (word as u32).swap_bytes().into()).collect();
    assert_eq!(project.output_of("unsplit", "out"), swapped);
}

#[test]
fn a_length_that_runs_away_is_made_small_and_the_data_stays_random() {
    let project = called(
        "input [31:0] n_data, input n_valid, output n_ready, input [31:0] s_data, input s_valid, output s_ready",
        "reg [31:0] left = 0;
        reg is_busy = 0;
        assign n_ready = ap_start && !is_busy, s_ready = left != 0, is_over = is_busy && left == 0;
        always @(posedge ap_clk) begin
            if (n_valid && n_ready) {is_busy, left} <= {1'b1, n_data};
            if (s_valid && s_ready) {left, word} <= {left - 32'd1, s_data};
            if (ap_ready) is_busy <= 0;
        end",
    );
    project.configure(&["stimulus: {starts: 5}"]);
    project.compare("--sim model").exits(0).says("so those of n were 1 or 2");
    let words = project.output_of("unsplit", "out");
    assert!(words.len() == 5 && words.iter().all(|&word| word > 2), "{words:?}");
}

#[test]
fn the_values_that_scalars_got_are_named() {
    let project = called(
        "input [31:0] rounds",
        "assign is_over = ap_start && word == rounds;
        always @(posedge ap_clk) if (ap_ready) word <= 0; else if (ap_start && !is_over) word <= word + 1;",
    );
    project.configure(&["stimulus: {starts: 1}"]);
    let run = project.compare("--sim model");
    run.exits(0).says(&format!("Kerf chose rounds = {} ", project.output_of("unsplit", "out")[0]));
}

#[test]
fn masters_share_one_memory_unless_they_race_in_it() {
    let project = Project::of(&["driven/masters.v", "driven/relay.v"]);
    let words = reference::words(40, 32);
    project.write_words("design/in.hex", &words);
    project.configure(&["stimulus: {ports: {in: {file: in.hex}}}"]);
    project.compare("").exits(0);
    assert_eq!(project.output("out"), words);
    project.kerf("simulate out --simulator verilator").exits(0);
    assert_eq!(project.output("out"), words);

    project.compare("-G ORDERED=0").exits(0).says("so each has its own");
    assert!(project.output("out").iter().all(|word| !words.contains(word)));
}

/// A stage whose `sum` runs on a double clock, and is given two cycles after its word has come.
fn pumped(sum: &str) -> Project {
    let project = Project::of(&["driven/relay.v"]);
    let top = format!(
        "module pumped(input clk, clk2x, rst, input [31:0] in_data, input in_valid, output in_ready,
                       output reg [31:0] out_data, output out_valid, input out_ready);
            reg [31:0] word;
            reg [7:0] sum;
            reg [1:0] phase;
            assign in_ready = phase == 0, out_valid = phase == 3;
            always @(posedge clk2x) sum <= {sum};
            always @(posedge clk) begin
                if (in_ready) word <= in_data;
                if (phase == 2) out_data <= sum;
                if (in_ready ? in_valid : !out_valid || out_ready) phase <= phase + 1;
                if (rst) phase <= 0;
            end
        endmodule
        module top(input clk, clk2x, rst, input [31:0] in_data, input in_valid, output in_ready,
                   output [31:0] out_data, output out_valid, input out_ready);
            wire [31:0] a_data, b_data, c_data;
            wire a_valid, a_ready, b_valid, b_ready, c_valid, c_ready;
            pumped pumped (clk, clk2x, rst, in_data, in_valid, in_ready, a_data, a_valid, a_ready);
            relay near (clk, rst, a_data, a_valid, a_ready, b_data, b_valid, b_ready);
            relay far (clk, rst, b_data, b_valid, b_ready, out_data, out_valid, out_ready);
        endmodule"
    );
    project.write("design/top.v", top);
    project.write_words("design/in.hex", &[3, 1, 4, 1, 5]);
    project.configure(&["place: {far: f1}", "stimulus: {ports: {in: {file: in.hex}}}"]);
    project
}

#[test]
fn a_double_clock_runs_at_twice_the_rate_and_a_proof_knows_it() {
    // Three of its edges come before the sum is taken, where the main clock has one.
    let project = pumped("in_ready ? 8'd0 : sum + word[7:0]");
    project.splits_equal("");
    assert_eq!(project.output("out"), [9, 3, 12, 3, 15]);

    // This one counts how long it waits for a word.
    let timed = pumped("rst ? 8'd0 : {sum[7:1] + (sum[0] && in_ready), !sum[0]}");
    timed.split("").fails(3, &["pumped", "safe:"]);
}
