//! The nets of one FPGA's top-level: which exist there, what they are called, and how to write a run of bits.

use std::collections::{BTreeSet, HashMap, HashSet};

use kerf_netlist::{Bit, BlockId, Fragment, NetId, Netlist, Pin, Role, Slot};

use crate::system::System;

/// What a pin is connected to in place of its net.
#[derive(Clone)]
pub(super) enum Rewired {
    /// Any one-bit expression.
    Wire(String),
    /// One bit of a vector.
    Bit(String, usize),
}

pub(super) struct Signals<'a> {
    pub system: &'a System<'a>,
    pub netlist: &'a Netlist,
    pub fpga: usize,
    /// The nets that have been mentioned.
    pub used: BTreeSet<NetId>,
    /// Ports whose net is not the port itself, and the name that it has instead.
    pub renamed: HashMap<NetId, String>,
    pub rewired: HashMap<Slot, Rewired>,
    /// Whole pins, by block and index, that are connected to this in place of their nets.
    pub taken: HashMap<(BlockId, usize), String>,
    /// Ping-pong buffers of other FPGAs that have a twin here.
    pub twins: Vec<BlockId>,
    /// The glue that is made again here.
    pub remade: BTreeSet<BlockId>,
    /// Bits whose driver is elsewhere, and that a bridge or the FPGA's own clock or reset drives here.
    pub supplied: HashSet<Bit>,
    /// Bits that are read here and that nothing here drives. Recognition should leave none.
    pub stranded: BTreeSet<Bit>,
}

impl<'a> Signals<'a> {
    pub fn new(system: &'a System<'a>, fpga: usize) -> Self {
        Self {
            system,
            netlist: &system.design.netlist,
            fpga,
            used: BTreeSet::new(),
            renamed: HashMap::new(),
            rewired: HashMap::new(),
            taken: HashMap::new(),
            twins: Vec::new(),
            remade: BTreeSet::new(),
            supplied: HashSet::new(),
            stranded: BTreeSet::new(),
        }
    }

    pub fn name(&mut self, net: NetId) -> &str {
        self.used.insert(net);
        self.renamed.get(&net).unwrap_or(&self.netlist.nets[net].identifier)
    }

    /// The bit that `slot` has in the design.
    pub fn bit(&self, slot: Slot) -> Bit {
        self.netlist.blocks[slot.block].pins[slot.pin].bits.get(slot.index).copied().unwrap_or(Bit::ZERO)
    }

    /// The design's ports that are on this FPGA, each with its index.
    pub fn ports(&self) -> Vec<(usize, &'a Pin)> {
        let here = self
            .netlist
            .port_blocks
            .iter()
            .enumerate()
            .filter(|&(pin, _)| self.system.port_fpga(pin) == self.fpga);
        here.map(|(pin, &block)| (pin, &self.netlist.blocks[block].pins[pin])).collect()
    }

    pub fn is_here(&self, bit: Bit) -> bool {
        let System { design, plan, .. } = self.system;
        let is_placed =
            |driver| self.remade.contains(&driver) || plan.fpga_of(design, driver) == Some(self.fpga);
        self.supplied.contains(&bit) || design.dataflow.driver(bit).is_none_or(is_placed)
    }

    /// Notes that `bits` are read here, which brings in the glue that can be made again.
    pub fn require(&mut self, bits: &[Bit]) {
        let flow = &self.system.design.dataflow;
        let mut pending = bits.to_vec();
        while let Some(bit) = pending.pop() {
            match flow.driver(bit).filter(|_| !self.is_here(bit)) {
                Some(driver) if flow.roles[driver] == Role::Remade => {
                    self.remade.insert(driver);
                    pending.extend(
                        self.netlist.blocks[driver]
                            .glue()
                            .into_iter()
                            .flat_map(|glue| glue.reads.iter().chain(&glue.edges)),
                    );
                }
                Some(_) => drop(self.stranded.insert(bit)),
                None => {}
            }
        }
    }

