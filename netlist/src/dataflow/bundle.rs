//! Groups the ports of one block into handshakes, by their names.

use std::collections::HashMap;

use super::convention::{Belief, CONVENTIONS, Convention, fill, stem};
use super::{Field, Kind, Slot};
use crate::netlist::{Bit, Block, BlockId, Direction, Netlist};

/// One end of a handshake.
#[derive(Clone, Debug)]
pub(super) struct Bundle {
    pub convention: &'static Convention,
    pub stem: String,
    /// Whether its block drives valid.
    pub is_source: bool,
    pub valid: Slot,
    pub ready: Option<Slot>,
    pub payload: Vec<Field>,
    /// A pin of the payload that only its stem marks as one.
    pub doubtful: Option<usize>,
    /// False if the block has a port that can switch the handshake off.
    pub is_enabled: bool,
}

impl Bundle {
    pub fn kind(&self) -> Kind {
        self.convention.kind
    }

    pub fn block(&self) -> BlockId {
        self.valid.block
    }

    pub fn payload_slots(&self) -> impl Iterator<Item = Slot> + '_ {
        self.payload.iter().flat_map(Field::slots)
    }
}

/// The bundles of one block. Ports that are as many bits wide as there are streams give one for each bit.
pub(super) fn bundles(netlist: &Netlist, id: BlockId) -> Vec<Bundle> {
    let Block { pins, .. } = &netlist.blocks[id];
    let names: Vec<_> = pins.iter().map(|pin| pin.name.to_ascii_lowercase()).collect();
    let by_name: HashMap<_, _> =
        names.iter().enumerate().map(|(index, name)| (name.as_str(), index)).collect();

    let mut found = Vec::new();
    let mut is_taken = vec![false; pins.len()];
    for (valid, pin) in pins.iter().enumerate().filter(|(_, pin)| pin.direction != Direction::Inout) {
        let candidates = CONVENTIONS.iter().filter_map(|convention| {
            let stem = stem(convention.valid, &pin.name)?;
            let ready = by_name.get(fill(convention.ready, stem).as_str()).copied();
            let fits = |&ready: &usize| {
                pins[ready].direction == pin.direction.flipped() && pins[ready].width == pin.width
            };
            Some((convention, stem, ready.filter(fits)))
        });
        if let Some((convention, stem, ready)) = candidates.min_by_key(|(.., ready)| ready.is_none())
            && (ready.is_some() || pin.width == 1)
        {
            is_taken[valid] = true;
            ready.inspect(|&ready| is_taken[ready] = true);
            found.push((convention, stem, valid, ready));
        }
    }

    // `a_b_data` belongs to `a_b` rather than to `a`.
    found.sort_by_key(|(_, stem, ..)| std::cmp::Reverse(stem.len()));
    let mut bundles = Vec::new();
    for (convention, stem, valid, ready) in found {
        let lanes = pins[valid].width;
        let prefix = stem.to_ascii_lowercase();
        let belongs = |&pin: &usize| {
            !is_taken[pin]
                && pins[pin].direction == pins[valid].direction
                && names[pin].contains(&prefix)
                && convention.payload(stem, &names[pin]).is_some()
                && pins[pin].width.is_multiple_of(lanes)
        };
        let payload: Vec<_> = (0..pins.len()).filter(belongs).collect();
        payload.iter().for_each(|&pin| is_taken[pin] = true);
        let enable = by_name.get(fill(convention.enable, stem).as_str()).map(|&pin| &pins[pin]);
        for lane in 0..lanes {
            let slot = |pin| Slot { block: id, pin, index: lane };
            let field = |&pin: &usize| {
                let width = pins[pin].width / lanes;
                Field { first: Slot { block: id, pin, index: lane * width }, width }
            };
            bundles.push(Bundle {
                convention,
                stem: if lanes > 1 { format!("{stem}[{lane}]") } else { stem.to_owned() },
                is_source: pins[valid].direction == Direction::Output,
                valid: slot(valid),
                ready: ready.map(slot),
                payload: payload.iter().map(field).collect(),
                doubtful: payload
                    .iter()
                    .copied()
                    .find(|&pin| convention.payload(stem, &names[pin]) == Some(Belief::Likely)),
                is_enabled: enable.is_none_or(|pin| !pin.is_read || pin.bits == [Bit::ONE]),
            });
        }
    }
    bundles.sort_by_key(|bundle| bundle.valid);
    bundles
}

/// Whether a block is a FIFO: it is written and read by strobes, and has no other handshake.
pub(super) fn is_fifo(bundles: &[Bundle]) -> bool {
    let has = |is_source| {
        let is_strobed = |c: &Convention| if is_source { c.ready_is_strobe } else { c.valid_is_strobe };
        bundles
            .iter()
            .any(|b| b.kind() == Kind::Stream && b.is_source == is_source && is_strobed(b.convention))
    };
    has(true) && has(false) && bundles.iter().filter(|bundle| bundle.ready.is_some()).count() == 2
}
