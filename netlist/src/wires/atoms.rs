//! The blocks that even an exact cut must not part.
//!
//! Wires from another island change one after another within a design cycle. Logic that only samples them at the clock's
//! rising edge cannot tell. Anything else stays with all that it follows.

use std::collections::BTreeSet;

use kerf_constraints::Naming;
use kerf_verilog::Direction;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::Wires;
use crate::connectivity::{Clocking, Insides};
use crate::convention::Table;
use crate::dataflow::{Dataflow, Uncuttable};
use crate::handles::{BlockId, WireId};
use crate::netlist::{Bit, Block, Form, Fragment, Glue, Netlist};

const LOOP: &str = "it lies on a combinational loop";
const MEMORY: &str = "a memory stays whole";
const GLITCH: &str = "it leads to a latch or an asynchronous reset, which would catch a glitch";
const CLOCK: &str = "it leads to logic on a falling edge or a derived clock";

/// Why the design as a whole cannot run on gated clocks, if it cannot.
pub(super) fn obstacle(
    netlist: &Netlist,
    flow: &Dataflow,
    wires: &Wires,
    insides: &Insides,
) -> Option<String> {
    let pins = &netlist.blocks[Netlist::PORTS].pins;
    let Some(&clock) = flow.interface.clocks.first() else {
        return Some("its clock comes in by no port".to_owned());
    };
    let clock = pins[clock].bits[0];
    let second = flow.interface.clocks[1..].iter().find(|&&pin| wires.of(pins[pin].bits[0]).is_some());
    let inout = pins.iter().find(|pin| pin.direction == Direction::Inout);
    let mut outputs = pins.iter().enumerate().filter(|(_, pin)| pin.direction == Direction::Input);
    let mixed = outputs
        .find(|(number, pin)| pin.bits.contains(&clock) && !flow.interface.forwarded_clocks.contains(number));
    let found = [
        second.map(|&pin| format!("it has a second clock, {}", pins[pin].name)),
        inout.map(|pin| format!("its port {} is an inout", pin.name)),
        mixed.map(|(_, pin)| format!("its clock leaves beside other signals, by the port {}", pin.name)),
        (!netlist.moved.is_empty()).then(|| "`ports:` moves some of its ports off the host".to_owned()),
    ];
    let found =
        found.into_iter().flatten().next().or_else(|| clock_at_output(netlist, wires, insides, clock));
    found.or_else(|| input_at_falling_edge(netlist, flow, wires, insides, clock))
}

/// Logic that passes `clock` on to an output. A gated design's outputs are taken once in each cycle, so that one would stand still.
fn clock_at_output(netlist: &Netlist, wires: &Wires, insides: &Insides, clock: Bit) -> Option<String> {
    let mut instants = FxHashMap::default();
    let follows_clock = |wire: &WireId| {
        let (id, pin) = (wires.all[*wire].driver, wires.all[*wire].pin);
        let block = &netlist.blocks[id];
        let is_clock =
            |name: &String| block.pins.iter().any(|pin| pin.name == *name && pin.bits.contains(&clock));
        match (block.glue(), pin.map(|pin| &block.pins[pin].name)) {
            (Some(glue), _) => glue.is_combinational && !glue.has_latch && glue.reads.contains(&clock),
            (None, None) => false,
            (None, Some(_)) if id == Netlist::PORTS => false,
            (None, Some(pin)) if insides.is_opaque(id) => insides.copied_input(id, pin).iter().any(is_clock),
            (None, Some(pin)) => {
                let instant = instants.entry(id).or_insert_with(|| insides.instant(id));
                let mut inputs = instant.follows.get(pin).into_iter().flatten();
                inputs.any(|input| !instant.sensitive.contains(input) && is_clock(input))
            }
        }
    };
    let wire =
        wires.behind(wires.inputs[Netlist::PORTS].clone(), |_| true).into_iter().find(follows_clock)?;
    Some(format!("its clock passes through logic to an output, by {}", wires.name(netlist, wire)))
}

struct Atoms<'a> {
    netlist: &'a Netlist,
    wires: &'a Wires,
    sets: UnionFind<usize>,
    reasons: Vec<Uncuttable>,
}

