//! Reads small designs through the crate's public interface.

mod constants;
mod control;
mod estimate;
mod language;
mod recognition;
mod reports;
mod sources;

use kerf_netlist::{Design, Error};

/// Reads a folder that holds `files`, given as name and text.
fn read(files: &[(&str, &str)]) -> Result<Design, Error> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    Design::read(folder.path(), None, &Default::default())
}

#[track_caller]
fn refusal(files: &[(&str, &str)]) -> String {
    read(files).err().expect("the design should be refused").to_string()
}

fn are_tied(design: &Design, first: &str, second: &str) -> bool {
    let group = |name| {
        design.dataflow.groups[design.netlist.blocks.iter().position(|block| block.name == name).unwrap()]
    };
    group(first) == group(second)
}
