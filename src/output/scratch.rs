//! Locks on folders, and temporary folders that a later run clears away if this one is killed.

use std::fs::{self, File, Permissions, TryLockError};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use tempfile::TempDir;

/// The letters and digits after a temporary folder's prefix.
const RANDOM_LETTERS: usize = 6;

/// A private temporary folder, which is locked for as long as it is in use.
pub(crate) struct Scratch {
    folder: TempDir,
    _lock: Option<File>,
}

impl Scratch {
    /// Makes one in `parent`, and removes those with the same `prefix` that nobody uses any more.
    pub fn within(parent: &Path, prefix: &str) -> io::Result<Self> {
        clear_abandoned(parent, prefix);
        let mut builder = tempfile::Builder::new();
        builder.prefix(prefix).rand_bytes(RANDOM_LETTERS).permissions(Permissions::from_mode(0o700));
        loop {
            let folder = builder.tempdir_in(parent)?;
            let lock = lock(folder.path(), &|| ());
            // Until it was locked, another run could take it for abandoned.
            if folder.path().exists() {
                return Ok(Self { folder, _lock: lock });
            }
        }
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// Removes this user's temporary folders in `parent` that have `prefix` and are not locked.
pub(super) fn clear_abandoned(parent: &Path, prefix: &str) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let is_temporary = name.to_str().and_then(|name| name.strip_prefix(prefix)).is_some_and(|rest| {
            rest.len() == RANDOM_LETTERS && rest.bytes().all(|byte| byte.is_ascii_alphanumeric())
        });
        if is_temporary
            && is_own_folder(&entry.path())
            && let Ok(folder) = File::open(entry.path())
            && folder.try_lock().is_ok()
        {
            fs::remove_dir_all(entry.path()).ok();
        }
    }
}

/// Whether `path` is a folder of this user's, and no link.
pub(super) fn is_own_folder(path: &Path) -> bool {
    let user = rustix::process::geteuid().as_raw();
    path.symlink_metadata().is_ok_and(|found| found.is_dir() && found.uid() == user)
}

/// Waits until no other run has the folder `path`, and calls `waiting` if that takes time. None if the folder is
/// absent, or its file system cannot lock it.
pub(super) fn lock(path: &Path, waiting: &dyn Fn()) -> Option<File> {
    loop {
        let folder = path.is_dir().then(|| File::open(path).ok())??;
        if let Err(TryLockError::WouldBlock) = folder.try_lock() {
            waiting();
        }
        folder.lock().ok()?;
        // It may have been a stand-in, which has left since.
        if folder.metadata().ok()?.ino() == path.metadata().ok()?.ino() {
            return Some(folder);
        }
    }
}
