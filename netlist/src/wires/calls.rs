//! Finds the functions that a state machine calls. Between its calls such a block rests, and no island waits for it.

use kerf_constraints::Naming;
use kerf_verilog::Direction;

use super::Wires;
use crate::connectivity::Insides;
use crate::convention::Table;
use crate::dataflow::{Dataflow, Kind};
use crate::handles::{BlockId, WireId};
use crate::netlist::{Bit, Netlist, Pin, Slot};

/// An instance with the ports of a call.
#[derive(Clone, Debug)]
pub struct Callee {
    pub block: BlockId,
    /// The input that starts it.
    pub start: Slot,
    /// The output that ends a call, if it is connected.
    pub done: Option<Slot>,
    /// The output that says whether it works, likewise, with the level at which it does.
    pub busy: Option<(Slot, bool)>,
    /// Whether it has streams, or reads a RAM outside the design, so that the ports must keep in step with it.
    pub uses_ports: bool,
    pub(crate) is_generated: bool,
    /// Its pins that make a RAM read or write.
    pub(crate) ram_enables: Vec<usize>,
    /// The outputs that something may look at while it rests.
    pub(crate) heeded: Vec<usize>,
}

impl Callee {
    /// The bits by which an island tells whether it rests.
    pub fn control(&self, netlist: &Netlist) -> impl Iterator<Item = Bit> {
        let slots = [Some(self.start), self.done, self.busy.map(|busy| busy.0)];
        slots.into_iter().flatten().filter_map(|slot| netlist.bit(slot))
    }
}

pub(super) fn find(
    netlist: &Netlist,
    flow: &Dataflow,
    wires: &Wires,
    insides: &Insides,
    table: &Table,
) -> Vec<Callee> {
    let members = flow.members();
    let is_alone = |block: BlockId| flow.groups[block].is_some_and(|group| members[group].len() == 1);
    let instances = netlist.blocks.keys().filter(|&block| netlist.blocks[block].instance().is_some());
    let finder = Finder { netlist, flow, wires, insides, table };
    instances.filter(|&block| is_alone(block)).filter_map(|block| finder.callee(block)).collect()
}

impl crate::Design {
    /// Whether `wire` comes from a pin that makes a RAM read or write.
    pub fn is_ram_enable(&self, wire: WireId) -> bool {
        let callees = self
            .wires
            .iter()
            .flat_map(|wires| wires.callees.iter().map(move |callee| (callee, &wires.all[wire])));
        callees.into_iter().any(|(callee, wire)| {
            callee.block == wire.driver && wire.pin.is_some_and(|pin| callee.ram_enables.contains(&pin))
        })
    }
}

struct Finder<'a> {
    netlist: &'a Netlist,
    flow: &'a Dataflow,
    wires: &'a Wires,
    insides: &'a Insides<'a>,
    table: &'a Table,
}

