//! From the search's split to the caller's solution.

use super::state::Split;
use super::topology::Topology;
use crate::problem::{Problem, Weight};
use crate::solution::{Route, Solution};

fn plus(a: Weight, b: Weight) -> Weight {
    std::array::from_fn(|r| a[r].saturating_add(b[r]))
}

impl Solution {
    /// Counts everything again from the problem's own figures, free of the search's rounding.
    pub(crate) fn new(problem: &Problem, topology: &Topology, split: &Split) -> Self {
        let mut solution = Self {
            part_of: split.part_of.clone(),
            used: vec![[0; 5]; problem.parts.len()],
            loads: vec![[0.0; 2]; problem.links.len()],
            fair: split.score.unfair == 0,
            ..Self::default()
        };
        let mut charge = |part: usize, weight| solution.used[part] = plus(solution.used[part], weight);
        for (vertex, &part) in problem.vertices.iter().zip(&split.part_of) {
            charge(part, vertex.weight);
        }
        let mut in_use = vec![false; problem.links.len()];
        for (net, tree) in problem.nets.iter().zip(&split.trees) {
            for &way in tree {
                let (link, direction) = (way / 2, way % 2);
                charge(topology.ways[way].from, net.sender);
                charge(topology.ways[way].to, net.receiver);
                in_use[link] = true;
                solution.loads[link][direction] += net.load;
                solution.loads[link][1 - direction] += net.back_load;
                solution.cost += net.cost;
            }
            solution
                .routes
                .push(net.sinks.iter().map(|&sink| route(topology, tree, split.part_of[sink])).collect());
        }
        for (link, _) in problem.links.iter().zip(in_use).filter(|&(_, in_use)| in_use) {
            link.between.into_iter().for_each(|part| charge(part, link.endpoint));
        }
        solution
    }
}

/// The links from the root of `tree` to `part`.
fn route(topology: &Topology, tree: &[usize], mut part: usize) -> Route {
    let mut links = Vec::new();
    while let Some(&way) = tree.iter().find(|&&way| topology.ways[way].to == part) {
        links.push(way / 2);
        part = topology.ways[way].from;
    }
    links.reverse();
    links
}
