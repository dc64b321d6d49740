//! Puts the files of the FPGAs' folders together for one simulator, as they are now.
//!
//! A simulator has one module of each name, and several FPGAs may have a copy of it. Copies that agree are given to
//! it once. An FPGA whose copies differ, as after an edit, gets names of its own for them.

mod part;

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::pruning::Pruning;
use crate::error::{Error, File, Result};
use crate::preprocess::defines::undefine;
use crate::source_set::SourceSet;
use crate::vendor::intel::{InitFile, contents};
use part::Part;

/// How the folders of a split make one simulation. Paths start at the output folder.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Assembly {
    /// Each has a `files.f`.
    folders: Vec<String>,
    data: Vec<DataFile>,
    pruning: Pruning,
}

#[derive(Debug, Serialize, Deserialize)]
struct DataFile {
    /// The path under which the simulation opens it.
    name: PathBuf,
    from: PathBuf,
    /// The words and the width of the memory, if it is one of Intel's files, which a simulator cannot read as it is.
    memory: Option<(u64, u64)>,
}

/// The Verilog of one FPGA.
struct Folder<'a> {
    path: &'a str,
    parts: Vec<Part>,
}

impl Assembly {
    /// Where it is stored.
    pub const FILE: &str = "system/assembly.json";
    /// Where the files go that are made from those of the FPGAs.
    pub const DERIVED: &str = "system/src";
    /// A file below this folder is simulated in place of the FPGA's file of the same path. A slot that is loaded at
    /// run time needs that.
    pub const MODELS: &str = "system/models";

    pub(crate) fn new(pruning: Pruning) -> Self {
        Self { pruning, ..Self::default() }
    }

    /// Adds `folder`, which holds `sources`. Words that were made up for absent files lie in the output folder.
    pub fn add(&mut self, folder: &str, sources: &SourceSet) {
        self.folders.push(folder.to_owned());
        for path in sources.data.keys() {
            let memory = sources.init_files.get(path).copied();
            let name = memory.map_or(path.clone(), |_| InitFile::words_of(path));
            self.data.push(DataFile { name, from: Path::new(folder).join(path), memory });
        }
        for name in sources.made_up.keys() {
            if self.data.iter().all(|file| file.name != *name) {
                self.data.push(DataFile { name: name.clone(), from: name.clone(), memory: None });
            }
        }
    }

    /// The same with no folder but `folder`.
    #[must_use]
    pub fn of_one(mut self, folder: &str) -> Self {
        self.folders.retain(|found| found == folder);
        self.data.retain(|file| file.from.starts_with(folder) || file.from == file.name);
        self
    }

    /// The files of made-up words, which lie in no FPGA's folder.
    pub fn made_up(&self) -> impl Iterator<Item = &Path> {
        self.data.iter().filter(|file| file.from == file.name).map(|file| &*file.from)
    }

    /// The paths under which a simulation opens the data files.
    pub fn data_names(&self) -> Vec<PathBuf> {
        self.data.iter().map(|file| file.name.clone()).collect()
    }

    /// The text of [`Self::FILE`].
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("strings and numbers can always be written as JSON") + "\n"
    }

    /// The one in the output folder `root`.
    pub fn read(root: &Path) -> Result<Self> {
        let path = root.join(Self::FILE);
        let unreadable =
            |cause: &dyn std::fmt::Display| Error::new(format!("cannot read {}: {cause}", path.display()));
        let assembly = File::read(&path)
            .and_then(|file| serde_json::from_str(&file.text).map_err(|cause| unreadable(&cause)));
        assembly.map_err(|error| error.help("split the design again"))
    }

    /// Whether the line `path` of a file list is one of those that [`Self::verilog`] gives anew.
    pub fn covers(&self, path: &Path) -> bool {
        let path = path.strip_prefix(".").unwrap_or(path);
        self.folders.iter().map(String::as_str).chain([Self::DERIVED]).any(|folder| path.starts_with(folder))
    }

    /// The data files that the simulation opens, as the folders in `root` have them.
    pub fn data(&self, root: &Path) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
        let (mut files, mut origins) = (BTreeMap::new(), FxHashMap::default());
        for DataFile { name, from, memory } in &self.data {
            let path = root.join(from);
            let bytes = match memory {
                Some((words, width)) => contents::read(&path, *words, *width)?.into_bytes(),
                None => simulated_data(&path)?,
            };
            let first = origins.entry(name).or_insert(path.clone());
            if files.get(name).is_some_and(|known| *known != bytes) {
                let cause = format!(
                    "{} and {} differ, and a simulation can load only one",
                    first.display(),
                    path.display()
                );
                return Err(
                    Error::new(cause).help("make them the same, or change the design and split it again")
                );
            }
            files.insert(inside(name)?.to_owned(), bytes);
        }
        Ok(files)
    }

    /// The files for a simulator, in order: each path, and its text unless it is an FPGA's own file in `root`.
    pub fn verilog(&self, root: &Path) -> Result<Vec<(String, Option<String>)>> {
        let folders = self.folders.iter().map(|path| self.folder(root, path)).collect::<Result<Vec<_>>>()?;
        let declared: Vec<FxHashSet<_>> = folders.iter().map(|folder| folder.units().collect()).collect();
        let (mut joined, mut apart) = (Vec::<&Folder>::new(), Vec::new());
        for (index, folder) in folders.iter().enumerate() {
            let others = declared.iter().enumerate().filter(|&(other, _)| other != index);
            let elsewhere: FxHashSet<_> = others.flat_map(|(_, names)| names.iter().copied()).collect();
            let mut needed = folder.parts.iter().flat_map(|part| &part.instantiated).map(String::as_str);
            let borrows = needed.any(|name| elsewhere.contains(name) && !declared[index].contains(name));
            if !borrows && joined.iter().all(|other| folder.agrees_with(other)) {
                joined.push(folder);
            } else {
                apart.push((folder, elsewhere));
            }
        }

        let mut files = join(&joined);
        for (folder, shared) in apart {
            let label = folder.path.rsplit('/').next().unwrap_or_default();
            let macros = folders.iter().flat_map(|folder| folder.definitions().into_keys());
            let forget = std::collections::BTreeSet::from_iter(macros).into_iter().map(undefine).collect();
            files.push((format!("{}/{label}/kerf_macros.v", Self::DERIVED), Some(forget)));
            for part in &folder.parts {
                // Verilator refuses a missing module with `__` in its name, even below one that is not used.
                let text = part.renamed(&shared, &format!("_kerf_{label}"));
                files.push(part.listed(folder.path, &format!("{label}/{}", part.name), text));
            }
        }
        files.iter().try_for_each(|(path, _)| inside(path.as_ref()).map(drop))?;
        Ok(files)
    }

    fn folder<'a>(&self, root: &Path, path: &'a str) -> Result<Folder<'a>> {
        let read = |name: &str| {
            File::read(&root.join(path).join(name)).map_err(|error| error.help("split the design again"))
        };
        let list = read("files.f")?;
        let names: Vec<_> = list
            .text
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty() && !line.starts_with("//"))
            .collect();
        let part = |name: &&str| {
            let model = root.join(Self::MODELS).join(path).join(name);
            Ok(match model.is_file() {
                true => Part::new(name, &*File::read(&model)?, &self.pruning).apart_from_its_file(),
                false => Part::new(name, &*read(name)?, &self.pruning),
            })
        };
        let parts: Vec<_> = names.par_iter().map(part).collect();
        Ok(Folder { path, parts: parts.into_iter().collect::<Result<_>>()? })
    }
}

