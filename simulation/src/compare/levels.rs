//! Outputs without a handshake, such as an interrupt or a busy flag, compared as the values that they take in turn.

use super::{Suspicion, has_ended};
use crate::ports::Bench;
use crate::ports::keys::{changes_key, field_key};
use crate::testbench::MOST_CHANGES;
use crate::trace::{Ending, Trace, Words, agrees, hex};

/// Each level that takes other values in `found` than in `expected`, and each that ends on another.
pub(crate) fn differences<'a>(bench: &'a Bench, expected: &Trace, found: &Trace) -> Vec<Suspicion<'a>> {
    compare(bench, expected, found, false)
}

fn compare<'a>(bench: &'a Bench, expected: &Trace, found: &Trace, may_go_on: bool) -> Vec<Suspicion<'a>> {
    let is_at_rest = expected.ending == Ending::Quiet && found.ending == Ending::Quiet;
    let mut all = Vec::new();
    for &port in &bench.levels {
        let (name, bits) = (&*bench.ports[port].name, bench.whole(port));
        let [unsplit, split] = [expected, found].map(|trace| trace.words(&changes_key(bits)));
        let is_all = unsplit.len() < MOST_CHANGES && has_ended(expected, unsplit);
        let common = unsplit.iter().zip(split.iter()).take_while(|(a, b)| agrees(a, b)).count();
        if may_go_on && common == unsplit.len() && common < split.len() {
            continue;
        }
        let is_same = common == unsplit.len().min(split.len())
            && (split.len() <= unsplit.len() || !is_all)
            && (split.len() >= unsplit.len() || !is_at_rest);
        if !is_same && pulses(unsplit) != pulses(split) && !bench.order_free.iter().any(|free| free == name) {
            let [unsplit, split] = [unsplit, split].map(|values| match common < values.len() {
                true => format!("0x{}", hex(values.get(common))),
                false => "no change".to_owned(),
            });
            let text = format!("{name} differs at change {common}: {unsplit} unsplit, {split} split");
            all.push(Suspicion { port: name, aspect: "its changes", text });
        }
        let [unsplit, split] = [expected, found].map(|trace| trace.words(&field_key(bits)).iter().next());
        if let Some((unsplit, split)) = unsplit.zip(split).filter(|(a, b)| is_at_rest && !agrees(a, b)) {
            let (unsplit, split) = (hex(unsplit), hex(split));
            let text = format!("{name} differs at the end of the run: 0x{unsplit} unsplit, 0x{split} split");
            all.push(Suspicion { port: name, aspect: "its last value", text });
        }
    }
    all
}

/// Whether `split` ends with a block further on than in `unsplit`, where a receiver that had stopped held it up.
fn has_run_ahead(bench: &Bench, unsplit: &Trace, split: &Trace) -> bool {
    let is_input =
        |channel: &str| bench.streams.iter().any(|stream| stream.is_driven() && stream.name == channel);
    let seen = bench.unsplit.probes.iter().zip(&unsplit.probes);
    let mut held = seen.filter(|(probe, seen)| seen.valid && !seen.ready && !is_input(&probe.channel));
    held.any(|(held, before)| {
        let mut bridges = bench.split.probes.iter().zip(&split.probes);
        bridges.any(|(probe, after)| probe.channel == held.channel && after.words > before.words)
    })
}

/// The same as [`differences`] for a run of the split. Its bridges take words that the unsplit design leaves with
/// their senders, and a level may then go on from where it stopped.
pub(crate) fn split_differences<'a>(bench: &'a Bench, unsplit: &Trace, split: &Trace) -> Vec<Suspicion<'a>> {
    compare(bench, unsplit, split, has_run_ahead(bench, unsplit, split))
}

/// A level as a strobe: its first value, and each other with the cycles that it lasts in all before the next.
/// Pulses that come back to back make fewer changes than those with gaps, and are the same pulses.
fn pulses(changes: &Words) -> Vec<(&[u8], u64)> {
    let mut pulses: Vec<(&[u8], u64)> = Vec::new();
    for (index, value) in changes.iter().enumerate() {
        let cycles = changes.cycles.get(index + 1).map_or(u64::MAX, |next| next - changes.cycles[index]);
        match pulses.last_mut() {
            None => pulses.push((value, 0)),
            Some(_) if value == changes.get(0) => {}
            Some(last) if last.0 == value => last.1 = last.1.saturating_add(cycles),
            Some(_) => pulses.push((value, cycles)),
        }
    }
    pulses
}

/// Whether the level `name` never changes in `trace`, as an error flag does not.
pub(crate) fn is_constant(bench: &Bench, trace: &Trace, name: &str) -> bool {
    let mut ports = bench.levels.iter().filter(|&&port| bench.ports[port].name == name);
    ports.any(|&port| trace.words(&changes_key(bench.whole(port))).len() <= 1)
}
