//! Starts: where each comes from, and who hears its `ap_ready`.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;

use super::bundle::Bundle;
use super::recognise::Recognition;
use super::wiring::Reader;
use super::{Channel, End, Kind, Latch, MAX_WIDTH, Slot};
use crate::netlist::{Bit, BlockId};

/// A block's `ap_start` that comes from outside it.
pub(super) struct Start<'a> {
    pub bundle: &'a Bundle,
    pub bit: Bit,
    /// The handshakes whose valid, through any glue, makes it.
    pub offers: Vec<&'a Bundle>,
    /// Whether its `ap_ready` gets back to all that makes it.
    pub is_acknowledged: bool,
    /// A pin that takes its `ap_ready` for something other than that, and so would mind an early one.
    pub bystander: Option<Slot>,
    /// Whether it comes from a state machine that waits for the block's own ready and done.
    pub is_sequenced: bool,
    pub latch: Option<Latch>,
}

impl<'a> Recognition<'a> {
    pub fn start(&self, block: BlockId) -> Option<Start<'a>> {
        let wiring = self.wiring;
        let bundle = self.bundle(block, Kind::Start, false)?;
        let bit = wiring.carried(bundle.valid)?;
        let latch = self.latch(bundle, bit);
        let mut start = Start {
            bundle,
            bit,
            offers: Vec::new(),
            is_acknowledged: false,
            bystander: None,
            is_sequenced: false,
            latch,
        };
        if latch.is_some() {
            return Some(start);
        }
        let origins = wiring.backward(bit);
        let mut offers: Vec<_> = origins
            .iter()
            .filter_map(|bit| self.sources.get(bit).copied())
            .filter(|o| o.block() != block)
            .collect();
        let ready = bundle.ready.and_then(|slot| wiring.bit(slot));
        let done = self.bundle(block, Kind::Done, true).and_then(|done| wiring.bit(done.valid));
        if [ready, done].iter().all(|bit| bit.is_some_and(|bit| origins.contains(&bit))) {
            offers.retain(|offer| offer.kind() == Kind::Start);
            return Some(Start { offers, is_acknowledged: true, is_sequenced: true, ..start });
        }
        let reached = ready.map(|ready| wiring.forward(ready)).unwrap_or_default();
        let makers = origins.iter().filter_map(|&bit| wiring.driver(bit));
        let controllers: HashSet<_> =
            makers.filter(|&maker| offers.is_empty() && !wiring.is_ports(maker)).collect();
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
        start.bystander =
            reached.iter().filter_map(|reader| reader.slot).filter(|slot| !is_involved(slot)).min();
        Some(Start { offers, is_acknowledged, ..start })
    }

    /// A block that takes the valid of `offer` as a level, so that it matters how long that stays high.
    pub fn unacknowledged_reader(&self, offer: &Bundle, starts: &HashMap<BlockId, Start>) -> Option<BlockId> {
        let is_handshake = |slot: Slot| match starts.get(&slot.block) {
            Some(start) if start.bundle.valid == slot => start.is_acknowledged || start.latch.is_some(),
            _ => self.bundles[slot.block].iter().any(|bundle| {
                bundle.ready.is_some() && [Some(bundle.valid), bundle.ready].contains(&Some(slot))
            }),
        };
        let slots =
            self.wiring.forward(self.wiring.bit(offer.valid)?).into_iter().filter_map(|reader| reader.slot);
        slots.filter(|&slot| !is_handshake(slot)).map(|slot| slot.block).min()
    }

    pub fn start_channel(&mut self, start: &Start, scalars: &[(Slot, Bit)]) -> Result<Channel, String> {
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
        let end =
            End { ready, payload: places, is_strobe: start.bundle.is_strobe[1], ..End::new(false, valid) };
        let name = format!("{}.start", self.name(block));
        Ok(Channel { name, kind: Kind::Start, from, to: block, payload: payload.into_iter().collect(), end })
    }
}
