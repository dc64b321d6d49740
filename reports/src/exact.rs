//! What a report says of a split that gates clocks.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use kerf_bridges::System;
use kerf_bridges::exact::Source;
use kerf_constraints::Method;
use kerf_netlist::Design;
use kerf_planner::{Gating, Split};

use crate::Channel;
use crate::document::{counted, grouped};
use crate::report::{Cut, Exact, Report};

/// The graph shows only so many of the connections between blocks, the widest, and no wire with more readers than this.
const MOST_CONNECTIONS: usize = 4_000;
const MOST_READERS: usize = 32;

/// The plain wires from each block to each other one, if `split` is exact. Those that cross have their bundle's name.
pub(crate) fn connections(design: &Design, split: &Split) -> Vec<Channel> {
    let Some((wires, exact)) = design.wires.as_ref().zip(split.plan.exact.as_ref()) else {
        return Vec::new();
    };
    let mut crossing = HashMap::new();
    for bundle in exact.bundles.iter().filter(|bundle| !bundle.route.is_empty()) {
        let to = exact.islands[bundle.ends[1]].fpga;
        crossing.extend(bundle.wires.iter().map(|&wire| ((wire, to), bundle.name.as_str())));
    }
    let mut pairs = BTreeMap::new();
    for (id, wire) in wires.all.iter_enumerated().filter(|(_, wire)| wire.readers.len() <= MOST_READERS) {
        for &(reader, _) in wire.readers.iter().filter(|reader| reader.0 != wire.driver) {
            let Some(group) = design.dataflow.groups[reader] else { continue };
            let (name, width) =
                pairs.entry([wire.driver, reader]).or_insert((wires.name(&design.netlist, id), 0));
            *name = crossing.get(&(id, split.plan.placement[group])).unwrap_or(name);
            *width += wire.bits.len();
        }
    }
    let mut pairs = Vec::from_iter(pairs);
    pairs.sort_by_key(|&(_, (_, width))| Reverse(width));
    let channels = pairs.into_iter().take(MOST_CONNECTIONS).map(|(ends, (name, width))| {
        let [from, to] = ends.map(|block| design.netlist.blocks[block].name.clone());
        Channel { name: name.to_owned(), kind: "wires".to_owned(), from, to, width }
    });
    channels.collect()
}

impl Exact {
    /// That of `split`, with its cuts, if it is one.
    pub(crate) fn of(design: &Design, split: &Split, system: &System) -> Option<(Self, Vec<Cut>)> {
        let (plan, exact, gating) = (&split.plan, split.plan.exact.as_ref()?, split.gating.as_ref()?);
        let Gating { method, rate, is_certain, is_measured, bases, advice, .. } = gating.clone();
        let name = |island: usize| plan.fpgas[exact.islands[island].fpga].clone();
        let bundles = exact.bundles.iter().zip(system.lane_pipes()).zip(bases);
        let cuts =
            bundles.filter(|((bundle, _), _)| !bundle.route.is_empty()).map(|((bundle, pipes), basis)| {
                let writes = matches!(bundle.source, Source::Call(_))
                    && bundle.wires.iter().any(|&wire| design.is_ram_enable(wire));
                Cut {
                    channel: bundle.name.clone(),
                    kind: if writes { "memory" } else { "wires" }.to_owned(),
                    basis: Some(basis.to_string()),
                    from: name(bundle.ends[0]),
                    to: name(bundle.ends[1]),
                    width: bundle.width(),
                    route: plan
                        .stops(pipes[0].from, &bundle.route)
                        .into_iter()
                        .map(|fpga| plan.fpgas[fpga].clone())
                        .collect(),
                    depth: pipes[0].depth,
                    demand_gbps: bundle.traffic() * plan.clock_mhz / 1000.0,
                    traffic: if is_measured { "measured" } else { "bound" }.to_owned(),
                    ..Cut::default()
                }
            });
        let weakest = gating.bases.iter().max().map(ToString::to_string);
        let feeds = system.feed_pipes().into_iter().map(|(channel, is_ram, pipe)| {
            let route: Vec<_> =
                plan.stops(pipe.from, &pipe.route).into_iter().map(|fpga| plan.fpgas[fpga].clone()).collect();
            Cut {
                channel,
                kind: if is_ram { "memory" } else { "stream" }.to_owned(),
                basis: weakest.clone(),
                from: route[0].clone(),
                to: route[route.len() - 1].clone(),
                width: pipe.width as usize,
                route,
                depth: pipe.depth,
                demand_gbps: pipe.rate * f64::from(pipe.width) * plan.clock_mhz / 1000.0,
                traffic: if is_measured && !is_ram { "measured" } else { "bound" }.to_owned(),
                ..Cut::default()
            }
        });
        let own = Self {
            block: None,
            method,
            islands: (0..exact.islands.len()).map(name).collect(),
            outputs_lag: exact.has_lagging_outputs(),
            predicted_rate: rate,
            is_estimate: !is_certain,
            measured_rate: None,
            design_cycles: None,
            advice,
        };
        Some((own, cuts.chain(feeds).collect()))
    }

    /// The method, what it costs, and what would make it faster, as lines.
    fn lines(&self) -> Vec<String> {
        let how = match self.method {
            Method::FeedForward => "Feed-forward",
            Method::Calls => "Split by calls",
            Method::Lockstep => "Lockstep",
        };
        let percent = |rate: f64| format!("{:.*} %", if rate < 0.1 { 2 } else { 1 }, 100.0 * rate);
        let model = format!(
            "{} {}",
            percent(self.predicted_rate),
            if self.is_estimate { "at a guess" } else { "by the model" }
        );
        let rates =
            self.measured_rate.map_or(model.clone(), |rate| format!("{} measured, {model}", percent(rate)));
        let islands = counted(self.islands.len() as u64, "gated island");
        let first = match &self.block {
            None => format!("{how}, in {islands}. Of the unsplit rate it keeps {rates}."),
            Some(block) => format!(
                "{how} inside {block}, in {islands} on {}. Its clock runs at {rates}, and all else runs freely.",
                Vec::from_iter(BTreeSet::from_iter(self.islands.iter().map(String::as_str))).join(", ")
            ),
        };
        [first]
            .into_iter()
            .chain(self.advice.iter().map(|advice| format!("To make it faster, {advice}.")))
            .collect()
    }
}

impl Report {
    /// How each part of the design that is gated runs, as lines.
    pub(crate) fn gating(&self) -> Vec<String> {
        self.exact.iter().chain(&self.gated).flat_map(Exact::lines).collect()
    }

    /// What was compared, if that was every output in each design cycle.
    pub(crate) fn cycles_compared(&self) -> Option<String> {
        let replayed = self.exact.as_ref().filter(|exact| exact.method != Method::Calls)?;
        Some(format!("all outputs of {} design cycles", grouped(replayed.design_cycles?)))
    }
}
