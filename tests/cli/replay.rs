//! The comparison as a recording and one job for each FPGA, by hand and through the output folder's Makefile.

use std::process::Command;

use crate::support::{Project, Run, snapshot};

const KERF: &str = env!("CARGO_BIN_EXE_kerf");

/// Runs make in the output folder. `launch` is a shell script that gets each job's FPGA, and then its command.
fn make(project: &Project, launch: &str, arguments: &[&str]) -> Run {
    project.write("launch", launch);
    let mut command = Command::new("make");
    command.current_dir(project.path("out")).env_remove("MAKEFLAGS").env("KERF_CACHE", "off");
    command.args(["-k", &format!("KERF='{KERF}'"), "LAUNCH=sh ../launch $(FPGA)"]);
    Run::of(command.args(arguments))
}

/// Each job that `make replay-all` starts with these flags for the recording, and its exit code.
fn jobs(project: &Project, flags: &str) -> Vec<String> {
    project.write("jobs", "");
    let launch = r#"name=$1; shift; "$@"; code=$?; echo "$name $code" >> ../jobs; exit $code"#;
    let run = make(project, launch, &["-j3", "replay-all", &format!("RECORD=--simulator icarus {flags}")]);
    let mut jobs = Vec::from_iter(project.read("jobs").lines().map(str::to_owned));
    run.exits(if jobs.iter().all(|job| job.ends_with(" 0")) { 0 } else { 2 });
    jobs.sort();
    jobs
}

/// Splits and records, and then each FPGA must give the recorded words.
#[track_caller]
fn passes(project: &Project, flags: &str) {
    let report = project.splits(flags);
    project.kerf("record out --simulator icarus").exits(0);
    for fpga in crate::support::list(&report.0["fpgas"]) {
        project
            .kerf(&format!("replay out {}", fpga["name"].as_str().unwrap()))
            .exits(0)
            .says("gives the recorded words");
    }
}

/// With `old` replaced in `file` of `fpga`, its job must fail and say all of `texts`.
#[track_caller]
fn catches(project: &Project, fpga: &str, file: &str, [old, new]: [&str; 2], texts: &[&str]) {
    let path = format!("out/fpga/{fpga}/{file}");
    let before = project.read(&path);
    project.edit(&path, old, new);
    project.kerf(&format!("replay out {fpga}")).fails(1, texts);
    project.write(&path, before);
}

/// A stage that adds what its ROM holds.
const ADDER: &str = r#"module adder(input clk, rst, input [7:0] in_data, input in_valid, output in_ready,
                 output reg [7:0] out_data, output reg out_valid, input out_ready);
        reg [7:0] rom [0:1];
        initial $readmemh("it's $a rom.hex", rom);
        assign in_ready = !out_valid || out_ready;
        always @(posedge clk) begin
            if (in_ready) out_data <= in_data + rom[in_data[0]];
            if (in_ready) out_valid <= in_valid;
            if (rst) out_valid <= 0;
        end
    endmodule"#;

/// Three of those in a row, on `place`.
fn adders(keys: &str) -> Project {
    let project = Project::of_text(
        "module top(input clk, rst, input [7:0] in_data, input in_valid, output in_ready,
                    output [7:0] out_data, output out_valid, input out_ready);
            wire [7:0] x, y;
            wire x_valid, x_ready, y_valid, y_ready;
            adder a (clk, rst, in_data, in_valid, in_ready, x, x_valid, x_ready);
            adder b (clk, rst, x, x_valid, x_ready, y, y_valid, y_ready);
            adder c (clk, rst, y, y_valid, y_ready, out_data, out_valid, out_ready);
        endmodule",
    );
    project.write("design/adder.v", ADDER);
    project.write("design/it's $a rom.hex", "3\n5\n");
    project.configure(&[keys, "stimulus: {words: 60, patience: 100}"]);
    project
}

const THERE_AND_BACK: &str = "place: {a: f0, b: f1, c: f0}";

