//! The files that a design loads its memories from: where each is, what its copy is called, and which are absent.

mod conditions;
mod fill;
mod finder;
mod loads;
mod paths;
mod search;
mod variables;

use std::collections::BTreeSet;
use std::path::PathBuf;

use indexmap::IndexMap;
use kerf_constraints::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::elaborate::flatten::Flat;
use crate::error::{Error, Location, Result};
use crate::library::{Library, ModuleId};
use crate::netlist::{Block, Netlist};
use crate::options::ReadSettings;
use crate::source_set::SourceSet;
use crate::vendor::intel::{InitFile, contents};
use fill::{MAX_BITS, Memory};
use paths::{Renames, literal, plain, strings_in};
use search::Search;

const EXTENSIONS: [&str; 5] = ["dat", "mem", "hex", "mif", "coe"];

#[derive(Default)]
struct DataFile {
    /// Where it is now, unless it is absent.
    found: Option<PathBuf>,
    /// The relative path under which the copies of the Verilog open it, if they can be made to.
    path: Option<PathBuf>,
    /// A module that loads it, and where.
    loaded_at: Option<(ModuleId, Location)>,
    memory: Option<Memory>,
    /// Whether one of Intel's memories loads it. Their models read its words from a second file.
    is_init_file: bool,
    /// That file's text, if the first is not absent.
    converted: Option<String>,
}

#[derive(Default)]
pub(crate) struct Data {
    /// By the name under which the original opens each.
    files: IndexMap<String, DataFile>,
    /// The files that each module names in full.
    by_module: FxHashMap<ModuleId, Vec<usize>>,
    /// The files that depend on parameters, by the name of the block that loads them, and those that glue loads.
    by_block: FxHashMap<String, BTreeSet<usize>>,
    by_glue: BTreeSet<usize>,
    /// The modules that load a file whose name cannot be worked out, and at which token.
    unclear: IndexMap<ModuleId, usize>,
    /// The files that the user lists for those.
    listed: Vec<usize>,
    pub renames: Renames,
    seed: Option<u64>,
    pub warnings: Vec<Diagnostic>,
}

impl Data {
    /// Finds the files, and gives them their new names in `flat`.
    pub fn find(
        library: &Library,
        hierarchy: &[ModuleId],
        flat: &mut Flat,
        reading: &ReadSettings,
    ) -> Result<Self> {
        let (seed, (mut data, strings)) = (reading.fill_missing, Search::run(library, hierarchy, flat)?);
        data.add_listed(library, reading)?;
        let names: Vec<_> =
            data.files.iter().map(|(name, file)| (name.as_str(), file.found.as_deref())).collect();
        let (renames, paths) = Renames::new(&names, &strings);
        data.files.values_mut().zip(paths).for_each(|(file, path)| file.path = path);
        renames.apply_to_netlist(&mut flat.netlist);
        (data.renames, data.seed) = (renames, seed);

        let made_up = data.files.values().filter_map(|file| file.fillable().filter(|_| seed.is_some()));
        if made_up.map(Memory::bits).fold(0, u64::saturating_add) > MAX_BITS {
            return Err(Error::new(format!("the absent data files would have over {MAX_BITS} bits"))
                .help("add the largest of them to the design; `kerf inspect` names them"));
        }
        for file in data.files.values_mut().filter(|file| file.is_init_file) {
            if let Some((path, memory)) = file.found.as_ref().zip(file.memory) {
                file.converted = Some(contents::read(path, memory.words, memory.width)?);
            }
        }
        if !reading.allow_missing {
            data.check_complete()?;
        }
        data.warn_of_absent();
        Ok(data)
    }

    /// Enters the files that the user lists for the names which Kerf cannot work out.
    fn add_listed(&mut self, library: &Library, reading: &ReadSettings) -> Result<()> {
        for (name, path) in &reading.data {
            if !path.is_file() || paths::is_outward(name) {
                return Err(Error::new(format!(
                    "{name}, under `data:` in kerf.yaml, is no file in or below its folder"
                ))
                .help("list each file by the relative path under which the design opens it"));
            }
            let entry = self.files.entry(name.clone());
            self.listed.push(entry.index());
            entry.or_default().found = Some(path.clone());
        }
        let Some((&module, &at)) = self.unclear.first().filter(|_| self.listed.is_empty()) else {
            return Ok(());
        };
        let place = library
            .outside(module)
            .map_or_else(|| library.locate(module, at), |outside| outside.location.clone());
        let loader = library.outside(module).map_or(library.tokens(module).get(at), |_| library.name(module));
        let cause = format!("Kerf cannot work out the name of the file that {loader} loads");
        let help = "list the files that it may load under `data:` in kerf.yaml, or make the name of parameters alone";
        if reading.allow_missing {
            let message = format!("{cause}, so the design cannot be split");
            self.warnings.push(Diagnostic::warning("absent-data", message, help).at(place));
            return Ok(());
        }
        Err(Error::at(&place, cause).coded("unknown-data-name").help(help))
    }

