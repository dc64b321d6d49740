//! Makes many changes to a folder show at one moment.
//!
//! A copy of the folder, made of hard links, changes places with it. The folder is changed while it is hidden, and
//! the two change back. So its name always leads to all of the old files or all of the new. It also stays the same
//! folder for a shell or a vendor's tool that runs in it, which it would not if a new one were put in its place.

use std::ffi::OsString;
use std::fs::{self, DirBuilder, File, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use kerf_netlist::OUTPUT_MARK;
use rustix::fs::{CWD, RenameFlags, renameat_with};
use walkdir::WalkDir;

use super::manifest::{Manifest, hash};
use super::scratch::{self, is_own_folder};
use super::{LANDING, UNFINISHED, edits, make_parent, obstacle_above};

/// A folder with more in it is not worth the time, and is changed file by file.
const MOST_ENTRIES: usize = 50_000;
/// In the holder: whichever of the two is out of sight, and a copy that is being made or removed.
const HIDDEN: &str = "hidden";
const PARTIAL: &str = "partial";

/// The copy, while it has the folder's place.
pub(super) struct StandIn<'a> {
    folder: &'a Path,
    /// A private folder beside that one.
    holder: PathBuf,
    /// On the copy, so that other runs wait for it as they would for the folder.
    _lock: File,
}

impl<'a> StandIn<'a> {
    /// Hides `folder`, which must be locked and have no link in its path. It fails, with nothing changed, on a mount
    /// point, below a folder that cannot be written, and on a file system without hard links or exchanges.
    pub fn take_place_of(folder: &'a Path) -> io::Result<Self> {
        let holder = holder_of(folder).ok_or(io::ErrorKind::Unsupported)?;
        DirBuilder::new().mode(0o700).create(&holder)?;
        let hide = || {
            link_all(folder, &holder.join(PARTIAL))?;
            let lock = File::open(holder.join(PARTIAL))?;
            lock.lock()?;
            fs::rename(holder.join(PARTIAL), holder.join(HIDDEN))?;
            exchange(folder, &holder.join(HIDDEN))?;
            Ok(lock)
        };
        match hide() {
            Ok(lock) => Ok(Self { folder, holder, _lock: lock }),
            Err(error) => {
                remove(&holder);
                Err(error)
            }
        }
    }

    /// Where the folder is meanwhile.
    pub fn hidden(&self) -> PathBuf {
        self.holder.join(HIDDEN)
    }

    /// Shows the folder again. A file that someone has put into the copy meanwhile is moved over.
    pub fn give_back(self) -> io::Result<()> {
        let result = exchange(self.folder, &self.hidden());
        let aside = edits::next_folder(self.folder);
        dismantle(&self.holder, |name| {
            let own = self.folder.join(name);
            let is_free = obstacle_above(self.folder, name).is_none() && own.symlink_metadata().is_err();
            if is_free { own } else { aside.join(name) }
        });
        result
    }
}

/// Removes the holder that a killed run left beside `folder`, which must be locked.
pub(super) fn clear_abandoned(folder: &Path) {
    let Some(holder) = holder_of(folder).filter(|holder| is_own_folder(holder)) else { return };
    scratch::clear_abandoned(&holder.join(HIDDEN), LANDING);
    let aside = edits::next_folder(folder);
    dismantle(&holder, |name| aside.join(name));
}

fn holder_of(folder: &Path) -> Option<PathBuf> {
    let name = OsString::from_iter([".".as_ref(), folder.file_name()?, LANDING.as_ref()]);
    Some(folder.with_file_name(name))
}

fn exchange(first: &Path, second: &Path) -> io::Result<()> {
    Ok(renameat_with(CWD, first, CWD, second, RenameFlags::EXCHANGE)?)
}

/// Makes `copy` a tree like `folder`, with a hard link to each file.
fn link_all(folder: &Path, copy: &Path) -> io::Result<()> {
    let (device, mut folders) = (folder.metadata()?.dev(), Vec::new());
    for (count, entry) in WalkDir::new(folder).into_iter().enumerate() {
        let entry = entry?;
        let twin = copy.join(entry.path().strip_prefix(folder).map_err(io::Error::other)?);
        if count > MOST_ENTRIES {
            return Err(io::ErrorKind::QuotaExceeded.into());
        } else if !entry.file_type().is_dir() {
            fs::hard_link(entry.path(), twin)?;
            continue;
        }
        let found = entry.path().symlink_metadata()?;
        if found.dev() != device {
            return Err(io::ErrorKind::CrossesDevices.into());
        }
        fs::create_dir(&twin)?;
        folders.push((twin, found));
    }
    // If the run is killed, the copy stays for good.
    for (twin, found) in folders.into_iter().rev() {
        std::os::unix::fs::chown(&twin, Some(found.uid()), Some(found.gid()))?;
        File::open(&twin)?.set_modified(found.modified()?)?;
        fs::set_permissions(twin, found.permissions())?;
    }
    Ok(())
}

/// Removes `holder`. A file that exists only there, and is not as Kerf wrote it, goes to `refuge` of its name first.
/// If that fails, the holder stays.
fn dismantle(holder: &Path, refuge: impl Fn(&Path) -> PathBuf) {
    let hidden = holder.join(HIDDEN);
    let own = Manifest::read_with_failed(&hidden);
    for entry in WalkDir::new(&hidden).into_iter().flatten() {
        let Ok(name) = entry.path().strip_prefix(&hidden) else { return };
        let is_only_here =
            entry.path().symlink_metadata().is_ok_and(|found| !found.is_dir() && found.nlink() == 1);
        let is_own = || {
            [OUTPUT_MARK, UNFINISHED].map(Path::new).contains(&name)
                || hash(entry.path()).is_ok_and(|hash| own.has(name, &hash))
        };
        if is_only_here && !is_own() {
            let place = refuge(name);
            if make_parent(&place).and_then(|()| fs::rename(entry.path(), place)).is_err() {
                return;
            }
        }
    }
    // Without its list of files, what is left of it would look like the user's.
    fs::rename(hidden, holder.join(PARTIAL)).ok();
    remove(holder);
}

fn remove(holder: &Path) {
    if fs::remove_dir_all(holder).is_ok() {
        return;
    }
    // The copy of a read-only folder is read-only too.
    for entry in WalkDir::new(holder).into_iter().flatten().filter(|entry| entry.file_type().is_dir()) {
        fs::set_permissions(entry.path(), Permissions::from_mode(0o700)).ok();
    }
    fs::remove_dir_all(holder).ok();
}
