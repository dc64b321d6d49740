//! What each move would save if every edge took a shortest route, and the vertices in that order.
//!
//! These figures only choose which moves to try. The state's exact score decides which to keep.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::hypergraph::Hypergraph;
use super::placement::Placement;
use super::topology::{PartSet, Topology, members};

/// The best gain first, then a random rank, then the vertex.
type Key = (Reverse<i64>, u32, usize);

pub(crate) struct Gains<'a> {
    graph: &'a Hypergraph,
    topology: &'a Topology,
    allowed: PartSet,
    placement: Placement,
    /// What a vertex's edges would cost with it on each part, by vertex and then part.
    costs: Vec<i64>,
    /// For each part, its vertices that may move.
    queues: Vec<BTreeSet<Key>>,
    /// Each queued vertex's key.
    keys: Vec<Option<Key>>,
    ranks: Vec<u32>,
}

impl<'a> Gains<'a> {
    /// `allowed` holds at least two parts.
    pub fn new(
        graph: &'a Hypergraph,
        topology: &'a Topology,
        allowed: PartSet,
        placement: Placement,
        rng: &mut ChaCha8Rng,
    ) -> Self {
        let (vertices, parts) = (graph.vertices.len(), topology.limits.len());
        let mut gains = Self {
            graph,
            topology,
            allowed,
            placement,
            costs: vec![0; vertices * parts],
            queues: vec![BTreeSet::new(); parts],
            keys: vec![None; vertices],
            ranks: (0..vertices).map(|_| rng.random()).collect(),
        };
        for (index, edge) in graph.edges.iter().enumerate().filter(|(_, edge)| !edge.is_wide()) {
            edge.ends()
                .for_each(|end| gains.count(index, end, gains.placement.touched_without(index, end), 1));
        }
        graph.free.iter().for_each(|&vertex| gains.unlock(vertex));
        gains
    }

    /// Each other allowed part, with what moving there would save.
    pub fn targets(&self, vertex: usize) -> impl Iterator<Item = (i64, usize)> {
        let (costs, home) = (&self.costs[vertex * self.queues.len()..], self.placement.part_of[vertex]);
        members(self.allowed & !(1 << home)).map(move |part| (costs[home] - costs[part], part))
    }

    /// The unlocked vertices of `part`, best first.
    pub fn queue(&self, part: usize) -> impl Iterator<Item = usize> {
        self.queues[part].iter().map(|key| key.2)
    }

    /// The unlocked vertex with the best gain of all.
    pub fn best(&self) -> Option<usize> {
        members(self.allowed).filter_map(|part| self.queues[part].first()).min().map(|key| key.2)
    }

    pub fn lock(&mut self, vertex: usize) {
        if let Some(key) = self.keys[vertex].take() {
            self.queues[self.placement.part_of[vertex]].remove(&key);
        }
    }

    /// Queues a vertex, or brings its place in the queue up to date.
    pub fn unlock(&mut self, vertex: usize) {
        let gain = self.targets(vertex).map(|(gain, _)| gain).fold(i64::MIN, i64::max);
        let key = (Reverse(gain), self.ranks[vertex], vertex);
        if self.keys[vertex] != Some(key) {
            self.lock(vertex);
            self.queues[self.placement.part_of[vertex]].insert(key);
            self.keys[vertex] = Some(key);
        }
    }

    /// Moves a locked vertex.
    pub fn shift(&mut self, vertex: usize, to: usize) {
        let (graph, from) = (self.graph, self.placement.part_of[vertex]);
        for &edge in graph.incident[vertex].iter().filter(|&&edge| !graph.edges[edge].is_wide()) {
            for end in graph.edges[edge].ends().filter(|&end| end != vertex) {
                let before = self.placement.touched_without(edge, end);
                let staying =
                    self.placement.ends(edge, from) - 1 - u32::from(self.placement.part_of[end] == from);
                let after = before & !(PartSet::from(staying == 0) << from) | 1 << to;
                if after != before {
                    self.count(edge, end, before, -1);
                    self.count(edge, end, after, 1);
                    if self.keys[end].is_some() {
                        self.unlock(end);
                    }
                }
            }
        }
        self.placement.shift(graph, vertex, to);
    }

    /// Adds or removes one edge's share of a vertex's costs, given the parts of its other ends.
    fn count(&mut self, edge: usize, vertex: usize, others: PartSet, sign: i64) {
        let cost = sign * self.graph.edges[edge].hop_cost.cost as i64;
        let costs = &mut self.costs[vertex * self.queues.len()..];
        for part in members(self.allowed) {
            costs[part] += cost * self.topology.distance(others, part) as i64;
        }
    }
}
