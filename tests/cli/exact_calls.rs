//! Splits by calls: a function on another FPGA, with copies of the caller and of the RAMs that it reads.

use std::process::Command;

use crate::support::{Project, Run, fixture, list, strings};

/// `tops/calls.v`, with these names for the functions' ports, and with `far` on the second FPGA.
fn calls(start: &str, done: &str, far: &str) -> Project {
    let project = Project::of_text(&fixture("tops/calls.v").replace("START", start).replace("DONE", done));
    project.configure(&[&format!("place: {{{far}: f1}}"), "stimulus: {starts: 2}"]);
    project
}

/// Whether the host takes the outputs of the function on f1 only during its calls. If not, it waits for them in every cycle, or
/// has a copy of that function.
fn far_function_rests(project: &Project) -> bool {
    let report = project.splits("--allow-slowdown");
    report.method() == "calls" && list(&report.0["cuts"]).iter().any(|cut| cut["from"] == "f1")
}

#[test]
fn a_reader_gets_a_copy_of_the_ram_and_keeps_nine_tenths_of_the_rate() {
    let project = calls("ap_start", "ap_done", "second");
    let report = project.splits_equal("");
    assert_eq!(report.method(), "calls");
    assert!(report.modelled_rate() > 0.9);
    assert_eq!(report.0["simulation"]["weak_evidence"], false);
    assert!(list(&report.0["cuts"]).iter().all(|cut| cut["basis"] == "proved"));
    assert!(list(&report.0["cuts"]).iter().any(|cut| cut["kind"] == "memory" && cut["from"] == "f0"));
    // The RAM has one reader, and goes with it.
    assert_eq!(strings(&report.fpga("f1")["blocks"]), ["second", "shared"]);
    assert_eq!(strings(&report.fpga("f0")["blocks"]), ["first", "borrowed"]);
}

#[test]
fn a_writer_takes_along_the_operator_that_it_borrows() {
    let project = calls("start_port", "done_port", "first");
    let report = project.splits_equal("");
    assert_eq!(report.method(), "calls");
    assert!(report.modelled_rate() > 0.9);
    assert_eq!(strings(&report.fpga("f1")["blocks"]), ["first", "borrowed"]);
}

#[test]
fn a_go_that_falls_with_its_own_done_is_a_call() {
    let project = calls("go", "done", "second");
    project.edit("design/top.v", "go2 = phase == 2 && is_new", "go2 = phase == 2 && !done2");
    assert_eq!(project.splits_equal("").method(), "calls");
}

#[test]
fn a_request_with_a_busy_is_a_call() {
    let project = calls("i_run_req", "o_run_busy", "second");
    let text = project
        .read("design/top.v")
        .replace("assign o_run_busy = is_busy && &i;", "assign o_run_busy = is_busy;")
        .replace("!o_run_busy", "!(&i)");
    project.write(
        "design/top.v",
        text.replace("? done1 :", "? !done1 && !is_new :").replace("? done2 :", "? !done2 && !is_new :"),
    );
    assert_eq!(project.splits_equal("").method(), "calls");
}

#[test]
fn other_names_are_rows_of_data() {
    let project = calls("kick", "over", "second");
    project.split("").fails(3, &["in lockstep"]);
    project.configure(&["place: {second: f1}", "conventions: [{call: kick, done: over}]"]);
    assert_eq!(project.splits("").method(), "calls");
    project.configure(&["conventions: [{call: kick}]"]);
    project.split("").fails(2, &["nothing says when this call is over"]);
}

#[test]
fn a_function_whose_result_moves_on_between_calls_is_not_left_to_rest() {
    for restless in ["if (!is_busy) result <= result + 1;", "if (!is_busy && t_q0 == 16'h1234) result <= 0;"]
    {
        let project = calls("ap_start", "ap_done", "second");
        project.edit(
            "design/top.v",
            "if (is_busy && i[0]) result",
            &format!("{restless} if (is_busy && i[0]) result"),
        );
        assert!(!far_function_rests(&project));
    }
}

