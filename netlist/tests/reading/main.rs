//! Reads small designs through the crate's public interface.

mod choices;
mod constants;
mod control;
mod data;
mod estimate;
mod generators;
mod language;
mod recognition;
mod reports;
mod sources;
mod uses;

use std::path::Path;

use kerf_netlist::{Design, Error, ReadSettings};

/// Reads a folder that holds `files`, given as name and text.
fn read(files: &[(&str, &str)]) -> Result<Design, Error> {
    read_as(files, "", |_, _| ())
}

/// The same for `path` in that folder, with the settings that `adjust` makes, given the folder.
fn read_as(
    files: &[(&str, &str)],
    path: &str,
    adjust: impl Fn(&mut ReadSettings, &Path),
) -> Result<Design, Error> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let mut reading = ReadSettings::default();
    adjust(&mut reading, folder.path());
    Design::read(&folder.path().join(path), &reading)
}

#[track_caller]
fn refusal(files: &[(&str, &str)]) -> String {
    read(files).expect_err("the design should be refused").to_string()
}

fn are_grouped(design: &Design, first: &str, second: &str) -> bool {
    let group =
        |name| design.dataflow.groups[design.netlist.blocks.position(|block| block.name == name).unwrap()];
    group(first) == group(second)
}
