//! From a problem to its answer: which numbers of parts to try, and when to stop.

use crate::fabric::Fabric;
use crate::hypergraph::Hypergraph;
use crate::ledger::Score;
use crate::problem::{Goal, Problem};
use crate::solution::{Failure, Solution};
use crate::state::Split;
use crate::{diagnosis, exhaustive, multilevel, subsets};

/// Places every vertex and routes every net, or says why that cannot be done.
///
/// # Panics
///
/// If the problem is malformed: an index out of range, more than 64 parts, a link from a part to
/// itself, a capacity that is not positive, or a cost or load that is negative or not finite.
pub fn partition(problem: &Problem) -> Result<Solution, Failure> {
    problem.assert_well_formed();
    let fabric = Fabric::of(problem);
    diagnosis::check(problem, &fabric)?;
    let graph = Hypergraph::of(problem);
    let solution = |split: &Split| Solution::new(problem, &fabric, split);

    // The first split that fits, or while there is none, the nearest miss.
    let mut fallback: Option<Split> = None;
    let mut closest = None;
    let mut fruitless = 0;
    // How many more parts in a row may bring no progress. A small problem can afford a whole board of eight.
    let patience = if graph.free.len() <= exhaustive::MAX_FREE_VERTICES { 7 } else { 2 };
    for count in part_counts(problem, &graph, &fabric) {
        let subsets = subsets::candidates(&graph, &fabric, count);
        let split = multilevel::search(&graph, &fabric, &subsets, problem.seed);
        let steps = if split.score.is_legal() { exhaustive::QUICK } else { exhaustive::THOROUGH };
        let split = exhaustive::improve(&graph, &fabric, count, split, steps);
        if split.score.is_legal() || split.score.fits() && problem.allow_overload {
            return Ok(solution(&split));
        }
        fruitless += 1;
        if closest.is_none_or(|closest| is_progress(closest, split.score)) {
            (closest, fruitless) = (Some(split.score), 0);
        }
        fallback = Some(match fallback {
            Some(earlier) if earlier.score.fits() => earlier,
            Some(earlier) => earlier.or_better(split),
            None => split,
        });
        if fruitless == patience {
            break;
        }
    }
    let split = fallback.expect("at least one count of parts is tried");
    Err(match solution(&split) {
        overloaded if split.score.fits() => Failure::Overloaded(Box::new(overloaded)),
        attempt => diagnosis::none_found(&fabric, &attempt),
    })
}

/// Whether an illegal split is nearer to a legal one than `before`, by more than luck would give.
fn is_progress(before: Score, now: Score) -> bool {
    if before.fits() {
        now.fits() && now.overload < before.overload / 10 * 9
    } else {
        (now.bare, now.excess) < (before.bare, before.excess)
    }
}

/// The numbers of parts worth trying, fewest first.
fn part_counts(problem: &Problem, graph: &Hypergraph, fabric: &Fabric) -> Vec<usize> {
    if let Goal::Exactly(count) = problem.goal {
        return vec![count];
    }
    let least = fabric.required.count_ones() as usize;
    let most = (least + graph.free.len()).min(fabric.reachable.count_ones() as usize);
    (least..=most)
        .filter(|&count| count == most || diagnosis::check_totals(problem, fabric, count).is_ok())
        .collect()
}