/// The bytes of the data file at `path`, for a simulator.
pub fn simulated_data(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = std::fs::read(path).map_err(|cause| {
        Error::new(format!("cannot read {}: {cause}", path.display()))
            .help("put it back, or split the design again")
    })?;
    // Verilator drops a last word that no white space follows.
    if bytes.last().is_some_and(u8::is_ascii_alphanumeric) {
        bytes.push(b'\n');
    }
    Ok(bytes)
}

fn inside(path: &Path) -> Result<&Path> {
    let is_inside = path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    let refusal = || {
        Error::new(format!("{} leads out of the output folder", path.display())).help("copy the file into it")
    };
    Some(path).filter(|_| is_inside).ok_or_else(refusal)
}

/// The files of `folders`, which agree, with each unit once.
fn join(folders: &[&Folder]) -> Vec<(String, Option<String>)> {
    let mut files: IndexMap<&str, Vec<(&Folder, &Part)>> = IndexMap::new();
    for folder in folders {
        for (index, part) in folder.parts.iter().enumerate() {
            if !files.contains_key(&*part.name) {
                let later = folder.parts[index..].iter().filter_map(|later| files.get_index_of(&*later.name));
                files.shift_insert(later.min().unwrap_or(files.len()), &part.name, Vec::new());
            }
            files[&*part.name].push((folder, part));
        }
    }
    let file = |copies: &Vec<(&Folder, &Part)>| {
        // One FPGA's copy often has all that the others have.
        let (folder, fullest) =
            copies.iter().rev().max_by_key(|(_, part)| part.units.len()).unwrap_or(&copies[0]);
        let name = fullest.name.strip_prefix("src/").unwrap_or(&fullest.name);
        fullest.listed(folder.path, name, fullest.with_units_of(copies.iter().map(|&(_, part)| part)))
    };
    files.values().map(file).collect()
}

impl Folder<'_> {
    fn units(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().flat_map(|part| &part.units).map(|unit| unit.name.as_str())
    }

    /// The hashes of all definitions of each macro.
    fn definitions(&self) -> FxHashMap<&str, FxHashSet<u64>> {
        let mut all: FxHashMap<_, FxHashSet<_>> = FxHashMap::default();
        for (name, hash) in self.parts.iter().flat_map(|part| &part.definitions) {
            all.entry(name.as_str()).or_default().insert(*hash);
        }
        all
    }

    /// Whether all that this and `other` both name means the same in both.
    fn agrees_with(&self, other: &Self) -> bool {
        let files: FxHashMap<_, _> = other.parts.iter().map(|part| (&part.name, part)).collect();
        let units: FxHashSet<_> = other.units().collect();
        let has_same_units = self.parts.iter().all(|part| {
            let twin = files.get(&part.name);
            let is_shared = |unit: &&part::Unit| units.contains(unit.name.as_str());
            twin.is_none_or(|twin| twin.frame == part.frame)
                && part.units.iter().filter(is_shared).all(|unit| twin.is_some_and(|twin| twin.has(unit)))
        });
        let (ours, theirs) = (self.definitions(), other.definitions());
        let borrowed = |folder: &Self| {
            FxHashSet::<_>::from_iter(folder.parts.iter().flat_map(|part| part.borrowed.clone()))
        };
        let (we_borrow, they_borrow) = (borrowed(self), borrowed(other));
        has_same_units
            && we_borrow.iter().all(|name| {
                ours.get(&**name) == theirs.get(&**name)
                    || !theirs.contains_key(&**name) && !they_borrow.contains(name)
            })
            && they_borrow
                .iter()
                .all(|name| ours.get(&**name) == theirs.get(&**name) || !ours.contains_key(&**name))
    }
}
