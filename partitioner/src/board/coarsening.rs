//! Merging strongly bound vertices, level by level, until few are left.

use std::collections::HashMap;

use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use super::hypergraph::{Edge, HopCost, Hypergraph, Node};
use super::topology::Topology;
use super::weight::{self, Amounts, RESOURCES, plus};

/// A cluster may weigh this many times the average of the coarsest level.
const CLUSTER_SLACK: f64 = 2.5;

pub(crate) struct Level {
    pub graph: Hypergraph,
    /// The vertex of this level that holds each vertex of the level before.
    cluster_of: Vec<usize>,
}

impl Level {
    /// Carries a value for each finer vertex up to its cluster, whose members must agree on it.
    pub fn gather(&self, finer: &[usize]) -> Vec<usize> {
        let mut values = vec![0; self.graph.vertices.len()];
        self.cluster_of.iter().zip(finer).for_each(|(&cluster, &value)| values[cluster] = value);
        values
    }

    /// Gives each finer vertex the value of its cluster.
    pub fn scatter(&self, values: &[usize]) -> Vec<usize> {
        self.cluster_of.iter().map(|&cluster| values[cluster]).collect()
    }
}

/// Ever coarser levels, down to about `target` free vertices. Vertices merge only if their `sides` are equal.
pub(crate) fn coarsen(
    graph: &Hypergraph,
    topology: &Topology,
    target: usize,
    sides: &[usize],
    rng: &mut ChaCha8Rng,
) -> Vec<Level> {
    let share = weight::fullness(graph.total, topology.largest) * CLUSTER_SLACK / target as f64;
    let heaviest = topology.largest.map(|limit| (limit as f64 * share) as u64);

    let mut levels: Vec<Level> = Vec::new();
    let mut sides = sides.to_vec();
    loop {
        let graph = levels.last().map_or(graph, |level| &level.graph);
        if graph.free.len() <= target {
            return levels;
        }
        let mut clusters = Clusters::new(graph, &sides, heaviest, 2 * topology.anchored);
        clusters.merge_down_to(target.max(graph.free.len() / 2), topology, rng);
        if clusters.count * 20 > graph.free.len() * 19 {
            return levels;
        }
        let level = contract(graph, topology, &clusters.leader);
        sides = level.gather(&sides);
        levels.push(level);
    }
}

/// Clusters of free vertices, each named by one of its members.
struct Clusters<'a> {
    graph: &'a Hypergraph,
    sides: &'a [usize],
    heaviest: Amounts,
    leader: Vec<usize>,
    /// At each leader, the whole cluster as one vertex.
    merged: Vec<Node>,
    alone: Vec<bool>,
    count: usize,
    /// How many more times two anchors may merge and still leave enough to go round the parts.
    spare_anchors: usize,
}

impl<'a> Clusters<'a> {
    fn new(graph: &'a Hypergraph, sides: &'a [usize], heaviest: Amounts, anchors_kept: usize) -> Self {
        let anchors = graph.free.iter().filter(|&&vertex| graph.vertices[vertex].anchor).count();
        Self {
            graph,
            sides,
            heaviest,
            leader: (0..graph.vertices.len()).collect(),
            merged: graph.vertices.clone(),
            alone: vec![true; graph.vertices.len()],
            count: graph.free.len(),
            spare_anchors: anchors.saturating_sub(anchors_kept),
        }
    }

    fn merge_down_to(&mut self, goal: usize, topology: &Topology, rng: &mut ChaCha8Rng) {
        let mut order = self.graph.free.clone();
        order.shuffle(rng);
        let average = weight::fullness(self.graph.total, topology.largest) / order.len() as f64 + 1e-12;
        let mut bonds = vec![0.0; self.leader.len()];
        let mut neighbours = Vec::new();
        let mut left_out = Vec::new();
        for vertex in order {
            if self.count <= goal || !self.alone[vertex] {
                continue;
            }
            for (neighbour, bond) in self.graph.bonds(vertex) {
                let cluster = self.leader[neighbour];
                if bonds[cluster] == 0.0 {
                    neighbours.push(cluster);
                }
                bonds[cluster] += bond;
            }
            // Heavy clusters rate lower, so that all grow at about the same pace.
            let size =
                |cluster: usize| weight::fullness(self.merged[cluster].weight, topology.largest) / average;
            let rating = |cluster: usize| (bonds[cluster] / (1.0 + size(cluster)).sqrt()).to_bits();
            let favourite = neighbours.iter().copied().max_by_key(|&cluster| bonds[cluster].to_bits());
            let open = neighbours.iter().copied().filter(|&cluster| self.may_join(vertex, cluster));
            match open.max_by_key(|&cluster| rating(cluster)) {
                Some(cluster) => self.join(vertex, cluster),
                None => left_out.push((self.sides[vertex], favourite, vertex)),
            }
            neighbours.drain(..).for_each(|cluster| bonds[cluster] = 0.0);
        }
        if self.count * 4 > self.graph.free.len() * 3 {
            self.merge_siblings(left_out, goal);
        }
    }

