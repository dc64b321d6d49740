//! `kerf simulate` runs the files in `fpga/` as they are now.

use std::fs;

use crate::support::Project;
use crate::support::reference::{self, stages};
use crate::support::sandwich::{spread, with_own_stage};

/// A split in which both FPGAs have the module `stage`, and f1 a table of its own.
fn split() -> Project {
    let project = spread(&[]);
    with_own_stage(&project, "reg [15:0] words [0:1]; initial $readmemh(\"table.hex\", words);", "words[1]");
    project.write_words("design/table.hex", &[0, 20]);
    project.splits("");
    project
}

#[test]
fn an_edit_to_one_fpga_s_copy_of_a_shared_module_changes_that_fpga_alone() {
    for (fpga, adds) in [("f0", [101, 110, 20, 2]), ("f1", [1, 10, 20, 102])] {
        let project = split();
        project.edit(&format!("out/fpga/{fpga}/src/stage.v"), "+ ADD;", "+ ADD + 100;");
        project.kerf("simulate out --simulator icarus").fails(1, &["out_r"]);
        let expected = reference::words(12, 16).into_iter().map(|word| u64::from(stages(word as u16, &adds)));
        let found = project.output_of("split", "out_r");
        assert!(
            !found.is_empty() && found.into_iter().zip(expected).all(|(found, expected)| found == expected)
        );
    }
}

#[test]
fn an_edit_counts_as_synthesis_would_take_it() {
    let edits = [
        ("+ ADD;", "+ ADD; // a remark", true),
        ("+ ADD;", "+ ADD + 0;", true),
        ("+ ADD;", "/* synthesis translate_off */ + ADD /* synthesis translate_on */;", false),
        ("+ ADD;", "+ ADD\n`ifdef SYNTHESIS\n+ 1\n`endif\n;", false),
    ];
    for (old, new, is_equal) in edits {
        let project = split();
        project.edit("out/fpga/f1/src/stage.v", old, new);
        project.kerf("simulate out --simulator icarus").exits(i32::from(!new.contains("remark")));
        assert_eq!(project.report().0["simulation"]["equal"], is_equal);
    }
}

#[test]
fn a_guarded_macro_that_is_edited_on_one_fpga_is_not_hidden_by_the_other() {
    let project = spread(&[]);
    project.edit("design/stage.v", "module stage", "`ifndef MORE\n`define MORE 0\n`endif\nmodule stage");
    project.edit("design/stage.v", "+ ADD;", "+ ADD + `MORE;");
    project.splits("");
    project.edit("out/fpga/f1/src/stage.v", "MORE 0", "MORE 1");
    project.kerf("simulate out --simulator icarus").fails(1, &["out_r"]);
}

#[test]
fn a_table_or_a_cell_that_is_changed_or_lost_is_noticed() {
    let project = split();
    let simulate = || project.kerf("simulate out --simulator icarus");
    let (list, cell) = (project.read("out/fpga/f1/files.f"), project.read("out/fpga/f1/kerf/kerf_ram.v"));
    project.write("out/fpga/f1/kerf/kerf_ram.v", "nonsense\n");
    simulate().fails(1, &["cannot compile the split"]);
    project.write("out/fpga/f1/kerf/kerf_ram.v", cell);
    project.write("out/fpga/f1/files.f", list.replace("src/stage.v\n", ""));
    simulate().fails(1, &["stage"]);
    project.write("out/fpga/f1/files.f", list);
    fs::remove_file(project.path("out/fpga/f1/table.hex")).unwrap();
    simulate().fails(1, &["fpga/f1/table.hex"]);
    project.write_words("out/fpga/f1/table.hex", &[0, 21]);
    simulate().fails(1, &["out_r"]);
}

#[test]
fn one_guarded_file_may_give_each_fpga_other_modules() {
    let project = spread(&[]);
    with_own_stage(&project, "", "STEP");
    project.edit("design/sandwich.v", "stage #(.ADD(2))", "own #(.ADD(2))");
    let modules = project.read("design/stage.v") + &project.read("design/own.sv");
    project
        .write("design/own.sv", format!("`ifndef ALL\n`define ALL\nlocalparam STEP = 5;\n{modules}`endif\n"));
    fs::remove_file(project.path("design/stage.v")).unwrap();
    project.splits_equal("");
    let expected =
        reference::words(12, 16).into_iter().map(|word| u64::from(stages(word as u16, &[1, 10, 5, 5])));
    assert_eq!(project.output("out_r"), Vec::from_iter(expected));
    assert!(!project.read("out/fpga/f1/src/own.sv").contains("module stage"));
}
