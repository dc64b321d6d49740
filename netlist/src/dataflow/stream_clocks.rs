//! The clock that each end of a stream runs on, and what may cross only on the main one.

use std::collections::BTreeSet;

use petgraph::unionfind::UnionFind;

use super::bundle::Bundle;
use super::domains::{ClockId, Domains};
use super::recognise::Recognition;
use super::wiring::{Reader, Wiring};
use super::{Channel, Dataflow, Kind};
use crate::handles::BlockId;
use crate::netlist::Netlist;

const UNKNOWN: &str = "the stream may not run on the rising edge of a clock that every FPGA can have";

impl Wiring<'_> {
    /// The clocks that `bundle` may run on, which are none if nothing in its block tells. None if it is no shared clock.
    fn clocks_of_bundle(&self, bundle: &Bundle) -> Option<BTreeSet<ClockId>> {
        let block = bundle.block();
        let (mut pins, made) = (self.clock_pins(block)?, BTreeSet::from_iter(self.made_by(block)));
        if pins.iter().any(|pin| pin.1 != pins[0].1) {
            let Some(output) = (if bundle.is_source { Some(bundle.valid) } else { bundle.ready }) else {
                return Some(pins.into_iter().map(|pin| pin.1).chain(made).collect());
            };
            // The registers that drive its valid or its ready are those with the nearest clock.
            let output = &self.pin(output).name;
            let distance = |clock: &str| match self.insides.is_opaque(block) {
                true => Some(u64::from(!is_named_after(output, clock))),
                false => self.insides.delay(block, clock, output),
            };
            let nearest = pins.iter().filter_map(|pin| distance(pin.0)).min();
            pins.retain(|pin| distance(pin.0) == nearest);
        }
        Some(pins.into_iter().map(|pin| pin.1).chain(made).collect())
    }

    /// The clocks of a stream's sender and of its receiver, or why they are not known.
    pub fn stream_clocks(&self, source: &Bundle, sink: &Bundle) -> Result<[ClockId; 2], String> {
        let (sent, taken) = self.clocks_of_bundle(source).zip(self.clocks_of_bundle(sink)).ok_or(UNKNOWN)?;
        let mut common = if sent.is_empty() || taken.is_empty() { &sent | &taken } else { &sent & &taken };
        if common.contains(&ClockId::MAIN) {
            common.retain(|&clock| !self.domains[clock].is_double);
        }
        match Vec::from_iter(common)[..] {
            [clock] => Ok([clock; 2]),
            [] if sent.is_empty() && self.has_one_domain => Ok([ClockId::MAIN; 2]),
            // Blocks with a clock port each, which their surroundings must drive alike. Each end keeps its own.
            [] if !sent.is_empty() => {
                let port = |bundle: &Bundle| {
                    let clock = self.only_clock(bundle.block())?;
                    (self.domains[clock].port.is_some() && !self.domains[clock].is_double).then_some(clock)
                };
                let both = port(source).zip(port(sink)).map(<[_; 2]>::from);
                both.ok_or_else(|| "the two ends of the stream run on different clocks".to_owned())
            }
            _ => Err("nothing tells which clock the stream runs on".to_owned()),
        }
    }
}

impl Dataflow {
    /// Whether every stream runs on the main clock or its double. Clocks that a stream joins with no FIFO between are one.
    pub(super) fn has_one_clock(&self) -> bool {
        let mut same = UnionFind::new(self.domains.clocks.len().max(1));
        let ends = || self.channels.iter().map(|channel| channel.end.clocks);
        ends().for_each(|[from, to]| _ = same.union(from.0, to.0));
        let mut clocks = ends().flatten().chain(self.domains.inputs.values().copied());
        clocks.all(|clock| same.equiv(clock.0, ClockId::MAIN.0) || self.domains[clock].is_double)
    }
}

/// Whether the `port` of a black box starts as its `clock` does, as `m_axis_tvalid` and `m_axis_aclk` do.
fn is_named_after(port: &str, clock: &str) -> bool {
    clock
        .rsplit_once('_')
        .is_some_and(|(stem, _)| port.strip_prefix(stem).is_some_and(|rest| rest.starts_with('_')))
}

