//! The multilevel scheme: coarsen, place, refine on the way back; many times over, keeping the best.

use std::ops::RangeInclusive;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::coarsening::{Level, coarsen, contract};
use super::hypergraph::Hypergraph;
use super::refinement::refine;
use super::state::{Split, State};
use super::topology::{PartSet, Topology, set_of};
use super::{exhaustive, initial, suggestion};
use crate::Effort;

/// Runs times the size of the hypergraph, and placements times the size of the coarsest level, stay
/// near these. Effort follows size and never the clock or the thread count.
const RUN_BUDGET: usize = 60_000;
const PLACEMENT_BUDGET: usize = 4_000;
const MAX_RUNS: usize = 16;
/// The runs take turns. See [`Search::topology_at`].
const LENIENCIES: [f64; 4] = [1.0, 0.0, 2.0, 0.0];
/// With fewer free vertices, the runs here find what a balanced min-cut would.
const LEAST_FOR_SUGGESTIONS: usize = 100;
/// Free vertices for each part at the coarsest level. Few let whole stages move; many pack better.
const VERTICES_PER_PART: RangeInclusive<usize> = 3..=12;

/// The best split found on any one of `subsets`, which are of equal size.
pub(crate) fn search(
    graph: &Hypergraph,
    topology: &Topology,
    subsets: &[PartSet],
    effort: Effort,
    seed: u64,
) -> Split {
    let search = Search { graph, topology, seed, leniency: 0.0 };
    if graph.free.is_empty() || subsets[0].is_power_of_two() {
        let part_of = graph.vertices.iter().map(|vertex| vertex.pin.unwrap_or(topology.host)).collect();
        return search.uncoarsen(&[], part_of, subsets[0], &mut search.rng(0, 0));
    }
    let runs = (RUN_BUDGET / graph.size).clamp(2, MAX_RUNS) * if effort == Effort::High { 3 } else { 1 };
    let mut best = best_of(runs, |run| {
        let share: Vec<PartSet> = subsets.iter().copied().skip(run % subsets.len()).step_by(runs).collect();
        search.for_run(run).run(&share, &mut search.rng(0, run))
    });

    let holds_best = |subset: &PartSet| search.in_use(&best) & !subset == 0;
    let winner = subsets.iter().copied().find(holds_best).unwrap_or(subsets[0]);
    if subsets.len() > 1 {
        best = best
            .or_better(best_of(runs / 2, |run| search.for_run(run).run(&[winner], &mut search.rng(1, run))));
    }
    if graph.free.len() >= LEAST_FOR_SUGGESTIONS {
        best = best.or_better(best_of(runs.div_ceil(4), |run| {
            let rng = &mut search.rng(2, 1 + run);
            search.for_run(run).v_cycle(
                &suggestion::afresh(graph, topology, winner, effort, rng),
                winner,
                rng,
            )
        }));
    }
    best = search.rearrange(best, subsets[0].count_ones() as usize, &mut search.rng(2, 0));
    for cycle in 0..runs / 2 {
        let allowed = search.in_use(&best);
        let again = best_of(2, |run| {
            let rng = &mut search.rng(3 + cycle, run);
            if effort == Effort::High && run == 1 && !allowed.is_power_of_two() {
                let part_of = suggestion::improved(graph, topology, allowed, &best.part_of, rng);
                return search.uncoarsen(&[], part_of, allowed, rng);
            }
            search.for_run(run).v_cycle(&best.part_of, allowed, rng)
        });
        best = best.or_better(again);
    }
    best
}

fn best_of(runs: usize, run: impl Fn(usize) -> Split + Send + Sync) -> Split {
    (0..runs).into_par_iter().map(run).reduce_with(Split::or_better).expect("there is at least one run")
}

#[derive(Clone, Copy)]
struct Search<'a> {
    graph: &'a Hypergraph,
    topology: &'a Topology,
    seed: u64,
    /// By how many average clusters a part of a coarse level may pass its limits.
    leniency: f64,
}

