//! The verdict covers all that an FPGA would show, and says what it does not cover.

use serde_json::Value;

use crate::support::sabotage::break_bridge;
use crate::support::{Project, Run, fixture, list, number};

/// Two stages with the first on f1. `word` is the output's data, and `ports` and `logic` are added to the top.
fn design(word: &str, ports: &str, logic: &str) -> Project {
    let project = Project::of(&["cells/stage.v", "tops/two_blocks.v"]);
    for (old, new) in [("WORD", word), ("/* MORE PORTS */", ports), ("/* MORE LOGIC */", logic)] {
        project.edit("design/two_blocks.v", old, new);
    }
    project.configure(&["place: {far: f1, near: f0}", "stimulus: {words: 40, patience: 300}"]);
    project.write("bench.v", fixture("driven/stream_bench.v"));
    project
}

/// Simulates again, after the bridge between the stages has been given `fault` at word 23.
fn simulate_with(project: &Project, fault: &str) -> Run {
    break_bridge(project, "far.out", fault, 23);
    project.kerf("simulate out")
}

fn codes(report: &Value) -> Vec<&str> {
    list(&report["diagnostics"]).iter().map(|diagnostic| diagnostic["code"].as_str().unwrap()).collect()
}

const UNRESET_SUM: &str = "reg [7:0] sum; always @(posedge ap_clk) if (leaves) sum <= sum + word[7:0];";

#[test]
fn a_register_without_a_reset_is_compared_from_zero() {
    let project = design("{word[15:8], sum}", "", UNRESET_SUM);
    project.write_words("design/in.hex", &[1; 40]);
    project
        .configure(&["place: {far: f1, near: f0}", "stimulus: {ports: {in: {file: in.hex}}, patience: 300}"]);
    assert_eq!(project.splits_equal("").0["simulation"]["masked_share"], 0.0);
    // Each stage doubles the word, and they add 1 and 2.
    assert_eq!(project.output("out"), Vec::from_iter((0..40).map(|count| 8 * count % 256)));
    simulate_with(&project, "flip").fails(1, &["out differs at word 24"]);
}

#[test]
fn verilator_masks_only_what_the_design_calls_x() {
    let project = design("{word[15:12], 4'bx, sum}", "", UNRESET_SUM);
    for simulator in ["icarus", "verilator"] {
        let run = project.kerf(&format!("split design --out out --simulator {simulator}"));
        run.exits(0).says("25.0 % of the bits were unknown");
        assert_eq!(project.report().0["simulation"]["masked_share"], 0.25, "{simulator}");
    }
}

#[test]
fn a_split_that_gives_x_where_the_design_does_not_differs() {
    let project = design("{word[15:8], sum}", "", UNRESET_SUM);
    project.splits_equal("");
    break_bridge(&project, "far.out", "none", 23);
    project.edit(
        "out/fpga/f0/top_f0.v",
        "assign out_data = in_data ^",
        "reg [15:0] stray; assign out_data = stray ^ in_data ^",
    );
    project.kerf("simulate out").fails(1, &["with registers that start as x, out differs at word 0"]);
}

const LEVELS: [&str; 2] = [
    ", output reg [15:0] latest, output reg [15:0] age, output wire busy, output reg tick",
    "assign busy = out_valid;
     always @(posedge ap_clk) begin
         {age, tick} <= rst ? 17'd0 : {age + 16'd1, leaves};
         if (rst) latest <= 0; else if (leaves) latest <= word;
     end",
];

#[test]
fn an_output_without_a_handshake_is_compared_change_by_change_unless_it_shows_timing() {
    for flags in ["", "--testbench bench.v"] {
        let project = design("word >> 8", LEVELS[0], LEVELS[1]);
        project.split("").fails(3, &["leaves shows on busy", "safe: [leaves]"]);
        // That glue goes with the block beside it.
        project.write("design/kerf.yaml", project.read("design/kerf.yaml") + "safe: [near]\n");
        let report = project.splits_equal(flags).0;
        let notes = list(&report["diagnostics"]).iter().filter(|note| note["code"] == "depends-on-timing");
        let excused: Vec<_> = notes.map(|note| note["place"].as_str().unwrap()).collect();
        assert!(
            excused.contains(&"age") && !excused.contains(&"latest") && !excused.contains(&"tick"),
            "{excused:?}"
        );
        simulate_with(&project, "flip").fails(1, &["latest differs at change"]);
    }
}

