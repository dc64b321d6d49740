//! Streams: two bundles that are wired to each other, and to nothing else.

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bundle::Bundle;
use super::recognise::Recognition;
use super::wiring::Reader;
use super::{Channel, End, Kind};
use crate::handles::{BlockId, ChannelId};
use crate::netlist::{Bit, Netlist, Slot};

/// One handshake wire, which may pass through an inverter.
struct Strand {
    /// The bit on the pin that drives it.
    sent: Bit,
    /// The bit on the pins that read it.
    seen: Bit,
    readers: Vec<Reader>,
    inverter: Option<Reader>,
}

impl Strand {
    /// The uses of it by those who read `sent`.
    fn first_uses(&self) -> Vec<(Bit, Reader)> {
        self.inverter.map_or_else(|| self.last_uses(), |inverter| vec![(self.sent, inverter)])
    }

    fn last_uses(&self) -> Vec<(Bit, Reader)> {
        self.readers.iter().map(|&reader| (self.seen, reader)).collect()
    }
}

/// A stream that has been made a channel, and what it takes to undo that.
pub(super) struct Explained {
    channel: ChannelId,
    /// The receiver's valid.
    taken: Slot,
    uses: Vec<(Bit, Reader)>,
}

impl<'a> Recognition<'a> {
    pub fn streams(&mut self) {
        let (mut joined, mut refused) = (self.credit_links(), Vec::new());
        for sink in
            self.bundles.iter().flatten().filter(|bundle| bundle.kind() == Kind::Stream && !bundle.is_source)
        {
            let Some(source) = self.source_of(sink).filter(|_| !joined.contains(&sink.valid)) else {
                continue;
            };
            match self.stream(source, sink) {
                Ok((channel, uses)) => {
                    self.explained.extend(uses.iter().copied());
                    let explained = Explained { channel: self.channels.next_key(), taken: sink.valid, uses };
                    self.written.entry(source.block()).or_default().push(explained);
                    self.channels.push(channel);
                    joined.extend([source.valid, sink.valid]);
                }
                Err(reason) => refused.push((source, sink, reason)),
            }
        }
        self.find_junctions(&joined);
        for (source, sink, reason) in refused {
            let slots = sink.valids().chain(source.ready).chain(sink.payload_slots());
            let bits: Vec<_> = slots.filter_map(|slot| self.wiring.carried(slot)).collect();
            self.refuse_stream(source.block(), sink.valid, bits, &reason);
        }
    }