    /// Refuses a file that an FPGA's folder would lack, unless the user has asked to go on without it.
    fn check_complete(&self) -> Result<()> {
        for (name, file) in &self.files {
            let Some((_, place)) = &file.loaded_at else { continue };
            if file.found.is_none() && self.seed.is_none() {
                let others = self.files.values().filter(|file| file.found.is_none()).count() - 1;
                let others = if others == 0 { String::new() } else { format!(", nor are {others} more") };
                return Err(Error::at(place, format!("the data file {name} is not in the design{others}")).coded("missing-data").help(
                    "add it, or name its folder with -I; --fill-missing splits without it, and simulates with random words",
                ));
            } else if file.path.is_none() {
                return Err(Error::at(
                    place,
                    format!("Kerf cannot change the path {name} to one in an FPGA's folder"),
                )
                .coded("unknown-data-name")
                .help("write its folder as one string, or make the path a relative one without `..`"));
            }
        }
        Ok(())
    }

    fn warn_of_absent(&mut self) {
        let mut groups: IndexMap<_, (&Location, Vec<&str>)> = IndexMap::new();
        for (name, file) in self.files.iter().filter(|(_, file)| file.found.is_none()) {
            let Some((module, place)) = &file.loaded_at else { continue };
            groups.entry((module, file.fillable().is_some())).or_insert((place, Vec::new())).1.push(name);
        }
        for ((_, is_fillable), (place, names)) in groups {
            let (files, are) = if names.len() == 1 { ("file", "is") } else { ("files", "are") };
            let outcome = match (is_fillable, self.seed) {
                (true, Some(_)) => {
                    "both simulations load seeded random words instead, and the FPGAs' folders have none"
                }
                (false, Some(_)) => "both simulations go without, and the FPGAs' folders have none",
                (_, None) => "the design can be split only with --fill-missing",
            };
            let message =
                format!("the data {files} {} {are} not in the design, so {outcome}", names.join(", "));
            let help = format!("add the {files} to the design");
            self.warnings.push(Diagnostic::warning("absent-data", message, help).at(place));
        }
    }

    /// Adds to `set` the files that `modules` load, as parts of `blocks`, or of the whole design if there are none.
    pub fn export(
        &self,
        modules: &BTreeSet<ModuleId>,
        blocks: Option<(&Netlist, &[&Block])>,
        set: &mut SourceSet,
    ) {
        let mut needed: BTreeSet<usize> =
            modules.iter().filter_map(|module| self.by_module.get(module)).flatten().copied().collect();
        let mut is_unclear = modules.iter().any(|module| self.unclear.contains_key(module));
        if let Some((netlist, blocks)) = blocks {
            needed.extend(blocks.iter().filter_map(|block| self.by_block.get(&block.name)).flatten());
            let texts: Vec<_> = blocks.iter().flat_map(|block| texts_of(netlist, block)).collect();
            if texts.iter().any(|text| text.contains("$readmem") || text.contains("$fopen")) {
                needed.extend(&self.by_glue);
                is_unclear |= !self.unclear.is_empty();
            }
            let named: FxHashSet<_> = texts.into_iter().flat_map(names_in).map(|name| plain(&name)).collect();
            needed.extend(
                (0..self.files.len()).filter(|&index| {
                    self.files[index].path.as_ref().is_some_and(|path| named.contains(path))
                }),
            );
        } else {
            needed.extend(0..self.files.len());
        }

        needed.extend(self.listed.iter().filter(|_| is_unclear));
        for index in needed {
            let Some((name, file @ DataFile { path: Some(path), .. })) = self.files.get_index(index) else {
                continue;
            };
            if let Some(found) = &file.found {
                set.data.insert(path.clone(), found.clone());
            } else {
                set.absent.insert(path.clone(), name.clone());
            }
            let words = file.fillable().zip(self.seed).map(|(memory, seed)| memory.random(seed, index));
            if file.is_init_file {
                let words = words.or_else(|| file.converted.clone()).unwrap_or_default();
                set.made_up.insert(InitFile::words_of(path), words);
                set.init_files.extend(file.memory.map(|memory| (path.clone(), (memory.words, memory.width))));
            } else {
                set.made_up.extend(words.map(|words| (path.clone(), words)));
            }
        }
    }
}

impl DataFile {
    fn fillable(&self) -> Option<Memory> {
        self.memory.filter(|_| self.found.is_none() && self.path.is_some())
    }
}

/// The Verilog that goes into a top-level for `block` and may hold strings.
fn texts_of<'a>(netlist: &'a Netlist, block: &'a Block) -> impl Iterator<Item = &'a str> {
    let parameters = block.instance().into_iter().flat_map(|instance| &instance.parameters);
    let glue = block.glue().into_iter().flat_map(|glue| glue.texts.iter().flatten());
    parameters.map(|(_, value)| value.as_str()).chain(glue.flat_map(|fragment| netlist.texts_of(fragment)))
}

fn names_in(text: &str) -> Vec<String> {
    let strings = if text.contains('"') { strings_in(text) } else { Vec::new() };
    strings.into_iter().map(|(_, span)| literal(&text[span])).collect()
}
