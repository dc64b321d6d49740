//! Where each vertex is, and so which parts each edge has to reach.

use super::hypergraph::Hypergraph;
use super::topology::PartSet;

#[derive(Clone)]
pub(crate) struct Placement {
    pub part_of: Vec<usize>,
    /// The parts that hold an end of each edge.
    pub touched: Vec<PartSet>,
    /// How many ends, by edge and then part.
    ends: Vec<u32>,
    parts: usize,
}

impl Placement {
    pub fn new(graph: &Hypergraph, parts: usize, part_of: Vec<usize>) -> Self {
        let mut touched = vec![0; graph.edges.len()];
        let mut ends = vec![0; graph.edges.len() * parts];
        for (index, edge) in graph.edges.iter().enumerate() {
            for part in edge.ends().map(|end| part_of[end]) {
                touched[index] |= 1 << part;
                ends[index * parts + part] += 1;
            }
        }
        Self { part_of, touched, ends, parts }
    }

    pub fn ends(&self, edge: usize, part: usize) -> u32 {
        self.ends[edge * self.parts + part]
    }

    /// The parts that hold an end of `edge` other than `vertex`, which is one of its ends.
    pub fn touched_without(&self, edge: usize, vertex: usize) -> PartSet {
        let part = self.part_of[vertex];
        self.touched[edge] & !(PartSet::from(self.ends(edge, part) == 1) << part)
    }

    pub fn shift(&mut self, graph: &Hypergraph, vertex: usize, to: usize) {
        let from = self.part_of[vertex];
        for &edge in &graph.incident[vertex] {
            self.touched[edge] = self.touched_without(edge, vertex) | 1 << to;
            self.ends[edge * self.parts + from] -= 1;
            self.ends[edge * self.parts + to] += 1;
        }
        self.part_of[vertex] = to;
    }
}
