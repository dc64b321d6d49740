//! The compiled simulators, and the unsplit design's logs, as values in the cache.
//!
//! A value holds several files, each as a line with its length, one with its name, and its bytes.

use std::fs::{self, File};
use std::io::{BufRead, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use kerf_netlist::CacheKey;

/// The first part of every key.
pub(crate) fn key() -> CacheKey {
    CacheKey::new("simulation")
}

/// Writes the files that are kept under `key` into `folder`, all or none, and returns whether it did.
pub(crate) fn fetch(key: &CacheKey, folder: &Path) -> bool {
    let mut written = Vec::new();
    let is_whole = key.get().and_then(|value| unpack(&value, folder, &mut written)).is_some();
    if !is_whole {
        for path in written {
            fs::remove_file(path).ok();
        }
    }
    is_whole
}

fn unpack(mut rest: &[u8], folder: &Path, written: &mut Vec<PathBuf>) -> Option<()> {
    while !rest.is_empty() {
        let mut line = || (&mut rest).lines().next()?.ok();
        let (length, path) = (line()?.parse().ok()?, folder.join(line()?));
        let bytes;
        (bytes, rest) = rest.split_at_checked(length)?;
        // One of them is a program.
        let mut file = File::options().write(true).create_new(true).mode(0o700).open(&path).ok()?;
        written.push(path);
        file.write_all(bytes).ok()?;
    }
    Some(())
}

/// Keeps `files` under `key`.
pub(crate) fn store(key: &CacheKey, files: &[PathBuf]) {
    if let Some(value) = pack(files) {
        key.put(&value);
    }
}

fn pack(files: &[PathBuf]) -> Option<Vec<u8>> {
    let mut value = Vec::new();
    for file in files {
        if value.len() as u64 + file.metadata().ok()?.len() > CacheKey::MAX_VALUE_BYTES {
            return None;
        }
        let bytes = fs::read(file).ok()?;
        writeln!(value, "{}\n{}", bytes.len(), file.file_name()?.display()).ok()?;
        value.extend(bytes);
    }
    Some(value)
}