impl Search<'_> {
    /// Each run draws from its own stream, so no run depends on which ran before it.
    fn rng(&self, round: usize, run: usize) -> ChaCha8Rng {
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        rng.set_stream((round as u64) << 32 | run as u64);
        rng
    }

    fn for_run(&self, run: usize) -> Self {
        Self { leniency: LENIENCIES[run % LENIENCIES.len()], ..*self }
    }

    /// The board as the search at `level` sees it. Clusters pack worse than their vertices do, and a cut that is torn
    /// up to make them fit is seldom mended later. So a lenient run adds room that shrinks to nothing with them.
    fn topology_at(&self, level: &Hypergraph) -> Topology {
        let growth = 1.0 / level.free.len().max(1) as f64 - 1.0 / self.graph.free.len().max(1) as f64;
        self.topology.loosened(self.graph.total.map(|total| (total as f64 * growth * self.leniency) as u64))
    }

    fn in_use(&self, split: &Split) -> PartSet {
        set_of(split.part_of.iter().copied()) | self.topology.required
    }

    fn coarsen(&self, parts: PartSet, sides: &[usize], rng: &mut ChaCha8Rng) -> Vec<Level> {
        let target = parts.count_ones() as usize * rng.random_range(VERTICES_PER_PART);
        coarsen(self.graph, self.topology, target, sides, rng)
    }

    fn run(&self, subsets: &[PartSet], rng: &mut ChaCha8Rng) -> Split {
        let sides = vec![0; self.graph.vertices.len()];
        let levels = self.coarsen(subsets[0], &sides, rng);
        let coarsest = levels.last().map_or(self.graph, |level| &level.graph);
        let topology = &self.topology_at(coarsest);
        let affordable = PLACEMENT_BUDGET.max(self.graph.size / 4) / coarsest.size;
        let wanted = (self.graph.size / 500).clamp(4, 48);
        // Trying every subset once may overdraw the budget, but only so far.
        let tries = affordable.min(wanted).max(subsets.len().min(4 * affordable)).max(1);
        let placed = subsets.iter().cycle().take(tries).map(|&allowed| {
            let part_of = initial::place(coarsest, topology, allowed, rng);
            let mut state = State::new(coarsest, topology, part_of);
            refine(&mut state, allowed, rng);
            (state, allowed)
        });
        let (mut state, allowed) = placed
            .reduce(|best, next| if next.0.score() < best.0.score() { next } else { best })
            .expect("there is at least one try");
        initial::exchange_parts(&mut state, allowed);
        self.uncoarsen(&levels, state.placement.part_of, allowed, rng)
    }

    /// Keeps the cut, and searches the whole board for the best `count` parts to put its pieces on.
    fn rearrange(&self, split: Split, count: usize, rng: &mut ChaCha8Rng) -> Split {
        let level = contract(self.graph, self.topology, &split.part_of);
        let pieces = State::new(&level.graph, self.topology, level.gather(&split.part_of)).into_split();
        let (moved, _) = exhaustive::improve(&level.graph, self.topology, count, pieces, exhaustive::QUICK);
        let again = self.uncoarsen(&[], level.scatter(&moved.part_of), self.in_use(&moved), rng);
        split.or_better(again)
    }

    /// Coarsens again without crossing the cut, so that refinement can move other clusters than before.
    fn v_cycle(&self, part_of: &[usize], allowed: PartSet, rng: &mut ChaCha8Rng) -> Split {
        let levels = self.coarsen(allowed, part_of, rng);
        let part_of = levels.iter().fold(part_of.to_vec(), |finer, level| level.gather(&finer));
        self.uncoarsen(&levels, part_of, allowed, rng)
    }

    /// Refines a placement of the coarsest level at every level down to the finest.
    fn uncoarsen(
        &self,
        levels: &[Level],
        mut part_of: Vec<usize>,
        allowed: PartSet,
        rng: &mut ChaCha8Rng,
    ) -> Split {
        let mut refined = |graph, part_of| {
            let topology = self.topology_at(graph);
            let mut state = State::new(graph, &topology, part_of);
            refine(&mut state, allowed, rng);
            state.into_split()
        };
        for level in levels.iter().rev() {
            part_of = level.scatter(&refined(&level.graph, part_of).part_of);
        }
        refined(self.graph, part_of)
    }
}
