//! Finds pairs of blocks that are wired as a stream is: a bit each way, which both blocks hold against each other, and
//! further wires that all go the way of one of those.

use std::cmp::Reverse;

use indexmap::IndexMap;
use kerf_verilog::Direction;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::connectivity::Insides;
use crate::dataflow::Dataflow;
use crate::handles::BlockId;
use crate::netlist::Netlist;

/// Two blocks with more wires between them than this are not looked into.
const MAX_WIRES: usize = 64;

/// One wire or bus, by the names of the pin that drives it and of the pin that reads it.
pub(super) type Names = [String; 2];

/// What may be a stream.
pub(super) struct Link {
    pub valid: Names,
    pub ready: Names,
    pub data: Vec<Names>,
    /// Whether the sender's ports, and whether the receiver's, need a row.
    pub is_unknown: [bool; 2],
}

/// A whole pin that goes straight to another. The arrays have the driver first.
struct Wire<'a> {
    blocks: [BlockId; 2],
    pins: [&'a str; 2],
    is_known: [bool; 2],
    width: usize,
}

impl Wire<'_> {
    fn names(&self) -> Names {
        self.pins.map(str::to_owned)
    }

    fn pin_at(&self, block: BlockId) -> &str {
        self.pins[usize::from(self.blocks[0] != block)]
    }

    /// How much its names have in common with those of `other`, at the same blocks.
    fn kinship(&self, other: &Self) -> usize {
        self.blocks.iter().map(|&block| shared_words(self.pin_at(block), other.pin_at(block))).sum()
    }
}

/// The words with which both names begin, or both end.
fn shared_words(a: &str, b: &str) -> usize {
    let first = a.split('_').zip(b.split('_')).take_while(|(a, b)| a == b).count();
    first.max(a.rsplit('_').zip(b.rsplit('_')).take_while(|(a, b)| a == b).count())
}

pub(super) fn links(flow: &Dataflow, insides: &Insides) -> Vec<Link> {
    let mut pairs = IndexMap::<_, Vec<_>>::new();
    for wire in plain_wires(insides.netlist, flow) {
        let [a, b] = wire.blocks;
        pairs.entry((a.min(b), a.max(b))).or_default().push(wire);
    }
    let small = pairs.values().filter(|wires| wires.len() <= MAX_WIRES);
    small.flat_map(|wires| between(wires, flow, insides)).collect()
}

/// The wires that are no clock or reset, and that at one end or both are no part of a known handshake.
fn plain_wires<'a>(netlist: &'a Netlist, flow: &Dataflow) -> Vec<Wire<'a>> {
    let bundles =
        flow.bundles.iter().flatten().filter(|bundle| bundle.ready.is_some() || bundle.credit.is_some());
    let slots = bundles.flat_map(|bundle| {
        bundle.valids().chain(bundle.ready).chain(bundle.payload.iter().map(|field| field.first))
    });
    let known: FxHashSet<_> = slots.map(|slot| (slot.block, slot.pin)).collect();
    let timing =
        flow.interface.clocks.iter().copied().chain(flow.interface.resets.iter().map(|reset| reset.pin));
    let timing: FxHashSet<_> = timing.map(|pin| (Netlist::PORTS, pin)).collect();
    let pins = || {
        let blocks = netlist.blocks.iter_enumerated();
        blocks
            .flat_map(|(id, block)| block.pins.iter().enumerate().map(move |(index, pin)| ((id, index), pin)))
    };
    let outputs = pins().filter(|(at, pin)| pin.direction == Direction::Output && !timing.contains(at));
    let outputs: FxHashMap<_, _> = outputs.map(|(at, pin)| (&pin.bits, (at, pin))).collect();
    let inputs =
        pins().filter(|(_, pin)| pin.direction == Direction::Input && pin.is_read && !pin.bits.is_empty());
    let wires = inputs.filter_map(|(to, reader)| {
        let &(from, driver) = outputs.get(&reader.bits)?;
        let is_known = [from, to].map(|pin| known.contains(&pin));
        let is_plain = from.0 != to.0 && is_known != [true; 2];
        is_plain.then(|| Wire {
            blocks: [from.0, to.0],
            pins: [&driver.name, &reader.name],
            is_known,
            width: reader.width,
        })
    });
    wires.collect()
}

/// The streams that `wires` may be, which all join the same two blocks.
fn between(wires: &[Wire], flow: &Dataflow, insides: &Insides) -> Vec<Link> {
    let bits = || (0..wires.len()).filter(|&wire| wires[wire].width == 1);
    let mut candidates = Vec::new();
    for (valid, ready) in bits().flat_map(|valid| bits().map(move |ready| (valid, ready))) {
        let (forth, back) = (&wires[valid], &wires[ready]);
        if forth.blocks == back.blocks {
            continue;
        }
        // The registers from the wire that a block takes to the one that it gives. The ports may do anything.
        let answers = |taken: &Wire, given: &Wire| match flow.is_ports(given.blocks[0]) {
            true => Some(0),
            false => insides.delay(given.blocks[0], taken.pins[1], given.pins[0]),
        };
        let data = (0..wires.len()).filter(|&wire| wire != valid && wires[wire].blocks == forth.blocks);
        let kinship = data.map(|wire| (wires[wire].kinship(forth), wires[wire].width)).max();
        if let (Some(first), Some(second), Some(data)) = (answers(forth, back), answers(back, forth), kinship)
        {
            candidates.push((Reverse((forth.kinship(back), data)), first + second, valid, ready));
        }
    }
    candidates.sort_unstable();
    let (mut taken, mut pairs) = (FxHashSet::default(), Vec::new());
    for (.., valid, ready) in candidates {
        if !taken.contains(&valid) && !taken.contains(&ready) {
            taken.extend([valid, ready]);
            pairs.push((&wires[valid], &wires[ready]));
        }
    }
    let link = |(valid, ready): &(&Wire, &Wire)| Link {
        valid: valid.names(),
        ready: ready.names(),
        data: Vec::new(),
        is_unknown: valid.is_known.map(|is_known| !is_known),
    };
    let mut links: Vec<_> = pairs.iter().map(link).collect();
    for wire in (0..wires.len()).filter(|wire| !taken.contains(wire)).map(|wire| &wires[wire]) {
        let owners = (0..pairs.len()).filter(|&pair| pairs[pair].0.blocks == wire.blocks);
        let owner = owners.max_by_key(|&pair| pairs[pair].0.kinship(wire));
        let is_outer = wire.blocks.iter().any(|&block| flow.is_ports(block));
        match owner {
            // The ports may have settings beside their streams.
            Some(pair)
                if is_outer
                    && pairs[pair].0.kinship(wire) == 0
                    && pairs[pair].0.kinship(pairs[pair].1) > 0 => {}
            Some(pair) => links[pair].data.push(wire.names()),
            None if is_outer => {}
            // It would keep the two blocks together in any case.
            None => return Vec::new(),
        }
    }
    links
}
