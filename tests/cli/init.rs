//! `kerf init`.

use crate::support::Project;

#[test]
fn the_file_is_commented_and_changes_nothing_until_edited() {
    let project = Project::example("fork_join");
    let before = project.splits("--fpgas 2");
    project.kerf("init design").exits(0).says("kerf.yaml");

    let text = project.read("design/kerf.yaml");
    assert!(text.lines().any(|line| line.starts_with('#')), "{text}");
    for found in ["format: 1", "fork_join", "in_r"] {
        assert!(text.contains(found), "no {found:?} in:\n{text}");
    }
    assert_eq!(project.splits("--fpgas 2").0["cuts"], before.0["cuts"]);
}

#[test]
fn an_existing_file_is_never_overwritten() {
    let project = Project::example("image_pipeline");
    let before = project.read("design/kerf.yaml");
    project.kerf("init design").fails(2, &["kerf.yaml"]);
    assert_eq!(project.read("design/kerf.yaml"), before);
}

#[test]
fn a_kernel_is_offered_its_arguments_and_not_its_bus() {
    let project = Project::of(&["conventions/tasks.v", "cells/fifo.v"]);
    std::fs::remove_file(project.path("design/kerf.yaml")).unwrap();
    project.kerf("init design").exits(0);
    let text = project.read("design/kerf.yaml");
    assert!(text.contains("gain: {value") && !text.contains("s_axi_control_aw"), "{text}");
}
