//! The design's clocks and resets. A name may suggest one, and its use settles it.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use kerf_constraints::Naming;
use kerf_verilog::Direction;
use rustc_hash::FxHashSet;

use super::Reset;
use super::wiring::{Reader, Wiring};
use crate::connectivity::{Clocking, Clocks};
use crate::convention::is_plain_reset;
use crate::handles::BlockId;
use crate::netlist::{Bit, Form, Netlist, Slot};

/// How many placement constraints are asked about a reset's level.
const MAX_WITNESSES: usize = 16;

impl Wiring<'_> {
    /// The first of each is the one that the most pins use. Only that one is made again on each FPGA.
    pub fn find_clocks_and_resets(&mut self) {
        let ports = &self.netlist.blocks[Netlist::PORTS].pins;
        let mut inputs: Vec<_> = (0..ports.len())
            .filter(|&pin| ports[pin].direction == Direction::Output && ports[pin].bits.len() == 1)
            .collect();
        inputs.sort_by_cached_key(|&pin| Reverse(self.forward(self.port(pin)).len()));
        let (clocks, others): (Vec<_>, Vec<_>) = inputs.into_iter().partition(|&pin| self.is_clock(pin));
        self.clocks = clocks;

        // The main reset empties the bridges, which a port such as `sum_rst` that clears one block must not do.
        let reached = |bit| {
            let pins = self.forward(bit).into_iter().filter_map(|reader| reader.slot);
            pins.map(|slot| slot.block).collect::<FxHashSet<_>>().len()
        };
        let clocked = self.clock().map_or(0, reached);
        let reaches_most = |pin| 2 * reached(self.port(pin)) > clocked;
        let named = |&pin: &usize| {
            let suggested = self.names(pin).find_map(|name| self.table.reset_level(name))?;
            let levels = self.levels_in_use(pin);
            (!levels.is_empty() || !self.is_only_data(pin))
                .then(|| Reset { pin, level: agreed(levels).unwrap_or(suggested) })
        };
        let mut resets: Vec<_> = others.iter().filter_map(named).collect();
        let is_main = |reset: &Reset| is_plain_reset(&ports[reset.pin].name) || reaches_most(reset.pin);
        let mut main = resets.first().copied().filter(is_main);
        if main.is_none() {
            let mut unnamed =
                others.iter().copied().filter(|&pin| resets.iter().all(|reset| reset.pin != pin));
            main = unnamed.find_map(|pin| {
                let levels =
                    if clocked > 1 && reaches_most(pin) { self.levels_in_use(pin) } else { Vec::new() };
                let resets_most = 2 * levels.len() > clocked.min(MAX_WITNESSES);
                Some(Reset { pin, level: agreed(levels).filter(|_| resets_most)? })
            });
            resets.splice(..0, main);
        }
        (self.resets, self.main_reset) = (resets, main);
    }

    /// The name of the top's input `pin`, then those of the pins that it is wired to.
    fn names(&self, pin: usize) -> impl Iterator<Item = &str> {
        let inner = self.readers(self.port(pin)).filter_map(|reader| Some(self.pin(reader.slot?)));
        [&self.netlist.blocks[Netlist::PORTS].pins[pin]].into_iter().chain(inner).map(|pin| pin.name.as_str())
    }

    fn clocks_of(&self, block: BlockId) -> &Clocks {
        self.clocked_by[block]
            .get_or_init(|| self.insides.clocks(block, &|port| self.table.is(Naming::Clock, port)))
    }

    /// The ways in which the pin of `slot` clocks registers.
    pub fn clockings(&self, slot: Slot) -> impl Iterator<Item = Clocking> {
        let name = &self.pin(slot).name;
        self.clocks_of(slot.block).iter().filter(move |(port, _)| port == name).map(|found| found.1)
    }

    /// Whether `reader` waits for an edge of `bit`, other than as an asynchronous reset.
    fn is_clocked_by(&self, reader: Reader, bit: Bit) -> bool {
        match (reader.slot, self.netlist.blocks[reader.block].glue()) {
            (Some(slot), _) => self.clockings(slot).any(|clocking| clocking != Clocking::Derived),
            (None, Some(glue)) if matches!(glue.form, Some(Form::Inverse(_))) => {
                let inverse = glue.writes[0];
                let mut readers = self.readers(inverse).filter(|reader| reader.slot.is_some());
                readers.any(|reader| self.is_clocked_by(reader, inverse))
            }
            (None, glue) => glue.is_some_and(|glue| glue.edges.contains(&bit) && !glue.reads.contains(&bit)),
        }
    }

    /// Of the inputs of a clock's gate, only the name tells which is the clock.
    fn is_clock(&self, pin: usize) -> bool {
        let bit = self.port(pin);
        let leads_to_clock = |reader: Reader| match reader.slot {
            Some(slot) => self.clockings(slot).next().is_some(),
            None => {
                let writes =
                    self.netlist.blocks[reader.block].glue().into_iter().flat_map(|glue| &glue.writes);
                writes.copied().any(|made| self.readers(made).any(|next| self.is_clocked_by(next, made)))
            }
        };
        let is_unused = || self.readers(bit).all(|reader| self.is_ports(reader.block));
        self.readers(bit).any(|reader| self.is_clocked_by(reader, bit))
            || self.names(pin).any(|name| self.table.is(Naming::Clock, name))
                && (is_unused() || self.forward(bit).into_iter().any(leads_to_clock))
    }

    /// Whether blocks read the top's input `pin`, and it can change none of their valids and readies, nor any other
    /// output of one bit.
    fn is_only_data(&self, pin: usize) -> bool {
        let is_data = |reader: Reader| {
            let Some(slot) = reader.slot.filter(|slot| !self.is_ports(slot.block)) else { return false };
            let pins = &self.netlist.blocks[slot.block].pins;
            let mut bits =
                pins.iter().filter(|pin| pin.direction == Direction::Output && pin.width == 1).peekable();
            bits.peek().is_some()
                && !bits.any(|output| self.insides.depends(slot.block, &self.pin(slot).name, &output.name))
        };
        self.readers(self.port(pin)).next().is_some() && self.readers(self.port(pin)).all(is_data)
    }

    /// For each of some pins that take the top's input `pin` straight and use it as a reset, the level.
    fn levels_in_use(&self, pin: usize) -> Vec<bool> {
        let slots = self.readers(self.port(pin)).filter_map(|reader| reader.slot).take(MAX_WITNESSES);
        slots.filter_map(|slot| agreed(self.insides.reset_levels(slot.block, &self.pin(slot).name))).collect()
    }

    /// Whether `block` runs on the rising edge of the main clock, and on no other.
    pub fn is_on_main_clock(&self, block: BlockId) -> bool {
        let pins = &self.netlist.blocks[block].pins;
        let mut clocks = self
            .clocks_of(block)
            .iter()
            .filter_map(|(port, clocking)| {
                let pin = pins.iter().find(|pin| pin.name == *port)?;
                pin.bits.iter().any(|bit| !bit.is_constant()).then_some((pin, *clocking))
            })
            .peekable();
        // A block without registers may stand in any clock's domain.
        self.is_ports(block)
            || (self.clocks.len() == 1 || clocks.peek().is_some())
                && clocks.all(|(pin, clocking)| {
                    clocking == Clocking::Rising && pin.bits.iter().all(|&bit| Some(bit) == self.clock())
                })
    }
}

/// The level, if there is just one.
fn agreed(levels: Vec<bool>) -> Option<bool> {
    let levels = BTreeSet::from_iter(levels);
    levels.first().copied().filter(|_| levels.len() == 1)
}
