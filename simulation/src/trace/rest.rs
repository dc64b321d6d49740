//! How a design came to rest at the end of a run.

use super::Trace;
use crate::ports::Bench;
use crate::ports::keys::{changes_key, field_key};

/// Whether the design said that it was idle at the end of `trace`.
pub(crate) fn ended_idle(bench: &Bench, trace: &Trace) -> bool {
    bench.idle.is_some_and(|port| trace.words(&field_key(bench.whole(port))).iter().any(|word| word == [1]))
}

/// For how many cycles after the last word of `trace` some level still changes.
pub(crate) fn lingering(bench: &Bench, trace: &Trace) -> u64 {
    let changes = bench.levels.iter().map(|&port| trace.words(&changes_key(bench.whole(port))));
    let last_change = changes.filter_map(|changes| changes.cycles.last()).max().unwrap_or(&0);
    let last_word = trace.probes.iter().map(|seen| seen.last).max().unwrap_or(0);
    last_change.saturating_sub(last_word)
}
