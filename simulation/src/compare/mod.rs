//! Holds one run against another.

pub(crate) mod coverage;
pub(crate) mod cuts;
pub(crate) mod cycles;
pub(crate) mod deadlock;
pub(crate) mod evidence;
pub(crate) mod levels;
pub(crate) mod polls;

use std::collections::HashMap;

use kerf_constraints::Diagnostic;

use crate::ports::buses::Access;
use crate::ports::dut::Dut;
use crate::ports::keys::{host_key, memory_key, stream_key};
use crate::ports::outputs::{Output, outputs};
use crate::ports::{Bench, Purpose};
use crate::stimulus::host_script::{POLL, READ, WRITE};
use crate::trace::rest::ended_idle;
use crate::trace::{Ending, Trace, Words, agrees, hex};

/// At most this many channels are named in the account of a hang.
pub(crate) const MAX_NAMED: usize = 12;

/// What the runs of a split showed.
#[derive(Default)]
pub(crate) struct Comparison {
    /// How it differs or hangs, if it does.
    pub failure: Option<String>,
    /// Whether stalls change that failure, which shows that timing is its cause.
    pub is_timing: bool,
    /// Whether the unsplit design fails too when its ports stall.
    pub is_inherent: bool,
    /// Whether the run with stalls ended before it had given all.
    pub is_cut_short: bool,
    /// Whether the run at full rate did, for want of budget.
    pub is_over_budget: bool,
    pub notes: Vec<Diagnostic>,
    /// The run at full rate.
    pub full: Option<Trace>,
}

impl Comparison {
    /// From the `faults` of the runs `full` and `stalled`.
    pub fn of(bench: &Bench, faults: [Option<String>; 2], full: &Trace, stalled: &Trace) -> Self {
        let is_timing = match &faults {
            [Some(_), Some(_)] => difference(bench, full, stalled).is_some(),
            [at_full_rate, with_stalls] => at_full_rate.is_some() != with_stalls.is_some(),
        };
        Self { failure: faults.into_iter().flatten().next(), is_timing, ..Self::default() }
    }

    /// Notes that `suspicion` is no fault, because the same happens `when` something else does.
    pub fn excuse(&mut self, Suspicion { port, aspect, .. }: &Suspicion, when: &str) {
        let message = format!("{port} is not compared in {aspect}, which can differ when {when}");
        let note =
            Diagnostic::note("depends-on-timing", message, "do not count on that in the split").about(port);
        if ![FENCE, cuts::WORDS].contains(aspect) && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}

/// A difference that is a fault only if the unsplit design never shows it, however its ports stall.
pub(crate) struct Suspicion<'a> {
    pub port: &'a str,
    /// What of that port differs.
    pub aspect: &'static str,
    pub text: String,
}

const FENCE: &str = "the words that come before a done";

impl Suspicion<'_> {
    pub fn is_like(&self, other: &Self) -> bool {
        (self.port, self.aspect) == (other.port, other.aspect)
    }
}

/// The keys of all that the design gives out.
pub(crate) fn output_keys(bench: &Bench) -> Vec<String> {
    let scoreboards = bench.scoreboards().into_iter().flat_map(|scoreboard| scoreboard.keys);
    outputs(bench).map(|output| output.key).chain(scoreboards).collect()
}

/// The first way in which `found` differs from `expected`, levels aside. Words that are missing are left to [`hang`].
pub(crate) fn difference(bench: &Bench, expected: &Trace, found: &Trace) -> Option<String> {
    let came_to_rest = expected.ending == Ending::Quiet && found.ending == Ending::Quiet;
    let in_memory = || {
        bench.scoreboards().iter().find_map(|scoreboard| scoreboard.difference(expected, found, came_to_rest))
    };
    outputs(bench)
        .filter(|output| !output.is_level)
        .find_map(|Output { name, key, .. }| {
            let (unsplit, split) = (expected.words(&key), found.words(&key));
            if bench.order_free.iter().any(|free| free == name) {
                let stray = stray_word(unsplit, split, expected.ending == Ending::Quiet)?;
                return Some(format!(
                    "{name} gives 0x{} at word {stray}, more often than it does unsplit",
                    hex(split.get(stray))
                ));
            }
            match unsplit.iter().zip(split.iter()).position(|(unsplit, split)| !agrees(unsplit, split)) {
                Some(index) => Some(format!(
                    "{name} differs at word {index}: 0x{} unsplit, 0x{} split",
                    hex(unsplit.get(index)),
                    hex(split.get(index))
                )),
                None => (split.len() > unsplit.len() && expected.ending == Ending::Quiet).then(|| {
                    format!(
                        "{name} differs at word {}: nothing unsplit, 0x{} split",
                        unsplit.len(),
                        hex(split.get(unsplit.len()))
                    )
                }),
            }
        })
        .or_else(in_memory)
}

