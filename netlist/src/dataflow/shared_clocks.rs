//! Finds the clocks that every FPGA can have: ports, their copies behind buffers, and those that the design makes.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use indexmap::IndexMap;
use kerf_verilog::Direction;
use rustc_hash::FxHashSet;

use super::domains::{ClockId, SharedClock};
use super::makers::Makers;
use super::wiring::{Sharing, Wiring};
use crate::connectivity::Clocking;
use crate::handles::BlockId;
use crate::netlist::{Bit, Netlist};

/// A longer chain of buffers is a ring.
const MAX_BUFFERS: usize = 1024;

/// Whether `name` is that of a clock at twice the rate of another.
pub(super) fn is_named_double(name: &str) -> bool {
    let name = name.to_ascii_lowercase().replace('_', "");
    ["clk2x", "clock2x", "clkx2"].iter().any(|ending| name.ends_with(ending))
}

impl Wiring<'_> {
    /// Shares only the port that the most pins use.
    pub fn share_main_port(&mut self) {
        let first = self.clocks.first().map(|&pin| self.shared_clock(vec![self.port(pin)]));
        self.domains.clocks = Vec::from_iter(first);
        self.has_one_domain = self.clocks.len() == 1;
    }

    /// Shares every clock that no word of the design can stop.
    pub fn share_clocks(&mut self, sharing: Sharing) {
        let mut copies: IndexMap<_, _> =
            self.clocks.iter().map(|&pin| (self.port(pin), vec![self.port(pin)])).collect();
        for &(bit, reader) in &self.uses {
            let is_single = reader.slot.is_none_or(|slot| self.pin(slot).width == 1);
            if is_single && self.driver(bit).is_some() && self.is_clocked_by(reader, bit) {
                let root = self.way_to_root(bit).last().unwrap_or(bit);
                let bits = copies.entry(root).or_insert_with(|| vec![root]);
                for copy in self.way_to_root(bit) {
                    if !bits.contains(&copy) {
                        bits.push(copy);
                    }
                }
            }
        }
        let mut clocks: Vec<_> = copies.into_values().map(|bits| self.shared_clock(bits)).collect();
        clocks.retain(|clock| clock.port.is_some() || self.is_made_freely(clock.bits[0]));
        clocks.sort_by_cached_key(|clock| (self.is_named_double(clock), Reverse(self.clocked(clock).len())));
        if let Some(main) = clocks.first().map(|main| self.clocked(main)) {
            let is_double =
                |clock: &SharedClock| self.is_named_double(clock) && !self.clocked(clock).is_disjoint(&main);
            if let Some(double) = clocks.iter().skip(1).position(is_double) {
                clocks[double + 1].is_double = true;
            }
        }
        self.has_one_domain = self.is_one_domain(&clocks);
        if sharing == Sharing::MainClock {
            let main = clocks.first().map(|main| main.tap);
            clocks.retain(|clock| clock.is_double || Some(clock.tap) == main);
        }
        // A port that only a buffer reads may have no name that tells it for a clock.
        let ports: Vec<_> = clocks.iter().filter_map(|clock| clock.port).collect();
        self.clocks.retain(|pin| !ports.contains(pin));
        self.clocks.splice(..0, ports);
        self.domains.clocks = clocks;
    }

    /// The bit of which an instance gives out `bit` as a plain copy.
    pub fn before_buffer(&self, bit: Bit) -> Option<Bit> {
        let block = self.driver(bit)?;
        let pins = &self.netlist.blocks[block].pins;
        let output = pins.iter().find(|pin| pin.direction == Direction::Output && pin.bits == [bit])?;
        let input = self.insides.copied_input(block, &output.name)?;
        pins.iter().find(|pin| pin.name == input && pin.width == 1)?.bits.first().copied()
    }

    /// `bit`, and each bit that it is a copy of.
    fn way_to_root(&self, bit: Bit) -> impl Iterator<Item = Bit> {
        std::iter::successors(Some(bit), |&bit| self.before_buffer(bit)).take(MAX_BUFFERS)
    }

    /// Whether a block drives `bit` that is a buffer and nothing more.
    pub fn is_behind_buffer(&self, bit: Bit) -> bool {
        self.driver(bit).is_some_and(|block| self.netlist.blocks[block].pins.len() == 2)
    }

    fn shared_clock(&self, bits: Vec<Bit>) -> SharedClock {
        let (root, pins) = (bits[0], &self.netlist.blocks[Netlist::PORTS].pins);
        // A block that passes the clock on beside its work may leave the host.
        let stays =
            |&bit: &Bit| self.way_to_root(bit).all(|copy| copy == root || self.is_behind_buffer(copy));
        let tap = bits.iter().copied().filter(stays).min_by_key(|&bit| Reverse(self.readers(bit).count()));
        SharedClock {
            name: self.path_of(root),
            tap: tap.unwrap_or(root),
            port: pins.iter().position(|pin| pin.direction == Direction::Output && pin.bits == [root]),
            is_double: false,
            bits,
        }
    }

    /// An inverse is no clock of its own: it is the falling edge of another. A plain input may be an oscillator only at
    /// a vendor's core, and is an enable elsewhere.
    fn is_made_freely(&self, root: Bit) -> bool {
        let is_free = |makers: Makers| {
            let is_enable = |&cause: &Bit| {
                self.driver(cause).is_some_and(|driver| self.is_ports(driver))
                    && self.level_as_reset(cause).is_none()
                    && self.readers(cause).any(|reader| {
                        makers.blocks.contains(&reader.block) && !self.insides.is_vendors(reader.block)
                    })
            };
            !makers.causes.iter().any(is_enable)
        };
        self.driver(root).is_some_and(|maker| !self.is_ports(maker))
            && self.inverse_of(root).is_none()
            && self.makers(root).is_some_and(is_free)
    }

    fn is_named_double(&self, clock: &SharedClock) -> bool {
        let pins = clock.bits.iter().flat_map(|&bit| self.readers(bit)).filter_map(|reader| reader.slot);
        let mut names = pins.map(|slot| &self.pin(slot).name).peekable();
        is_named_double(&clock.name) || names.peek().is_some() && names.all(|name| is_named_double(name))
    }

    /// The blocks and the glue that run on `clock`.
    pub fn clocked(&self, clock: &SharedClock) -> FxHashSet<BlockId> {
        let uses = clock.bits.iter().flat_map(|&bit| self.readers(bit).map(move |reader| (bit, reader)));
        uses.filter(|&(bit, reader)| self.is_clocked_by(reader, bit))
            .map(|(_, reader)| reader.block)
            .collect()
    }

    /// Whether all that runs on other `clocks` than the first only makes clocks, or runs on the first and its double.
    fn is_one_domain(&self, clocks: &[SharedClock]) -> bool {
        let Some((main, others)) = clocks.split_first() else { return false };
        let makers = clocks.iter().filter_map(|clock| self.makers(clock.bits[0]));
        let makers: FxHashSet<_> = makers.flat_map(|makers| makers.blocks).collect();
        let main = self.clocked(main);
        others.iter().all(|clock| {
            let is_idle = |block: &BlockId| makers.contains(block) || clock.is_double && main.contains(block);
            self.clocked(clock).iter().all(is_idle)
        })
    }

    /// The clock on each pin of `block` that clocks a register. None if any is not the rising edge of a shared clock.
    pub fn clock_pins(&self, block: BlockId) -> Option<Vec<(&str, ClockId)>> {
        let (pins, mut found) = (&self.netlist.blocks[block].pins, Vec::new());
        let makes_clock = self.made_by(block).next().is_some();
        for (port, clocking) in self.clocks_of(block).iter() {
            let Some(pin) = pins.iter().find(|pin| pin.name == *port) else { continue };
            for &bit in pin.bits.iter().filter(|bit| !bit.is_constant()) {
                match self.domains.clock_of(bit).filter(|_| *clocking == Clocking::Rising) {
                    Some(clock) => found.push((pin.name.as_str(), clock)),
                    None if makes_clock => {}
                    None => return None,
                }
            }
        }
        Some(found)
    }

    /// The clocks that start in `block`.
    pub fn made_by(&self, block: BlockId) -> impl Iterator<Item = ClockId> {
        let is_made =
            move |clock: &SharedClock| clock.port.is_none() && self.driver(clock.bits[0]) == Some(block);
        self.domains.clock_ids().filter(move |&id| is_made(&self.domains[id]))
    }

    /// The one clock that `block` runs on. Beside the main clock, its double does not count.
    pub fn only_clock(&self, block: BlockId) -> Option<ClockId> {
        let mut clocks: BTreeSet<_> = self.clock_pins(block)?.into_iter().map(|pin| pin.1).collect();
        clocks.extend(self.made_by(block));
        if clocks.contains(&ClockId::MAIN) {
            clocks.retain(|&clock| !self.domains[clock].is_double);
        }
        clocks.first().copied().filter(|_| clocks.len() == 1)
    }

    /// Whether `block` runs on the rising edge of the main clock, and on no other but its double.
    pub fn is_on_main_clock(&self, block: BlockId) -> bool {
        // A block without registers may stand in any clock's domain.
        self.is_ports(block)
            || self.only_clock(block) == Some(ClockId::MAIN)
            || self.has_one_domain && self.clock_pins(block).is_some_and(|pins| pins.is_empty())
    }
}
