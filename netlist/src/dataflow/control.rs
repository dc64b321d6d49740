//! Block control: when a start or a done is a stream in all but name.
//!
//! A stand-in takes a start before its block has read anything, and a bridge takes a done before anyone has
//! seen it. Both are safe only for a block that is *loose*: all else that it exchanges goes by streams, or
//! travels with that start or done.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;

use super::bundle::Bundle;
use super::recognise::Recognition;
use super::wiring::Reader;
use super::{Channel, End, Kind, MAX_WIDTH, Slot};
use crate::netlist::{Bit, BlockId, Direction, Netlist};

/// A block's `ap_start` that comes from outside it.
struct Start<'a> {
    bundle: &'a Bundle,
    bit: Bit,
    /// The handshakes whose valid, through any glue, makes it.
    offers: Vec<&'a Bundle>,
    /// Whether its `ap_ready` gets back to all that makes it.
    is_acknowledged: bool,
    /// A pin that takes its `ap_ready` for something other than that, and so would mind an early one.
    bystander: Option<Slot>,
}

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
            let start = starts.get(&block);
            let done = self.bundle(block, Kind::Done, true).filter(|done| self.done_matters(done));
            if self.bundles[block].iter().all(|bundle| bundle.kind() == Kind::Stream) {
                continue;
            }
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

    /// Whether the `ap_ready` of `block` stands for its done, by being the top's.
    fn is_ready_a_done(&self, block: BlockId) -> bool {
        let ready = self.bundle(block, Kind::Start, false).and_then(|start| self.wiring.bit(start.ready?));
        let done = self.bundle(Netlist::PORTS, Kind::Done, false);
        ready.zip(done).is_some_and(|(ready, done)| self.wiring.forward(ready).contains(&done.valid.into()))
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

    fn start(&self, block: BlockId) -> Option<Start<'a>> {
        let wiring = self.wiring;
        let bundle = self.bundle(block, Kind::Start, false)?;
        let bit = wiring.carried(bundle.valid)?;
        let origins = wiring.backward(bit);
        let offers: Vec<_> = origins
            .iter()
            .filter_map(|bit| self.sources.get(bit).copied())
            .filter(|o| o.block() != block)
            .collect();
        let ready = bundle.ready.and_then(|slot| wiring.bit(slot));
        let reached = ready.map(|ready| wiring.forward(ready)).unwrap_or_default();
        let makers = origins.iter().filter_map(|&bit| wiring.driver(bit));
        let controllers: HashSet<_> =
            makers.filter(|&maker| offers.is_empty() && maker != Netlist::PORTS).collect();
        let is_acknowledged = if offers.is_empty() {
            // A controller of some kind: it must at least see the ready.
            reached.iter().any(|reader| controllers.contains(&reader.block))
        } else {
            offers.iter().all(|offer| offer.ready.is_some_and(|slot| reached.contains(&slot.into())))
        };
        let takes_starts = |slot: Slot| {
            let is_token = |bundle: &Bundle| {
                bundle.kind() != Kind::Done
                    && bundle.payload_slots().all(|slot| wiring.carried(slot).is_none())
            };
            self.bundles[slot.block]
                .iter()
                .any(|bundle| bundle.valid == slot && bundle.ready.is_some() && is_token(bundle))
        };
        let is_involved = |&slot: &Slot| {
            controllers.contains(&slot.block)
                || offers.iter().any(|offer| offer.ready == Some(slot))
                || takes_starts(slot)
        };
        let bystander =
            reached.iter().filter_map(|reader| reader.slot).filter(|slot| !is_involved(slot)).min();
        Some(Start { bundle, bit, offers, is_acknowledged, bystander })
    }

    /// A block that takes the valid of `offer` as a level, so that it matters how long that stays high.
    fn unacknowledged_reader(&self, offer: &Bundle, starts: &HashMap<BlockId, Start>) -> Option<BlockId> {
        let is_handshake = |slot: Slot| match starts.get(&slot.block) {
            Some(start) if start.bundle.valid == slot => start.is_acknowledged,
            _ => self.bundles[slot.block].iter().any(|bundle| {
                bundle.ready.is_some() && [Some(bundle.valid), bundle.ready].contains(&Some(slot))
            }),
        };
        let slots =
            self.wiring.forward(self.wiring.bit(offer.valid)?).into_iter().filter_map(|reader| reader.slot);
        slots.filter(|&slot| !is_handshake(slot)).map(|slot| slot.block).min()
    }

    /// Whether `reader` belongs to a block that acknowledges `offer`.
    fn acknowledges(reader: Reader, offer: &Bundle, starts: &HashMap<BlockId, Start>) -> bool {
        starts
            .get(&reader.block)
            .is_some_and(|start| start.is_acknowledged && start.offers.iter().any(|o| o.valid == offer.valid))
    }

    /// A top input may change once the top's start is acknowledged, if all its readers have a part in that.
    fn find_per_start_inputs(&mut self, starts: &HashMap<BlockId, Start>) {
        let Some(offer) = self.bundle(Netlist::PORTS, Kind::Start, true) else { return };
        let bits = self
            .plain_ports(Direction::Output)
            .flat_map(|pin| &self.wiring.netlist.blocks[Netlist::PORTS].pins[pin].bits);
        let is_argument =
            |&bit: &Bit| self.wiring.readers(bit).all(|reader| Self::acknowledges(reader, offer, starts));
        self.per_start = bits.copied().filter(is_argument).collect();
    }

    /// The inputs of a block that are steady from its start until its ready.
    fn scalars(&self, start: &Start, starts: &HashMap<BlockId, Start>) -> Vec<(Slot, Bit)> {
        let wiring = self.wiring;
        let mut steady = HashSet::new();
        for offer in &start.offers {
            if offer.kind() == Kind::Start {
                steady.extend(&self.per_start);
            }
            let bits = offer.payload_slots().filter_map(|slot| wiring.bit(slot));
            steady.extend(
                bits.filter(|&bit| {
                    wiring.readers(bit).all(|reader| Self::acknowledges(reader, offer, starts))
                }),
            );
        }
        let block = start.bundle.block();
        let in_bundles: HashSet<_> = self.bundles[block].iter().flat_map(Bundle::payload_slots).collect();
        self.inputs(block).filter(|(slot, bit)| steady.contains(bit) && !in_bundles.contains(slot)).collect()
    }

    fn slots(&self, block: BlockId, direction: Direction) -> impl Iterator<Item = Slot> + use<'a> {
        let pins = self.wiring.netlist.blocks[block].pins.iter().enumerate();
        let pins = pins.filter(move |(_, pin)| pin.direction != direction.flipped());
        pins.flat_map(move |(pin, found)| (0..found.bits.len()).map(move |index| Slot { block, pin, index }))
    }

    fn inputs(&self, block: BlockId) -> impl Iterator<Item = (Slot, Bit)> {
        self.slots(block, Direction::Input).filter_map(|slot| Some((slot, self.wiring.carried(slot)?)))
    }

    fn done_matters(&self, done: &Bundle) -> bool {
        let is_read =
            self.wiring.bit(done.valid).is_some_and(|bit| self.wiring.readers(bit).next().is_some());
        is_read || done.ready.and_then(|slot| self.wiring.carried(slot)).is_some()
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

    fn start_channel(&mut self, start: &Start, scalars: &[(Slot, Bit)]) -> Result<Channel, String> {
        let wiring = self.wiring;
        let block = start.bundle.block();
        let ready = start.bundle.ready.and_then(|slot| wiring.bit(slot));
        let (Some(from), Some(ready)) = (wiring.driver(start.bit), ready) else {
            return Err("it has no ap_ready".to_owned());
        };
        let mut payload = IndexSet::new();
        let places = scalars.iter().map(|&(slot, bit)| (slot, payload.insert_full(bit).0)).collect();
        if payload.len() > MAX_WIDTH {
            return Err(format!(
                "its scalars are {} bits wide, and a bridge takes {MAX_WIDTH}",
                payload.len()
            ));
        }
        if self.sources.get(&start.bit).is_some_and(|source| source.kind() == Kind::Done) {
            return Err("it is another block's ap_done".to_owned());
        }
        if from == block || wiring.readers(ready).any(|reader| reader.block == block) {
            return Err("the block starts itself".to_owned());
        }

        let reason = format!("both take part in the start of {}", self.name(block));
        self.explained.insert((start.bit, start.bundle.valid.into()));
        for reader in wiring.readers(ready) {
            self.explained.insert((ready, reader));
            self.tie(from, reader, ready, &reason);
        }
        for &(slot, bit) in scalars {
            self.explained.insert((bit, slot.into()));
            if let Some(driver) = wiring.driver(bit) {
                self.tie(from, Reader { block: driver, slot: None }, bit, &reason);
            }
        }
        let Bundle { valid, ready, .. } = *start.bundle;
        let end = End { is_source: false, valid, ready, payload: places, is_strobe: true, start: None };
        let name = format!("{}.start", self.name(block));
        Ok(Channel { name, kind: Kind::Start, from, to: block, payload: payload.into_iter().collect(), end })
    }

    /// `started` is none for a start that is constant, and else the sender of the start's channel, if it is one.
    fn done_channel(&mut self, done: &Bundle, started: Option<Option<BlockId>>) -> Result<Channel, String> {
        let wiring = self.wiring;
        let block = done.block();
        let proceed = done.ready.filter(|&slot| wiring.pin(slot).is_read && wiring.bit(slot).is_some());
        let start = self.bundle(block, Kind::Start, false).filter(|start| wiring.pin(start.valid).is_read);
        let start = start.and_then(|start| Some([start.valid, start.ready?]));
        let start =
            start.filter(|slots| proceed.is_none() && slots.iter().all(|&slot| wiring.bit(slot).is_some()));
        if proceed.is_none() && (start.is_none() || started == Some(None)) {
            return Err(
                "it has no ap_continue, and its start is not a stream at which room could be reserved"
                    .to_owned(),
            );
        }

        let is_read = |&(_, bit): &(Slot, Bit)| wiring.readers(bit).next().is_some();
        let results: Vec<_> =
            done.payload_slots().filter_map(|slot| Some((slot, wiring.bit(slot)?))).filter(is_read).collect();
        if results.len() >= MAX_WIDTH {
            return Err(format!(
                "its results are {} bits wide, and a bridge takes {MAX_WIDTH}",
                results.len()
            ));
        }
        let shown = wiring.bit(done.valid).into_iter().chain(results.iter().map(|result| result.1));
        let uses: Vec<_> =
            shown.flat_map(|bit| wiring.readers(bit).map(move |reader| (bit, reader))).collect();
        let mut partners = uses.clone();
        let released = proceed.and_then(|slot| Some((wiring.carried(slot)?, slot)));
        partners.extend(
            released.and_then(|(bit, _)| Some((bit, Reader { block: wiring.driver(bit)?, slot: None }))),
        );
        // The stand-in holds a done until the next start, if the block does, so it must see the start.
        let starter =
            start.and_then(|[slot, _]| Some((wiring.bit(slot)?, Reader { block: started??, slot: None })));
        partners.extend(starter);
        let to = partners.first().map_or(block, |(_, reader)| reader.block);
        if partners.iter().any(|(_, reader)| reader.block == block) || wiring.bit(done.valid).is_none() {
            return Err("the block takes its own ap_done".to_owned());
        }

        let reason = format!("both take part in the done of {}", self.name(block));
        partners.into_iter().for_each(|(bit, reader)| self.tie(to, reader, bit, &reason));
        self.explained.extend(uses.into_iter().chain(released.map(|(bit, slot)| (bit, slot.into()))));
        let places = results.iter().enumerate().map(|(place, result)| (result.0, place)).collect();
        let end = End {
            is_source: true,
            valid: done.valid,
            ready: proceed,
            payload: places,
            is_strobe: false,
            start,
        };
        let name = format!("{}.done", self.name(block));
        Ok(Channel {
            name,
            kind: Kind::Done,
            from: block,
            to,
            payload: results.iter().map(|result| result.1).collect(),
            end,
        })
    }
}
