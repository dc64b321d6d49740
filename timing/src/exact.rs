//! The rate of a split that gates clocks: its design cycles in each clock cycle.
//!
//! A bundle leaves once its island has begun the design cycle and has the bundles that it waits for. An island steps once
//! all its bundles have come. That is worked out cycle by cycle, and carried forward over stretches in which nothing changes.

use std::collections::{HashMap, HashSet};

use kerf_bridges::exact::{
    Bundle, CROSSING_CYCLES, Cause, Exact, NAP_CYCLES, REPEAT_BITS, Source, port_activity,
};
use kerf_bridges::network::{hop_cycles, wire_bits};
use kerf_bridges::{FpgaId, LinkId, Plan};
use kerf_constraints::Method;
use kerf_netlist::{Design, Traffic, WireId};

/// A steady pace shows within this many design cycles.
const SETTLING: u64 = 16;
/// What the queues add to a request and its answer beside the links, and what they add for a callee on the host.
/// A callee's wires stand still while it waits, and their sender holds the request back until its count of repeats is full.
const QUEUE_CYCLES: f64 = 1.0 + (1 << REPEAT_BITS) as f64;
const LOCAL_QUEUE_CYCLES: f64 = 5.0;

/// What a run of the unsplit design showed.
#[derive(Clone, Debug, Default)]
pub struct Workload {
    pub cycles: u64,
    /// Whether it was stopped before the design had finished.
    pub is_partial: bool,
    /// Those of the wider wires that did more than take their first values.
    pub changing: HashSet<WireId>,
    /// The share of the cycles in which each of the wider wires changed.
    pub changes: HashMap<WireId, f64>,
    /// For each of the design's callees, the cycles from which it was awake, and from which it was not, in turn.
    pub callees: Vec<Vec<u64>>,
    /// The same for each way in which the ports are active.
    pub ports: Vec<Vec<u64>>,
    /// The same for each exchange of an AXI master, which is awake once for each answer that the design waits for.
    pub waits: Vec<Vec<u64>>,
    /// For each RAM outside, the cycles for which the design would wait in all, if a copy took in a word a cycle from each start.
    pub sweeps: Vec<u64>,
}

/// A counter changes in every cycle, so a run logs only this many changes of a level.
pub const MOST_CHANGES: usize = 65_536;

/// The cycles between `from` and `to` in which a level with these `changes` is high.
fn cycles_high(changes: &[u64], [from, to]: [u64; 2]) -> u64 {
    let first = changes.partition_point(|&change| change <= from) / 2 * 2;
    let pulses = changes[first..].chunks(2).take_while(|pulse| pulse[0] < to);
    pulses.map(|pulse| pulse.get(1).map_or(to, |&end| end.min(to)).saturating_sub(pulse[0].max(from))).sum()
}

impl Workload {
    /// The share of the cycles of `callee`'s calls in which the ports were active in `way`.
    pub fn share_of(&self, way: usize, callee: usize) -> f64 {
        let changes = &self.ports[way];
        let end =
            changes.last().filter(|_| changes.len() >= MOST_CHANGES - 1).map_or(self.cycles, |&last| last);
        let calls = self.callees[callee]
            .chunks(2)
            .map(|call| [call[0], call.get(1).map_or(end, |&last| last.min(end))]);
        let active: u64 = calls.map(|call| cycles_high(changes, call)).sum();
        active as f64 / cycles_high(&self.callees[callee], [0, end]).max(1) as f64
    }

    /// How often `callee` woke, and for how many cycles in all.
    pub fn calls_of(&self, callee: usize) -> (u64, u64) {
        let changes = &self.callees[callee];
        (changes.len().div_ceil(2) as u64, cycles_high(changes, [0, self.cycles]))
    }

    /// How often an AXI master's answer was waited for during the calls of `callee`.
    pub fn waits_of(&self, callee: usize) -> u64 {
        let is_during =
            |cycle: &&u64| self.callees[callee].partition_point(|change| change <= cycle) % 2 == 1;
        self.waits.iter().flat_map(|log| log.iter().step_by(2)).filter(is_during).count() as u64
    }

    /// Whether the run was stopped before it had shown what `callee` does.
    pub fn has_missed(&self, callee: usize) -> bool {
        self.is_partial && self.callees[callee].is_empty()
    }
}

