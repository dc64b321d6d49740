//! What the partitioner answers.

use crate::fabric::Fabric;
use crate::problem::Problem;
use crate::state::Split;
use crate::weight::{Weight, plus};

/// Link indices, in order from the source's part. Empty when the sink is on that part too.
pub type Route = Vec<usize>;

/// A placement and its routes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Solution {
    /// The part of each vertex.
    pub part_of: Vec<usize>,
    /// For each net, a route to each of its sinks. The routes of one net form a tree.
    pub routes: Vec<Vec<Route>>,
    /// What each part holds, bridges and endpoints included.
    pub used: Vec<Weight>,
    /// The load of each link: from `between[0]` to `between[1]`, then back.
    pub loads: Vec<[f64; 2]>,
    /// The sum over nets of cost × links crossed.
    pub cost: f64,
    /// False when [`Goal::Exactly`](crate::Goal::Exactly) missed its fair share.
    pub fair: bool,
}

/// Why there is no solution. A `resource` is an index into a [`Weight`].
///
/// The last two say what the search found. All the others are proofs.
#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    /// One vertex fits on no part that the host can reach.
    VertexTooBig {
        /// The vertex.
        vertex: usize,
        /// What it lacks most on the part that comes closest.
        resource: usize,
        /// What it takes of that.
        need: u64,
        /// That part's limit.
        limit: u64,
    },
    /// The vertices together pass what the best choice of parts holds, even without bridges.
    NotEnough {
        /// What runs out.
        resource: usize,
        /// What all vertices take of it.
        need: u64,
        /// The most that so many parts have, with the host and the pinned parts among them.
        available: u64,
        /// How many parts may be used.
        parts: usize,
    },
    /// The vertices pinned to one part do not fit on it.
    PinnedTooBig {
        /// The part.
        part: usize,
        /// What runs out.
        resource: usize,
        /// What the pinned vertices take of it.
        need: u64,
        /// The part's limit.
        limit: u64,
    },
    /// Not every wanted part can have an anchor: there are too few, pins bunch them, or none fits the host.
    TooFewAnchors {
        /// The most parts that could have one.
        anchors: usize,
        /// The parts asked for.
        wanted: usize,
    },
    /// Pins name more parts than were asked for.
    TooManyPinnedParts {
        /// The parts that pins name, counting the host in any case.
        pinned: usize,
        /// The parts asked for.
        wanted: usize,
    },
    /// No links lead from the host to a part that a pin or the goal calls for.
    Unreachable {
        /// The part.
        part: usize,
    },
    /// The board has fewer parts than were asked for.
    TooFewParts {
        /// The parts on the board.
        available: usize,
        /// The parts asked for.
        wanted: usize,
    },
    /// No split was found within the resources. This is the best attempt's worst excess.
    NoneFound {
        /// The part.
        part: usize,
        /// What runs out.
        resource: usize,
        /// What the part would hold, bridges and endpoints included.
        need: u64,
        /// The part's limit.
        limit: u64,
    },
    /// The resources fit, but a link is over capacity. This is the split that `allow_overload` gives.
    Overloaded(Box<Solution>),
}

impl Solution {
    /// Counts everything again from the problem's own figures, free of the search's rounding.
    pub(crate) fn new(problem: &Problem, fabric: &Fabric, split: &Split) -> Self {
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
                charge(fabric.ways[way].from, net.sender);
                charge(fabric.ways[way].to, net.receiver);
                in_use[link] = true;
                solution.loads[link][direction] += net.load;
                solution.loads[link][1 - direction] += net.back_load;
                solution.cost += net.cost;
            }
            solution
                .routes
                .push(net.sinks.iter().map(|&sink| route(fabric, tree, split.part_of[sink])).collect());
        }
        for (link, _) in problem.links.iter().zip(in_use).filter(|&(_, in_use)| in_use) {
            link.between.into_iter().for_each(|part| charge(part, link.endpoint));
        }
        solution
    }
}

/// The links from the root of `tree` to `part`.
fn route(fabric: &Fabric, tree: &[usize], mut part: usize) -> Route {
    let mut links = Vec::new();
    while let Some(&way) = tree.iter().find(|&&way| fabric.ways[way].to == part) {
        links.push(way / 2);
        part = fabric.ways[way].from;
    }
    links.reverse();
    links
}
