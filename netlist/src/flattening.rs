//! How far down the hierarchy to go: as far as the structure leads, and further where a block is too big.

use kerf_constraints::{Diagnostic, Resource, Resources};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::connectivity::Insides;
use crate::convention::Table;
use crate::dataflow::{Dataflow, Role, recognise};
use crate::elaborate::flatten::{Flat, flatten};
use crate::elaborate::placed::marked_modules;
use crate::elaborate::structure::Structure;
use crate::error::Result;
use crate::handles::{BlockId, PerBlock};
use crate::library::{Library, ModuleId};
use crate::options::ReadSettings;
use crate::resources::Cost;
use crate::vendor::system::{purpose, wrappers};

/// An FPGA may hold this many times an equal share of the design.
pub(crate) const FAIR: f64 = 1.3;
/// The share of an FPGA's limit that one block may take, which leaves the rest to its bridges.
pub(crate) const USABLE: f64 = 0.95;
/// Opening a block is worth it if no group then holds more than this share of it.
const GAIN: f64 = 0.9;
/// A mid-sized FPGA, against which the scarcest resource is found when there is no board.
pub(crate) const TYPICAL: Resources =
    Resources { lut: 240_000, ff: 480_000, dsp: 1_900, bram18: 1_200, uram: 100 };
/// The most blocks that are tried, which bounds the time spent on a design that fits nowhere.
const MAX_TRIALS: usize = 64;

/// The design with some set of its modules opened.
pub(crate) struct Level {
    pub flat: Flat,
    pub dataflow: Dataflow,
    /// Once it has been weighed.
    pub costs: PerBlock<Cost>,
    /// What the user should know of those figures.
    pub uncosted: Vec<Diagnostic>,
}

/// Works out the cost of each block, with warnings.
pub(crate) type Weigh<'a> = &'a (dyn Fn(&Flat) -> Result<(PerBlock<Cost>, Vec<Diagnostic>)> + Sync);

pub(crate) struct Flattening<'a> {
    library: &'a Library,
    reading: &'a ReadSettings,
    top: ModuleId,
    table: Table,
    structure: Structure,
    /// The modules that lead to a `kerf_fpga` attribute, or to a core of a processor system.
    marked: FxHashSet<ModuleId>,
    /// By block name, what holds together each that is too big.
    pub unopened: FxHashMap<String, String>,
}

impl Level {
    /// The placed blocks inside the instance `path`.
    fn inside(&self, path: &str) -> Vec<BlockId> {
        let prefix = format!("{path}.");
        let blocks = self.flat.netlist.blocks.iter_enumerated();
        blocks
            .filter(|(id, block)| self.dataflow.groups[*id].is_some() && block.name.starts_with(&prefix))
            .map(|found| found.0)
            .collect()
    }

    pub fn module(&self, block: BlockId) -> Option<ModuleId> {
        let block = &self.flat.netlist.blocks[block];
        Some(block.instance().and(self.flat.leaves.get(&block.name))?.module)
    }

    pub fn weight(&self, block: BlockId, resource: Resource) -> u64 {
        self.costs[block].resources[resource]
    }

    /// What each group holds of `blocks`.
    pub fn by_group(&self, blocks: impl IntoIterator<Item = BlockId>) -> Vec<Resources> {
        let mut weights = vec![Resources::default(); self.dataflow.group_count];
        for block in blocks {
            if let Some(group) = self.dataflow.groups[block] {
                weights[group] += self.costs[block].resources;
            }
        }
        weights
    }
}

impl<'a> Flattening<'a> {
    /// `hierarchy` lists children first, and the top last.
    pub fn new(
        library: &'a Library,
        hierarchy: &[ModuleId],
        top: ModuleId,
        reading: &'a ReadSettings,
    ) -> Self {
        let table = Table::new(&reading.conventions);
        let structure =
            Structure::new(library, &table, hierarchy, |module| is_kept(library, reading, module));
        let mut marked = marked_modules(library, hierarchy);
        marked.extend(wrappers(library, hierarchy));
        marked.retain(|&module| !is_kept(library, reading, module));
        Self { library, reading, top, table, structure, marked, unopened: FxHashMap::default() }
    }

