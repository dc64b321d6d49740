//! The user's own files, laid out for the simulator that runs the unsplit design.
//!
//! Includes, macros and parameters are left to that simulator, so that it does not share a mistake of Kerf's in
//! them. A file is adapted only where a simulator would not see it as synthesis does, or could not read it.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::for_every_tool;
use super::pruning::Pruning;
use crate::error::File;
use crate::library::{Library, ModuleId};
use crate::preprocess::Source;
use crate::preprocess::defines::for_synthesis;
use crate::preprocess::pragma::blank;
use crate::preprocess::written::written_units;
use crate::source_set::SourceSet;

const ADAPTED: &str = "adapted";
const INCLUDED: &str = "include";

/// The unsplit design as a folder. Paths start at that folder.
#[derive(Debug, Default)]
pub struct Original {
    /// The user's files, to be copied byte for byte: the path of each, and where it is now.
    pub copies: Vec<(String, PathBuf)>,
    /// Kerf's own files and the adapted ones, with their texts.
    pub texts: Vec<(String, String)>,
    /// What a simulator is given, in order.
    pub listed: Vec<String>,
    /// The folders in which it looks for included files, in order.
    pub include: Vec<String>,
    /// The data files and the models. It has no other Verilog.
    pub rest: SourceSet,
}

/// One of the user's files, while it is being adapted.
struct Sheet<'a> {
    /// The path of its copy.
    path: String,
    file: Arc<File>,
    /// As long as the file's, so that offsets hold.
    text: Vec<u8>,
    /// A source that it is part of.
    source: &'a Source,
    /// By the offset of an `include`: its length, and the name that it is to have.
    renamed: IndexMap<usize, (usize, String)>,
}

struct Layout<'a> {
    library: &'a Library,
    sheets: IndexMap<PathBuf, Sheet<'a>>,
    /// In lower case.
    taken: FxHashSet<String>,
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

impl Original {
    /// `modules` are all that the top needs.
    pub(crate) fn new(library: &Library, mut modules: BTreeSet<ModuleId>, pruning: &Pruning) -> Self {
        modules.retain(|&module| !pruning.unused.contains(library.name(module)));
        let mut original =
            Self { rest: SourceSet::beside_verilog(library, &modules, None), ..Self::default() };
        let mut layout = Layout { library, sheets: IndexMap::new(), taken: FxHashSet::default() };
        let order = compile_order(library, &modules);
        for &index in &order {
            layout.add(index);
        }

        let mut paths = FxHashMap::default();
        for (key, sheet) in &layout.sheets {
            original.copies.push((sheet.path.clone(), sheet.file.path.clone()));
            let text = layout.adapted(sheet, &modules, pruning);
            let path = text.as_ref().map_or(sheet.path.clone(), |_| format!("{ADAPTED}/{}", sheet.path));
            original.texts.extend(text.map(|text| (path.clone(), text)));
            paths.insert(key, path);
        }
        let folders = [format!("{ADAPTED}/{INCLUDED}"), INCLUDED.to_owned()].into_iter();
        original.include =
            folders.filter(|folder| paths.values().any(|path| Path::new(path).starts_with(folder))).collect();

        let head = "// The macros that synthesis starts with. Written by Kerf.\n".to_owned();
        original.add_macros(head + &for_synthesis() + &library.given.verilog(|_| true));
        for source in order.into_iter().map(|index| &library.sources[index]) {
            original.listed.push(paths[&real(&source.path)].clone());
            if !library.is_ordered {
                original
                    .add_macros(library.given.restored(|name| source.branches.outputs.contains_key(name)));
            }
        }
        original
    }

    fn add_macros(&mut self, text: String) {
        if !text.is_empty() {
            self.add(format!("macros/{}.v", self.listed.len()), text);
        }
    }

    /// Adds a file of Kerf's own to the end of the list.
    pub(crate) fn add(&mut self, name: String, text: String) {
        self.listed.push(name.clone());
        self.texts.push((name, text));
    }
}

/// The user's own order, if there is one and it serves.
fn compile_order(library: &Library, modules: &BTreeSet<ModuleId>) -> Vec<usize> {
    let mut order = Vec::from_iter(library.sources_for(modules));
    let follows_its_needs = |&index: &usize| {
        let shared = library.packages.needed_by(library, &BTreeSet::from([index]), modules);
        shared.iter().chain(&library.sources[index].prerequisites).all(|&other| other <= index)
    };
    if library.is_ordered && order.iter().all(follows_its_needs) {
        order.sort_unstable();
    }
    order
}

