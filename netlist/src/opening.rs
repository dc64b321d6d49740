//! How far to open a design whose plain wires may be cut: down to statements and registers, wherever a part is too big.

use kerf_constraints::{Resource, Resources};
use rustc_hash::{FxHashMap, FxHashSet};
use wildmatch::WildMatch;

use crate::connectivity::Insides;
use crate::convention::Table;
use crate::elaborate::flatten::flatten;
use crate::elaborate::placed::marked_modules;
use crate::error::Result;
use crate::flattening::{FAIR, Level, TYPICAL, USABLE, Weigh, is_kept};
use crate::handles::BlockId;
use crate::library::{Library, ModuleId};
use crate::netlist::Netlist;
use crate::options::ReadSettings;
use crate::resources::{Cost, Origin};
use crate::syntax::value::Overrides;
use crate::wires::Wires;

/// These bound the time and the memory spent on a design that fits nowhere.
const MAX_ROUNDS: usize = 32;
const MAX_BLOCKS: usize = 300_000;

pub(crate) struct Opening<'a> {
    library: &'a Library,
    reading: &'a ReadSettings,
    top: (ModuleId, &'a Overrides),
    table: Table,
    /// The share of an FPGA's due that one atom may take.
    grain: f64,
    /// What a report or the user says of each instance that has been opened, the outer ones first.
    stated: Vec<(String, Resources, Origin)>,
}

