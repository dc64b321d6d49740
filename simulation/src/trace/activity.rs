//! What an unsplit run shows of the wires and the callees that an exact split may cut.

use kerf_timing::Workload;

use super::{Ending, Trace, Words, bit};
use crate::ports::gated::Gated;
use crate::ports::keys::{activity_key, callee_key, exchange_key, sweep_key, wire_key};
use crate::testbench::MOST_CHANGES;

/// A wire that changes less often may only have taken its first values.
const LEAST_CHANGES: u64 = 3;

/// The cycles in which a level that starts low rises, and falls, in turn.
fn edges(changes: &Words) -> Vec<u64> {
    let (mut edges, levels) = (Vec::new(), changes.iter().map(|level| bit(level, 0) == Some(true)));
    for (level, &cycle) in levels.zip(&changes.cycles) {
        if level == (edges.len() % 2 == 0) {
            edges.push(cycle);
        }
    }
    edges
}

/// `busy` is the cycle of the run's last word, if it had one. The quiet stretch after that says nothing of the traffic.
/// `prefix` stands before the keys of `gated`.
pub(crate) fn activity(gated: &Gated, prefix: &str, trace: &Trace, busy: Option<u64>) -> Workload {
    let whole = busy.unwrap_or(trace.last_cycle).max(1);
    let full = |key: String| format!("{prefix}{key}");
    let logs = |count: usize, key: fn(usize) -> String| {
        (0..count).map(|number| edges(trace.words(&full(key(number))))).collect()
    };
    let counts = gated
        .counted
        .iter()
        .filter_map(|&(wire, ..)| Some((wire, *trace.counts.get(&full(wire_key(wire)))?)));
    let callees: Vec<Vec<_>> = logs(gated.callees.len(), callee_key);
    let cut_short =
        callees.iter().filter(|log| log.len() >= MOST_CHANGES - 1).filter_map(|log| log.last().copied());
    Workload {
        cycles: cut_short.fold(whole, u64::min),
        is_partial: trace.ending != Ending::Quiet,
        changing: counts.clone().filter(|&(_, count)| count >= LEAST_CHANGES).map(|found| found.0).collect(),
        changes: counts.map(|(wire, count)| (wire, (count as f64 / whole as f64).min(1.0))).collect(),
        callees,
        ports: logs(gated.activity.len(), activity_key),
        waits: logs(gated.exchanges.len(), exchange_key),
        sweeps: (0..gated.rams.len()).map(|ram| trace.count(&full(sweep_key(ram)))).collect(),
    }
}