impl<'a> Layout<'a> {
    /// Enters the source `index` and the files that it includes.
    fn add(&mut self, index: usize) {
        let source = &self.library.sources[index];
        let Some((_, first)) = source.expanded.stretches().next() else { return };
        self.enter(&first.file, self.library.copies.name(index).to_owned(), source);
        for inclusion in &source.expanded.inclusions {
            let (at, start) = (inclusion.directive.offset, inclusion.bytes.start);
            let Some(includer) = self.sheets.get_index_of(&real(&inclusion.directive.file.path)) else {
                continue;
            };
            if source.branches.hides(start) {
                self.sheets[includer].text[at..at + inclusion.length].fill(b' ');
            } else if source.branches.reads(start) {
                let path = self.enter(&inclusion.file, self.free_path(&inclusion.name), source);
                if path != format!("{INCLUDED}/{}", inclusion.name) {
                    let name = path.strip_prefix("include/").map_or(format!("../{path}"), str::to_owned);
                    self.sheets[includer].renamed.insert(at, (inclusion.length, name));
                }
            }
        }
        let unread: Vec<_> =
            source.expanded.inclusions.iter().filter(|it| !source.branches.reads(it.bytes.start)).collect();
        for (bytes, origin) in source.expanded.stretches() {
            let is_read = !unread.iter().any(|inclusion| inclusion.bytes.contains(&bytes.start));
            let Some(sheet) = self.sheets.get_mut(&real(&origin.file.path)).filter(|_| is_read) else {
                continue;
            };
            // The expanded text differs from its files only where pragmas have blanked it.
            for (own, seen) in sheet.text[origin.offset..].iter_mut().zip(source.expanded.text[bytes].bytes())
            {
                *own = if seen == b' ' { seen } else { *own };
            }
        }
    }

    /// Returns the path of the copy of `file`, which is `path` if it is new.
    fn enter(&mut self, file: &Arc<File>, path: String, source: &'a Source) -> String {
        let new = || Sheet {
            path,
            file: file.clone(),
            text: file.text.clone().into(),
            source,
            renamed: IndexMap::new(),
        };
        let sheet = self.sheets.entry(real(&file.path)).or_insert_with(new);
        self.taken.insert(sheet.path.to_lowercase());
        sheet.path.clone()
    }

    /// Where a file goes that is included as `name`: there, if that leads nowhere else.
    fn free_path(&self, name: &str) -> String {
        let is_inside = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        let own = Some(format!("{INCLUDED}/{name}")).filter(|_| is_inside && !name.contains(['\\', ':']));
        let last = name.rsplit(['/', '\\', ':']).next().unwrap_or_default();
        own.filter(|own| !self.taken.contains(&own.to_lowercase()))
            .unwrap_or_else(|| format!("{INCLUDED}/kerf_{}/{last}", self.sheets.len()))
    }

    /// The text that a simulator needs in place of the file of `sheet`, if that will not do.
    fn adapted(&self, sheet: &Sheet, modules: &BTreeSet<ModuleId>, pruning: &Pruning) -> Option<String> {
        let library = self.library;
        let mut text = String::from_utf8_lossy(&sheet.text).into_owned();
        let index = library.sources.element_offset(sheet.source);
        if index.is_none_or(|index| !library.needs_all_of(index, modules)) {
            let is_kept = |module, bytes: &std::ops::Range<usize>| {
                let place = library.location(module);
                modules.contains(&module)
                    && library.is_copied(module)
                    && bytes.contains(&place.offset)
                    && real(&place.file.path) == real(&sheet.file.path)
            };
            let units = written_units(&text).into_iter().filter(|unit| unit.is_module && unit.removable);
            let dropped = units
                .filter(|unit| library.find(unit.name).is_some_and(|module| !is_kept(module, &unit.bytes)));
            for bytes in Vec::from_iter(dropped.map(|unit| unit.bytes)) {
                blank(&mut text, bytes);
            }
        }
        let mut renamed = Vec::from_iter(&sheet.renamed);
        renamed.sort_unstable();
        for (&at, (length, name)) in renamed.into_iter().rev() {
            if text[at..].starts_with("`include") {
                text.replace_range(at..at + length, &format!("`include \"{name}\""));
            }
        }
        let text = for_every_tool(library, sheet.source, pruning.apply(&text).unwrap_or(text));
        (text != sheet.file.text || !sheet.file.is_plain).then_some(text)
    }
}
