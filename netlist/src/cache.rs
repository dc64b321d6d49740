//! Keeps what Kerf can make again, under a hash of all that it comes from.
//!
//! An entry is one file that only its owner can read: a checksum of the key and the value, and then the value. One
//! that is damaged counts as absent. A run is as good without the cache, so nothing here fails.

use std::fs::{self, DirBuilder, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use sha2::{Digest, Sha256};
use walkdir::WalkDir;

/// The entries of a kind that were used longest ago are removed to keep it under this.
const MAX_BYTES: u64 = 2 << 30;
/// An entry that has not been used for this long is removed.
const MAX_AGE: Duration = Duration::from_secs(30 * 24 * 3600);
/// An entry is written under this prefix, and then renamed.
const UNFINISHED: &str = ".kerf-new";
/// By this age an unfinished entry is that of a run that was killed.
const MAX_UNFINISHED_AGE: Duration = Duration::from_secs(3600);
/// After its first entry of a kind, a process looks over the others again only for one this large.
const LARGE_BYTES: usize = 1 << 20;
const CHECKSUM_BYTES: usize = 32;

/// `$KERF_CACHE`, or else `kerf` in the user's cache folder. It need not exist. None if `KERF_CACHE` is `off`.
pub fn cache_folder() -> Option<PathBuf> {
    match std::env::var_os("KERF_CACHE").filter(|folder| !folder.is_empty()) {
        Some(folder) if folder.eq_ignore_ascii_case("off") => None,
        Some(folder) => Some(folder.into()),
        None => Some(dirs::cache_dir()?.join("kerf")),
    }
}

/// Names a value in the cache by all that it comes from.
#[derive(Clone)]
pub struct CacheKey {
    /// That of its kind. None if the cache is off.
    folder: Option<PathBuf>,
    hash: Sha256,
}

impl CacheKey {
    /// A larger value is not kept.
    pub const MAX_VALUE_BYTES: u64 = MAX_BYTES / 4;

    /// The first part of each key of a `kind`, such as `yosys`, which has a folder of that name.
    pub fn new(kind: &str) -> Self {
        let folder = cache_folder().map(|folder| folder.join(kind));
        Self { folder, hash: Sha256::new() }.with(kind).with(env!("CARGO_PKG_VERSION"))
    }

    /// With one more thing that the value depends on.
    #[must_use]
    pub fn with(mut self, bytes: impl AsRef<[u8]>) -> Self {
        self.hash.update((bytes.as_ref().len() as u64).to_le_bytes());
        self.hash.update(bytes);
        self
    }

    /// With the contents of `path`, if those can be read and are not too large to be worth it.
    pub fn with_file(self, path: &Path) -> Option<Self> {
        let found = path.metadata().ok()?;
        if self.folder.is_none() || !found.is_file() || found.len() >= Self::MAX_VALUE_BYTES {
            return None;
        }
        Some(self.with(fs::read(path).ok()?))
    }

    /// The value that this user last put under the key, if it is still there and whole.
    pub fn get(&self) -> Option<Vec<u8>> {
        let path = self.entry()?;
        let found = path.symlink_metadata().ok()?;
        // Entries hold programs and proofs, so another user's are not believed.
        let is_own = found.uid() == rustix::process::geteuid().as_raw();
        if !is_own || !found.is_file() || found.len() > Self::MAX_VALUE_BYTES + CHECKSUM_BYTES as u64 {
            return None;
        }
        let mut file = File::open(path).ok()?;
        let (mut checksum, mut value) = ([0; CHECKSUM_BYTES], Vec::new());
        file.read_exact(&mut checksum).ok()?;
        file.read_to_end(&mut value).ok()?;
        file.set_modified(SystemTime::now()).ok();
        (checksum == self.checksum(&value)).then_some(value)
    }

    /// Keeps `value` under the key, whole or not at all.
    pub fn put(&self, value: &[u8]) {
        let Some((folder, entry)) = self.folder.as_deref().zip(self.entry()) else { return };
        if value.len() as u64 > Self::MAX_VALUE_BYTES {
            return;
        }
        let write = || -> io::Result<()> {
            DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
            let mut file = tempfile::Builder::new().prefix(UNFINISHED).tempfile_in(folder)?;
            file.write_all(&self.checksum(value))?;
            file.write_all(value)?;
            file.persist(entry)?;
            Ok(())
        };
        write().ok();
        if is_first_visit(folder) || value.len() >= LARGE_BYTES {
            trim(folder, MAX_BYTES);
        }
    }

    fn entry(&self) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(format!("{:x}", self.hash.clone().finalize())))
    }

    fn checksum(&self, value: &[u8]) -> [u8; CHECKSUM_BYTES] {
        self.hash.clone().chain_update(value).finalize().into()
    }
}