/// The clock cycles from the one in which `bundle` is sent to the one in which its receiver can use it.
pub fn bundle_delay(plan: &Plan, bundle: &Bundle) -> f64 {
    let hop = |&link: &LinkId| {
        let link = &plan.links[link];
        let framing = 2 * link.beat_bits() as usize * (bundle.lanes.len() - 1);
        let bits: usize = (0..bundle.lanes.len()).map(|lane| bundle.word_bits(lane)).sum();
        hop_cycles(link, (bits + framing) as u32, plan.clock_mhz)
    };
    CROSSING_CYCLES - 1.0 + if bundle.route.is_empty() { 3.0 } else { bundle.route.iter().map(hop).sum() }
}

/// What the bundles for which `counts` holds would put on each direction of each link, in Gb/s, at the unsplit rate.
pub fn exact_loads(plan: &Plan, exact: &Exact, counts: impl Fn(&Bundle) -> bool) -> Vec<[f64; 2]> {
    let mut loads = vec![[0.0; 2]; plan.links.len()];
    for bundle in exact.bundles.iter().filter(|bundle| counts(bundle)) {
        for (&link, from) in
            bundle.route.iter().zip(plan.stops(exact.islands[bundle.ends[0]].fpga, &bundle.route))
        {
            let lanes = bundle.lanes.iter().enumerate();
            let bits = lanes.map(|(number, lane)| {
                lane.rate * wire_bits(bundle.word_bits(number) as u32, &plan.links[link])
            });
            loads[link.0][usize::from(plan.links[link].between[0] != from.0)] +=
                bits.sum::<f64>() * plan.clock_mhz / 1000.0;
        }
    }
    let is_queuing =
        exact.bundles.iter().any(|bundle| matches!(bundle.source, Source::Offers(1..)) && counts(bundle));
    for queue in exact.queues.iter().filter(|_| is_queuing) {
        for (_, route) in &queue.branches {
            for (&link, from) in route.iter().zip(plan.stops(FpgaId::HOST, route)) {
                loads[link.0][usize::from(plan.links[link].between[0] != from.0)] +=
                    queue.rate * wire_bits(queue.width as u32, &plan.links[link]) * plan.clock_mhz / 1000.0;
            }
        }
    }
    loads
}

/// The share of the fullest link that `loads` take.
fn fullness(plan: &Plan, loads: &[[f64; 2]]) -> f64 {
    let shares =
        plan.links.iter().zip(loads).map(|(link, loads)| loads[0].max(loads[1]) / link.capacity_gbps());
    shares.fold(0.0, f64::max)
}

struct Clocks<'a> {
    plan: &'a Plan,
    exact: &'a Exact,
    delays: Vec<f64>,
    /// When each island last stepped.
    steps: Vec<f64>,
}

impl Clocks<'_> {
    fn step(&mut self, is_awake: &impl Fn(Source) -> bool, pace: f64) {
        self.steps.iter_mut().for_each(|step| *step += pace);
        let (begins, mut arrivals) = (self.steps.clone(), vec![0.0; self.delays.len()]);
        for (id, bundle) in
            self.exact.bundles.iter().enumerate().filter(|(_, bundle)| is_awake(bundle.source))
        {
            let [from, to] = bundle.ends;
            arrivals[id] = bundle.waits_for.iter().map(|&other| arrivals[other]).fold(begins[from], f64::max)
                + self.delays[id];
            self.steps[to] = self.steps[to].max(arrivals[id]);
        }
    }

    /// Goes through `cycles` design cycles in which the same sources are awake. Returns the clock cycles of the last.
    fn run(&mut self, cycles: u64, is_awake: impl Fn(Source) -> bool) -> f64 {
        let loads = exact_loads(self.plan, self.exact, |bundle| is_awake(bundle.source));
        let (pace, mut halfway) = (fullness(self.plan, &loads).max(1.0), self.steps.clone());
        for cycle in 0..cycles.min(2 * SETTLING) {
            if cycle == SETTLING {
                halfway.clone_from(&self.steps);
            }
            self.step(&is_awake, pace);
        }
        let slopes = self.steps.iter().zip(halfway).map(|(step, halfway)| (step - halfway) / SETTLING as f64);
        let slopes: Vec<_> = slopes.collect();
        for (step, slope) in self.steps.iter_mut().zip(&slopes) {
            *step += slope * cycles.saturating_sub(2 * SETTLING) as f64;
        }
        slopes.into_iter().fold(0.0, f64::max)
    }
}

