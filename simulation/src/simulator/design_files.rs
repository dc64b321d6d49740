//! The Verilog and the data that a simulator gets from an output folder.

use std::fs;
use std::path::{Path, PathBuf};

use kerf_netlist::Assembly;
use miette::Diagnostic;

use crate::error::Error;

/// The list of the unsplit design's sources, relative to the output folder.
pub const UNSPLIT_FILES: &str = "sim/original/files.f";
/// Likewise for the drop-in.
pub const SPLIT_FILES: &str = "system/files.f";

/// Relative paths start at the output folder.
#[derive(Default)]
pub(crate) struct DesignFiles {
    pub verilog: Vec<PathBuf>,
    /// The folders with the files that those include.
    pub include: Vec<PathBuf>,
    /// The folder to run in, if the output folder's own data files will not do.
    pub data: Option<PathBuf>,
}

impl DesignFiles {
    /// The user's own files, as the output folder `root` has them.
    pub fn unsplit(root: &Path) -> Result<Self, Error> {
        Self::listed(root, UNSPLIT_FILES)
    }

    /// The files of the FPGAs' folders as they are now, and the drop-in. What must be made from them goes to `scratch`.
    pub fn split(root: &Path, scratch: &Path) -> Result<Self, Error> {
        let assembly = Assembly::read(root).map_err(unusable)?;
        let mut files = Self::listed(root, SPLIT_FILES)?;
        files.verilog.retain(|path| !assembly.covers(path));
        let scratch = std::path::absolute(scratch)?;
        fs::remove_dir_all(&scratch).ok();
        for (path, text) in assembly.verilog(root).map_err(unusable)? {
            files.verilog.push(match text {
                Some(text) => write(scratch.join(path), text)?,
                None => Path::new(".").join(path),
            });
        }
        let data = files.data.insert(scratch.join("data"));
        fs::create_dir_all(&data)?;
        for (path, bytes) in assembly.data(root).map_err(unusable)? {
            write(data.join(path), bytes)?;
        }
        Ok(files)
    }

    fn listed(root: &Path, list: &str) -> Result<Self, Error> {
        let (bytes, mut files) = (fs::read(root.join(list))?, Self::default());
        for line in kerf_constraints::text_of(&bytes).lines().map(str::trim).filter(|line| !line.is_empty()) {
            match line.strip_prefix("+incdir+") {
                Some(folder) => files.include.push(folder.into()),
                None => files.verilog.push(Path::new(".").join(line)),
            }
        }
        Ok(files)
    }
}

fn write(path: PathBuf, contents: impl AsRef<[u8]>) -> Result<PathBuf, Error> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(&path, contents)?;
    Ok(path)
}

pub(crate) fn unusable(cause: kerf_netlist::Error) -> Error {
    let help = Diagnostic::help(&cause).map(|help| help.to_string());
    Error::run(cause.to_string(), help.unwrap_or_default()).coded("bad-fpga-folder")
}
