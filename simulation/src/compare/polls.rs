//! What follows from a host that polls. How often it reads, and what it sees meanwhile, is timing and no fault.

use std::collections::{BTreeMap, BTreeSet};

use crate::ports::Bench;
use crate::ports::keys::{reads_key, tap_key};
use crate::trace::Trace;
use crate::trace::scoreboard::ADDRESS_DIGITS;

/// The registers that a test bench polls: the key of their slave's log, and their address there.
pub(crate) struct Polled(BTreeSet<(String, Vec<u8>)>);

impl Polled {
    /// Those that are read more often in one of the `split` runs than in `unsplit`, or less often in the first.
    pub fn find(bench: &Bench, unsplit: &Trace, split: [Option<&Trace>; 2]) -> Self {
        let mut polled = BTreeSet::new();
        for key in bench
            .scoreboards()
            .into_iter()
            .filter(|scoreboard| !scoreboard.is_memory)
            .flat_map(|scoreboard| scoreboard.keys)
        {
            let reads = |trace: &Trace| {
                let mut counts = BTreeMap::<_, usize>::new();
                for read in trace.words(&key).iter() {
                    *counts.entry(read[..ADDRESS_DIGITS].to_vec()).or_default() += 1;
                }
                counts
            };
            let [full, stalled] = split.map(|trace| trace.map(reads).unwrap_or_default());
            for (address, count) in reads(unsplit) {
                if full.get(&address).is_some_and(|&found| found != count)
                    || stalled.get(&address) > Some(&count)
                {
                    polled.insert((key.clone(), address));
                }
            }
        }
        Self(polled)
    }

    /// `trace` with only the last read of each, or with none if the run may have ended in the middle of a poll.
    pub fn leave_out(&self, mut trace: Trace, keeps_last: bool) -> Trace {
        for (key, address) in &self.0 {
            let Some(reads) = trace.outputs.get_mut(key) else { continue };
            let last = (0..reads.len()).rfind(|&index| keeps_last && reads.get(index).starts_with(address));
            reads.retain(|index, read| !read.starts_with(address) || Some(index) == last);
        }
        trace
    }
}

/// Whether the tap number `tap` lies on the way of a host's reads: in both `runs` it has a word for each of them.
pub(crate) fn carries_reads(bench: &Bench, tap: usize, runs: [&Trace; 2]) -> bool {
    (0..bench.slaves.len()).any(|slave| {
        runs.iter().all(|trace| {
            let reads = trace.words(&reads_key(slave)).len();
            reads > 0 && trace.words(&tap_key(tap)).len().abs_diff(reads) <= 1
        })
    })
}
