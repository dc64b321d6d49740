//! Shares streams out over several routes, where one route would overload a link.
//!
//! Each stream in turn is taken off the links and dealt to its routes again, a turn at a time, each turn to the
//! route that minds it least. While one of those is overloaded, the stream gains the route that would mind least.

use std::collections::BTreeSet;

use kerf_constraints::{Board, PlannedChannel};
use petgraph::algo::astar;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::unionfind::UnionFind;

use super::{Crossing, Stripe};

/// The turns in a round. Up to six equal stripes can share them evenly.
const TURNS: u32 = 60;
/// Streams that share links move each other's best shares, so all are dealt again, at most this often.
const PASSES: usize = 16;
/// How steeply a link minds its load. The higher, the more it is only the fullest link that counts.
const STEEPNESS: i32 = 32;
/// Every link minds a turn at least as if it were this full, so that among roomy routes the shortest wins.
const ROOMY: f64 = 0.7;
/// A stripe that does not end an overload is worth its bridges only if it leaves at most this much of the load.
pub(crate) const WORTHWHILE: f64 = 0.98;

/// The most routes that a stream can have on `board`. Two routes differ by a set of the board's independent loops.
pub(crate) fn most_routes(board: &Board) -> usize {
    let (mut joined, mut loops) = (UnionFind::<usize>::new(board.fpgas.len()), 0);
    for link in &board.links {
        let joins_more = joined.union(link.between[0], link.between[1]);
        loops += u32::from(!joins_more);
    }
    2_usize.saturating_pow(loops).min(PlannedChannel::MAX_STRIPES)
}

/// A cut channel, in the board's numbers for FPGAs and links.
pub(crate) struct Demand<'a> {
    pub crossing: &'a mut Crossing,
    pub ends: [usize; 2],
    /// For each link, the share of its capacity that the whole channel would take: forth, then back for credits.
    pub takes: Vec<[f64; 2]>,
    pub may_change: bool,
    /// For each FPGA, whether it has room to forward one more stripe.
    pub forwarders: Vec<bool>,
}

/// Changes the stripes of those `demands` that may change, and that are striped or cross an overloaded link.
pub(crate) fn spread(board: &Board, demands: &mut [Demand]) {
    let mut links = Links { board, fill: vec![0.0; 2 * board.links.len()] };
    for demand in demands.iter() {
        links.charge(demand, &demand.crossing.stripes, 1.0);
    }
    demands.sort_by(|a, b| b.takes[0][0].total_cmp(&a.takes[0][0]));
    for _ in 0..PASSES {
        let mut has_changed = false;
        for demand in demands.iter_mut().filter(|demand| demand.may_change) {
            let stripes = &demand.crossing.stripes;
            if stripes.len() > 1 || links.fullest(demand, stripes) > 1.0 {
                links.charge(demand, stripes, -1.0);
                let better = links.best_stripes(demand);
                links.charge(demand, &better, 1.0);
                has_changed |= better != *stripes;
                demand.crossing.stripes = better;
            }
        }
        if !has_changed {
            break;
        }
    }
}

/// A *way* is one direction of a link: twice the link's number, plus 1 if it leads to the link's first end.
#[derive(Clone)]
struct Links<'a> {
    board: &'a Board,
    /// For each way, its load over its capacity.
    fill: Vec<f64>,
}

