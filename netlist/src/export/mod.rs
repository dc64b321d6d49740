//! Copies of the source and data files that a set of modules needs, fit to stand in a folder of their own.

pub(crate) mod assembly;
mod long_lines;
pub(crate) mod lowered;
pub(crate) mod original;
pub(crate) mod pinout;
pub(crate) mod preprocessed;
pub(crate) mod pruning;
pub(crate) mod recursion;
pub(crate) mod renaming;
pub(crate) mod sharing;
pub(crate) mod shell;
pub(crate) mod variants;

use std::collections::BTreeSet;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::discover::files::has_extension;
use crate::library::{Library, ModuleId};
use crate::netlist::{Block, Netlist};
use crate::preprocess::Source;
use crate::preprocess::defines::as_for_synthesis;
use crate::preprocess::leaks::contested;
use crate::preprocess::written::written_units;
use crate::source_set::SourceSet;
use crate::token::lex;
use crate::vendor::{CELLS, amd, intel};

/// What the copies of the sources have in common on every FPGA.
#[derive(Default)]
pub(crate) struct Copies {
    /// By source.
    names: FxHashMap<usize, String>,
    /// The macros about which the sources disagree.
    contested: FxHashSet<String>,
}

impl Copies {
    pub fn new(library: &Library, top: ModuleId) -> Self {
        let (order, mut taken) = (library.sources_for(&library.needed(vec![top])), FxHashSet::default());
        let name = |&index: &usize| (index, unique_file_name(&library.sources[index].path, &mut taken));
        let contested = contested(order.iter().map(|&index| &library.sources[index]));
        Self { names: order.iter().map(name).collect(), contested }
    }

    pub fn name(&self, source: usize) -> &str {
        &self.names[&source]
    }
}

impl SourceSet {
    /// All that `modules` need but their Verilog. Without their `blocks`, every data file is taken.
    pub(crate) fn beside_verilog(
        library: &Library,
        modules: &BTreeSet<ModuleId>,
        blocks: Option<(&Netlist, &[&Block])>,
    ) -> Self {
        let (mut set, mut taken) = (Self::default(), FxHashSet::default());
        library.data().export(modules, blocks, &mut set);
        modules.iter().for_each(|&module| set.add_outside(library, module, &mut taken));
        let has_core = modules.iter().any(|&module| library.core(library.name(module)).is_some());
        let has_memory = modules.iter().any(|&module| library.memory_model(module).is_some());
        let cells = CELLS.files().filter(|_| has_core).chain(intel::cells().filter(|_| has_memory));
        set.models.extend(cells.map(|(name, text)| (name.to_owned(), text.to_owned())));
        if modules.iter().any(|&module| library.reads_globals(module)) {
            let name = amd::OWN_GLOBALS;
            set.models.extend(amd::model(name).map(|text| (format!("{name}.v"), text.to_owned())));
        }
        set
    }

    fn add_outside(&mut self, library: &Library, module: ModuleId, taken: &mut FxHashSet<String>) {
        let name = library.name(module);
        let model = library.core(name).map(|core| &*core.model).or(library.memory_model(module));
        let model = model.or(library.primitive_model(module));
        let model = model.or(library.outside(module).and_then(|outside| outside.hidden_body.as_deref()));
        let file = |model: &str| {
            (unique_file_name(Path::new(&format!("{name}.v")), taken), format!("{}\n", model.trim_end()))
        };
        self.models.extend(model.map(file));
        for original in library.outside(module).into_iter().flat_map(|outside| &outside.originals) {
            let file = Path::new(original.file_name().unwrap_or_default());
            // Vivado generates a core's files beside its .xci, so each needs a folder of its own.
            let first = if has_extension(file, &["xci"]) {
                file.with_extension("").join(file)
            } else {
                file.to_owned()
            };
            let mut paths =
                [first].into_iter().chain((2..).map(|copy: u32| Path::new(&copy.to_string()).join(file)));
            let free = paths.find(|path| self.originals.get(path).is_none_or(|known| known == original));
            self.originals.extend(free.map(|path| (path, original.clone())));
        }
    }