/// Whether `words` are all that their port would ever give in `trace`. An endless run has no input in its second
/// half, so a port that is silent by then has ended.
pub(crate) fn has_ended(trace: &Trace, words: &Words) -> bool {
    let is_silent = words.cycles.last().is_none_or(|&last| last <= trace.last_cycle / 2);
    trace.ending == Ending::Quiet || trace.ending != Ending::Partial && is_silent
}

/// The outputs that had ended in an endless run, `expected`, and that give more in `found`.
pub(crate) fn surplus<'a>(bench: &'a Bench, expected: &Trace, found: &Trace) -> Vec<Suspicion<'a>> {
    let mut all = Vec::new();
    for Output { name, key, .. } in outputs(bench).filter(|output| !output.is_level) {
        let (unsplit, split) = (expected.words(&key), found.words(&key));
        if split.len() > unsplit.len() && has_ended(expected, unsplit) {
            let (word, value) = (unsplit.len(), hex(split.get(unsplit.len())));
            let text = format!("{name} differs at word {word}: nothing unsplit, 0x{value} split");
            all.push(Suspicion { port: name, aspect: "the number of its words", text });
        }
    }
    all
}

/// The first word of `split` that `unsplit` has no more of, in any order. Bits that are ever unknown do not count.
/// Nor do words past the end of an unsplit run that was not `whole`.
fn stray_word(unsplit: &Words, split: &Words, is_whole: bool) -> Option<usize> {
    let mut known = vec![0xf; unsplit.iter().next().map_or(0, <[u8]>::len)];
    unsplit
        .iter()
        .for_each(|word| known.iter_mut().zip(word).for_each(|(known, digit)| *known &= !(digit >> 4)));
    let key = |word: &[u8]| {
        Vec::from_iter(word.iter().zip(&known).map(|(digit, known)| digit & (known | known << 4)))
    };
    let mut left = HashMap::<_, usize>::new();
    for word in unsplit.iter() {
        *left.entry(key(word)).or_default() += 1;
    }
    let mut words = split.iter().take(if is_whole { usize::MAX } else { unsplit.len() });
    words.position(|word| left.get_mut(&key(word)).filter(|left| **left > 0).map(|left| *left -= 1).is_none())
}

/// The outputs that had given fewer words at a done of `found` than at that done of `expected`, each with how so.
/// Where starts overlap, only the last done says what must have come before it.
pub(crate) fn early_dones<'a>(
    bench: &'a Bench,
    expected: &Trace,
    found: &Trace,
    is_serial: bool,
) -> Vec<Suspicion<'a>> {
    let Some(done) = bench.find(Purpose::Done).filter(|_| !bench.is_called) else { return Vec::new() };
    let runs = [expected, found];
    let dones = runs.map(|trace| &trace.words(&stream_key(done)).cycles);
    let streams = bench.all(Purpose::Output).map(|(index, stream)| {
        (&*stream.name, runs.map(|trace| trace.words(&stream_key(index)).cycles.clone()))
    });
    let memories = bench.scoreboards().into_iter().filter(|scoreboard| scoreboard.is_memory);
    let memories = memories.map(|scoreboard| {
        (
            scoreboard.name,
            runs.map(|trace| scoreboard.writes(trace).iter().map(|&(cycle, _)| cycle).collect()),
        )
    });
    let check = |(name, words): (&'a str, [Vec<u64>; 2])| {
        let last = dones[0].len().checked_sub(1).filter(|&last| words[0].last() <= Some(&dones[0][last]))?;
        (if is_serial { 0 } else { last }..=last).find_map(|number| {
            let before = |run: usize| dones[run].get(number).map(|done| words[run].partition_point(|cycle| cycle <= done));
            let (unsplit, split) = (before(0)?, before(1)?);
            (split < unsplit).then(|| {
                (name, format!("done {number} comes early: after {unsplit} words of {name} unsplit, and after {split} split"))
            })
        })
    };
    streams
        .chain(memories)
        .filter_map(check)
        .map(|(port, text)| Suspicion { port, aspect: FENCE, text })
        .collect()
}

