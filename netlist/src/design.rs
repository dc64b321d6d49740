//! A design folder, read all the way to blocks, channels and costs.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use kerf_constraints::{Diagnostic, Resources};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::basis::{Assessment, Claims, assess};
use crate::connectivity::Insides;
use crate::dataflow::{Dataflow, Handshake, handshakes};
use crate::error::{Error, Result};
use crate::export::assembly::Assembly;
use crate::export::original::Original;
use crate::export::pruning::Pruning;
use crate::export::shell::SHELL;
use crate::export::{export, recursion, sharing, variants};
use crate::generator::{Generators, Promise};
use crate::handles::{BlockId, PerBlock};
use crate::library::{Library, ModuleId};
use crate::netlist::{Block, Netlist};
use crate::resources::{Cost, Target};
use crate::source_set::SourceSet;
use crate::syntax::Detail;
use crate::wires::Wires;

/// `sv-parser` recurses deeply on generated expressions. Only the pages that it touches cost memory.
const STACK_BYTES: usize = 1 << 30;

/// All that Kerf knows of a design.
pub struct Design {
    pub netlist: Netlist,
    /// What may be cut, and what may not.
    pub dataflow: Dataflow,
    /// If it was read for exact cuts. It then has no channels, and its groups are what even those cannot part.
    pub wires: Option<Wires>,
    pub costs: PerBlock<Cost>,
    /// From the HLS tool.
    pub target: Target,
    /// The device that the vendor's tools aimed for, if they say.
    pub part: Option<String>,
    /// What the user should know, though it stops nothing.
    pub warnings: Vec<Diagnostic>,
    /// Why it cannot be simulated: a cause for each black box.
    pub black_boxes: Vec<String>,
    pub(crate) library: Arc<Library>,
    /// The top and all below it, with the top last.
    pub(crate) hierarchy: Vec<ModuleId>,
    pub(crate) unopened: FxHashMap<String, String>,
    pub(crate) pruning: OnceLock<Pruning>,
}

impl fmt::Debug for Design {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut design = f.debug_struct("Design");
        design.field("netlist", &self.netlist).field("dataflow", &self.dataflow).field("costs", &self.costs);
        design.finish_non_exhaustive()
    }
}

impl Design {
    /// What all its blocks take together.
    pub fn total(&self) -> Resources {
        self.costs.iter().map(|cost| cost.resources).sum()
    }

    /// The folder with the Verilog, then any wider place that belongs to the design, such as its HLS solution
    /// or its unpacked archive. Reports and register maps lie below these, which last as long as the design.
    pub fn roots(&self) -> &[PathBuf] {
        &self.library.roots
    }

    /// The names of the top and of all modules below it.
    pub fn modules(&self) -> impl Iterator<Item = &str> {
        self.hierarchy.iter().map(|&module| self.library.name(module))
    }

    /// Whether the logic of `module` is not in the Verilog.
    pub fn is_outside(&self, module: &str) -> bool {
        self.library.find(module).is_some_and(|module| self.library.outside(module).is_some())
    }

    /// What holds `block` together, if it is too big and Kerf could not open it.
    pub fn why_whole(&self, block: BlockId) -> Option<&str> {
        self.unopened.get(&self.netlist.blocks[block].name).map(String::as_str)
    }

    /// Every handshake between its blocks, cuttable or not.
    pub fn handshakes(&self) -> Vec<Handshake> {
        handshakes(&self.netlist, &self.dataflow, &self.insides())
    }

    /// What the tool that wrote it promises.
    pub fn promises(&self) -> Result<PerBlock<Promise>> {
        let judge = || {
            let generators = Generators::new(&self.library, &self.netlist, &self.dataflow);
            Ok(self.netlist.blocks.keys().map(|block| generators.promise(block)).collect())
        };
        with_large_stacks(judge)
    }

    /// Finds the basis of each cut, and what must stay uncut. `progress` is told how many proofs are done, of how many.
    pub fn assess(&self, claims: &Claims, progress: &(dyn Fn(usize, usize) + Sync)) -> Result<Assessment> {
        with_large_stacks(|| Ok(assess(self, claims, progress)))
    }