#[test]
fn an_output_that_has_ended_may_not_give_more_beside_one_that_never_ends() {
    let ports = ", output reg [15:0] count_data, output wire count_valid, input wire count_ready";
    let logic = "reg [3:0] gap = 0;
        assign count_valid = &gap;
        always @(posedge ap_clk)
            if (rst) {count_data, gap} <= 0;
            else if (!count_valid || count_ready) {count_data, gap} <= {count_data, gap} + 1;";
    let project = design("word", ports, logic);
    project.splits("");
    break_bridge(&project, "far.out", "repeat", 39);
    project.kerf("simulate out --simulator icarus").fails(1, &["out differs at word 40: nothing unsplit"]);
}

#[test]
fn each_cut_has_its_words_and_the_run_says_whether_it_is_complete() {
    let project = design("word", "", "");
    let unchecked = project.splits("");
    assert!(unchecked.cut("far.out")["words"].is_null() && unchecked.0["simulation"]["complete"].is_null());
    let report = project.splits_equal("--min-words 40");
    assert_eq!(report.cut("far.out")["words"], 40);
    assert_eq!(report.0["simulation"]["complete"], true);
    assert_eq!(codes(&report.0), [""; 0]);
    project.compare("--min-words 41").fails(4, &["40 output words were compared"]);
}

#[test]
fn output_that_repeats_the_input_is_weak_evidence() {
    let undone = "wire [15:0] less = word - 16'd2, first = {less[0], less[15:1]} - 16'd1;";
    let project = design("{first[0], first[15:1]}", "", undone);
    assert_eq!(
        project.splits_equal("").0["simulation"]["weak_evidence"],
        false,
        "the cut carries other words"
    );

    let project = design("word", "", "");
    project.edit("design/stage.v", "{in_data[14:0], in_data[15]} + ADD", "in_data");
    project.compare("").exits(0).says("the output only repeats the input");
    assert_eq!(project.report().0["simulation"]["weak_evidence"], true);
}

#[test]
fn an_idle_cut_is_unchecked_and_sized_as_if_it_were_busy() {
    let ports = ", input wire [15:0] rare_data, input wire rare_valid, output wire rare_ready,
        output wire [15:0] side_data, output wire side_valid, input wire side_ready";
    let logic = "stage #(3) side (ap_clk, rst, rare_data, rare_valid, rare_ready, side_data, side_valid, side_ready);";
    let project = design("word", ports, logic);
    let configure = |words: u32| {
        let stimulus =
            format!("stimulus: {{words: 200, patience: 300, ports: {{rare: {{words: {words}}}}}}}");
        project.configure(&["place: {far: f0, near: f0, side: f1}", &stimulus]);
    };
    configure(2);
    let bound = project.splits("").cut("side.out").clone();
    let thin = project.splits_equal("");
    assert_eq!(thin.cut("side.out")["words"], 2);
    for key in ["depth", "demand_gbps", "traffic"] {
        assert_eq!(thin.cut("side.out")[key], bound[key], "{key}");
    }

    project.edit("design/two_blocks.v", "stage #(3) side", "sieve side");
    let sieve = fixture("cells/stage.v").replace("module stage", "module sieve");
    project.write("design/sieve.v", sieve.replace("<= in_valid;", "<= in_valid && in_data == 16'h55aa;"));
    project.compare("").exits(0).says("Not checked: 1 of the 2 cuts");
    let idle = project.report();
    assert_eq!(idle.cut("side.out")["words"], 0);
    assert!(
        codes(&idle.0).contains(&"idle-cut")
            && number(&idle.cut("side.out")["depth"]) >= number(&bound["depth"])
    );
}