/// Sets the groups of `flow`, with the reason for each. `loops` has the wires of each combinational loop.
pub(super) fn group(
    netlist: &Netlist,
    flow: &mut Dataflow,
    wires: &Wires,
    loops: &[Vec<WireId>],
    insides: &Insides,
    table: &Table,
) {
    let mut atoms = Atoms { netlist, wires, sets: UnionFind::new(netlist.blocks.len()), reasons: Vec::new() };
    for shared in std::mem::take(&mut flow.uncuttable) {
        atoms.sets.union(shared.between[0].0, shared.between[1].0);
        atoms.reasons.push(shared);
    }
    for ring in loops {
        ring.iter().for_each(|&wire| atoms.join(wires.all[ring[0]].driver, wire, LOOP));
    }
    let clock = flow.interface.clocks.first().map(|&pin| netlist.blocks[Netlist::PORTS].pins[pin].bits[0]);
    let is_named = |port: &str| table.is(Naming::Clock, port);
    for (id, block) in netlist.blocks.iter_enumerated().skip(1).filter(|&(id, _)| flow.groups[id].is_some()) {
        let (is_regular, sensitive) = match block.glue() {
            Some(glue) => {
                atoms.keep_memories_whole(id, glue);
                let is_sensitive = |bit: &&Bit| glue.has_latch || glue.edges.binary_search(bit).is_ok();
                (is_regular(netlist, glue, clock), glue.reads.iter().filter(is_sensitive).copied().collect())
            }
            None => {
                let (clocks, instant) = (insides.clocks(id, &is_named), insides.instant(id));
                let is_regular = block.pins.iter().filter(|pin| pin.is_read).all(|pin| {
                    let mut uses = clocks.iter().filter(|(port, _)| *port == pin.name).peekable();
                    match uses.peek() {
                        None if pin.bits.iter().any(|&bit| Some(bit) == clock) => {
                            !instant.sensitive.contains(&pin.name)
                                && !instant.follows.values().flatten().any(|input| *input == pin.name)
                        }
                        None => true,
                        _ if pin.bits.iter().all(|bit| bit.is_constant()) => true,
                        _ => {
                            uses.all(|found| found.1 == Clocking::Rising)
                                && pin.bits.iter().all(|&bit| Some(bit) == clock)
                        }
                    }
                });
                let pins =
                    block.pins.iter().filter(|pin| pin.is_read && instant.sensitive.contains(&pin.name));
                (is_regular, pins.flat_map(|pin| &pin.bits).copied().collect::<Vec<_>>())
            }
        };
        match is_regular {
            true => atoms.keep_from_glitches(id, &sensitive),
            false => atoms.keep_with_clock(id),
        }
    }

    let mut numbers = FxHashMap::default();
    for (block, group) in flow.groups.iter_mut_enumerated().filter(|(_, group)| group.is_some()) {
        let next = numbers.len();
        *group = Some(*numbers.entry(atoms.sets.find(block.0)).or_insert(next));
    }
    (flow.group_count, flow.uncuttable) = (numbers.len(), atoms.reasons);
}

/// Whether `glue` uses the `clock` only for its rising edge, and has no other.
fn is_regular(netlist: &Netlist, glue: &Glue, clock: Option<Bit>) -> bool {
    let is_read = |bit: &Bit| glue.reads.binary_search(bit).is_ok();
    let is_clocked_well = glue.edges.is_empty() || clock.is_some_and(|clock| glue.edges.contains(&clock));
    is_clocked_well
        && !clock.as_ref().is_some_and(is_read)
        && glue.edges.iter().all(|edge| Some(*edge) == clock || is_read(edge))
        && !has_negedge(netlist, glue, clock)
}

fn has_negedge(netlist: &Netlist, glue: &Glue, clock: Option<Bit>) -> bool {
    let falls = |pair: &[Fragment]| match pair {
        [Fragment::Text(text), Fragment::Net(net)] if text.trim_end().ends_with("negedge") => {
            netlist.nets[*net].bits().any(|bit| Some(netlist.origin(bit)) == clock)
        }
        _ => false,
    };
    glue.texts.iter().any(|text| text.windows(2).any(falls))
}

