//! The board and the goal, in the form that the search looks up.

use super::hypergraph::{Node, load_scale};
use super::weight::{self, Amounts};
use crate::problem::{Goal, Options, Problem};

/// One bit for each part.
pub(crate) type PartSet = u64;

/// The hop count between parts that no links join.
const FAR: u64 = 64;

pub(crate) fn members(mut set: PartSet) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let part = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(part)
    })
}

pub(crate) fn set_of(parts: impl IntoIterator<Item = usize>) -> PartSet {
    parts.into_iter().fold(0, |set, part| set | 1 << part)
}

pub(crate) fn contains(set: PartSet, part: usize) -> bool {
    set >> part & 1 == 1
}

/// One direction of a link. Link `l` has the ways `2l` and `2l + 1`, so `way ^ 1` is the way back.
#[derive(Clone, Copy)]
pub(crate) struct Way {
    pub from: usize,
    pub to: usize,
    pub capacity: u64,
    pub endpoint: Amounts,
}

/// The most of one resource that a part's vertices should take.
#[derive(Clone, Copy)]
pub(crate) struct Share {
    pub resource: usize,
    pub most: u64,
}

#[derive(Clone)]
pub(crate) struct Topology {
    pub limits: Vec<Amounts>,
    pub host: usize,
    pub ways: Vec<Way>,
    /// The ways that leave each part.
    pub leaving: Vec<Vec<usize>>,
    /// The fewest links between two parts.
    pub hops: Vec<Vec<u64>>,
    /// The parts that links join to the host. No other is ever used.
    pub reachable: PartSet,
    /// The host and the parts that pins name.
    pub required: PartSet,
    /// The largest limit of each resource on a reachable part.
    pub largest: Amounts,
    /// How many parts need an anchor.
    pub anchored: usize,
    pub share: Option<Share>,
}

impl Topology {
    pub fn of(problem: &Problem, options: &Options, nodes: &[Node]) -> Self {
        let (count, host) = (problem.parts.len(), problem.host);
        let scale = load_scale(problem) * (1.0 + 1e-9);
        let mut ways = Vec::new();
        let mut leaving = vec![Vec::new(); count];
        for link in &problem.links {
            let [a, b] = link.between;
            let (capacity, endpoint) =
                (((link.capacity * scale) as u64).max(1), weight::capped(weight::widened(link.endpoint, [])));
            for (from, to) in [(a, b), (b, a)] {
                leaving[from].push(ways.len());
                ways.push(Way { from, to, capacity, endpoint });
            }
        }
        let hops = hop_counts(count, &ways);
        let reachable = set_of((0..count).filter(|&part| hops[host][part] < FAR));
        let limit = |part: usize| {
            weight::widened(
                problem.parts[part].limit,
                options.further.iter().map(|resource| resource.limits[part]),
            )
        };
        let limits: Vec<Amounts> = (0..count).map(|part| weight::capped_limit(limit(part))).collect();
        let largest =
            std::array::from_fn(|r| members(reachable).map(|part| limits[part][r]).fold(0, u64::max));
        let required = set_of(problem.vertices.iter().filter_map(|vertex| vertex.pin).chain([host]));
        let anchored = if let Goal::Exactly(wanted) = problem.goal { wanted } else { 0 };
        let share = (anchored > 0).then(|| fair_share(nodes, limit(host), anchored));
        Self { limits, host, ways, leaving, hops, reachable, required, largest, anchored, share }
    }

    /// The same board with `extra` room on each part.
    pub fn loosened(&self, extra: Amounts) -> Self {
        let limits = self.limits.iter().map(|&limit| weight::plus(limit, extra)).collect();
        let share = self.share.map(|share| Share { most: share.most + extra[share.resource], ..share });
        Self { limits, share, ..self.clone() }
    }

    /// The fewest links from any of `from` to `part`.
    pub fn distance(&self, from: PartSet, part: usize) -> u64 {
        members(from).map(|other| self.hops[part][other]).fold(FAR, u64::min)
    }

    /// No tree from `root` to all of the other parts `far` has fewer links.
    pub fn fewest_links(&self, root: usize, far: PartSet) -> u64 {
        members(far).map(|part| self.hops[root][part]).fold(far.count_ones().into(), u64::max)
    }

    /// A part's limit, lowered to the fair share.
    pub fn aim(&self, part: usize) -> Amounts {
        let mut aim = self.limits[part];
        if let Some(Share { resource, most }) = self.share {
            aim[resource] = aim[resource].min(most);
        }
        aim
    }

    /// Orders parts by their distance from the host, and then by their place on the board.
    pub fn remoteness(&self, part: usize) -> u64 {
        self.hops[self.host][part] * 4096 + part as u64
    }
}

fn hop_counts(count: usize, ways: &[Way]) -> Vec<Vec<u64>> {
    let mut hops = vec![vec![FAR; count]; count];
    (0..count).for_each(|part| hops[part][part] = 0);
    ways.iter().for_each(|way| hops[way.from][way.to] = 1);
    for via in 0..count {
        for (from, to) in (0..count).flat_map(|from| (0..count).map(move |to| (from, to))) {
            hops[from][to] = hops[from][to].min(hops[from][via] + hops[via][to]);
        }
    }
    hops
}

fn fair_share(nodes: &[Node], host: Amounts, parts: usize) -> Share {
    let total = weight::sum(nodes.iter().map(|vertex| vertex.weight));
    let resource = weight::tightest(total, host);
    let largest = nodes.iter().map(|vertex| vertex.weight[resource]).fold(0, u64::max);
    Share { resource, most: largest.max(total[resource].saturating_mul(13) / 10 / parts as u64) }
}