impl Recognition<'_> {
    /// Fences, confirmations, the count behind `ap_idle` and skid FIFOs know only the main clock and one reset. The
    /// streams that would need them otherwise stay uncut.
    pub fn keep_other_domains_plain(&mut self) {
        let wiring = self.wiring;
        let has_idle =
            wiring.uses.iter().any(|&(bit, reader)| wiring.is_status(reader) && !wiring.is_free(bit));
        let is_control = |channel: &&Channel| matches!(channel.kind, Kind::Start | Kind::Done);
        let controlled: BTreeSet<_> =
            self.channels.iter().filter(is_control).map(|channel| channel.end.valid.block).collect();
        let has_many_resets = wiring.domains.resets.len() > 1 || self.shares_work_with_main_reset();
        let mut kept = Vec::new();
        for (id, Channel { from, to, end, .. }) in self.channels.iter_enumerated() {
            let is_ordered = has_idle || end.confirmation.is_some() || controlled.contains(from);
            let reason = match end.clocks == [ClockId::MAIN; 2] {
                true if end.skid.is_some() && has_many_resets => {
                    "an almost-full stream is cut only under one reset"
                }
                false if end.skid.is_some() => "an almost-full stream is cut only on the main clock",
                false if is_ordered => {
                    "block control waits for the stream, and counts words only on the main clock"
                }
                _ => continue,
            };
            kept.push((id, [*from, *to], wiring.bit(end.valid), reason));
        }
        for (id, [from, to], bit, reason) in kept {
            self.withdrawn.insert(id);
            bit.into_iter()
                .for_each(|bit| self.keep_together(from, Reader { block: to, slot: None }, bit, reason));
        }
    }

    /// Whether some blocks with streams take the main reset, and others another one that is shared.
    fn shares_work_with_main_reset(&self) -> bool {
        let wiring = self.wiring;
        let reached = wiring.main_reset.filter(|_| !wiring.domains.resets.is_empty());
        let mut reached = reached.into_iter().flat_map(|reset| wiring.reached_by(wiring.port(reset.pin)));
        reached.any(|block| !self.bundles[block].is_empty() && !wiring.is_ports(block))
    }

    /// Keeps on the host what makes a shared clock or reset, and the processor system.
    pub fn keep_sources_on_host(&mut self) {
        let wiring = self.wiring;
        let mut keep = |block: BlockId, bit, reason| {
            self.keep_together(Netlist::PORTS, Reader { block, slot: None }, bit, reason);
        };
        for (block, bit) in wiring.sources_of_shared() {
            keep(block, bit, "what makes a clock or a reset stays on the host");
        }
        for &block in &wiring.system {
            let mut bits = wiring.netlist.blocks[block].pins.iter().flat_map(|pin| &pin.bits);
            if let Some(&bit) = bits.find(|bit| !bit.is_constant()) {
                keep(block, bit, "the processor system stays on the host");
            }
        }
    }

    /// The domains, with who needs each clock and reset.
    pub fn domains(&self) -> Domains {
        let wiring = self.wiring;
        let mut domains = Domains { readers: wiring.readers_of_shared(), ..wiring.domains.clone() };
        // The producer of a ping-pong buffer may get a shadow of it.
        for buffer in self.channels.iter().filter(|channel| channel.kind == Kind::Buffer) {
            for readers in domains.readers.values_mut().filter(|readers| readers.contains(&buffer.to)) {
                readers.push(buffer.from);
            }
        }
        for input in
            self.bundles[Netlist::PORTS].iter().filter(|input| input.is_source && !wiring.has_one_domain)
        {
            let Some(valid) = wiring.bit(input.valid) else { continue };
            let mut readers = wiring.forward(valid);
            readers.sort_unstable();
            let clock = readers.into_iter().find_map(|reader| {
                let sink = self.bundles[reader.block].iter().find(|sink| Some(sink.valid) == reader.slot);
                let clocks = sink.and_then(|sink| wiring.stream_clocks(input, sink).ok());
                clocks.map(|clocks| clocks[0]).or_else(|| wiring.only_clock(reader.block))
            });
            domains.inputs.extend(clock.map(|clock| (input.valid.pin, clock)));
        }
        domains
    }
}
