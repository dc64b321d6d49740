//! Dones: who reads each, and which results travel with it.

use rustc_hash::FxHashSet;

use super::bundle::Bundle;
use super::recognise::Recognition;
use super::wiring::Reader;
use super::{Channel, End, Kind, MAX_WIDTH};
use crate::handles::BlockId;
use crate::netlist::{Bit, Slot};

impl Recognition<'_> {
    pub fn done_matters(&self, done: &Bundle) -> bool {
        self.wiring.is_heard(done.valid) || done.ready.and_then(|slot| self.wiring.carried(slot)).is_some()
    }

    /// The blocks whose `ap_ready` stands for their done, because the design's done is made of it.
    pub fn done_by_ready(&self) -> FxHashSet<BlockId> {
        let taken =
            self.bundles.iter().flatten().filter(|bundle| bundle.kind() == Kind::Done && !bundle.is_source);
        let origins =
            taken.filter_map(|done| self.wiring.bit(done.valid)).flat_map(|bit| self.wiring.backward(bit));
        let owner = |bit| {
            let start = self.bundle(self.wiring.driver(bit)?, Kind::Start, false)?;
            (self.wiring.bit(start.ready?) == Some(bit)).then(|| start.block())
        };
        origins.filter_map(owner).collect()
    }

    /// `started` is none for a start that is constant, and else the sender of the start's channel, if it is one.
    pub fn done_channel(
        &mut self,
        done: &Bundle,
        started: Option<Option<BlockId>>,
    ) -> Result<Channel, String> {
        let wiring = self.wiring;
        let block = done.block();
        let proceed = done.ready.filter(|&slot| wiring.pin(slot).is_read && wiring.bit(slot).is_some());
        let start = self.bundle(block, Kind::Start, false).filter(|start| wiring.pin(start.valid).is_read);
        let start = start.and_then(|start| Some([start.valid, start.ready?]));
        let start =
            start.filter(|slots| proceed.is_none() && slots.iter().all(|&slot| wiring.bit(slot).is_some()));
        if proceed.is_none() && (start.is_none() || started == Some(None)) {
            return Err(
                "its ap_done cannot be stalled: it has no ap_continue, and its start cannot be held back"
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
        partners.into_iter().for_each(|(bit, reader)| self.keep_together(to, reader, bit, &reason));
        self.explained.extend(uses.into_iter().chain(released.map(|(bit, slot)| (bit, slot.into()))));
        let places = results.iter().enumerate().map(|(place, result)| (result.0, place)).collect();
        let end = End { ready: proceed, payload: places, start, ..End::new(true, done.valid) };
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
