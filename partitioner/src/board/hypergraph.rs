//! The hypergraph at one level of coarsening.
//!
//! Costs and loads are scaled to integers, so that undoing a move restores every sum exactly.

use super::weight::{self, Amounts};
use crate::problem::{Options, Problem, Vertex};

/// A vertex, or a cluster of them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub weight: Amounts,
    pub pin: Option<usize>,
    pub anchor: bool,
}

impl Node {
    /// The problem's vertices, with their true weights.
    pub fn all(problem: &Problem, options: &Options) -> Vec<Self> {
        let node = |(index, &Vertex { weight, pin, anchor })| {
            let further = options.further.iter().map(|resource| resource.needs[index]);
            Self { weight: weight::widened(weight, further), pin, anchor }
        };
        (0_usize..).zip(&problem.vertices).map(node).collect()
    }
}

/// What a net pays on each link that it crosses.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HopCost {
    pub cost: u64,
    pub load: u64,
    pub back_load: u64,
    pub sender: Amounts,
    pub receiver: Amounts,
}

#[derive(Clone, Debug)]
pub(crate) struct Edge {
    pub source: usize,
    /// Sorted, distinct, and without the source.
    pub sinks: Vec<usize>,
    pub hop_cost: HopCost,
}

impl Edge {
    pub fn new(source: usize, sinks: impl Iterator<Item = usize>, hop_cost: HopCost) -> Self {
        let mut sinks: Vec<usize> = sinks.filter(|&sink| sink != source).collect();
        sinks.sort_unstable();
        sinks.dedup();
        Self { source, sinks, hop_cost }
    }

    pub fn ends(&self) -> impl Iterator<Item = usize> {
        std::iter::once(self.source).chain(self.sinks.iter().copied())
    }

    /// A wide net says little about any two of its ends, and visiting all pairs of them is slow.
    pub fn is_wide(&self) -> bool {
        self.sinks.len() > 100
    }
}

pub(crate) struct Hypergraph {
    pub vertices: Vec<Node>,
    pub edges: Vec<Edge>,
    /// The edges at each vertex.
    pub incident: Vec<Vec<usize>>,
    /// The vertices that are not fixed.
    pub free: Vec<usize>,
    pub total: Amounts,
    /// Vertices plus the ends of edges: the work of one sweep.
    pub size: usize,
}

impl Hypergraph {
    pub fn new(vertices: Vec<Node>, edges: Vec<Edge>) -> Self {
        let mut incident = vec![Vec::new(); vertices.len()];
        for (index, edge) in edges.iter().enumerate() {
            edge.ends().for_each(|end| incident[end].push(index));
        }
        Self {
            free: (0..vertices.len()).filter(|&v| vertices[v].pin.is_none()).collect(),
            total: weight::sum(vertices.iter().map(|vertex| vertex.weight)),
            size: incident.iter().map(|edges| 1 + edges.len()).sum(),
            vertices,
            edges,
            incident,
        }
    }

    /// The finest level, whose vertices and edges have the indices of the problem's vertices and nets.
    pub fn of(problem: &Problem, nodes: &[Node]) -> Self {
        let cost_scale = cost_scale(problem);
        let load_scale = load_scale(problem);
        let vertices = nodes.iter().map(|v| Node { weight: weight::capped(v.weight), ..*v });
        let edges = problem.nets.iter().map(|net| {
            let hop_cost = HopCost {
                cost: ((net.cost * cost_scale) as u64).max(1),
                load: (net.load * load_scale).ceil() as u64,
                back_load: (net.back_load * load_scale).ceil() as u64,
                sender: weight::capped(weight::widened(net.sender, [])),
                receiver: weight::capped(weight::widened(net.receiver, [])),
            };
            Edge::new(net.source, net.sinks.iter().copied(), hop_cost)
        });
        Self::new(vertices.collect(), edges.collect())
    }

    /// Each neighbour of `vertex` with the cost that binds them, once for each edge that they share.
    pub fn bonds(&self, vertex: usize) -> impl Iterator<Item = (usize, f64)> {
        let edges = self.incident[vertex].iter().map(|&edge| &self.edges[edge]);
        edges.filter(|edge| !edge.is_wide()).flat_map(move |edge| {
            let bond = edge.hop_cost.cost as f64 / edge.sinks.len() as f64;
            edge.ends().filter(move |&end| end != vertex).map(move |end| (end, bond))
        })
    }
}

pub(crate) fn cost_scale(problem: &Problem) -> f64 {
    scale(problem.nets.iter().map(|net| net.cost).sum())
}

pub(crate) fn load_scale(problem: &Problem) -> f64 {
    scale(problem.nets.iter().map(|net| net.load + net.back_load).sum())
}

/// A power of two that takes `total` near 2⁵⁰, which leaves room for the longest routes.
fn scale(total: f64) -> f64 {
    if total > 0.0 { 2_f64.powi((50.0 - total.log2().ceil()).clamp(-1000.0, 1000.0) as i32) } else { 1.0 }
}
