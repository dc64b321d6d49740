//! Where the words of an input without a ready first meet one. Nothing holds such words up, so a stall there loses them.

use kerf_verilog::Direction;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bundle::Bundle;
use super::{Dataflow, Kind, PortStream, Role};
use crate::handles::BlockId;
use crate::netlist::{Bit, Netlist, Slot};

/// A handshake at which a stall may lose words of an input that has no ready.
#[derive(Clone, Copy, Debug)]
pub struct Overrun {
    /// An instance's valid.
    pub valid: Slot,
    /// Its ready, which need not be connected.
    pub ready: Slot,
    /// Whether whoever drives valid sees ready, and so may drop a word at the input without ever offering it.
    pub drops_unseen: bool,
    /// The design's ports, if they drive the ready. Their stalls are the user's own, unless a link lies between.
    pub port: Option<BlockId>,
}

struct Search<'a> {
    netlist: &'a Netlist,
    flow: &'a Dataflow,
    readers: FxHashMap<Bit, Vec<(BlockId, Option<Slot>)>>,
}

impl Dataflow {
    /// Each input stream that has no ready, with the handshakes that its words reach first.
    pub fn overruns(&self, netlist: &Netlist) -> Vec<(&PortStream, Vec<Overrun>)> {
        let is_unstoppable = |stream: &&PortStream| {
            stream.kind == Kind::Stream
                && stream.is_input
                && stream.ready.is_none()
                && stream.credit.is_none()
        };
        let inputs = Vec::from_iter(self.interface.streams.iter().filter(is_unstoppable));
        if inputs.is_empty() {
            return Vec::new();
        }
        let search = Search::new(netlist, self);
        let from = |input: &PortStream| Slot { block: netlist.port_blocks[input.valid.pin], ..input.valid };
        inputs.into_iter().map(|input| (input, search.follow(from(input)))).collect()
    }
}

impl<'a> Search<'a> {
    fn new(netlist: &'a Netlist, flow: &'a Dataflow) -> Self {
        let mut readers: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (id, block) in netlist.blocks.iter_enumerated().filter(|&(id, _)| flow.roles[id] != Role::Dead) {
            for &bit in block.glue().iter().flat_map(|glue| &glue.reads) {
                readers.entry(bit).or_default().push((id, None));
            }
            let inputs = block.pins.iter().enumerate().filter(|(_, pin)| pin.direction != Direction::Output);
            for (pin, found) in inputs.filter(|(_, pin)| pin.is_read) {
                for (index, &bit) in found.bits.iter().enumerate() {
                    readers.entry(bit).or_default().push((id, Some(Slot { block: id, pin, index })));
                }
            }
        }
        Self { netlist, flow, readers }
    }

    fn bit(&self, slot: Slot) -> Option<Bit> {
        self.netlist.blocks[slot.block].pins[slot.pin]
            .bits
            .get(slot.index)
            .copied()
            .filter(|bit| !bit.is_constant())
    }

    fn streams(&self, block: BlockId) -> impl Iterator<Item = &'a Bundle> + use<'a> {
        self.flow.bundles[block].iter().filter(|bundle| bundle.kind() == Kind::Stream)
    }

    /// Follows `valid` through glue, and through blocks that take it without a ready.
    fn follow(&self, valid: Slot) -> Vec<Overrun> {
        let (mut found, mut pending) = (Vec::new(), Vec::from_iter(self.bit(valid)));
        let (mut passed, mut reached) = (FxHashSet::default(), FxHashSet::default());
        while let Some(bit) = pending.pop() {
            for &(block, slot) in self.readers.get(&bit).into_iter().flatten() {
                if self.flow.is_ports(block) {
                    continue;
                }
                let takes =
                    |sink: &&Bundle| sink.valids().chain(sink.payload_slots()).any(|own| Some(own) == slot);
                let sink = self.streams(block).filter(|bundle| !bundle.is_source).find(takes);
                if let Some((sink, ready)) = sink.and_then(|sink| Some((sink, sink.ready?))) {
                    let is_heard = self.bit(ready).is_some_and(|bit| self.readers.contains_key(&bit));
                    let drops_unseen = is_heard && !sink.is_strobe[1];
                    let overrun = Overrun { valid: sink.valid, ready, drops_unseen, port: None };
                    found.extend(reached.insert(sink.valid).then_some(overrun));
                } else if passed.insert(block) {
                    self.pass(block, &mut found, &mut pending);
                }
            }
        }
        found
    }

    /// Adds the outputs of `block` that wait for a ready to `found`, and the others to `pending`.
    fn pass(&self, id: BlockId, found: &mut Vec<Overrun>, pending: &mut Vec<Bit>) {
        let block = &self.netlist.blocks[id];
        pending.extend(block.glue().iter().flat_map(|glue| &glue.writes));
        let sources = Vec::from_iter(self.streams(id).filter(|bundle| bundle.is_source));
        if sources.is_empty() {
            let outputs = block.pins.iter().filter(|pin| pin.direction != Direction::Input);
            pending.extend(outputs.flat_map(|pin| &pin.bits).filter(|bit| !bit.is_constant()));
        }
        for source in sources {
            let heard = source.ready.filter(|ready| block.pins[ready.pin].is_read);
            let Some((ready, bit)) = heard.and_then(|ready| Some((ready, self.bit(ready)?))) else {
                pending.extend(self.bit(source.valid));
                continue;
            };
            let receiver = self.flow.driver(bit);
            // A ready that rises only for a word is low between words, when nothing is stalled.
            let is_its_strobe =
                |sink: &Bundle| sink.is_strobe[1] && sink.ready.and_then(|own| self.bit(own)) == Some(bit);
            let is_strobe = receiver.is_some_and(|receiver| self.streams(receiver).any(is_its_strobe));
            let port = receiver.filter(|&receiver| self.flow.is_ports(receiver));
            found.push(Overrun { valid: source.valid, ready, drops_unseen: !is_strobe, port });
        }
    }
}