    pub(crate) fn rename(&mut self, name: &str, new_name: &str) {
        for (_, text) in &mut self.verilog {
            let uses: Vec<_> = lex(text).filter(|token| &text[token.span()] == name).collect();
            uses.into_iter().rev().for_each(|token| text.replace_range(token.span(), new_name));
        }
    }
}

/// The files for `roots` and all below them. Modules keep their text; those that are not needed are left out.
/// With the `blocks` that `roots` are the modules of, the files are for an FPGA, and every tool reads them alike.
/// Without, they are to be read with `SYNTHESIS` defined, and every data file is taken. For Yosys they are `plain`.
pub(crate) fn export(
    library: &Library,
    roots: &[ModuleId],
    blocks: Option<(&Netlist, &[&Block])>,
    plain: bool,
) -> SourceSet {
    let modules = library.needed(roots.to_vec());
    let is_replaced =
        |module: ModuleId| plain && (library.plain(module).is_some() || library.is_interface(module));
    let kept = BTreeSet::from_iter(modules.iter().copied().filter(|&module| !is_replaced(module)));
    let is_added = |&&module: &&ModuleId| match plain {
        true => library.plain(module).is_some() || library.is_part(module),
        false => library.is_part(module) && roots.contains(&module),
    };
    let mut set = SourceSet::beside_verilog(library, &modules, blocks);
    for index in library.sources_for(&modules) {
        let (source, copies) = (&library.sources[index], &library.copies);
        let whole = &source.expanded.text;
        let head =
            source.macros.prologue(&copies.contested) + &library.given.verilog(|name| whole.contains(name));
        let mut text = with_only(library, index, &kept);
        for &module in modules.iter().filter(is_added).filter(|&&module| library.source_of(module) == index) {
            text = text + "\n" + &if plain { library.tokens(module) } else { library.written(module).0 }.text;
        }
        let mut text = head + &for_every_tool(library, source, text);
        if blocks.is_some() {
            text = as_for_synthesis(&text, whole, &library.given, &source.branches);
        }
        set.verilog.push((copies.name(index).to_owned(), text));
    }
    set
}

/// The text of the source `index` with no other modules than `needed`, as far as they can be taken out.
fn with_only(library: &Library, index: usize, needed: &BTreeSet<ModuleId>) -> String {
    let source = &library.sources[index];
    let mut text = source.expanded.text.clone();
    if library.needs_all_of(index, needed) {
        return text;
    }
    let is_chosen = |module| library.find(library.name(module)) == Some(module);
    let twins = library.definitions(|other| other == index).filter(|&module| !is_chosen(module));
    let twins: Vec<_> =
        twins.map(|module| source.offset(library.source_text(module).1.tokens.start)).collect();
    for unit in
        written_units(&source.expanded.text).iter().rev().filter(|unit| unit.is_module && unit.removable)
    {
        let is_unused = |found| {
            !needed.contains(&found) || !library.is_copied(found) || library.source_of(found) != index
        };
        if library.find(unit.name).is_some_and(is_unused) || twins.iter().any(|at| unit.bytes.contains(at)) {
            text.replace_range(unit.bytes.clone(), "");
        }
    }
    text
}

/// `text`, which comes from `source`, as any tool can read it in a folder that has the design's data files.
pub(crate) fn for_every_tool(library: &Library, source: &Source, text: String) -> String {
    // Icarus takes a comment for part of a directive's argument, unless a space stands between.
    let mut text = text.replace("`default_nettype wire//", "`default_nettype wire //");
    library.data().renames.apply(&mut text);
    source.tokens.escape_keywords(text)
}

fn unique_file_name(path: &Path, taken: &mut FxHashSet<String>) -> String {
    let plain = |c: char| if c.is_ascii_alphanumeric() || c == '.' { c } else { '_' };
    let stem: String = path.file_stem().unwrap_or_default().to_string_lossy().chars().map(plain).collect();
    let extension = if has_extension(path, &["sv"]) { "sv" } else { "v" };
    let mut name = format!("{stem}.{extension}");
    for copy in 2.. {
        if taken.insert(name.to_lowercase()) {
            break;
        }
        name = format!("{stem}_{copy}.{extension}");
    }
    name
}
