//! The words on the cut streams, compared by their hashes.

use super::Suspicion;
use crate::ports::Bench;
use crate::ports::keys::signature_key;
use crate::trace::Trace;

pub(crate) const WORDS: &str = "its words";

/// Each cut stream whose words are hashed, with its key in both test benches.
pub(crate) fn signed(bench: &Bench) -> impl Iterator<Item = (&str, String)> {
    bench
        .split
        .probes
        .iter()
        .filter_map(|probe| Some((&*probe.channel, signature_key(probe.signature.as_ref()?.number))))
}

/// The words under `key` on which both runs are known to agree, and the count by which they do not, if there is one.
fn agreement(key: &str, expected: &Trace, found: &Trace) -> (u64, Option<u64>) {
    let ([unsplit, split], mut agreed) = ([expected, found].map(|trace| trace.words(key)), 0);
    for (hash, &count) in unsplit.iter().zip(&unsplit.cycles) {
        match split.cycles.binary_search(&count) {
            Ok(place) if split.get(place) != hash => return (agreed, Some(count)),
            Ok(_) => agreed = count,
            Err(_) => {}
        }
    }
    (agreed, None)
}

/// The cut streams that carry other words in `found` than in `expected`.
pub(crate) fn differences<'a>(bench: &'a Bench, expected: &Trace, found: &Trace) -> Vec<Suspicion<'a>> {
    let differs = |(channel, key): (&'a str, String)| {
        let (agreed, by) = agreement(&key, expected, found);
        let place = if by? == agreed + 1 {
            format!("at word {agreed}")
        } else {
            format!("in words {agreed} to {}", by? - 1)
        };
        Some(Suspicion { port: channel, aspect: WORDS, text: format!("the cut {channel} differs {place}") })
    };
    signed(bench).filter_map(differs).collect()
}

/// How many words on the cuts are the same in both runs.
pub(crate) fn words_compared(bench: &Bench, expected: &Trace, found: &Trace) -> u64 {
    signed(bench).map(|(_, key)| agreement(&key, expected, found).0).sum()
}

/// How many words the cuts had in `trace`, for each key.
pub(crate) fn counts<'a>(bench: &'a Bench, trace: &'a Trace) -> impl Iterator<Item = (String, u64)> {
    signed(bench).map(|(_, key)| {
        let count = trace.words(&key).cycles.last().copied();
        (key, count.unwrap_or(0))
    })
}