impl Links<'_> {
    fn ways(&self, demand: &Demand, route: &[usize]) -> Vec<usize> {
        let mut here = demand.ends[0];
        let way = |&link: &usize| {
            let ends = self.board.links[link].between;
            let direction = usize::from(ends[0] != here);
            here = ends[1 - direction];
            2 * link + direction
        };
        route.iter().map(way).collect()
    }

    fn add(&mut self, demand: &Demand, route: &[usize], share: f64) {
        for way in self.ways(demand, route) {
            let [forth, back] = demand.takes[way / 2];
            self.fill[way] += share * forth;
            self.fill[way ^ 1] += share * back;
        }
    }

    fn charge(&mut self, demand: &Demand, stripes: &[Stripe], sign: f64) {
        for stripe in stripes.iter() {
            self.add(demand, &stripe.route, sign * stripe.share(stripes));
        }
    }

    fn fullest(&self, demand: &Demand, stripes: &[Stripe]) -> f64 {
        let ways = stripes.iter().flat_map(|stripe| self.ways(demand, &stripe.route));
        ways.map(|way| self.fill[way]).fold(0.0, f64::max)
    }

    /// How much `way` minds one more turn.
    fn price(&self, demand: &Demand, way: usize) -> f64 {
        (self.fill[way] + demand.takes[way / 2][0] / f64::from(TURNS)).max(ROOMY).powi(STEEPNESS)
    }

    /// Deals all turns to `routes`. A route that gets none is left out.
    fn deal<'r>(&self, demand: &Demand, routes: impl Iterator<Item = &'r Vec<usize>>) -> Dealt<'_> {
        let routes = BTreeSet::from_iter(routes).into_iter().cloned();
        let mut stripes: Vec<_> = routes.map(|route| Stripe { route, depth: 0, turns: 0 }).collect();
        let mut links = self.clone();
        for _ in 0..TURNS {
            let price = |stripe: &Stripe| -> f64 {
                links.ways(demand, &stripe.route).into_iter().map(|way| links.price(demand, way)).sum()
            };
            if let Some(stripe) = stripes.iter_mut().min_by(|a, b| price(a).total_cmp(&price(b))) {
                stripe.turns += 1;
                links.add(demand, &stripe.route, 1.0 / f64::from(TURNS));
            }
        }
        stripes.retain(|stripe| stripe.turns > 0);
        Dealt { fullest: links.fullest(demand, &stripes), stripes, links }
    }

    fn cheapest_route(&self, demand: &Demand) -> Option<Vec<usize>> {
        let ways = (0..self.fill.len()).map(|way| {
            let ends = self.board.links[way / 2].between;
            (ends[way % 2], ends[1 - way % 2], way)
        });
        let open = ways.filter(|&(from, ..)| from == demand.ends[0] || demand.forwarders[from]);
        let graph = DiGraph::<(), usize, usize>::from_edges(open);
        let [from, to] = demand.ends.map(NodeIndex::new);
        let (_, stops) =
            astar(&graph, from, |at| at == to, |way| self.price(demand, *way.weight()), |_| 0.0)?;
        let link = |pair: &[NodeIndex<usize>]| {
            let parallel = graph.edges_connecting(pair[0], pair[1]).map(|way| *way.weight());
            let priced = parallel.map(|way| (self.price(demand, way), way / 2));
            priced.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))).map(|(_, link)| link)
        };
        stops.windows(2).map(link).collect()
    }

    /// The stripes for `demand`, which is not on the links: the one with the most turns first.
    fn best_stripes(&self, demand: &Demand) -> Vec<Stripe> {
        let mut best = self.deal(demand, demand.crossing.stripes.iter().map(|stripe| &stripe.route));
        // One more route may not help until there is another, so none is judged before all are there.
        for _ in best.stripes.len()..PlannedChannel::MAX_STRIPES {
            let Some(route) = best.links.cheapest_route(demand).filter(|_| best.fullest > 1.0) else { break };
            best = self.deal(demand, best.routes().chain([&route]));
        }
        best.stripes.sort_by_key(|stripe| stripe.turns);
        let enough = if best.fullest > 1.0 { best.fullest / WORTHWHILE } else { 1.0 };
        for spare in best.stripes.clone() {
            let fewer = self.deal(demand, best.routes().filter(|&route| *route != spare.route));
            if !fewer.stripes.is_empty() && fewer.fullest <= enough {
                best = fewer;
            }
        }
        let mut stripes = best.stripes;
        let divides = |&unit: &u32| stripes.iter().all(|stripe| stripe.turns.is_multiple_of(unit));
        let unit = (1..=TURNS).rfind(divides).unwrap_or(1);
        for stripe in stripes.iter_mut() {
            stripe.turns /= unit;
        }
        stripes.sort_by_key(|stripe| (std::cmp::Reverse(stripe.turns), stripe.route.clone()));
        stripes
    }
}

/// A stream's stripes, and the links with them on.
struct Dealt<'a> {
    stripes: Vec<Stripe>,
    links: Links<'a>,
    /// The fill of the fullest way that they take.
    fullest: f64,
}

impl Dealt<'_> {
    fn routes(&self) -> impl Iterator<Item = &Vec<usize>> {
        self.stripes.iter().map(|stripe| &stripe.route)
    }
}
