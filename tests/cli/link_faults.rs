//! `kerf simulate` on links that misbehave, and on FPGAs that do not belong together.

use crate::support::{Graph, Project, number, snapshot};

fn split(flags: &str, stimulus: &str) -> Project {
    let project = Project::graph(&Graph::chain(4, 32));
    project.configure(&[&format!("stimulus: {{{stimulus}}}")]);
    project.splits(flags);
    project
}

#[test]
fn a_split_stays_equal_under_every_fault_and_the_report_counts_them() {
    let project = split("--board pair --fpgas 2", "words: 1200");
    let flags = "--bit-errors 2e-5 --error-burst 9 --beat-loss 1e-3 --drop-every 10us --drop-for 0.5us \
                 --late-start 30us --ppm 100 --8b10b";
    project.kerf(&format!("simulate out --simulator icarus {flags}")).exits(0).says("the bridges met");
    let report = project.report();
    report.assert_equal();
    let faults = &report.0["simulation"]["faults"];
    assert_eq!(faults["flags"], flags);
    assert!(["errors", "replays", "drops"].iter().all(|key| number(&faults[key]) > 0.0), "{faults}");
}

#[test]
fn fault_flags_that_make_no_sense_are_named() {
    let project = Project::empty();
    for (flags, message) in [
        ("--bit-errors 0.5", "0 to 0.0001"),
        ("--bit-errors nan", "0 to 0.0001"),
        ("--ppm -100", "0 to 1000"),
        ("--drop-every 50", "no unit"),
        ("--drop-for 1us", "--drop-every"),
        ("--error-burst 8", "--bit-errors"),
    ] {
        project.kerf(&format!("simulate out {flags}")).fails(2, &[message]);
    }
}

#[test]
fn swapped_cables_are_named_and_no_word_moves() {
    let project = split("--fpgas 4", "patience: 100");
    let path = "out/system/top_split.v";
    let swapped = project
        .read(path)
        .lines()
        .map(|line| match line {
            _ if !line.contains(".kerf_link") => format!("{line}\n"),
            _ if line.contains("link0_at_f0") => line.replace("link0_at_f0", "link3_at_f0") + "\n",
            _ => line.replace("link3_at_f0", "link0_at_f0") + "\n",
        })
        .collect::<String>();
    project.write(path, swapped);
    let messages = [
        "the links never come up",
        "link 0 of f0 is plugged into link 3",
        "link 3 of f3 is plugged into link 0",
    ];
    project.kerf("simulate out --simulator icarus --words 20").fails(1, &messages);
    assert_eq!(project.output_of("split", "out_r"), [0; 0]);
}

#[test]
fn an_fpga_from_another_plan_is_named_and_no_word_moves() {
    let project = Project::graph(&Graph::chain(4, 32));
    // Streams of the same widths and depths cross the link both times, and the mix would do `c` twice.
    let remote = ["{a: f0, b: f1, c: f1, d: f0}", "{a: f0, b: f1, c: f0, d: f0}"].map(|place| {
        project.configure(&[&format!("place: {place}"), "stimulus: {patience: 100}"]);
        project.splits("--board pair");
        snapshot(&project.path("out/fpga/f1"))
    });
    for (file, bytes) in &remote[0] {
        project.write(&format!("out/fpga/f1/{}", file.display()), bytes);
    }
    // The test bench reaches into the cells by their names.
    let top = project.read("out/fpga/f1/top_f1.v");
    project.write("out/fpga/f1/top_f1.v", top.replace("kerf_c_out0", "kerf_b_out0"));
    let messages = ["the links never come up", "link 0 of f0 reaches an FPGA from another plan"];
    project.kerf("simulate out --simulator icarus --words 20").fails(1, &messages);
    assert_eq!(project.output_of("split", "out_r"), [0; 0]);
}
