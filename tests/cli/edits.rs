//! Edits, links and the user's own files in an output folder.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::process::Command;

use crate::support::{Graph, Project, Run, snapshot};

fn split_in_four() -> Project {
    let project = Project::graph(&Graph::chain(4, 8));
    project.configure(&["stimulus: {words: 8}"]);
    project.splits("--fpgas 4");
    project
}

/// Adds a line to a file, and returns its new text.
fn append(project: &Project, path: &str, line: &str) -> String {
    let text = project.read(path) + line + "\n";
    project.write(path, &text);
    text
}

#[test]
fn edited_files_are_moved_aside_whether_they_are_replaced_or_stale() {
    let project = split_in_four();
    let names = ["fpga/f1/top_f1.v", "fpga/f3/top_f3.v", "plan.yaml"];
    let texts = names.map(|name| append(&project, &format!("out/{name}"), "mine"));
    project.split("--fpgas 2 -q").fails(0, &["out/edited-1", names[1], "--plan out/edited-1/plan.yaml"]);
    assert_eq!(names.map(|name| project.read(&format!("out/edited-1/{name}"))), texts);
    assert_eq!(snapshot(&project.path("out/edited-1")).len(), 3);
    assert!(!project.read("out/fpga/f1/top_f1.v").contains("mine"));
    Run::of(Command::new("sha256sum").args(["-c", ".kerf-files"]).current_dir(project.path("out"))).exits(0);

    assert_eq!(project.split("--fpgas 4 -q").exits(0).stderr, "");
    let again = append(&project, "out/plan.yaml", "# again");
    project.split("--fpgas 4").fails(0, &["out/edited-2"]);
    assert_eq!([1, 2].map(|run| project.read(&format!("out/edited-{run}/plan.yaml"))), [&*texts[2], &again]);
}

#[test]
fn a_plan_that_was_followed_in_place_is_still_an_edit() {
    let project = split_in_four();
    let plan = append(&project, "out/plan.yaml", "# mine");
    project.splits("--plan out/plan.yaml");
    assert!(project.read("out/plan.yaml") == plan && !project.path("out/edited-1").exists());
    project.splits("--fpgas 4");
    assert_eq!(project.read("out/edited-1/plan.yaml"), plan);
}

#[test]
fn every_command_that_writes_keeps_edits() {
    let project = split_in_four();
    project.splits("--board pair --fpgas 2");
    project.write("tiny.yaml", "format: 1\nfpgas: [{name: f0, resources: {lut: 2, ff: 2}}]\n");
    for (number, (command, code, file)) in (1..).zip([
        ("host out", 0, "host/kerf.h"),
        ("simulate out --simulator icarus", 0, "sim/split/out_r.hex"),
        ("simulate out --simulator icarus --latency 1us", 0, "sim/sweep.csv"),
        ("split design --out out --sim none --board tiny.yaml", 3, "no-fit/report.html"),
    ]) {
        project.kerf(command).exits(code);
        let text = append(&project, &format!("out/{file}"), "mine");
        project.kerf(command).fails(code, &[file]);
        assert_eq!(project.read(&format!("out/edited-{number}/{file}")), text);
    }

    let cluster = Project::of(&["released/cluster/offset.v"]);
    let pes = "pes: {a: {design: ., set: {amount: 1}}}\nroutes: {r: {through: [a]}}";
    cluster.write("design/cluster.yaml", format!("format: 1\nhosts: {{host: f0}}\n{pes}\n"));
    cluster.kerf("cluster design --out out").exits(0);
    let text = append(&cluster, "out/cluster.json", "mine");
    cluster.kerf("cluster design --out out").fails(0, &["cluster.json"]);
    assert_eq!(cluster.read("out/edited-1/cluster.json"), text);
}

#[test]
fn without_hashes_all_that_changes_is_kept() {
    let project = split_in_four();
    let list = project.read("out/.kerf-files");
    let names = list.lines().map(|line| format!("{}\n", line.rsplit("  ").next().unwrap()));
    project.write("out/.kerf-files", String::from_iter(names));
    let pins = append(&project, "out/fpga/f1/vendor/core.xdc", "# mine");
    // This rewrites the list, and must not take the edit for Kerf's own text.
    project.kerf("host out").exits(0);
    project.splits("--fpgas 4");
    assert_eq!(Vec::from_iter(snapshot(&project.path("out/edited-1")).into_values()), [pins.as_bytes()]);
}

