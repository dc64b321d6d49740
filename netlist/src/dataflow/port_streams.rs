//! The streams at the design's edge whose words tell a host how far a call has come.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Kind;
use super::bundle::Bundle;
use super::recognise::Recognition;
use super::start::Start;
use crate::handles::BlockId;

impl<'a> Recognition<'a> {
    pub fn stream_sinks(&self, block: BlockId) -> impl Iterator<Item = &'a Bundle> + use<'a> {
        self.bundles[block].iter().filter(|bundle| bundle.kind() == Kind::Stream && !bundle.is_source)
    }

    /// The streams from whose valids that of `sink` follows, straight or through glue.
    pub fn writers(&self, sink: &Bundle) -> Vec<&'a Bundle> {
        let origins = self.wiring.carried(sink.valid).into_iter().flat_map(|bit| self.wiring.backward(bit));
        let sources = origins.filter_map(|bit| self.sources.get(&bit).copied());
        let mut writers: Vec<_> = sources.filter(|source| source.kind() == Kind::Stream).collect();
        writers.sort_by_key(|writer| writer.valid);
        writers
    }

    /// Whether the block of `sink` may offer a word on `source` in the cycle in which it is offered one.
    pub fn hands_on(&self, sink: &Bundle, source: &Bundle) -> bool {
        let [taken, given] = [sink, source].map(|bundle| &self.wiring.pin(bundle.valid).name);
        self.wiring.insides.follows(sink.block(), taken, given)
    }

    /// The receiving end of each stream on the way from an input of the design to the first block with a start,
    /// if that is one of `counted`. A host that sees a word taken there knows that the call for it has begun, and
    /// may then stop the restarts. Room on the way would make it stop them too soon.
    pub fn inlets(
        &self,
        starts: &FxHashMap<BlockId, Start>,
        counted: &FxHashSet<BlockId>,
    ) -> Vec<&'a Bundle> {
        let is_called = |block: &BlockId| starts.get(block).is_some_and(|start| start.sticky.is_none());
        let mut pending: Vec<_> = counted.iter().copied().filter(is_called).collect();
        let (mut seen, mut onward) = (FxHashSet::default(), FxHashMap::<BlockId, Vec<&Bundle>>::default());
        while let Some(block) = pending.pop() {
            for sink in self.stream_sinks(block) {
                for writer in self.writers(sink).into_iter().filter(|writer| !self.is_bus(writer)) {
                    let from = writer.block();
                    onward.entry(from).or_default().push(sink);
                    if !is_called(&from) && !self.wiring.is_environment(from) && seen.insert(from) {
                        pending.push(from);
                    }
                }
            }
        }
        let mut inlets = Vec::new();
        pending.extend(onward.keys().filter(|&&block| self.wiring.is_environment(block)));
        while let Some(block) = pending.pop() {
            for sink in onward.remove(&block).unwrap_or_default() {
                inlets.push(sink);
                pending.extend(Some(sink.block()).filter(|block| !is_called(block)));
            }
        }
        inlets.sort_by_key(|sink| sink.valid);
        inlets
    }

    /// Keeps with the design's outputs each block that writes one before a done or ready that cannot wait for it:
    /// those in `unfenced`, and those that lead to the design's done with no done of their own.
    pub fn keep_outlets(&mut self, unfenced: &FxHashSet<BlockId>) {
        let wiring = self.wiring;
        let [before, fenced] = self.blocks_before_done();
        let ports = self.bundles.keys().filter(|&block| wiring.is_environment(block));
        let outlets: Vec<_> =
            ports.flat_map(|block| self.stream_sinks(block)).filter(|sink| !self.is_bus(sink)).collect();
        // A block whose done is part of the design's answers for the words that it hands on, but not for a ready.
        for (writers, stops) in [(unfenced, FxHashSet::default()), (&before, fenced)] {
            for outlet in outlets.iter().filter(|_| !writers.is_empty()) {
                self.keep_outlet(outlet, writers, &mut stops.clone());
            }
        }
    }

    /// Keeps uncut the way to `sink` from any of `unfenced`, through blocks that store no word and are not in `stops`.
    /// Returns one such block.
    fn keep_outlet(
        &mut self,
        sink: &Bundle,
        unfenced: &FxHashSet<BlockId>,
        stops: &mut FxHashSet<BlockId>,
    ) -> Option<BlockId> {
        let mut kept = None;
        for writer in self.writers(sink) {
            let block = writer.block();
            let mut found = Some(block).filter(|block| unfenced.contains(block));
            if !self.wiring.is_environment(block) && stops.insert(block) {
                for earlier in self.stream_sinks(block) {
                    if self.hands_on(earlier, writer) {
                        found = self.keep_outlet(earlier, unfenced, stops).or(found);
                    }
                }
            }
            if let Some((first, valid)) = found.zip(self.wiring.bit(writer.valid)) {
                let name = self.name(first);
                let reason = format!("the design's done or ready could overtake {name}'s output");
                self.keep_together(block, sink.valid.into(), valid, &reason);
            }
            kept = kept.or(found);
        }
        kept
    }

    /// The blocks from which words or plain wires lead to the design's done, and apart from them those whose
    /// dones it is made of.
    fn blocks_before_done(&self) -> [FxHashSet<BlockId>; 2] {
        let wiring = self.wiring;
        let all = || self.bundles.iter().flatten();
        let taken = || all().filter(|bundle| bundle.kind() == Kind::Done && !bundle.is_source);
        let mut pending: Vec<_> = taken().filter_map(|done| wiring.carried(done.valid)).collect();
        let observers: FxHashSet<_> = taken().map(Bundle::block).collect();
        let readies: FxHashSet<_> = all().filter_map(|bundle| wiring.bit(bundle.ready?)).collect();
        let origins = wiring.backward_once(pending.clone(), &mut FxHashSet::default());
        let sources = origins.iter().filter_map(|bit| self.sources.get(bit));
        let fenced: FxHashSet<_> =
            sources.filter(|b| b.kind() == Kind::Done).map(|done| done.block()).collect();

        // A block that makes the done all by itself has seen each word that it hands on.
        let makers: FxHashSet<_> = origins.iter().filter_map(|&bit| wiring.driver(bit)).collect();
        let stops = if makers.len() == 1 { &fenced | &makers } else { fenced.clone() };

        let (mut before, mut seen) = (FxHashSet::default(), FxHashSet::default());
        while !pending.is_empty() {
            let origins = wiring.backward_once(std::mem::take(&mut pending), &mut seen);
            for block in origins.difference(&readies).filter_map(|&bit| wiring.driver(bit)) {
                if !wiring.is_environment(block) && !observers.contains(&block) && before.insert(block) {
                    pending
                        .extend(self.inputs(block).map(|input| input.1).filter(|bit| !readies.contains(bit)));
                }
            }
        }
        [&before - &fenced, stops]
    }
}
