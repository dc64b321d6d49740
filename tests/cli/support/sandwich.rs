//! The sandwich with its middle on two FPGAs, for tests that change how it is written and check what it computes.

use super::{Project, reference};

/// `middle.a` is on f0 with the head, and `middle.b` on f1 with the tail. `keys` go into `kerf.yaml` too.
pub fn spread(keys: &[&str]) -> Project {
    let project = Project::sandwich("middles/two_stages.v");
    project.write_words("design/input.txt", &reference::words(12, 16));
    configure(&project, keys);
    project
}

pub fn configure(project: &Project, keys: &[&str]) {
    let own = [
        "place: {head: f0, middle.a: f0, middle.b: f1, tail: f1}",
        "stimulus: {ports: {in_r: {file: input.txt, format: hex}}}",
    ];
    project.configure(&[&own, keys].concat());
}

/// Makes `middle.b` an instance of a module `own` in `own.sv`, which has `items` and adds `sum` in place of 20.
pub fn with_own_stage(project: &Project, items: &str, sum: &str) {
    let stage = super::fixture("cells/stage.v").replace("module stage", "module own");
    let stage = stage.replace("    assign in_ready", &format!("{items}\n    assign in_ready"));
    project.write("design/own.sv", stage.replace("+ ADD;", &format!("+ {sum};")));
    let middle = project.read("design/two_stages.v");
    project.write("design/two_stages.v", middle.replace("stage #(20)", "own #(20)"));
}

/// In all runs of the last comparison, the middle's stages added `adds`.
#[track_caller]
pub fn assert_adds(project: &Project, adds: [u16; 2]) {
    let expected = reference::sandwich(&reference::words(12, 16), |word| reference::stages(word, &adds));
    assert_eq!(project.output("out_r"), expected);
}
