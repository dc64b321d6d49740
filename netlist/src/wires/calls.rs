//! Finds the functions that a state machine calls. Between its calls such a block rests, and no island waits for it.

use std::collections::BTreeSet;

use kerf_constraints::Naming;
use kerf_verilog::Direction;

use super::{Traffic, Wire, Wires};
use crate::connectivity::Insides;
use crate::convention::{CallPorts, Table};
use crate::dataflow::{Dataflow, Kind, PortStream};
use crate::handles::{BlockId, WireId};
use crate::netlist::{Bit, Netlist, Pin, Slot};

/// An instance with the ports of a call.
#[derive(Clone, Debug)]
pub struct Callee {
    pub block: BlockId,
    /// The input that starts it, or each of its methods.
    pub starts: Vec<Slot>,
    /// The output that ends a call, if it is connected.
    pub done: Option<Slot>,
    /// The outputs that say whether it works, likewise, each with the level at which it does.
    pub busy: Vec<(Slot, bool)>,
    /// The design's handshakes that it waits for.
    pub streams: Vec<usize>,
    /// Whether it seems to work at the same time as others: it has streams inside the design, or shares its start, or
    /// nothing waits for its end.
    pub is_concurrent: bool,
    /// The design's inputs on which it reads RAMs outside.
    pub ram_words: Vec<usize>,
    /// Whether a known HLS tool wrote it.
    pub is_generated: bool,
    /// Its pins that make a RAM read or write.
    pub(crate) ram_enables: Vec<usize>,
    /// The outputs that something may look at while it rests.
    pub(crate) heeded: Vec<usize>,
}

impl Callee {
    /// The bits by which an island tells whether it rests.
    pub fn control(&self, netlist: &Netlist) -> impl Iterator<Item = Bit> {
        let slots = self.starts.iter().copied().chain(self.done).chain(self.busy.iter().map(|busy| busy.0));
        slots.filter_map(|slot| netlist.bit(slot))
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
    let mut callees: Vec<_> =
        instances.filter(|&block| is_alone(block)).filter_map(|block| finder.callee(block)).collect();
    let mut started = rustc_hash::FxHashMap::<_, usize>::default();
    callees.iter().for_each(|callee| *started.entry(netlist.bit(callee.starts[0])).or_default() += 1);
    callees.iter_mut().for_each(|callee| callee.is_concurrent |= started[&netlist.bit(callee.starts[0])] > 1);
    callees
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
        let mut calls = self.table.calls(&names);
        calls.retain(|call| !matches!(pins[call.start].bits[..], [] | [Bit::ZERO]));
        let slot = |pin: usize, direction| {
            let is_wired =
                matches!(pins[pin].bits[..], [bit] if !bit.is_constant()) && pins[pin].direction == direction;
            is_wired.then_some(Slot { block, pin, index: 0 })
        };
        let output = |pin: Option<usize>| slot(pin?, Direction::Output);
        let idle = names.iter().position(|name| self.table.is(Naming::Idle, name));
        let starts = calls.iter().map(|call| slot(call.start, Direction::Input)).collect::<Option<_>>()?;
        let busy_of = |call: &CallPorts| output(call.busy).map(|slot| (slot, true));
        let (done, busy) = match &calls[..] {
            [call] => {
                (output(call.done), Vec::from_iter(busy_of(call).or(output(idle).map(|slot| (slot, false)))))
            }
            // One method's done says nothing of the others.
            methods => (None, methods.iter().map(busy_of).collect::<Option<_>>()?),
        };
        // A process that waits for `ap_continue` changes its outputs long after its done.
        let bundles = &self.flow.bundles[block];
        let mut continues =
            bundles.iter().filter(|bundle| bundle.kind() == Kind::Done).filter_map(|bundle| bundle.ready);
        if done.is_none() && busy.is_empty() || continues.any(|slot| self.netlist.bit(slot) != Some(Bit::ONE))
        {
            return None;
        }
        let mut ram_words = self.inputs_behind(self.wires.inputs[block].clone(), |_| false);
        ram_words.retain(|pin| self.wires.ports.ram_words.contains(pin));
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
        let is_detached = !self.is_awaited(block, done.into_iter().chain(busy.iter().map(|busy| busy.0)));
        Some(Callee {
            block,
            starts,
            done,
            busy,
            streams: self.port_streams(self.paces(block)),
            is_concurrent: is_detached || self.paces(block).any(|wire| self.port_streams([wire]).is_empty()),
            ram_words: ram_words.into_iter().collect(),
            is_generated: self.insides.is_generated(block),
            ram_enables: (0..pins.len())
                .filter(|&pin| self.table.is(Naming::RamEnable, names[pin]))
                .collect(),
            heeded: (0..pins.len()).filter(is_heeded).collect(),
        })
    }