    /// An expression for `bits`, which are needed here.
    pub fn read(&mut self, bits: &[Bit]) -> String {
        self.require(bits);
        self.expression(bits)
    }

    /// An expression for `bits`, with 0 for each that is not here.
    pub fn read_if_here(&mut self, bits: &[Bit]) -> String {
        self.expression(&self.here_or_zero(bits))
    }

    fn here_or_zero(&self, bits: &[Bit]) -> Vec<Bit> {
        bits.iter().map(|&bit| if self.is_here(bit) { bit } else { Bit::ZERO }).collect()
    }

    /// The line that drives `bits` here with `value`, on behalf of a block that cannot.
    pub fn supply(&mut self, bits: &[Bit], value: &str) -> String {
        self.supplied.extend(bits);
        format!("    assign {} = {value};", self.expression(bits))
    }

    /// An expression for `bits`, least significant first. With none it is one bit of 0, as pipes expect.
    pub fn expression(&mut self, bits: &[Bit]) -> String {
        concatenate(self.parts(bits))
    }

    fn parts(&mut self, mut bits: &[Bit]) -> Vec<String> {
        let mut parts = Vec::new();
        while let Some(&first) = bits.first() {
            let (text, length) = match self.netlist.net_of(first) {
                Some(net) => {
                    let (selection, length) = self.netlist.nets[net].select(bits);
                    (format!("{}{selection}", self.name(net)), length)
                }
                None => {
                    let run = bits.iter().take(64).take_while(|bit| bit.is_constant());
                    let (value, length) = run.fold((0u64, 0), |(value, at), &bit| {
                        (value | u64::from(bit == Bit::ONE) << at, at + 1)
                    });
                    (format!("{length}'{}{value:x}", if length == 1 { 'b' } else { 'h' }), length)
                }
            };
            parts.push(text);
            bits = &bits[length..];
        }
        parts
    }

    /// What pin `pin` of instance `block` is connected to.
    pub fn connection(&mut self, block: BlockId, pin: usize) -> String {
        if let Some(wire) = self.taken.get(&(block, pin)) {
            return wire.clone();
        }
        let found = &self.netlist.blocks[block].pins[pin];
        let rewired: Vec<_> = (0..found.bits.len())
            .map(|index| self.rewired.get(&Slot { block, pin, index }).cloned())
            .collect();
        let runs = rewired.chunk_by(|a, b| match (a, b) {
            (Some(Rewired::Bit(a, low)), Some(Rewired::Bit(b, high))) => a == b && low + 1 == *high,
            _ => a.is_none() && b.is_none(),
        });
        let (mut parts, mut bits) = (Vec::new(), &found.bits[..]);
        for run in runs {
            let own;
            (own, bits) = bits.split_at(run.len());
            match &run[0] {
                Some(Rewired::Wire(wire)) => parts.push(wire.clone()),
                Some(Rewired::Bit(vector, low)) => parts.push(slice(vector, *low, run.len())),
                None => {
                    if found.is_read {
                        self.require(own);
                    }
                    parts.extend(self.parts(&self.here_or_zero(own)));
                }
            }
        }
        if parts.is_empty() { String::new() } else { concatenate(parts) }
    }

    pub fn text(&mut self, fragments: &[Fragment]) -> String {
        let piece = |fragment: &Fragment| match fragment {
            Fragment::Text(text) => text.clone(),
            Fragment::Net(net) => self.name(*net).to_owned(),
            Fragment::Helper(helper) => self.netlist.helpers[*helper].identifier.clone(),
        };
        fragments.iter().map(piece).collect()
    }
}

/// `parts`, least significant first, as one expression. With none it is one bit of 0.
pub(super) fn concatenate(mut parts: Vec<String>) -> String {
    parts.reverse();
    match &parts[..] {
        [] => "1'b0".to_owned(),
        [only] => only.clone(),
        _ => format!("{{{}}}", parts.join(", ")),
    }
}

pub(super) fn slice(vector: &str, low: usize, width: usize) -> String {
    if width > 1 { format!("{vector}[{}:{low}]", low + width - 1) } else { format!("{vector}[{low}]") }
}