    pub(crate) fn insides(&self) -> Insides<'_> {
        Insides { library: &self.library, netlist: &self.netlist }
    }

    /// Whether `block` has a register file inside it that starts it.
    pub(crate) fn starts_itself(&self, block: BlockId) -> bool {
        let module = self.netlist.blocks[block].instance().and_then(|found| self.library.find(&found.module));
        let below = module.and_then(|module| self.library.hierarchy(module).ok()).unwrap_or_default();
        below.into_iter().any(|module| {
            let ports = self.library.ports(module);
            ports.contains(&"ap_start") && ports.contains(&"AWVALID")
        })
    }

    /// Whether any register is reset without waiting for the clock.
    pub fn has_asynchronous_reset(&self) -> bool {
        self.hierarchy.iter().any(|&module| self.library.graph(module).resets_asynchronously())
    }

    /// The name that `module` has in [`Self::sources`]: its own, unless Kerf needs that for a module of its own.
    pub fn exported_name(&self, module: &str) -> String {
        let is_reserved =
            module.starts_with("kerf_") || module.strip_suffix("_split") == Some(&self.netlist.top);
        format!("{module}{}", if is_reserved { "_block" } else { "" })
    }

    /// The paths of the Verilog files that the design's modules are in.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.hierarchy
            .iter()
            .filter(|&&module| self.library.outside(module).is_none())
            .map(|&module| self.library.sources[self.library.source_of(module)].path.as_path())
    }

    /// The name of a black box in `block` whose size nothing tells, so that its cost leaves it out.
    pub fn unsized_in(&self, block: BlockId) -> Option<&str> {
        self.costs[block].unknown.map(|module| self.library.name(module))
    }

    /// The files that the instances among `blocks` need.
    pub fn sources(&self, blocks: impl IntoIterator<Item = BlockId>) -> SourceSet {
        self.sources_in(blocks, false)
    }

    /// The same, and if `plain`, with ports for the members of interfaces.
    pub(crate) fn sources_in(&self, blocks: impl IntoIterator<Item = BlockId>, plain: bool) -> SourceSet {
        let blocks: Vec<_> = blocks.into_iter().map(|block| &self.netlist.blocks[block]).collect();
        self.export(blocks.iter().filter_map(|block| Some(&block.instance()?.module)), &blocks, plain)
    }

    /// The Verilog of the modules `whole`, which may have been opened.
    pub fn sources_of(&self, whole: &[String]) -> SourceSet {
        self.export(whole.iter(), &[], false)
    }

    pub(crate) fn export<'a>(
        &self,
        modules: impl Iterator<Item = &'a String>,
        blocks: &[&Block],
        plain: bool,
    ) -> SourceSet {
        let modules: Vec<_> = modules.filter_map(|module| self.library.find(module)).collect();
        let mut set = export(&self.library, &modules, Some((&self.netlist, blocks)), plain);
        for module in self.modules().filter(|&module| self.exported_name(module) != module) {
            set.rename(module, &self.exported_name(module));
        }
        set
    }

    /// The files that the untouched design needs, for a reader that defines `SYNTHESIS`.
    pub fn all_sources(&self) -> SourceSet {
        export(&self.library, &self.hierarchy[self.hierarchy.len() - 1..], None, false)
    }

    /// The user's own files, for the simulator that runs the unsplit design.
    pub fn original(&self) -> Original {
        let mut original =
            Original::new(&self.library, self.library.needed(self.hierarchy.clone()), self.pruning());
        if self.netlist.needs_shell() {
            original.add(format!("models/{SHELL}.sv"), self.netlist.shell_of_original());
        }
        original
    }

    /// The data files that the design loads and that exist, each by the path under which its copies are opened.
    pub fn data_files(&self) -> Vec<std::path::PathBuf> {
        let modules = self.library.needed(self.hierarchy.clone());
        SourceSet::beside_verilog(&self.library, &modules, None).data.into_keys().collect()
    }

    /// What makes one simulation of the folders of a split, once they have been added to it.
    pub fn assembly(&self) -> Assembly {
        Assembly::new(self.pruning().clone())
    }

    /// The name and text of a file with settings that make a simulator quicker on this design, if any do.
    pub fn simulator_settings(&self) -> Option<(String, String)> {
        sharing::settings(&self.library, &self.hierarchy)
    }

    fn pruning(&self) -> &Pruning {
        let find = || with_large_stacks(|| Ok(variants::pruning(&self.library, &self.hierarchy)));
        self.pruning.get_or_init(|| {
            let library = &self.library;
            let has_model =
                |&&module: &&_| library.outside(module).is_some_and(|found| found.hidden_body.is_some());
            let modelled =
                self.hierarchy.iter().filter(has_model).map(|&module| library.name(module).to_owned());
            let readers = self.hierarchy.iter().filter(|&&module| library.reads_globals(module));
            let with_globals = readers.map(|&module| library.name(module).to_owned()).collect();
            let uncalled = recursion::uncalled(library, &self.hierarchy);
            Pruning { modelled: modelled.collect(), with_globals, uncalled, ..find().unwrap_or_default() }
        })
    }

    /// Parses in full the modules that were only outlined, in the sources of which `files` are copies.
    pub fn check_syntax(&self, files: &[PathBuf]) -> Result<()> {
        with_large_stacks(|| {
            let is_named = |module: &&ModuleId| {
                let path = &self.library.sources[self.library.source_of(**module)].path;
                files.iter().any(|file| file.file_name() == path.file_name())
            };
            let named = self.hierarchy.par_iter().filter(is_named);
            named
                .map(|&module| self.library.parse(module, Detail::Whole).map(drop))
                .collect::<Vec<_>>()
                .into_iter()
                .collect()
        })
    }
}

pub(crate) fn with_large_stacks<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build();
    pool.map_err(|cause| Error::new(format!("cannot start the threads that read Verilog: {cause}")))?
        .install(work)
}
