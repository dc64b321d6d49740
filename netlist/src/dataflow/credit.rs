//! Links with credits. A word moves in every cycle with a valid, and the sender stops by itself when its credits are spent.
//!
//! Such a link is two streams without a ready: the words, and the credits that come back. Each crosses as it is, so no more
//! words are ever on their way than in the original.

use indexmap::IndexSet;
use kerf_verilog::Direction;
use rustc_hash::FxHashSet;

use super::bundle::Bundle;
use super::recognise::Recognition;
use super::wiring::Reader;
use super::{Channel, End, Field, Kind};
use crate::netlist::{Bit, Pin, Slot};

/// The most credits that a bridge allows for, if no row says how many there are.
const MOST_CREDITS: u32 = 126;

/// The part that a stream has in a link with credits.
#[derive(Clone, Copy, Debug)]
pub struct Credit {
    /// Whether it is the way back. If that has several wires they are its payload, and a word moves whenever one is high.
    pub is_return: bool,
    /// The valid of the other way.
    pub partner: Slot,
    /// The credits that the sender starts with, if a row says.
    pub stated: Option<u32>,
}

impl Credit {
    /// The most words that can be on their way.
    pub fn most(self) -> u32 {
        self.stated.unwrap_or(MOST_CREDITS)
    }
}

impl Bundle {
    /// Makes this the words of a link whose credits come back on the pins `ports`, and gives the bundle of those.
    pub(super) fn returns(&mut self, pins: &[Pin], ports: Vec<usize>, stated: Option<u32>) -> Option<Self> {
        let way_back = if self.is_source { Direction::Input } else { Direction::Output };
        ports.iter().all(|&pin| pins[pin].direction == way_back).then_some(())?;
        let field =
            |&pin: &usize| Field { first: Slot { pin, index: 0, ..self.valid }, width: pins[pin].width };
        let mut payload: Vec<_> = ports.iter().map(field).collect();
        let valid = payload.first()?.first;
        if payload.iter().map(|field| field.width).sum::<usize>() == 1 {
            payload.clear();
        }
        self.credit = Some(Credit { is_return: false, partner: valid, stated });
        Some(Self {
            stem: pins[valid.pin].name.clone(),
            is_source: !self.is_source,
            valid,
            credit: Some(Credit { is_return: true, partner: self.valid, stated }),
            payload,
            doubtful: None,
            ..self.clone()
        })
    }
}

type Explained = (Channel, Vec<(Bit, Reader)>);

impl<'a> Recognition<'a> {
    /// Makes two channels of each link with credits. Returns the valids of the bundles that it has dealt with.
    pub fn credit_links(&mut self) -> FxHashSet<Slot> {
        let mut joined = FxHashSet::default();
        let takes_words =
            |bundle: &&Bundle| bundle.credit.is_some_and(|credit| !credit.is_return) && !bundle.is_source;
        let sinks: Vec<_> = self.bundles.iter().flatten().filter(takes_words).collect();
        // A fence does not follow words through blocks that hand them on without a ready.
        if sinks.is_empty() || self.has_block_control() {
            return joined;
        }
        for sink in sinks {
            let Some((source, giver, taker)) = self.credit_link(sink) else { continue };
            joined.extend([source, sink, giver, taker].map(|bundle| bundle.valid));
            let words = self.one_way(source, sink, taker);
            match words.and_then(|words| Ok([words, self.one_way(giver, taker, sink)?])) {
                Ok(both) => {
                    for (channel, uses) in both {
                        self.explained.extend(uses);
                        self.channels.push(channel);
                    }
                }
                Err(reason) => {
                    let slots =
                        [sink, taker].into_iter().flat_map(|end| end.valids().chain(end.payload_slots()));
                    let bits = slots.filter_map(|slot| self.wiring.carried(slot)).collect();
                    self.refuse_stream(source.block(), sink.valid, bits, &reason);
                }
            }
        }
        joined
    }

    /// The source of the words that `sink` takes, then the two ends of the way back.
    fn credit_link(&self, sink: &Bundle) -> Option<(&'a Bundle, &'a Bundle, &'a Bundle)> {
        let source = *self.sources.get(&self.wiring.bit(sink.valid)?)?;
        let partner = |bundle: &Bundle| {
            let valid = bundle.credit.filter(|credit| !credit.is_return)?.partner;
            self.bundles[valid.block].iter().find(|other| other.valid == valid && other.credit.is_some())
        };
        (source.block() != sink.block()).then_some((source, partner(sink)?, partner(source)?))
    }

    /// The channel from `source` to `sink`. `other` is the sink of the other way.
    fn one_way(&self, source: &Bundle, sink: &Bundle, other: &Bundle) -> Result<Explained, String> {
        let wiring = self.wiring;
        let (from, to) = (self.name(source.block()), self.name(sink.block()));
        let valid = wiring.carried(sink.valid).filter(|&bit| Some(bit) == wiring.bit(source.valid));
        let valid = valid.ok_or_else(|| {
            format!("{to} does not read {} straight from {from}", wiring.pin(sink.valid).name)
        })?;
        let clocks = wiring.stream_clocks(source, sink)?;
        let offered: FxHashSet<_> = source.payload_slots().filter_map(|slot| wiring.bit(slot)).collect();
        let (mut payload, mut places) = (IndexSet::new(), Vec::new());
        let mut uses = vec![(valid, Reader::from(sink.valid))];
        for (slot, bit) in sink.payload_slots().filter_map(|slot| Some((slot, wiring.carried(slot)?))) {
            if !offered.contains(&bit) {
                return Err(format!(
                    "{} of {to} does not come straight from {from}'s stream",
                    wiring.pin(slot).name
                ));
            }
            places.push((slot, payload.insert_full(bit).0));
            uses.push((bit, slot.into()));
        }
        let own: FxHashSet<_> = uses.iter().copied().collect();
        let mut readers =
            uses.iter().flat_map(|&(bit, _)| wiring.readers(bit).map(move |reader| (bit, reader)));
        if let Some((_, watcher)) = readers.find(|used| !own.contains(used)) {
            return Err(format!("{} watches the stream too", self.name(watcher.block)));
        }
        let stated =
            source.credit.and_then(|credit| credit.stated).max(sink.credit.and_then(|credit| credit.stated));
        let credit = sink.credit.map(|credit| Credit { partner: other.valid, stated, ..credit });
        let channel = Channel {
            name: format!("{from}.{}", if source.stem.is_empty() { "out" } else { &source.stem }),
            kind: Kind::Stream,
            from: source.block(),
            to: sink.block(),
            payload: payload.into_iter().collect(),
            end: End { payload: places, credit, clocks, ..End::new(false, sink.valid) },
        };
        Ok((channel, uses))
    }
}
