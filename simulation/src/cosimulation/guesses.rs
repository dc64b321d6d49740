//! What Kerf tries when random stimulus runs away or gives nothing to compare, or when masters race in one memory.

use super::search::{Run, Search, chosen};
use crate::compare::difference;
use crate::error::Error;
use crate::ports::Purpose;
use crate::ports::buses::Memory;
use crate::ports::keys::stream_key;
use crate::simulator::Unknowns;
use crate::stimulus::Guess;
use crate::testbench::plusargs;
use crate::trace::{Ending, Trace};

/// What the scalars get, in turn, when random values give nothing to compare. A size often has to be a multiple of
/// some power of two, and a mode to be one of the first.
const FALLBACK_SCALARS: [u64; 3] = [64, 0, 1];
/// A stream that has given no more words than this to a run that runs away may have given it a length.
const FEW_WORDS: u64 = 16;
/// How often the unsplit design is stalled, each time more heavily, to see whether its masters race.
const RACE_ROUNDS: u32 = 2;

impl Search<'_> {
    /// The first run that gives something to compare or, if none does, the first of all.
    pub(super) fn guessed(&self) -> Result<Run, Error> {
        let smallest = self.smallest();
        let may_run_away =
            smallest.is_some() && self.bench.latency.is_none() && !self.bench.is_free_running();
        let mut first = self.settle(Guess::Random, may_run_away)?;
        if first.trace.has_run_away() {
            let guesses = self.few_words(&first.trace).into_iter().chain(smallest);
            if let Some(run) = self.first_useful(guesses, "seemed to set a length without end", true) {
                return Ok(run);
            }
            first = self.settle(Guess::Random, false)?;
        }
        if self.is_useful(&first) || first.trace.ending == Ending::Timeout {
            return Ok(first);
        }
        let can_guess = self.inputs.unset(self.bench).next().is_some();
        let fixed = FALLBACK_SCALARS.into_iter().filter(|_| can_guess).map(Guess::Fixed);
        let words = self.random_streams().next().map(|_| Guess::Small);
        let guesses = fixed.chain(words).chain(smallest.filter(|&guess| Some(guess) != words));
        Ok(self.first_useful(guesses, "gave nothing to compare", false).unwrap_or(first))
    }

    /// The run on the first of `guesses` that is of use, with a note of what random values did.
    fn first_useful(
        &self,
        mut guesses: impl Iterator<Item = Guess>,
        what: &str,
        is_trial: bool,
    ) -> Option<Run> {
        guesses.find_map(|guess| {
            let mut run = self.settle(guess, is_trial).ok().filter(|run| self.is_useful(run))?;
            run.notes.push(chosen(match guess {
                Guess::Fixed(value) => format!("random scalars {what}, so all were {value}"),
                Guess::SmallStreams(streams) => {
                    let small =
                        self.random_streams().filter(|&index| index < 64 && streams >> index & 1 == 1);
                    let names =
                        Vec::from_iter(small.map(|index| &*self.bench.streams[index].name)).join(", ");
                    format!("random words {what}, so those of {names} were 1 or 2")
                }
                Guess::SmallMemory => {
                    format!("random words {what}, so all were 1 or 2, and those in memory 0 to 63")
                }
                _ => format!("random words {what}, so all were 1 or 2"),
            }));
            Some(run)
        })
    }

    /// The input streams whose words Kerf draws.
    fn random_streams(&self) -> impl Iterator<Item = usize> {
        let streams = self.bench.all(Purpose::Input);
        streams
            .filter(|(_, stream)| stream.width() > 0 && !self.inputs.has_file(stream))
            .map(|(index, _)| index)
    }

    /// The guess that makes all words small that Kerf draws, if it draws any.
    fn smallest(&self) -> Option<Guess> {
        let is_drawn = |memory: &Memory| {
            memory
                .ports
                .iter()
                .any(|pins| ["word", "rdata", "readdata"].iter().any(|&role| pins.contains_key(role)))
                && !self.inputs.contents.contains_key(&memory.name)
        };
        let has_words = self.random_streams().next().is_some()
            || self.inputs.unset(self.bench).any(|setting| setting.is_data);
        if self.bench.memories.iter().any(is_drawn) {
            Some(Guess::SmallMemory)
        } else {
            has_words.then_some(Guess::Small)
        }
    }

    /// The guess that makes only those streams small of which `trace` took few words, unless that is all or none.
    fn few_words(&self, trace: &Trace) -> Option<Guess> {
        let is_sparse = |&index: &usize| {
            index < 64 && trace.offered.get(&stream_key(index)).is_some_and(|offer| offer.0 <= FEW_WORDS)
        };
        let (sparse, busy): (Vec<_>, Vec<_>) = self.random_streams().partition(is_sparse);
        (!sparse.is_empty() && !busy.is_empty())
            .then(|| Guess::SmallStreams(sparse.iter().map(|index| 1 << index).sum()))
    }

    /// Whether `run`, whose masters share one memory, is one that a memory for each would improve on. Masters with a
    /// pointer each keep to their own regions, unless the design means them to meet.
    pub(super) fn may_race(&self, run: &Run) -> Result<bool, Error> {
        let bench = self.bench;
        let masters = bench.masters().count();
        if self.inputs.shares_memory.is_some()
            || run.trace.ending == Ending::Timeout
            || self.inputs.pointers(bench).count() >= masters
        {
            return Ok(false);
        } else if !self.is_strong(run) {
            return Ok(true);
        }
        let (offer, following) = (self.offer(run.choice)?, plusargs::following(bench, &run.trace));
        for round in 1..=RACE_ROUNDS {
            let waits = [plusargs::stalling(round, None), plusargs::watching(bench, &run.trace, true)];
            let arguments = [&offer[..], &following, &waits.concat()].concat();
            let (name, probes) = ("the unsplit design, with stalls", bench.unsplit.probes.len());
            let stalled = self.harness.run(self.program, name, probes, &arguments, Unknowns::Zero)?;
            if stalled.ending != run.trace.ending || difference(bench, &run.trace, &stalled).is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
