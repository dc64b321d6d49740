//! Groups the ports of one block into handshakes, by their names.

use std::cmp::Reverse;

use kerf_constraints::{Naming, Transfer};
use kerf_verilog::Direction;
use rustc_hash::{FxHashMap, FxHashSet};

use super::wiring::Wiring;
use super::{Credit, Dataflow, Field, Kind};
use crate::convention::{Belief, Match, Table, fill};
use crate::handles::BlockId;
use crate::netlist::{Bit, Block, Netlist, Pin, Slot};
use crate::vendor::amd::Fifo;

/// One end of a handshake.
#[derive(Clone, Debug)]
pub(crate) struct Bundle {
    pub transfer: Transfer,
    pub stem: String,
    /// Whether its block drives valid.
    pub is_source: bool,
    pub valid: Slot,
    pub ready: Option<Slot>,
    /// Whether valid, and whether ready, is active when low.
    pub is_inverted: [bool; 2],
    /// Whether valid, and whether ready, is only ever raised when a word can move.
    pub is_strobe: [bool; 2],
    /// Whether the block that reads each of those counts on that.
    pub is_guarded: [bool; 2],
    /// If ready is an almost-full flag, the words that may still move while it is high.
    pub skid: Option<u32>,
    /// If it is the words or the credits of a link with credits, the other of the two on the same block.
    pub credit: Option<Credit>,
    /// Further inputs for the same valid, through which the block looks at a word without taking it.
    pub peeks: Vec<Slot>,
    pub payload: Vec<Field>,
    /// A pin of the payload that only its stem marks as one.
    pub doubtful: Option<usize>,
    /// False if the block has a port that can switch the handshake off.
    pub is_enabled: bool,
}

impl Bundle {
    pub fn kind(&self) -> Kind {
        match self.transfer {
            Transfer::Word => Kind::Stream,
            Transfer::Done => Kind::Done,
            _ => Kind::Start,
        }
    }

    pub fn block(&self) -> BlockId {
        self.valid.block
    }

    /// The pins that take or give valid.
    pub fn valids(&self) -> impl Iterator<Item = Slot> + '_ {
        [self.valid].into_iter().chain(self.peeks.iter().copied())
    }

    pub fn payload_slots(&self) -> impl Iterator<Item = Slot> + '_ {
        self.payload.iter().flat_map(Field::slots)
    }

    pub fn inverted_slots(&self) -> impl Iterator<Item = Slot> + '_ {
        self.valids().filter(|_| self.is_inverted[0]).chain(self.ready.filter(|_| self.is_inverted[1]))
    }
}

impl Dataflow {
    /// The names of the pins through which `block` learns that a stream has a word or room.
    pub(crate) fn handshake_inputs<'a>(
        &self,
        netlist: &'a Netlist,
        block: BlockId,
    ) -> impl Iterator<Item = &'a str> {
        let streams = self.bundles[block].iter().filter(|bundle| {
            bundle.kind() == Kind::Stream && (bundle.ready.is_some() || bundle.credit.is_some())
        });
        let slots = streams.flat_map(|bundle| bundle.valids().chain(bundle.ready));
        let pins = slots.map(move |slot| &netlist.blocks[block].pins[slot.pin]);
        pins.filter(|pin| pin.direction == Direction::Input && pin.is_read).map(|pin| pin.name.as_str())
    }
}

/// The data pins of each of `found`. `names` are in lower case.
fn payloads(table: &Table, pins: &[Pin], names: &[String], found: &[Match]) -> Vec<Vec<(usize, Belief)>> {
    let handshakes: FxHashSet<_> =
        found.iter().flat_map(|found| [found.valid].into_iter().chain(found.ready)).collect();
    let stems: Vec<_> = found.iter().map(|found| found.stem.to_ascii_lowercase()).collect();
    let mut payloads = vec![Vec::new(); found.len()];
    for pin in (0..pins.len()).filter(|pin| !handshakes.contains(pin)) {
        let claims = found.iter().zip(&stems).enumerate().filter_map(|(index, (found, stem))| {
            let valid = &pins[found.valid];
            let fits = pins[pin].direction == valid.direction && pins[pin].width.is_multiple_of(valid.width);
            let belief = fits.then(|| table.payload(found.row, stem, &names[pin]))??;
            // `a_b_data` belongs to `a_b` rather than to `a`.
            let shared =
                names[pin].bytes().zip(names[found.valid].bytes()).take_while(|(a, b)| a == b).count();
            let own = (shared, stem.len());
            Some((own, Reverse(index), belief))
        });
        if let Some((_, Reverse(index), belief)) = claims.max_by_key(|&(own, index, _)| (own, index)) {
            payloads[index].push((pin, belief));
        }
    }
    payloads
}

/// A method's two wires fit a row for each direction. This keeps the one that has data. With data both ways the method
/// is no stream, nor is it with none, unless one row has a name of its own for it.
fn choose_directions(table: &Table, pins: &[Pin], names: &[String], found: &mut Vec<Match>) {
    let places: FxHashMap<_, _> = found.iter().map(|found| (found.valid, found.ready)).zip(0..).collect();
    let mirror = |one: &Match| places.get(&(one.ready?, Some(one.valid))).copied();
    let mirrors: Vec<Option<usize>> = found.iter().map(mirror).collect();
    if mirrors.iter().all(Option::is_none) {
        return;
    }
    let payloads = payloads(table, pins, names, found);
    let is_chosen = |(own, other): (usize, &Option<usize>)| {
        other.is_none_or(|other| {
            let is_more_specific = found[own].row.valid.len() > found[other].row.ready.len();
            payloads[other].is_empty() && (!payloads[own].is_empty() || is_more_specific)
        })
    };
    let mut chosen = Vec::from_iter(mirrors.iter().enumerate().map(is_chosen)).into_iter();
    found.retain(|_| chosen.next() == Some(true));
}

