//! The files that some modules need in order to be compiled.

use std::collections::BTreeMap;
use std::path::PathBuf;

/// What some modules need in order to be compiled.
#[derive(Debug, Default)]
pub struct SourceSet {
    /// File names and texts, in an order in which a tool can read them. A name is safe in a file list.
    pub verilog: Vec<(String, String)>,
    /// Data files: the relative path under which the Verilog opens each, and where it is now.
    pub data: BTreeMap<PathBuf, PathBuf>,
    /// The words and the width of the memory for each of those that one of Intel's memories loads.
    pub(crate) init_files: BTreeMap<PathBuf, (u64, u64)>,
    /// Data files that are absent: the relative path of each, and its name in the original.
    pub absent: BTreeMap<PathBuf, String>,
    /// Random words for the absent files, if they were asked for, and the words of Intel's files in the form that
    /// Kerf's models read. For simulation only.
    pub made_up: BTreeMap<PathBuf, String>,
    /// File names and texts of Kerf's models of vendors' cores and memories, and of stubs with their hidden
    /// bodies. For simulation only.
    pub models: Vec<(String, String)>,
    /// What a vendor's tools build the cores and black boxes from: a relative path, and where the file is now.
    pub originals: BTreeMap<PathBuf, PathBuf>,
}
