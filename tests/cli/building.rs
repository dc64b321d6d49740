//! The Makefile, what a second split rebuilds, and the files for Quartus.

use std::fs;
use std::process::Command;

use crate::support::vendor::mixed;
use crate::support::{Graph, Project, Run};

/// Builds with a launcher, and returns the FPGAs that went through it.
#[track_caller]
fn rebuilt(project: &Project) -> Vec<String> {
    project.write("launched", "");
    project.write("launch", "echo \"$2\" >>\"$1\"; shift 2; exec \"$@\"\n");
    let root = "../../../../..";
    project.make(&["-j2", &format!("LAUNCH=sh {root}/launch {root}/launched $(FPGA)")]).exits(0);
    let mut names: Vec<_> = project.read("launched").lines().map(str::to_owned).collect();
    names.sort_unstable();
    names
}

#[test]
fn a_second_split_rebuilds_only_the_fpgas_that_changed() {
    let project = Project::graph(&Graph::chain(4, 8));
    project.configure(&["place: {a: f0, b: f1, c: f2, d: f0}", "board: u55c-ring"]);
    project.splits("");
    assert_eq!(rebuilt(&project), ["f0", "f1", "f2"]);

    project.configure(&["board: u55c-ring"]);
    project.splits("--plan out/plan.yaml");
    project.make(&["--question"]).exits(0);

    project.edit("design/node_c.v", "endmodule", "// Another line.\nendmodule");
    project.splits("--plan out/plan.yaml");
    assert!(project.has_bitstream("f1") && project.has_bitstream("f2"));
    assert_eq!(rebuilt(&project), ["f2"]);

    project.write("out/fpga/f1/user/more.xdc", "");
    assert_eq!(rebuilt(&project), ["f1"]);
    fs::remove_file(project.path("out/fpga/f1/user/more.xdc")).unwrap();
    assert_eq!(rebuilt(&project), ["f1"]);

    project.make(&["clean"]).exits(0);
    assert!(!project.has_bitstream("f0") && project.path("out/fpga/f0/vendor/build.tcl").is_file());
}

#[test]
fn a_launcher_that_does_not_wait_and_a_file_that_changes_meanwhile_are_noticed() {
    let project = mixed();
    project.splits("");
    project.make(&["f2", "LAUNCH=true"]).fails(2, &["Does LAUNCH wait"]);
    project.write("out/late", "\"$@\" && touch ../pins.xdc && touch f2.bit\n");
    project.make(&["f2", "LAUNCH=sh ../../../../late"]).exits(0);
    project.make(&["--question", "f2"]).exits(1);
}

#[test]
fn names_stay_names_in_make_and_tcl() {
    let project = Project::with_prefix("kerf [test] $x ");
    project.copy_in(&Project::example("fork_join").path("design"), "design");
    let table = "a [exit 3] $(x) {#%é.dat";
    fs::remove_file(project.path("design/fork_join_lookup_rom.dat")).unwrap();
    project.edit("design/fork_join_lookup_rom.v", "fork_join_lookup_rom.dat", table);
    let board = project.kerf("boards zcu102-pair").exits(0).stdout.clone();
    project.write("board.yaml", board + "fpgas: [{name: export}, {name: clean}]\n");
    project.configure(&["place: {\"*lookup*\": clean}"]);
    project.splits("--board board.yaml --fill-missing");
    project.make(&["export"]).exits(0);

    let missing = project.read("out/fpga/clean/missing-data.txt");
    let name = missing.lines().nth(1).unwrap().split('\t').next().unwrap();
    project.make(&["fpga-clean"]).fails(2, &["the design loads"]);
    for _ in 0..2 {
        project.write(&format!("out/fpga/clean/{name}"), "0\n");
        assert_eq!(rebuilt(&project), ["clean"]);
        project.make(&["--question"]).exits(0);
    }
    project.assert_told("clean", &[&format!("add {name}")]);
}

#[test]
fn an_intel_part_gets_a_quartus_file_list_and_no_aurora() {
    let project = Project::graph(&Graph::chain(4, 8));
    project.edit(
        "design/node_b.v",
        "endmodule",
        "`ifndef SYNTHESIS\nbench_only check ();\n`endif\nendmodule",
    );
    project.configure(&["place: {b: f1}"]);
    project.splits("--board 520n-torus");
    assert!(!project.path("out/fpga/f1/vendor/kerf_board_f1.v").exists());
    project.make(&["f1"]).fails(2, &["ordering code"]);

    project.write("board.yaml", &project.kerf("boards 520n-torus").exits(0).stdout);
    project.edit("board.yaml", "1sg280", "1SG280LN3F43E1VG");
    project.splits("--board board.yaml");
    assert_eq!(rebuilt(&project), ["f0", "f1"]);
    project.assert_told("f1", &["part 1SG280LN3F43E1VG", "search f1", "syn"]);

    let constrain = |clocks: &str| {
        project.write(
            "out/fpga/f1/vendor/build/shell.sdc",
            format!("source ../core.sdc\nkerf_crossings {clocks}\n"),
        );
        let quartus = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/vendor/quartus.tcl");
        let mut command = Command::new("tclsh");
        Run::of(
            command.args([quartus, "-t", "shell.sdc"]).current_dir(project.path("out/fpga/f1/vendor/build")),
        )
    };
    constrain("core {link0 core}").exits(0);
    let bound = "-get_value_from_clock_period min_clock_period -value_multiplier 1.0";
    for paths in ["-from core -to link0", "-from link0 -to core"] {
        project.assert_told("f1", &[&format!("data_delay {paths} {bound}")]);
    }
    assert!(!project.calls("f1").contains("-from core -to core"));
    constrain("core link7").fails(1, &["link7"]);
}
