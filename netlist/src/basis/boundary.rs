//! The wires between some blocks and the rest of the design, by their meaning.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use kerf_constraints::Transfer;
use kerf_prover::{Port, Protocol};
use kerf_verilog::Direction;
use rustc_hash::{FxHashMap, FxHashSet};

use super::timing::Timing;
use super::unit::Units;
use crate::dataflow::bundle::Bundle;
use crate::dataflow::{Channel, Dataflow, Kind, Role};
use crate::handles::{BlockId, ChannelId};
use crate::netlist::{Bit, Netlist, Slot};

/// A handshake or a plain output.
pub(super) struct Crossing {
    pub name: String,
    pub port: Port,
    pub channel: Option<ChannelId>,
    /// A pin that has the valid, and one that has the ready.
    pub valid: Option<Slot>,
    pub ready: Option<Slot>,
    pub data: Vec<Bit>,
}

#[derive(Default)]
pub(super) struct Boundary {
    /// The blocks inside, with the glue that makes their reset.
    pub blocks: Vec<BlockId>,
    pub crossings: Vec<Crossing>,
    /// The inputs without a handshake that the surroundings set, and those that other blocks do.
    pub settings: Vec<Bit>,
    pub noise: Vec<Bit>,
    /// Whether it fills or reads a ping-pong buffer that is not inside.
    pub has_banks: bool,
    /// Whether the question is about a reset that follows an earlier run.
    pub has_run: bool,
    pub timing: Timing,
}

/// Finds what joins any set of blocks to the rest, in time that grows only with that set.
pub(super) struct Boundaries<'a> {
    netlist: &'a Netlist,
    flow: &'a Dataflow,
    units: &'a Units,
    /// By the bit of a valid or a ready: the channels that have it, and the handshakes of the surroundings.
    channels: FxHashMap<Bit, Vec<ChannelId>>,
    outside: FxHashMap<Bit, Vec<&'a Bundle>>,
    /// The pins of the surroundings that read each bit, but for those that take an `ap_idle`.
    watchers: FxHashMap<Bit, Vec<Slot>>,
    /// By the port that has its valid, the ready that an input without one depends on. A word that meets it low
    /// raises `kerf_fault`, so a proof need not cover that.
    alarms: FxHashMap<usize, Slot>,
}

/// The bits that some blocks read from others, and those that they drive.
struct Wires {
    inside: FxHashSet<BlockId>,
    inputs: IndexSet<Bit>,
    outputs: IndexSet<Bit>,
    /// The shared clocks and resets among those that they read.
    timing: IndexSet<Bit>,
}

impl Wires {
    /// Whether the blocks take part in the handshake wire on `slot`, which is a pin of another block.
    fn meet(&self, netlist: &Netlist, slot: Slot) -> bool {
        let is_driven_there = netlist.blocks[slot.block].pins[slot.pin].direction == Direction::Output;
        let here = if is_driven_there { &self.inputs } else { &self.outputs };
        netlist.bit(slot).is_some_and(|bit| here.contains(&bit))
    }
}

impl<'a> Boundaries<'a> {
    pub fn new(netlist: &'a Netlist, flow: &'a Dataflow, units: &'a Units) -> Self {
        let (channels, outside, watchers) = Default::default();
        let overruns = flow.overruns(netlist).into_iter().filter(|(_, overruns)| overruns.len() == 1);
        let alarms = overruns.map(|(input, overruns)| (input.valid.pin, overruns[0].ready)).collect();
        let mut found = Self { netlist, flow, units, channels, outside, watchers, alarms };
        let bits = |valid: Slot, ready: Option<Slot>| {
            [valid]
                .into_iter()
                .chain(ready)
                .filter_map(|slot| netlist.bit(slot))
                .filter(|bit| !bit.is_constant())
        };
        for (id, channel) in
            flow.channels.iter_enumerated().filter(|(_, channel)| channel.kind != Kind::Status)
        {
            bits(channel.end.valid, channel.end.ready)
                .for_each(|bit| found.channels.entry(bit).or_default().push(id));
        }
        for block in flow.roles.keys().filter(|&block| units.is_surroundings[block]) {
            let mut is_handshake = FxHashSet::from_iter(flow.idle_pins.iter().copied());
            for bundle in &flow.bundles[block] {
                bits(bundle.valid, bundle.ready)
                    .for_each(|bit| found.outside.entry(bit).or_default().push(bundle));
                is_handshake.extend(bundle.valids().chain(bundle.ready).chain(bundle.payload_slots()));
            }
            for (pin, taken) in netlist.blocks[block].pins.iter().enumerate() {
                for (index, &bit) in taken.bits.iter().enumerate() {
                    let slot = Slot { block, pin, index };
                    if taken.direction != Direction::Output && taken.is_read && !is_handshake.contains(&slot)
                    {
                        found.watchers.entry(bit).or_default().push(slot);
                    }
                }
            }
        }
        found
    }

