//! The design's clock and reset ports. A name may suggest one, and its use settles it.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use kerf_constraints::Naming;
use kerf_verilog::Direction;
use rustc_hash::FxHashSet;

use super::wiring::{Reader, Wiring};
use super::{ClockId, Reset};
use crate::connectivity::{Clocking, Clocks};
use crate::convention::is_plain_reset;
use crate::handles::BlockId;
use crate::netlist::{Bit, Form, Netlist, Slot};

/// How many placement constraints are asked about a reset's level.
const MAX_WITNESSES: usize = 16;

impl Wiring<'_> {
    /// The inputs of one bit.
    fn single_inputs(&self) -> impl Iterator<Item = usize> {
        let ports = &self.netlist.blocks[Netlist::PORTS].pins;
        (0..ports.len())
            .filter(|&pin| ports[pin].direction == Direction::Output && ports[pin].bits.len() == 1)
    }

    /// `inputs`, from the one that the most pins use.
    fn by_use(&self, mut inputs: Vec<usize>) -> Vec<usize> {
        inputs.sort_by_cached_key(|&pin| Reverse(self.forward(self.port(pin)).len()));
        inputs
    }

    pub fn find_clock_ports(&mut self) {
        self.clocks = self.by_use(self.single_inputs().filter(|&pin| self.is_clock(pin)).collect());
    }

    /// The main reset is the one of the main clock's domain that the most pins use.
    pub fn find_reset_ports(&mut self) {
        let ports = &self.netlist.blocks[Netlist::PORTS].pins;
        let others = self.by_use(self.single_inputs().filter(|pin| !self.clocks.contains(pin)).collect());

        // The main reset empties the bridges, which a port such as `sum_rst` that clears one block must not do.
        let reached = |bit| {
            let pins = self.forward(bit).into_iter().filter_map(|reader| reader.slot);
            pins.map(|slot| slot.block).collect::<FxHashSet<_>>().len()
        };
        let main_clock = self.domains.clocks.iter().take(1).flat_map(|clock| &clock.bits);
        let clocked = main_clock.map(|&bit| reached(bit)).max().unwrap_or(0);
        let reaches_most = |pin| 2 * reached(self.port(pin)) > clocked;
        let named = |&pin: &usize| Some(Reset { pin, level: self.level_as_reset(self.port(pin))? });
        let mut resets: Vec<_> = others.iter().filter_map(named).collect();
        resets.sort_by_cached_key(|reset| self.clock_of_reset(self.port(reset.pin)) != ClockId::MAIN);
        let is_main = |reset: &Reset| is_plain_reset(&ports[reset.pin].name) || reaches_most(reset.pin);
        let mut main = resets.first().copied().filter(is_main);
        if main.is_none() {
            let mut unnamed =
                others.iter().copied().filter(|&pin| resets.iter().all(|reset| reset.pin != pin));
            main = unnamed.find_map(|pin| {
                let levels = if clocked > 1 && reaches_most(pin) {
                    self.levels_in_use(self.port(pin))
                } else {
                    Vec::new()
                };
                let resets_most = 2 * levels.len() > clocked.min(MAX_WITNESSES);
                Some(Reset { pin, level: agreed(levels).filter(|_| resets_most)? })
            });
            resets.splice(..0, main);
        }
        (self.resets, self.main_reset) = (resets, main);
    }

    /// The level at which `bit` resets, if it has the name of a reset and is not only data.
    pub fn level_as_reset(&self, bit: Bit) -> Option<bool> {
        let suggested = self.names(bit).find_map(|name| self.table.reset_level(name))?;
        let levels = self.levels_in_use(bit);
        (!levels.is_empty() || !self.is_only_data(bit)).then(|| agreed(levels).unwrap_or(suggested))
    }

    /// The name of the top's input `bit`, if it is one, then those of the pins that it is wired to.
    fn names(&self, bit: Bit) -> impl Iterator<Item = &str> {
        let ports = self.netlist.blocks[Netlist::PORTS].pins.iter();
        let own = ports.filter(move |pin| pin.direction == Direction::Output && pin.bits == [bit]);
        let inner = self.readers(bit).filter_map(|reader| Some(self.pin(reader.slot?)));
        own.chain(inner).map(|pin| pin.name.as_str())
    }

    pub fn clocks_of(&self, block: BlockId) -> &Clocks {
        self.clocked_by[block]
            .get_or_init(|| self.insides.clocks(block, &|port| self.table.is(Naming::Clock, port)))
    }

    /// The ways in which the pin of `slot` clocks registers.
    pub fn clockings(&self, slot: Slot) -> impl Iterator<Item = Clocking> {
        let name = &self.pin(slot).name;
        self.clocks_of(slot.block).iter().filter(move |(port, _)| port == name).map(|found| found.1)
    }

    /// Whether `reader` waits for an edge of `bit`, other than as an asynchronous reset.
    pub fn is_clocked_by(&self, reader: Reader, bit: Bit) -> bool {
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
            || self.names(bit).any(|name| self.table.is(Naming::Clock, name))
                && (is_unused() || self.forward(bit).into_iter().any(leads_to_clock))
    }

    /// Whether blocks read `bit`, and it can change none of their valids and readies, nor any other
    /// output of one bit.
    fn is_only_data(&self, bit: Bit) -> bool {
        let is_data = |reader: Reader| {
            let Some(slot) = reader.slot.filter(|slot| !self.is_ports(slot.block)) else { return false };
            let pins = &self.netlist.blocks[slot.block].pins;
            let mut bits =
                pins.iter().filter(|pin| pin.direction == Direction::Output && pin.width == 1).peekable();
            bits.peek().is_some()
                && !bits.any(|output| self.insides.depends(slot.block, &self.pin(slot).name, &output.name))
        };
        self.readers(bit).next().is_some() && self.readers(bit).all(is_data)
    }

    /// For each of some pins that take `bit` straight and use it as a reset, the level.
    fn levels_in_use(&self, bit: Bit) -> Vec<bool> {
        let slots = self.readers(bit).filter_map(|reader| reader.slot).take(MAX_WITNESSES);
        slots.filter_map(|slot| agreed(self.insides.reset_levels(slot.block, &self.pin(slot).name))).collect()
    }
}

/// The level, if there is just one.
fn agreed(levels: Vec<bool>) -> Option<bool> {
    let levels = BTreeSet::from_iter(levels);
    levels.first().copied().filter(|_| levels.len() == 1)
}
