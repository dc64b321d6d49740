//! Who drives and who reads each bit, with dead logic left out and clocks, resets and constants set apart.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use kerf_constraints::Naming;
use kerf_verilog::Direction;
use rustc_hash::FxHashSet;

use super::{Domains, Reset, Role};
use crate::connectivity::{Clocks, Insides};
use crate::convention::Table;
use crate::handles::{BlockId, PerBlock};
use crate::netlist::{Bit, Body, Form, Netlist, Pin, Slot};

/// Logic behind a reset is made again on each FPGA only if it settles within this many cycles, which the
/// bridges wait out.
const MAX_SETTLING: usize = 12;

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

/// Which clocks and resets every FPGA gets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sharing {
    /// One port for each, as under a gated clock.
    MainPorts,
    /// Every reset, but only the main clock and its double.
    MainClock,
    AllDomains,
}

pub(super) struct Wiring<'a> {
    pub netlist: &'a Netlist,
    pub insides: &'a Insides<'a>,
    pub table: &'a Table,
    pub roles: PerBlock<Role>,
    pub clocks: Vec<usize>,
    pub resets: Vec<Reset>,
    pub main_reset: Option<Reset>,
    pub domains: Domains,
    /// The bits of those, and the main reset.
    pub shared: FxHashSet<Bit>,
    /// Whether a handshake can only be on the main clock.
    pub has_one_domain: bool,
    /// The blocks of the processor system.
    pub system: BTreeSet<BlockId>,
    /// Each use of a bit, sorted.
    pub uses: Vec<(Bit, Reader)>,
    /// For each bit, its first place among those.
    first_use: Vec<u32>,
    /// Pairs of blocks that drive the same bit.
    pub contended: Vec<(Bit, BlockId, BlockId)>,
    /// Glue that feeds nothing but an `ap_idle`.
    is_status: PerBlock<bool>,
    /// The ports that clock its registers.
    pub clocked_by: PerBlock<OnceCell<Clocks>>,
    pub drivers: Vec<Option<u32>>,
}

impl<'a> Wiring<'a> {
    pub fn new(netlist: &'a Netlist, insides: &'a Insides, table: &'a Table, sharing: Sharing) -> Self {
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
            domains: Domains::default(),
            shared: FxHashSet::default(),
            has_one_domain: false,
            system: BTreeSet::new(),
            uses: Vec::new(),
            first_use: vec![u32::MAX; netlist.origins.len()],
            contended: Vec::new(),
            is_status: PerBlock::from(vec![false; netlist.blocks.len()]),
            clocked_by: PerBlock::from(vec![OnceCell::new(); netlist.blocks.len()]),
            drivers: vec![None; netlist.origins.len()],
        };
        wiring.find_drivers();
        wiring.find_uses();
        wiring.find_clock_ports();
        if sharing != Sharing::MainPorts {
            wiring.find_system();
            wiring.share_clocks(sharing);
        } else {
            wiring.share_main_port();
        }
        wiring.find_reset_ports();
        let clocks = wiring.domains.clocks.iter().flat_map(|clock| &clock.bits).copied();
        wiring.shared = clocks.chain(wiring.main_reset.map(|reset| wiring.port(reset.pin))).collect();
        wiring.find_remade();
        if sharing != Sharing::MainPorts {
            wiring.share_resets();
        }
        wiring.find_status();
        wiring
    }

    fn find_drivers(&mut self) {
        for (id, block) in self.netlist.blocks.iter_enumerated() {
            let outputs =
                block.pins.iter().filter(|pin| pin.direction != Direction::Input).flat_map(|pin| &pin.bits);
            for &bit in outputs.chain(block.glue().into_iter().flat_map(|glue| &glue.writes)) {
                let first = BlockId(*self.drivers[bit.index()].get_or_insert(id.0 as u32) as usize);
                if first != id {
                    self.contended.push((bit, first, id));
                }
            }
        }
    }

    /// Glue is live if a pin that is read depends on it.
    fn find_uses(&mut self) {
        for (block, owner) in self.netlist.blocks.iter_enumerated() {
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
        for (index, (bit, _)) in self.uses.iter().enumerate().rev() {
            self.first_use[bit.index()] = index as u32;
        }
    }

    /// Glue without feedback that reads only resets settles to the same constant on every FPGA.
    pub fn find_remade(&mut self) {
        self.roles.iter_mut().filter(|role| **role == Role::Remade).for_each(|role| *role = Role::Glue);
        let mut settling = PerBlock::from(vec![0; self.roles.len()]);
        let mut pending: Vec<_> = self.roles.keys().collect();
        while let Some(block) = pending.pop() {
            let Some(glue) = self.netlist.blocks[block].glue().filter(|_| self.roles[block] == Role::Glue)
            else {
                continue;
            };
            if glue.reads.iter().any(|&bit| self.domains.clock_of(bit).is_some())
                || glue.writes.iter().any(|bit| self.shared.contains(bit))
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
        let mut pending: Vec<_> = self.roles.keys().collect();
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

    pub fn port(&self, pin: usize) -> Bit {
        self.netlist.blocks[Netlist::PORTS].pins[pin].bits[0]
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
        self.drivers[bit.index()].map(|block| BlockId(block as usize))
    }

    /// Whether every FPGA can have `bit` without a link.
    pub fn is_free(&self, bit: Bit) -> bool {
        self.shared.contains(&bit) || self.driver(bit).is_none_or(|driver| self.roles[driver] == Role::Remade)
    }

    pub fn readers(&self, bit: Bit) -> impl Iterator<Item = Reader> {
        let from_first = self.uses.iter().skip(self.first_use[bit.index()] as usize);
        from_first.take_while(move |&&(used, _)| used == bit).map(|&(_, reader)| reader)
    }

    /// Whether `reader` takes a bit only to work out an `ap_idle`.
    pub fn is_status(&self, reader: Reader) -> bool {
        reader.slot.map_or(self.is_status[reader.block], |slot| self.is_idle(self.pin(slot)))
    }
}
