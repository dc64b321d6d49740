//! Streams that meet glue: a Bluespec rule, a fork or a join of gates, or logic on the data.
//!
//! Kerf does not interpret that glue. It makes a channel of each instance's handshake there, and takes all their nets to
//! lie with the glue. That *junction* is then a unit like any other, which needs a basis of its own.

use indexmap::{IndexMap, IndexSet};
use kerf_verilog::Direction;
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bundle::Bundle;
use super::recognise::Recognition;
use super::wiring::Reader;
use super::{Channel, ClockId, Dataflow, End, Kind, Role};
use crate::handles::{BlockId, PerBlock};
use crate::netlist::{Bit, Form, Fragment, Slot};

/// The glue that stands in for each instance at a junction.
#[derive(Default)]
pub(super) struct Junctions {
    /// By the bits that the instances drive, and by the pins on which they read.
    drivers: FxHashMap<Bit, BlockId>,
    readers: FxHashMap<Slot, BlockId>,
}

impl Junctions {
    /// The two that a use of `bit` really joins.
    pub fn stand_in(&self, driver: BlockId, bit: Bit, reader: Reader) -> (BlockId, Reader) {
        let glue = reader.slot.and_then(|slot| self.readers.get(&slot));
        (
            *self.drivers.get(&bit).unwrap_or(&driver),
            glue.map_or(reader, |&block| Reader { block, slot: None }),
        )
    }
}

/// A handshake that may face a junction.
struct Arm<'a> {
    bundle: &'a Bundle,
    /// Its valid, its ready, and then the data that matters.
    wires: Vec<(Slot, Bit)>,
    /// The blocks at the other ends of those.
    neighbours: IndexSet<BlockId>,
}

impl<'a> Recognition<'a> {
    /// `joined` has the valid of each bundle that is wired straight to another.
    pub fn find_junctions(&mut self, joined: &FxHashSet<Slot>) {
        // A fence counts the words that have reached a block, and cannot see through glue. Nor can the rules that
        // keep the order of what a processor system gets.
        if self.has_block_control() || !self.wiring.system.is_empty() {
            return;
        }
        let open = self.bundles.iter().flatten().filter(|bundle| !joined.contains(&bundle.valid));
        let arms: Vec<_> = open.filter_map(|bundle| self.arm(bundle)).collect();
        for arms in self.meeting(&arms) {
            let neighbours = || arms.iter().flat_map(|arm| &arm.neighbours).copied();
            let glue = neighbours().find_map(|block| self.logic_at(block));
            if let Some(glue) = glue.filter(|_| neighbours().all(|block| self.keeps_time(block))) {
                arms.iter().for_each(|arm| self.add_arm(arm, glue));
            }
        }
    }

    pub fn has_block_control(&self) -> bool {
        let wiring = self.wiring;
        let is_live = |bundle: &Bundle| match bundle.is_source {
            true => wiring.is_heard(bundle.valid),
            false => wiring.carried(bundle.valid).is_some(),
        };
        self.bundles.iter().flatten().any(|bundle| bundle.kind() != Kind::Stream && is_live(bundle))
            || self.channels.iter().any(|channel| channel.kind == Kind::Buffer)
            || wiring.uses.iter().any(|&(bit, reader)| wiring.is_status(reader) && !wiring.is_free(bit))
    }

