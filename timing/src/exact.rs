//! The rate of a split that gates clocks: its design cycles in each clock cycle.
//!
//! A bundle leaves once its island has begun the design cycle and has the bundles that it waits for. An island steps once
//! all its bundles have come. That is worked out cycle by cycle, and carried forward over stretches in which nothing changes.

use std::collections::HashMap;

use kerf_bridges::exact::{Bundle, CROSSING_CYCLES, Exact, NAP_CYCLES, Source};
use kerf_bridges::network::{hop_cycles, wire_bits};
use kerf_bridges::{FpgaId, LinkId, Plan};
use kerf_constraints::Method;
use kerf_netlist::{Callee, WireId};

/// A steady pace shows within this many design cycles.
const SETTLING: u64 = 16;

/// What a run of the unsplit design showed.
#[derive(Clone, Debug, Default)]
pub struct Workload {
    pub cycles: u64,
    /// The share of the cycles in which each of the wider wires changed.
    pub changes: HashMap<WireId, f64>,
    /// For each of the design's callees, the cycles from which it was awake, and from which it was not, in turn.
    pub callees: Vec<Vec<u64>>,
    /// The same for activity at the ports.
    pub ports: Vec<u64>,
}

impl Workload {
    /// How often `callee` woke, and for how many cycles in all.
    pub fn calls_of(&self, callee: usize) -> (u64, u64) {
        let calls = self.callees[callee].chunks(2);
        (
            calls.len() as u64,
            calls.map(|call| call.get(1).unwrap_or(&self.cycles).saturating_sub(call[0])).sum(),
        )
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

/// The design cycles of `exact` in each clock cycle. For a split into calls, `activity` says when the `callees` work.
pub fn exact_rate(plan: &Plan, exact: &Exact, callees: &[Callee], activity: &Workload) -> f64 {
    let delays = exact.bundles.iter().map(|bundle| bundle_delay(plan, bundle)).collect();
    let mut clocks = Clocks { plan, exact, delays, steps: vec![0.0; exact.islands.len()] };
    if exact.method != Method::Calls {
        return 1.0 / clocks.run(2 * SETTLING, |_| true).max(1.0);
    }
    let changes =
        exact.calls.iter().map(|call| &activity.callees[call.callee]).chain([&activity.ports]).flatten();
    // The ports follow a cycle later.
    let mut marks: Vec<_> =
        changes.flat_map(|&cycle| [cycle, cycle + 1]).chain([0, activity.cycles]).collect();
    marks.retain(|&cycle| cycle <= activity.cycles);
    marks.sort_unstable();
    marks.dedup();
    let is_high = |changes: &[u64], cycle: u64| changes.partition_point(|&change| change <= cycle) % 2 == 1;
    let mut ports_are_awake = true;
    for stretch in marks.windows(2) {
        let awake: Vec<_> =
            exact.calls.iter().map(|call| is_high(&activity.callees[call.callee], stretch[0])).collect();
        let is_awake = |ports: bool| {
            let awake = &awake;
            move |source| if let Source::Call(call) = source { awake[call] } else { ports }
        };
        let mut left = stretch[1] - stretch[0];
        while !ports_are_awake && left > NAP_CYCLES {
            clocks.run(NAP_CYCLES - 1, is_awake(false));
            clocks.run(1, is_awake(true));
            left -= NAP_CYCLES;
        }
        clocks.run(left, is_awake(ports_are_awake));
        let mut working =
            exact.calls.iter().zip(&awake).filter(|(_, awake)| **awake).map(|found| found.0).peekable();
        let leads = working.peek().is_some()
            && working.all(|call| {
                exact.islands[call.home].fpga != FpgaId::HOST && !callees[call.callee].uses_ports
            });
        ports_are_awake = !leads || is_high(&activity.ports, stretch[0]);
    }
    activity.cycles as f64 / clocks.steps[exact.ports[1].0].max(activity.cycles as f64).max(1.0)
}