/// Whether any output has fewer words in `found` than in `expected`.
pub(crate) fn is_short(bench: &Bench, expected: &Trace, found: &Trace) -> bool {
    outputs(bench).any(|output| found.words(&output.key).len() < expected.words(&output.key).len())
}

/// Whether any memory had fewer addresses written in `found` than in `expected`.
pub(crate) fn lacks_writes(bench: &Bench, expected: &Trace, found: &Trace) -> bool {
    let mut memories = bench.scoreboards().into_iter().filter(|scoreboard| scoreboard.is_memory);
    memories.any(|scoreboard| scoreboard.contents(found).len() < scoreboard.contents(expected).len())
}

/// How far the memories and the hosts had come.
fn models(bench: &Bench, expected: Option<&Trace>, found: &Trace) -> Vec<String> {
    let memories =
        bench.scoreboards().into_iter().filter(|scoreboard| scoreboard.is_memory).enumerate().filter_map(
            |(index, scoreboard)| {
                if bench.memories[index].access == Access::Agent {
                    let words = found.words(&memory_key(index)).len();
                    return Some(format!("{} gave back {words} new words", scoreboard.name));
                }
                let (reads, writes) =
                    (found.count(&(memory_key(index) + "_reads")), scoreboard.writes(found).len());
                match expected.map(|trace| scoreboard.writes(trace).len()) {
                    Some(wanted) => (writes < wanted)
                        .then(|| format!("{} got {writes} of its {wanted} writes", scoreboard.name)),
                    None => Some(format!("{} had {reads} reads and {writes} writes", scoreboard.name)),
                }
            },
        );
    let hosts = bench.slaves.iter().enumerate().filter_map(|(index, slave)| {
        let [step, address] = ["_step", "_address"].map(|what| found.count(&(host_key(index) + what)));
        let what = match step {
            WRITE => "does not answer a write to",
            READ => "does not answer a read of",
            POLL => "was still being polled at",
            _ => return None,
        };
        Some(format!("{} {what} {address:#x}", slave.name))
    });
    memories.take(MAX_NAMED).chain(hosts).collect()
}

/// What was left undone when `found` stopped, port by port, and which channels are stuck.
pub(crate) fn hang(bench: &Bench, dut: &Dut, expected: Option<&Trace>, found: &Trace) -> String {
    let mut lines = Vec::new();
    for (index, stream) in bench.streams.iter().enumerate() {
        let key = stream_key(index);
        let given = found.words(&key).len();
        let gave = if stream.is_driven() { "took" } else { "gave" };
        match (found.offered.get(&key), expected.map(|trace| trace.words(&key).len())) {
            (Some(&(count, true)), _) => {
                lines.push(format!("{} took {} words, and does not take the next", stream.name, count - 1))
            }
            (Some(&(count, false)), None) => {
                lines.push(format!("{} took all its {count} words", stream.name))
            }
            (None, None) => lines.push(format!("{} {gave} {given} words", stream.name)),
            (None, Some(wanted)) if given < wanted => {
                lines.push(format!("{} {gave} {given} of its {wanted} words", stream.name))
            }
            _ => {}
        }
    }
    lines.extend(models(bench, expected, found));
    if expected.is_some_and(|trace| ended_idle(bench, trace)) && !ended_idle(bench, found) {
        lines.push("ap_idle stays low".to_owned());
    }

    let seen: Vec<_> = dut.probes.iter().zip(&found.probes).collect();
    let mut stuck = Vec::new();
    for ends in seen.chunk_by(|a, b| a.0.channel == b.0.channel) {
        let (probe, entry, exit) = (ends[0].0, ends[0].1, ends[ends.len() - 1].1);
        let unsplit = bench.unsplit.probes.iter().position(|other| other.channel == probe.channel);
        let wanted = expected.zip(unsplit).map(|(trace, index)| trace.probes[index].words);
        let state = if exit.valid && !exit.ready {
            (0, "its receiver does not take the next".to_owned())
        } else if entry.words > exit.words {
            (0, format!("{} more went into its bridge and never came out", entry.words - exit.words))
        } else if wanted.is_none_or(|wanted| exit.words < wanted) && probe.ready.is_some() {
            (1, "its sender offers no more".to_owned())
        } else {
            continue;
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
