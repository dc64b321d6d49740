//! The sources of several designs in one folder, so that a new top can instantiate them all.
//!
//! Designs that were made apart often share names. A name that two of them claim is changed in both, so that a use
//! which the renaming cannot see fails to compile, and never binds to the other design.

use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::design::Design;
use crate::discover::scratch_folder;
use crate::error::{Error, Result};
use crate::export::renaming::{Renaming, Vocabulary};
use crate::source_set::SourceSet;

/// Copies of several designs. They last as long as this does.
pub struct Gathering {
    _scratch: TempDir,
    folder: PathBuf,
    /// The Verilog, in an order in which it can be read.
    files: Vec<String>,
    renamings: Vec<Renaming>,
}

impl Gathering {
    /// Copies `designs`, each of which has a label that is safe in an identifier. Messages cite a copy as
    /// `name!label.file`. Modules whose names start with one of `reserved` are renamed too.
    pub fn new(name: &str, designs: &[(&str, &Design)], reserved: &[&str]) -> Result<Self> {
        let (scratch, folder) = scratch_folder(name.as_ref()).map_err(unwritable)?;
        let sets: Vec<_> = designs.iter().map(|(_, design)| design.all_sources()).collect();
        let vocabularies: Vec<_> = sets.iter().map(|set| Vocabulary::of(&set.verilog)).collect();
        let data: Vec<_> = sets.iter().map(digests).collect();
        let mut gathering = Self { _scratch: scratch, folder, files: Vec::new(), renamings: Vec::new() };
        for (index, (&(label, design), set)) in designs.iter().zip(&sets).enumerate() {
            let others = || (0..designs.len()).filter(|&other| other != index);
            let claimed: FxHashSet<_> = others()
                .flat_map(|other| designs[other].1.modules().chain(vocabularies[other].units.iter().copied()))
                .collect();
            let is_claimed = |unit: &&str| {
                let is_reserved = reserved.iter().any(|start| unit.starts_with(start));
                (claimed.contains(unit) || is_reserved) && !design.is_outside(unit)
            };
            let own = &vocabularies[index];
            let is_used = |name: &&str| others().any(|other| vocabularies[other].macros_used.contains(name));
            let renaming = Renaming {
                label: label.to_owned(),
                units: own.units.iter().copied().filter(is_claimed).map(str::to_owned).collect(),
                macros: own.macros.iter().copied().filter(is_used).map(str::to_owned).collect(),
                files: clashing_data(set, &data[index], others().map(|other| &data[other]), own, label)?,
            };
            gathering.copy(set, &renaming)?;
            gathering.renamings.push(renaming);
        }
        Ok(gathering)
    }

    fn copy(&mut self, set: &SourceSet, renaming: &Renaming) -> Result<()> {
        for (file, text) in &set.verilog {
            let file = format!("{}.{file}", renaming.label);
            self.write(file.as_ref(), renaming.apply(text))?;
            self.files.push(file);
        }
        for (path, from) in &set.data {
            self.write(&renaming.data_path(path), fs::read(from).map_err(unwritable)?)?;
        }
        for (path, from) in &set.originals {
            let bytes = fs::read(from).map_err(unwritable)?;
            if fs::read(self.folder.join(path)).is_ok_and(|known| known != bytes) {
                return Err(Error::new(format!(
                    "{} and another design have different cores in a file {}",
                    renaming.label,
                    path.display()
                ))
                .help("generate one of the two designs under another name"));
            }
            self.write(path, bytes)?;
        }
        Ok(())
    }

    fn write(&self, name: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
        let path = self.folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&self.folder))
            .and_then(|()| fs::write(path, contents))
            .map_err(unwritable)
    }

    /// What `name`, an identifier or a path of them in the design at `index`, is called in its copy.
    pub fn name_in(&self, index: usize, name: &str) -> String {
        Vec::from_iter(name.split('.').map(|part| self.renamings[index].unit(part))).join(".")
    }

    /// The path of a design that is made of `more`, which has file names and Verilog, and of the copies.
    pub fn with(&self, more: &[(String, String)]) -> Result<PathBuf> {
        more.iter().try_for_each(|(file, text)| self.write(file.as_ref(), text))?;
        let files = more.iter().map(|(file, _)| file).chain(&self.files);
        self.write("files.f".as_ref(), String::from_iter(files.map(|file| format!("{file}\n"))))?;
        Ok(self.folder.join("files.f"))
    }
}

fn unwritable(cause: std::io::Error) -> Error {
    Error::new(format!("cannot copy the designs: {cause}")).help("check that the temporary folder has room")
}

/// A digest of each data file by its path, or none if it is absent.
type Digests<'a> = FxHashMap<&'a Path, Option<[u8; 32]>>;

fn digests(set: &SourceSet) -> Digests<'_> {
    let digest = |from| Some(Sha256::digest(fs::read(from).ok()?).into());
    let present = set.data.iter().map(|(path, from)| (path.as_path(), digest(from)));
    present.chain(set.absent.keys().map(|path| (path.as_path(), None))).collect()
}

/// The names of the data files of `set`, which are `own`, whose paths mean something else in one of `others`.
fn clashing_data<'a>(
    set: &SourceSet,
    own: &Digests,
    others: impl Iterator<Item = &'a Digests<'a>>,
    words: &Vocabulary,
    label: &str,
) -> Result<FxHashSet<String>> {
    let mut names = FxHashSet::default();
    for (&path, digest) in others.flatten() {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        // Any file of the right name would be taken for one that is absent.
        let stands_in =
            digest.is_some() && set.absent.keys().any(|absent| absent.file_name() == path.file_name());
        if !stands_in && own.get(path).is_none_or(|known| known == digest) {
            continue;
        }
        if !words.file_names.contains(name.as_str()) {
            return Err(Error::new(format!("{label} and another design load different data from {}, and {label} puts that name together from parts", path.display()))
                .help("give the data files of one of the two a folder or names of their own"));
        }
        names.insert(name);
    }
    Ok(names)
}