impl Finder<'_> {
    fn callee(&self, block: BlockId) -> Option<Callee> {
        let pins = &self.netlist.blocks[block].pins;
        let names: Vec<_> = pins.iter().map(|pin| pin.name.as_str()).collect();
        let [call] = self.table.calls(&names)[..] else { return None };
        let slot = |pin: usize, direction| {
            let is_wired =
                matches!(pins[pin].bits[..], [bit] if !bit.is_constant()) && pins[pin].direction == direction;
            is_wired.then_some(Slot { block, pin, index: 0 })
        };
        let output = |pin: Option<usize>| slot(pin?, Direction::Output);
        let idle = names.iter().position(|name| self.table.is(Naming::Idle, name));
        let busy = output(call.busy).map(|slot| (slot, true)).or(output(idle).map(|slot| (slot, false)));
        let (start, done) = (slot(call.start, Direction::Input)?, output(call.done));
        // A process that waits for `ap_continue` changes its outputs long after its done.
        let bundles = &self.flow.bundles[block];
        let mut continues =
            bundles.iter().filter(|bundle| bundle.kind() == Kind::Done).filter_map(|bundle| bundle.ready);
        if done.is_none() && busy.is_none() || continues.any(|slot| self.netlist.bit(slot) != Some(Bit::ONE))
        {
            return None;
        }
        let has_streams = bundles.iter().any(|bundle| {
            let is_read = |slot| self.netlist.bit(slot).is_some_and(|bit| !bit.is_constant());
            bundle.kind() == Kind::Stream && bundle.ready.is_some_and(is_read) && is_read(bundle.valid)
        });
        let payload = |pin| {
            let streams =
                bundles.iter().filter(|bundle| bundle.kind() == Kind::Stream && bundle.ready.is_some());
            streams.flat_map(|bundle| &bundle.payload).any(|field| field.first.pin == pin)
        };
        let is_heeded = |&pin: &usize| {
            let wires = pins[pin].bits.iter().filter_map(|&bit| self.wires.of(bit));
            let read: Vec<_> = wires.filter(|&wire| !self.wires.all[wire].readers.is_empty()).collect();
            let is_operand = || {
                self.table.is(Naming::Operand, names[pin])
                    && self.lead_only_to(read.clone(), |block, pin| self.is_operand(block, pin))
            };
            pins[pin].direction == Direction::Output && !read.is_empty() && !payload(pin) && !is_operand()
        };
        Some(Callee {
            block,
            start,
            done,
            busy,
            uses_ports: has_streams || self.reads_outside(block),
            is_generated: self.insides.is_generated(block),
            ram_enables: (0..pins.len())
                .filter(|&pin| self.table.is(Naming::RamEnable, names[pin]))
                .collect(),
            heeded: (0..pins.len()).filter(is_heeded).collect(),
        })
    }

    /// Whether the input `pin` of `block` matters only to a callee at work: it is the write data of a RAM, or an operand of
    /// something whose results only callees read.
    fn is_operand(&self, block: BlockId, pin: usize) -> bool {
        let pins = &self.netlist.blocks[block].pins;
        let is = |naming, pin: &Pin| self.table.is(naming, &format!("_{}", pin.name));
        let has_enable = pins.iter().any(|pin| {
            is(Naming::RamEnable, pin) && pin.is_read && !pin.bits.iter().all(|bit| bit.is_constant())
        });
        let mut outputs = pins.iter().filter(|pin| pin.direction == Direction::Output);
        let is_stored = has_enable
            && !is(Naming::Request, &pins[pin])
            && !outputs.any(|output| self.insides.follows(block, &pins[pin].name, &output.name));
        let is_callee = |reader: BlockId, _| {
            let names: Vec<_> =
                self.netlist.blocks[reader].pins.iter().map(|pin| pin.name.as_str()).collect();
            reader != Netlist::PORTS && !self.table.calls(&names).is_empty()
        };
        is(Naming::Operand, &pins[pin])
            && (is_stored || self.lead_only_to(self.wires.outputs[block].clone(), is_callee))
    }

    /// Whether `pending` lead, through combinational glue, only to pins that are `wanted`.
    fn lead_only_to(&self, mut pending: Vec<WireId>, wanted: impl Fn(BlockId, usize) -> bool) -> bool {
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(wire) = pending.pop() {
            for &(block, pin) in &self.wires.all[wire].readers {
                let reader = &self.netlist.blocks[block];
                match (pin, reader.glue()) {
                    (Some(pin), _) if wanted(block, pin) => {}
                    (None, Some(glue)) if glue.is_combinational && !glue.has_latch => {
                        pending.extend(
                            seen.insert(block).then_some(&self.wires.outputs[block]).into_iter().flatten(),
                        );
                    }
                    _ => return false,
                }
            }
        }
        true
    }

    fn reads_outside(&self, block: BlockId) -> bool {
        let is_ram_word = |wire: WireId| {
            let wire = &self.wires.all[wire];
            wire.driver == Netlist::PORTS
                && wire.pin.is_some_and(|pin| self.wires.ports.ram_words.contains(&pin))
        };
        let is_glue = |wire: WireId| self.netlist.blocks[self.wires.all[wire].driver].glue().is_some();
        self.wires.behind(self.wires.inputs[block].clone(), is_glue).into_iter().any(is_ram_word)
    }
}
