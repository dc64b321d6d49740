//! Follows the waits of a replay back from the outputs, to the buffers and loops that they end in.

use std::collections::{BTreeMap, BTreeSet};

use super::activity::looks;
use crate::graph::{SINK, SOURCE};
use crate::learn::history::NEVER;
use crate::replay::Replay;
use crate::replay::handshake::Marks;
use crate::replay::process::Phase;
use crate::{Model, Wiring};

/// A run is looked at in so many parts, which finds a wait that takes one cycle in a hundred.
const PARTS: u64 = 12;

/// What the outputs were waiting for, at some moments of a run. Each has how often.
#[derive(Default)]
pub(crate) struct Blame {
    /// Handshakes whose bridged channel or FIFO had no room.
    pub buffers: BTreeMap<usize, u32>,
    /// Rounds of wires that wait for each other across a link.
    pub loops: BTreeMap<Vec<usize>, u32>,
    /// Handshakes whose next word was on its way over links.
    pub flights: BTreeMap<usize, u32>,
    /// The owners of all wires that were waited for.
    pub owners: BTreeSet<usize>,
    /// For each handshake, its words in all, and for each direction of a link, its busy cycles.
    pub words: Vec<u64>,
    pub carried: Vec<f64>,
}

/// The number of each handshake's bridged channel.
type PipeSets = BTreeMap<usize, usize>;

fn charge<T: Ord>(counts: &mut BTreeMap<T, u32>, culprit: Option<T>) {
    culprit.into_iter().for_each(|culprit| *counts.entry(culprit).or_default() += 1);
}

pub(crate) fn commonest<T>(counts: &BTreeMap<T, u32>) -> Option<&T> {
    counts.iter().max_by_key(|found| found.1).map(|found| found.0)
}

impl Model {
    /// Whether wire `from` waits for `to` on the other side of a handshake, and not within its own block.
    fn is_across(&self, from: usize, to: usize) -> bool {
        from == to ^ 1 || self.graph.side(from).owner != self.graph.side(to).owner
    }

    /// The handshake at which more room would free the first wire of `chain`.
    fn short_of_room(&self, replay: &Replay, chain: &[usize], pipe_sets: &PipeSets) -> Option<usize> {
        let is_full = |wire: usize| match pipe_sets.get(&(wire / 2)) {
            Some(&id) => replay.transport.is_short_of_room(id),
            None => {
                matches!(replay.processes[wire].phase, Phase::Waiting(..))
                    && self.stores.iter().any(|store| 2 * store.entry + SINK == wire)
            }
        };
        // A ready that a sender waits for could have a buffer before it, even where there is none yet.
        let is_cut = |wire: usize| pipe_sets.contains_key(&(wire / 2));
        let is_bare = |&[from, to]: &[usize; 2]| {
            let is_channel = self.graph.handshakes[to / 2].channel.is_some();
            to % 2 == SINK && is_channel && !is_cut(to) && self.is_across(from, to)
        };
        let bare = || {
            let step = chain.array_windows().copied().find(is_bare)?;
            chain.iter().copied().any(is_cut).then_some(step[1])
        };
        chain.iter().copied().find(|&wire| is_full(wire)).or_else(bare).map(|wire| wire / 2)
    }

    /// The handshakes that `round` crosses, from its first cut one on, if it is a loop that passes a cut.
    fn cut_round(&self, round: &[usize], pipe_sets: &PipeSets) -> Option<Vec<usize>> {
        let steps = round.last().into_iter().chain(round).zip(round);
        let mut round: Vec<_> =
            steps.filter(|&(&from, &to)| self.is_across(from, to)).map(|step| *step.1).collect();
        let cut = round.iter().enumerate().filter(|(_, wire)| pipe_sets.contains_key(&(*wire / 2)));
        let (first, _) = cut.min_by_key(|found| found.1)?;
        round.rotate_left(first);
        round.iter().any(|wire| wire / 2 != round[0] / 2).then_some(round)
    }

    pub(crate) fn blame(&self, wiring: &Wiring, marks: Marks) -> Blame {
        let (mut replay, mut blame) = (self.replay(wiring), Blame::default());
        let pipe_sets: PipeSets =
            replay.transport.pipe_sets.iter().map(|pipe_set| pipe_set.handshake).zip(0..).collect();
        let [starts, ends] = [0, 1].map(|next| (0..PARTS).map(move |part| marks.end * (part + next) / PARTS));
        for cycle in starts.zip(ends).flat_map(|(from, to)| looks(from, to)) {
            replay.play(cycle + 1);
            let is_flying = |wire: &&usize| {
                let pipe_set = pipe_sets.get(&(*wire / 2)).filter(|_| *wire % 2 == SOURCE);
                pipe_set.is_some_and(|&id| replay.transport.level(id) > 0)
            };
            for (chain, round) in replay.unmet_wires().take(8).map(|wire| replay.chain(wire)) {
                blame.owners.extend(chain.iter().filter_map(|&wire| self.graph.side(wire).owner));
                charge(&mut blame.buffers, self.short_of_room(&replay, &chain, &pipe_sets));
                charge(&mut blame.flights, chain.iter().find(is_flying).map(|wire| wire / 2));
                charge(&mut blame.loops, round.and_then(|round| self.cut_round(&chain[round..], &pipe_sets)));
            }
        }
        replay.play(NEVER);
        blame.words = replay.states.iter().map(|state| state.words).collect();
        blame.carried = replay.transport.links().busy();
        blame
    }
}
