//! What joins one FPGA's blocks to its pipes, and the means that each kind of crossing has to add to it.

use std::collections::HashMap;

use kerf_netlist::{Bit, Channel, ClockId, Direction, Slot};
use kerf_verilog::{Body, Expr, Instance, Stream};

use super::signals::{Rewired, Signals};
use crate::crossing::Order;
use crate::{FpgaId, LogicalPipe};

/// The part of one FPGA's module that deals with pipes, as it is being written.
pub struct Wiring<'a> {
    pub body: Body,
    pub(crate) signals: Signals<'a>,
    /// The bits that it reads. A proxy further on may yet supply them.
    pub(crate) later: Vec<Bit>,
    /// For some pipes, a wire that is high while words are on their way to the entry.
    pub(crate) pending: HashMap<LogicalPipe, Expr>,
    /// For each skid FIFO, what is high once it has overflowed.
    pub(crate) overflows: Vec<Expr>,
}

impl<'a> Wiring<'a> {
    pub(super) fn new(signals: Signals<'a>) -> Self {
        Self {
            body: Body::default(),
            signals,
            later: Vec::new(),
            pending: HashMap::new(),
            overflows: Vec::new(),
        }
    }

    /// Wires each bridge that touches this FPGA. Dones come last, because one that cannot be held up stands between
    /// its block and the start.
    pub(super) fn bridges(&mut self) {
        let (system, fpga) = (self.signals.system, self.signals.fpga);
        let mut bridges: Vec<_> = system.bridges.iter().collect();
        bridges.sort_by_key(|bridge| bridge.kind.order() == Order::AfterWrites);
        for bridge in bridges {
            let fences: Vec<_> =
                bridge.all_fences().map(|found| found.1).filter(|fence| fence.fpga == fpga).collect();
            if bridge.ends.contains(&fpga) || !fences.is_empty() {
                let ([from, to], channel) =
                    (bridge.ends.map(|fpga| &system.plan.fpgas[fpga]), bridge.channel);
                self.body.comment(format!("The {} {}, from {from} to {to}.", channel.kind, channel.name));
            }
            for fence in fences {
                self.fence(fence);
            }
            if bridge.ends[0] == fpga {
                bridge.kind.send(self, bridge);
            }
            if bridge.ends[1] == fpga {
                bridge.kind.receive(self, bridge);
            }
        }
    }

    /// The wires at the entry of `pipe`.
    pub fn entry(&self, pipe: LogicalPipe) -> Stream {
        Stream::named(&self.signals.system.pipes[pipe].entry())
    }

    /// The wires at its exit.
    pub fn exit(&self, pipe: LogicalPipe) -> Stream {
        Stream::named(&self.signals.system.pipes[pipe].exit())
    }

    pub(crate) fn cell_name(&self, pipe: LogicalPipe, role: &str) -> String {
        format!("kerf_{}_cell_{role}", self.signals.system.pipes[pipe].name)
    }

    pub(crate) fn wire_name(&self, pipe: LogicalPipe, role: &str) -> String {
        self.cell_name(pipe, role) + "_wire"
    }

    /// An instance of the cell `module` that belongs to `pipe`.
    pub fn cell(&self, module: &str, pipe: LogicalPipe, role: &str) -> Instance {
        Instance::cell(module, self.cell_name(pipe, role))
    }

    /// One that is cleared with the pipes.
    pub fn clocked(&self, module: &str, pipe: LogicalPipe, role: &str) -> Instance {
        self.cell(module, pipe, role).bundle("kerf", &["clk", "clear"])
    }

    /// One that is cleared with the blocks on `clock`. They run before the pipes open, and may use their skid depth at once.
    pub fn reset_with_blocks(&self, module: &str, pipe: LogicalPipe, role: &str, clock: ClockId) -> Instance {
        let own = (clock != ClockId::MAIN).then(|| self.signals.system.reset_wires(self.signals.fpga, clock));
        let own = Expr::join("||", own.unwrap_or_default());
        let cell = self.cell(module, pipe, role).port("clk", self.clock_wire(clock));
        cell.port("clear", own.unwrap_or(self.blocks_reset().into()))
    }

    pub(crate) fn clock_wire(&self, clock: ClockId) -> String {
        self.signals.system.clock_wire(clock)
    }

    /// The wire that is high while this FPGA's blocks are reset.
    pub(crate) fn blocks_reset(&self) -> &'static str {
        let system = self.signals.system;
        match system.design.dataflow.interface.main_reset.is_some() || !system.needed_resets().is_empty() {
            false => "kerf_power_reset",
            true if self.signals.fpga == FpgaId::HOST => "kerf_design_reset",
            true => "kerf_block_reset",
        }
    }

    /// Declares a wire of one bit that belongs to `pipe`.
    pub fn wire(&mut self, pipe: LogicalPipe, role: &str) -> Expr {
        self.body.wire(1, self.wire_name(pipe, role))
    }

    /// Likewise a vector.
    pub fn vector(&mut self, pipe: LogicalPipe, role: &str, width: usize) -> Expr {
        self.body.vector(width, self.wire_name(pipe, role))
    }

    /// Likewise a stream.
    pub fn stream(&mut self, pipe: LogicalPipe, role: &str, width: usize) -> Stream {
        self.body.stream(width, &self.cell_name(pipe, role))
    }

    /// Drives the net that `slot` drives in the design.
    pub(crate) fn proxy(&mut self, slot: Slot, value: &Expr) {
        let net = self.signals.supply(&[self.signals.bit(slot)]);
        self.body.assign(net, self.at_level(slot, value));
    }

    /// `bits` of the design, which must be driven here by the time that all is wired.
    pub(crate) fn read_later(&mut self, bits: &[Bit]) -> Expr {
        self.later.extend(bits);
        self.signals.expression(bits)
    }

    /// The net that `slot` has in the design.
    pub(crate) fn net(&mut self, slot: Slot) -> Expr {
        let net = self.read_later(&[self.signals.bit(slot)]);
        self.at_level(slot, &net)
    }

    /// What `slot` is connected to on this FPGA.
    pub(crate) fn pin(&mut self, slot: Slot) -> Expr {
        match self.signals.rewired.get(&slot) {
            Some(Rewired::Wire(wire)) => self.at_level(slot, wire),
            _ => self.net(slot),
        }
    }

    /// `value` turned between the level at which `slot` is active and high, at which a pipe's wires are.
    pub(crate) fn at_level(&self, slot: Slot, value: &Expr) -> Expr {
        value.inverted_if(self.signals.system.design.dataflow.is_inverted(slot))
    }

    pub(crate) fn rewire(&mut self, slot: Slot, wire: &Expr) {
        let is_output = self.signals.netlist.blocks[slot.block].pins[slot.pin].direction == Direction::Output;
        let mut connected = self.at_level(slot, wire);
        if is_output && self.signals.system.design.dataflow.is_inverted(slot) {
            connected = self.body.wire(1, format!("{wire}_low"));
            self.body.assign(wire, !&connected);
        }
        self.signals.rewired.insert(slot, Rewired::Wire(connected));
    }

    pub(crate) fn rewire_payload(&mut self, channel: &Channel, vector: &Expr) {
        for &(slot, place) in &channel.end.payload {
            self.signals.rewired.insert(slot, Rewired::Bit(vector.to_string(), place));
        }
    }

    pub(crate) fn supply_payload(&mut self, channel: &Channel, data: &Expr) {
        if !channel.payload.is_empty() {
            self.body.assign(self.signals.supply(&channel.payload), data.slice(0, channel.payload.len()));
        }
    }
}
