//! The list of the files that Kerf wrote in a folder, with their hashes, in the format of `sha256sum`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use kerf_netlist::OUTPUT_MARK;
use sha2::{Digest, Sha256};

use super::{FAILED, is_inside};

const HEAD: &str = "# Kerf wrote these files, and touches no others in this folder.\n";
const HASH_DIGITS: usize = 64;

#[derive(Clone, Default, PartialEq)]
pub(super) struct Manifest {
    /// A file has two hashes while it is being replaced. With none, there is no telling whether it was edited.
    pub files: BTreeMap<PathBuf, Vec<String>>,
}

impl Manifest {
    /// That of `folder`, which is empty if there is none.
    pub fn read(folder: &Path) -> Self {
        let (path, mut manifest) = (folder.join(OUTPUT_MARK), Self::default());
        let bytes = if path.is_file() { fs::read(path).unwrap_or_default() } else { Vec::new() };
        for line in bytes.split(|&byte| byte == b'\n').skip(1) {
            let (name, hash) = parse(line.strip_suffix(b"\r").unwrap_or(line));
            if is_inside(&name) {
                manifest.files.entry(name).or_default().extend(hash);
            }
        }
        manifest
    }

    /// The same, with the files of a failed split in the folder, and their list.
    pub fn read_with_failed(folder: &Path) -> Self {
        let (mut manifest, inner) = (Self::read(folder), Path::new(FAILED));
        if let Ok(hash) = hash(&folder.join(inner).join(OUTPUT_MARK)) {
            manifest.files.insert(inner.join(OUTPUT_MARK), vec![hash]);
            for (name, hashes) in Self::read(&folder.join(inner)).files {
                manifest.files.insert(inner.join(name), hashes);
            }
        }
        manifest
    }

    pub fn lists(&self, name: &Path) -> bool {
        self.files.contains_key(name)
    }

    /// Whether `hash` is that of `name` as Kerf wrote it.
    pub fn has(&self, name: &Path, hash: &String) -> bool {
        self.files.get(name).is_some_and(|hashes| hashes.contains(hash))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut text = HEAD.as_bytes().to_vec();
        for (name, hashes) in &self.files {
            let name = name.as_os_str().as_bytes();
            let escaped = escape(name);
            let mut heads = Vec::from_iter(hashes.iter().map(|hash| format!("{hash}  ")));
            if heads.is_empty() {
                heads.push(String::new());
            }
            for head in heads {
                if escaped != name {
                    text.push(b'\\');
                }
                text.extend([head.as_bytes(), &escaped, b"\n"].concat());
            }
        }
        text
    }
}

/// The hash of a plain file. A link has none.
pub(super) fn hash(path: &Path) -> io::Result<String> {
    if !path.symlink_metadata()?.is_file() {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    let (mut file, mut hash, mut buffer) = (File::open(path)?, Sha256::new(), [0; 1 << 14]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(format!("{:x}", hash.finalize())),
            count => hash.update(&buffer[..count]),
        }
    }
}

/// The name on a line, and its hash if it has one.
fn parse(line: &[u8]) -> (PathBuf, Option<String>) {
    let line = line.strip_prefix(b"\\").map_or_else(|| line.to_vec(), unescape);
    let (name, hash) = match line.split_at_checked(HASH_DIGITS) {
        Some((hash, [b' ', b' ', name @ ..])) if hash.iter().all(u8::is_ascii_hexdigit) => {
            (name, Some(String::from_utf8_lossy(hash).to_lowercase()))
        }
        _ => (&line[..], None),
    };
    (OsString::from_vec(name.to_vec()).into(), hash)
}

fn escape(name: &[u8]) -> Vec<u8> {
    let mut text = Vec::new();
    for &byte in name {
        match byte {
            b'\\' => text.extend(br"\\"),
            b'\n' => text.extend(br"\n"),
            b'\r' => text.extend(br"\r"),
            _ => text.push(byte),
        }
    }
    text
}

fn unescape(text: &[u8]) -> Vec<u8> {
    let (mut name, mut bytes) = (Vec::new(), text.iter().copied());
    while let Some(byte) = bytes.next() {
        if byte != b'\\' {
            name.push(byte);
            continue;
        }
        name.push(match bytes.next() {
            Some(b'n') => b'\n',
            Some(b'r') => b'\r',
            _ => b'\\',
        });
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_comes_back_and_none_leads_out_of_the_folder() {
        let (folder, mut manifest) = (tempfile::tempdir().unwrap(), Manifest::default());
        for (count, name) in [&b"a b\\n"[..], b"two\nlines\r", b"\xff/x"].into_iter().enumerate() {
            let hashes = ["a", "b"].map(|digit| digit.repeat(HASH_DIGITS));
            manifest.files.insert(OsString::from_vec(name.to_vec()).into(), hashes[..count].to_vec());
        }
        let text = [&manifest.to_bytes()[..], b"../outside\r\n/etc/passwd\n.\n"].concat();
        fs::write(folder.path().join(OUTPUT_MARK), text).unwrap();
        assert_eq!(Manifest::read(folder.path()).files, manifest.files);
    }
}
