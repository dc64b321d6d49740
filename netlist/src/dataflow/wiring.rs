//! Who drives and who reads each bit, with dead logic left out and clocks, resets and constants set apart.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashSet};

use kerf_constraints::Naming;

use super::convention::{Table, is_plain_reset};
use super::{Reset, Role, Slot};
use crate::netlist::{Bit, BlockId, Body, Direction, Form, Netlist, Pin};
use crate::source::insides::Insides;

/// Logic behind a reset is made again on each FPGA only if it settles within this many cycles, which the
/// bridges wait out.
const MAX_SETTLING: usize = 12;

/// How many blocks are asked about a reset's level.
const MAX_WITNESSES: usize = 16;

/// A use of a bit: by one pin of an instance or of the ports, or by glue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Reader {
    pub block: BlockId,
    pub slot: Option<Slot>,
}

impl From<Slot> for Reader {
    fn from(slot: Slot) -> Self {
        Self { block: slot.block, slot: Some(slot) }
    }
}

pub(super) struct Wiring<'a> {
    pub netlist: &'a Netlist,
    pub insides: &'a Insides<'a>,
    pub table: &'a Table,
    pub roles: Vec<Role>,
    pub clocks: Vec<usize>,
    pub resets: Vec<Reset>,
    pub main_reset: Option<Reset>,
    /// Each use of a bit, sorted.
    pub uses: Vec<(Bit, Reader)>,
    /// Pairs of blocks that drive the same bit.
    pub contended: Vec<(Bit, BlockId, BlockId)>,
    /// Glue that feeds nothing but an `ap_idle`.
    is_status: Vec<bool>,
    on_main_clock: Vec<OnceCell<bool>>,
    pub drivers: Vec<Option<u32>>,
}

impl<'a> Wiring<'a> {
    pub fn new(netlist: &'a Netlist, insides: &'a Insides, table: &'a Table) -> Self {
        let role = |body: &Body| match body {
            Body::Ports => Role::Ports,
            Body::Instance(_) => Role::Block,
            Body::Glue(_) => Role::Dead,
        };
        let mut wiring = Self {
            netlist,
            insides,
            table,
            roles: netlist.blocks.iter().map(|block| role(&block.body)).collect(),
            clocks: Vec::new(),
            resets: Vec::new(),
            main_reset: None,
            uses: Vec::new(),
            contended: Vec::new(),
            is_status: vec![false; netlist.blocks.len()],
            on_main_clock: vec![OnceCell::new(); netlist.blocks.len()],
            drivers: vec![None; netlist.origins.len()],
        };
        wiring.find_drivers();
        wiring.find_uses();
        wiring.find_clocks_and_resets();
        wiring.find_remade();
        wiring.find_status();
        wiring
    }

    fn find_drivers(&mut self) {
        for (id, block) in self.netlist.blocks.iter().enumerate() {
            let outputs =
                block.pins.iter().filter(|pin| pin.direction != Direction::Input).flat_map(|pin| &pin.bits);
            for &bit in outputs.chain(block.glue().into_iter().flat_map(|glue| &glue.writes)) {
                let first = *self.drivers[bit.index()].get_or_insert(id as u32) as usize;
                if first != id {
                    self.contended.push((bit, first, id));
                }
            }
        }
    }

    /// Glue is live if a pin that is read depends on it.
    fn find_uses(&mut self) {
        for (block, owner) in self.netlist.blocks.iter().enumerate() {
            for (pin, Pin { bits, .. }) in owner
                .pins
                .iter()
                .enumerate()
                .filter(|(_, pin)| pin.is_read && pin.direction != Direction::Output)
            {
                self.uses.extend(
                    bits.iter().enumerate().map(|(index, &bit)| (bit, Slot { block, pin, index }.into())),
                );
            }
        }
        let contenders = self.contended.iter().flat_map(|&(_, a, b)| [a, b]);
        let mut pending: Vec<_> =
            self.uses.iter().filter_map(|&(bit, _)| self.driver(bit)).chain(contenders).collect();
        while let Some(block) = pending.pop() {
            if self.roles[block] == Role::Dead {
                self.roles[block] = Role::Glue;
                for bit in self.glue_inputs(block) {
                    self.uses.push((bit, Reader { block, slot: None }));
                    pending.extend(self.driver(bit));
                }
            }
        }
        self.uses.retain(|(bit, _)| !bit.is_constant());
        self.uses.sort_unstable();
        self.uses.dedup();
    }

