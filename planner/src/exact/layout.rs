//! Which island has which blocks, and so which wires cross.

use std::collections::{BTreeSet, HashSet};

use kerf_constraints::{Method, Resources};
use kerf_netlist::{BlockId, Netlist, PerBlock, Side, WireId};

use super::Cutter;
use super::outside::Outside;

/// The most blocks that are copied for the sake of one wire, and the most that those may take.
const MAX_COPIED: usize = 64;
const SMALL: Resources = Resources { lut: 400, ff: 400, dsp: 0, bram18: 1, uram: 0 };
/// The copies on one island may take one part in this many of the design, or what is [`SMALL`].
const COPY_SHARE: u64 = 50;
/// In lockstep, one crossing less in a design cycle is worth this many more bits.
const BITS_FOR_A_CROSSING: usize = 256;

pub(super) struct Layout {
    pub method: Method,
    /// The board's FPGA for each island.
    pub devices: Vec<usize>,
    /// For each island, whether it has each block.
    pub has: Vec<PerBlock<bool>>,
    /// For each block, the island from which its wires cross.
    pub homes: PerBlock<usize>,
    /// The island of each [`Side`] of the ports.
    pub ports: [usize; 2],
    /// The design's callees that rest between their calls.
    pub callees: Vec<usize>,
    /// For each island, the wires that it needs beside those that its blocks read.
    pub watched: Vec<Vec<WireId>>,
    pub outside: Outside,
}

impl Layout {
    pub fn blocks(&self, island: usize) -> impl Iterator<Item = BlockId> {
        self.has[island].iter_enumerated().filter(|(_, has)| **has).map(|found| found.0)
    }
}

