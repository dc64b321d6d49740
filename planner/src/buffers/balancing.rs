//! The delay that links add to each path, and buffers for the paths that they leave shorter than others.
//!
//! Where a fork meets its join again, the arm with fewer hops must hold the words that the longer arm has in
//! flight, or the fork waits a round trip for every few words.

use std::collections::{BTreeSet, HashMap};

use kerf_bridges::network::{MAX_DEPTH, hop_cycles};
use kerf_bridges::{Crossing, Plan, Stripe};
use kerf_constraints::Link;
use kerf_netlist::{ChannelId, Design, Kind, PerChannel};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use crate::problem::peak_rate;

/// Words wait their turn on a busy link, so a path's delay varies by about this share.
const JITTER: f64 = 0.5;

/// The cycles by which `route` delays a word of `width` bits.
pub(crate) fn route_delay<'a>(route: impl Iterator<Item = &'a Link>, width: u32, clock_mhz: f64) -> f64 {
    route.map(|link| hop_cycles(link, width, clock_mhz)).sum()
}

/// The cycles by which links delay a word of each channel. Stripes keep their order, so the slowest counts.
pub(crate) fn channel_delays(design: &Design, plan: &Plan) -> PerChannel<f64> {
    let mut delays = PerChannel::from(vec![0.0; design.dataflow.channels.len()]);
    for Crossing { channel, stripes, .. } in &plan.crossings {
        let width = design.dataflow.channels[*channel].payload.len() as u32;
        let each = stripes.iter().map(|stripe| {
            route_delay(stripe.route.iter().map(|&link| &plan.links[link]), width, plan.clock_mhz)
        });
        let gathering = f64::from(u8::from(stripes.len() > 1));
        delays[*channel] = each.fold(0.0, f64::max) + gathering;
    }
    delays
}

/// The words that come at `rate` while one waits for a path that is `cycles` slower.
pub(crate) fn words_waiting(cycles: f64, rate: f64) -> u32 {
    (cycles * (1.0 + JITTER) * rate).ceil() as u32
}

/// Gives `stripe` room for `words` more, spread over its hops.
pub(crate) fn deepen<L>(stripe: &mut Stripe<L>, words: u32) {
    let more = words.div_ceil(stripe.route.len().max(1) as u32);
    stripe.depth = stripe.depth.saturating_add(more).min(MAX_DEPTH).next_power_of_two();
}

pub(crate) struct Delays {
    /// How much earlier its words come than the receiver's other inputs.
    surplus: PerChannel<f64>,
    /// The most that any path gains. A loop is counted once round at most.
    pub longest: f64,
}

impl Delays {
    pub fn new(design: &Design, plan: &Plan) -> Self {
        let channels = &design.dataflow.channels;
        let delays = channel_delays(design, plan);
        // The ports are two nodes, so that input to output is no loop.
        let exit = design.netlist.blocks.len();
        let ends = |id: ChannelId| {
            (
                channels[id].from.0,
                if design.dataflow.is_ports(channels[id].to) { exit } else { channels[id].to.0 },
            )
        };
        let is_carried =
            |&id: &ChannelId| channels[id].kind != Kind::Status && !design.dataflow.is_routed(id);
        let carried: Vec<_> = channels.keys().filter(is_carried).collect();
        let graph =
            DiGraph::<(), ()>::from_edges(carried.iter().map(|&id| (ends(id).0 as u32, ends(id).1 as u32)));
        let mut rank = vec![0; exit + 1];
        for (order, members) in kosaraju_scc(&graph).into_iter().rev().enumerate() {
            for node in members {
                rank[node.index()] = order;
            }
        }

        let ranks = |id: ChannelId| (rank[ends(id).0], rank[ends(id).1]);
        let mut forward: Vec<_> = carried.into_iter().filter(|&id| ranks(id).0 != ranks(id).1).collect();
        forward.sort_by_key(|&id| ranks(id).0);
        // The blocks of a group fork as one. A path that comes from no fork, such as an input's, can simply run later.
        let fork = |id: ChannelId| {
            let is_input = design.dataflow.is_ports(channels[id].from) && channels[id].kind == Kind::Stream;
            design.dataflow.groups[channels[id].from].filter(|_| !is_input)
        };
        let mut ways_out = vec![0; design.dataflow.group_count];
        for group in forward.iter().filter_map(|&id| fork(id)) {
            ways_out[group] += 1;
        }
        let (mut arrival, mut is_forked) = (vec![0.0f64; exit + 1], vec![false; exit + 1]);
        for &id in &forward {
            let (from, to) = ranks(id);
            is_forked[from] |= fork(id).is_some_and(|group| ways_out[group] > 1);
            is_forked[to] |= is_forked[from];
            arrival[to] = arrival[to].max(arrival[from] + delays[id]);
        }
        let mut surplus = PerChannel::from(vec![0.0; channels.len()]);
        for id in forward.into_iter().filter(|&id| is_forked[ranks(id).0] && ends(id).1 != exit) {
            surplus[id] = arrival[ranks(id).1] - arrival[ranks(id).0] - delays[id];
        }
        Self { surplus, longest: arrival.into_iter().fold(0.0, f64::max) }
    }

    /// Adds room to each stream and start on a short arm, but for those in `dictated`. Returns the uncut
    /// channels that go without only because their `rate` is so low, each with that rate.
    pub fn add_buffers(
        &self,
        design: &Design,
        rate: impl Fn(ChannelId) -> f64,
        plan: &mut Plan,
        dictated: &BTreeSet<ChannelId>,
    ) -> Vec<(ChannelId, f64)> {
        let mut unbuffered = Vec::new();
        let known: HashMap<_, _> =
            plan.crossings.iter().enumerate().map(|(index, crossing)| (crossing.channel, index)).collect();
        let shortest_hop =
            plan.links.iter().map(|link| hop_cycles(link, 0, plan.clock_mhz)).fold(f64::INFINITY, f64::min);
        for (id, channel) in design.dataflow.channels.iter_enumerated() {
            let words = words_waiting(self.surplus[id], peak_rate(channel, rate(id)));
            let is_grouped = design.dataflow.groups[channel.from] == design.dataflow.groups[channel.to];
            // Less than half a hop is only the difference between a narrow word and a wide one.
            if channel.kind == Kind::Done
                || is_grouped
                || channel.end.confirmation.is_some()
                || channel.kind == Kind::Buffer && !known.contains_key(&id)
                || dictated.contains(&id)
                || self.surplus[id] < shortest_hop / 2.0
            {
                continue;
            }
            match known.get(&id).map(|&index| &mut plan.crossings[index].stripes) {
                None if words < 2 => unbuffered.extend((!channel.is_sticky()).then(|| (id, rate(id)))),
                Some(_) if words < 2 => {}
                Some(stripes) => {
                    let all = stripes.clone();
                    for stripe in stripes {
                        deepen(stripe, (f64::from(words) * stripe.share(&all)).ceil() as u32);
                    }
                }
                None => {
                    let mut buffer = Stripe { route: Vec::new(), depth: 0, turns: 1 };
                    deepen(&mut buffer, words);
                    plan.crossings.push(Crossing { channel: id, stripes: vec![buffer], rate: rate(id) });
                }
            }
        }
        plan.crossings.sort_by_key(|crossing| crossing.channel);
        unbuffered
    }
}
