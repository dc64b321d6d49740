//! A split that is being improved: always fully routed, exactly counted, and able to undo.

use std::cmp::Reverse;

use super::hypergraph::Hypergraph;
use super::placement::Placement;
use super::routing::Router;
use super::topology::Topology;
use super::usage::{Score, Usage};

/// A finished split of one hypergraph.
#[derive(Clone)]
pub(crate) struct Split {
    pub part_of: Vec<usize>,
    /// The ways that each edge takes.
    pub trees: Vec<Vec<usize>>,
    pub score: Score,
}

impl Split {
    /// Counts a placement and its routes.
    pub fn new(graph: &Hypergraph, topology: &Topology, part_of: Vec<usize>, trees: Vec<Vec<usize>>) -> Self {
        let split = Self { part_of, trees, score: Score::default() };
        Self { score: split.usage(graph, topology).score(), ..split }
    }

    pub fn usage<'a>(&self, graph: &Hypergraph, topology: &'a Topology) -> Usage<'a> {
        let mut usage = Usage::new(topology);
        graph.vertices.iter().zip(&self.part_of).for_each(|(vertex, &part)| usage.add_vertex(vertex, part));
        for (edge, tree) in graph.edges.iter().zip(&self.trees) {
            tree.iter().for_each(|&way| usage.add_hop(&edge.hop_cost, way));
        }
        usage
    }

    /// A tie goes to `self`, so that the order of the candidates decides, and not that of the threads.
    pub fn or_better(self, other: Self) -> Self {
        if other.score < self.score { other } else { self }
    }
}

enum Change {
    Moved { vertex: usize, from: usize },
    Lifted { edge: usize, hops: usize },
}

pub(crate) struct State<'a> {
    pub graph: &'a Hypergraph,
    pub placement: Placement,
    pub usage: Usage<'a>,
    /// Edges routed so far. It stands in for time, which would not be reproducible.
    pub work: usize,
    trees: Vec<Vec<usize>>,
    router: Router,
    journal: Vec<Change>,
    /// The ways of the trees that the journal has lifted.
    lifted: Vec<usize>,
}

impl<'a> State<'a> {
    pub fn new(graph: &'a Hypergraph, topology: &'a Topology, part_of: Vec<usize>) -> Self {
        let mut usage = Usage::new(topology);
        graph.vertices.iter().zip(&part_of).for_each(|(vertex, &part)| usage.add_vertex(vertex, part));
        let mut state = Self {
            graph,
            placement: Placement::new(graph, topology.limits.len(), part_of),
            usage,
            work: 0,
            trees: vec![Vec::new(); graph.edges.len()],
            router: Router::default(),
            journal: Vec::new(),
            lifted: Vec::new(),
        };
        state.cut_edges().into_iter().for_each(|edge| state.lay(edge));
        state
    }

    pub fn score(&self) -> Score {
        self.usage.score()
    }

    pub fn into_split(self) -> Split {
        Split { score: self.score(), part_of: self.placement.part_of, trees: self.trees }
    }

    /// Moves a vertex, and routes again the edges for which that matters.
    pub fn shift(&mut self, vertex: usize, to: usize) {
        let (graph, from) = (self.graph, self.placement.part_of[vertex]);
        self.journal.push(Change::Moved { vertex, from });
        let first = self.journal.len();
        for &edge in &graph.incident[vertex] {
            let ends = |part| self.placement.ends(edge, part);
            if graph.edges[edge].source == vertex || ends(from) == 1 || ends(to) == 0 {
                self.lift(edge);
            }
        }
        self.place(vertex, to);
        for index in first..self.journal.len() {
            if let Change::Lifted { edge, .. } = self.journal[index] {
                self.lay(edge);
            }
        }
        self.work += 1;
    }

    /// A point that [`Self::undo`] can return to, until the next [`Self::commit`].
    pub fn mark(&self) -> usize {
        self.journal.len()
    }

    pub fn undo(&mut self, mark: usize) {
        while self.journal.len() > mark {
            match self.journal.pop() {
                Some(Change::Moved { vertex, from }) => self.place(vertex, from),
                Some(Change::Lifted { edge, hops }) => {
                    let (hop_cost, tree) = (&self.graph.edges[edge].hop_cost, &mut self.trees[edge]);
                    tree.drain(..).for_each(|way| self.usage.remove_hop(hop_cost, way));
                    tree.extend(self.lifted.drain(self.lifted.len() - hops..));
                    tree.iter().for_each(|&way| self.usage.add_hop(hop_cost, way));
                }
                None => {}
            }
        }
    }

    pub fn commit(&mut self) {
        self.journal.clear();
        self.lifted.clear();
    }

    /// Lets each cut edge choose again now that the others are known, and keeps what helps.
    pub fn reroute(&mut self) {
        let edges = self.cut_edges();
        if !self.score().is_legal() {
            self.reroute_together(&edges);
        }
        for edge in edges {
            if self.trees[edge].len() > 1 || !self.score().is_legal() {
                self.reroute_together(&[edge]);
            }
        }
    }

    fn reroute_together(&mut self, edges: &[usize]) {
        let (mark, before) = (self.mark(), self.score());
        edges.iter().for_each(|&edge| self.lift(edge));
        edges.iter().for_each(|&edge| self.lay(edge));
        if self.score() > before {
            self.undo(mark);
        }
        self.commit();
    }

    /// Heaviest first, because light edges fit into the gaps.
    fn cut_edges(&self) -> Vec<usize> {
        let is_cut = |&edge: &usize| !self.placement.touched[edge].is_power_of_two();
        let mut edges: Vec<usize> = (0..self.trees.len()).filter(is_cut).collect();
        edges.sort_by_key(|&edge| {
            Reverse((self.graph.edges[edge].hop_cost.load, self.graph.edges[edge].hop_cost.cost))
        });
        edges
    }

    fn place(&mut self, vertex: usize, to: usize) {
        self.usage.remove_vertex(&self.graph.vertices[vertex], self.placement.part_of[vertex]);
        self.usage.add_vertex(&self.graph.vertices[vertex], to);
        self.placement.shift(self.graph, vertex, to);
    }

    fn lift(&mut self, edge: usize) {
        let tree = &mut self.trees[edge];
        tree.iter().for_each(|&way| self.usage.remove_hop(&self.graph.edges[edge].hop_cost, way));
        self.journal.push(Change::Lifted { edge, hops: tree.len() });
        self.lifted.append(tree);
    }

    fn lay(&mut self, index: usize) {
        let edge = &self.graph.edges[index];
        let (root, parts) = (self.placement.part_of[edge.source], self.placement.touched[index]);
        self.router.route(&mut self.usage, &edge.hop_cost, root, parts, &mut self.trees[index]);
        self.work += 1;
    }
}
