//! What a run changes in an output folder, and the making of those changes, all or none.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use kerf_netlist::OUTPUT_MARK;

use super::manifest::{Manifest, hash};
use super::stored::REPORT;
use super::{LANDING, PLAN, Scope, Scratch, UNFINISHED, edits, make_parent, obstacle_above};

/// Names are relative to the output folder. A file that already has the right bytes is in none of the lists: it keeps
/// its date, so make does not build from it again.
pub(super) struct Update<'a> {
    stage: &'a Path,
    scope: Scope<'a>,
    /// Staged files to put in place.
    arriving: Vec<PathBuf>,
    /// Files to remove, which are as Kerf wrote them.
    discarded: Vec<PathBuf>,
    /// Files to move aside, which are not.
    edited: Vec<PathBuf>,
    before: Manifest,
    after: Manifest,
    was_unfinished: bool,
}

impl<'a> Update<'a> {
    /// For the files `staged` in `stage`, which have nothing in their way in `out`.
    pub fn new(stage: &'a Path, staged: BTreeSet<PathBuf>, out: &Path, scope: Scope<'a>) -> io::Result<Self> {
        let before = match scope {
            Scope::Whole => Manifest::read_with_failed(out),
            Scope::Part(_) | Scope::Gift => Manifest::read(out),
        };
        let (mut arriving, mut leaving, mut after) = (Vec::new(), Vec::new(), Manifest::default());
        for (name, hashes) in before.files.iter().filter(|(name, _)| !staged.contains(*name)) {
            match scope {
                Scope::Part(is_outdated) if !is_outdated(name) => {
                    after.files.insert(name.clone(), hashes.clone());
                }
                // What lies behind a link is not in the folder, whatever the list says.
                _ if obstacle_above(out, name).is_some() => {}
                _ => leaving.push(name.clone()),
            }
        }
        for name in staged {
            let mut hashes = vec![hash(&stage.join(&name))?];
            if hash(&out.join(&name)).ok().as_ref() != hashes.first() {
                leaving.push(name.clone());
                arriving.push(name.clone());
            } else if name == Path::new(PLAN) && !before.has(&name, &hashes[0]) {
                // The user's plan, which this split follows, is still the user's for the next one.
                hashes = before.files.get(&name).cloned().unwrap_or_default();
            }
            after.files.insert(name, hashes);
        }
        leaving.retain(|name| out.join(name).symlink_metadata().is_ok_and(|found| !found.is_dir()));
        // The report goes first and comes last, so it never stands over the files of another split.
        leaving.sort_by_key(|name| name != Path::new(REPORT));
        arriving.sort_by_key(|name| name == Path::new(REPORT));
        let is_untouched = |name: &PathBuf| hash(&out.join(name)).is_ok_and(|hash| before.has(name, &hash));
        let (discarded, edited) = leaving.into_iter().partition(is_untouched);
        let was_unfinished = out.join(UNFINISHED).symlink_metadata().is_ok();
        Ok(Self { stage, scope, arriving, discarded, edited, before, after, was_unfinished })
    }

    pub fn is_empty(&self) -> bool {
        self.arriving.is_empty() && self.before == self.after && !self.was_unfinished
    }

    /// After an error, `folder` is as it was.
    pub fn apply(&self, folder: &Path) -> io::Result<()> {
        let landing = Scratch::within(folder, LANDING)?;
        // Everything reaches the folder's own file system first, so a full disk changes nothing.
        let moves = self.prepare(folder, landing.path())?;
        let mut done = 0;
        let result = moves.iter().try_for_each(|(from, to)| {
            make_parent(to)?;
            fs::rename(from, to)?;
            done += 1;
            Ok(())
        });
        if result.is_err() {
            for (from, to) in moves[..done].iter().rev() {
                fs::rename(to, from).ok();
            }
            fs::rename(landing.path().join("before"), folder.join(OUTPUT_MARK)).ok();
        }
        for (from, to) in &moves {
            remove_empty_folders(folder, if result.is_ok() { from } else { to });
        }
        result
    }

    /// Fills `landing`, and returns the renames that then make the update. The list of files is true after each.
    fn prepare(&self, folder: &Path, landing: &Path) -> io::Result<Vec<(PathBuf, PathBuf)>> {
        let mut moves = Vec::new();
        let aside = edits::next_folder(folder);
        for (number, name) in self.discarded.iter().enumerate() {
            moves.push((folder.join(name), landing.join(format!("old{number}"))));
        }
        for name in &self.edited {
            moves.push((folder.join(name), aside.join(name)));
        }
        for (number, name) in self.arriving.iter().enumerate() {
            let landed = landing.join(format!("new{number}"));
            // Not `fs::copy`: the permissions must be those that the output folder gives a new file.
            io::copy(&mut fs::File::open(self.stage.join(name))?, &mut fs::File::create_new(&landed)?)?;
            moves.push((landed, folder.join(name)));
        }
        if matches!(self.scope, Scope::Gift) {
            return Ok(moves);
        }

        let mark = folder.join(OUTPUT_MARK);
        if mark.is_file() {
            fs::copy(&mark, landing.join("before"))?;
        }
        fs::write(landing.join("during"), self.during().to_bytes())?;
        fs::write(landing.join("after"), self.after.to_bytes())?;
        moves.insert(0, (landing.join("during"), mark.clone()));
        moves.push((landing.join("after"), mark));
        if matches!(self.scope, Scope::Whole) {
            let (flag, spare) = (folder.join(UNFINISHED), landing.join("flag"));
            if !self.was_unfinished {
                fs::write(&spare, "")?;
                moves.insert(0, (spare.clone(), flag.clone()));
            }
            moves.push((flag, spare));
        }
        Ok(moves)
    }

    /// The list that holds for the old files and the new.
    fn during(&self) -> Manifest {
        let mut both = self.before.clone();
        for (name, hashes) in &self.after.files {
            let known = both.files.entry(name.clone()).or_default();
            known.extend(hashes.iter().filter(|hash| !self.before.has(name, hash)).cloned());
        }
        both
    }
}

/// Removes the folders between `root` and `path` that hold nothing.
fn remove_empty_folders(root: &Path, path: &Path) {
    for folder in path.ancestors().skip(1).take_while(|&folder| folder != root) {
        if fs::remove_dir(folder).is_err_and(|error| error.kind() != io::ErrorKind::NotFound) {
            break;
        }
    }
}
