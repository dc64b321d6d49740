//! Holds one run against another, and says what the evidence is worth.

use std::ops::Range;

use crate::bench::{Bench, Bits, Stream, Subject};
use crate::testbench::{field_key, stream_key};
use crate::trace::{Ending, Trace, agrees, bit, hex};

/// At most this many channels are named in the account of a hang.
const MAX_NAMED: usize = 12;

/// Something that the design gives out.
pub(crate) struct Output<'a> {
    pub name: &'a str,
    pub key: String,
    pub width: usize,
    /// Its data, without the sidebands: a known `tlast` beside unknown data is no evidence.
    data: Range<usize>,
    /// Whether it has no handshake, so that only its last value is known.
    pub is_level: bool,
}

pub(crate) fn outputs(bench: &Bench) -> impl Iterator<Item = Output<'_>> {
    let streams = bench.streams.iter().enumerate().filter(|(_, stream)| !stream.is_driven());
    let streams = streams.map(|(index, stream)| Output {
        name: &stream.name,
        key: stream_key(index),
        width: stream.width(),
        data: data_bits(bench, stream),
        is_level: false,
    });
    let levels = bench.levels.iter().map(|&port| bench.whole(port));
    streams.chain(levels.map(|bits| Output {
        name: &bench.ports[bits.port].name,
        key: field_key(bits),
        width: bits.width,
        data: 0..bits.width,
        is_level: true,
    }))
}

/// Where in a word of `stream` its data port is: the one named so, or else the widest.
fn data_bits(bench: &Bench, stream: &Stream) -> Range<usize> {
    let is_named_data = |bits: &Bits| {
        let name = bench.ports[bits.port].name.to_ascii_lowercase();
        ["data", "_d0", "_d1"].iter().any(|ending| name.ends_with(ending))
    };
    let mut low = 0;
    let fields = stream.payload.iter().map(|bits| {
        low += bits.width;
        (is_named_data(bits), low - bits.width..low)
    });
    fields.max_by_key(|(is_data, bits)| (*is_data, bits.len())).map_or(0..0, |(_, bits)| bits)
}

impl Output<'_> {
    fn known_words(&self, trace: &Trace) -> u64 {
        trace
            .words(&self.key)
            .iter()
            .filter(|word| self.data.clone().any(|index| bit(word, index).is_some()))
            .count() as u64
    }

    /// Whether its data, sidebands aside, ever changes.
    fn varies(&self, trace: &Trace) -> bool {
        let words = trace.words(&self.key);
        words.iter().any(|word| self.data.clone().any(|index| bit(word, index) != bit(words.get(0), index)))
    }
}

/// The first way in which `found` differs from `expected`. Words that are missing are left to [`hang`].
pub(crate) fn difference(bench: &Bench, expected: &Trace, found: &Trace) -> Option<String> {
    let came_to_rest = expected.ending == Ending::Quiet && found.ending == Ending::Quiet;
    outputs(bench).filter(|output| came_to_rest || !output.is_level).find_map(
        |Output { name, key, is_level, .. }| {
            let (unsplit, split) = (expected.words(&key), found.words(&key));
            match unsplit.iter().zip(split.iter()).position(|(unsplit, split)| !agrees(unsplit, split)) {
                Some(index) => {
                    let place = if is_level {
                        "at the end of the run".to_owned()
                    } else {
                        format!("at word {index}")
                    };
                    Some(format!(
                        "{name} differs {place}: 0x{} unsplit, 0x{} split",
                        hex(unsplit.get(index)),
                        hex(split.get(index))
                    ))
                }
                None => (split.len() > unsplit.len() && expected.ending == Ending::Quiet).then(|| {
                    format!(
                        "{name} differs at word {}: nothing unsplit, 0x{} split",
                        unsplit.len(),
                        hex(split.get(unsplit.len()))
                    )
                }),
            }
        },
    )
}

/// Whether the design said that it was idle at the end of `trace`.
pub(crate) fn ended_idle(bench: &Bench, trace: &Trace) -> bool {
    bench.idle.is_some_and(|port| trace.words(&field_key(bench.whole(port))).iter().any(|word| word == [1]))
}

