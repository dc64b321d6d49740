//! Temporary folders. They hold copies of the user's sources, so no other user may look inside.

use std::fs::Permissions;
use std::io;
use std::os::unix::fs::PermissionsExt;

use tempfile::TempDir;

/// A new temporary folder that only this user can enter. Its name starts with `prefix`, and it is removed when dropped.
pub fn private_folder(prefix: &str) -> io::Result<TempDir> {
    tempfile::Builder::new().prefix(prefix).permissions(Permissions::from_mode(0o700)).tempdir()
}
