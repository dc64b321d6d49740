//! Exact methods after the multilevel search: they better its split, and prove what they can.
//!
//! Branch and bound settles most small problems at once. A linear program takes those that it leaves, chooses
//! routes, and solves pieces of a large problem's boundary. All work is limited by counts, never by time.

use std::cmp::Reverse;
use std::collections::VecDeque;

use super::hypergraph::Hypergraph;
use super::program::{Aim, Outcome, Program, Scope};
use super::state::Split;
use super::topology::{PartSet, Topology, set_of};
use super::{bound, exhaustive};
use crate::Effort;

/// With no more free vertices than this, branch and bound gets the steps to finish.
const TINY: usize = 12;
const STEPS_FOR_TINY: usize = 30_000_000;
/// With no more than this, it may find a legal split where the multilevel search did not.
pub(crate) const SMALL: usize = 48;
/// A program has at most this many variables.
const LARGEST_PROGRAM: usize = 1_200;
/// What one program may take, as pivots times variables.
const PROGRAM_WORK: usize = 1_000_000;
/// A piece of the boundary has at most this many vertices.
const WINDOW: usize = 12;
const WINDOWS: usize = 2;
/// High effort multiplies steps, pivots and windows by this.
const MORE_EFFORT: usize = 5;

/// What is proved about a split, among those on its number of parts.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Known {
    /// If it is within the resources, there is none better. If it is not, neither is any other.
    Best,
    /// It is not legal, and neither is any other.
    NoneLegal,
    CostsAtLeast(u64),
}

pub(crate) struct Exact<'a> {
    pub graph: &'a Hypergraph,
    pub topology: &'a Topology,
    /// How many parts may be used.
    pub count: usize,
    pub effort: Effort,
}

