//! Branch and bound over the routes of one placement.

use std::cmp::Reverse;

use super::hypergraph::Hypergraph;
use super::state::Split;
use super::topology::{PartSet, contains, members, set_of};
use super::usage::{Score, Usage};

/// The search recurses for each hop that it lays, so this bounds the stack.
const MAX_HOPS: usize = 400;

/// The best routes within the resources that score below `bar`, as far as `steps` go. None are left if it gave up.
///
/// The usage holds the vertices and no hops, before and after. No routes can score below `floor`.
pub(crate) fn best_routes(
    graph: &Hypergraph,
    usage: &mut Usage,
    part_of: &[usize],
    floor: Score,
    bar: Score,
    steps: &mut usize,
) -> Option<Split> {
    let mut cuts: Vec<Cut> = Vec::new();
    for (index, edge) in graph.edges.iter().enumerate() {
        let root = part_of[edge.source];
        let far = set_of(edge.sinks.iter().map(|&sink| part_of[sink])) & !(1 << root);
        if far != 0 {
            cuts.push(Cut { edge: index, root, far, later_cost: 0 });
        }
    }
    *steps = steps.saturating_sub(graph.edges.len() / 8);
    cuts.sort_by_key(|cut| {
        Reverse((graph.edges[cut.edge].hop_cost.load, graph.edges[cut.edge].hop_cost.cost))
    });
    let mut later_cost = 0;
    for cut in cuts.iter_mut().rev() {
        cut.later_cost = later_cost;
        later_cost += graph.edges[cut.edge].hop_cost.cost * usage.topology.fewest_links(cut.root, cut.far);
    }

    let mut search = Search { graph, usage, cuts, laid: Vec::new(), best: None, floor, bar, steps };
    search.next_cut(0);
    let mut trees = vec![Vec::new(); search.best.as_ref().map(|_| graph.edges.len())?];
    search.best?.into_iter().for_each(|(edge, way)| trees[edge].push(way));
    Some(Split { part_of: part_of.to_vec(), trees, score: search.bar })
}

#[derive(Clone, Copy)]
struct Cut {
    edge: usize,
    root: usize,
    far: PartSet,
    /// The least that the cuts after this one can cost.
    later_cost: u64,
}

struct Search<'s, 'a> {
    graph: &'s Hypergraph,
    usage: &'s mut Usage<'a>,
    cuts: Vec<Cut>,
    /// Each hop so far, as its edge and way.
    laid: Vec<(usize, usize)>,
    best: Option<Vec<(usize, usize)>>,
    floor: Score,
    bar: Score,
    steps: &'s mut usize,
}

impl Search<'_, '_> {
    fn next_cut(&mut self, index: usize) {
        if let Some(cut) = self.cuts.get(index) {
            self.next_sink(index, 1 << cut.root);
        } else if self.usage.score() < self.bar {
            self.bar = self.usage.score();
            self.best = Some(self.laid.clone());
        }
    }

    fn next_sink(&mut self, index: usize, tree: PartSet) {
        match members(self.cuts[index].far & !tree).next() {
            Some(part) => self.walk_back(index, tree, 1 << part, part),
            None => self.next_cut(index + 1),
        }
    }

    /// Extends `path` backwards from `part` until it meets `tree`. This gives every tree exactly once.
    fn walk_back(&mut self, index: usize, tree: PartSet, path: PartSet, part: usize) {
        let (topology, cut) = (self.usage.topology, self.cuts[index]);
        let hop_cost = &self.graph.edges[cut.edge].hop_cost;
        let entering = topology.leaving[part].iter().map(|way| (way ^ 1, topology.ways[way ^ 1].from));
        let mut options: Vec<_> = entering
            .filter(|&(_, from)| !contains(path, from))
            .map(|(way, from)| (topology.distance(tree, from), way, from))
            .collect();
        options.sort_unstable();
        for (distance, way, from) in options {
            if *self.steps == 0 || self.laid.len() >= MAX_HOPS {
                *self.steps = 0;
                return;
            }
            *self.steps -= 1;
            self.usage.add_hop(hop_cost, way);
            self.laid.push((cut.edge, way));
            let mut bound = self.usage.score();
            bound.cost += hop_cost.cost * distance + cut.later_cost;
            bound.overload = bound.overload.max(self.floor.overload);
            if bound.fits() && bound < self.bar {
                if distance == 0 {
                    self.next_sink(index, tree | path);
                } else {
                    self.walk_back(index, tree, path | 1 << from, from);
                }
            }
            self.laid.pop();
            self.usage.remove_hop(hop_cost, way);
        }
    }
}
