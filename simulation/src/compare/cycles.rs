//! Holds the outputs of a gated split against those of a recorded run, design cycle for design cycle.

use std::ops::Range;

use crate::ports::keys::cycles_key;
use crate::ports::{Bench, Port, Side};
use crate::trace::{Trace, UNKNOWN, Words, agrees, bit, hex};

/// The design's outputs, each with its index and its changes in `trace`.
fn outputs<'a>(bench: &'a Bench, trace: &'a Trace) -> impl Iterator<Item = (usize, &'a Port, &'a Words)> {
    let outputs = bench.ports.iter().enumerate().filter(|(_, port)| port.side == Side::Output);
    outputs.map(|(index, port)| (index, port, trace.words(&cycles_key(index))))
}

/// The first of the design `cycles` in which an output of `found` is not as in `expected`, in words.
pub(crate) fn difference(
    bench: &Bench,
    expected: &Trace,
    found: &Trace,
    cycles: &Range<u64>,
) -> Option<String> {
    // Outputs that lag say idle only once they have caught up with the last start.
    let late = bench.idle.filter(|_| bench.replayed().is_some_and(|gated| gated.has_lagging_outputs));
    let differences = outputs(bench, expected).filter_map(|(index, port, unsplit)| {
        let split = found.words(&cycles_key(index));
        let is_same = |cycle| match unsplit.at(cycle).zip(split.at(cycle)) {
            Some((unsplit, split)) => {
                agrees(unsplit, split) || late == Some(index) && bit(split, 0) == Some(false)
            }
            None => false,
        };
        let changes = unsplit.cycles.iter().chain(&split.cycles).copied().chain([cycles.start]);
        let cycle = changes.filter(|&cycle| cycles.contains(&cycle) && !is_same(cycle)).min()?;
        let [unsplit, split] = [unsplit, split]
            .map(|values| values.at(cycle).map_or("nothing".to_owned(), |value| format!("0x{}", hex(value))));
        Some((
            cycle,
            format!(
                "{} differs in design cycle {}: {unsplit} unsplit, {split} split",
                port.name,
                cycle - cycles.start
            ),
        ))
    });
    differences.min_by_key(|found| found.0).map(|found| found.1)
}

/// The values that the outputs of a recorded run take in some of its design cycles.
pub(crate) struct Values {
    /// How many there are with a known bit.
    pub known: u64,
    /// The share of their bits that is unknown.
    pub masked_share: f64,
    /// Whether an output of several bits, or in a design without one any output, changes more than once.
    pub vary: bool,
}

pub(crate) fn values(bench: &Bench, trace: &Trace, cycles: &Range<u64>) -> Values {
    let has_data = outputs(bench, trace).any(|(_, port, _)| port.width > 1);
    let (mut known, mut unknown, mut bits, mut vary) = (0, 0, 0, false);
    for (_, port, changes) in outputs(bench, trace) {
        let later = changes
            .iter()
            .zip(&changes.cycles)
            .filter(|&(_, &cycle)| cycle > cycles.start && cycle < cycles.end);
        let mut own = 0;
        for value in changes.at(cycles.start).into_iter().chain(later.map(|found| found.0)) {
            let masked = value.iter().map(|digit| (digit & UNKNOWN).count_ones() as usize).sum::<usize>();
            (unknown, bits, own) =
                (unknown + masked, bits + port.width, own + u64::from(masked < port.width));
        }
        known += own;
        vary |= own > 2 && (port.width > 1 || !has_data);
    }
    Values { known, masked_share: unknown as f64 / bits.max(1) as f64, vary }
}
