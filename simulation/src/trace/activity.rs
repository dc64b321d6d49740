//! What an unsplit run shows of the wires and the callees that an exact split may cut.

use kerf_timing::Workload;

use super::{Trace, Words, bit};
use crate::ports::gated::Gated;
use crate::ports::keys::{activity_key, callee_key, exchange_key, sweep_key, wire_key};
use crate::testbench::MOST_CHANGES;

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
pub(crate) fn activity(gated: &Gated, trace: &Trace, busy: Option<u64>) -> Workload {
    let whole = busy.unwrap_or(trace.last_cycle).max(1);
    let logs = |count: usize, key: fn(usize) -> String| {
        (0..count).map(|number| edges(trace.words(&key(number)))).collect()
    };
    let counts =
        gated.counted.iter().filter_map(|&(wire, ..)| Some((wire, *trace.counts.get(&wire_key(wire))?)));
    let callees: Vec<Vec<_>> = logs(gated.callees.len(), callee_key);
    let cut_short =
        callees.iter().filter(|log| log.len() >= MOST_CHANGES - 1).filter_map(|log| log.last().copied());
    Workload {
        cycles: cut_short.fold(whole, u64::min),
        changes: counts.map(|(wire, count)| (wire, (count as f64 / whole as f64).min(1.0))).collect(),
        callees,
        ports: logs(gated.activity.len(), activity_key),
        exchanges: logs(gated.exchanges.len(), exchange_key),
        sweeps: (0..gated.rams.len()).map(|ram| trace.count(&sweep_key(ram))).collect(),
    }
}
