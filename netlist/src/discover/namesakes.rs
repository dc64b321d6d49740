//! Which file a name in the Verilog means, and whether another could be meant as well.

use std::path::{Path, PathBuf};

use crate::error::File;

/// The file that a name is taken for.
#[derive(Clone, Debug)]
pub(crate) struct Found {
    pub path: PathBuf,
    /// One that differs from it and has as good a claim.
    pub rival: Option<PathBuf>,
}

impl Found {
    /// The first of `paths`, which have equal claims.
    pub fn among(paths: Vec<PathBuf>) -> Option<Self> {
        let (path, others) = paths.split_first()?;
        Some(Self { path: path.clone(), rival: others.iter().find(|other| differ(path, other)).cloned() })
    }
}

/// Whether two files differ in more than their spacing and line ends.
pub(crate) fn differ(first: &Path, second: &Path) -> bool {
    first != second
        && match (File::read(first), File::read(second)) {
            // Text has lost the bytes that are no UTF-8.
            (Ok(ours), Ok(theirs)) if !ours.text.contains(char::REPLACEMENT_CHARACTER) => {
                !ours.text.split_whitespace().eq(theirs.text.split_whitespace())
            }
            _ => std::fs::read(first).ok() != std::fs::read(second).ok(),
        }
}

/// A string in the Verilog as a path.
pub(crate) fn as_path(name: &str) -> PathBuf {
    name.replace("\\\\", "/").replace('\\', "/").into()
}

/// Those of `files` that have the file name of `name`, and the most of the folders above it.
pub(crate) fn best_matches(name: &Path, files: &[PathBuf]) -> Vec<PathBuf> {
    let shared = |path: &Path| path.iter().rev().zip(name.iter().rev()).take_while(|(a, b)| a == b).count();
    let namesakes: Vec<_> = files.iter().filter(|path| path.file_name() == name.file_name()).collect();
    let most = namesakes.iter().map(|path| shared(path)).max();
    namesakes.into_iter().filter(|path| Some(shared(path)) == most).cloned().collect()
}

/// Whether `path` lies in a folder for simulation below `folder`.
pub(crate) fn is_for_simulation(path: &Path, folder: &Path) -> bool {
    const FOLDERS: [&str; 9] =
        ["sim", "sim_1", "simulation", "tb", "test", "tests", "testbench", "bench", "sim_scripts"];
    let inside = path.strip_prefix(folder).unwrap_or(Path::new(""));
    inside.iter().any(|part| FOLDERS.iter().any(|folder| part.eq_ignore_ascii_case(folder)))
}

/// Whether `copy` is what a vendor's tool writes for simulation where it writes `original` for synthesis.
pub(crate) fn is_simulation_copy(copy: &Path, original: &Path) -> bool {
    let name = copy.file_stem().unwrap_or_default().to_string_lossy();
    let mut parts =
        copy.iter().zip(original).map(|(ours, theirs)| (ours.to_string_lossy(), theirs.to_string_lossy()));
    let fork = parts.find(|(ours, theirs)| ours != theirs).unwrap_or_default();
    name.ends_with("_sim_netlist")
        || matches!(
            (&*fork.0, &*fork.1),
            ("sim" | "simulation", "syn" | "synth" | "synthesis") | ("sim_scripts", _)
        )
        || fork.0.starts_with("sim_") && fork.1.starts_with("sources_")
}