/// An input of the design that leads straight to a block which takes it in as `clock` falls, and that block. A gated clock
/// falls before the inputs of the new design cycle have been taken.
fn input_at_falling_edge(
    netlist: &Netlist,
    flow: &Dataflow,
    wires: &Wires,
    insides: &Insides,
    clock: Bit,
) -> Option<String> {
    let glue_of = |bit: Bit| netlist.blocks[flow.driver(bit)?].glue();
    let is_inverse = |&bit: &Bit| matches!(glue_of(bit).and_then(|glue| glue.form), Some(Form::Inverse(input)) if input == clock);
    let is_derived = |&bit: &Bit| {
        glue_of(bit)
            .is_some_and(|glue| glue.is_combinational && !glue.has_latch && glue.reads.contains(&clock))
    };
    let falls = |id: BlockId, block: &Block| match block.glue() {
        Some(glue) => has_negedge(netlist, glue, Some(clock)) || glue.edges.iter().any(is_inverse),
        None => insides.clocks(id, &|_| false).iter().any(|(port, clocking)| {
            let mut bits = block.pins.iter().filter(|pin| pin.name == *port).flat_map(|pin| &pin.bits);
            bits.any(|bit| if *clocking == Clocking::Falling { *bit == clock } else { is_inverse(bit) })
        }),
    };
    let closes = |id: BlockId, block: &Block| match block.glue() {
        Some(glue) => {
            let opens =
                glue.reads.contains(&clock) && glue.closers.iter().all(|&bit| netlist.origin(bit) != clock);
            glue.has_latch && (opens || glue.reads.iter().any(is_derived))
        }
        None => {
            let instant = insides.instant(id);
            block.pins.iter().filter(|pin| instant.sensitive.contains(&pin.name)).any(|pin| {
                instant.opening.contains(&pin.name) && pin.bits.contains(&clock)
                    || pin.bits.iter().any(is_derived)
            })
        }
    };
    let mut blocks = netlist.blocks.iter_enumerated().skip(1).filter(|&(id, _)| flow.groups[id].is_some());
    blocks.find_map(|(id, block)| {
        let what = match falls(id, block) {
            true => "a register on the falling edge",
            false => closes(id, block).then_some("a latch that may be open while the clock is high")?,
        };
        let cone = wires.behind(wires.inputs[id].clone(), |_| true);
        let input = cone.into_iter().find(|&wire| wires.all[wire].driver == Netlist::PORTS)?;
        Some(format!("its input {} leads to {}, which has {what}", wires.name(netlist, input), block.name))
    })
}

impl Atoms<'_> {
    /// Keeps `block` with the driver of `wire`.
    fn join(&mut self, block: BlockId, wire: WireId, reason: &str) {
        let driver = self.wires.all[wire].driver;
        if self.sets.union(block.0, driver.0) {
            self.reasons.push(Uncuttable {
                between: [driver, block],
                net: self.wires.name(self.netlist, wire).to_owned(),
                location: self.netlist.blocks[block].location.clone(),
                reason: reason.to_owned(),
            });
        }
    }

    /// Glue that reads all the words of an array reads it by an address. A ROM is made again for each reader.
    fn keep_memories_whole(&mut self, block: BlockId, glue: &Glue) {
        let named = glue.texts.iter().flatten().filter_map(|fragment| match fragment {
            Fragment::Net(net) if self.netlist.nets[*net].unpacked > 0 => Some(*net),
            _ => None,
        });
        for net in BTreeSet::from_iter(named) {
            let mut bits = self.netlist.nets[net].bits();
            if bits.all(|bit| glue.reads.binary_search(&bit).is_ok()) {
                let words = self.netlist.nets[net].bits().filter_map(|bit| self.wires.of(bit));
                let words = words.filter(|&wire| !self.wires.is_of_table(self.netlist, wire));
                BTreeSet::from_iter(words).into_iter().for_each(|wire| self.join(block, wire, MEMORY));
            }
        }
    }

    /// One bit that comes straight from a register, or through logic that reads nothing else, cannot glitch.
    fn keep_from_glitches(&mut self, block: BlockId, sensitive: &[Bit]) {
        let wires = self.wires;
        let cone = wires.behind(sensitive.iter().filter_map(|&bit| wires.of(bit)).collect(), |_| true);
        let sources = cone.iter().filter(|&&wire| wires.follows(wire).is_empty());
        if sources.map(|&wire| wires.all[wire].bits.len()).sum::<usize>() > 1 {
            cone.into_iter().for_each(|wire| self.join(block, wire, GLITCH));
        }
    }

    /// What `block` gives may be a clock too, or be read on its edge. Such a reader is irregular itself.
    fn keep_with_clock(&mut self, block: BlockId) {
        let cone = self.wires.behind(self.wires.inputs[block].clone(), |_| true);
        cone.into_iter().for_each(|wire| self.join(block, wire, CLOCK));
    }
}
