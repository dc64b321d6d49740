//! The ports of each router, and the way of each route's frames.
//!
//! A frame holds every router output on its way until it ends, so frames that go round a ring could wait for each other
//! in a circle. Here each destination has a *lane* of its own on each link that leads to it: a pipe with its own buffer
//! and credits. Its lanes form a tree, so a frame waits only for frames that are nearer to the same destination.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use indexmap::IndexSet;
use petgraph::algo::astar;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::cluster::Cluster;

/// Where frames leave the routers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Target {
    Node { node: usize, input: usize },
    Host { route: usize },
}

/// One direction of a link. The numbers are the board's.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Hop {
    pub from: usize,
    pub to: usize,
    pub link: usize,
}

/// A stream at a router.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Port {
    Entry { route: usize, input: usize },
    Result { node: usize },
    Lane { hop: Hop, target: Target },
    End(Target),
}

#[derive(Default)]
pub(crate) struct Router {
    pub inputs: IndexSet<Port>,
    pub outputs: IndexSet<Port>,
    /// Each input and output that some route joins.
    pub turns: BTreeSet<(usize, usize)>,
}

/// The frames that enter at one port: the FPGA of each router that they pass, and their output there, from 1.
pub(crate) struct Way {
    pub route: usize,
    pub input: usize,
    pub steps: Vec<(usize, usize)>,
}

pub(crate) struct Routing {
    /// By FPGA.
    pub routers: BTreeMap<usize, Router>,
    pub ways: Vec<Way>,
    /// Each route and a hop that it takes more than once.
    pub crowded: BTreeSet<(usize, Hop)>,
}

struct Search<'a> {
    cluster: &'a Cluster<'a>,
    homes: &'a [usize],
    routers: BTreeMap<usize, Router>,
    /// The next hop from an FPGA to a target.
    trees: HashMap<(usize, Target), Hop>,
    /// How often the route at hand takes each hop.
    uses: HashMap<Hop, usize>,
}

impl Routing {
    /// `homes` has the FPGA of each node. Links lead to all of them.
    pub fn new(cluster: &Cluster, homes: &[usize]) -> Self {
        let mut search =
            Search { cluster, homes, routers: BTreeMap::new(), trees: HashMap::new(), uses: HashMap::new() };
        let (mut ways, mut crowded) = (Vec::new(), BTreeSet::new());
        for (route, listed) in cluster.file.routes.iter().enumerate() {
            search.uses.clear();
            let nodes = listed.through.iter().map(|&node| Target::Node { node, input: 0 });
            let targets: Vec<_> = nodes.chain([Target::Host { route }]).collect();
            let start = cluster.hosts[listed.from];
            let mut steps = search.go(start, Port::Entry { route, input: 0 }, targets[0]);
            let second = listed.through.first().filter(|_| cluster.entries(route) > 1).map(|&node| {
                let steps =
                    search.go(start, Port::Entry { route, input: 1 }, Target::Node { node, input: 1 });
                Way { route, input: 1, steps }
            });
            for (&node, &target) in listed.through.iter().zip(&targets[1..]) {
                steps.extend(search.go(homes[node], Port::Result { node }, target));
            }
            ways.extend([Way { route, input: 0, steps }].into_iter().chain(second));
            crowded.extend(search.uses.iter().filter(|(_, uses)| **uses > 1).map(|(&hop, _)| (route, hop)));
        }
        Self { routers: search.routers, ways, crowded }
    }
}

impl Search<'_> {
    /// Opens the way from `port` on the FPGA `start` to `target`, and returns its steps.
    fn go(&mut self, start: usize, mut port: Port, target: Target) -> Vec<(usize, usize)> {
        let (stops, mut steps) = (self.stops(start, target), Vec::new());
        for (index, &from) in stops.iter().enumerate() {
            let next = stops.get(index + 1).map_or(Port::End(target), |&to| {
                let lanes = |hop| self.trees.values().filter(|&&known| known == hop).count();
                let parallel = self.hops(target).filter(|hop| (hop.from, hop.to) == (from, to));
                let hop =
                    parallel.min_by_key(|&hop| (self.cost(hop), lanes(hop))).expect("a link joins two stops");
                self.trees.insert((from, target), hop);
                *self.uses.entry(hop).or_default() += 1;
                Port::Lane { hop, target }
            });
            let router = self.routers.entry(from).or_default();
            let turn = (router.inputs.insert_full(port).0, router.outputs.insert_full(next).0);
            router.turns.insert(turn);
            steps.push((from, turn.1 + 1));
            port = next;
        }
        steps
    }

    /// Those that keep to the tree of `target`.
    fn hops(&self, target: Target) -> impl Iterator<Item = Hop> {
        let links = self.cluster.board.links.iter().map(|link| link.between).enumerate();
        let hops =
            links.flat_map(|(link, [a, b])| [Hop { from: a, to: b, link }, Hop { from: b, to: a, link }]);
        hops.filter(move |hop| self.trees.get(&(hop.from, target)).is_none_or(|known| known == hop))
    }

    /// A route's streams flow at the same time, so any detour is better than to send two of them down one link.
    fn cost(&self, hop: Hop) -> usize {
        1 + self.cluster.board.fpgas.len() * self.uses.get(&hop).unwrap_or(&0)
    }

    fn stops(&self, start: usize, target: Target) -> Vec<usize> {
        let end = match target {
            Target::Node { node, .. } => self.homes[node],
            Target::Host { route } => self.cluster.hosts[self.cluster.file.routes[route].to],
        };
        if start == end {
            return vec![start];
        }
        let hops = self.hops(target).map(|hop| (hop.from as u32, hop.to as u32, self.cost(hop)));
        let graph = DiGraph::<(), usize>::from_edges(hops);
        let found =
            astar(&graph, NodeIndex::new(start), |node| node.index() == end, |hop| *hop.weight(), |_| 0);
        found.expect("links join every FPGA in use").1.into_iter().map(NodeIndex::index).collect()
    }
}