#[test]
fn blocks_that_nothing_reads_are_no_reason_to_use_an_fpga() {
    let project = design("word", "", "wire [15:0] unread; spare spare (.y(unread));");
    project.write("design/spare.v", "module spare (output wire [15:0] y); assign y = 1; endmodule\n");
    project.configure(&["together: [[far, near]]", "place: {far: f0}"]);
    project.split("--fpgas 2").fails(3, &["nothing reads"]);
    project.configure(&["place: {far: f0, near: f0, spare: f1}"]);
    project.split("").fails(3, &["nothing would be cut", "spare"]);
}

#[test]
fn a_fault_that_stalls_do_not_change_is_not_blamed_on_timing() {
    let project = design("word", "", "");
    project.splits_equal("");
    let run = simulate_with(&project, "flip");
    assert!(!run.fails(1, &["stalls do not change"]).stderr.contains("when its words arrive"));
}

#[test]
fn under_a_users_bench_a_hang_with_stalls_counts_and_its_time_limit_does_not() {
    let project = design("word", "", "");
    project.splits_equal("--testbench bench.v");
    break_bridge(&project, "far.out", "jam", 23);
    let is_stalled = "moves == AT && $test$plusargs(\"stall=1\");";
    project.edit("out/fpga/f0/top_f0.v", "moves == AT;", is_stalled);
    project.kerf("simulate out").fails(1, &["under random stalls, the split hangs"]);

    project.edit("bench.v", "20000", "3000");
    project.kerf("simulate out").exits(0).says("the first of them under random stalls");
    assert_eq!(project.report().0["simulation"]["complete"], false);
}

#[test]
fn the_verdict_says_when_safe_channels_were_not_stalled() {
    let project = design("word", "", "");
    project.configure(&[
        "place: {far: f1, near: f0}",
        "safe: [far.out]",
        "stimulus: {words: 9, patience: 300}",
    ]);
    project.compare("").exits(0).says("all but the safe channels").says("far.out were not stalled");
}

#[test]
fn what_a_bench_sees_while_it_polls_is_no_difference() {
    let project = Project::of(&["driven/kernel.v", "driven/relay.v"]);
    project.configure(&["place: {relay: f1}"]);
    project.write("bench.v", fixture("driven/polling_bench.v"));
    project.splits_equal("--testbench bench.v");
    assert!(project.read("out/sim/split/s_axi_control.hex").ends_with("00000032\n"));
}

#[test]
fn a_polled_register_is_not_blamed_for_what_another_block_does() {
    let project = Project::of(&["driven/kernel.v", "driven/relay.v"]);
    project.edit("design/relay.v", "out_data <= in_data;", "out_data <= in_data + age;");
    project.edit(
        "design/relay.v",
        "    always",
        "    reg [31:0] age = 0;\n    always @(posedge clk) age <= age + 1;\n    always",
    );
    project.configure(&["place: {relay: f1}", "safe: ['*']", "stimulus: {starts: 1}"]);
    project.compare("").fails(1, &["relay.out is the first channel to differ"]);
}

#[test]
fn a_level_may_go_on_where_a_bridge_takes_words_that_were_held_up_for_good() {
    let ports = ", input wire [15:0] side_data, input wire side_valid, output wire side_ready, output reg [7:0] taken";
    let logic = "wire [15:0] held;
        wire is_held, has_room;
        stage feeder (ap_clk, rst, side_data, side_valid, side_ready, held, is_held, has_room);
        stage jam (ap_clk, rst, held, is_held, has_room, , , 1'b0);
        always @(posedge ap_clk) taken <= rst ? 8'd0 : taken + (side_valid && side_ready);";
    let project = design("word", ports, logic);
    project.configure(&[
        "place: {far: f1, near: f0, feeder: f0, jam: f1}",
        "stimulus: {words: 9, patience: 300}",
    ]);
    project.splits_equal("");
    assert!(project.output_of("split", "taken") > project.output_of("unsplit", "taken"));
}