#[test]
fn make_runs_a_job_for_each_fpga_and_again_only_for_one_that_has_changed() {
    let project = adders("place: {a: f0, b: f1, c: f2}");
    project.splits("");
    let before = snapshot(&project.path("out"));
    assert_eq!(jobs(&project, ""), ["f0 0", "f1 0", "f2 0", "recording 0"]);
    let mut after = snapshot(&project.path("out"));
    after.retain(|path, _| !path.starts_with("sim/replay"));
    assert!(after == before, "a job wrote outside sim/replay");
    assert!(project.read("out/sim/replay/fpga/f2/passed.txt").contains("60 on the cuts"));

    project.splits("");
    project.edit("out/fpga/f1/vendor/pins.xdc", "#", "##");
    assert!(jobs(&project, "").is_empty());

    // All three have this module and this ROM, each in a copy of its own.
    project.edit("out/fpga/f1/src/adder.v", "in_data + rom", "in_data - rom");
    assert_eq!(jobs(&project, ""), ["f1 1"]);
    assert!(!project.path("out/sim/replay/fpga/f1/passed.txt").exists());
    project.write("out/fpga/f2/it's $a rom.hex", "3\n6\n");
    project.edit("out/fpga/f1/src/adder.v", "in_data - rom", "in_data + rom");
    assert_eq!(jobs(&project, ""), ["f1 0", "f2 1"]);
}

#[test]
fn other_stimulus_is_recorded_again_and_jobs_run_side_by_side() {
    let project = adders(THERE_AND_BACK);
    project.splits("--board pair");
    project
        .write("more/kerf.yaml", "format: 1\nstimulus: {patience: 100, ports: {in: {file: my words.hex}}}");
    let record = |flags: &str| {
        let run = make(
            &project,
            r#"shift; "$@""#,
            &["record-words", &format!("RECORD=--simulator icarus {flags}")],
        );
        run.exits(0).stdout.split("Recorded ").nth(1).map(|rest| rest.split(' ').next().unwrap().to_owned())
    };
    assert_eq!(record("--words 7").as_deref(), Some("7"));
    for words in [3, 5] {
        project.write_words("more/my words.hex", &Vec::from_iter(0..words));
        assert_eq!(record("--stimulus ../more/kerf.yaml"), Some(words.to_string()));
    }
    assert_eq!(record("--stimulus ../more/kerf.yaml"), None);

    // Neither job goes on before the other has begun.
    let meet = r#"touch ../began-$1; shift
        for _ in $(seq 600); do [ -e ../began-f0 ] && [ -e ../began-f1 ] && exec "$@"; sleep 0.1; done; exit 9"#;
    let flags = "RECORD=--simulator icarus --stimulus ../more/kerf.yaml";
    make(&project, meet, &["-j2", "replay-all", flags]).exits(0).says("f0 gives").says("f1 gives");
    project.edit("out/fpga/f1/src/adder.v", "module", " module");
    make(&project, "true", &["replay-on-f1", flags]).fails(2, &["Does LAUNCH wait"]);
}

#[test]
fn a_wrong_a_lost_and_an_extra_word_and_a_fault_that_needs_stalls_are_each_caught() {
    let project = adders(THERE_AND_BACK);
    passes(&project, "--board pair");
    let in_adder = |fpga, edit, texts| catches(&project, fpga, "src/adder.v", edit, texts);
    in_adder("f0", ["in_data + rom", "in_data - rom"], &["f0 does not", "at full rate", "differs at word 0"]);
    let counted =
        "reg [7:0] seen = 0; always @(posedge clk) if (in_valid && in_ready || seen == 60) seen <= seen + 1;";
    let edits =
        ["&& seen != 59", "|| seen == 60"].map(|term| format!("if (in_ready) out_valid <= in_valid {term};"));
    project.edit("out/fpga/f1/src/adder.v", "assign", &format!("{counted} assign"));
    in_adder(
        "f1",
        ["if (in_ready) out_valid <= in_valid;", &edits[0]],
        &["it hangs", "gave 59 of its 60 words"],
    );
    in_adder("f1", ["if (in_ready) out_valid <= in_valid;", &edits[1]], &["gives 61 words, and 60 unsplit"]);
    in_adder("f1", ["!out_valid || out_ready", "1"], &["under random stalls"]);
    // The stand-ins keep Kerf's own cells, so a fault cannot cancel out.
    catches(
        &project,
        "f1",
        "kerf/kerf_endpoint.v",
        [".PLAN(PLAN)", ".PLAN(~PLAN)"],
        &["the links never come up"],
    );
}

