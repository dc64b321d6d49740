//! The modules that Verilator compiles apart from the test bench.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::{Project, Run};

const PORTS: &str = "input clk, input rst, input [71:0] in_data, input in_valid, output in_ready,
                     output [71:0] out_data, output out_valid, input out_ready";

/// A stage that is large enough to be compiled apart. It thinks for 300 cycles before each fourth word, in which only a
/// counter changes, and its ready follows the next one's at once. `own` is what its ROM is called.
fn stage(name: &str, own: &str, table: &str) -> String {
    let padding = String::from_iter((0..900).map(|at| format!("localparam UNUSED_CONSTANT_{at} = {at};\n")));
    let sum = |at: usize| format!("sum{} <= (sum{at} ^ in_data[15:0]) * 3 + {own}[sum{at}[1:0]];\n", at + 1);
    let sums = String::from_iter((0..80).map(sum));
    let registers = Vec::from_iter((1..=80).map(|at| format!("sum{at} = 0"))).join(", ");
    format!(
        "module {name} ({PORTS});
            {padding}
            reg [15:0] {own}[0:3], sum0, {registers};
            reg [71:0] held = 0;
            reg [8:0] pause = 0;
            reg is_full = 0;
            initial begin #0 sum0 = 0; $readmemh(\"{table}\", {own}); end
            assign in_ready = pause == 0 && (!is_full || out_ready);
            assign out_valid = is_full, out_data = held;
            always @(posedge clk) begin
                if (out_ready || rst) is_full <= 0;
                if (pause != 0) pause <= pause - 1;
                if (in_valid && in_ready && !rst) begin
                    {sums}
                    sum0 <= sum0 + 1;
                    held <= {{in_data[7:0], in_data[71:8]}} + sum80 + 7;
                    is_full <= 1;
                    if (sum0[1:0] == 3) pause <= 300;
                end
            end
        endmodule\n"
    )
}

/// Three stages, of which the first two differ only in their names.
fn chain() -> Project {
    let ends = ["in", "a", "b", "out"];
    let instances = ["first", "second", "third"].iter().zip(ends.windows(2)).map(|(name, pair)| {
        let [from, to] = [pair[0], pair[1]].map(|end| format!("{end}_data, {end}_valid, {end}_ready"));
        format!("{name} {name} (clk, rst, {from}, {to});\n")
    });
    let project = Project::of_text(&format!(
        "module top ({PORTS});
            wire [71:0] a_data, b_data;
            wire a_valid, a_ready, b_valid, b_ready;
            {}
        endmodule",
        String::from_iter(instances)
    ));
    for (name, own, table) in
        [("first", "words", "one.hex"), ("second", "entries", "one.hex"), ("third", "words", "two.hex")]
    {
        project.write(&format!("design/{name}.v"), stage(name, own, table));
    }
    project.write_words("design/one.hex", &[1, 2, 3, 4]);
    project.write_words("design/two.hex", &[5, 6, 7, 8]);
    project.configure(&["place: {third: f1}", "safe: [first, second, third]", "stimulus: {words: 24}"]);
    project
}

/// Runs Kerf on a cache of its own. Returns how many modules and how many test benches Verilator compiled.
fn compiled(project: &Project, arguments: &str, code: i32) -> [usize; 2] {
    let (path, spy) = (std::env::var("PATH").unwrap(), project.path("bin/verilator"));
    if !spy.exists() {
        project.write(
            "bin/verilator",
            "#!/bin/sh\necho \"$@\" >>\"$CALLS\"\nPATH=${PATH#*:} exec verilator \"$@\"\n",
        );
        fs::set_permissions(&spy, fs::Permissions::from_mode(0o755)).unwrap();
    }
    project.write("calls", "");
    let mut command = project.command(&format!("{arguments} --simulator verilator"));
    command
        .env("PATH", format!("{}:{path}", project.path("bin").display()))
        .env("CALLS", project.path("calls"));
    Run::of(command.env("KERF_CACHE", project.path("cache"))).exits(code);
    ["--top-module kerf_shell", "--main"].map(|flag| project.read("calls").matches(flag).count())
}

/// The unsplit design's words and cycles, which must be those that Icarus gives.
fn checked_output(project: &Project) -> String {
    let run = |out: &str| {
        let report: serde_json::Value =
            serde_json::from_str(&project.read(&format!("{out}/report.json"))).unwrap();
        (project.read(&format!("{out}/sim/unsplit/out.hex")), report["simulation"]["unsplit"].clone())
    };
    project.kerf("split design --out icarus --simulator icarus --sim model").exits(0);
    assert_eq!(run("out"), run("icarus"));
    assert_eq!(project.read("out/sim/split/out.hex"), run("out").0);
    run("out").0
}

#[test]
fn a_module_is_compiled_once_for_both_designs_and_again_only_when_it_changes() {
    let (project, split) = (chain(), "split design --out out");
    assert_eq!(compiled(&project, split, 0), [2, 2]);
    let first = checked_output(&project);

    project.write_words("design/two.hex", &[5, 6, 7, 9]);
    assert_eq!(compiled(&project, split, 0), [0, 0]);
    let second = checked_output(&project);

    project.edit("design/third.v", "sum80 + 7", "sum80 + 8");
    assert_eq!(compiled(&project, split, 0), [1, 0]);
    assert!(first != second && second != checked_output(&project));

    // The original's code must not stand in for a module that has been edited on an FPGA.
    project.edit("out/fpga/f1/src/third.v", "pause <= 300", "held <= 0");
    assert_eq!(compiled(&project, "simulate out", 1), [0, 1]);
}

#[test]
fn a_module_with_more_than_its_ports_and_one_clock_edge_stays_in_the_test_bench() {
    let project = chain();
    project.edit("design/second.v", "is_full <= 1;", "is_full <= 1; if (pause != 0) $display(\"never\");");
    project.edit("design/third.v", "posedge clk", "posedge clk or posedge rst");
    project.edit(
        "design/third.v",
        "begin\n                if (out_ready",
        "if (rst) is_full <= 0; else begin if (out_ready",
    );
    project
        .write("design/first.v", stage("first", "words", "one.hex").replace("UNUSED", &"UNUSED".repeat(9)));
    assert_eq!(compiled(&project, "split design --out out", 0), [1, 2]);
    checked_output(&project);
}
