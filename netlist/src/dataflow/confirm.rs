//! Which channels must gain no room from a cut, because an [`Observer`] would notice.
//!
//! An observer takes a ready to say that the inputs have been read, or counts readies to know how many calls have
//! begun. So it must hear real ones, and the queues of starts behind them must be no longer than they were.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::bundle::Bundle;
use super::observer::Observer;
use super::recognise::Recognition;
use super::start::Start;
use super::{Kind, Role};
use crate::handles::{BlockId, ChannelId};
use crate::netlist::{Bit, Slot};

/// A channel with one word on its way at most, whose sender waits for the receiver's real ready.
#[derive(Clone, Debug, Default)]
pub struct Confirmation {
    /// Whether that ready may rise before the word is there. It is then passed on at once.
    pub is_level: bool,
    /// Whether it must not overtake the words that the receiver wrote before it.
    pub is_fenced: bool,
    /// Whether it carries an input of the design, and not one word for each call.
    pub is_input: bool,
    /// For a start, the blocks whose dones must not show before it.
    pub dones: BTreeSet<BlockId>,
    /// The `ap_done` and `ap_continue` of each further one that is no channel, and is held where it is.
    pub uncut_dones: BTreeSet<[Slot; 2]>,
}

/// What is looked up on the way back from the observers.
struct Index<'a> {
    /// The channel whose bridge takes over each valid.
    channels: FxHashMap<Slot, ChannelId>,
    /// The receiving end that drives each ready.
    takers: FxHashMap<Bit, &'a Bundle>,
    /// The blocks whose calls nobody hears of before they are done.
    unheard: FxHashSet<BlockId>,
}

impl<'a> Recognition<'a> {
    /// Returns the blocks whose readies are observed, but cannot wait for words on a link.
    pub fn confirm(&mut self, starts: &FxHashMap<BlockId, Start<'a>>) -> FxHashSet<BlockId> {
        let mut unfenced = FxHashSet::default();
        let observers = self.observers(starts);
        if observers.is_empty() {
            return unfenced;
        }
        let index = self.index(starts, &observers);
        let mut observed = BTreeSet::new();
        for observer in &observers {
            let origins = self.wiring.backward_once(observer.readies.clone(), &mut FxHashSet::default());
            let takers = origins.iter().filter_map(|bit| index.takers.get(bit));
            let blocks = takers.filter(|taker| taker.kind() == Kind::Start).map(|taker| taker.block());
            let blocks: BTreeSet<_> =
                blocks.filter(|block| starts.contains_key(block) && !index.unheard.contains(block)).collect();
            let dones = observer.done.map(|done| self.held_dones(done, &index));
            for &block in &blocks {
                if !self.confirm_observed(&starts[&block], dones.as_deref(), &index) {
                    unfenced.insert(block);
                }
            }
            observed.extend(blocks);
        }
        let counted = self.confirm_queues(starts, observed, &index);
        self.confirm_dones(&observers);
        if observers.iter().any(|observer| observer.is_slave) {
            // With auto-restart, a block that ran ahead to fill a pipe would let more calls begin.
            for start in counted.difference(&unfenced).filter_map(|block| starts.get(block)) {
                self.confirm_word(start.bundle, &index).into_iter().for_each(|found| found.is_fenced = true);
            }
            for sink in self.inlets(starts, &counted) {
                self.confirm_word(sink, &index).into_iter().for_each(|found| found.is_input = true);
            }
        }
        unfenced
    }

