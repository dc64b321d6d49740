//! The order between the design's ports. Pipes hold words and take different times, so where the original enforces an
//! order that a host can count on, the channels that could upset it stay uncut.

use std::collections::BTreeSet;

use kerf_prover::{Finding, Port, Protocol};

use super::crossing::Crossing;
use super::doubt::Doubt;
use super::judge::{Judge, Standing};
use super::unit::{axi_channel, takes_writes};
use super::{Basis, Uncut};
use crate::dataflow::bundle::Bundle;
use crate::dataflow::{Kind, Role};
use crate::generator::Promise;
use crate::handles::{BlockId, ChannelId};
use crate::netlist::{Form, Netlist};

impl Judge<'_> {
    /// What must stay uncut round `unit`, which has a basis.
    pub(super) fn keep_order(&mut self, unit: usize) -> Vec<Uncut> {
        let mut kept = self.ordered_outputs(unit);
        let starts = self.live_arguments(unit);
        let setting = starts.first().map(|_| "an argument".to_owned()).or_else(|| self.live_setting(unit));
        kept.extend(self.keep_lead(unit, setting.as_deref()));
        if let Some(setting) = setting {
            let what =
                format!("reads {setting} while it runs, so a change of that must not overtake its words");
            let channels = self.upstream(unit).into_iter().chain(starts).collect();
            kept.push(self.uncut(unit, &Doubt::new(what), channels));
        }
        kept.retain(|uncut| !uncut.channels.is_empty());
        kept
    }

    /// A register file that no generator made may do anything, so it sees its port as it did.
    pub(super) fn keep_register_ports(&self) -> Vec<Uncut> {
        let mut kept = Vec::new();
        for &block in &self.units.register_files {
            let ports = self.flow.channels.iter_enumerated().filter(|&(id, channel)| {
                let ends = [channel.from, channel.to];
                ends.contains(&block)
                    && (channel.end.faces_glue || ends.iter().any(|&end| self.flow.is_environment(end)))
                    && !self.claims.channels[id]
            });
            let channels: Vec<_> = ports.map(|found| found.0).collect();
            if !self.claims.blocks[block] && !matches!(self.generators.promise(block), Promise::Kept { .. }) {
                let reason =
                    format!("{} holds registers that the host polls", self.netlist.blocks[block].name);
                kept.push(Uncut { channels, block, reason, trace: None, doubted: vec![block] });
            }
        }
        kept
    }

    pub(super) fn is_data(&self, channel: ChannelId) -> bool {
        let found = &self.flow.channels[channel];
        matches!(found.kind, Kind::Stream | Kind::Buffer)
            && !found.is_credit_return()
            && !self.units.is_fabric(found)
    }

    /// The channels by which words come to `unit`, from however far.
    fn upstream(&self, unit: usize) -> BTreeSet<ChannelId> {
        let (mut found, mut pending) = (BTreeSet::new(), vec![unit]);
        while let Some(unit) = pending.pop() {
            for &channel in &self.incoming[unit] {
                if self.is_data(channel) && !self.claims.channels[channel] && found.insert(channel) {
                    pending.extend(self.units.of[self.flow.channels[channel].from]);
                }
            }
        }
        found
    }

    /// Those of `pending` that carry data, and all that their words go on by.
    pub(super) fn downstream(&self, mut pending: Vec<ChannelId>) -> BTreeSet<ChannelId> {
        let mut found = BTreeSet::new();
        while let Some(channel) = pending.pop() {
            if self.is_data(channel) && found.insert(channel) {
                pending.extend(
                    self.units.of[self.flow.channels[channel].to].iter().flat_map(|&to| &self.outgoing[to]),
                );
            }
        }
        found
    }

    /// The handshake of `block` that gives or takes the words of `channel`.
    fn bundle_of(&self, block: BlockId, channel: ChannelId) -> Option<&Bundle> {
        let found = &self.flow.channels[channel];
        let before_inverter = |slot| {
            let bit = self.netlist.bit(slot)?;
            let glue = self.flow.driver(bit).and_then(|driver| self.netlist.blocks[driver].glue());
            Some(if let Some(Form::Inverse(input)) = glue.and_then(|glue| glue.form) { input } else { bit })
        };
        let mut own =
            self.flow.bundles[block].iter().filter(|bundle| bundle.is_source == (block == found.from));
        own.find(|bundle| before_inverter(bundle.valid) == before_inverter(found.end.valid))
    }

    /// If `channel` is an output of the design, or leads to one through a junction, the port that has its valid. Of
    /// several, it is one whose order matters.
    pub(super) fn output_pin(&self, channel: ChannelId) -> Option<usize> {
        let to = self.flow.channels[channel].to;
        if self.flow.channels[channel].junction() == Some(to) {
            let pins = self.outputs_of_junction(self.units.of[to]?).into_iter();
            return pins.min_by_key(|pin| self.claims.unordered.contains(pin));
        }
        Some(self.bundle_of(to, channel).filter(|_| self.flow.is_ports(to))?.valid.pin)
    }

    /// If `channel` goes to the design's ports or to its processor system, the name of the valid there.
    fn output_name(&self, channel: ChannelId) -> Option<String> {
        let to = self.flow.channels[channel].to;
        if self.flow.channels[channel].junction() == Some(to) {
            return self.output_pin(channel).map(|pin| self.port_name(pin));
        }
        let valid = self.bundle_of(to, channel).filter(|_| self.flow.is_environment(to))?.valid;
        Some(self.netlist.blocks[to].pins[valid.pin].name.clone())
    }

    fn port_name(&self, pin: usize) -> String {
        self.netlist.blocks[Netlist::PORTS].pins[pin].name.clone()
    }

    /// The name of a plain input that `unit` reads, and that may change while words are on their way to it.
    fn live_setting(&self, unit: usize) -> Option<String> {
        let is_generated = matches!(self.standings[&unit], Standing::Sound { basis: Basis::Generator, .. });
        let starts = |block: BlockId| {
            let is_token = |bundle: &Bundle| bundle.kind() == Kind::Start || bundle.payload.is_empty();
            self.flow.bundles[block].iter().any(|bundle| bundle.is_source && is_token(bundle))
        };
        for block in self.workers(unit) {
            let has_registers =
                self.flow.bundles[block].iter().any(|found| takes_writes(self.netlist, self.flow, found));
            if has_registers && !(is_generated && self.design.starts_itself(block)) {
                return Some("its AXI4-Lite registers".to_owned());
            }
        }
        // A generator takes the settings of a design that is started to be steady from the start on.
        if is_generated && self.units.register_files.iter().copied().chain([Netlist::PORTS]).any(starts) {
            return None;
        }
        let bit = *self.boundary(&[unit]).settings.first()?;
        Some(self.netlist.nets[self.netlist.net_of(bit)?].path.clone())
    }

    /// The starts of `unit` whose arguments come from the surroundings, unless it takes those in at the start alone.
    fn live_arguments(&mut self, unit: usize) -> Vec<ChannelId> {
        if !matches!(self.standings[&unit], Standing::Sound { basis: Basis::Proved, .. }) {
            return Vec::new();
        }
        let is_set_outside = |bit| {
            let driver = self.flow.driver(bit);
            driver.is_some_and(|block| {
                self.units.is_surroundings[block] || self.flow.roles[block] == Role::Glue
            })
        };
        let has_arguments = |&id: &ChannelId| {
            let channel = &self.flow.channels[id];
            channel.kind == Kind::Start
                && !self.claims.channels[id]
                && channel.payload.iter().copied().any(is_set_outside)
        };
        let starts: Vec<_> = self.incoming[unit].iter().copied().filter(has_arguments).collect();
        if starts.is_empty() {
            return starts;
        }
        let mut boundary = self.boundary(&[unit]);
        let channels: Vec<_> = boundary.crossings.iter().map(|crossing| crossing.channel).collect();
        for (crossing, id) in boundary.crossings.iter_mut().zip(&channels) {
            let Some(start) = id.filter(|id| starts.contains(id)).map(|id| &self.flow.channels[id]) else {
                continue;
            };
            let is_its_done = |id: &Option<ChannelId>| {
                id.map(|id| &self.flow.channels[id])
                    .is_some_and(|done| done.kind == Kind::Done && done.from == start.to)
            };
            crossing.port.protocol = Protocol::Fleeting { done: channels.iter().position(is_its_done) };
        }
        match self.prover.prove(&[&boundary])[..] {
            [Finding::Proved { .. }] => Vec::new(),
            _ => starts,
        }
    }

    /// The ways from `unit` to the design's outputs, where it waits for words to be taken before it writes towards
    /// another output: a frame, say, and then its length.
    fn ordered_outputs(&self, unit: usize) -> Vec<Uncut> {
        let streams: Vec<_> = self.outgoing[unit].iter().copied().filter(|&id| self.is_data(id)).collect();
        let Standing::Sound { basis, is_fork, .. } = self.standings[&unit] else { return Vec::new() };
        let is_proved = basis == Basis::Proved;
        let plain = if is_proved && !streams.is_empty() { self.plain_output(unit) } else { None };
        let mut kept = Vec::new();
        for &first in streams.iter().filter(|&&first| !self.claims.channels[first]) {
            let has_data = |id: ChannelId| !self.flow.channels[id].payload.is_empty();
            let is_forked = |second: ChannelId| is_fork && has_data(first) && has_data(second);
            // A fork that offers each word to all its outputs at once lets any of them go first.
            let is_later =
                |&&second: &&ChannelId| second != first && self.waits_for(second, first, is_forked(second));
            let later: Vec<_> = streams.iter().filter(is_later).copied().collect();
            // A notice that goes straight to a port trails the words wherever those go first. A fork's word is none.
            let mut notices = later.iter().filter(|&&second| !is_forked(second));
            let direct = notices.find_map(|&second| self.output_name(*self.way_out(second)?.last()?));
            let notice = plain.clone().or(direct.filter(|_| is_proved));
            let found = match notice {
                Some(name) => Some((name, Vec::from_iter(self.downstream(vec![first])))),
                None => self.way_out(first).and_then(|way| {
                    let mut reached = self.downstream(later).into_iter().filter(|other| !way.contains(other));
                    let name = reached.find_map(|other| self.output_name(other));
                    Some((
                        name.or_else(|| self.outputs_of_junction(unit).pop().map(|pin| self.port_name(pin)))?,
                        way,
                    ))
                }),
            };
            let Some((after, mut way)) = found else { continue };
            let Some(&last) = way.iter().find(|&&channel| self.way_out(channel).is_some()) else { continue };
            let before = &self.flow.channels[last].name;
            let what = format!("may raise {after} only after the words of {before} have been taken");
            way.retain(|&channel| !self.claims.channels[channel]);
            kept.push(self.uncut(unit, &Doubt::new(what), way));
        }
        kept
    }

    /// The name of an output of `unit` that the surroundings cannot hold up, and that is no done.
    fn plain_output(&self, unit: usize) -> Option<String> {
        let mut outputs = self.boundary(&[unit]).crossings.into_iter().filter(|found| !found.port.is_input);
        let is_plain = |port: Port| {
            port.protocol == Protocol::Level || port.is_stream && port.protocol == Protocol::Unstoppable
        };
        let has_credits = |found: &Crossing| {
            found.channel.is_none() && found.credit.is_some_and(|credit| !credit.is_return)
        };
        Some(outputs.find(|found| is_plain(found.port) || has_credits(found))?.name)
    }

    /// The channels from `first` to an output that has no order of its own, if no block on the way stores a word.
    fn way_out(&self, first: ChannelId) -> Option<Vec<ChannelId>> {
        self.way_on(first, &mut BTreeSet::new())
    }

    /// The same, but not by the channels that have been `seen`. A junction may pass a word on by any of its outputs.
    fn way_on(&self, first: ChannelId, seen: &mut BTreeSet<ChannelId>) -> Option<Vec<ChannelId>> {
        let mut way = vec![first];
        loop {
            let last = way[way.len() - 1];
            seen.insert(last).then_some(())?;
            let to = self.flow.channels[last].to;
            if self.flow.channels[last].junction() == Some(to) && !self.claims.channels[last] {
                let onward = self.outgoing[self.units.of[to]?].iter();
                let beyond: Vec<_> = onward.filter_map(|&next| self.way_on(next, seen)).flatten().collect();
                return (!beyond.is_empty() || self.output_pin(last).is_some())
                    .then(|| [way, beyond].concat());
            }
            let taken = self.bundle_of(to, last).filter(|_| !self.claims.channels[last])?;
            if self.flow.is_environment(to) {
                return axi_channel(self.netlist, taken).is_none().then_some(way);
            }
            let pins = &self.netlist.blocks[to].pins;
            let passes = |&&next: &&ChannelId| {
                let given = self.bundle_of(to, next).filter(|_| self.flow.channels[next].from == to);
                let follows = |given: &Bundle| {
                    self.design.insides().follows(
                        to,
                        &pins[taken.valid.pin].name,
                        &pins[given.valid.pin].name,
                    )
                };
                let onward = &self.flow.channels[next];
                !way.contains(&next) && (given.is_some_and(follows) || onward.junction() == Some(onward.from))
            };
            way.push(*self.outgoing[self.units.of[to]?].iter().find(passes)?);
        }
    }

    /// Whether the valid of `second` may depend on the ready of `first`, within a cycle if `at_once`. Both leave one
    /// unit.
    fn waits_for(&self, second: ChannelId, first: ChannelId, at_once: bool) -> bool {
        let block = self.flow.channels[first].from;
        let is_one_block = self.flow.channels[second].from == block;
        let pins = &self.netlist.blocks[block].pins;
        match (self.bundle_of(block, first).and_then(|bundle| bundle.ready), self.bundle_of(block, second)) {
            (Some(ready), Some(later)) if is_one_block => {
                let (insides, ready, valid) =
                    (self.design.insides(), &pins[ready.pin].name, &pins[later.valid.pin].name);
                if at_once {
                    insides.follows(block, ready, valid)
                } else {
                    insides.depends(block, ready, valid)
                }
            }
            _ => true,
        }
    }
}
