//! The files of an output folder that a design may load while it runs.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// What Kerf writes in the output folder beside the design's data files.
const NO_DATA: [&str; 23] = [
    "fpga",
    "system",
    "no-fit",
    "failed",
    "sim/failed.json",
    "sim/bench",
    "sim/original",
    "sim/replay",
    "sim/unsplit",
    "sim/split",
    "sim/split_stalled",
    "sim/split.vcd",
    "sim/split_stalled.vcd",
    "sim/setup.json",
    "sim/sweep.csv",
    "plan.yaml",
    "report.json",
    "report.html",
    "graph.dot",
    "graph.svg",
    "Makefile",
    "cables.txt",
    ".kerf-files",
];

/// The data files that a run in `folder` may open, by their paths below it.
pub(crate) fn data_files(folder: &Path) -> Vec<PathBuf> {
    let below =
        |entry: &walkdir::DirEntry| entry.path().strip_prefix(folder).unwrap_or(entry.path()).to_owned();
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|entry| !NO_DATA.iter().any(|name| below(entry) == Path::new(name)));
    entries.flatten().filter(|entry| entry.file_type().is_file()).map(|entry| below(&entry)).collect()
}
