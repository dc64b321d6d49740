//! K-way Fiduccia–Mattheyses refinement.
//!
//! A pass moves each vertex at most once, through worse splits if need be, and then rolls back to the
//! best split that it saw.

use std::cmp::Reverse;

use rand::rngs::ChaCha8Rng;

use super::gains::Gains;
use super::state::State;
use super::topology::{PartSet, members};
use super::usage::{Guide, Score};
use super::weight::{self, plus};

const MAX_ROUNDS: usize = 8;
/// How many vertices of a part, and how many targets for each, a step of repair tries.
const REPAIR_VERTICES: usize = 4;
const REPAIR_TARGETS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    /// Works on the faults, whatever that costs.
    Repair,
    /// Works on the cost, and never adds a fault.
    Strict,
    /// Takes the best gain even into a full part, and repairs that next. This is what finds swaps.
    Loose,
}

/// Improves `state` with moves among the `allowed` parts. It never makes the score worse.
pub(crate) fn refine(state: &mut State, allowed: PartSet, rng: &mut ChaCha8Rng) {
    if allowed.is_power_of_two() || state.graph.free.is_empty() {
        return state.reroute();
    }
    let gains = Gains::new(state.graph, state.usage.topology, allowed, state.placement.clone(), rng);
    let pass_work = state.graph.size / 2 + 1000;
    let most_work = state.work + state.graph.size.min(40_000) + 20_000;
    let patience = (state.graph.free.len() / 8).clamp(12, 200);
    let mut refiner = Refiner { state, gains, allowed, patience, pass_work, most_work };
    for _ in 0..MAX_ROUNDS {
        let before = refiner.state.score();
        if !before.is_faultless() {
            refiner.run(Pass::Repair);
        }
        refiner.run(Pass::Strict);
        refiner.run(Pass::Loose);
        refiner.state.reroute();
        if refiner.state.score() >= before || refiner.state.work > most_work {
            break;
        }
    }
}

struct Refiner<'s, 'a> {
    state: &'s mut State<'a>,
    gains: Gains<'a>,
    allowed: PartSet,
    /// A pass ends after this many steps, or this much work, without a new best.
    patience: usize,
    pass_work: usize,
    /// Dense graphs improve almost for ever, so work ends here; later for a split that does not fit yet.
    most_work: usize,
}

impl Refiner<'_, '_> {
    fn run(&mut self, pass: Pass) {
        let mut best = self.state.score();
        let (mut best_mark, mut best_work) = (self.state.mark(), self.state.work);
        let mut score = best;
        let mut locked = Vec::new();
        // The steps since the best split, as the vertex and where it was.
        let mut tail = Vec::new();
        while tail.len() < self.patience && self.state.work - best_work < self.pass_work {
            let step = match pass {
                _ if self.state.work > self.most_work * if best.fits() { 1 } else { 4 } => None,
                Pass::Repair if score.is_faultless() => None,
                Pass::Repair => self.repair(score, Score::default()),
                _ if score.faults() > best.faults() => self.repair(score, best.faults()),
                _ => self.advance(score, pass),
            };
            let Some((vertex, from)) = step else { break };
            let to = self.state.placement.part_of[vertex];
            self.gains.lock(vertex);
            if to != from {
                self.gains.shift(vertex, to);
            }
            locked.push(vertex);
            tail.push((vertex, from, to));
            score = self.state.score();
            if score < best {
                (best, best_mark, best_work) = (score, self.state.mark(), self.state.work);
                tail.clear();
            }
        }
        self.state.undo(best_mark);
        self.state.commit();
        for (vertex, from, _) in tail.into_iter().rev().filter(|(_, from, to)| from != to) {
            self.gains.shift(vertex, from);
        }
        locked.into_iter().for_each(|vertex| self.gains.unlock(vertex));
    }

    /// Moves the vertex with the best gain, or leaves it if a strict pass has no room for it.
    /// Gives the vertex and where it was.
    fn advance(&mut self, score: Score, pass: Pass) -> Option<(usize, usize)> {
        let vertex = self.gains.best()?;
        let (mark, from) = (self.state.mark(), self.state.placement.part_of[vertex]);
        let targets = self.targets(vertex);
        let best_gain = targets[0].0;
        for (_, to) in targets.into_iter().take_while(|&(gain, _)| gain > 0 || gain == best_gain) {
            self.state.shift(vertex, to);
            if pass == Pass::Loose || self.state.score().faults() <= score.faults() {
                break;
            }
            self.state.undo(mark);
        }
        Some((vertex, from))
    }