#[test]
fn nothing_is_written_or_removed_through_a_linked_folder() {
    for folder in ["fpga", "fpga/f1", "fpga/f1/src", "system", "fpga/f3"] {
        let project = split_in_four();
        fs::rename(project.path(&format!("out/{folder}")), project.path("elsewhere")).unwrap();
        symlink(project.path("elsewhere"), project.path(&format!("out/{folder}"))).unwrap();
        let before = snapshot(&project.path("elsewhere"));
        let run = project.split("--board pair --fpgas 2");
        match folder {
            "fpga/f3" => run.exits(0),
            _ => run.fails(2, &[&format!("out/{folder} is in the way"), "link"]),
        };
        assert!(snapshot(&project.path("elsewhere")) == before, "through {folder}");
    }
}

#[test]
fn a_linked_file_is_replaced_and_what_it_led_to_stays() {
    let project = split_in_four();
    let before = snapshot(&project.path("design"));
    for (name, source) in [("fpga/f0/top_f0.v", "top.v"), ("plan.yaml", "node_a.v"), ("Makefile", "absent")] {
        let (link, source) =
            (project.path(&format!("out/{name}")), project.path(&format!("design/{source}")));
        fs::remove_file(&link).unwrap();
        if name == "plan.yaml" { fs::hard_link(source, link) } else { symlink(source, link) }.unwrap();
    }
    fs::hard_link(project.path("out/report.json"), project.path("backup.json")).unwrap();
    let report = project.read("backup.json");

    symlink("out", project.path("link")).unwrap();
    project.kerf("split design --out link --sim none --fpgas 2").exits(0);
    assert!(snapshot(&project.path("design")) == before);
    assert!(project.read("backup.json") == report && project.read("out/report.json") != report);
    assert!(project.path("link").is_symlink() && project.path("out/edited-1/Makefile").is_symlink());
}

#[test]
fn the_folder_and_the_users_files_in_it_stay_the_same_ones() {
    let project = split_in_four();
    project.write("out/fpga/f1/vendor/build/f1.bit", "hours of work");
    fs::create_dir(project.path("out/empty")).unwrap();
    symlink("../design", project.path("out/sources")).unwrap();
    fs::set_permissions(project.path("out"), fs::Permissions::from_mode(0o750)).unwrap();
    let identities = || {
        ["", "fpga/f1/vendor/build", "fpga/f1/vendor/build/f1.bit", "empty", "sources"].map(|name| {
            let found = project.path(&format!("out/{name}")).symlink_metadata().unwrap();
            (found.ino(), found.mode(), found.is_file().then(|| (found.nlink(), found.mtime_nsec())))
        })
    };
    let before = identities();
    Run::of(project.command("split ../design --out . --sim none --fpgas 2").current_dir(project.path("out")))
        .exits(0);
    assert_eq!(identities(), before);
    assert_eq!(project.report().0["fpgas"].as_array().unwrap().len(), 2);
    assert_eq!(project.path("").read_dir().unwrap().count(), 2, "something is left beside the folder");
}

#[test]
fn a_design_that_kerf_wrote_is_not_split_over_itself() {
    let project = split_in_four();
    let before = snapshot(&project.path("out"));
    project.kerf("split out/fpga/f1/src --out out --sim none").fails(2, &["holds the design's own sources"]);
    assert!(snapshot(&project.path("out")) == before);
}

#[test]
fn a_replaced_file_keeps_its_permissions() {
    let project = Project::graph(&Graph::chain(2, 8));
    project.write("graph.hgr", "");
    fs::set_permissions(project.path("graph.hgr"), fs::Permissions::from_mode(0o600)).unwrap();
    project.kerf("inspect design --hgr graph.hgr").exits(0);
    let found = project.path("graph.hgr").metadata().unwrap();
    assert!(found.len() > 0 && found.mode() & 0o777 == 0o600);
}

#[test]
fn a_hypergraph_replaces_no_header_or_data_file() {
    let project = Project::of(&["released/design/top.v", "released/design/headers/step.vh"]);
    project.write("design/ROM.DAT", "00\n");
    project.write("graph.hgr", "1 2\n1 2\n");
    symlink("design/step.vh", project.path("link")).unwrap();
    let before = snapshot(&project.path("design"));
    for file in ["design/step.vh", "design/ROM.DAT", "link"] {
        project.kerf(&format!("inspect design -D SECOND=1 --hgr {file}")).fails(2, &[file, "name another"]);
        project.kerf(&format!("hypergraph graph.hgr -k 2 --out {file}")).fails(2, &[file, "name another"]);
    }
    assert!(snapshot(&project.path("design")) == before);
}
