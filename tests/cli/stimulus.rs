//! What the designs are fed, by `kerf split` and again by `kerf simulate`.

use std::fs;

use crate::support::{Graph, Project, reference};

fn design(stimulus: &str) -> Project {
    let project = Project::sandwich("middles/two_stages.v");
    project.configure(&["place: {middle.a: f1}", &format!("stimulus: {stimulus}")]);
    project
}

fn expected(input: &[u64]) -> Vec<u64> {
    reference::sandwich(input, reference::two_stages)
}

#[test]
fn files_are_read_as_hex_decimal_or_raw_binary() {
    let input = reference::words(30, 16);
    let hex: String = input.iter().map(|word| format!("{word:04X}\n")).collect();
    let decimal: String = input.iter().map(|word| format!("{word}\n")).collect();
    let binary: Vec<_> = input.iter().flat_map(|&word| (word as u16).to_le_bytes()).collect();
    for (file, format, bytes) in [
        ("input.hex", "", hex.as_bytes()),
        ("input.dec", "", decimal.as_bytes()),
        ("input.bin", "", &binary),
        ("input.txt", ", format: hex", hex.as_bytes()),
    ] {
        let project = design(&format!("{{ports: {{in_r: {{file: {file}{format}}}}}}}"));
        project.write(&format!("design/{file}"), bytes);
        project.splits_equal("");
        assert_eq!(project.output("out_r"), expected(&input), "{file}");
    }
}

#[test]
fn a_port_can_take_only_the_first_words_of_its_file() {
    let project = design("{ports: {in_r: {file: input.hex, words: 2}}}");
    project.write_words("design/input.hex", &[7, 8, 9]);
    project.splits_equal("");
    assert_eq!(project.output("out_r"), expected(&[7, 8]));
}

#[test]
fn mistakes_in_the_stimulus_are_named() {
    design("{ports: {in_x: {words: 4}}}").compare("").fails(2, &["in_x"]);

    let project = design("{ports: {in_r: {file: input.hex}}}");
    project.compare("").fails(2, &["input.hex"]);
    for unfit in ["12\nnot-a-word\n", "12\n10000\n"] {
        project.write("design/input.hex", unfit);
        project.compare("").fails(2, &["input.hex"]);
    }
}

#[test]
fn the_seed_decides_the_random_words() {
    let project = design("{words: 20}");
    project.splits_equal("--seed 1");
    let first = project.output("out_r");
    let simulate = |seed: u64| {
        project.kerf(&format!("simulate out --simulator icarus --seed {seed}")).exits(0);
        project.output("out_r")
    };
    assert_ne!(simulate(2), first);
    assert_eq!(simulate(1), first);
}

#[test]
fn simulate_takes_other_stimulus_and_needs_only_the_output_folder() {
    let project = design("{words: 20}");
    project.splits("");
    fs::remove_dir_all(project.path("design")).unwrap();

    project.kerf("simulate out --simulator icarus --words 7").exits(0);
    assert_eq!(project.output("out_r").len(), 7);

    project.write_words("other/input.hex", &[4, 5, 6]);
    project.write("other/kerf.yaml", "format: 1\nstimulus: {ports: {in_r: {file: input.hex}}}\n");
    project.kerf("simulate out --simulator icarus --stimulus other/kerf.yaml").exits(0);
    assert_eq!(project.output("out_r"), expected(&[4, 5, 6]));
}

#[test]
fn a_quick_design_is_started_often_and_a_slow_one_four_times_unless_told_otherwise() {
    let slow = Project::graph(&Graph::chain(2, 16).in_frames_of(800));
    slow.splits_equal("--fpgas 2");
    assert_eq!(slow.output("out_r").len(), 4 * 800);

    let quick = Project::graph(&Graph::chain(2, 16).in_frames_of(5));
    quick.splits_equal("--fpgas 2");
    let words = quick.output("out_r").len();
    assert!(words > 1000 && words.is_multiple_of(5), "{words} words");
    quick.kerf("simulate out --simulator icarus --starts 9").exits(0);
    assert_eq!(quick.output("out_r").len(), 9 * 5);
}
