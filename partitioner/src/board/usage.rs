//! What a split uses of each part and link, and how good that makes it.

use super::hypergraph::{HopCost, Node};
use super::topology::{Topology, Way};
use super::weight::{self, Amounts, RESOURCES, minus, plus};

/// The objective. Lower is better, and each field outranks all that follow it.
///
/// Apart from `bare`, no field falls when a vertex or a hop is added, so the score of part of a split
/// is a bound on the whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(crate) struct Score {
    /// Parts that lack the anchor they need.
    pub bare: usize,
    /// How far the resource limits are passed.
    pub excess: f64,
    /// The worst load over capacity, in millionths, or 0 if every link copes.
    pub overload: u64,
    /// How far the fair share is passed.
    pub unfair: u64,
    pub cost: u64,
    /// Settles ties in favour of parts near the host.
    pub remoteness: u64,
}

impl Score {
    /// The score without the fields that merely rank good splits.
    pub fn faults(self) -> Self {
        Self { cost: 0, remoteness: 0, ..self }
    }

    pub fn is_faultless(self) -> bool {
        self.faults() == Self::default()
    }

    pub fn fits(self) -> bool {
        self.bare == 0 && self.excess == 0.0
    }

    pub fn is_legal(self) -> bool {
        self.fits() && self.overload == 0
    }
}

/// The [`Score::overload`] of one load. Rounding lets cost decide between loads that are equal on paper.
pub(crate) fn overload(load: u64, capacity: u64) -> u64 {
    if load > capacity { (load as f64 / capacity as f64 * 1e6).round() as u64 } else { 0 }
}

/// A penalty that, unlike the worst overload, falls whenever any overloaded way is relieved.
pub(crate) fn strain(load: u64, capacity: u64) -> f64 {
    if load > capacity { (load as f64 / capacity as f64).powi(4) - 1.0 + 1e-9 } else { 0.0 }
}

pub(crate) struct Usage<'a> {
    pub topology: &'a Topology,
    /// By part, with bridges and endpoints.
    pub used: Vec<Amounts>,
    /// By part, vertices alone.
    pub held: Vec<Amounts>,
    pub residents: Vec<usize>,
    pub anchors: Vec<usize>,
    /// By way.
    pub loads: Vec<u64>,
    /// How many edges cross each link.
    crossings: Vec<usize>,
    cost: u64,
}

impl<'a> Usage<'a> {
    pub fn new(topology: &'a Topology) -> Self {
        let parts = topology.limits.len();
        Self {
            topology,
            used: vec![[0; RESOURCES]; parts],
            held: vec![[0; RESOURCES]; parts],
            residents: vec![0; parts],
            anchors: vec![0; parts],
            loads: vec![0; topology.ways.len()],
            crossings: vec![0; topology.ways.len() / 2],
            cost: 0,
        }
    }

    pub fn add_vertex(&mut self, vertex: &Node, part: usize) {
        self.used[part] = plus(self.used[part], vertex.weight);
        self.held[part] = plus(self.held[part], vertex.weight);
        self.residents[part] += 1;
        self.anchors[part] += usize::from(vertex.anchor);
    }

    pub fn remove_vertex(&mut self, vertex: &Node, part: usize) {
        self.used[part] = minus(self.used[part], vertex.weight);
        self.held[part] = minus(self.held[part], vertex.weight);
        self.residents[part] -= 1;
        self.anchors[part] -= usize::from(vertex.anchor);
    }

    pub fn is_idle(&self, way: usize) -> bool {
        self.crossings[way / 2] == 0
    }

    /// What one more hop would add to the sending and the receiving part.
    pub fn bridges(&self, hop_cost: &HopCost, way: usize) -> [Amounts; 2] {
        let ends = [hop_cost.sender, hop_cost.receiver];
        if self.is_idle(way) { ends.map(|end| plus(end, self.topology.ways[way].endpoint)) } else { ends }
    }

    pub fn add_hop(&mut self, hop_cost: &HopCost, way: usize) {
        let Way { from, to, .. } = self.topology.ways[way];
        let [sender, receiver] = self.bridges(hop_cost, way);
        self.crossings[way / 2] += 1;
        self.used[from] = plus(self.used[from], sender);
        self.used[to] = plus(self.used[to], receiver);
        self.loads[way] += hop_cost.load;
        self.loads[way ^ 1] += hop_cost.back_load;
        self.cost += hop_cost.cost;
    }

    pub fn remove_hop(&mut self, hop_cost: &HopCost, way: usize) {
        let Way { from, to, .. } = self.topology.ways[way];
        self.crossings[way / 2] -= 1;
        let [sender, receiver] = self.bridges(hop_cost, way);
        self.used[from] = minus(self.used[from], sender);
        self.used[to] = minus(self.used[to], receiver);
        self.loads[way] -= hop_cost.load;
        self.loads[way ^ 1] -= hop_cost.back_load;
        self.cost -= hop_cost.cost;
    }

    pub fn excess(&self, part: usize) -> f64 {
        weight::excess(self.used[part], self.topology.limits[part])
    }

    pub fn unfair(&self, part: usize) -> u64 {
        self.topology.share.map_or(0, |share| self.held[part][share.resource].saturating_sub(share.most))
    }

    pub fn score(&self) -> Score {
        let mut score = Score { bare: self.topology.anchored, cost: self.cost, ..Score::default() };
        for part in 0..self.used.len() {
            score.excess += self.excess(part);
            if self.residents[part] > 0 {
                score.bare = score.bare.saturating_sub(usize::from(self.anchors[part] > 0));
                score.unfair += self.unfair(part);
                score.remoteness += self.topology.remoteness(part);
            }
        }
        score.overload = self.ways().map(|(load, capacity)| overload(load, capacity)).fold(0, u64::max);
        score
    }

    /// The order in which to prefer steps of a repair: `score`, with strain for the worst overload.
    pub fn guide(&self, score: Score) -> Guide {
        let all = || self.ways().map(|(load, capacity)| strain(load, capacity)).sum();
        Guide(
            score.bare,
            score.excess,
            if score.overload > 0 { all() } else { 0.0 },
            score.unfair,
            score.cost,
        )
    }

    fn ways(&self) -> impl Iterator<Item = (u64, u64)> {
        self.loads.iter().zip(&self.topology.ways).map(|(&load, way)| (load, way.capacity))
    }
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) struct Guide(usize, f64, f64, u64, u64);
