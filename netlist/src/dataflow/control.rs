//! Block control: when a start or a done is a stream in all but name.
//!
//! A stand-in takes a start before its block has read anything, and a bridge takes a done before anyone has
//! seen it. Both are safe only for a block that is *loose*: all else that it exchanges goes by streams, or
//! travels with that start or done. Where even that could be noticed, the channel is [confirmed](super::confirm).

use kerf_verilog::Direction;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bundle::Bundle;
use super::recognise::Recognition;
use super::{Channel, Kind};
use crate::handles::BlockId;
use crate::netlist::{Bit, Slot};

impl<'a> Recognition<'a> {
    pub fn block_control(&mut self) {
        let blocks: Vec<_> = self.bundles.keys().filter(|&block| !self.wiring.is_ports(block)).collect();
        let starts = self.starts(&blocks);
        let mut levels = FxHashMap::default();
        for offer in starts.values().filter(|start| !start.is_sequenced).flat_map(|start| &start.offers) {
            levels.entry(offer.valid).or_insert_with(|| self.unacknowledged_reader(offer, &starts));
        }
        self.find_per_start_inputs(&starts);
        self.find_registers();
        let done_by_ready = self.done_by_ready();

        for block in blocks {
            if self.bundles[block].iter().all(|bundle| bundle.kind() == Kind::Stream) {
                continue;
            }
            let start = starts.get(&block);
            let done = self.bundle(block, Kind::Done, true).filter(|done| self.done_matters(done));
            let called = start.filter(|start| start.sticky.is_none());
            let scalars = called.map(|start| self.scalars(start, &starts)).unwrap_or_default();
            let bystander = start.and_then(|start| start.bystander).map(|slot| {
                let (pin, reader) = (&self.wiring.pin(slot).name, self.name(slot.block));
                format!("{}'s ap_ready also reaches {pin} of {reader}", self.name(block))
            });
            // Filling a ping-pong buffer is no reason to hold a start back, but the done hands the bank over.
            let [holds_start, holds_done] =
                self.hindrances(block, &scalars, done).map(|held| bystander.clone().or(held));
            let started = start.map(|start| {
                let offers = start.offers.iter().filter(|_| !start.is_sequenced);
                let level = offers.into_iter().find_map(|offer| levels[&offer.valid]);
                let deaf = level.or((!start.is_acknowledged && start.sticky.is_none()).then_some(block));
                let refusal = deaf.map(|reader| {
                    format!("{} reads this start but does not acknowledge it", self.name(reader))
                });
                let outcome = match (refusal.or(holds_start), start.sticky) {
                    (Some(reason), _) => Err(reason),
                    (None, Some(sticky)) => self.sticky_channel(start.bundle, start.bit, sticky),
                    (None, None) => self.start_channel(start, &scalars),
                };
                let bits = [Some(start.bit), start.bundle.ready.and_then(|slot| self.wiring.bit(slot))];
                self.settle(outcome, bits)
            });
            let is_fenced = done.map(|done| {
                let outcome = holds_done.map_or_else(|| self.done_channel(done, started), Err);
                let bits = [Some(done.valid), done.ready].map(|slot| self.wiring.bit(slot?));
                self.settle(outcome, bits).is_some()
            });
            let is_fenced = is_fenced.or_else(|| done_by_ready.contains(&block).then_some(false));
            if is_fenced == Some(false) {
                let reason = format!("{}'s ap_done cannot wait for words on a link", self.name(block));
                self.keep_streams_with(block, &reason);
            }
            if is_fenced.is_some() {
                self.keep_passing_streams(block);
            }
        }
        let unfenced = self.confirm(&starts);
        self.keep_outlets(&unfenced);
    }

    /// Records a channel and returns its sender, or else records why `bits` are uncuttable.
    fn settle(&mut self, outcome: Result<Channel, String>, bits: [Option<Bit>; 2]) -> Option<BlockId> {
        match outcome {
            Ok(channel) => {
                self.channels.push(channel);
                self.channels.last().map(|channel| channel.from)
            }
            Err(reason) => {
                self.refusals.extend(bits.into_iter().flatten().map(|bit| (bit, reason.clone())));
                None
            }
        }
    }

    pub fn bundle(&self, block: BlockId, kind: Kind, is_source: bool) -> Option<&'a Bundle> {
        self.bundles[block].iter().find(|bundle| bundle.kind() == kind && bundle.is_source == is_source)
    }

    fn slots(&self, block: BlockId, direction: Direction) -> impl Iterator<Item = Slot> + use<'a> {
        let pins = self.wiring.netlist.blocks[block].pins.iter().enumerate();
        let pins = pins.filter(move |(_, pin)| pin.direction != direction.flipped());
        pins.flat_map(move |(pin, found)| (0..found.bits.len()).map(move |index| Slot { block, pin, index }))
    }

    pub fn inputs(&self, block: BlockId) -> impl Iterator<Item = (Slot, Bit)> {
        self.slots(block, Direction::Input).filter_map(|slot| Some((slot, self.wiring.carried(slot)?)))
    }

    /// Why `block` is not loose enough for its start to cross, and for its done, if it is not.
    fn hindrances(
        &self,
        block: BlockId,
        scalars: &[(Slot, Bit)],
        done: Option<&Bundle>,
    ) -> [Option<String>; 2] {
        let wiring = self.wiring;
        if !wiring.is_on_main_clock(block) {
            return [(); 2].map(|()| Some(format!("{} may not run on the main clock", self.name(block))));
        }
        let mut control: FxHashSet<_> = scalars.iter().map(|scalar| scalar.0).collect();
        control.extend(done.into_iter().flat_map(Bundle::payload_slots));
        for bundle in &self.bundles[block] {
            let is_whole_stream = bundle.kind() == Kind::Stream && bundle.ready.is_some();
            if bundle.kind() != Kind::Stream || is_whole_stream {
                control.extend(bundle.valids().chain(bundle.ready));
            }
            // A stream that is uncuttable for its own reasons still waits for its other end.
            if is_whole_stream
                && bundle.valids().any(|slot| self.takes_part(slot))
                && bundle.ready.is_some_and(|slot| self.takes_part(slot))
            {
                control.extend(bundle.payload_slots());
            }
        }
        let is_read = |&slot: &Slot| {
            wiring.bit(slot).is_some_and(|bit| wiring.readers(bit).any(|reader| !wiring.is_status(reader)))
        };
        let plain = self
            .inputs(block)
            .map(|input| input.0)
            .chain(self.slots(block, Direction::Output).filter(is_read));
        let plain: Vec<_> = plain.filter(|slot| !control.contains(slot)).collect();
        let is_filling = |slot: &&Slot| wiring.bit(**slot).is_some_and(|bit| self.filling.contains(&bit));
        [plain.iter().find(|slot| !is_filling(slot)), plain.first()].map(|slot| {
            let pin = &wiring.pin(*slot?).name;
            Some(format!(
                "{} also has the plain wire {pin}, which may be valid only between its start and its done",
                self.name(block)
            ))
        })
    }

    /// Whether a handshake wire is live at both its ends.
    fn takes_part(&self, slot: Slot) -> bool {
        match self.wiring.pin(slot).direction {
            Direction::Input => self.wiring.carried(slot).is_some(),
            _ => self.wiring.is_heard(slot),
        }
    }
}
