//! The designs in `designs/` split, compute what they say, and give folders that stand alone.

use std::collections::BTreeSet;
use std::process::Command;

use crate::support::{Project, Run, reference};

const EXAMPLES: [&str; 3] = ["chain", "fork_join", "image_pipeline"];

#[test]
fn every_example_is_equal_on_two_and_on_four_fpgas() {
    for example in EXAMPLES {
        let project = Project::example(example);
        project.configure(&["stimulus: {starts: 2}"]);
        let design = project.inspect();
        for fpgas in [2, 4] {
            let report = project.splits_equal(&format!("--board ring4 --fpgas {fpgas}"));
            assert_eq!(report.working_fpgas(&design).len(), fpgas, "{example}");
            let distinct: BTreeSet<_> = project.output("out_r").into_iter().collect();
            assert!(distinct.len() > 50, "{example} gave only {} distinct words", distinct.len());
        }
    }
}

#[test]
fn image_pipeline_needs_two_of_its_small_fpgas() {
    let project = Project::example("image_pipeline");
    assert_eq!(project.splits("").working_fpgas(&project.inspect()).len(), 2);
    project.split("--fpgas 1").fails(3, &["DSP"]);
}

fn chain_frame(frame: &[u64]) -> Vec<u64> {
    let mut previous = 0;
    let filter = |&word: &u64| {
        let sample = (word as u32 ^ 1 << 31) as i32;
        let scaled = sample - (sample >> 2);
        let smoothed = (scaled >> 1) + (std::mem::replace(&mut previous, scaled) >> 1);
        u64::from(smoothed.clamp(-1 << 30, 1 << 30) as u32 ^ 1 << 31)
    };
    frame.iter().map(filter).collect()
}

#[test]
fn chain_matches_its_reference() {
    let project = Project::example("chain");
    let input = reference::words(2 * 256, 32);
    project.write_words("design/samples.hex", &input);
    project.configure(&["stimulus: {starts: 2, ports: {in_r: {file: samples.hex}}}"]);
    project.splits_equal("--fpgas 2");
    assert_eq!(project.output("out_r"), input.chunks(256).flat_map(chain_frame).collect::<Vec<_>>());
}

fn fork_join_frame(frame: &[u64], gain: u64) -> Vec<u64> {
    let curve = |sample: u64| (65535.0 * ((sample >> 10) as f64 / 63.0).sqrt()).round() as u64;
    let bent: Vec<_> = frame.iter().map(|&sample| curve(sample) / 2 + sample / 4).collect();
    let shaped = |index: usize| bent[index.saturating_sub(3)..=index].iter().sum::<u64>() / 4;
    frame.iter().enumerate().map(|(index, sample)| (sample * gain / 256 + shaped(index)) / 2).collect()
}

#[test]
fn fork_join_matches_its_reference_with_its_rom_and_its_scalar_off_the_host() {
    let project = Project::example("fork_join");
    let input = reference::words(3 * 128, 16);
    project.write_words("design/samples.hex", &input);
    project.configure(&[
        "safe: [entry_proc_U0]",
        "place: {entry_proc_U0: f1, shape_U0.lookup_U0: f1, shape_U0.average_U0: f0, mix_U0: f0}",
        "stimulus: {starts: 3, ports: {in_r: {file: samples.hex}, gain: {value: 201}}}",
    ]);
    assert_eq!(project.splits_equal("").cut("entry_proc_U0.start")["width"], 8);
    let expected: Vec<_> = input.chunks(128).flat_map(|frame| fork_join_frame(frame, 201)).collect();
    assert_eq!(project.output("out_r"), expected);
}

/// Splits an example and gives each FPGA's top module, with a copy of its folder in `fpga/` of a new project.
/// The design and the rest of the output are deleted by then, so no path can lead back to them.
fn copies_of_fpga_folders(example: &str, fpgas: usize) -> Vec<(String, Project)> {
    let project = Project::example(example);
    let report = project.splits(&format!("--board ring4 --fpgas {fpgas}"));
    assert!(report.fpga_names().len() >= fpgas);
    let copy = |fpga: &str| {
        let elsewhere = Project::empty();
        elsewhere.copy_in(&project.path(&format!("out/fpga/{fpga}")), "fpga");
        (format!("{example}_{fpga}"), elsewhere)
    };
    report.fpga_names().into_iter().map(copy).collect()
}

#[test]
fn every_fpga_folder_passes_lint_elsewhere() {
    for example in EXAMPLES {
        for (top, copy) in [2, 4].into_iter().flat_map(|fpgas| copies_of_fpga_folders(example, fpgas)) {
            let mut lint = Command::new("verilator");
            lint.args(["--lint-only", "-f", "files.f", "--top-module", &top]);
            Run::of(lint.current_dir(copy.path("fpga"))).exits(0);
        }
    }
}

fn assert_synthesizes_elsewhere(example: &str, steps: &str) {
    for (top, copy) in copies_of_fpga_folders(example, 2) {
        let sources = copy.read("fpga/files.f").replace("+incdir+", "-I").replace('\n', " ");
        let script = format!("read_verilog -defer {sources}; synth_xilinx -top {top} {steps}");
        Run::of(Command::new("yosys").args(["-q", "-p", &script]).current_dir(copy.path("fpga"))).exits(0);
    }
}

#[test]
fn an_example_with_a_data_file_synthesizes_elsewhere_as_far_as_coarse_cells() {
    assert_synthesizes_elsewhere("fork_join", "-run :map_dsp");
}

#[test]
#[ignore = "takes minutes"]
fn the_examples_synthesize_elsewhere() {
    EXAMPLES.into_iter().for_each(|example| assert_synthesizes_elsewhere(example, ""));
}
