//! A kill or a full disk while Kerf writes. `fixtures/mishap.c` brings them about at a chosen step.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{Graph, Project, Run, fixture, snapshot};

const SPLIT: &str = "split design --out work/out --sim none --fpgas 2 -q";

type Files = BTreeMap<PathBuf, Vec<u8>>;

fn project() -> Project {
    let project = Project::graph(&Graph::chain(2, 8));
    project.write("mishap.c", fixture("mishap.c"));
    let mut compile = Command::new("cc");
    Run::of(compile.args(["-shared", "-fPIC", "-o", "mishap.so", "mishap.c"]).current_dir(project.path("")))
        .exits(0);
    fs::create_dir(project.path("tmp")).unwrap();
    project
}

fn command(project: &Project, arguments: &str, mishaps: &[(&str, &str)]) -> Command {
    let mut command = project.command(arguments);
    command.env("LD_PRELOAD", project.path("mishap.so")).env("TMPDIR", project.path("tmp"));
    command.envs(mishaps.iter().copied());
    command
}

/// A folder with an edit and a bitstream in it, before and after a split of a changed design.
fn old_and_new(project: &Project) -> [Files; 2] {
    project.kerf(SPLIT).exits(0);
    project.write("work/out/cables.txt", "mine");
    project.write("work/out/fpga/f1/vendor/build/f1.bit", "hours of work");
    project.copy_in(&project.path("work/out"), "old");
    project.edit("design/node_b.v", "endmodule", "// Another line.\nendmodule");
    project.configure(&["clock: 90 MHz"]);
    project.kerf(SPLIT).exits(0);
    ["old", "work/out"].map(|folder| snapshot(&project.path(folder)))
}

/// Runs the split on the old folder with `mishap` at each rename in turn, and calls `check` after each that it spoils.
fn at_every_step(project: &Project, mishap: &str, others: &[(&str, &str)], check: impl Fn(Files)) {
    for step in 1.. {
        fs::remove_dir_all(project.path("work")).unwrap();
        project.copy_in(&project.path("old"), "work/out");
        let mut run = command(project, SPLIT, others);
        if run.env(mishap, step.to_string()).output().unwrap().status.success() {
            // A failure of the first rename, that of the stand-in, only makes Kerf do without one.
            if step > 1 {
                return assert!(step > 10, "only {step} steps");
            }
        } else {
            check(snapshot(&project.path("work/out")));
        }
    }
}

#[track_caller]
fn assert_next_run_clears_up(project: &Project, new: &Files) {
    Run::of(&mut command(project, SPLIT, &[])).exits(0);
    // The killed run may have made `edited-1`, and put nothing in it yet.
    fs::rename(project.path("work/out/edited-2"), project.path("work/out/edited-1")).ok();
    let after = snapshot(&project.path("work/out"));
    assert!(after == *new, "{:?}", Vec::from_iter(after.keys().filter(|name| !new.contains_key(*name))));
    assert_eq!(["work", "tmp"].map(|folder| project.path(folder).read_dir().unwrap().count()), [1, 0]);
}

#[test]
fn a_kill_at_any_step_leaves_the_old_folder_or_the_new() {
    let project = project();
    let [old, new] = old_and_new(&project);
    at_every_step(&project, "KILL_AT", &[], |left| {
        assert!(left == old || left == new);
        let scratch = project.path("tmp").read_dir().unwrap().next().unwrap().unwrap();
        assert_eq!(scratch.metadata().unwrap().mode() & 0o077, 0, "others can read the design");
        assert_next_run_clears_up(&project, &new);
    });
}

#[test]
fn without_hard_links_a_half_written_folder_is_not_used() {
    let project = project();
    let [old, new] = old_and_new(&project);
    at_every_step(&project, "KILL_AT", &[("NO_LINKS", "1")], |mut left| {
        left.retain(|name, _| !name.to_string_lossy().starts_with(".kerf-new"));
        if left != old && left != new {
            let make = Run::of(Command::new("make").arg("-nC").arg(project.path("work/out")));
            make.exits(2);
            project.kerf("simulate work/out").fails(2, &["was killed"]);
        }
        assert_next_run_clears_up(&project, &new);
    });
}

#[test]
fn a_full_disk_at_any_step_leaves_the_old_folder() {
    let project = project();
    let [old, _] = old_and_new(&project);
    for others in [&[][..], &[("NO_LINKS", "1")]] {
        at_every_step(&project, "FAIL_AT", others, |left| {
            assert!(left == old && !project.path("work/out/edited-1").exists());
            assert_eq!(project.path("work").read_dir().unwrap().count(), 1);
        });
    }
}

#[test]
fn no_command_leaves_half_a_file_on_a_full_disk() {
    let project = project();
    project.kerf(SPLIT).exits(0);
    project.copy_in(&project.path("design"), "work/design");
    project.write("work/graph.hgr", "1 2\n1 2\n");
    project.write("work/result", "earlier");
    let before = snapshot(&project.path("work"));
    for arguments in [
        "split design --out work/out --sim none",
        "host work/out",
        "init work/design",
        "example chain work/chain",
        "inspect design --hgr work/result",
        "hypergraph work/graph.hgr -k 2 --out work/result",
    ] {
        let full = project.path("work").canonicalize().unwrap();
        Run::of(&mut command(&project, arguments, &[("FULL", full.to_str().unwrap())]))
            .fails(2, &["No space"]);
        assert!(snapshot(&project.path("work")) == before, "after {arguments}");
    }
}

#[test]
fn a_file_that_is_put_into_the_folder_meanwhile_stays() {
    let project = project();
    project.kerf(SPLIT).exits(0);
    project.configure(&["clock: 90 MHz"]);
    Run::of(&mut command(&project, SPLIT, &[("INTRUDER", "work/out/fpga/log.txt")])).exits(0);
    assert!(snapshot(&project.path("work/out")).contains_key(Path::new("fpga/log.txt")));
}