/// What was left undone when `found` stopped, port by port, and which channels are stuck.
pub(crate) fn hang(bench: &Bench, subject: &Subject, expected: Option<&Trace>, found: &Trace) -> String {
    let mut lines = Vec::new();
    for (index, stream) in bench.streams.iter().enumerate() {
        let key = stream_key(index);
        let given = found.words(&key).len();
        match (found.offered.get(&key), expected.map(|trace| trace.words(&key).len())) {
            (Some(&(count, true)), _) => {
                lines.push(format!("{} took {} words, and does not take the next", stream.name, count - 1))
            }
            (Some(&(count, false)), None) => {
                lines.push(format!("{} took all its {count} words", stream.name))
            }
            (None, None) => lines.push(format!("{} gave {given} words", stream.name)),
            (None, Some(wanted)) if given < wanted => {
                lines.push(format!("{} gave {given} of its {wanted} words", stream.name))
            }
            _ => {}
        }
    }
    if expected.is_some_and(|trace| ended_idle(bench, trace)) && !ended_idle(bench, found) {
        lines.push("ap_idle stays low".to_owned());
    }

    let seen: Vec<_> = subject.probes.iter().zip(&found.probes).collect();
    let mut stuck = Vec::new();
    for ends in seen.chunk_by(|a, b| a.0.channel == b.0.channel) {
        let (probe, entry, exit) = (ends[0].0, ends[0].1, ends[ends.len() - 1].1);
        let unsplit = bench.unsplit.probes.iter().position(|other| other.channel == probe.channel);
        let wanted = expected.zip(unsplit).map(|(trace, index)| trace.probes[index].words);
        let state = match () {
            () if exit.valid && !exit.ready => (0, "its receiver does not take the next".to_owned()),
            () if entry.words > exit.words => {
                (0, format!("{} more went into its bridge and never came out", entry.words - exit.words))
            }
            () if wanted.is_none_or(|wanted| exit.words < wanted) && probe.ready.is_some() => {
                (1, "its sender offers no more".to_owned())
            }
            () => continue,
        };
        stuck.push((
            state.0,
            format!("channel {} is stuck after {} words: {}", probe.channel, exit.words, state.1),
        ));
    }
    stuck.sort_by_key(|(rank, _)| *rank);
    let unnamed = stuck.len().saturating_sub(MAX_NAMED);
    lines.extend(stuck.into_iter().take(MAX_NAMED).map(|(_, line)| line));
    lines.extend((unnamed > 0).then(|| format!("and {unnamed} more channels")));
    lines.iter().map(|line| format!("\n  {line}")).collect()
}

/// How many words of `trace` have a known bit. Levels count only in a design that has no other outputs.
pub(crate) fn known_words(bench: &Bench, trace: &Trace) -> u64 {
    let only_levels = outputs(bench).all(|output| output.is_level || output.width == 0);
    let counted = outputs(bench).filter(|output| output.is_level == only_levels);
    counted.map(|output| output.known_words(trace)).sum()
}

/// What makes agreement with `trace` weaker evidence than it looks.
pub(crate) fn weaknesses(bench: &Bench, trace: &Trace) -> Vec<String> {
    let mut found = Vec::new();
    if !outputs(bench).any(|output| output.varies(trace)) {
        found.push(
            "the output never changes, so it is weak evidence; name real stimulus in kerf.yaml".to_owned(),
        );
    }
    let is_blank = |output: &Output| output.width > 0 && output.known_words(trace) == 0;
    let blank: Vec<_> =
        outputs(bench).filter(|output| !output.is_level).filter(is_blank).map(|output| output.name).collect();
    if !blank.is_empty() {
        found.push(format!("not checked, because they gave no known word: {}", blank.join(", ")));
    }
    let levels: Vec<_> = outputs(bench).filter(|output| output.is_level).map(|output| output.name).collect();
    if !levels.is_empty() {
        let more = if levels.len() > MAX_NAMED { ", and more" } else { "" };
        let when = if trace.ending == Ending::Quiet {
            "compared only at the end of the run"
        } else {
            "not compared"
        };
        found.push(format!(
            "outputs without a handshake were {when}: {}{more}",
            levels[..levels.len().min(MAX_NAMED)].join(", ")
        ));
    }
    if trace.ending == Ending::Endless {
        found.push("the design's output never ends, so only its first words were compared".to_owned());
    }
    found
}