    /// The first of each is the one that the most pins use. Only that one is made again on each FPGA.
    fn find_clocks_and_resets(&mut self) {
        let ports = &self.netlist.blocks[Netlist::PORTS].pins;
        let mut inputs: Vec<_> = (0..ports.len())
            .filter(|&pin| ports[pin].direction == Direction::Output && ports[pin].bits.len() == 1)
            .collect();
        inputs.sort_by_cached_key(|&pin| std::cmp::Reverse(self.forward(ports[pin].bits[0]).len()));
        for pin in inputs {
            let inner = self.readers(ports[pin].bits[0]).filter_map(|reader| Some(self.pin(reader.slot?)));
            let names: Vec<_> = [&ports[pin]].into_iter().chain(inner).map(|pin| pin.name.as_str()).collect();
            if let Some(level) = names.iter().copied().find_map(|name| self.table.reset_level(name)) {
                let level = self.level_in_use(ports[pin].bits[0]).unwrap_or(level);
                self.resets.push(Reset { pin, level });
            } else if names.into_iter().any(|name| self.table.is(Naming::Clock, name)) {
                self.clocks.push(pin);
            }
        }
        // The main reset empties the bridges, which a port such as `sum_rst` that clears one block must not do.
        let reached = |bit| {
            self.forward(bit)
                .into_iter()
                .filter_map(|reader| Some(reader.slot?.block))
                .collect::<HashSet<_>>()
                .len()
        };
        let clocked = self.clock().map_or(0, reached);
        let is_main = |reset: &Reset| {
            is_plain_reset(&ports[reset.pin].name) || 2 * reached(self.port(reset.pin)) > clocked
        };
        self.main_reset = self.resets.first().copied().filter(is_main);
    }

    /// The level at which the blocks that take `reset` straight from its port act on it, if they all agree.
    fn level_in_use(&self, reset: Bit) -> Option<bool> {
        let slots = self.readers(reset).filter_map(|reader| reader.slot).take(MAX_WITNESSES);
        let levels: BTreeSet<_> =
            slots.flat_map(|slot| self.insides.reset_levels(slot.block, &self.pin(slot).name)).collect();
        levels.first().copied().filter(|_| levels.len() == 1)
    }

    /// Glue without feedback that reads only the reset settles to the same constant on every FPGA.
    fn find_remade(&mut self) {
        let mut settling = vec![0; self.roles.len()];
        let mut pending: Vec<_> = (0..self.roles.len()).collect();
        while let Some(block) = pending.pop() {
            let Some(glue) = self.netlist.blocks[block].glue().filter(|_| self.roles[block] == Role::Glue)
            else {
                continue;
            };
            if glue.reads.iter().any(|&bit| Some(bit) == self.clock())
                || !self.glue_inputs(block).all(|bit| self.is_free(bit))
            {
                continue;
            }
            let before = self
                .glue_inputs(block)
                .filter_map(|bit| self.driver(bit))
                .map(|driver| settling[driver])
                .max();
            settling[block] =
                before.unwrap_or(0) + if glue.edges.is_empty() { 0 } else { glue.stages.max(1) };
            if settling[block] <= MAX_SETTLING {
                self.roles[block] = Role::Remade;
                pending
                    .extend(glue.writes.iter().flat_map(|&bit| self.readers(bit)).map(|reader| reader.block));
            }
        }
    }

    fn find_status(&mut self) {
        let mut pending: Vec<_> = (0..self.roles.len()).collect();
        while let Some(block) = pending.pop() {
            let Some(glue) = self.netlist.blocks[block].glue().filter(|_| self.roles[block] == Role::Glue)
            else {
                continue;
            };
            let feeds_status = |&bit: &Bit| self.readers(bit).all(|reader| self.is_status(reader));
            if !self.is_status[block] && glue.writes.iter().all(feeds_status) {
                self.is_status[block] = true;
                pending.extend(self.glue_inputs(block).filter_map(|bit| self.driver(bit)));
            }
        }
    }

