//! From what a design loads to the files that are meant.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::finder::Finder;
use super::loads::{Load, Loader, Name, loads, reads_file, written_name};
use super::paths::{is_outward, literal, plain};
use super::{Data, EXTENSIONS, names_in, texts_of};
use crate::discover::files::has_extension;
use crate::discover::namesakes::{Found, differ};
use crate::elaborate::flatten::Flat;
use crate::elaborate::reach::{Reach, Reached};
use crate::error::{Error, Result, shown};
use crate::library::{Library, ModuleId};
use crate::token::Kind;

/// The attribute by which Quartus loads an array from a file.
const INIT_ATTRIBUTE: &str = "ram_init_file";

/// The tokens of one module that matter here.
#[derive(Default)]
struct Mentions {
    strings: Vec<usize>,
    calls: Vec<usize>,
}

impl Mentions {
    fn of(library: &Library, module: ModuleId) -> Self {
        let (tokens, mut mentions) = (library.tokens(module), Self::default());
        for at in library.outline(module).tokens.clone() {
            match tokens.kind(at) {
                Kind::Text => mentions.strings.push(at),
                Kind::System if reads_file(tokens, at) => mentions.calls.push(at),
                _ => {}
            }
        }
        mentions
    }
}

pub(super) struct Search<'a> {
    library: &'a Library,
    hierarchy: &'a [ModuleId],
    mentions: FxHashMap<ModuleId, Mentions>,
    finder: Finder<'a>,
    data: Data,
}

impl<'a> Search<'a> {
    /// Also returns every string of the design.
    pub fn run(
        library: &'a Library,
        hierarchy: &'a [ModuleId],
        flat: &Flat,
    ) -> Result<(Data, BTreeSet<String>)> {
        let mentions = hierarchy.par_iter().map(|&module| (module, Mentions::of(library, module))).collect();
        let mut search =
            Self { library, hierarchy, mentions, finder: Finder::new(library), data: Data::default() };
        let mut wanted = FxHashSet::default();
        for &module in hierarchy {
            wanted.extend((!search.add_written(module)?).then_some(module));
        }
        search.add_loads(wanted, flat)?;
        search.drop_namesakes();

        let mut strings = BTreeSet::new();
        for (&module, mentions) in &search.mentions {
            strings.extend(mentions.strings.iter().map(|&at| literal(library.tokens(module).get(at))));
        }
        let netlist = &flat.netlist;
        let given = netlist.overrides.iter().map(|(_, value)| value.as_str());
        strings.extend(
            netlist.blocks.iter().flat_map(|block| texts_of(netlist, block)).chain(given).flat_map(names_in),
        );
        Ok((search.data, strings))
    }

    /// Enters the files that `module` names in full, and returns whether no instance of it can load another.
    fn add_written(&mut self, module: ModuleId) -> Result<bool> {
        let (library, tokens) = (self.library, self.library.tokens(module));
        if library.outside(module).is_some() {
            let name = library.name(module);
            let loads_none = library.primitive_model(module).is_some() && !name.starts_with("xpm_memory_");
            return Ok(loads_none || library.core(name).is_some());
        }
        let range = &library.outline(module).tokens;
        let text = &tokens.text[tokens.span(range.start).start..tokens.span(range.end - 1).end];
        let mut written = Vec::new();
        for (offset, _) in text.match_indices(INIT_ATTRIBUTE) {
            let value =
                text[offset + INIT_ATTRIBUTE.len()..].trim_start().strip_prefix('=').map(str::trim_start);
            let name = value.and_then(|value| value.strip_prefix('"')?.split('"').next());
            let is_marked = text[..offset].trim_end().ends_with(['*', ','])
                || text[..offset].trim_end().ends_with("synthesis");
            written.extend(
                name.filter(|name| is_marked && !name.is_empty()).map(|name| (range.start, literal(name))),
            );
        }
        let is_plain =
            |name: &String| self.finder.find(name, module).is_some_and(|found| found.rival.is_none());
        let calls = self.mentions[&module].calls.iter().filter(|&&at| tokens.get(at) != "$fopen");
        let plain: Vec<_> =
            calls.filter_map(|&at| Some((at, written_name(tokens, at).filter(is_plain)?))).collect();
        let is_complete = plain.len() == self.mentions[&module].calls.len();
        for (at, name) in written.into_iter().chain(plain.into_iter().filter(|_| is_complete)) {
            let index = self.add(&name, (module, at), Loader::Plain)?;
            self.data.by_module.entry(module).or_default().extend(index);
        }
        Ok(is_complete)
    }

