//! Every handshake of a design, whether it may be cut or not, and which others each of its wires can follow.

use std::collections::{BTreeMap, VecDeque};

use kerf_verilog::Direction;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bundle::Bundle;
use super::{Dataflow, Kind, Role};
use crate::connectivity::Insides;
use crate::handles::{BlockId, ChannelId, PerBlock};
use crate::netlist::{Bit, Form, Netlist, Pin, Slot};

/// Glue can join every start to every done. All its wires together follow about this many others at most.
const MAX_GLUE_CAUSES: usize = 1 << 22;

/// A valid, and the ready that answers it.
#[derive(Clone, Debug)]
pub struct Handshake {
    /// Its channel's, if it is one.
    pub name: String,
    /// A stream, a start or a done.
    pub kind: Kind,
    /// An index into the design's channels, if it is one of them.
    pub channel: Option<ChannelId>,
    /// The port of the top that has the valid, if one does.
    pub port: Option<usize>,
    /// A pin that has the valid.
    pub valid: Slot,
    /// One that has the ready. Without it, a word moves in each cycle with a valid, and a start only once.
    pub ready: Option<Slot>,
    /// Whether that is an almost-full flag. The valid then counts as following it at once, as a strobe does.
    pub is_almost_full: bool,
    /// For a done without a ready, the start of the same block: there is one done for each.
    pub start: Option<[Slot; 2]>,
    /// The side that drives valid, and the side that drives ready.
    pub sides: [Party; 2],
}

/// One side of a [`Handshake`].
#[derive(Clone, Debug, Default)]
pub struct Party {
    /// An instance or the ports. None for glue.
    pub block: Option<BlockId>,
    /// The wires that its own can follow, each with whether within the cycle. Handshake `n` has the valid `2n` and
    /// the ready `2n + 1`.
    pub causes: Vec<(usize, bool)>,
}

/// The source and the sink of one handshake. Glue has no bundle.
type Pair<'a> = [Option<&'a Bundle>; 2];

struct Finder<'a> {
    netlist: &'a Netlist,
    insides: &'a Insides<'a>,
    flow: &'a Dataflow,
    pairs: Vec<Pair<'a>>,
    /// The wire behind each bit that an instance or the outside drives.
    driven: FxHashMap<Bit, usize>,
    /// The name of each pin that takes a wire, with that wire.
    taken: PerBlock<Vec<(&'a str, usize)>>,
}

pub(crate) fn handshakes<'a>(
    netlist: &'a Netlist,
    flow: &'a Dataflow,
    insides: &'a Insides<'a>,
) -> Vec<Handshake> {
    let taken = PerBlock::from(vec![Vec::new(); netlist.blocks.len()]);
    let mut finder =
        Finder { netlist, insides, flow, pairs: Vec::new(), driven: FxHashMap::default(), taken };
    finder.pair();
    finder.index();
    let channels = flow.channels.iter_enumerated().filter(|(_, channel)| channel.kind != Kind::Status);
    let channels: FxHashMap<_, _> = channels.map(|(id, channel)| (channel.end.valid, id)).collect();
    let describe = |(number, pair): (usize, &Pair<'a>)| {
        let bundles = || pair.iter().flatten();
        let channel = bundles().find_map(|bundle| channels.get(&bundle.valid).copied());
        let seen = bundles().min_by_key(|bundle| {
            let instance = netlist.blocks[bundle.block()].instance();
            (
                instance.is_some_and(|found| found.probe.is_none()),
                instance.is_none(),
                bundle.kind() == Kind::Stream,
            )
        })?;
        let is_sticky = channel.is_some_and(|id| flow.channels[id].is_sticky());
        let ready = seen.ready.filter(|&slot| !is_sticky && finder.matters(slot));
        let call = flow.bundles[seen.block()].iter().find(|bundle| bundle.kind() == Kind::Start);
        let own_name = || match seen.kind() {
            Kind::Stream => format!("{}.{}", netlist.blocks[seen.block()].name, seen.stem),
            kind => format!("{}.{kind}", netlist.blocks[seen.block()].name),
        };
        let is_almost_full = ready.is_some() && bundles().any(|bundle| bundle.skid.is_some());
        let mut sides = [0, 1].map(|side| finder.party(pair, side));
        if is_almost_full {
            sides[0].causes.retain(|cause| cause.0 != 2 * number + 1);
            sides[0].causes.push((2 * number + 1, true));
        }
        Some(Handshake {
            name: channel.map_or_else(own_name, |id| flow.channels[id].name.clone()),
            kind: seen.kind(),
            channel,
            port: bundles().find(|bundle| flow.is_ports(bundle.block())).map(|bundle| bundle.valid.pin),
            valid: seen.valid,
            ready,
            is_almost_full,
            start: call
                .filter(|_| seen.kind() == Kind::Done && ready.is_none())
                .and_then(|call| Some([call.valid, call.ready?])),
            sides,
        })
    };
    finder.pairs.iter().enumerate().filter_map(describe).collect()
}