    /// Whether `bit` is a reset that the wrapper drives itself.
    fn is_reset(&self, bit: Bit) -> bool {
        let ports = &self.netlist.blocks[Netlist::PORTS].pins;
        self.flow.interface.main_reset.is_some_and(|reset| ports[reset.pin].bits == [bit])
            || self.flow.domains.resets.iter().any(|reset| reset.bit == bit)
    }

    fn wires(&self, members: &[BlockId]) -> (Vec<BlockId>, Wires) {
        let mut blocks = members.to_vec();
        let inside = members.iter().copied().collect();
        let (inputs, outputs, timing) = Default::default();
        let mut wires = Wires { inside, inputs, outputs, timing };
        let mut next = 0;
        while let Some(&block) = blocks.get(next) {
            next += 1;
            let block = &self.netlist.blocks[block];
            let mut read = Vec::new();
            for pin in &block.pins {
                match pin.direction {
                    Direction::Output => wires.outputs.extend(&pin.bits),
                    _ if pin.is_read => read.extend(&pin.bits),
                    _ => {}
                }
            }
            if let Some(glue) = block.glue() {
                wires.outputs.extend(&glue.writes);
                read.extend(glue.reads.iter().chain(&glue.edges));
            }
            for bit in read {
                match self.flow.driver(bit).filter(|driver| !wires.inside.contains(driver)) {
                    _ if self.flow.domains.clock_of(bit).is_some() => drop(wires.timing.insert(bit)),
                    Some(driver) if self.flow.roles[driver] == Role::Remade => {
                        wires.inside.insert(driver);
                        blocks.push(driver);
                    }
                    Some(_) if self.is_reset(bit) => drop(wires.timing.insert(bit)),
                    Some(_) => drop(wires.inputs.insert(bit)),
                    None => {}
                }
            }
        }
        (blocks, wires)
    }

    pub fn of(&self, members: &[BlockId]) -> Boundary {
        let (blocks, wires) = self.wires(members);
        let mut boundary = Boundary { blocks, ..Boundary::default() };
        let touched = || wires.inputs.iter().chain(&wires.outputs);
        let channels: BTreeSet<_> =
            touched().filter_map(|bit| self.channels.get(bit)).flatten().copied().collect();
        let mut starts = Vec::new();
        for id in channels {
            let channel = &self.flow.channels[id];
            if let Some(crossing) = self.of_channel(id, channel, &wires) {
                boundary.has_banks |= channel.kind == Kind::Buffer;
                starts.extend(channel.end.start.map(|[start, _]| (boundary.crossings.len(), start)));
                boundary.crossings.push(crossing);
            }
        }
        let valid_bit = |crossing: &Crossing| self.netlist.bit(crossing.valid?);
        let mut bundles: Vec<_> = touched().filter_map(|bit| self.outside.get(bit)).flatten().collect();
        bundles.sort_by_key(|bundle| bundle.valid);
        bundles.dedup_by_key(|bundle| bundle.valid);
        for bundle in bundles {
            let is_known = |crossing: &Crossing| {
                crossing.port.is_input == bundle.is_source
                    && valid_bit(crossing) == self.netlist.bit(bundle.valid)
            };
            let meets =
                [bundle.valid].into_iter().chain(bundle.ready).any(|slot| wires.meet(self.netlist, slot));
            if meets && !boundary.crossings.iter().any(is_known) {
                starts.extend(self.own_start(bundle).map(|start| (boundary.crossings.len(), start)));
                boundary.crossings.push(self.of_bundle(bundle, &wires));
            }
        }
        for (done, start) in starts {
            let is_input = boundary.crossings[done].port.is_input;
            let is_start = |crossing: &Crossing| {
                let is_counted =
                    crossing.port.protocol != Protocol::Sticky && crossing.port.is_input != is_input;
                is_counted && valid_bit(crossing) == self.netlist.bit(start)
            };
            if let Some(start) = boundary.crossings.iter().position(is_start) {
                boundary.crossings[done].port.protocol = Protocol::Done { start };
            }
        }
        self.add_plain_wires(&mut boundary, &wires);
        boundary.timing = Timing::new(self.netlist, self.flow, &boundary.crossings, wires.timing);
        boundary.noise.extend(&boundary.timing.strangers);
        boundary
    }

    /// The bits of `payload` that the blocks have a part in.
    fn own_bits(payload: impl Iterator<Item = Bit>, is_input: bool, wires: &Wires) -> Vec<Bit> {
        let own = if is_input { &wires.inputs } else { &wires.outputs };
        payload.filter(|bit| own.contains(bit)).collect::<IndexSet<_>>().into_iter().collect()
    }

