//! Branch and bound over placements. It finishes on small problems, and stops early on the rest.

use super::exhaustive_routing::best_routes;
use super::hypergraph::Hypergraph;
use super::state::Split;
use super::topology::{PartSet, Topology, members, set_of};
use super::usage::{Score, Usage, overload};
use super::weight::{self, Amounts, plus};

/// With more, no affordable number of steps gets anywhere.
const MAX_FREE_VERTICES: usize = 400;
/// Steps allowed for bettering a legal split, and for finding one at all.
pub(crate) const QUICK: usize = 100_000;
pub(crate) const THOROUGH: usize = 1_500_000;
/// Keeps one placement that is hard to route from taking the steps of all the others.
const STEPS_TO_ROUTE: usize = 20_000;

/// The best split on at most `count` parts that `steps` suffice to find, or else `best`; and whether the search
/// finished, so that there is no better one within the resources.
pub(crate) fn improve(
    graph: &Hypergraph,
    topology: &Topology,
    count: usize,
    best: Split,
    steps: usize,
) -> (Split, bool) {
    if graph.free.len() > MAX_FREE_VERTICES {
        return (best, false);
    }
    // Each step scores the whole board.
    let step_size = (topology.limits.len() + topology.ways.len()).div_ceil(32);
    let steps = steps / step_size;
    let order = placing_order(graph, topology);
    let mut depth_of = vec![0; graph.vertices.len()];
    order.iter().enumerate().for_each(|(index, &vertex)| depth_of[vertex] = index + 1);
    let mut closing = vec![Vec::new(); order.len() + 1];
    for (index, edge) in graph.edges.iter().enumerate() {
        closing[edge.ends().map(|end| depth_of[end]).fold(0, usize::max)].push(index);
    }
    let mut usage = Usage::new(topology);
    for vertex in &graph.vertices {
        vertex.pin.into_iter().for_each(|part| usage.add_vertex(vertex, part));
    }
    let part_of = graph.vertices.iter().map(|vertex| vertex.pin.unwrap_or(topology.host)).collect();
    let floors =
        vec![Floor { cost: 0, parts: vec![Traffic::default(); topology.limits.len()] }; order.len() + 1];
    let mut search =
        Search { graph, count, order, closing, usage, part_of, floors, steps, best, has_skipped: false };
    search.descend(0, topology.required);
    (search.best, search.steps > 0 && !search.has_skipped)
}

/// Heavy vertices, and those bound to the ones before, go first: their choices fail soonest.
fn placing_order(graph: &Hypergraph, topology: &Topology) -> Vec<usize> {
    let mut waiting = graph.free.clone();
    let mut order = Vec::new();
    let size = |weight| weight::fullness(weight, topology.largest);
    let heaviest = waiting.iter().map(|&vertex| size(graph.vertices[vertex].weight)).fold(1e-12, f64::max);
    let mut is_waiting: Vec<bool> = graph.vertices.iter().map(|vertex| vertex.pin.is_none()).collect();
    let urgency = |vertex: usize, is_waiting: &[bool]| {
        let (placed, all) = graph.bonds(vertex).fold((0.0, 1.0), |(placed, all), (neighbour, bond)| {
            (if is_waiting[neighbour] { placed } else { placed + bond }, all + bond)
        });
        (size(graph.vertices[vertex].weight) / heaviest + placed / all).to_bits()
    };
    while let Some(next) = (0..waiting.len()).max_by_key(|&index| urgency(waiting[index], &is_waiting)) {
        is_waiting[waiting[next]] = false;
        order.push(waiting.remove(next));
    }
    order
}

/// What the edges whose ends are all placed must take, whichever routes they get.
#[derive(Clone)]
struct Floor {
    cost: u64,
    parts: Vec<Traffic>,
}

#[derive(Clone, Copy, Default)]
struct Traffic {
    bridges: Amounts,
    leaving: u64,
    entering: u64,
    /// The largest single load, which no choice of routes can divide.
    heaviest: u64,
}

