//! Each cut has a basis, and what has none stays uncut.

use crate::support::{Project, Run, list};

/// The line for `kerf.yaml` that a refusal suggests.
fn suggested(run: &Run) -> &str {
    run.stderr.lines().map(str::trim).find(|line| line.starts_with("safe: [")).expect("a line to vouch with")
}

fn ordered(top: &str, place: &str) -> Project {
    let project = Project::of(&["tops/ordered.v", "cells/stage.v"]);
    project.configure(&[&format!("top: {top}"), &format!("place: {place}")]);
    project
}

#[test]
fn a_cut_reports_the_weakest_basis_that_it_reaches() {
    let project = Project::sandwich("middles/two_stages.v");
    for (keys, basis) in
        [("safe: []", "proved"), ("safe: [tail]", "declared"), ("safe: [middle.b.out]", "declared")]
    {
        project.configure(&["place: {head: f1, middle: f0}", keys]);
        assert_eq!(project.splits("").cut("head.out")["basis"], basis, "{keys}");
    }
    let report = project.report();
    let head = list(&report.0["graph"]["blocks"]).iter().find(|block| block["name"] == "head").unwrap();
    assert_eq!(head["basis"], "proved");
    project.configure(&["safe: [hed]"]);
    project.split("").fails(2, &["kerf.yaml", "hed names no block or channel", "did you mean head?"]);
}

#[test]
fn a_refusal_says_what_the_block_does_and_its_line_brings_the_split_back() {
    let project = Project::sandwich("middles/merge_by_arrival.v");
    project.configure(&["safe: [head]"]);
    let run = project.split("--fpgas 2");
    run.fails(3, &["merge_by_arrival.v:16", "middle.merge merges", "by arrival", "with no stall, word"]);
    assert_eq!(suggested(&run), "safe: [head, middle.merge]");
    project.configure(&[suggested(&run)]);
    assert!(list(&project.splits("--fpgas 2").0["cuts"]).iter().all(|cut| cut["basis"] == "declared"));
}

#[test]
fn a_plan_cannot_put_a_buffer_beside_a_block_without_a_basis() {
    let project = Project::sandwich("middles/merge_by_arrival.v");
    project.splits("");
    let mut plan = project.plan();
    plan.0["channels"] = serde_json::json!([{"channel": "middle.left.out", "route": ["f0"], "depth": 64}]);
    project.write("plan.yaml", plan.to_yaml());
    project.splits("--plan plan.yaml");
    assert!(!project.read("out/fpga/f0/sandwich_f0.v").contains("kerf_local_pipe"));
    project.configure(&["safe: [middle.merge]"]);
    project.splits("--plan plan.yaml");
    assert!(project.read("out/fpga/f0/sandwich_f0.v").contains("kerf_local_pipe"));
}

#[test]
fn a_receiver_that_counts_on_an_offer_has_no_basis_behind_a_sender_that_takes_offers_back() {
    let project = Project::sandwich("middles/withdrawn.v");
    project.configure(&["place: {middle.eager: f1}"]);
    project.split("").fails(3, &["safe: [middle.eager]"]);
    project.edit("design/withdrawn.v", "if (in_ready) {out", "if (in_ready && in_valid) {out");
    project.edit(
        "design/withdrawn.v",
        "in_ready <= in_valid && !in_ready && !out_valid",
        "in_ready <= !(in_valid && in_ready) && !out_valid",
    );
    project.splits("");
}

#[test]
fn neither_a_length_nor_a_receipt_can_overtake_its_words_but_a_fork_has_no_order() {
    let project = ordered("framed", "{work: f1}");
    project.split("").fails(3, &["work may raise sum_valid only after", "safe: [work]"]);
    project.edit("design/ordered.v", "framed #(parameter TOGETHER = 0)", "framed #(parameter TOGETHER = 1)");
    project.splits("");
    project.edit("design/ordered.v", "framer #(TOGETHER) work", "receipts work");
    project.split("").fails(3, &["work may raise", "safe: [work]"]);
    assert_eq!(ordered("framed", "{head: f1}").splits("").home_of("work"), "f0");
}