    /// Merges vertices that favour the same full cluster, or none. Stars would not shrink otherwise.
    fn merge_siblings(&mut self, mut left_out: Vec<(usize, Option<usize>, usize)>, goal: usize) {
        left_out.sort_by_key(|&(side, favourite, _)| (side, favourite));
        for pair in left_out.windows(2) {
            let ((_, first, a), (_, second, b)) = (pair[0], pair[1]);
            if self.count > goal && first == second && self.alone[a] && self.alone[b] && self.may_join(b, a) {
                self.join(b, a);
            }
        }
    }

    fn may_join(&self, vertex: usize, cluster: usize) -> bool {
        let (a, b) = (&self.merged[vertex], &self.merged[cluster]);
        let is_light =
            |r: usize| a.weight[r].min(b.weight[r]) == 0 || a.weight[r] + b.weight[r] <= self.heaviest[r];
        b.pin.is_none()
            && self.sides[vertex] == self.sides[cluster]
            && !(a.anchor && b.anchor && self.spare_anchors == 0)
            && (0..RESOURCES).all(is_light)
    }

    fn join(&mut self, vertex: usize, cluster: usize) {
        let joining = self.merged[vertex];
        self.spare_anchors -= usize::from(joining.anchor && self.merged[cluster].anchor);
        absorb(&mut self.merged[cluster], &joining);
        self.leader[vertex] = cluster;
        (self.alone[vertex], self.alone[cluster]) = (false, false);
        self.count -= 1;
    }
}

fn absorb(cluster: &mut Node, vertex: &Node) {
    cluster.weight = plus(cluster.weight, vertex.weight);
    cluster.anchor |= vertex.anchor;
}

/// One vertex for the free vertices of each `leader`, and one for all that is fixed to each part.
pub(crate) fn contract(graph: &Hypergraph, topology: &Topology, leader: &[usize]) -> Level {
    let mut vertices = Vec::new();
    let mut numbers = HashMap::new();
    let mut cluster_of = Vec::with_capacity(leader.len());
    for (vertex, &leader) in graph.vertices.iter().zip(leader) {
        let cluster = *numbers.entry(vertex.pin.ok_or(leader)).or_insert(vertices.len());
        match vertices.get_mut(cluster) {
            Some(cluster) => absorb(cluster, vertex),
            None => vertices.push(*vertex),
        }
        cluster_of.push(cluster);
    }

    let lift = |edge: &Edge| {
        Edge::new(cluster_of[edge.source], edge.sinks.iter().map(|&v| cluster_of[v]), edge.hop_cost)
    };
    let mut edges: Vec<Edge> = graph.edges.iter().map(lift).filter(|edge| !edge.sinks.is_empty()).collect();
    edges.sort_by(|a, b| (a.source, &a.sinks, a.hop_cost.load).cmp(&(b.source, &b.sinks, b.hop_cost.load)));
    // A merged edge takes one route, so it must stay light enough not to need several.
    let most_load = topology.ways.iter().map(|way| way.capacity / 8).min().unwrap_or(0);
    edges.dedup_by(|next, kept| {
        let (a, b) = (kept.hop_cost, next.hop_cost);
        let (load, back_load) = (a.load + b.load, a.back_load + b.back_load);
        let merge =
            kept.source == next.source && kept.sinks == next.sinks && load.max(back_load) <= most_load;
        if merge {
            let (sender, receiver) = (plus(a.sender, b.sender), plus(a.receiver, b.receiver));
            kept.hop_cost = HopCost { cost: a.cost + b.cost, load, back_load, sender, receiver };
        }
        merge
    });
    Level { graph: Hypergraph::new(vertices, edges), cluster_of }
}