    fn arm(&self, bundle: &'a Bundle) -> Option<Arm<'a>> {
        let (wiring, block) = (self.wiring, bundle.block());
        let is_plain = bundle.is_enabled && bundle.skid.is_none() && bundle.peeks.is_empty();
        (bundle.kind() == Kind::Stream && is_plain && !wiring.is_ports(block)).then_some(())?;
        let wire = |slot: Slot| match wiring.pin(slot).direction {
            Direction::Input => Some((slot, wiring.carried(slot)?)),
            _ => Some((slot, wiring.bit(slot).filter(|_| wiring.is_heard(slot))?)),
        };
        let mut wires = vec![wire(bundle.valid)?, wire(bundle.ready?)?];
        wires.extend(bundle.payload_slots().filter_map(wire));
        let mut neighbours = IndexSet::new();
        for &(slot, bit) in &wires {
            match wiring.pin(slot).direction {
                Direction::Input => neighbours.extend(wiring.driver(bit)),
                _ => neighbours.extend(wiring.readers(bit).map(|reader| reader.block)),
            }
        }
        let is_contended = wiring.contended.iter().any(|found| wires.iter().any(|wire| wire.1 == found.0));
        let arm = Arm { bundle, wires, neighbours };
        (wiring.is_on_main_clock(block) && !is_contended && !self.upsets_ports(&arm)).then_some(arm)
    }

    /// Whether the words of `arm` come from an input without a ready, whose alarm must see them, or go to an output with a
    /// port that may be read between words.
    fn upsets_ports(&self, arm: &Arm) -> bool {
        let wiring = self.wiring;
        let ports = self.bundles.keys().filter(|&block| wiring.is_ports(block));
        let mut streams = ports.flat_map(|block| &self.bundles[block]);
        if !arm.bundle.is_source {
            let is_unstoppable =
                |found: &Bundle| wiring.is_ports(found.block()) && found.is_source && found.ready.is_none();
            return streams.any(is_unstoppable) && self.writers(arm.bundle).into_iter().any(is_unstoppable);
        }
        streams
            .filter(|found| !found.is_source && found.doubtful.is_some() && found.payload.len() > 1)
            .any(|found| wiring.forward(arm.wires[0].1).contains(&found.valid.into()))
    }

    /// The sets of `arms` that share nets, or touch the same glue.
    fn meeting<'b>(&self, arms: &'b [Arm<'a>]) -> Vec<Vec<&'b Arm<'a>>> {
        let mut sets = UnionFind::<usize>::new(arms.len());
        let (mut by_bit, mut by_glue) = (FxHashMap::default(), FxHashMap::default());
        for (number, arm) in arms.iter().enumerate() {
            for &(_, bit) in &arm.wires {
                sets.union(*by_bit.entry(bit).or_insert(number), number);
            }
            for &glue in arm.neighbours.iter().filter(|&&block| self.wiring.roles[block] == Role::Glue) {
                sets.union(*by_glue.entry(glue).or_insert(number), number);
            }
        }
        let mut meetings = IndexMap::<_, Vec<_>>::new();
        for (number, arm) in arms.iter().enumerate() {
            meetings.entry(sets.find(number)).or_default().push(arm);
        }
        meetings.into_values().collect()
    }

    /// `block` if it is glue that does more than invert a wire, or else such glue beside that inverter.
    fn logic_at(&self, block: BlockId) -> Option<BlockId> {
        let wiring = self.wiring;
        let glue = |block: BlockId| {
            wiring.netlist.blocks[block].glue().filter(|_| wiring.roles[block] == Role::Glue)
        };
        let own = glue(block)?;
        let Some(Form::Inverse(input)) = own.form else { return Some(block) };
        let readers = own.writes.iter().flat_map(|&bit| wiring.readers(bit)).map(|reader| reader.block);
        let mut beside = wiring.driver(input).into_iter().chain(readers);
        beside.find(|&other| glue(other).is_some_and(|found| !matches!(found.form, Some(Form::Inverse(_)))))
    }

    /// Whether `block` has no register but on the main clock.
    fn keeps_time(&self, block: BlockId) -> bool {
        let wiring = self.wiring;
        let Some(glue) = wiring.netlist.blocks[block].glue() else { return wiring.is_on_main_clock(block) };
        let clock_of = |bit: Bit| wiring.domains.clock_of(wiring.netlist.origin(bit));
        let is_main = |bit: Bit| clock_of(bit) == Some(ClockId::MAIN);
        let is_falling = |pair: &[Fragment]| match pair {
            [Fragment::Text(before), Fragment::Net(net)] => {
                before.trim_end().ends_with("negedge") && wiring.netlist.nets[*net].bits().any(is_main)
            }
            _ => false,
        };
        // An asynchronous reset is an edge too.
        glue.edges.iter().all(|&bit| wiring.is_free(bit) && (is_main(bit) || clock_of(bit).is_none()))
            && (glue.edges.is_empty() || glue.edges.iter().copied().any(is_main))
            && !glue.texts.iter().any(|text| text.windows(2).any(is_falling))
    }

    /// Takes out the channels between a junction and a block that is in its group in any case.
    pub fn drop_idle_arms(&mut self, groups: &PerBlock<Option<usize>>) {
        let is_idle =
            |channel: &mut Channel| channel.end.faces_glue && groups[channel.from] == groups[channel.to];
        for Channel { from, to, end, .. } in Vec::from_iter(self.channels.raw.extract_if(.., is_idle)) {
            if let Some(valid) = self.wiring.bit(end.valid) {
                let reader = Reader { block: to, slot: (!end.is_source).then_some(end.valid) };
                self.keep_together(from, reader, valid, "a wire of glue logic");
            }
        }
    }

    fn add_arm(&mut self, Arm { bundle, wires, .. }: &Arm, glue: BlockId) {
        for &(slot, bit) in wires {
            match self.wiring.pin(slot).direction {
                Direction::Input => self.junctions.readers.insert(slot, glue),
                _ => self.junctions.drivers.insert(bit, glue),
            };
        }
        let mut payload = IndexSet::new();
        let end = End {
            ready: bundle.ready,
            payload: wires[2..].iter().map(|&(slot, bit)| (slot, payload.insert_full(bit).0)).collect(),
            is_strobe: bundle.is_guarded[usize::from(!bundle.is_source)],
            is_guarded: bundle.is_guarded,
            faces_glue: true,
            ..End::new(bundle.is_source, bundle.valid)
        };
        let block = bundle.block();
        let ([from, to], side) =
            if bundle.is_source { ([block, glue], "out") } else { ([glue, block], "in") };
        let stem = if matches!(bundle.stem.as_str(), "" | "if") { side } else { &bundle.stem };
        let name = format!("{}.{stem}", self.name(block));
        let payload = payload.into_iter().collect();
        self.channels.push(Channel { name, kind: Kind::Stream, from, to, payload, end });
    }
}

impl Dataflow {
    /// For each group, a number that it shares with all that it meets at junctions.
    pub(crate) fn groups_across_junctions(&self) -> Vec<usize> {
        let mut sets = UnionFind::<usize>::new(self.group_count);
        for channel in self.channels.iter().filter(|channel| channel.end.faces_glue) {
            if let (Some(from), Some(to)) = (self.groups[channel.from], self.groups[channel.to]) {
                sets.union(from, to);
            }
        }
        sets.into_labeling()
    }
}
