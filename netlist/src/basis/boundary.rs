//! The wires between some blocks and the rest of the design, by their meaning.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use kerf_constraints::Transfer;
use kerf_prover::{Port, Protocol};
use kerf_verilog::Direction;
use rustc_hash::{FxHashMap, FxHashSet};

use super::crossing::{Crossing, Strand};
use super::timing::Timing;
use super::unit::Units;
use super::wires::Wires;
use crate::dataflow::bundle::Bundle;
use crate::dataflow::{Channel, Dataflow, Kind};
use crate::handles::{BlockId, ChannelId};
use crate::netlist::{Bit, Netlist, Slot};

#[derive(Default)]
pub(super) struct Boundary {
    /// The blocks inside, with the glue that makes their reset.
    pub blocks: Vec<BlockId>,
    pub crossings: Vec<Crossing>,
    /// The pins that face a junction outside, each with its place among those. Two such pins may share a net, and yet
    /// be on different channels.
    pub rewired: FxHashMap<Slot, (usize, Strand)>,
    /// The inputs without a handshake that the surroundings set, and those that other blocks do.
    pub settings: Vec<Bit>,
    pub noise: Vec<Bit>,
    /// Why no proof can be tried, if none can.
    pub obstacle: Option<&'static str>,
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
    /// By the blocks at their ends, the channels to and from junctions.
    arms: FxHashMap<BlockId, Vec<ChannelId>>,
    /// The pins of the surroundings that read each bit, but for those that take an `ap_idle`.
    watchers: FxHashMap<Bit, Vec<Slot>>,
    /// By the port that has its valid, the ready that an input without one depends on. A word that meets it low
    /// raises `kerf_fault`, so a proof need not cover that.
    alarms: FxHashMap<usize, Slot>,
}

/// The pin for the credits of `bundle`, if it is a link with credits at the design's ports.
fn credit_port(flow: &Dataflow, bundle: &Bundle) -> Option<Slot> {
    Some(bundle.credit.filter(|_| flow.is_ports(bundle.block()))?.partner)
}