impl Cutter<'_> {
    /// A layout with each group of blocks in one of the islands on `devices`, as `islands` says.
    pub(super) fn layout(
        &self,
        method: Method,
        devices: Vec<usize>,
        islands: &[usize],
        ports: [usize; 2],
    ) -> Layout {
        let groups = &self.planner.design.dataflow.groups;
        let homes: PerBlock<_> = groups.iter().map(|group| group.map_or(0, |group| islands[group])).collect();
        let is_in = |island, block: BlockId| {
            block != Netlist::PORTS && groups[block].is_some() && homes[block] == island
        };
        let mut has: Vec<PerBlock<_>> = (0..devices.len())
            .map(|island| groups.keys().map(|block| is_in(island, block)).collect())
            .collect();
        let tables =
            self.wires.all.keys().filter(|&wire| self.wires.is_of_table(&self.planner.design.netlist, wire));
        for wire in tables.map(|wire| &self.wires.all[wire]) {
            let readers = wire.readers.iter().filter(|reader| reader.0 != Netlist::PORTS);
            readers.for_each(|reader| has[homes[reader.0]][wire.driver] = true);
        }
        let (callees, watched, outside) = (Vec::new(), vec![Vec::new(); devices.len()], Outside::default());
        Layout { method, devices, has, homes, ports, callees, watched, outside }
    }

    /// The side of the ports that has `pin`.
    pub(super) fn side(&self, pin: Option<usize>) -> Side {
        pin.map_or(Side::Inputs, |pin| self.wires.ports.sides[pin])
    }

    /// The island from which `wire` crosses.
    pub(super) fn source(&self, layout: &Layout, wire: WireId) -> usize {
        let wire = &self.wires.all[wire];
        if wire.driver == Netlist::PORTS {
            layout.ports[self.side(wire.pin) as usize]
        } else {
            layout.homes[wire.driver]
        }
    }

    pub(super) fn is_made_in(&self, layout: &Layout, island: usize, wire: WireId) -> bool {
        layout.has[island][self.wires.all[wire].driver]
            || self.source(layout, wire) == island
            || layout.outside.queued_inputs.contains(&wire)
    }

    /// Whether `wire` is an input that is taken only once the outputs are known.
    pub(super) fn is_late(&self, layout: &Layout, wire: WireId) -> bool {
        self.wires.is_late_input(wire) && !layout.outside.queued_inputs.contains(&wire)
    }

    /// The wires that the outputs on the sides of the ports in `island` show.
    pub(super) fn port_wires(&self, layout: &Layout, island: usize) -> Vec<WireId> {
        let is_shown = |&wire: &WireId| {
            let mut readers = self.wires.all[wire].readers.iter();
            readers.any(|&(block, pin)| {
                block == Netlist::PORTS && layout.ports[self.side(pin) as usize] == island
            })
        };
        self.wires.inputs[Netlist::PORTS].iter().copied().filter(is_shown).collect()
    }

    /// The wires that cross into `island`.
    pub(super) fn crossing(&self, layout: &Layout, island: usize) -> BTreeSet<WireId> {
        let read = layout
            .blocks(island)
            .flat_map(|block| &self.wires.inputs[block])
            .chain(&layout.watched[island])
            .copied();
        read.chain(self.port_wires(layout, island))
            .filter(|&wire| !self.is_made_in(layout, island, wire))
            .collect()
    }

    /// Makes constants, ROMs, operators and small glue again in each island that is better off with a copy than with
    /// their wires. A copy has the same inputs in every design cycle, so it may have state.
    pub(super) fn replicate(&self, layout: &mut Layout) {
        let (design, wires) = (self.planner.design, self.wires);
        let members = design.dataflow.members();
        let may_copy = |block: BlockId| {
            design.dataflow.groups[block].is_some_and(|group| group > 0 && members[group].len() == 1)
                && design.unsized_in(block).is_none()
                // With a copy of what must work elsewhere, nothing that changes need cross.
                && self.anchors.is_none_or(|anchors| !anchors[block])
        };
        let weigh = |island| layout.blocks(island).map(|block| design.costs[block].resources).sum();
        let (weights, without): (Vec<Resources>, _) =
            ((0..layout.devices.len()).map(weigh).collect(), layout.has.clone());
        let whole: Resources = weights.iter().copied().sum();
        let lightest = weights
            .iter()
            .zip(&layout.devices)
            .filter(|(_, device)| **device != layout.devices[0])
            .map(|(weight, _)| weight.lut + weight.ff)
            .min();
        for island in 0..layout.devices.len() {
            let mut room = Resources::from_fn(|kind| SMALL[kind].max(whole[kind] / COPY_SHARE));
            // A copy of much of another FPGA would undo the split.
            let most = lightest.unwrap_or(0) / 4 + 1;
            (room.lut, room.ff) = (room.lut.min(most), room.ff.min(most));
            let mut crossing: HashSet<_> = self.crossing(layout, island).into_iter().collect();
            for wire in self.crossing(layout, island) {
                let is_there = |wire| crossing.contains(&wire) || self.is_made_in(layout, island, wire);
                let is_deep = |wire| layout.method == Method::Lockstep && !wires.follows(wire).is_empty();
                let spared = wires.all[wire].bits.len()
                    + if self.follows_a_crossing(layout, wire) { BITS_FOR_A_CROSSING } else { 0 };
                let ways: [&dyn Fn(WireId) -> bool; 3] = [&|_| false, &is_deep, &|_| true];
                let copy = ways.into_iter().filter(|_| crossing.contains(&wire)).find_map(|goes_on| {
                    let (blocks, inputs) = self.cone(wire, &is_there, goes_on, &may_copy)?;
                    let cost: Resources = blocks.iter().map(|&block| design.costs[block].resources).sum();
                    let bits: usize = inputs.iter().map(|&wire| wires.all[wire].bits.len()).sum();
                    let is_shallow = !inputs.iter().any(|&wire| is_deep(wire));
                    (cost.saturating_sub(room) == Resources::default() && bits < spared && is_shallow)
                        .then_some((blocks, inputs, cost))
                });
                let Some((blocks, inputs, cost)) = copy else { continue };
                room = room.saturating_sub(cost);
                crossing.extend(inputs);
                for block in blocks {
                    layout.has[island][block] = true;
                    wires.outputs[block].iter().for_each(|wire| _ = crossing.remove(wire));
                }
            }
        }
        let heard: HashSet<_> = (0..layout.devices.len())
            .flat_map(|island| self.crossing(layout, island))
            .map(|wire| self.source(layout, wire))
            .collect();
        if (1..layout.devices.len()).any(|island| !heard.contains(&island) && !layout.ports.contains(&island))
        {
            layout.has = without;
        }
    }

    /// Whether, in lockstep, `wire` must wait for another that crosses into its island.
    fn follows_a_crossing(&self, layout: &Layout, wire: WireId) -> bool {
        let (island, budget) = (self.source(layout, wire), std::cell::Cell::new(4 * MAX_COPIED));
        let passes = |wire| {
            budget.replace(budget.get().saturating_sub(1)) > 0 && self.is_made_in(layout, island, wire)
        };
        layout.method == Method::Lockstep
            && self
                .wires
                .behind(vec![wire], passes)
                .into_iter()
                .any(|wire| !self.is_made_in(layout, island, wire))
    }

    /// The driver of `wire` with the blocks behind it, for as far as their wires `go_on`, and the further wires that those need.
    fn cone(
        &self,
        wire: WireId,
        is_there: &dyn Fn(WireId) -> bool,
        goes_on: &dyn Fn(WireId) -> bool,
        may_copy: &dyn Fn(BlockId) -> bool,
    ) -> Option<(BTreeSet<BlockId>, BTreeSet<WireId>)> {
        let (mut blocks, mut inputs, mut pending) =
            (BTreeSet::new(), BTreeSet::new(), vec![self.wires.all[wire].driver]);
        while let Some(block) = pending.pop() {
            (may_copy(block) && blocks.len() < MAX_COPIED).then_some(())?;
            for &input in self.wires.inputs[block]
                .iter()
                .filter(|_| !blocks.contains(&block))
                .filter(|&&input| !is_there(input))
            {
                let driver = self.wires.all[input].driver;
                if goes_on(input) && may_copy(driver) {
                    pending.push(driver)
                } else {
                    _ = inputs.insert(input)
                }
            }
            blocks.insert(block);
        }
        inputs.retain(|&input| !blocks.contains(&self.wires.all[input].driver));
        Some((blocks, inputs))
    }
}