#[test]
fn what_cannot_be_replayed_is_refused_with_its_cause() {
    let project = adders(THERE_AND_BACK);
    project.splits("--board pair");
    project.kerf("replay out f1").fails(2, &["holds no recording", "kerf record"]);
    project.kerf("record out --simulator icarus").exits(0);
    project.kerf("replay out ../f1").fails(2, &["no FPGA ../f1", "f0, f1"]);
    project.edit("out/fpga/f1/src/adder.v", "assign", "asign asign");
    project.kerf("replay out f1").fails(4, &["cannot compile the FPGA", "fpga/f1/src/adder.v"]);
    project.write("design/it's $a rom.hex", "3\n7\n");
    project.splits("--board pair");
    project.kerf("replay out f1").fails(2, &["recorded for another"]);
    project.kerf("record out --simulator icarus").exits(0);
    project.write("out/sim/replay/recording/cut0", "");
    project.kerf("replay out f1").fails(2, &["is damaged"]);

    project.configure(&[THERE_AND_BACK, "order_free: [out]"]);
    project.splits("--board pair");
    project.kerf("record out").fails(4, &["one FPGA at a time", "order_free"]);

    let project = Project::example("cordic");
    project.splits("--fpgas 2");
    project.kerf("record out").fails(4, &["one FPGA at a time", "exact cuts", "kerf simulate"]);
    project.kerf("replay out f1").fails(4, &["exact cuts"]);
}

#[test]
fn a_cut_whose_words_depend_on_timing_is_refused() {
    let project = adders(THERE_AND_BACK);
    project.edit("design/adder.v", "in_data + rom[in_data[0]];", "{age, in_data[3:0]};");
    project.edit(
        "design/adder.v",
        "assign",
        "reg [3:0] age = 0; always @(posedge clk) age <= age + 1; assign",
    );
    project.edit("design/top.v", "y_ready, out_data,", "y_ready, z,");
    project.edit("design/top.v", "x, y;", "x, y, z; assign out_data = z[3:0];");
    project.configure(&[THERE_AND_BACK, "safe: [a, b, c]", "stimulus: {words: 300, patience: 100}"]);
    project.splits("--board pair");
    project
        .kerf("record out --simulator icarus")
        .fails(4, &["on the cut", "changes when the unsplit design's ports stall"]);
}

#[test]
fn stripes_and_a_port_on_another_fpga_are_replayed() {
    let project = adders("place: {a: f0, b: f1, c: f1}\nports: {out: f1}");
    let cuts = project.splits("--board pair").0["cuts"].clone();
    let mut plan = project.plan();
    plan.stripe(cuts[0]["channel"].as_str().unwrap(), &[(&["f0", "f1"], 2), (&["f0", "f1"], 1)]);
    project.write("striped.yaml", plan.to_yaml());
    passes(&project, "--board pair --plan striped.yaml");
    catches(&project, "f1", "top_f1.v", ["12'h010", "12'h001"], &["out differs at word"]);
    catches(&project, "f0", "top_f0.v", ["12'h010", "12'h001"], &["stripe0", "differs at word"]);
}

#[test]
fn starts_dones_confirmations_and_fences_are_replayed() {
    let project = Project::of(&["tops/called.v", "cells/worker.v", "cells/stage.v", "cells/fifo.v"]);
    project.define("design/called.v", "MEMORY");
    project.configure(&["top: called", "place: {work: f1}", "stimulus: {starts: 3}"]);
    passes(&project, "--board pair");
    let never = ["confirm || confirm_valid && !confirm_ready", "1'b0"];
    catches(&project, "f1", "kerf/kerf_confirm_sink.v", never, &["it hangs", "confirm gave 0 of its 3"]);
    catches(&project, "f0", "kerf/kerf_fence.v", ["delivered + 1'b1", "delivered"], &["it hangs"]);
}

#[test]
fn a_register_file_is_replayed_on_the_host_and_refused_behind_a_cut() {
    let project = Project::of(&["conventions/tasks.v", "cells/fifo.v"]);
    project.configure(&["place: {relay: f1, a: f0, scale: f1}", "stimulus: {starts: 2}"]);
    passes(&project, "--board pair");
    project.configure(&["place: {control: f1, relay: f0, scale: f0}", "stimulus: {starts: 2}"]);
    project.splits("--board pair");
    project.kerf("record out --simulator icarus").fails(4, &["control.r", "polls"]);
}

#[test]
fn ping_pong_buffers_are_replayed_with_their_stale_words() {
    let project = Project::sandwich("conventions/ping_pong.v");
    project
        .configure(&["place: {middle.fill: f0, middle.drain: f1}", "stimulus: {words: 105, patience: 200}"]);
    passes(&project, "--board pair");
    catches(
        &project,
        "f0",
        "src/ping_pong.v",
        ["row != 2 || !fills[1]", "1"],
        &["banks.bank differs at word 44"],
    );
}

#[test]
fn almost_full_streams_are_replayed() {
    let project = Project::of(&["conventions/almost_full.v"]);
    project.configure(&["place: {a: f0, b: f1, c: f0}", "stimulus: {words: 150, patience: 300}"]);
    passes(&project, "--board pair");
}