impl<'a> Boundaries<'a> {
    pub fn new(netlist: &'a Netlist, flow: &'a Dataflow, units: &'a Units) -> Self {
        let (channels, outside, arms, watchers) = Default::default();
        let overruns = flow.overruns(netlist).into_iter().filter(|(_, overruns)| overruns.len() == 1);
        let alarms = overruns.map(|(input, overruns)| (input.valid.pin, overruns[0].ready)).collect();
        let mut found = Self { netlist, flow, units, channels, outside, arms, watchers, alarms };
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
            if channel.end.faces_glue {
                [channel.from, channel.to]
                    .iter()
                    .for_each(|&end| found.arms.entry(end).or_default().push(id));
                continue;
            }
            bits(channel.end.valid, channel.end.ready)
                .for_each(|bit| found.channels.entry(bit).or_default().push(id));
        }
        for block in flow.roles.keys().filter(|&block| units.is_surroundings[block]) {
            let mut is_handshake = FxHashSet::from_iter(flow.idle_pins.iter().copied());
            for bundle in &flow.bundles[block] {
                let credit = credit_port(flow, bundle);
                bits(bundle.valid, bundle.ready.or(credit))
                    .for_each(|bit| found.outside.entry(bit).or_default().push(bundle));
                is_handshake
                    .extend(bundle.valids().chain(bundle.ready).chain(credit).chain(bundle.payload_slots()));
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

    /// The channels that join `members` to a junction outside them, or a junction among them to the rest.
    fn arms_of(&self, members: &[BlockId]) -> BTreeSet<ChannelId> {
        let mut crossing = BTreeSet::new();
        for &id in members.iter().filter_map(|block| self.arms.get(block)).flatten() {
            // One that comes twice has both its ends inside.
            if !crossing.insert(id) {
                crossing.remove(&id);
            }
        }
        crossing
    }

    pub fn of(&self, members: &[BlockId]) -> Boundary {
        let arms = self.arms_of(members);
        let (blocks, wires) = Wires::of(self.netlist, self.flow, members, &arms, |bit| self.is_reset(bit));
        let mut boundary = Boundary { blocks, ..Boundary::default() };
        arms.into_iter().for_each(|id| self.add_arm(&mut boundary, id, &wires));
        let touched = || wires.inputs.iter().chain(&wires.outputs);
        let channels: BTreeSet<_> =
            touched().filter_map(|bit| self.channels.get(bit)).flatten().copied().collect();
        let mut starts = Vec::new();
        for id in channels {
            let channel = &self.flow.channels[id];
            if let Some(crossing) = self.of_channel(id, channel, &wires) {
                if channel.kind == Kind::Buffer {
                    boundary.obstacle = Some("a ping-pong buffer is beyond the prover");
                }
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
                    && crossing.channel.is_none_or(|id| {
                        let end = &self.flow.channels[id].end;
                        !end.faces_glue || end.valid == bundle.valid
                    })
                    && valid_bit(crossing) == self.netlist.bit(bundle.valid)
            };
            let (credit, meets) = (credit_port(self.flow, bundle), |slot| wires.meet(self.netlist, slot));
            let is_met = [bundle.valid].into_iter().chain(bundle.ready.or(credit)).any(meets);
            if is_met && !boundary.crossings.iter().any(is_known) {
                if credit.is_some_and(|credit| meets(credit) != meets(bundle.valid)) {
                    boundary.obstacle = Some("it has only one way of a link with credits");
                }
                starts.extend(self.own_start(bundle).map(|start| (boundary.crossings.len(), start)));
                let crossing = self.of_bundle(bundle, &wires);
                boundary.crossings.extend(crossing.way_back().into_iter().chain([crossing]));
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

    fn add_arm(&self, boundary: &mut Boundary, id: ChannelId, wires: &Wires) {
        let (channel, number) = (&self.flow.channels[id], boundary.crossings.len());
        let (end, is_input) = (&channel.end, wires.inside.contains(&channel.to));
        if wires.inside.contains(&end.valid.block) {
            let data = end.payload.iter().map(|&(slot, place)| (slot, Strand::Data(place)));
            let pins: Vec<_> = match is_input {
                true => data.chain([(end.valid, Strand::Valid)]).collect(),
                false => end.ready.map(|slot| (slot, Strand::Ready)).into_iter().collect(),
            };
            boundary.rewired.extend(pins.into_iter().map(|(slot, strand)| (slot, (number, strand))));
        }
        boundary.crossings.push(Crossing::of(id, channel, is_input, channel.payload.clone()));
    }

    fn of_channel(&self, id: ChannelId, channel: &Channel, wires: &Wires) -> Option<Crossing> {
        let end = &channel.end;
        let has_end = wires.inside.contains(&end.valid.block);
        let crosses = match has_end {
            true => !wires.inside.contains(if end.is_source { &channel.to } else { &channel.from }),
            false => [end.valid].into_iter().chain(end.ready).any(|slot| wires.meet(self.netlist, slot)),
        };
        let is_input = has_end != end.is_source;
        let data = Self::own_bits(channel.payload.iter().copied(), is_input, wires);
        crosses.then(|| Crossing::of(id, channel, is_input, data))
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
            Some(_) if is_input && bundle.is_guarded[0] => Protocol::Enabled,
            Some(_) => Protocol::Handshake,
        };
        let data =
            Self::own_bits(bundle.payload_slots().filter_map(|slot| self.netlist.bit(slot)), is_input, wires);
        let pin = &self.netlist.blocks[bundle.block()].pins[bundle.valid.pin];
        Crossing {
            name: if bundle.stem.is_empty() { pin.name.clone() } else { bundle.stem.clone() },
            port: Port {
                is_input,
                width: data.len(),
                protocol,
                is_stream: bundle.kind() == Kind::Stream,
                is_guarded: false,
            },
            channel: None,
            valid: Some(bundle.valid),
            ready,
            data,
            credit: credit_port(self.flow, bundle).and(bundle.credit),
        }
    }

    fn add_plain_wires(&self, boundary: &mut Boundary, wires: &Wires) {
        let mut given = FxHashSet::default();
        for crossing in &boundary.crossings {
            let slot = if crossing.port.is_input { crossing.valid } else { crossing.ready };
            if slot.is_some_and(|slot| boundary.rewired.contains_key(&slot)) {
                continue;
            }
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
            let port = Port {
                is_input: false,
                width: pin.len(),
                protocol: Protocol::Level,
                is_stream: false,
                is_guarded: false,
            };
            let data = pin.iter().map(|found| found.1).collect();
            boundary.crossings.push(Crossing {
                name,
                port,
                channel: None,
                valid: None,
                ready: None,
                data,
                credit: None,
            });
        }
    }
}