struct Search<'a> {
    graph: &'a Hypergraph,
    count: usize,
    order: Vec<usize>,
    /// By how many free vertices are placed: the edges whose last end that places, and the floor.
    closing: Vec<Vec<usize>>,
    floors: Vec<Floor>,
    usage: Usage<'a>,
    part_of: Vec<usize>,
    steps: usize,
    best: Split,
    /// Whether the routes of some placement were given up.
    has_skipped: bool,
}

impl Search<'_> {
    /// Goes on from `depth` placed vertices, which with the host lie on the parts `in_use`.
    fn descend(&mut self, depth: usize, in_use: PartSet) {
        self.steps = self.steps.saturating_sub(1 + self.closing[depth].len() / 4);
        self.raise_floor(depth);
        let bound = self.bound(depth);
        if !bound.fits() || bound >= self.best.score {
            return;
        }
        let Some(&index) = self.order.get(depth) else { return self.route(bound) };
        let vertex = &self.graph.vertices[index];
        let full = in_use.count_ones() as usize >= self.count;
        for part in members(if full { in_use } else { self.usage.topology.reachable }) {
            if self.steps > 0 {
                self.part_of[index] = part;
                self.usage.add_vertex(vertex, part);
                self.descend(depth + 1, in_use | 1 << part);
                self.usage.remove_vertex(vertex, part);
            }
        }
    }

    fn raise_floor(&mut self, depth: usize) {
        let (above, below) = self.floors.split_at_mut(depth);
        let floor = &mut below[0];
        if let Some(previous) = above.last() {
            floor.cost = previous.cost;
            floor.parts.copy_from_slice(&previous.parts);
        }
        for edge in self.closing[depth].iter().map(|&edge| &self.graph.edges[edge]) {
            let (root, hop_cost) = (self.part_of[edge.source], &edge.hop_cost);
            let far = set_of(edge.sinks.iter().map(|&sink| self.part_of[sink])) & !(1 << root);
            floor.cost += hop_cost.cost * self.usage.topology.fewest_links(root, far);
            let sending = (far != 0).then_some((root, hop_cost.sender, hop_cost.load, hop_cost.back_load));
            let receiving =
                members(far).map(|part| (part, hop_cost.receiver, hop_cost.back_load, hop_cost.load));
            for (part, bridge, leaving, entering) in receiving.chain(sending) {
                let traffic = &mut floor.parts[part];
                traffic.bridges = plus(traffic.bridges, bridge);
                traffic.leaving += leaving;
                traffic.entering += entering;
                traffic.heaviest = traffic.heaviest.max(leaving).max(entering);
            }
        }
    }

    /// No split that goes on from here scores lower.
    fn bound(&self, depth: usize) -> Score {
        let (topology, floor) = (self.usage.topology, &self.floors[depth]);
        let mut score = Score { cost: floor.cost, ..self.usage.score() };
        if score.bare > 0 {
            let to_come = self.order[depth..].iter().filter(|&&vertex| self.graph.vertices[vertex].anchor);
            score.bare -= to_come.take(score.bare).count();
        }
        for (part, traffic) in floor.parts.iter().enumerate() {
            score.excess +=
                weight::excess(plus(self.usage.used[part], traffic.bridges), topology.limits[part]);
            let capacities = topology.leaving[part].iter().map(|&way| topology.ways[way].capacity);
            let together = overload(
                traffic.leaving.max(traffic.entering),
                capacities.clone().fold(0, u64::saturating_add),
            );
            score.overload =
                score.overload.max(together).max(overload(traffic.heaviest, capacities.fold(0, u64::max)));
        }
        score
    }

    fn route(&mut self, bound: Score) {
        let granted = if self.order.is_empty() {
            self.steps
        } else {
            self.steps.min(STEPS_TO_ROUTE.max(self.steps / 16))
        };
        let mut left = granted;
        let found =
            best_routes(self.graph, &mut self.usage, &self.part_of, bound, self.best.score, &mut left);
        self.steps -= granted - left;
        self.has_skipped |= left == 0;
        if let Some(split) = found {
            self.best = split;
        }
    }
}