/// The design cycles of `exact` in each clock cycle. For a split into calls, `activity` says when the callees of `design` work.
pub fn exact_rate(plan: &Plan, exact: &Exact, design: &Design, activity: &Workload) -> f64 {
    let delays = exact.bundles.iter().map(|bundle| bundle_delay(plan, bundle)).collect();
    let mut clocks = Clocks { plan, exact, delays, steps: vec![0.0; exact.islands.len()] };
    if exact.method != Method::Calls {
        return 1.0 / clocks.run(2 * SETTLING, |_| true).max(1.0);
    }
    let ways = port_activity(design);
    // A host polls the unsplit design all the time. It gets to the split's registers only when the ports are awake anyway.
    let is_slave =
        |stream: usize| design.wires.iter().any(|wires| wires.ports.traffic[stream] == Traffic::Slave);
    let ports: Vec<_> = ways
        .iter()
        .zip(&activity.ports)
        .filter(|(way, _)| {
            exact.wakes_for(way) && !matches!(way.cause, Cause::Stream(stream) if is_slave(stream))
        })
        .map(|found| found.1)
        .collect();
    let exchanges = design.wires.iter().flat_map(|wires| &wires.ports.exchanges).zip(&activity.waits);
    let is_queued = |stream| exact.queues.iter().any(|queue| queue.source == stream);
    let exchanges: Vec<_> =
        exchanges.filter(|(streams, _)| is_queued(streams[0])).map(|found| found.1).collect();
    let calls: Vec<_> = exact.calls.iter().map(|call| &activity.callees[call.callee]).collect();
    let logs = || calls.iter().chain(&ports).chain(&exchanges);
    let full = logs().filter(|log| log.len() >= MOST_CHANGES - 1).filter_map(|log| log.last().copied());
    let cycles = full.fold(activity.cycles, u64::min);
    // The ports follow a cycle later.
    let marks = logs().flat_map(|log| log.iter()).flat_map(|&cycle| [cycle, cycle + 1]);
    let mut marks: Vec<_> = marks.chain([0, cycles]).filter(|&cycle| cycle <= cycles).collect();
    marks.sort_unstable();
    marks.dedup();

    let offers = |island| {
        exact.bundles.iter().find(|bundle| bundle.source == Source::Offers(island) && bundle.ends[1] == 0)
    };
    // The island whose turn it is. On the host's, the ports are awake.
    let (mut turn, mut napped) = (Some(0), 0);
    for stretch in marks.windows(2) {
        let is_high = |changes: &&Vec<u64>| changes.partition_point(|&change| change <= stretch[0]) % 2 == 1;
        let awake: Vec<_> = calls.iter().map(is_high).collect();
        let is_awake = |turn: Option<usize>| {
            let awake = &awake;
            move |source| match source {
                Source::Call(call) => awake[call],
                Source::Offers(island) => turn == Some(island),
                _ => turn == Some(0),
            }
        };
        // An AXI master's request must get to the host, and its answer back.
        let asks =
            exchanges.iter().any(|log| log.binary_search(&stretch[0]).is_ok_and(|place| place % 2 == 0));
        if let Some(bundle) = turn.and_then(offers).filter(|_| asks) {
            clocks.steps[bundle.ends[0]] += 2.0 * bundle_delay(plan, bundle) + QUEUE_CYCLES;
        } else if asks && turn == Some(0) {
            clocks.steps[0] += LOCAL_QUEUE_CYCLES;
        }
        let mut left = stretch[1] - stretch[0];
        while turn != Some(0) && napped + left >= NAP_CYCLES {
            clocks.run(NAP_CYCLES - 1 - napped, is_awake(turn));
            clocks.run(1, is_awake(Some(0)));
            (left, napped) = (left - (NAP_CYCLES - napped), 0);
        }
        napped = if turn == Some(0) { 0 } else { napped + left };
        clocks.run(left, is_awake(turn));
        let working = || exact.calls.iter().zip(&awake).filter(|(_, awake)| **awake).map(|found| found.0);
        let leads =
            working().next().is_some() && working().all(|call| call.can_lead) && !ports.iter().any(is_high);
        turn = if leads {
            working().map(|call| call.home).filter(|&home| offers(home).is_some()).min()
        } else {
            Some(0)
        };
    }
    let sweeps =
        exact.copies.iter().filter_map(|copy| activity.sweeps.get(copy.source)).max().copied().unwrap_or(0);
    let waits = sweeps as f64 * cycles as f64 / activity.cycles.max(1) as f64;
    cycles as f64 / (clocks.steps[exact.ports[1].0] + waits).max(cycles as f64).max(1.0)
}
