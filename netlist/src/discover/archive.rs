//! An `.xo` or a packaged IP, which are zip archives, unpacked for as long as the design is in use.

use std::ffi::OsStr;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use flate2::read::DeflateDecoder;
use rawzip::{CompressionMethod, FileReader, RECOMMENDED_BUFFER_SIZE, ZipArchive, ZipArchiveEntryWayfinder};
use tempfile::TempDir;

use super::files::MAX_FILES;
use crate::error::{Error, Result, UNPACKED};

const MAX_BYTES: u64 = 2 << 30;

/// A temporary folder, and in it an empty one whose files are shown as those of an archive called `name`.
pub(crate) fn scratch_folder(name: &OsStr) -> io::Result<(TempDir, PathBuf)> {
    let folder = crate::private_folder(UNPACKED)?;
    let root = folder.path().join(name);
    fs::create_dir(&root)?;
    Ok((folder, root))
}

type Failure = Box<dyn std::error::Error>;

struct Entry {
    name: String,
    size: u64,
    method: CompressionMethod,
    place: ZipArchiveEntryWayfinder,
}

/// Returns the temporary folder, and the archive's root within it.
pub(super) fn unpack(path: &Path) -> Result<(TempDir, PathBuf)> {
    let unpack = || -> Result<_, Failure> {
        let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
        let archive = ZipArchive::from_file(fs::File::open(path)?, &mut buffer)?;
        let entries = entries(&archive, &mut buffer)?;
        let (folder, root) = scratch_folder(path.file_name().unwrap_or_default())?;
        for entry in entries {
            write(&archive, &entry, &root.join(&entry.name))
                .map_err(|cause| format!("{}: {cause}", entry.name))?;
        }
        Ok((folder, root))
    };
    unpack().map_err(|cause| {
        Error::new(format!("cannot unpack {}: {cause}", path.display()))
            .help("export it again, or unpack it yourself and name the folder")
    })
}

/// The files of the archive, if they are within the limits and all stay inside it.
fn entries(archive: &ZipArchive<FileReader>, buffer: &mut [u8]) -> Result<Vec<Entry>, Failure> {
    let (mut entries, mut total) = (Vec::new(), 0u64);
    let mut records = archive.entries(buffer);
    while let Some(record) = records.next_entry()? {
        let name = String::from_utf8_lossy(record.file_path().as_bytes()).replace('\\', "/");
        if name.starts_with('/') || name.split('/').any(|part| part == ".." || part.ends_with(':')) {
            return Err(format!("its entry {name} leads out of the archive").into());
        }
        let size = record.uncompressed_size_hint();
        total = total.saturating_add(size);
        if total > MAX_BYTES || entries.len() >= MAX_FILES {
            return Err(format!("it is over the limit of 2 GB unpacked, or of {MAX_FILES} files").into());
        }
        if !name.ends_with('/') && !name.starts_with("__MACOSX/") {
            entries.push(Entry {
                name,
                size,
                method: record.compression_method(),
                place: record.wayfinder(),
            });
        }
    }
    Ok(entries)
}

/// A link becomes a plain file. The limit was checked against the size that `entry` claims, so it gets no more.
fn write(archive: &ZipArchive<FileReader>, entry: &Entry, path: &Path) -> Result<(), Failure> {
    let packed = archive.get_entry(entry.place)?;
    let bytes: Box<dyn Read> = match entry.method {
        CompressionMethod::STORE => Box::new(packed.verifying_reader(packed.reader())),
        CompressionMethod::DEFLATE => Box::new(packed.verifying_reader(DeflateDecoder::new(packed.reader()))),
        _ => return Err("it is compressed by another method than deflate".into()),
    };
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    if io::copy(&mut bytes.take(entry.size + 1), &mut fs::File::create(path)?)? > entry.size {
        return Err("it is larger than the archive says".into());
    }
    Ok(())
}