#[test]
fn a_notice_cannot_overtake_words_that_pass_another_block_first() {
    for ready in ["sum_ready", "1'b1"] {
        let project = ordered("framed", "{tail: f1}");
        let tail = "wire [15:0] late; wire late_valid, late_ready;
            stage tail (clk, rst, late, late_valid, late_ready, out_r_data, out_r_valid, out_r_ready);
            framer work (clk, rst, data, valid, ready, late, late_valid, late_ready, sum_data, sum_valid,";
        let old = "framer #(TOGETHER) work (clk, rst, data, valid, ready, out_r_data, out_r_valid, out_r_ready, sum_data, sum_valid,";
        project.edit("design/ordered.v", &format!("{old} sum_ready"), &format!("{tail} {ready}"));
        if ready == "1'b1" {
            project.edit("design/ordered.v", ", input wire sum_ready);", ");");
        }
        project.split("").fails(3, &["work may raise sum", "safe: [work]"]);
    }
}

#[test]
fn a_setting_cannot_overtake_the_words_before_it() {
    ordered("live", "{head: f1}").split("").fails(3, &["work reads gain while it runs", "safe: [work]"]);
    assert_eq!(ordered("live", "{tail: f1}").splits("").cut("work.out_r")["basis"], "proved");
}

#[test]
fn a_setting_may_pass_through_registers_first() {
    let project = ordered("live", "{tail: f1}");
    let delay = "reg [15:0] early, late;
        always @(posedge clk) {early, late} <= rst ? 0 : {gain, early};
        assign {out_r_data, out_r_valid, in_r_ready} = {in_r_data + late,";
    project.edit(
        "design/ordered.v",
        "assign {out_r_data, out_r_valid, in_r_ready} = {in_r_data + gain,",
        delay,
    );
    assert_eq!(project.splits("").cut("work.out_r")["basis"], "proved");
    project.edit("design/ordered.v", "{gain, early}", "{gain + early, early}");
    project.split("").fails(3, &["safe: [work]"]);
}

#[test]
fn an_argument_crosses_only_if_it_is_taken_in_at_the_start() {
    let project = ordered("called", "{work: f1}");
    assert_eq!(project.splits("").cut("work.start")["width"], 16);
    project.edit("design/ordered.v", "called #(parameter LATE = 0)", "called #(parameter LATE = 1)");
    project.split("").fails(3, &["work reads an argument while it runs"]);
}

#[test]
fn a_plain_output_may_count_words_but_not_show_their_timing() {
    let is_proved = |logic: &str| {
        let project = Project::sandwich("middles/two_stages.v");
        project.edit("design/sandwich.v", "input  wire clk,", "output wire [15:0] shown, input wire clk,");
        project.edit("design/sandwich.v", "stage #(.ADD(1)) head (", "showing head (.shown(shown),");
        let text = project.read("design/stage.v").replace("module stage", "module showing");
        let text = text.replace("input  wire clk,", "output reg [15:0] shown, input wire clk,");
        project.write(
            "design/showing.v",
            text.replace("endmodule", &format!("always @(posedge clk) {logic}\nendmodule")),
        );
        let report = project.splits("");
        let head = list(&report.0["graph"]["blocks"]).iter().find(|block| block["name"] == "head");
        head.unwrap()["basis"] == "proved"
    };
    assert!(!is_proved("shown <= out_valid;"));
    assert!(!is_proved("shown <= out_valid && !in_valid;"));
    assert!(is_proved("shown <= rst ? 0 : shown + (in_valid && in_ready);"));
    assert!(!is_proved("shown <= rst ? 0 : shown + (out_valid && !out_ready);"));
}

#[test]
fn packages_returns_and_primitives_are_proved() {
    let project = Project::sandwich("middles/two_stages.v");
    project.edit("design/sandwich.v", "stage #(.ADD(1)) head", "typed head");
    project.write(
        "design/typed.sv",
        "package sizes; localparam int W = 16; endpackage
         package words;
             import sizes::*;
             typedef logic [W-1:0] word_t;
             function automatic word_t clip(input word_t x); if (x > 9) return 9; else return x; endfunction
         endpackage : words
         primitive same (o, a, b); output o; input a, b; table 1 ? : 1; 0 ? : 0; endtable endprimitive
         module typed import words::*; (input clk, rst, input word_t in_data, input in_valid, output in_ready,
                 output logic [sizes::W-1:0] out_data, output out_valid, input out_ready);
             assign {out_data, in_ready} = {clip(in_data), out_ready};
             checked: assert property (@(posedge clk) in_valid |-> !rst) else $error(\"early\");
             always @(posedge clk) if (rst && out_valid) $finish;
             same (out_valid, in_valid, out_ready);
         endmodule",
    );
    project.configure(&["place: {head: f1, middle: f0}"]);
    assert_eq!(project.splits("").cut("head.out")["basis"], "proved");
    project.edit("design/typed.sv", "1 ? : 1; 0 ? : 0;", "? 1 : 1; ? 0 : 0;");
    project.split("").fails(3, &["safe: [head]"]);
}

#[test]
fn a_proof_is_kept_and_without_yosys_there_is_none() {
    let project = Project::sandwich("middles/two_stages.v");
    let split = |path: &str| {
        let mut command = project.command("split design --out out --sim none --fpgas 2");
        Run::of(command.env("KERF_CACHE", project.path("cache")).env("PATH", path))
    };
    split("").fails(3, &["Yosys, which the proof needs, is not installed"]);
    let path = std::env::var("PATH").unwrap();
    split(&path).exits(0);
    // Yosys is still asked for its version, but ABC is not there to be asked anything.
    let yosys = std::env::split_paths(&path).map(|folder| folder.join("yosys")).find(|file| file.exists());
    std::fs::create_dir(project.path("bin")).unwrap();
    std::os::unix::fs::symlink(yosys.unwrap(), project.path("bin/yosys")).unwrap();
    let only_yosys = project.path("bin").display().to_string();
    split(&only_yosys).exits(0);
    project.edit("design/stage.v", "+ ADD", "- ADD");
    split(&only_yosys).fails(3, &["cannot run yosys-abc"]);
}

#[test]
fn a_rom_whose_file_name_is_computed_is_proved_for_any_contents() {
    for load in [
        "reg [71:0] name; initial begin $sformat(name, \"coef%0d.txt\", 3); $readmemh(name, rom); end",
        "string name; initial begin name = $sformatf(\"coef%0d.txt\", 3); $readmemh(name, rom); end",
        "localparam string NAME = $sformatf(\"coef%0d.txt\", 3); initial $readmemh(NAME, rom);",
    ] {
        let project = Project::sandwich("middles/two_stages.v");
        project.edit("design/sandwich.v", "stage #(.ADD(1)) head", "looks_up head");
        project.write_words("design/coef3.txt", &[0, 1, 0, 0]);
        project.write(
            "design/looks_up.sv",
            format!(
                "module looks_up (input clk, rst, input [15:0] in_data, input in_valid, output in_ready,
                     output [15:0] out_data, output out_valid, input out_ready);
                 reg [15:0] rom[0:3], now;
                 {load}
                 always @(posedge clk) now <= now + 16'd1;
                 assign {{out_data, out_valid, in_ready}} = {{rom[in_data[1:0]], in_valid, out_ready}};
                 endmodule"
            ),
        );
        project.configure(&["place: {head: f1, middle: f0}"]);
        assert_eq!(project.splits("").cut("head.out")["basis"], "proved", "{load}");
        project.edit("design/looks_up.sv", "{rom[in_data[1:0]],", "{rom[in_data[1:0]] & now,");
        project.split("").fails(3, &["safe: [head]"]);
    }
}

#[test]
fn a_design_that_fits_nowhere_is_told_so_before_it_is_asked_for_a_basis() {
    let project = Project::sandwich("middles/merge_by_arrival.v");
    project.configure(&["place: {middle.merge: f1}", "resources: {stage: {dsp: 9000}}"]);
    project.split("").fails(3, &["9000 DSP"]);
}
