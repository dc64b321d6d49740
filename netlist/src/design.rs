//! A design folder, read all the way to blocks, channels and costs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use kerf_constraints::Resources;
use rayon::prelude::*;

use crate::dataflow::{Dataflow, Role, recognise};
use crate::elaborate::flatten::{Flat, flatten};
use crate::elaborate::structure::structural_modules;
use crate::error::{Error, Result};
use crate::netlist::{BlockId, Netlist};
use crate::reading::Reading;
use crate::resources::report::Reports;
use crate::resources::{Cost, costs};
use crate::source::export::{SourceSet, export, find_data};
use crate::source::insides::{Insides, resets_asynchronously};
use crate::source::library::{Library, ModuleId};
use crate::source::token::Kind;
use crate::source::top::find_top;
use crate::syntax::Detail;

/// `sv-parser` recurses deeply on generated expressions. Only the pages that it touches cost memory.
const STACK_BYTES: usize = 1 << 30;

/// What the HLS tool said of the whole design.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Target {
    /// The clock period that it aimed for.
    pub clock_ns: Option<f64>,
    /// The most cycles from a start to its done.
    pub latency: Option<u64>,
    /// The most cycles from one start to the next.
    pub interval: Option<u64>,
}

/// All that Kerf knows of a design.
#[non_exhaustive]
pub struct Design {
    /// Its blocks and nets.
    pub netlist: Netlist,
    /// What may be cut, and what may not.
    pub dataflow: Dataflow,
    /// For each block.
    pub costs: Vec<Cost>,
    /// From the HLS tool.
    pub target: Target,
    /// The device that the vendor's tools aimed for, if they say.
    pub part: Option<String>,
    /// What the user should know, though it stops nothing.
    pub warnings: Vec<String>,
    library: Library,
    /// The top and all below it, with the top last.
    hierarchy: Vec<ModuleId>,
}

impl Design {
    /// Reads the Verilog in `folder`. `resources` has the user's figures by module; those modules are kept whole.
    pub fn read(folder: &Path, top: Option<&str>, resources: &IndexMap<String, Resources>) -> Result<Self> {
        let top = top.map(str::to_owned);
        Self::read_with(folder, &Reading { top, resources: resources.clone(), ..Reading::default() })
    }

    /// Reads the design at `path`.
    pub fn read_with(path: &Path, reading: &Reading) -> Result<Self> {
        with_large_stacks(|| {
            let library = Library::read(path)?;
            let top = find_top(&library, reading.top.as_deref())?;
            let hierarchy = library.hierarchy(top)?;
            let keep_whole: Vec<_> = reading.resources.keys().cloned().collect();
            let flat = flatten(&library, top, structural_modules(&library, &hierarchy, &keep_whole))?;
            let reports = Reports::find(&library, library.name(top))?;
            let (costs, uncosted) = costs(&library, &flat, &reports, reading)?;
            let (target, part) = (reports.target(top)?, reports.part(top)?);
            let Flat { netlist, closed: mut warnings, .. } = flat;
            warnings.extend(uncosted);
            warnings.extend(hierarchy.iter().flat_map(|&module| missing_data(&library, module)));
            let dataflow = recognise(&netlist, &Insides { library: &library, netlist: &netlist });
            warnings.extend(undriven(&netlist, &dataflow));
            Ok(Self { dataflow, netlist, costs, target, part, warnings, library, hierarchy })
        })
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

    /// Whether any register is reset without waiting for the clock.
    pub fn has_asynchronous_reset(&self) -> bool {
        self.hierarchy.iter().any(|&module| resets_asynchronously(&self.library, module))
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
            .map(|&module| self.library.sources[self.library.source_of(module)].path.as_path())
    }

    /// The files that the instances among `blocks` need.
    pub fn sources(&self, blocks: impl IntoIterator<Item = BlockId>) -> SourceSet {
        let blocks: Vec<_> = blocks.into_iter().map(|block| &self.netlist.blocks[block]).collect();
        let instances = || blocks.iter().filter_map(|block| block.instance());
        let modules: Vec<_> =
            instances().filter_map(|instance| self.library.find(&instance.module)).collect();
        let parameters =
            instances().flat_map(|instance| &instance.parameters).map(|(_, value)| value.as_str());
        let glue =
            blocks.iter().filter_map(|block| block.glue()).flat_map(|glue| glue.texts.iter().flatten());
        let glue = glue.flat_map(|fragment| self.netlist.texts_of(fragment));
        let strings: Vec<_> =
            parameters.chain(glue).flat_map(|text| text.split('"').skip(1).step_by(2)).collect();
        let mut set = export(&self.library, &modules, &strings);
        for module in self.modules().filter(|&module| self.exported_name(module) != module) {
            set.rename(module, &self.exported_name(module));
        }
        set
    }

    /// The files that the untouched design needs.
    pub fn all_sources(&self) -> SourceSet {
        export(&self.library, &self.hierarchy[self.hierarchy.len() - 1..], &[])
    }

    /// Parses in full the modules that were only outlined and that `complaint`, a simulator's, names the files of.
    pub fn check_syntax(&self, complaint: &str) -> Result<()> {
        with_large_stacks(|| {
            let is_named = |module: &&ModuleId| {
                let path = &self.library.sources[self.library.source_of(**module)].path;
                complaint.contains(&*path.file_name().unwrap_or_default().to_string_lossy())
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

fn with_large_stacks<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build();
    pool.map_err(|cause| Error::new(format!("cannot start the threads that read Verilog: {cause}")))?
        .install(work)
}

/// A warning for each file that `module` loads a memory from, and that is not there.
fn missing_data(library: &Library, module: ModuleId) -> Vec<String> {
    let tokens = library.tokens(module);
    let loaded = library
        .strings(module)
        .filter(|&(at, _)| tokens.kind(at - 2) == Kind::System && tokens.get(at - 2).starts_with("$readmem"));
    let absent = loaded.filter(|(_, name)| find_data(library, Some(module), name).is_none());
    let warning = |(at, name)| {
        format!(
            "{}: the data file {name} is not in the design folder, so that memory is empty",
            library.locate(module, at)
        )
    };
    absent.map(warning).collect()
}

/// A warning for the first few nets that are read and never driven: their driver may be in text that synthesis skips.
fn undriven(netlist: &Netlist, dataflow: &Dataflow) -> Vec<String> {
    let live = netlist.blocks.iter().zip(&dataflow.roles).skip(1).filter(|(_, role)| **role != Role::Dead);
    let read = live.flat_map(|(block, _)| {
        let pins = block.pins.iter().filter(|pin| pin.is_read).flat_map(|pin| &pin.bits);
        pins.chain(block.glue().into_iter().flat_map(|glue| &glue.reads))
    });
    let nets: BTreeSet<_> =
        read.filter(|&&bit| dataflow.driver(bit).is_none()).filter_map(|&bit| netlist.net_of(bit)).collect();
    let nets = nets.into_iter().take(5).map(|net| &netlist.nets[net]);
    nets.map(|net| {
        format!("{}: {} is read, but nothing that is synthesised drives it", net.location, net.path)
    })
    .collect()
}