    fn of_channel(&self, id: ChannelId, channel: &Channel, wires: &Wires) -> Option<Crossing> {
        let end = &channel.end;
        let has_end = wires.inside.contains(&end.valid.block);
        let crosses = match has_end {
            true => !wires.inside.contains(if end.is_source { &channel.to } else { &channel.from }),
            false => [end.valid].into_iter().chain(end.ready).any(|slot| wires.meet(self.netlist, slot)),
        };
        let is_input = has_end != end.is_source;
        let protocol = match end.ready {
            _ if channel.is_sticky() => Protocol::Sticky,
            None => Protocol::Unstoppable,
            Some(_) if let Some(skid) = end.skid => Protocol::AlmostFull { skid },
            Some(_) if !is_input && !end.is_source && end.is_strobe => Protocol::Strobed,
            Some(_) => Protocol::Handshake,
        };
        let data = Self::own_bits(channel.payload.iter().copied(), is_input, wires);
        let port = Port { is_input, width: data.len(), protocol, is_stream: channel.kind == Kind::Stream };
        let (valid, ready) = (Some(end.valid), end.ready);
        crosses.then(|| Crossing { name: channel.name.clone(), port, channel: Some(id), valid, ready, data })
    }

    /// The handshake of an instance that has the same valid as `bundle`, and is its other end.
    fn partner(&self, bundle: &Bundle, candidates: impl IntoIterator<Item = BlockId>) -> Option<&'a Bundle> {
        let valid = self.netlist.bit(bundle.valid);
        let all = candidates.into_iter().flat_map(|block| &self.flow.bundles[block]);
        let others = all.filter(|other| other.is_source != bundle.is_source);
        others.filter(|other| self.netlist.bit(other.valid) == valid).min_by_key(|other| other.valid)
    }

    /// For a done that the surroundings cannot hold up, the start of the instance that gives it.
    fn own_start(&self, done: &Bundle) -> Option<Slot> {
        (done.kind() == Kind::Done && done.ready.is_none()).then_some(())?;
        let block = self.partner(done, self.flow.driver(self.netlist.bit(done.valid)?))?.block();
        Some(
            self.flow.bundles[block]
                .iter()
                .find(|found| found.kind() == Kind::Start && !found.is_source)?
                .valid,
        )
    }

    fn of_bundle(&self, bundle: &Bundle, wires: &Wires) -> Crossing {
        let is_input = bundle.is_source;
        let alarm = self.alarms.get(&bundle.valid.pin).filter(|_| self.flow.is_ports(bundle.block()));
        let ready = bundle.ready.or(alarm.copied().filter(|ready| wires.inside.contains(&ready.block)));
        let protocol = match ready {
            _ if bundle.transfer == Transfer::Run => Protocol::Sticky,
            None => Protocol::Unstoppable,
            Some(_) if let Some(skid) = bundle.skid => Protocol::AlmostFull { skid },
            Some(_) if !is_input && bundle.is_strobe[1] => Protocol::Strobed,
            Some(_) => Protocol::Handshake,
        };
        let data =
            Self::own_bits(bundle.payload_slots().filter_map(|slot| self.netlist.bit(slot)), is_input, wires);
        let pin = &self.netlist.blocks[bundle.block()].pins[bundle.valid.pin];
        Crossing {
            name: if bundle.stem.is_empty() { pin.name.clone() } else { bundle.stem.clone() },
            port: Port { is_input, width: data.len(), protocol, is_stream: bundle.kind() == Kind::Stream },
            channel: None,
            valid: Some(bundle.valid),
            ready,
            data,
        }
    }

    fn add_plain_wires(&self, boundary: &mut Boundary, wires: &Wires) {
        let mut given = FxHashSet::default();
        for crossing in &boundary.crossings {
            let slot = if crossing.port.is_input { crossing.valid } else { crossing.ready };
            given.extend(slot.and_then(|slot| self.netlist.bit(slot)));
            given.extend(crossing.data.iter().filter(|_| crossing.port.is_input));
        }
        for &bit in wires.inputs.iter().filter(|bit| !given.contains(bit)) {
            match self.flow.driver(bit).is_some_and(|driver| self.units.is_surroundings[driver]) {
                true => boundary.settings.push(bit),
                false => boundary.noise.push(bit),
            }
        }
        let mut watched: Vec<_> = Vec::new();
        for &bit in &wires.outputs {
            watched.extend(self.watchers.get(&bit).into_iter().flatten().map(|&slot| (slot, bit)));
        }
        watched.sort_unstable();
        for pin in watched.chunk_by(|a, b| (a.0.block, a.0.pin) == (b.0.block, b.0.pin)) {
            let name = self.netlist.blocks[pin[0].0.block].pins[pin[0].0.pin].name.clone();
            let port =
                Port { is_input: false, width: pin.len(), protocol: Protocol::Level, is_stream: false };
            let data = pin.iter().map(|found| found.1).collect();
            boundary.crossings.push(Crossing { name, port, channel: None, valid: None, ready: None, data });
        }
    }
}
