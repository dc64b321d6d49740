//! Placements from the balanced min-cut engine, which finds smaller cuts in large graphs than this search does.
//!
//! That engine knows one weight and no board, so what it gives is a start for refinement, never an answer.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use super::hypergraph::Hypergraph;
use super::topology::{PartSet, Topology, contains, members, set_of};
use super::weight::{self, RESOURCES};
use crate::{Effort, mincut};

/// What the costs add up to, and about what the weights do.
const SCALE: f64 = 1e9;
/// Random starts in the search for the best parts for the pieces.
const ARRANGEMENTS: usize = 20;

pub(crate) fn afresh(
    graph: &Hypergraph,
    topology: &Topology,
    allowed: PartSet,
    effort: Effort,
    rng: &mut ChaCha8Rng,
) -> Vec<usize> {
    let pieces = suggest(graph, topology, allowed, None, effort, rng);
    let homes = arrange(graph, topology, allowed, &pieces, rng);
    pieces.into_iter().map(|piece| homes[piece]).collect()
}

/// `part_of` after a V-cycle and refinement by flows.
pub(crate) fn improved(
    graph: &Hypergraph,
    topology: &Topology,
    allowed: PartSet,
    part_of: &[usize],
    rng: &mut ChaCha8Rng,
) -> Vec<usize> {
    suggest(graph, topology, allowed, Some(part_of), Effort::High, rng)
}

fn suggest(
    graph: &Hypergraph,
    topology: &Topology,
    allowed: PartSet,
    start: Option<&[usize]>,
    effort: Effort,
    rng: &mut ChaCha8Rng,
) -> Vec<usize> {
    let parts: Vec<usize> = members(allowed).collect();
    let rank = |part: usize| (allowed & ((1 << part) - 1)).count_ones() as usize;
    // The one weight blends the resources, and follows the scarcest most.
    let room = weight::sum(parts.iter().map(|&part| topology.aim(part)));
    let total = graph.total.map(|count| count as f64);
    let scarcity: [f64; RESOURCES] = std::array::from_fn(|r| (total[r] / room[r].max(1) as f64).powi(4));
    let all = scarcity.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    let blend = |weight: [u64; RESOURCES]| {
        (0..RESOURCES).map(|r| scarcity[r] / all * weight[r] as f64 / total[r].max(1.0)).sum::<f64>() * SCALE
    };
    let mut plain = mincut::Hypergraph::new(graph.vertices.iter().map(|vertex| blend(vertex.weight) as u32));
    for (index, vertex) in graph.vertices.iter().enumerate() {
        vertex.pin.into_iter().for_each(|part| plain.fix(index, rank(part)));
    }
    let costs = graph.edges.iter().map(|edge| edge.hop_cost.cost as f64).sum::<f64>();
    for edge in &graph.edges {
        plain.add_net((edge.hop_cost.cost as f64 / costs * SCALE).ceil() as u32, edge.ends());
    }
    let share = |&part: &usize| 1.0 / weight::fullness(graph.total, topology.aim(part)).max(1.0);
    let shares: Vec<f64> = parts.iter().map(share).collect();
    // Parts that are short of different resources may still hold everything between them.
    let stretch = (1.0 / shares.iter().sum::<f64>()).max(1.0);
    let limits: Vec<i64> = shares.iter().map(|share| (share * stretch * SCALE).ceil() as i64).collect();
    let start: Option<Vec<usize>> = start.map(|start| start.iter().map(|&part| rank(part)).collect());
    let found = mincut::suggest(&plain, &limits, start.as_deref(), effort, rng.random());
    found.into_iter().map(|rank| parts[rank]).collect()
}

/// A part for the vertices that `pieces` puts on each one, such that heavy traffic takes few hops.
/// Only parts with equal limits and no pins change places.
fn arrange(
    graph: &Hypergraph,
    topology: &Topology,
    allowed: PartSet,
    pieces: &[usize],
    rng: &mut ChaCha8Rng,
) -> Vec<usize> {
    let count = topology.limits.len();
    let mut traffic = vec![vec![0.0; count]; count];
    for edge in &graph.edges {
        let root = pieces[edge.source];
        for far in members(set_of(edge.sinks.iter().map(|&sink| pieces[sink])) & !(1 << root)) {
            traffic[root][far] += edge.hop_cost.cost as f64;
            traffic[far][root] += edge.hop_cost.cost as f64;
        }
    }
    let open = allowed & !set_of(graph.vertices.iter().filter_map(|vertex| vertex.pin));
    let pairs = members(open).flat_map(|a| (0..a).map(move |b| (a, b)));
    let mut pairs: Vec<_> =
        pairs.filter(|&(a, b)| contains(open, b) && topology.limits[a] == topology.limits[b]).collect();
    let cost_of = |homes: &[usize], piece: usize| -> f64 {
        members(allowed)
            .map(|other| traffic[piece][other] * topology.hops[homes[piece]][homes[other]] as f64)
            .sum()
    };
    let mut settle = || {
        let mut homes: Vec<usize> = (0..count).collect();
        pairs.shuffle(rng);
        pairs.iter().filter(|_| rng.random()).for_each(|&(a, b)| homes.swap(a, b));
        let mut has_gained = true;
        while std::mem::take(&mut has_gained) {
            for &(a, b) in &pairs {
                let before = cost_of(&homes, a) + cost_of(&homes, b);
                homes.swap(a, b);
                if cost_of(&homes, a) + cost_of(&homes, b) < before * (1.0 - 1e-9) {
                    has_gained = true;
                } else {
                    homes.swap(a, b);
                }
            }
        }
        (members(allowed).map(|piece| cost_of(&homes, piece)).sum::<f64>(), homes)
    };
    let settled = (0..ARRANGEMENTS).map(|_| settle());
    settled.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is an arrangement").1
}
