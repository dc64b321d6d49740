//! From the path that the user gave to the files that make up the design.

mod archive;
pub(crate) mod component;
pub(crate) mod files;
mod layout;
mod list;
pub(crate) mod namesakes;

use std::path::{Path, PathBuf};

use kerf_constraints::Diagnostic;
use tempfile::TempDir;

use crate::error::{Error, Result};
use crate::options::ReadSettings;
pub(crate) use archive::scratch_folder;
use files::{files_within, has_extension};

const KINDS: &str = "name an HLS project, a folder of Verilog, an .xo or .zip archive, a .f file list, \
                     or a .v or .sv file";

/// Where a design lies, and what its tool or its file list says of it.
#[derive(Default)]
pub(crate) struct SourceFiles {
    /// The folder with the Verilog, then any wider place that belongs to the design.
    pub roots: Vec<PathBuf>,
    /// The files at and near the Verilog, of every kind.
    pub files: Vec<PathBuf>,
    pub verilog: Vec<PathBuf>,
    /// Verilog that only supplies the modules that are missing.
    pub spares: Vec<PathBuf>,
    /// Whether `verilog` is in the order of compiling, so that each file sees the macros of those before it.
    pub is_ordered: bool,
    /// Whether a file list names all of it.
    pub is_listed: bool,
    pub include: Vec<PathBuf>,
    pub define: Vec<String>,
    pub undefine: Vec<String>,
    /// Values for the top's parameters, each as `NAME=VALUE` or `TOP.NAME=VALUE`.
    pub parameters: Vec<String>,
    /// The module that the tool calls the top.
    pub top: Option<String>,
    /// What was taken or left, for the user.
    pub notes: Vec<Diagnostic>,
    /// Removes an unpacked archive when it is dropped.
    pub unpacked: Option<TempDir>,
}

impl SourceFiles {
    pub fn find(path: &Path, reading: &ReadSettings) -> Result<Self> {
        let top = reading.top.as_deref();
        let parent = path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."));
        let mut place = if path.is_dir() {
            layout::folder(path, top)?
        } else if !path.exists() {
            return Err(Error::new(format!("{} does not exist", path.display()))
                .coded("no-design")
                .help(KINDS));
        } else if is_verilog(path) {
            Self::of_file(path, parent)?
        } else if has_extension(path, &["xo", "zip"]) {
            let (unpacked, root) = archive::unpack(path)?;
            let mut place = layout::folder(&root, top)?;
            place.roots.truncate(1);
            place.roots.extend((place.roots[0] != root).then_some(root));
            Self { unpacked: Some(unpacked), ..place }
        } else if has_extension(path, &["f", "vf", "flist", "lst", "txt"]) {
            list::read(path, parent)?
        } else if path.ends_with(component::FILE) || has_extension(path, &["xpr", "bd", "app", "aps"]) {
            layout::folder(parent, top)?
        } else {
            return Err(Error::new(format!("{} is no design that Kerf can read", path.display()))
                .coded("no-design")
                .help(KINDS));
        };
        if let Some(absent) = reading.include.iter().find(|folder| !folder.is_dir()) {
            return Err(Error::new(format!("the include folder {} does not exist", absent.display()))
                .help("correct -I, or `include:` in kerf.yaml"));
        }
        place.include.splice(0..0, reading.include.iter().cloned());
        place
            .define
            .retain(|given| !reading.undefine.iter().any(|name| given.split('=').next() == Some(name)));
        place.define.extend(reading.define.iter().cloned());
        place.undefine.extend(reading.undefine.iter().cloned());
        place.parameters.extend(reading.parameters.iter().cloned());
        Ok(place)
    }

    fn of_file(path: &Path, folder: &Path) -> Result<Self> {
        let spares = verilog_in(folder)?.into_iter().filter(|other| other.file_name() != path.file_name());
        Ok(Self {
            roots: layout::roots(folder),
            files: files_within(folder, 2)?,
            verilog: vec![path.to_owned()],
            spares: spares.collect(),
            is_ordered: true,
            ..Self::default()
        })
    }
}

fn is_verilog(path: &Path) -> bool {
    has_extension(path, &["v", "sv"])
}

fn verilog_in(folder: &Path) -> Result<Vec<PathBuf>> {
    Ok(files_within(folder, 1)?.into_iter().filter(|path| is_verilog(path)).collect())
}