/// The bundles of one block. Ports that are as many bits wide as there are streams give one for each bit.
pub(super) fn bundles(table: &Table, block: &Block, id: BlockId) -> Vec<Bundle> {
    let pins = &block.pins;
    let names: Vec<_> = pins.iter().map(|pin| pin.name.as_str()).collect();
    let mut found = table.matches(&names, |valid, ready| {
        pins[ready].direction == pins[valid].direction.flipped() && pins[ready].width == pins[valid].width
    });
    found.retain(|found| {
        let pin = &pins[found.valid];
        pin.direction != Direction::Inout && (found.ready.is_some() || pin.width == 1)
    });
    let fifo = block.instance().and_then(|instance| Fifo::of(&instance.module, &instance.overrides));
    if fifo.is_some_and(|fifo| !fifo.falls_through) {
        found.retain(|found| pins[found.valid].direction == Direction::Input);
    }
    let names: Vec<_> = names.iter().map(|name| name.to_ascii_lowercase()).collect();
    choose_directions(table, pins, &names, &mut found);
    let payloads = payloads(table, pins, &names, &found);
    let mut bundles = Vec::new();
    for (Match { row, stem, valid, ready }, payload) in found.into_iter().zip(payloads) {
        let lanes = pins[valid].width;
        let prefix = stem.to_ascii_lowercase();
        let enable = fill(&row.enable, &prefix);
        let enable = names.iter().position(|name| *name == enable).map(|pin| &pins[pin]);
        let stem = fill(&row.name, stem);
        for lane in 0..lanes {
            let slot = |pin| Slot { block: id, pin, index: lane };
            let field = |&(pin, _): &(usize, Belief)| {
                let width = pins[pin].width / lanes;
                Field { first: Slot { block: id, pin, index: lane * width }, width }
            };
            bundles.push(Bundle {
                transfer: row.transfer,
                stem: if lanes > 1 { format!("{stem}[{lane}]") } else { stem.clone() },
                is_source: pins[valid].direction == Direction::Output,
                valid: slot(valid),
                ready: ready.map(slot),
                is_inverted: row.is_inverted,
                is_strobe: row.is_strobe,
                is_guarded: row.is_guarded,
                skid: ready.and(row.skid),
                credit: None,
                peeks: Vec::new(),
                payload: payload.iter().map(field).collect(),
                doubtful: payload.iter().find(|(_, belief)| *belief == Belief::Likely).map(|found| found.0),
                is_enabled: enable.is_none_or(|pin| !pin.is_read || pin.bits == [Bit::ONE]),
            });
        }
        if let Some(words) = bundles.last_mut() {
            let ports = row.credit.iter().map(|pattern| fill(pattern, &prefix));
            let ports = ports.filter_map(|port| names.iter().position(|name| *name == port));
            let returns = words.returns(pins, ports.collect(), row.credits);
            // At the design's ports the way back is never cut, so it needs no bundle.
            match block.instance() {
                Some(_) => bundles.extend(returns),
                None => {
                    words.credit =
                        words.credit.filter(|_| returns.is_some_and(|found| found.payload.is_empty()))
                }
            }
        }
    }
    bundles.sort_by_key(|bundle| bundle.valid);
    bundles
}

/// Makes a bundle whose ready goes nowhere a part of the one beside it that takes the same words.
pub(super) fn merge_peeks(wiring: &Wiring, bundles: &mut Vec<Bundle>) {
    let offered = |bundle: &Bundle| {
        let is_sink = bundle.transfer == Transfer::Word && !bundle.is_source;
        wiring
            .bit(bundle.valid)
            .filter(|bit| is_sink && !bit.is_constant())
            .map(|bit| (bit, bundle.is_inverted[0], bundle.skid))
    };
    let takes = |bundle: &Bundle| bundle.ready.is_some_and(|slot| wiring.is_heard(slot));
    let peeks: Vec<_> =
        bundles.extract_if(.., |bundle| offered(bundle).is_some() && !takes(bundle)).collect();
    for peek in peeks {
        match bundles.iter_mut().find(|bundle| takes(bundle) && offered(bundle) == offered(&peek)) {
            Some(taker) => {
                taker.peeks.push(peek.valid);
                taker.payload.extend(peek.payload);
            }
            None => bundles.push(peek),
        }
    }
    bundles.sort_by_key(|bundle| bundle.valid);
}

/// Whether a block is a FIFO: it has one stream in and one out and no other handshake, and words merely move
/// through it. Either both streams go by strobes, or its module is named like a FIFO and the words keep their width.
pub(super) fn is_fifo(wiring: &Wiring, block: BlockId, bundles: &[Bundle]) -> bool {
    let whole: Vec<_> = bundles.iter().filter(|bundle| bundle.ready.is_some()).collect();
    let side = |is_source| whole.iter().find(|b| b.transfer == Transfer::Word && b.is_source == is_source);
    let (Some(entry), Some(exit), 2) = (side(false), side(true), whole.len()) else { return false };
    let instance = wiring.netlist.blocks[block].instance();
    let is_suggested = entry.is_strobe[0] && exit.is_strobe[1]
        || instance.is_some_and(|instance| wiring.table.is(Naming::Fifo, &instance.module))
            && entry.payload_slots().count() == exit.payload_slots().count();
    let name = |field: &Field| wiring.pin(field.first).name.as_str();
    let inputs: Vec<_> = entry.payload.iter().map(name).collect();
    let outputs = exit.payload.iter().filter(|field| field.slots().any(|slot| wiring.is_heard(slot)));
    is_suggested && wiring.insides.moves_words(block, &inputs, &outputs.map(name).collect::<Vec<_>>())
}
