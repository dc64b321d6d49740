//! Starts: where each comes from, and who hears its `ap_ready`.

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bundle::Bundle;
use super::cone::Cones;
use super::recognise::Recognition;
use super::wiring::Reader;
use super::{Channel, End, Kind, MAX_WIDTH, StickyStart};
use crate::handles::BlockId;
use crate::netlist::{Bit, Slot};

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
    pub sticky: Option<StickyStart>,
}

/// Some of what a start is made of.
struct Behind<'a> {
    origins: FxHashSet<Bit>,
    /// The handshakes whose valids are among those.
    offers: Vec<&'a Bundle>,
    /// Those of them that are starts.
    calls: Vec<&'a Bundle>,
}

/// Some of what an `ap_ready` reaches.
struct Ahead {
    readers: FxHashSet<Reader>,
    /// The pins among those that take it as something other than a further start.
    strangers: Vec<Slot>,
}

impl<'a> Recognition<'a> {
    /// The start of each of `blocks` that has one.
    pub fn starts(&self, blocks: &[BlockId]) -> FxHashMap<BlockId, Start<'a>> {
        let (mut behind, mut ahead) = (Cones::new(), Cones::new());
        blocks
            .iter()
            .filter_map(|&block| Some((block, self.start(block, &mut behind, &mut ahead)?)))
            .collect()
    }

    fn behind(&self, origins: FxHashSet<Bit>) -> Behind<'a> {
        let offers: Vec<_> = origins.iter().filter_map(|bit| self.sources.get(bit).copied()).collect();
        let calls = offers.iter().copied().filter(|offer| offer.kind() == Kind::Start).collect();
        Behind { origins, offers, calls }
    }

    fn ahead(&self, readers: Vec<Reader>) -> Ahead {
        let is_token = |bundle: &Bundle| {
            bundle.kind() != Kind::Done
                && bundle.skid.is_none()
                && bundle.payload_slots().all(|slot| self.wiring.carried(slot).is_none())
        };
        let takes_starts = |slot: Slot| {
            self.bundles[slot.block]
                .iter()
                .any(|bundle| bundle.valid == slot && bundle.ready.is_some() && is_token(bundle))
        };
        let strangers =
            readers.iter().filter_map(|reader| reader.slot).filter(|&slot| !takes_starts(slot)).collect();
        Ahead { readers: readers.into_iter().collect(), strangers }
    }

    fn start(
        &self,
        block: BlockId,
        behind: &mut Cones<Behind<'a>>,
        ahead: &mut Cones<Ahead>,
    ) -> Option<Start<'a>> {
        let wiring = self.wiring;
        let bundle = self.bundle(block, Kind::Start, false)?;
        let bit = wiring.carried(bundle.valid)?;
        let sticky = self.sticky(bundle, bit);
        let start = Start {
            bundle,
            bit,
            offers: Vec::new(),
            is_acknowledged: false,
            bystander: None,
            is_sequenced: false,
            sticky,
        };
        if sticky.is_some() {
            return Some(start);
        }
        let behind = behind.behind(wiring, bit, |origins| self.behind(origins));
        let ready = bundle.ready.and_then(|slot| wiring.bit(slot));
        let done = self.bundle(block, Kind::Done, true).and_then(|done| wiring.bit(done.valid));
        let is_awaited = |bit: Bit| behind.iter().any(|part| part.origins.contains(&bit));
        let is_sequenced = ready.is_some_and(is_awaited) && done.is_some_and(is_awaited);
        let offers = behind.iter().flat_map(|part| if is_sequenced { &part.calls } else { &part.offers });
        let mut offers: Vec<_> = offers.copied().filter(|offer| offer.block() != block).collect();
        offers.sort_by_key(|offer| offer.valid);
        offers.dedup_by_key(|offer| offer.valid);
        if is_sequenced {
            return Some(Start { offers, is_acknowledged: true, is_sequenced, ..start });
        }

        let ahead =
            ready.map(|ready| ahead.ahead(wiring, ready, |readers| self.ahead(readers))).unwrap_or_default();
        let origins = behind.iter().filter(|_| offers.is_empty()).flat_map(|part| &part.origins);
        let controllers: FxHashSet<_> =
            origins.filter_map(|&bit| wiring.driver(bit)).filter(|&maker| !wiring.is_ports(maker)).collect();
        let is_reached = |slot: Slot| ahead.iter().any(|part| part.readers.contains(&slot.into()));
        let is_acknowledged = if offers.is_empty() {
            // A controller of some kind: it must at least see the ready.
            ahead.iter().flat_map(|part| &part.readers).any(|reader| controllers.contains(&reader.block))
        } else {
            offers.iter().all(|offer| offer.skid.is_none() && offer.ready.is_some_and(is_reached))
        };
        let is_involved = |slot: &Slot| {
            controllers.contains(&slot.block) || offers.iter().any(|offer| offer.ready == Some(*slot))
        };
        let bystander =
            ahead.iter().flat_map(|part| &part.strangers).copied().filter(|slot| !is_involved(slot)).min();
        Some(Start { offers, is_acknowledged, bystander, ..start })
    }

    /// A block that takes the valid of `offer` as a level, so that it matters how long that stays high.
    pub fn unacknowledged_reader(
        &self,
        offer: &Bundle,
        starts: &FxHashMap<BlockId, Start>,
    ) -> Option<BlockId> {
        let is_handshake = |slot: Slot| match starts.get(&slot.block) {
            Some(start) if start.bundle.valid == slot => start.is_acknowledged || start.sticky.is_some(),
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
            self.keep_together(from, reader, ready, &reason);
        }
        for &(slot, bit) in scalars {
            self.explained.insert((bit, slot.into()));
            if let Some(driver) = wiring.driver(bit) {
                self.keep_together(from, Reader { block: driver, slot: None }, bit, &reason);
            }
        }
        let Bundle { valid, ready, .. } = *start.bundle;
        let end =
            End { ready, payload: places, is_strobe: start.bundle.is_strobe[1], ..End::new(false, valid) };
        let name = format!("{}.start", self.name(block));
        Ok(Channel { name, kind: Kind::Start, from, to: block, payload: payload.into_iter().collect(), end })
    }
}
