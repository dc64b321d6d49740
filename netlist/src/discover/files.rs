//! Lists the files of a folder.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::error::{Error, Result, shown};

/// A folder that holds a file of this name is Kerf's own output, and is never read as part of a design.
pub const OUTPUT_MARK: &str = ".kerf-files";

pub(crate) const MAX_FILES: usize = 200_000;

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}

/// The files below `folder`, but for hidden ones and Kerf's own output.
pub(crate) fn list_files(folder: &Path) -> Result<Vec<PathBuf>> {
    files_within(folder, usize::MAX)
}

/// The files at most `depth` levels below `folder`, but for hidden ones and Kerf's own output.
pub(crate) fn files_within(folder: &Path, depth: usize) -> Result<Vec<PathBuf>> {
    let walk = WalkDir::new(folder).max_depth(depth).follow_links(true).sort_by_file_name();
    let walk = walk.into_iter().filter_entry(|entry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        let is_output = || entry.file_type().is_dir() && entry.path().join(OUTPUT_MARK).exists();
        entry.depth() == 0 || !(is_hidden || is_output())
    });
    // A dead link or a closed folder is a stray like any other: a module that it held is reported as missing.
    let files = walk.flatten().filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path);
    let files: Vec<_> = files.take(MAX_FILES + 1).collect();
    if files.len() > MAX_FILES {
        return Err(Error::new(format!("{} holds over {MAX_FILES} files", shown(folder)))
            .help("name the folder that holds just the design's Verilog"));
    }
    Ok(files)
}