    /// Whether any of the outputs `ends` of the callee `block` leads to a port of the design or to another function.
    fn is_awaited(&self, block: BlockId, ends: impl Iterator<Item = Slot>) -> bool {
        let mut pending: Vec<_> = ends.filter_map(|slot| self.wires.of(self.netlist.bit(slot)?)).collect();
        let mut seen = rustc_hash::FxHashSet::from_iter([block]);
        while let Some(wire) = pending.pop() {
            for &(reader, _) in self.wires.all[wire].readers.iter().filter(|reader| seen.insert(reader.0)) {
                if reader == Netlist::PORTS || self.has_call(reader) {
                    return true;
                }
                pending.extend(&self.wires.outputs[reader]);
            }
        }
        false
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
        let is_callee = |reader: BlockId, _| self.has_call(reader);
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

    /// The design's inputs that lead to `pending`, through combinational glue and through any block that `passes`.
    fn inputs_behind(&self, mut pending: Vec<WireId>, passes: impl Fn(BlockId) -> bool) -> BTreeSet<usize> {
        let (mut pins, mut seen) = (BTreeSet::new(), rustc_hash::FxHashSet::default());
        while let Some(wire) = pending.pop() {
            let Wire { driver, pin, .. } = self.wires.all[wire];
            let is_combinational =
                self.netlist.blocks[driver].glue().is_some_and(|glue| glue.is_combinational);
            if driver == Netlist::PORTS {
                pins.extend(pin);
            } else if (is_combinational || passes(driver)) && seen.insert(driver) {
                pending.extend(&self.wires.inputs[driver]);
            }
        }
        pins
    }

    /// For each stream of `block`, the wire that says when a word can move.
    fn paces(&self, block: BlockId) -> impl Iterator<Item = WireId> {
        let streams = self.flow.bundles[block].iter().filter(|bundle| bundle.kind() == Kind::Stream);
        let slots = streams.filter_map(|bundle| {
            if bundle.is_source { bundle.ready } else { bundle.ready.and(Some(bundle.valid)) }
        });
        slots.filter_map(|slot| self.wires.of(self.netlist.bit(slot)?))
    }

    /// The streams of the design that `wires` come from, through register slices, FIFOs and bus adapters.
    fn port_streams(&self, wires: impl IntoIterator<Item = WireId>) -> Vec<usize> {
        let is_adapter = |block: BlockId| {
            let found = &self.netlist.blocks[block];
            !self.has_call(block) && (found.instance().is_some() || found.name.contains('.'))
        };
        let pins = self.inputs_behind(Vec::from_iter(wires), is_adapter);
        let is_reached = |stream: &PortStream| {
            stream.kind == Kind::Stream
                && stream
                    .ready
                    .is_some_and(|ready| [stream.valid, ready].iter().any(|slot| pins.contains(&slot.pin)))
        };
        let streams = self.flow.interface.streams.iter().enumerate();
        let streams = streams.filter(|&(number, stream)| {
            is_reached(stream) && self.wires.ports.traffic[number] != Traffic::Slave
        });
        streams.map(|found| found.0).collect()
    }

    fn has_call(&self, block: BlockId) -> bool {
        let names: Vec<_> = self.netlist.blocks[block].pins.iter().map(|pin| pin.name.as_str()).collect();
        block != Netlist::PORTS && !self.table.calls(&names).is_empty()
    }
}
