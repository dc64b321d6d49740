//! The nets of one FPGA's top-level: which exist there, what they are called, and how to write a run of bits.

use std::collections::{BTreeSet, HashMap, HashSet};

use kerf_netlist::{Bit, BlockId, Fragment, NetId, Netlist, Pin, Role, Slot};
use kerf_verilog::Expr;

use crate::{Error, FpgaId, System};

/// What a pin is connected to in place of its net.
#[derive(Clone)]
pub(crate) enum Rewired {
    /// Any one-bit expression.
    Wire(Expr),
    /// One bit of the vector of this name.
    Bit(String, usize),
}

pub(crate) struct Signals<'a> {
    pub system: &'a System<'a>,
    pub netlist: &'a Netlist,
    pub fpga: FpgaId,
    /// The blocks in this module: all of the FPGA's, or one island's.
    pub blocks: BTreeSet<BlockId>,
    /// The nets that have been mentioned.
    pub used: BTreeSet<NetId>,
    /// Ports whose net is not the port itself, and the name that it has instead.
    pub renamed: HashMap<NetId, String>,
    pub rewired: HashMap<Slot, Rewired>,
    /// Whole pins, by block and index, that are connected to this in place of their nets.
    pub taken: HashMap<(BlockId, usize), Expr>,
    /// Ping-pong buffers of other FPGAs that have a shadow buffer here.
    pub shadows: Vec<BlockId>,
    /// The glue that is made again here.
    pub remade: BTreeSet<BlockId>,
    /// Bits whose driver is elsewhere, and that a bridge or the FPGA's own clock or reset drives here.
    pub supplied: HashSet<Bit>,
    /// Bits that are read here and that nothing here drives. Recognition should leave none.
    pub undriven: BTreeSet<Bit>,
}

impl<'a> Signals<'a> {
    pub fn new(system: &'a System<'a>, fpga: FpgaId) -> Self {
        Self::of_blocks(system, fpga, system.blocks(fpga).collect())
    }

    pub fn of_blocks(system: &'a System<'a>, fpga: FpgaId, blocks: BTreeSet<BlockId>) -> Self {
        Self {
            system,
            blocks,
            netlist: &system.design.netlist,
            fpga,
            used: BTreeSet::new(),
            renamed: HashMap::new(),
            rewired: HashMap::new(),
            taken: HashMap::new(),
            shadows: Vec::new(),
            remade: BTreeSet::new(),
            supplied: HashSet::new(),
            undriven: BTreeSet::new(),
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
        let here =
            self.netlist.port_blocks.iter().enumerate().filter(|(_, block)| self.blocks.contains(block));
        here.map(|(pin, &block)| (pin, &self.netlist.blocks[block].pins[pin])).collect()
    }

    pub fn is_here(&self, bit: Bit) -> bool {
        let is_placed = |driver| self.remade.contains(&driver) || self.blocks.contains(&driver);
        self.supplied.contains(&bit) || self.system.design.dataflow.driver(bit).is_none_or(is_placed)
    }

    /// Refuses a module that reads a bit which nothing in it drives.
    pub fn check_driven(&self) -> Result<(), Error> {
        let Some(net) = self.undriven.first().and_then(|&bit| self.netlist.net_of(bit)) else {
            return Ok(());
        };
        Err(Error::UndrivenNet(
            self.netlist.nets[net].path.clone(),
            self.system.plan.fpgas[self.fpga].clone(),
        ))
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
                Some(_) => drop(self.undriven.insert(bit)),
                None => {}
            }
        }
    }

    /// An expression for `bits`, which are needed here.
    pub fn read(&mut self, bits: &[Bit]) -> Expr {
        self.require(bits);
        self.expression(bits)
    }

    /// An expression for `bits`, with 0 for each that is not here.
    pub fn read_if_here(&mut self, bits: &[Bit]) -> Expr {
        self.expression(&self.here_or_zero(bits))
    }

    fn here_or_zero(&self, bits: &[Bit]) -> Vec<Bit> {
        bits.iter().map(|&bit| if self.is_here(bit) { bit } else { Bit::ZERO }).collect()
    }

    /// An expression for `bits`, which the caller drives here on behalf of a block that cannot.
    pub fn supply(&mut self, bits: &[Bit]) -> Expr {
        self.supplied.extend(bits);
        self.expression(bits)
    }

    /// An expression for `bits`, least significant first. With none it is one bit of 0, as pipes expect.
    pub fn expression(&mut self, bits: &[Bit]) -> Expr {
        Expr::concat(self.parts(bits))
    }

    fn parts(&mut self, mut bits: &[Bit]) -> Vec<Expr> {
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
            parts.push(Expr::verbatim_of(length, text));
            bits = &bits[length..];
        }
        parts
    }

    /// What pin `pin` of instance `block` is connected to.
    pub fn connection(&mut self, block: BlockId, pin: usize) -> Expr {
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
                Some(Rewired::Bit(vector, low)) => parts.push(Expr::from(vector).slice(*low, run.len())),
                None => {
                    if found.is_read {
                        self.require(own);
                    }
                    parts.extend(self.parts(&self.here_or_zero(own)));
                }
            }
        }
        if parts.is_empty() { "".into() } else { Expr::concat(parts) }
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