    pub fn run(&mut self, weigh: Weigh) -> Result<Level> {
        let open =
            [&self.structure.regions, &self.structure.glue, &self.marked].into_iter().flatten().copied();
        let level = self.look(open.collect())?;
        let mut level = self.open_named(self.close_tangles(level)?)?;
        (level.costs, level.uncosted) = weigh(&level.flat)?;
        let mut tried = FxHashSet::default();
        while let Some((block, module, resource)) =
            self.next_too_big(&level, &tried).filter(|_| tried.len() < MAX_TRIALS)
        {
            tried.insert(module);
            match self.open_block(&level, block, resource, weigh)? {
                Ok(deeper) => level = deeper,
                Err(reason) => {
                    drop(self.unopened.insert(level.flat.netlist.blocks[block].name.clone(), reason))
                }
            }
        }
        Ok(level)
    }

    fn is_kept(&self, module: ModuleId) -> bool {
        is_kept(self.library, self.reading, module)
    }

    fn can_open(&self, module: ModuleId) -> bool {
        !self.is_kept(module) && self.library.outline(module).instances().next().is_some()
    }

    fn look(&self, open: FxHashSet<ModuleId>) -> Result<Level> {
        let mut flat = flatten(self.library, (self.top, &self.library.parameters), open, false)?;
        flat.netlist.move_ports(&self.table, &self.reading.ports)?;
        let dataflow =
            recognise(&flat.netlist, &Insides { library: self.library, netlist: &flat.netlist }, &self.table);
        Ok(Level { flat, dataflow, costs: PerBlock::new(), uncosted: Vec::new() })
    }

    /// `level` with `modules` opened too. What could not be opened before is still told.
    fn deepen(&self, level: &Level, modules: impl IntoIterator<Item = ModuleId>) -> Result<Level> {
        let mut deeper = self.look(level.flat.open.iter().copied().chain(modules).collect())?;
        deeper.flat.closed.splice(0..0, level.flat.closed.iter().cloned());
        Ok(deeper)
    }

    /// Closes the regions that hold nothing to cut, if opened their glue joins the neighbours too. Glue on the
    /// streams counts as joining here, so such a region is opened only if it is too big.
    fn close_tangles(&self, level: Level) -> Result<Level> {
        let (blocks, regions) = (&level.flat.netlist.blocks, &level.flat.regions);
        let across = level.dataflow.groups_across_junctions();
        // For each opened instance, how many blocks it holds and the groups of the instances among them.
        let mut contents: FxHashMap<&str, (usize, FxHashSet<usize>)> = FxHashMap::default();
        for (block, group) in blocks.iter().zip(&level.dataflow.groups).filter(|(_, group)| group.is_some()) {
            for (dot, _) in block.name.match_indices('.') {
                let (count, groups) = contents.entry(&block.name[..dot]).or_default();
                *count += 1;
                groups.extend(block.instance().and(*group).map(|group| across[group]));
            }
        }
        let is_clean =
            |path: &str| contents.get(path).is_some_and(|(count, groups)| *count == 1 || groups.len() > 1);
        let useful = regions.iter().filter(|(path, _)| is_clean(path)).map(|found| found.1);
        let useful: FxHashSet<_> = useful.chain(&self.marked).collect();
        let is_tangle =
            |module: &ModuleId| self.structure.regions.contains(module) && !useful.contains(module);
        if !regions.values().any(is_tangle) {
            return Ok(level);
        }
        let mut closed =
            self.look(level.flat.open.iter().copied().filter(|module| !is_tangle(module)).collect())?;
        closed.flat.closed.clone_from(&level.flat.closed);
        let count = |labels: Vec<usize>| FxHashSet::from_iter(labels).len();
        Ok(if count(closed.dataflow.groups_across_junctions()) > count(across) { closed } else { level })
    }

    /// Opens each block that the user names something inside of.
    fn open_named(&self, mut level: Level) -> Result<Level> {
        let mut tried = FxHashSet::default();
        loop {
            let paths = self
                .reading
                .named
                .iter()
                .flat_map(|name| name.match_indices('.').map(|(dot, _)| &name[..dot]));
            let modules = paths.filter_map(|path| Some(level.flat.leaves.get(path)?.module));
            let modules: Vec<_> =
                modules.filter(|&module| self.can_open(module) && tried.insert(module)).collect();
            if modules.is_empty() {
                return Ok(level);
            }
            level = self.deepen(&level, modules)?;
        }
    }