    /// The stream of another block whose valid `sink` takes, straight or inverted.
    fn source_of(&self, sink: &Bundle) -> Option<&'a Bundle> {
        let seen = self.wiring.bit(sink.valid).filter(|bit| !self.filling.contains(bit))?;
        let source = self.sources.get(&self.wiring.inverse_of(seen).unwrap_or(seen)).copied();
        source.filter(|source| source.kind() == Kind::Stream && source.block() != sink.block())
    }

    /// A done waits until its block's words have been taken. A block that hands them on in the same cycle has
    /// not taken them, so no link may come after it.
    pub fn keep_passing_streams(&mut self, block: BlockId) {
        let mut writers = vec![block];
        while let Some(writer) = writers.pop() {
            let written = self.bundles[writer]
                .iter()
                .filter(|bundle| bundle.kind() == Kind::Stream && bundle.is_source);
            let valids = written.filter_map(|bundle| self.wiring.bit(bundle.valid));
            let mut takers: Vec<_> = valids
                .flat_map(|valid| self.wiring.forward(valid))
                .filter_map(|reader| reader.slot)
                .collect();
            takers.sort_unstable();
            for taken in takers {
                let mut onward = self.bundles[taken.block].iter().filter(|bundle| bundle.is_source);
                let Some(sink) = self.stream_sinks(taken.block).find(|sink| sink.valid == taken) else {
                    continue;
                };
                let passes = |source: &Bundle| source.kind() == Kind::Stream && self.hands_on(sink, source);
                let is_new = !self.wiring.is_environment(taken.block) && !self.passing.contains(&taken.block);
                // A done of its own has a fence of its own.
                let has_done = self
                    .bundle(taken.block, Kind::Done, true)
                    .is_some_and(|done| self.wiring.is_heard(done.valid));
                if is_new && !has_done && onward.any(passes) {
                    self.passing.insert(taken.block);
                    let reason = format!(
                        "{} passes words on combinationally, so a link after it would let {}'s done or ready overtake them",
                        self.name(taken.block),
                        self.name(block)
                    );
                    self.keep_streams_with(taken.block, &reason);
                    writers.push(taken.block);
                }
            }
        }
    }

    /// Turns the streams that leave `block` back into uncuttable nets.
    pub fn keep_streams_with(&mut self, block: BlockId, reason: &str) {
        for Explained { channel, taken, uses } in self.written.remove(&block).unwrap_or_default() {
            self.withdrawn.insert(channel);
            for used in &uses {
                self.explained.remove(used);
            }
            self.refuse_stream(block, taken, uses.into_iter().map(|used| used.0).collect(), reason);
        }
    }

    pub fn refuse_stream(&mut self, source: BlockId, taken: Slot, bits: Vec<Bit>, reason: &str) {
        self.refusals.extend(bits.into_iter().map(|bit| (bit, reason.to_owned())));
        // A wire that one end ignores would join nothing by itself.
        if let Some(valid) = self.wiring.bit(taken) {
            let (driver, reader) = self.junctions.stand_in(source, valid, taken.into());
            self.keep_together(driver, reader, valid, reason);
        }
    }

    /// The wire from the pin `driver` to `readers`, if it keeps its meaning on the way. `is_inverted` says
    /// whether the two ends are active at different levels.
    fn strand(&self, driver: Slot, readers: &[Slot], is_inverted: bool) -> Option<Strand> {
        let wiring = self.wiring;
        let (sent, seen) = (wiring.bit(driver)?, wiring.bit(readers[0])?);
        let inverter = wiring.driver(seen).filter(|_| is_inverted).map(|block| Reader { block, slot: None });
        let readers = readers.iter().filter(|&&slot| wiring.pin(slot).is_read).map(|&slot| slot.into());
        let origin = if is_inverted { wiring.inverse_of(seen)? } else { seen };
        (origin == sent).then(|| Strand { sent, seen, readers: readers.collect(), inverter })
    }

    /// Valid and ready between `source` and `sink`, or why they are no handshake.
    fn handshake(&self, source: &Bundle, sink: &Bundle) -> Result<[Strand; 2], String> {
        let wiring = self.wiring;
        let (from, to) = (self.name(source.block()), self.name(sink.block()));
        match (source.skid, sink.skid) {
            (Some(_), None) if sink.ready.is_some() => {
                return Err(format!("{from} expects an almost-full flag, and {to} gives a ready"));
            }
            (None, Some(_)) if source.ready.is_some() => {
                return Err(format!("{from} expects a ready, and {to} gives an almost-full flag"));
            }
            (Some(sent), Some(taken)) if sent > taken => {
                return Err(format!(
                    "{from} may send {sent} words after the flag, and {to} takes only {taken}"
                ));
            }
            _ => {}
        }
        let differs = |wire: usize| source.is_inverted[wire] != sink.is_inverted[wire];
        let ready =
            source.ready.zip(sink.ready).and_then(|(heard, sent)| self.strand(sent, &[heard], differs(1)));
        let ready = ready.ok_or_else(|| match wiring.is_ports(sink.block()) && sink.ready.is_none() {
            true => "the output has no ready; `ports:` in kerf.yaml can move it with its block".to_owned(),
            false => format!("no ready goes straight back from {to} to {from}"),
        })?;
        let valid = self.strand(source.valid, &sink.valids().collect::<Vec<_>>(), differs(0));
        let valid = valid.ok_or_else(|| format!("{to} takes {from}'s valid at the wrong level"))?;
        for (strand, slot) in [(&valid, Some(sink.valid)), (&ready, source.ready)] {
            if let Some(slot) = slot.filter(|_| strand.readers.is_empty()) {
                return Err(format!("{} never reads its {}", self.name(slot.block), wiring.pin(slot).name));
            }
        }
        if !source.is_enabled || !sink.is_enabled {
            return Err("a clock enable can stop the handshake".to_owned());
        }
        Ok([valid, ready])
    }

    /// The channel from `source` to `sink` and the uses of bits that it accounts for, or why there is none.
    fn stream(&self, source: &Bundle, sink: &Bundle) -> Result<(Channel, Vec<(Bit, Reader)>), String> {
        let wiring = self.wiring;
        let (from, to) = (self.name(source.block()), self.name(sink.block()));
        let [valid, ready] = self.handshake(source, sink)?;
        let clocks = wiring.stream_clocks(source, sink)?;
        // The bridge takes over the receiver's pins, unless those are the design's own.
        let (is_input, at_source) = (wiring.is_ports(source.block()), wiring.is_ports(sink.block()));
        if is_input && at_source {
            return Err("the stream goes straight from one port to another".to_owned());
        }
        // Inside the design, a level that was taken for a sideband shows in the simulation. At its edge nothing would.
        if let Some(pin) = sink.doubtful.filter(|_| at_source && sink.payload.len() > 1) {
            let name = &wiring.netlist.blocks[Netlist::PORTS].pins[pin].name;
            return Err(format!("the port {name} may be read while valid is low"));
        }

        let offered: FxHashMap<_, _> =
            source.payload_slots().filter_map(|slot| Some((wiring.bit(slot)?, slot))).collect();
        let mut payload = IndexSet::new();
        let (mut taken, mut uses) = (Vec::new(), Vec::new());
        for (slot, bit) in sink.payload_slots().filter_map(|slot| Some((slot, wiring.carried(slot)?))) {
            if !offered.contains_key(&bit) {
                let pin = &wiring.pin(slot).name;
                return Err(format!("{pin} of {to} does not come straight from {from}'s stream"));
            }
            taken.push((slot, payload.insert_full(bit).0));
            uses.push((bit, slot.into()));
        }

        let on_strands = [&valid, &ready].map(|strand| [strand.first_uses(), strand.last_uses()].concat());
        let own: FxHashSet<_> = on_strands.iter().flatten().chain(&uses).copied().collect();
        let is_sampled =
            |bit, reader| !at_source && !is_input && bit == valid.sent && wiring.is_status(reader);
        for bit in [valid.sent, valid.seen, ready.sent, ready.seen].into_iter().chain(payload.iter().copied())
        {
            if let Some(other) =
                wiring.readers(bit).find(|&reader| !own.contains(&(bit, reader)) && !is_sampled(bit, reader))
            {
                return Err(format!("{} watches the stream too", self.name(other.block)));
            }
        }

        // An inverter stays with the end that keeps its nets.
        let end = if at_source {
            uses.extend(valid.first_uses().into_iter().chain(ready.last_uses()));
            let payload = payload.iter().enumerate().map(|(place, bit)| (offered[bit], place)).collect();
            let is_strobe = source.is_strobe[0] || sink.is_strobe[0];
            End { ready: source.ready, payload, is_strobe, ..End::new(true, source.valid) }
        } else {
            uses.extend(valid.last_uses().into_iter().chain(ready.first_uses()));
            let (is_strobe, peeks) = (source.is_strobe[1] || sink.is_strobe[1], sink.peeks.clone());
            End { ready: sink.ready, payload: taken, is_strobe, peeks, ..End::new(false, sink.valid) }
        };
        let is_guarded =
            [sink.is_guarded[0] && source.is_strobe[0], source.is_guarded[1] && sink.is_strobe[1]];
        let end = End { skid: sink.skid, is_guarded, clocks, ..end };
        let name = match source.stem.as_str() {
            "" if is_input => "in".to_owned(),
            stem if is_input => stem.to_owned(),
            "" | "if" => format!("{from}.out"),
            "start" => format!("{from}.start_out"),
            stem => format!("{from}.{stem}"),
        };
        let payload = payload.into_iter().collect();
        Ok((Channel { name, kind: Kind::Stream, from: source.block(), to: sink.block(), payload, end }, uses))
    }
}
