//! Block control: when a start or a done is a stream in all but name.
//!
//! A stand-in takes a start before its block has read anything, and a bridge takes a done before anyone has
//! seen it. Both are safe only for a block that is *loose*: all else that it exchanges goes by streams, or
//! travels with that start or done.

use std::collections::{HashMap, HashSet};

use super::bundle::Bundle;
use super::recognise::Recognition;
use super::{Channel, Kind, Slot};
use crate::netlist::{Bit, BlockId, Direction};

impl<'a> Recognition<'a> {
    pub fn block_control(&mut self) {
        let blocks = 1..self.bundles.len();
        let starts: HashMap<_, _> =
            blocks.clone().filter_map(|block| Some((block, self.start(block)?))).collect();
        let mut levels = HashMap::new();
        for offer in starts.values().flat_map(|start| &start.offers) {
            levels.entry(offer.valid).or_insert_with(|| self.unacknowledged_reader(offer, &starts));
        }
        self.find_per_start_inputs(&starts);

        for block in blocks {
            if self.bundles[block].iter().all(|bundle| bundle.kind() == Kind::Stream) {
                continue;
            }
            let start = starts.get(&block);
            let done = self.bundle(block, Kind::Done, true).filter(|done| self.done_matters(done));
            let scalars = start.map(|start| self.scalars(start, &starts)).unwrap_or_default();
            let bystander = start.and_then(|start| start.bystander).map(|slot| {
                format!(
                    "{}'s ap_ready also reaches {} of {}",
                    self.name(block),
                    self.wiring.pin(slot).name,
                    self.name(slot.block)
                )
            });
            let held = bystander.or_else(|| self.hindrance(block, &scalars, done));
            let started = start.map(|start| {
                let level = start.offers.iter().find_map(|offer| levels[&offer.valid]);
                let refusal = match level.or((!start.is_acknowledged).then_some(block)) {
                    Some(reader) => {
                        Some(format!("{} reads this start but does not acknowledge it", self.name(reader)))
                    }
                    None => held.clone(),
                };
                let outcome = refusal.map_or_else(|| self.start_channel(start, &scalars), Err);
                let bits = [Some(start.bit), start.bundle.ready.and_then(|slot| self.wiring.bit(slot))];
                self.settle(outcome, bits)
            });
            let is_fenced = done.map(|done| {
                let outcome = held.map_or_else(|| self.done_channel(done, started), Err);
                let bits = [Some(done.valid), done.ready].map(|slot| self.wiring.bit(slot?));
                self.settle(outcome, bits).is_some()
            });
            let is_fenced = is_fenced.or_else(|| self.is_ready_a_done(block).then_some(false));
            if is_fenced == Some(false) {
                self.keep_streams_with(
                    block,
                    &format!("{}'s ap_done cannot wait for words on a link", self.name(block)),
                );
            }
            if is_fenced.is_some() {
                self.keep_passing_streams(block);
            }
        }
    }

    /// Records a channel and returns its sender, or else records why `bits` are ties.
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

    /// Why `block` is not loose, if it is not.
    fn hindrance(&self, block: BlockId, scalars: &[(Slot, Bit)], done: Option<&Bundle>) -> Option<String> {
        let wiring = self.wiring;
        if !wiring.is_on_main_clock(block) {
            return Some(format!("{} may not run on the main clock", self.name(block)));
        }
        let mut control: HashSet<_> = scalars.iter().map(|scalar| scalar.0).collect();
        control.extend(done.into_iter().flat_map(Bundle::payload_slots));
        for bundle in &self.bundles[block] {
            let is_whole_stream = bundle.kind() == Kind::Stream && bundle.ready.is_some();
            if bundle.kind() != Kind::Stream || is_whole_stream {
                control.extend([bundle.valid].into_iter().chain(bundle.ready));
            }
            // A stream that is tied for its own reasons still waits for its other end.
            if is_whole_stream
                && [Some(bundle.valid), bundle.ready].into_iter().flatten().all(|slot| self.takes_part(slot))
            {
                control.extend(bundle.payload_slots());
            }
        }
        let is_read = |&slot: &Slot| {
            wiring.bit(slot).is_some_and(|bit| wiring.readers(bit).any(|reader| !wiring.is_status(reader)))
        };
        let mut plain = self
            .inputs(block)
            .map(|input| input.0)
            .chain(self.slots(block, Direction::Output).filter(is_read));
        let slot = plain.find(|slot| !control.contains(slot))?;
        Some(format!(
            "{} also has the plain wire {}, which this may guard",
            self.name(block),
            wiring.pin(slot).name
        ))
    }

    /// Whether a handshake wire is live at both its ends.
    fn takes_part(&self, slot: Slot) -> bool {
        match self.wiring.pin(slot).direction {
            Direction::Input => self.wiring.carried(slot).is_some(),
            _ => self.wiring.bit(slot).is_some_and(|bit| self.wiring.readers(bit).next().is_some()),
        }
    }
}