    /// The largest block, its module not yet `tried`, that makes a group too big, and in which resource.
    fn next_too_big(
        &self,
        level: &Level,
        tried: &FxHashSet<ModuleId>,
    ) -> Option<(BlockId, ModuleId, Resource)> {
        let groups = level.by_group(level.costs.keys());
        let total: Resources = groups.iter().copied().sum();
        let scarcest = total.scarcest(self.reading.room.unwrap_or(TYPICAL));
        let share = |parts: u32| (scarcest, FAIR * total[scarcest] as f64 / f64::from(parts));
        // Each bound says whether the user asked for it. One that is only Kerf's default earns no explanation.
        let limits = self
            .reading
            .room
            .iter()
            .flat_map(|room| Resource::ALL.map(|kind| (kind, USABLE * room[kind] as f64)));
        let asked = limits.chain(self.reading.parts.map(share)).map(|bound| (bound, true));
        asked.chain([(share(2), false)]).find_map(|((resource, bound), is_asked)| {
            let candidates = level.costs.keys().filter_map(|block| {
                let (own, whole) =
                    (level.weight(block, resource), groups[level.dataflow.groups[block]?][resource]);
                let module = (whole as f64 > bound && 4 * own >= whole).then(|| level.module(block))??;
                let is_worth = self.structure.divisible.contains(&module) || is_asked && own as f64 > bound;
                (is_worth && level.dataflow.roles[block] != Role::Fifo && !tried.contains(&module))
                    .then_some((block, module, resource))
            });
            candidates.max_by_key(|&(block, ..)| level.weight(block, resource))
        })
    }

    /// `level` with `block` opened as deep as it takes to divide its `resource`, or else what holds it together.
    fn open_block(
        &self,
        level: &Level,
        block: BlockId,
        resource: Resource,
        weigh: Weigh,
    ) -> Result<Result<Level, String>> {
        let path = &level.flat.netlist.blocks[block].name;
        let (mut deeper, mut next, mut reason) = (None, level.module(block), None);
        while let Some(module) = next.filter(|&module| self.can_open(module)) {
            let known = deeper.as_ref().unwrap_or(level);
            let mut trial = self.deepen(known, [module])?;
            if let Some(refusal) = trial.flat.closed.get(known.flat.closed.len()) {
                return Ok(Err(refusal.message.clone()));
            }
            (trial.costs, trial.uncosted) = weigh(&trial.flat)?;
            let inside = trial.inside(path);
            let parts: Vec<_> =
                trial.by_group(inside.iter().copied()).into_iter().map(|part| part[resource]).collect();
            let whole: u64 = parts.iter().sum();
            if trial.dataflow.group_count > level.dataflow.group_count
                && parts.iter().all(|&part| part as f64 <= GAIN * whole as f64)
            {
                return Ok(Ok(trial));
            }
            let instances = inside.into_iter().filter(|&block| trial.module(block).is_some());
            let largest = instances.max_by_key(|&block| trial.weight(block, resource));
            reason = largest.and_then(|block| describe_uncuttable(&trial, block)).or(reason);
            next = largest
                .filter(|&block| 3 * trial.weight(block, resource) >= whole)
                .and_then(|block| trial.module(block));
            deeper = Some(trial);
        }
        Ok(Err(reason.unwrap_or_else(|| match level.module(block).filter(|&module| self.is_kept(module)) {
            Some(module) if self.library.outside(module).is_some() => "it comes without Verilog".to_owned(),
            Some(module) if purpose(self.library, module).is_some() => "it is a vendor's core".to_owned(),
            Some(_) => "`resources:` in kerf.yaml keeps it whole".to_owned(),
            None => "it is one piece of logic, with no handshake inside".to_owned(),
        })))
    }
}

/// Whether `module` is never opened: it has no Verilog, it is a core of a processor system, the user gave its
/// resources, or it is to be gated.
pub(crate) fn is_kept(library: &Library, reading: &ReadSettings, module: ModuleId) -> bool {
    let name = library.name(module);
    library.outside(module).is_some()
        || library.is_part(module)
        || purpose(library, module).is_some()
        || reading.resources.contains_key(name)
        || reading.whole.iter().any(|whole| whole == name)
}

/// An uncuttable net of `block`, to another instance if it has one.
fn describe_uncuttable(level: &Level, block: BlockId) -> Option<String> {
    let blocks = &level.flat.netlist.blocks;
    let uncuttable = level.dataflow.uncuttable.iter().filter(|blocker| blocker.between.contains(&block));
    let uncuttable = uncuttable
        .map(|blocker| (blocker, &blocks[blocker.between[usize::from(blocker.between[0] == block)]]));
    let (blocker, other) = uncuttable.min_by_key(|(_, other)| other.instance().is_none())?;
    let (name, other) = (&blocks[block].name, &other.name);
    Some(format!(
        "inside it, {name} must stay with {other} because of {} at {}: {}",
        blocker.net, blocker.location, blocker.reason
    ))
}