    /// Makes the cheapest move that brings the faults down to `goal`, or else the one that comes closest.
    fn repair(&mut self, score: Score, goal: Score) -> Option<(usize, usize)> {
        let mark = self.state.mark();
        let mut closest: Option<(Guide, usize, usize)> = None;
        for (_, vertex, to) in self.remedies(score) {
            let from = self.state.placement.part_of[vertex];
            self.state.shift(vertex, to);
            let after = self.state.score();
            if after.faults() <= goal {
                return Some((vertex, from));
            }
            let guide = self.state.usage.guide(after);
            if closest.is_none_or(|(least, ..)| guide < least) {
                closest = Some((guide, vertex, to));
            }
            self.state.undo(mark);
        }
        let (_, vertex, to) = closest?;
        let from = self.state.placement.part_of[vertex];
        self.state.shift(vertex, to);
        Some((vertex, from))
    }

    /// Moves that may mend the highest-ranking fault, as gain, vertex and target, best gain first.
    fn remedies(&self, score: Score) -> Vec<(i64, usize, usize)> {
        let (vertices, usage) = (&self.state.graph.vertices, &self.state.usage);
        let crowded = self.crowded(score);
        let mut moves = Vec::new();
        for part in members(self.allowed) {
            // The scan is bounded, because a part may hold thousands of vertices and none of use.
            let queue = || self.gains.queue(part).take(1000);
            if score.bare > 0 {
                for vertex in queue().filter(|&vertex| vertices[vertex].anchor).take(2) {
                    let bare = self.gains.targets(vertex).filter(|&(_, to)| usage.anchors[to] == 0);
                    moves.extend(bare.map(|(gain, to)| (gain, vertex, to)));
                }
            } else if let Some((_, resource)) = crowded.filter(|&(crowded, _)| crowded == part) {
                let users = queue().filter(|&vertex| vertices[vertex].weight[resource] > 0);
                for vertex in queue().take(2).chain(users.take(REPAIR_VERTICES)) {
                    let mut targets = self.targets(vertex);
                    let roomiest = targets.iter().copied().min_by_key(|&(_, to)| self.fullness(vertex, to));
                    targets.truncate(REPAIR_TARGETS - 1);
                    moves.extend(targets.into_iter().chain(roomiest).map(|(gain, to)| (gain, vertex, to)));
                }
            } else {
                // Bridges and loads also shrink when a neighbour comes over the cut.
                let (count, targets) = if crowded.is_some() { (1, 1) } else { (REPAIR_VERTICES, 2) };
                for vertex in queue().take(count) {
                    moves.extend(
                        self.targets(vertex).into_iter().take(targets).map(|(gain, to)| (gain, vertex, to)),
                    );
                }
            }
        }
        moves.sort_unstable_by_key(|&(gain, vertex, to)| (Reverse(gain), vertex, to));
        moves.dedup();
        moves
    }

    /// The part and resource to relieve, unless the highest-ranking fault is a link's.
    fn crowded(&self, score: Score) -> Option<(usize, usize)> {
        let usage = &self.state.usage;
        if score.excess > 0.0 {
            let part = members(self.allowed).max_by(|&a, &b| usage.excess(a).total_cmp(&usage.excess(b)))?;
            let resource = weight::tightest(usage.used[part], usage.topology.limits[part]);
            (usage.excess(part) > 0.0).then_some((part, resource))
        } else if score.overload == 0 {
            let part = members(self.allowed).max_by_key(|&part| usage.unfair(part))?;
            Some((part, usage.topology.share?.resource))
        } else {
            None
        }
    }

    /// Where a vertex could go: best gain first, and the roomier part of two that tie.
    fn targets(&self, vertex: usize) -> Vec<(i64, usize)> {
        let mut targets: Vec<_> = self.gains.targets(vertex).collect();
        targets.sort_by(|a, b| {
            b.0.cmp(&a.0).then_with(|| self.fullness(vertex, a.1).cmp(&self.fullness(vertex, b.1)))
        });
        targets
    }

    /// How full a part would be with the vertex, as bits that sort like the number.
    fn fullness(&self, vertex: usize, part: usize) -> u64 {
        let (usage, added) = (&self.state.usage, self.state.graph.vertices[vertex].weight);
        let hard = weight::fullness(plus(usage.used[part], added), usage.topology.limits[part]);
        hard.max(weight::fullness(plus(usage.held[part], added), usage.topology.aim(part))).to_bits()
    }
}