    /// Elaborates the instances of the `wanted` modules, and enters what each loads.
    fn add_loads(&mut self, wanted: FxHashSet<ModuleId>, flat: &Flat) -> Result<()> {
        let library = self.library;
        let mut reach = Reach::new(library, self.hierarchy, wanted);
        let all = reach.below(Reached::top(library, self.hierarchy), 0)?;
        let mut in_blocks = Vec::new();
        for block in flat.netlist.blocks.iter().filter(|block| !all.is_empty() && block.instance().is_some())
        {
            let Some(leaf) = flat.leaves.get(&block.name) else { continue };
            in_blocks.push((&block.name, reach.below(Reached::new(leaf.module, leaf.overrides.clone()), 0)?));
        }

        let mut files = Vec::new();
        for instance in &reach.found {
            let mut own = Vec::new();
            for load in loads(library, instance, &self.mentions[&instance.module].calls) {
                own.extend(self.add_load(instance.module, &load)?);
            }
            files.push(own);
        }
        let whole: FxHashSet<_> = in_blocks
            .iter()
            .flat_map(|(_, set)| set.iter())
            .map(|&index| reach.found[index].module)
            .collect();
        let opened = all.iter().filter(|&&index| !whole.contains(&reach.found[index].module));
        self.data.by_glue = opened.flat_map(|&index| &files[index]).copied().collect();
        for (block, instances) in in_blocks {
            self.data
                .by_block
                .insert(block.clone(), instances.iter().flat_map(|&index| &files[index]).copied().collect());
        }
        Ok(())
    }

    fn add_load(&mut self, module: ModuleId, load: &Load) -> Result<Vec<usize>> {
        let names = match &load.name {
            Name::Known(name) => Some(vec![name.clone()]),
            Name::Passed => self.names_above(module),
            Name::Unknown => None,
        };
        if names.is_none() && load.loader != Loader::Doubtful {
            self.data.unclear.entry(module).or_insert(load.at);
        }
        let mut indices = Vec::new();
        for name in names.unwrap_or_default() {
            let Some(index) = self.add(&name, (module, load.at), load.loader)? else { continue };
            let file = &mut self.data.files[index];
            file.is_init_file |= load.loader == Loader::Intel;
            file.memory =
                file.memory.into_iter().chain(load.memory).reduce(|first, second| first.common(second));
            indices.push(index);
        }
        Ok(indices)
    }

    /// The names of data files in `module` and in those that contain it, unless one of them puts a name together.
    fn names_above(&self, module: ModuleId) -> Option<Vec<String>> {
        let reach = Reach::new(self.library, self.hierarchy, FxHashSet::from_iter([module]));
        let mut names =
            Vec::from_iter(self.library.parameters.iter().filter_map(|(_, value)| value.as_ref()?.text()));
        for &above in self.hierarchy.iter().filter(|&&above| reach.leads_on(above)) {
            let tokens = self.library.tokens(above);
            for &at in &self.mentions[&above].strings {
                let (name, before) = (literal(tokens.get(at)), tokens.get(at - 1));
                let is_joined = before == "{" || before == "," && matches!(tokens.get(at + 1), "," | "}");
                let is_part =
                    is_joined && name.contains(['.', '/']) || tokens.get(at - 2).starts_with("$sformat");
                if is_part || name.ends_with('/') {
                    return None;
                }
                let is_default = above == module && before == "=";
                let is_data = has_extension(Path::new(&name), &EXTENSIONS) && !is_default;
                let is_near = !is_outward(&name) && self.finder.find(&name, above).is_some();
                names.extend((is_data || is_near).then_some(name));
            }
        }
        Some(names)
    }

    /// Enters the file `name`, which a module loads at a token.
    fn add(&mut self, name: &str, (module, at): (ModuleId, usize), loader: Loader) -> Result<Option<usize>> {
        let library = self.library;
        let found = self.finder.find(name, module);
        if loader == Loader::Doubtful
            && !found.as_ref().is_some_and(|found| self.finder.is_inside(&found.path))
        {
            return Ok(None);
        }
        let entry = self.data.files.entry(name.to_owned());
        let (index, file) = (entry.index(), entry.or_default());
        // A vendor's part has no text of its own to point at.
        let place = library
            .outside(module)
            .map_or_else(|| library.locate(module, at), |outside| outside.location.clone());
        file.loaded_at.get_or_insert((module, place.clone()));
        let Some(Found { path, rival }) = found else { return Ok(Some(index)) };
        let first = file.found.get_or_insert(path.clone());
        match rival.or(differ(first, &path).then(|| first.clone())) {
            Some(rival) => {
                let cause = format!("{name} could be {} or {}, which differ", shown(&path), shown(&rival));
                Err(Error::at(&place, cause).coded("ambiguous-file").help("name the folder of the right one with -I or with `include:` in kerf.yaml, or give each its own path in the Verilog"))
            }
            None => Ok(Some(index)),
        }
    }

    /// Files of one name in several foreign folders are different files, so a namesake cannot be them all.
    fn drop_namesakes(&mut self) {
        let mut claims: FxHashMap<PathBuf, FxHashSet<PathBuf>> = FxHashMap::default();
        let folder = |path: &Path| path.parent().and_then(Path::file_name).map(OsStr::to_owned);
        for (name, file) in self.data.files.iter().filter(|(name, _)| folder(Path::new(name)).is_some()) {
            if let Some(found) = &file.found {
                claims.entry(found.clone()).or_default().insert(plain(name));
            }
        }
        for (name, file) in &mut self.data.files {
            let has_folder = folder(Path::new(name)).is_some();
            file.found.take_if(|found| {
                has_folder && claims[found].len() > 1 && folder(found) != folder(Path::new(name))
            });
        }
    }
}
