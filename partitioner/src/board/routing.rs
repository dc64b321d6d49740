//! Finding a tree of links for one edge, around whatever is full.

use super::hypergraph::HopCost;
use super::topology::{PartSet, Way, contains, members};
use super::usage::{Usage, strain};
use super::weight::{self, Amounts, plus};

/// What a path adds to the split, in the order of the score.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
struct Price {
    excess: f64,
    strain: f64,
    hops: u32,
    /// Links that nothing else uses, and that so need endpoints.
    opened: u32,
}

#[derive(Clone, Copy)]
struct Arrival {
    price: Price,
    /// The last way of the path; none on the tree itself.
    by: Option<usize>,
    /// What the part would hold with the path's bridges.
    used: Amounts,
}

/// Holds only scratch space.
#[derive(Default)]
pub(crate) struct Router {
    arrivals: Vec<Arrival>,
}

impl Router {
    /// Grows `tree` from `root` until it reaches all of `parts`, and charges it to the usage.
    pub fn route(
        &mut self,
        usage: &mut Usage,
        hop_cost: &HopCost,
        root: usize,
        parts: PartSet,
        tree: &mut Vec<usize>,
    ) {
        let mut reached: PartSet = 1 << root;
        while parts & !reached != 0 {
            let grown = tree.len();
            if !easy_path(usage, hop_cost, reached, parts & !reached, tree) {
                self.cheapest_path(usage, hop_cost, reached, parts & !reached, tree);
            }
            for &way in &tree[grown..] {
                usage.add_hop(hop_cost, way);
                reached |= 1 << usage.topology.ways[way].to;
            }
        }
    }

    /// Dijkstra's search from any of `reached` to the nearest of `wanted`. Appends the path's ways.
    fn cheapest_path(
        &mut self,
        usage: &Usage,
        hop_cost: &HopCost,
        reached: PartSet,
        wanted: PartSet,
        path: &mut Vec<usize>,
    ) {
        let topology = usage.topology;
        let arrivals = &mut self.arrivals;
        arrivals.clear();
        arrivals.extend(usage.used.iter().map(|&used| Arrival { price: Price::default(), by: None, used }));
        let (mut open, mut settled) = (reached, reached);
        let mut part = loop {
            let cheaper = |a: usize, b: usize| if arrivals[b].price < arrivals[a].price { b } else { a };
            let part = members(open).reduce(cheaper).expect("links join all parts in use");
            if contains(wanted, part) {
                break part;
            }
            open &= !(1 << part);
            settled |= 1 << part;
            for &way in &topology.leaving[part] {
                let to = topology.ways[way].to;
                if !contains(settled, to) {
                    let arrival = extend(usage, hop_cost, &arrivals[part], way);
                    if !contains(open, to) || arrival.price < arrivals[to].price {
                        arrivals[to] = arrival;
                        open |= 1 << to;
                    }
                }
            }
        };
        while let Some(way) = arrivals[part].by {
            path.push(way);
            part = topology.ways[way].from;
        }
    }
}

/// Appends a path that no other can beat, if it finds one at once: a shortest one to the nearest of `wanted`, with
/// room on its links and on the parts between its ends, and with no endpoint to pay for.
fn easy_path(
    usage: &Usage,
    hop_cost: &HopCost,
    reached: PartSet,
    wanted: PartSet,
    path: &mut Vec<usize>,
) -> bool {
    let (topology, first) = (usage.topology, path.len());
    let pairs = members(wanted).flat_map(|goal| members(reached).map(move |part| (part, goal)));
    let Some((mut part, goal)) = pairs.min_by_key(|&(part, goal)| topology.hops[goal][part]) else {
        return true;
    };
    let has_room = |part: usize, added| weight::has_room(usage.used[part], added, topology.limits[part]);
    let is_easy = |&way: &usize| {
        let Way { from, to, capacity, endpoint } = &topology.ways[way];
        topology.hops[goal][*to] < topology.hops[goal][*from]
            && (!usage.is_idle(way) || *endpoint == Amounts::default())
            && usage.loads[way] + hop_cost.load <= *capacity
            && usage.loads[way ^ 1] + hop_cost.back_load <= *capacity
            && (*to == goal || has_room(*to, plus(hop_cost.sender, hop_cost.receiver)))
    };
    // A tree that is more than its root could send from elsewhere.
    let may_send = reached.is_power_of_two() || has_room(part, hop_cost.sender);
    while part != goal {
        let Some(way) = topology.leaving[part].iter().copied().find(is_easy).filter(|_| may_send) else {
            path.truncate(first);
            return false;
        };
        path.push(way);
        part = topology.ways[way].to;
    }
    true
}

fn extend(usage: &Usage, hop_cost: &HopCost, start: &Arrival, way: usize) -> Arrival {
    let Way { from, to, capacity, .. } = usage.topology.ways[way];
    let [sender, receiver] = usage.bridges(hop_cost, way);
    let more_excess = |part: usize, used, added| {
        let limit = usage.topology.limits[part];
        if weight::has_room(used, added, limit) {
            return 0.0;
        }
        weight::excess(plus(used, added), limit) - weight::excess(used, limit)
    };
    let more_strain =
        |way: usize, added| strain(usage.loads[way] + added, capacity) - strain(usage.loads[way], capacity);
    let excess = more_excess(from, start.used, sender) + more_excess(to, usage.used[to], receiver);
    let price = Price {
        // Rounded, so that noise in equal excesses does not outrank the other fields.
        excess: start.price.excess + (excess * 1e9 - 1e-4).ceil().max(0.0),
        strain: start.price.strain
            + more_strain(way, hop_cost.load)
            + more_strain(way ^ 1, hop_cost.back_load),
        hops: start.price.hops + 1,
        opened: start.price.opened + u32::from(usage.is_idle(way)),
    };
    Arrival { price, by: Some(way), used: plus(usage.used[to], receiver) }
}
