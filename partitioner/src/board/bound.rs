//! A lower bound on the cost that needs no search.
//!
//! Join the vertices by the edges that cost at least some amount. A group that then needs m parts has m − 1 hops
//! of at least that cost. Summing over all amounts gives the bound.

use std::cmp::Reverse;

use petgraph::unionfind::UnionFind;

use super::hypergraph::Hypergraph;
use super::topology::{PartSet, Topology, members, set_of};
use super::weight::{Amounts, RESOURCES, plus};

/// For splits within the resources and, if `is_fair`, within the fair share.
pub(crate) fn least_cost(graph: &Hypergraph, topology: &Topology, is_fair: bool) -> u64 {
    let limit = |part: usize| if is_fair { topology.aim(part) } else { topology.limits[part] };
    let most: Amounts =
        std::array::from_fn(|r| members(topology.reachable).map(|part| limit(part)[r]).fold(1, u64::max));
    let hops = |(weight, fixed): (Amounts, PartSet)| {
        (0..RESOURCES)
            .map(|r| weight[r].div_ceil(most[r]))
            .fold(fixed.count_ones().into(), u64::max)
            .saturating_sub(1)
    };
    let mut groups: Vec<_> =
        graph.vertices.iter().map(|vertex| (vertex.weight, set_of(vertex.pin))).collect();
    let mut leaders = UnionFind::new(groups.len());
    let mut edges: Vec<_> = graph.edges.iter().collect();
    edges.sort_by_key(|edge| Reverse(edge.hop_cost.cost));

    let (mut bound, mut forced, mut count) = (0, 0, groups.len());
    for (index, edge) in edges.iter().enumerate() {
        for &sink in &edge.sinks {
            let [a, b] = [edge.source, sink].map(|end| groups[leaders.find_mut(end)]);
            if leaders.union(edge.source, sink) {
                let joined = (plus(a.0, b.0), a.1 | b.1);
                groups[leaders.find_mut(sink)] = joined;
                forced = forced + hops(joined) - hops(a) - hops(b);
                count -= 1;
            }
        }
        let step = edge.hop_cost.cost - edges.get(index + 1).map_or(0, |next| next.hop_cost.cost);
        bound += step * forced.max(topology.anchored.saturating_sub(count) as u64);
    }
    bound
}
