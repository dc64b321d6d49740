//! Streams: two bundles that are wired to each other, and to nothing else.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;

use super::bundle::Bundle;
use super::recognise::Recognition;
use super::wiring::Reader;
use super::{Channel, End, Kind, MAX_WIDTH};
use crate::netlist::{Bit, Netlist};

impl Recognition<'_> {
    pub fn streams(&mut self) {
        let wiring = self.wiring;
        for sink in
            self.bundles.iter().flatten().filter(|bundle| bundle.kind() == Kind::Stream && !bundle.is_source)
        {
            let Some(&source) = wiring.bit(sink.valid).and_then(|valid| self.sources.get(&valid)) else {
                continue;
            };
            if source.kind() != Kind::Stream || source.block() == sink.block() {
                continue;
            }
            match self.stream(source, sink) {
                Ok(channel) => {
                    self.explained.extend(self.stream_uses(source, sink));
                    self.channels.push(channel);
                }
                Err(reason) => self.refuse_stream(source, sink, &reason),
            }
        }
    }

    /// A done waits until its block's words have been taken. A block that hands them on in the same cycle has
    /// not taken them, so no link may come after it.
    pub fn keep_passing_streams(&mut self, block: usize) {
        let mut writers = vec![block];
        while let Some(writer) = writers.pop() {
            let written = self.bundles[writer]
                .iter()
                .filter(|bundle| bundle.kind() == Kind::Stream && bundle.is_source);
            let valids = written.filter_map(|bundle| self.wiring.bit(bundle.valid));
            for taken in valids
                .flat_map(|valid| self.wiring.readers(valid))
                .filter_map(|reader| reader.slot)
                .collect::<Vec<_>>()
            {
                let bundles = &self.bundles[taken.block];
                let mut onward = bundles.iter().filter(|bundle| bundle.is_source);
                let passes = |bundle: &Bundle| {
                    self.wiring.insides.follows(
                        taken.block,
                        &self.wiring.pin(taken).name,
                        &self.wiring.pin(bundle.valid).name,
                    )
                };
                let is_plain = taken.block != Netlist::PORTS
                    && bundles.iter().all(|bundle| bundle.kind() == Kind::Stream);
                if is_plain && !self.passing.contains(&taken.block) && onward.any(passes) {
                    self.passing.insert(taken.block);
                    let reason = format!(
                        "{} stores no word, and {}'s ap_done must wait until its words are taken",
                        self.name(taken.block),
                        self.name(block)
                    );
                    self.keep_streams_with(taken.block, &reason);
                    writers.push(taken.block);
                }
            }
        }
    }

    /// Turns the streams that leave `block` back into ties.
    pub fn keep_streams_with(&mut self, block: usize, reason: &str) {
        let wiring = self.wiring;
        let leaving =
            self.channels.extract_if(.., |channel| channel.kind == Kind::Stream && channel.from == block);
        for channel in leaving.collect::<Vec<_>>() {
            let valid = wiring.bit(channel.end.valid);
            let sink = self.bundles[channel.to]
                .iter()
                .find(|sink| !sink.is_source && wiring.bit(sink.valid) == valid);
            if let Some((source, sink)) = valid.and_then(|valid| self.sources.get(&valid).copied()).zip(sink)
            {
                self.refuse_stream(source, sink, reason);
            }
        }
    }

    fn refuse_stream(&mut self, source: &Bundle, sink: &Bundle, reason: &str) {
        for used in self.stream_uses(source, sink) {
            self.explained.remove(&used);
            self.refusals.insert(used.0, reason.to_owned());
        }
        // A wire that one end ignores would tie nothing by itself.
        if let Some(valid) = self.wiring.bit(sink.valid) {
            self.tie(source.block(), sink.valid.into(), valid, reason);
        }
    }

    fn stream_uses(&self, source: &Bundle, sink: &Bundle) -> Vec<(Bit, Reader)> {
        let slots = [sink.valid].into_iter().chain(source.ready).chain(sink.payload_slots());
        slots.filter_map(|slot| Some((self.wiring.carried(slot)?, slot.into()))).collect()
    }

    /// The channel from `source` to `sink`, which share a valid, or why there is none.
    fn stream(&self, source: &Bundle, sink: &Bundle) -> Result<Channel, String> {
        let wiring = self.wiring;
        let (from, to) = (self.name(source.block()), self.name(sink.block()));
        let ready = source
            .ready
            .zip(sink.ready)
            .filter(|&(a, b)| wiring.bit(a).is_some() && wiring.bit(a) == wiring.bit(b));
        let Some((source_ready, sink_ready)) = ready else {
            return Err(format!("no ready goes straight back from {to} to {from}"));
        };
        for slot in [sink.valid, source_ready] {
            if !wiring.pin(slot).is_read {
                return Err(format!("{} never reads its {}", self.name(slot.block), wiring.pin(slot).name));
            }
        }
        if !source.is_enabled || !sink.is_enabled {
            return Err("a clock enable can stop the handshake".to_owned());
        }
        if !wiring.is_on_main_clock(source.block()) || !wiring.is_on_main_clock(sink.block()) {
            return Err("the stream may not run on the main clock's rising edge".to_owned());
        }

        // Inside the design, a level that was taken for a sideband shows in the simulation. At its edge nothing would.
        if let Some(pin) = sink.doubtful.filter(|_| sink.block() == Netlist::PORTS && sink.payload.len() > 1)
        {
            return Err(format!(
                "the port {} may be read between words",
                wiring.netlist.blocks[Netlist::PORTS].pins[pin].name
            ));
        }

        let offered: HashMap<_, _> =
            source.payload_slots().filter_map(|slot| Some((wiring.bit(slot)?, slot))).collect();
        let mut payload = IndexSet::new();
        let mut taken = Vec::new();
        for (slot, bit) in sink.payload_slots().filter_map(|slot| Some((slot, wiring.carried(slot)?))) {
            if !offered.contains_key(&bit) {
                return Err(format!(
                    "{} of {to} does not come straight from {from}'s stream",
                    wiring.pin(slot).name
                ));
            }
            taken.push((slot, payload.insert_full(bit).0));
        }
        if payload.len() > MAX_WIDTH {
            return Err(format!("the stream is {} bits wide, and a bridge takes {MAX_WIDTH}", payload.len()));
        }

        // The bridge takes over the receiver's pins, unless those are the design's own.
        let at_source = sink.block() == Netlist::PORTS;
        let own: HashSet<_> = self.stream_uses(source, sink).into_iter().collect();
        let valid = wiring.bit(sink.valid);
        let is_sampled = |bit, reader| {
            !at_source && Some(bit) == valid && source.block() != Netlist::PORTS && wiring.is_status(reader)
        };
        for bit in valid.into_iter().chain(wiring.bit(sink_ready)).chain(payload.iter().copied()) {
            if let Some(other) =
                wiring.readers(bit).find(|&reader| !own.contains(&(bit, reader)) && !is_sampled(bit, reader))
            {
                return Err(format!("{} watches the stream too", self.name(other.block)));
            }
        }

        let end = if at_source {
            let payload = payload.iter().enumerate().map(|(place, bit)| (offered[bit], place)).collect();
            let is_strobe = source.convention.valid_is_strobe || sink.convention.valid_is_strobe;
            End {
                is_source: true,
                valid: source.valid,
                ready: Some(source_ready),
                payload,
                is_strobe,
                start: None,
            }
        } else {
            let is_strobe = source.convention.ready_is_strobe || sink.convention.ready_is_strobe;
            End {
                is_source: false,
                valid: sink.valid,
                ready: Some(sink_ready),
                payload: taken,
                is_strobe,
                start: None,
            }
        };
        let name = match (source.block(), source.stem.as_str()) {
            (Netlist::PORTS, "") => "in".to_owned(),
            (Netlist::PORTS, stem) => stem.to_owned(),
            (_, "" | "if") => format!("{from}.out"),
            (_, "start") => format!("{from}.start_out"),
            (_, stem) => format!("{from}.{stem}"),
        };
        Ok(Channel {
            name,
            kind: Kind::Stream,
            from: source.block(),
            to: sink.block(),
            payload: payload.into_iter().collect(),
            end,
        })
    }
}