fn is_first_visit(folder: &Path) -> bool {
    static VISITED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    let Ok(mut visited) = VISITED.lock() else { return true };
    let is_first = !visited.iter().any(|earlier| earlier == folder);
    if is_first {
        visited.push(folder.to_owned());
    }
    is_first
}

/// Removes old entries, and those used longest ago beyond `max_bytes`. Whatever is not named like an entry stays.
fn trim(folder: &Path, max_bytes: u64) {
    let mut entries = Vec::new();
    for found in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = found.file_name().to_string_lossy().into_owned();
        let is_entry = name.len() == 2 * CHECKSUM_BYTES && name.bytes().all(|byte| byte.is_ascii_hexdigit());
        let Ok(used) = found.metadata().and_then(|found| found.modified()) else { continue };
        if is_entry || name.starts_with(UNFINISHED) {
            let max_age = if is_entry { MAX_AGE } else { MAX_UNFINISHED_AGE };
            entries.push((used.elapsed().unwrap_or_default(), max_age, found.path()));
        }
    }
    entries.sort();
    let mut total = 0;
    for (age, max_age, path) in entries {
        let files = WalkDir::new(&path).follow_root_links(false).into_iter().flatten();
        total += files.filter_map(|file| Some(file.metadata().ok()?.len())).sum::<u64>();
        if total > max_bytes || age > max_age {
            fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path)).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(folder: &Path, name: &str) -> CacheKey {
        CacheKey { folder: Some(folder.join("kind")), hash: Sha256::new() }.with(name)
    }

    fn age(path: &Path, days: u64) {
        let then = SystemTime::now() - Duration::from_secs(days * 24 * 3600);
        File::open(path).unwrap().set_modified(then).unwrap();
    }

    #[test]
    fn an_entry_is_private_and_any_damage_makes_it_absent() {
        let folder = tempfile::tempdir().unwrap();
        let (first, second) = (key(folder.path(), "a"), key(folder.path(), "b"));
        first.put(b"value");
        assert_eq!((first.get().as_deref(), second.get()), (Some(&b"value"[..]), None));
        let entry = first.entry().unwrap();
        assert_eq!(entry.metadata().unwrap().mode() & 0o077, 0);
        assert_eq!(entry.parent().unwrap().metadata().unwrap().mode() & 0o077, 0);

        let whole = fs::read(&entry).unwrap();
        fs::write(second.entry().unwrap(), &whole).unwrap();
        assert_eq!(second.get(), None, "an entry is good under its own key only");
        for place in 0..whole.len() {
            let mut flipped = whole.clone();
            flipped[place] ^= 1;
            for damaged in [&flipped[..], &whole[..place]] {
                fs::write(&entry, damaged).unwrap();
                assert_eq!(first.get(), None);
            }
        }
        first.put(b"again");
        assert_eq!(first.get().unwrap(), b"again");
    }

    #[test]
    fn trimming_takes_old_entries_and_no_other_files() {
        let folder = tempfile::tempdir().unwrap();
        let keys = [0, 1, 2, 40].map(|days| {
            let key = key(folder.path(), &days.to_string());
            key.put(&[0; 68]);
            age(&key.entry().unwrap(), days);
            key
        });
        let kind = folder.path().join("kind");
        for name in ["notes.txt", ".kerf-new123"] {
            fs::write(kind.join(name), "").unwrap();
            age(&kind.join(name), 50);
        }
        let present = || keys.each_ref().map(|key| key.entry().unwrap().exists());
        trim(&kind, 1000);
        assert_eq!(present(), [true, true, true, false]);
        trim(&kind, 200);
        assert_eq!(present(), [true, true, false, false]);
        assert!(kind.join("notes.txt").exists() && !kind.join(".kerf-new123").exists());
    }
}