/// The pin of `bundle` that has the valid (0) or the ready (1).
fn wire(bundle: &Bundle, side: usize) -> Option<Slot> {
    [Some(bundle.valid), bundle.ready][side]
}

impl<'a> Finder<'a> {
    fn pin(&self, slot: Slot) -> &'a Pin {
        &self.netlist.blocks[slot.block].pins[slot.pin]
    }

    fn matters(&self, slot: Slot) -> bool {
        self.pin(slot).is_read || self.pin(slot).direction == Direction::Output
    }

    /// The bit on `slot`, from before any inverter.
    fn origin(&self, slot: Slot) -> Option<Bit> {
        let bit = self.pin(slot).bits.get(slot.index).copied().filter(|bit| !bit.is_constant())?;
        let glue = self.flow.driver(bit).and_then(|block| self.netlist.blocks[block].glue());
        Some(if let Some(Form::Inverse(input)) = glue.and_then(|glue| glue.form) { input } else { bit })
    }

    /// Joins the bundles that are wired straight to each other. The rest face glue.
    fn pair(&mut self) {
        let is_ram_port =
            |bundle: &Bundle| bundle.ready.is_none() && self.flow.roles[bundle.block()] == Role::Fifo;
        let is_live = |bundle: &&Bundle| {
            let is_wired = self.origin(bundle.valid).is_some() && self.matters(bundle.valid);
            (is_wired || bundle.is_source && bundle.kind() == Kind::Done) && !is_ram_port(bundle)
        };
        let (sources, sinks): (Vec<_>, Vec<_>) =
            self.flow.bundles.iter().flatten().filter(is_live).partition(|bundle| bundle.is_source);
        let arms = self.flow.channels.iter().filter(|channel| channel.end.faces_glue);
        let arms: FxHashSet<_> = arms.map(|channel| channel.end.valid).collect();
        let key = |bundle: &Bundle| {
            (!arms.contains(&bundle.valid)).then_some(())?;
            Some((self.origin(bundle.valid)?, bundle.ready.and_then(|slot| self.origin(slot))))
        };
        let mut open: FxHashMap<_, _> =
            sources.iter().enumerate().filter_map(|(index, source)| Some((key(source)?, index))).collect();
        let mut pairs: Vec<Pair> = sources.iter().map(|&source| [Some(source), None]).collect();
        for sink in sinks {
            match key(sink).and_then(|key| open.remove(&key)) {
                Some(index) => pairs[index][1] = Some(sink),
                None => pairs.push([None, Some(sink)]),
            }
        }
        // A lone valid without a ready is a RAM's write enable, or the like.
        let is_plain = |pair: &Pair| {
            let mut bundles = pair.iter().flatten();
            pair[1].is_none() && bundles.all(|bundle| bundle.kind() == Kind::Stream && bundle.ready.is_none())
        };
        pairs.retain(|pair| !is_plain(pair));
        self.pairs = pairs;
    }

    fn index(&mut self) {
        for (number, pair) in self.pairs.clone().into_iter().enumerate() {
            for (side, bundle) in
                pair.into_iter().enumerate().filter_map(|(side, found)| Some((side, found?)))
            {
                if let Some(bit) = wire(bundle, side).and_then(|slot| self.pin(slot).bits.get(slot.index)) {
                    self.driven.insert(*bit, 2 * number + side);
                }
                let peeks = bundle.peeks.iter().copied();
                for slot in wire(bundle, 1 - side).into_iter().chain(peeks) {
                    let name = &self.pin(slot).name;
                    self.taken[bundle.block()].push((name, 2 * number + 1 - side));
                }
            }
        }
    }

    fn party(&self, pair: &Pair<'a>, side: usize) -> Party {
        let Some(bundle) = pair[side] else {
            let slot = pair[1 - side].and_then(|other| wire(other, side));
            let bit = slot.and_then(|slot| self.pin(slot).bits.get(slot.index).copied());
            return Party { block: None, causes: bit.map(|bit| self.through_glue(bit)).unwrap_or_default() };
        };
        let (block, mut causes) = (bundle.block(), BTreeMap::new());
        if self.netlist.blocks[block].instance().is_some() {
            // A word is no earlier than what it is made of.
            let data = bundle.payload.iter().filter(|_| side == 0).map(|field| (field.first, false));
            for (slot, may_be_at_once) in wire(bundle, side).map(|slot| (slot, true)).into_iter().chain(data)
            {
                let sources = self.insides.sources(block, &self.pin(slot).name);
                for (pin, cause) in &self.taken[block] {
                    if let Some(&delay) = sources.get(*pin) {
                        *causes.entry(*cause).or_default() |= delay == 0 && may_be_at_once;
                    }
                }
            }
        }
        Party { block: Some(block), causes: causes.into_iter().collect() }
    }

    /// The nearest wires from which `bit` follows. An instance without a handshake counts as glue.
    fn through_glue(&self, bit: Bit) -> Vec<(usize, bool)> {
        let most = MAX_GLUE_CAUSES / self.pairs.len();
        let (mut causes, mut seen) = (BTreeMap::new(), FxHashSet::default());
        let mut pending = VecDeque::from([(bit, true)]);
        while let Some((bit, is_at_once)) = pending.pop_front().filter(|_| causes.len() < most) {
            if let Some(&cause) = self.driven.get(&bit) {
                causes.entry(cause).or_insert(is_at_once);
            }
            let Some(driver) = self.flow.driver(bit) else { continue };
            let (block, mut reads) = (&self.netlist.blocks[driver], Vec::new());
            if let Some(glue) = block.glue().filter(|_| seen.insert((driver, 0))) {
                reads.extend(glue.reads.iter().take(4 * most).map(|&read| (read, glue.edges.is_empty())));
            } else if block.instance().is_some() && self.taken[driver].is_empty() {
                let drives = |pin: &Pin| pin.direction == Direction::Output && pin.bits.contains(&bit);
                let Some(pin) = block.pins.iter().position(drives).filter(|&pin| seen.insert((driver, pin)))
                else {
                    continue;
                };
                let sources = self.insides.sources(driver, &block.pins[pin].name);
                for (pin, &delay) in block.pins.iter().filter_map(|pin| Some((pin, sources.get(&*pin.name)?)))
                {
                    reads.extend(pin.bits.iter().map(|&read| (read, delay == 0)));
                }
            }
            for (read, is_direct) in reads {
                if is_at_once && is_direct {
                    pending.push_front((read, true));
                } else {
                    pending.push_back((read, false));
                }
            }
        }
        causes.into_iter().collect()
    }
}