impl Exact<'_> {
    pub fn improve(&self, split: Split) -> (Split, Known) {
        let (graph, topology) = (self.graph, self.topology);
        let steps = match graph.free.len() {
            1..=TINY => STEPS_FOR_TINY,
            ..=SMALL if !split.score.is_legal() => exhaustive::THOROUGH * self.factor(),
            _ => exhaustive::QUICK * self.factor(),
        };
        let (mut split, has_finished) = exhaustive::improve(graph, topology, self.count, split, steps);
        if has_finished {
            return (split, Known::Best);
        }
        split = self.reroute(split);
        let everything = self.everything();
        let mut known = Known::CostsAtLeast(0);
        if everything.size(graph, topology) <= LARGEST_PROGRAM {
            (split, known) = self.solve(split, &everything);
        }
        let Known::CostsAtLeast(least) = known else { return (split, known) };
        for window in self.windows(&split) {
            split = self.solve(split, &window).0;
        }
        let least = least.max(bound::least_cost(graph, topology, split.score.unfair == 0));
        let is_best = split.score.is_faultless() && least >= split.score.cost;
        (split, if is_best { Known::Best } else { Known::CostsAtLeast(least) })
    }

    fn everything(&self) -> Scope {
        let edges = (0..self.graph.edges.len()).collect();
        Scope { vertices: self.graph.free.clone(), edges, parts: self.topology.reachable }
    }

    fn factor(&self) -> usize {
        if self.effort == Effort::High { MORE_EFFORT } else { 1 }
    }

    /// The best split within `scope`, and what is proved about those that differ only there.
    fn solve(&self, mut split: Split, scope: &Scope) -> (Split, Known) {
        let mut is_fairest = split.score.is_faultless();
        if !is_fairest {
            let Some(least) = self.minimise(Aim::Fairness, &mut split, scope) else {
                let known = if split.score.is_legal() { Known::CostsAtLeast(0) } else { Known::NoneLegal };
                return (split, known);
            };
            is_fairest = least > split.score.unfair as f64 - 0.5;
        }
        if !split.score.is_legal() {
            return (split, Known::CostsAtLeast(0));
        }
        let least = self.minimise(Aim::Cost, &mut split, scope).unwrap_or(0.0);
        let is_best = is_fairest && is_reached(least, split.score.cost);
        let least = split.score.cost.min(least as u64);
        (split, if is_best { Known::Best } else { Known::CostsAtLeast(least) })
    }

    /// Betters `split` if it can, and gives a lower bound on the aim; none if the program has no solution.
    fn minimise(&self, aim: Aim, split: &mut Split, scope: &Scope) -> Option<f64> {
        let pivots = (PROGRAM_WORK * self.factor() / scope.size(self.graph, self.topology).max(100)) as u64;
        let mut least = 0_f64;
        for whole_routes in [false, true] {
            let program = Program::new(self.graph, self.topology, split, scope, whole_routes);
            let Outcome::Searched { found, bound } = program.solve(aim, self.count, pivots) else {
                return None;
            };
            least = least.max(bound);
            let Some((found, value)) = found else { break };
            let is_sound =
                found.score.is_legal() && (aim == Aim::Fairness || is_reached(value, found.score.cost));
            if found.score < split.score {
                *split = found;
            }
            if is_sound {
                break;
            }
        }
        Some(least)
    }

    /// Chooses all routes together, if some edge goes a long way round or a limit is passed.
    fn reroute(&self, split: Split) -> Split {
        let edges: Vec<usize> =
            (0..split.trees.len()).filter(|&edge| !split.trees[edge].is_empty()).collect();
        let is_direct = |&index: &usize| {
            let edge = &self.graph.edges[index];
            let root = split.part_of[edge.source];
            let far = set_of(edge.ends().map(|end| split.part_of[end])) & !(1 << root);
            split.trees[index].len() as u64 == self.topology.fewest_links(root, far)
        };
        let is_settled = split.score.is_legal() && edges.iter().all(is_direct);
        let scope = Scope { vertices: Vec::new(), edges, parts: self.in_use(&split) };
        if is_settled || scope.size(self.graph, self.topology) > LARGEST_PROGRAM {
            split
        } else {
            self.solve(split, &scope).0
        }
    }

    fn in_use(&self, split: &Split) -> PartSet {
        set_of(split.part_of.iter().copied()) | self.topology.required
    }

    /// Pieces of the boundary, each grown round one of the dearest cut edges that no piece before it holds.
    fn windows(&self, split: &Split) -> Vec<Scope> {
        let graph = self.graph;
        let mut cut: Vec<usize> =
            (0..split.trees.len()).filter(|&edge| !split.trees[edge].is_empty()).collect();
        cut.sort_by_key(|&edge| Reverse(graph.edges[edge].hop_cost.cost * split.trees[edge].len() as u64));
        let mut windows: Vec<Scope> = Vec::new();
        for seed in cut.into_iter().take(8 * WINDOWS * self.factor()) {
            if windows.iter().all(|window| !window.edges.contains(&seed)) {
                windows.push(self.grow(seed, self.in_use(split)));
            }
        }
        windows.retain(|window| window.vertices.len() > 1);
        windows.truncate(WINDOWS * self.factor());
        windows
    }

    fn grow(&self, seed: usize, parts: PartSet) -> Scope {
        let graph = self.graph;
        let mut scope = Scope { vertices: Vec::new(), edges: Vec::new(), parts };
        let mut waiting: VecDeque<usize> = graph.edges[seed].ends().collect();
        while let Some(vertex) = waiting.pop_front().filter(|_| scope.vertices.len() < WINDOW) {
            if graph.vertices[vertex].pin.is_some() || scope.vertices.contains(&vertex) {
                continue;
            }
            let mut edges = [&scope.edges[..], &graph.incident[vertex]].concat();
            edges.sort_unstable();
            edges.dedup();
            let wider = Scope { vertices: [&scope.vertices[..], &[vertex]].concat(), edges, parts };
            if wider.size(graph, self.topology) <= LARGEST_PROGRAM / 2 {
                scope = wider;
                waiting.extend(graph.bonds(vertex).map(|(neighbour, _)| neighbour));
            }
        }
        scope
    }
}

/// Whether `cost` meets `bound`, to within the solver's tolerance.
fn is_reached(bound: f64, cost: u64) -> bool {
    bound >= cost as f64 * (1.0 - 1e-6)
}

#[cfg(test)]
mod tests;