    pub fn glue_inputs(&self, block: BlockId) -> impl Iterator<Item = Bit> + use<'a> {
        self.netlist.blocks[block]
            .glue()
            .into_iter()
            .flat_map(|glue| glue.reads.iter().chain(&glue.edges))
            .copied()
    }

    pub fn pin(&self, slot: Slot) -> &'a Pin {
        &self.netlist.blocks[slot.block].pins[slot.pin]
    }

    /// The bit on `slot`, if anything is connected to it.
    pub fn bit(&self, slot: Slot) -> Option<Bit> {
        self.pin(slot).bits.get(slot.index).copied()
    }

    /// The bit on an input, if its block reads it and it is not [free](Self::is_free).
    pub fn carried(&self, slot: Slot) -> Option<Bit> {
        self.bit(slot).filter(|&bit| self.pin(slot).is_read && !self.is_free(bit))
    }

    fn port(&self, pin: usize) -> Bit {
        self.netlist.blocks[Netlist::PORTS].pins[pin].bits[0]
    }

    pub fn clock(&self) -> Option<Bit> {
        self.clocks.first().map(|&pin| self.port(pin))
    }

    /// Whether `block` runs on the rising edge of the main clock, and on no other.
    pub fn is_on_main_clock(&self, block: BlockId) -> bool {
        *self.on_main_clock[block].get_or_init(|| self.has_only_main_clock(block))
    }

    fn has_only_main_clock(&self, block: BlockId) -> bool {
        let pins = self.netlist.blocks[block]
            .pins
            .iter()
            .filter(|pin| pin.is_read && pin.width == 1 && self.table.is(Naming::Clock, &pin.name));
        let mut clocked = pins.filter(|pin| !pin.bits.iter().all(|bit| bit.is_constant())).peekable();
        let is_main = |pin: &Pin| {
            pin.bits.iter().all(|&bit| Some(bit) == self.clock())
                && !self.insides.uses_falling_edge(block, &pin.name)
        };
        self.is_ports(block) || (self.clocks.len() == 1 || clocked.peek().is_some()) && clocked.all(is_main)
    }

    pub fn is_ports(&self, block: BlockId) -> bool {
        self.roles[block] == Role::Ports
    }

    pub fn is_idle(&self, pin: &Pin) -> bool {
        pin.width == 1 && self.table.is(Naming::Idle, &pin.name)
    }

    /// Whether anything reads the output on `slot`.
    pub fn is_heard(&self, slot: Slot) -> bool {
        self.bit(slot).is_some_and(|bit| self.readers(bit).next().is_some())
    }

    /// The bit that glue inverts to make `bit`.
    pub fn inverse_of(&self, bit: Bit) -> Option<Bit> {
        match self.netlist.blocks[self.driver(bit)?].glue()?.form? {
            Form::Inverse(input) => Some(input),
            _ => None,
        }
    }

    pub fn driver(&self, bit: Bit) -> Option<BlockId> {
        self.drivers[bit.index()].map(|block| block as usize)
    }

    /// Whether every FPGA can have `bit` without a link.
    pub fn is_free(&self, bit: Bit) -> bool {
        Some(bit) == self.clock()
            || self.main_reset.is_some_and(|reset| bit == self.port(reset.pin))
            || self.driver(bit).is_none_or(|driver| self.roles[driver] == Role::Remade)
    }

    pub fn readers(&self, bit: Bit) -> impl Iterator<Item = Reader> {
        let first = self.uses.partition_point(|&(used, _)| used < bit);
        self.uses[first..].iter().take_while(move |&&(used, _)| used == bit).map(|&(_, reader)| reader)
    }

    /// Whether `reader` takes a bit only to work out an `ap_idle`.
    pub fn is_status(&self, reader: Reader) -> bool {
        reader.slot.map_or(self.is_status[reader.block], |slot| self.is_idle(self.pin(slot)))
    }
}
