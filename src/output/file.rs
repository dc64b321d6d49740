//! Single files that the user asks for, written whole or not at all.

use std::path::Path;
use std::{fs, io};

use tempfile::TempPath;

use super::{LANDING, Scratch, interrupt, is_same, make_parent};
use crate::error::{Error, Result};

/// Those of Verilog, its headers and data, file lists and settings. A design reads more of them than it has modules in.
const SOURCE_EXTENSIONS: &str = "v sv vh svh h inc vhd vhdl f dat mem hex mif coe xci yaml yml";

/// Refuses to write to a folder, to one of the `inputs`, or over what looks like part of a design.
pub(crate) fn check_writable<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    let what = if path.is_dir() {
        "a folder"
    } else if inputs.into_iter().any(|input| is_same(input, path)) {
        "an input"
    } else if path.canonicalize().is_ok_and(|real| has_source_extension(&real)) {
        "a source, data or settings file"
    } else {
        return Ok(());
    };
    Err(Error::input(format!("{} is {what}", path.display()), "name another file to write"))
}

fn has_source_extension(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    SOURCE_EXTENSIONS.split(' ').any(|known| extension.eq_ignore_ascii_case(known))
}

/// Writes or replaces a file. One that was there passes on its permissions.
pub(crate) fn write_file(path: &Path, text: &str) -> Result<()> {
    let write = || {
        let old = path.metadata().ok();
        // A device or a pipe cannot be replaced, and holds nothing to keep.
        if old.as_ref().is_some_and(|found| !found.is_file()) {
            return fs::write(path, text);
        }
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        land(&path, text, |new| {
            if let Some(old) = old {
                fs::set_permissions(new, old.permissions())?;
            }
            fs::rename(new, &path)
        })
    };
    write().map_err(Error::file("write", path))
}

/// Writes a file where there is none.
pub(crate) fn write_new_file(path: &Path, text: &str) -> Result<()> {
    let place = |new: &Path| Ok(TempPath::try_from_path(new)?.persist_noclobber(path)?);
    std::path::absolute(path).and_then(|path| land(&path, text, place)).map_err(Error::file("write", path))
}

/// Writes `text` to a temporary file near `path`, for `place` to rename.
fn land(path: &Path, text: &str, place: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
    let _section = interrupt::hold_off();
    make_parent(path)?;
    let landing = Scratch::within(path.parent().unwrap_or(path), LANDING)?;
    let new = landing.path().join("new");
    fs::write(&new, text)?;
    place(&new)
}