impl<'a> Opening<'a> {
    pub fn new(
        library: &'a Library,
        top: (ModuleId, &'a Overrides),
        reading: &'a ReadSettings,
        grain: f64,
    ) -> Self {
        Self { library, reading, top, table: Table::new(&reading.conventions), grain, stated: Vec::new() }
    }

    /// The same for a top that is one block of a larger design, where it has `cost`.
    pub fn of_block(mut self, cost: &Cost) -> Self {
        self.stated
            .extend((cost.origin != Origin::Estimate).then(|| (String::new(), cost.resources, cost.origin)));
        self
    }

    /// `hierarchy` lists the top and all below it.
    pub fn run(mut self, hierarchy: &[ModuleId], weigh: Weigh) -> Result<(Level, Wires)> {
        let mut open = marked_modules(self.library, hierarchy);
        open.retain(|&module| !is_kept(self.library, self.reading, module));
        let (mut tried, mut closed) = (FxHashSet::<ModuleId>::default(), Vec::new());
        let mut rounds = 0;
        loop {
            rounds += 1;
            let (mut level, wires) = self.look(open, weigh)?;
            closed.append(&mut level.flat.closed);
            let can_open = |block: BlockId| {
                level.module(block).is_some_and(|module| !tried.contains(&module) && self.can_open(module))
            };
            let mut next = self.named(&level);
            next.extend(self.placed_between_ports(&level, &wires));
            next.retain(|&block| can_open(block));
            if next.is_empty() && level.costs.len() < MAX_BLOCKS {
                next = self.too_big(&level, &wires, &can_open);
            }
            if next.is_empty() || rounds == MAX_ROUNDS {
                level.flat.closed = closed;
                return Ok((level, wires));
            }
            let modules: FxHashSet<_> = next.into_iter().filter_map(|block| level.module(block)).collect();
            for (block, cost) in
                level.costs.iter_enumerated().filter(|(_, cost)| cost.origin != Origin::Estimate)
            {
                if level.module(block).is_some_and(|module| modules.contains(&module)) {
                    self.stated.push((
                        level.flat.netlist.blocks[block].name.clone(),
                        cost.resources,
                        cost.origin,
                    ));
                }
            }
            tried.extend(&modules);
            open = &level.flat.open | &modules;
        }
    }

    fn look(&self, open: FxHashSet<ModuleId>, weigh: Weigh) -> Result<(Level, Wires)> {
        let mut flat = flatten(self.library, self.top, open, true)?;
        flat.netlist.move_ports(&self.table, &self.reading.ports)?;
        let insides = Insides { library: self.library, netlist: &flat.netlist };
        let (found, weighed) =
            rayon::join(|| Wires::find(&flat.netlist, &insides, &self.table), || weigh(&flat));
        let ((wires, dataflow), (costs, uncosted)) = (found, weighed?);
        let mut level = Level { flat, dataflow, costs, uncosted };
        self.share_out(&mut level);
        Ok((level, wires))
    }

    /// A memory or an operator by itself stays whole, so that synthesis still infers it.
    fn can_open(&self, module: ModuleId) -> bool {
        let graph = self.library.graph(module);
        let is_memory = graph.signals.iter().any(|signal| signal.is_array) && graph.signals.len() < 64;
        let is_leaf = graph.children.is_empty() && (is_memory || graph.drivers.len() < 2);
        !is_kept(self.library, self.reading, module) && !is_leaf
    }

    /// The instances that the user names something inside of.
    fn named(&self, level: &Level) -> Vec<BlockId> {
        // The glue at an instance's pin has a name such as `ram.address`, and lies outside it.
        let known: FxHashSet<_> = level.flat.netlist.blocks.iter().map(|block| &block.name).collect();
        let names = self.reading.named.iter().filter(|name| !known.contains(name));
        let paths: FxHashSet<_> =
            names.flat_map(|name| name.match_indices('.').map(|(dot, _)| &name[..dot])).collect();
        let blocks = level.flat.netlist.blocks.iter_enumerated();
        blocks.filter(|(_, block)| paths.contains(&*block.name)).map(|found| found.0).collect()
    }

    /// The placed instances that have a combinational path between the design's ports. If they cannot move whole, all but that
    /// path can.
    fn placed_between_ports(&self, level: &Level, wires: &Wires) -> Vec<BlockId> {
        let names = self.reading.named.iter().filter(|_| self.grain < 1.0);
        let patterns: Vec<_> =
            names.flat_map(|name| [WildMatch::new(name), WildMatch::new(&format!("{name}.*"))]).collect();
        let is_placed = |&block: &BlockId| {
            patterns.iter().any(|pattern| pattern.matches(&level.flat.netlist.blocks[block].name))
        };
        wires.between_ports.iter().copied().filter(is_placed).collect()
    }

    /// The instances to open in each atom that is too big: the largest, until they make up the excess.
    fn too_big(&self, level: &Level, wires: &Wires, can_open: &dyn Fn(BlockId) -> bool) -> Vec<BlockId> {
        let flow = &level.dataflow;
        let mut atoms = flow.members();
        // In lockstep these stay with the ports.
        let held: FxHashSet<_> = wires
            .between_ports
            .iter()
            .chain([&Netlist::PORTS])
            .filter_map(|&block| flow.groups[block])
            .collect();
        if wires.ports.request.is_some() || self.grain < 1.0 {
            atoms.push(held.into_iter().flat_map(|group| atoms[group].clone()).collect());
        }
        let total: Resources = level.by_group(level.costs.keys()).into_iter().sum();
        let scarcest = total.scarcest(self.reading.room.unwrap_or(TYPICAL));
        let limits = self
            .reading
            .room
            .iter()
            .flat_map(|room| Resource::ALL.map(|kind| (kind, USABLE * room[kind] as f64)));
        let share =
            self.reading.parts.map(|parts| (scarcest, FAIR * total[scarcest] as f64 / f64::from(parts)));
        let mut next = Vec::new();
        for (resource, bound) in limits.chain(share) {
            for atom in &mut atoms {
                let weight = |&block: &BlockId| level.weight(block, resource);
                let mut excess = atom.iter().map(weight).sum::<u64>() as f64 - self.grain * bound;
                atom.sort_by_key(|block| std::cmp::Reverse(weight(block)));
                for block in atom.iter().take_while(|block| weight(block) > 1) {
                    if excess > 0.0 && can_open(*block) {
                        excess -= weight(block) as f64;
                        next.push(*block);
                    }
                }
            }
        }
        next
    }

    /// Scales the estimates inside each opened instance, so that its parts add up to what was stated for the whole.
    fn share_out(&self, level: &mut Level) {
        let mut inside: FxHashMap<&str, Vec<BlockId>> =
            self.stated.iter().map(|found| (&*found.0, Vec::new())).collect();
        for (id, block) in
            level.flat.netlist.blocks.iter_enumerated().filter(|&(id, _)| level.dataflow.groups[id].is_some())
        {
            for dot in block.name.match_indices('.').map(|found| found.0).chain([0]) {
                inside.get_mut(&block.name[..dot]).into_iter().for_each(|blocks| blocks.push(id));
            }
        }
        let costs = &mut level.costs;
        for (path, whole, origin) in self.stated.iter().rev() {
            let (estimated, known): (Vec<_>, Vec<_>) =
                inside[&**path].iter().partition(|&&block| costs[block].origin == Origin::Estimate);
            for kind in Resource::ALL {
                let sum = |blocks: &[BlockId]| {
                    blocks.iter().map(|&block| costs[block].resources[kind]).sum::<u64>()
                };
                let (left, guessed) = (whole[kind].saturating_sub(sum(&known)), sum(&estimated));
                // Each gets the whole numbers that its share adds to a running total, so that none is lost to rounding.
                let (mut before, mut given) = (0, 0);
                for &block in estimated.iter().filter(|_| guessed > 0) {
                    before += costs[block].resources[kind];
                    let due = (u128::from(left) * u128::from(before) / u128::from(guessed)) as u64;
                    let own = due - std::mem::replace(&mut given, due);
                    let old = costs[block].resources;
                    costs[block].resources =
                        Resources::from_fn(|each| if each == kind { own } else { old[each] });
                }
            }
            estimated.into_iter().for_each(|block| costs[block].origin = *origin);
        }
    }
}