#[test]
fn an_address_that_the_caller_looks_at_must_hold_still_too() {
    let project = calls("ap_start", "ap_done", "second");
    project.edit(
        "design/top.v",
        "{i[10:1], is_busy && !i[0]}",
        "{is_busy ? i[10:1] : t_q0[9:0], is_busy && !i[0]}",
    );
    assert!(far_function_rests(&project));
    project.edit("design/top.v", "phase == 0 ? ap_start", "phase == 0 ? ap_start && at2 != 7");
    assert!(!far_function_rests(&project));
}

#[test]
fn an_operand_must_hold_still_if_the_caller_looks_at_the_result() {
    let project = calls("ap_start", "ap_done", "first");
    assert!(far_function_rests(&project));
    project.edit("design/top.v", "phase == 0 ? ap_start", "phase == 0 ? ap_start && sum != 7");
    assert!(!far_function_rests(&project));
}

#[test]
fn the_thruster_equals_its_software_over_many_steps() {
    let project = Project::example("thruster");
    project.kerf("split design --out out --fpgas 2 --simulator verilator").exits(0).says("Split by calls");
    let report = project.report();
    report.assert_equal();
    assert!(report.modelled_rate() > 0.9);
    let reference =
        Run::of(Command::new("python3").arg(project.path("design/reference.py")).args(["7", "40"]));
    let thrusts: Vec<_> =
        reference.exits(0).stdout.lines().map(|word| u64::from_str_radix(word, 16).unwrap()).collect();
    assert!(thrusts.iter().filter(|&&thrust| thrust > 0).count() > 20);
    assert_eq!(project.output("thrust"), thrusts);
}

#[test]
fn a_class_with_two_methods_is_one_callee() {
    let project = Project::of_text(
        "module counter (input wire clock, reset, i_up_req, i_down_req, output reg o_up_busy, o_down_busy, output reg [15:0] o_up_return);
             reg [10:0] i;
             always @(posedge clock) begin
                 i <= (o_up_busy || o_down_busy) && !reset ? i + 1 : 0;
                 {o_up_busy, o_down_busy} <= reset || &i ? 2'b00 : {o_up_busy || i_up_req, o_down_busy || i_down_req};
                 if (reset) o_up_return <= 1;
                 else if (o_up_busy || o_down_busy) o_up_return <= o_up_return * 3 + (o_up_busy ? i : 7);
             end
         endmodule
         module top (input wire ap_clk, ap_rst, ap_start, output wire ap_done, ap_ready, output wire [15:0] ap_return);
             reg [2:0] phase;
             wire up, down;
             counter far (ap_clk, ap_rst, phase == 1, phase == 3, up, down, ap_return);
             assign {ap_done, ap_ready} = {2{phase == 5}};
             always @(posedge ap_clk) phase <= ap_rst || phase == 5 ? 0 : phase + (phase == 0 ? ap_start : !up && !down);
         endmodule",
    );
    project.configure(&["place: {far: f1}", "stimulus: {starts: 2}"]);
    project.kerf("split design --out out --simulator verilator").exits(0);
    let report = project.report();
    report.assert_equal();
    assert_eq!(report.method(), "calls");
    assert!(report.modelled_rate() > 0.9);
}

#[test]
fn functions_that_start_together_are_not_guessed_to_take_turns() {
    let project = calls("ap_start", "ap_done", "second");
    project.splits("");
    project.edit("design/top.v", "total second (ap_clk, ap_rst, go2,", "total second (ap_clk, ap_rst, go1,");
    project.split("").fails(3, &["--allow-slowdown"]);
}

#[test]
fn a_function_whose_end_nothing_waits_for_is_not_guessed_to_take_turns() {
    let project = calls("ap_start", "ap_done", "first");
    project.splits("");
    project.edit("design/top.v", "phase == 1 ? done1 :", "phase == 1 ? 1'b1 :");
    project.split("").fails(3, &["--allow-slowdown"]);
}