    fn index(&self, starts: &FxHashMap<BlockId, Start>, observers: &[Observer]) -> Index<'a> {
        let channels = self.channels.iter_enumerated().filter(|(id, _)| !self.withdrawn.contains(id));
        let sinks = self.bundles.iter().flatten().filter(|bundle| !bundle.is_source);
        let is_quiet = observers.iter().all(|observer| self.hears_only_done(observer));
        let unheard = starts.iter().filter(|(_, start)| is_quiet && start.is_sequenced);
        Index {
            channels: channels.map(|(id, channel)| (channel.end.valid, id)).collect(),
            takers: sinks.filter_map(|sink| Some((self.wiring.bit(sink.ready?)?, sink))).collect(),
            unheard: unheard.map(|(&block, _)| block).collect(),
        }
    }

    /// The dones of which `done` is made, of those that can be held back: by a bridge, or by their `ap_continue`.
    fn held_dones(&self, done: Bit, index: &Index) -> Vec<&'a Bundle> {
        let wiring = self.wiring;
        let can_wait = |done: &&Bundle| {
            let has_continue =
                done.ready.is_some_and(|slot| wiring.pin(slot).is_read && wiring.bit(slot).is_some());
            done.kind() == Kind::Done && (has_continue || index.channels.contains_key(&done.valid))
        };
        wiring
            .backward(done)
            .iter()
            .filter_map(|bit| self.sources.get(bit).copied())
            .filter(can_wait)
            .collect()
    }

    /// Confirms a start whose ready an observer hears, and returns whether it could. `dones` make the observer's
    /// done, if it has one. That must not come before the ready.
    fn confirm_observed(&mut self, start: &Start, dones: Option<&[&Bundle]>, index: &Index) -> bool {
        let block = start.bundle.block();
        let Some(&id) = index.channels.get(&start.bundle.valid) else { return false };
        let is_channel = |done: &Bundle| index.channels.contains_key(&done.valid);
        let is_own = |done: &&Bundle| done.block() == block && is_channel(done);
        let others = match dones.filter(|dones| !start.is_sequenced && !dones.iter().any(is_own)) {
            Some([]) => {
                let reason = format!("the design's done cannot wait for {}'s ap_ready", self.name(block));
                self.keep_together(self.channels[id].from, start.bundle.valid.into(), start.bit, &reason);
                return false;
            }
            others => others.unwrap_or_default(),
        };
        if let Some(confirmation) = self.confirm_word(start.bundle, index) {
            confirmation.is_fenced = true;
            for done in others {
                match done.ready.filter(|_| !is_channel(done)) {
                    Some(proceed) => confirmation.uncut_dones.insert([done.valid, proceed]),
                    None => confirmation.dones.insert(done.block()),
                };
            }
        }
        self.keep_passing_streams(block);
        true
    }

    /// Confirms the channel into `sink`, if it is one.
    fn confirm_word(&mut self, sink: &Bundle, index: &Index) -> Option<&mut Confirmation> {
        let id = *index.channels.get(&sink.valid)?;
        let channel = &mut self.channels[id];
        if let Some(bit) = self.wiring.bit(sink.valid).filter(|_| channel.end.skid.is_some()) {
            let reason =
                "an almost-full port cannot cross one word at a time, as the design's ap_ready needs";
            let from = channel.from;
            self.keep_together(from, sink.valid.into(), bit, reason);
        } else if channel.kind != Kind::Buffer && !channel.is_sticky() {
            let dones = BTreeSet::from_iter((channel.kind == Kind::Start).then_some(channel.to));
            let is_level = !sink.is_strobe[1];
            channel.end.confirmation.get_or_insert(Confirmation {
                is_level,
                dones,
                ..Confirmation::default()
            });
        }
        self.channels[id].end.confirmation.as_mut()
    }

    /// Confirms each start that the `observed` blocks wait for through start FIFOs and other blocks, the ways there,
    /// and each start whose ready starts another block. Returns all blocks whose starts are counted in those ways.
    fn confirm_queues(
        &mut self,
        starts: &FxHashMap<BlockId, Start<'a>>,
        observed: BTreeSet<BlockId>,
        index: &Index<'a>,
    ) -> FxHashSet<BlockId> {
        let wiring = self.wiring;
        let queues = self.start_queues(starts);
        let (mut counted, mut seen) = (FxHashSet::from_iter(observed.iter().copied()), FxHashSet::default());
        let mut pending = Vec::from_iter(observed);
        let mut awaited: Vec<_> = starts.values().map(|start| start.bit).collect();
        loop {
            for origin in wiring.backward_once(std::mem::take(&mut awaited), &mut seen) {
                let Some(&taker) = index.takers.get(&origin) else { continue };
                let block = taker.block();
                let is_counted = match taker.kind() {
                    Kind::Start => starts.contains_key(&block) && !index.unheard.contains(&block),
                    _ => queues.contains(&block),
                };
                if is_counted && counted.insert(block) {
                    self.confirm_word(taker, index);
                    pending.push(block);
                }
            }
            if pending.is_empty() {
                return counted;
            }
            for source in pending.drain(..).flat_map(|block| &self.bundles[block]).filter(|b| b.is_source) {
                awaited.extend(source.ready.and_then(|slot| wiring.carried(slot)));
            }
        }
    }

    /// The FIFOs whose words are starts, and those before them that only pass such words on.
    fn start_queues(&self, starts: &FxHashMap<BlockId, Start<'a>>) -> FxHashSet<BlockId> {
        let wiring = self.wiring;
        let mut queues = FxHashSet::default();
        let mut pending: Vec<_> = starts.values().flat_map(|start| start.offers.iter().copied()).collect();
        while let Some(source) = pending.pop() {
            let block = source.block();
            let is_relay = !wiring.is_environment(block)
                && !starts.contains_key(&block)
                && source.payload_slots().all(|slot| !wiring.is_heard(slot));
            if source.kind() == Kind::Stream
                && (is_relay || wiring.roles[block] == Role::Fifo)
                && queues.insert(block)
            {
                pending.extend(self.stream_sinks(block).flat_map(|sink| self.writers(sink)));
            }
        }
        queues
    }

    /// Confirms each done that waits for an observer's `ap_continue`. Until then the host may be reading results
    /// that the next call overwrites.
    fn confirm_dones(&mut self, observers: &[Observer]) {
        let wiring = self.wiring;
        let readers =
            observers.iter().filter_map(|observer| observer.proceed).flat_map(|bit| wiring.forward(bit));
        let released: FxHashSet<_> = readers.filter_map(|reader| reader.slot).collect();
        for channel in self.channels.iter_mut().filter(|channel| channel.kind == Kind::Done) {
            if channel.end.ready.is_some_and(|slot| released.contains(&slot)) {
                channel.end.confirmation = Some(Confirmation::default());
            }
        }
    }
}
