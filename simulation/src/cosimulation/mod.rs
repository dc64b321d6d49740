//! The runs of a comparison, in order: the unsplit design, then the split at full rate and under stalls.

pub(crate) mod budget;
pub(crate) mod driven;
mod guesses;
pub(crate) mod reference;
pub(crate) mod replayed;
mod search;
pub(crate) mod triage;
pub(crate) mod watched;

use std::collections::HashMap;
use std::path::Path;

use kerf_constraints::Diagnostic;
use kerf_timing::Timing;

use crate::compare::coverage::{covered_cycles, first_part, listed, nothing_compared, out_of_budget};
use crate::compare::evidence::{carries_work, is_echo, known_words, masked_share};
use crate::compare::{Comparison, cuts};
use crate::error::Error;
use crate::ports::Bench;
use crate::simulator::Simulator;
use crate::simulator::faults::Faults;
use crate::simulator::harness::{Harness, Progress};
use crate::stimulus::Inputs;
use crate::stimulus::user_bench::UserBench;
use crate::trace::links::LinkCounts;
use crate::trace::{Ending, Trace};
use driven::Driven;
use reference::Reference;
use replayed::Replayed;
use triage::bridge_tap;
use watched::Watched;

/// The split runs take about as long as this many of the unsplit design: one is stalled, and both have more clocks.
const SPLIT_EFFORT: u64 = 6;

/// One design, one simulator and one stimulus.
pub struct Cosimulation<'a> {
    pub(crate) harness: Harness<'a>,
    seed: u64,
    pub(crate) inputs: Inputs,
    faults: Faults,
}

/// How the split compares.
#[derive(Debug)]
pub struct Verdict {
    /// How it differs or hangs, if it does.
    pub failure: Option<String>,
    /// Whether the unsplit design fails too when its ports stall, so that no other cut would help.
    pub is_inherent: bool,
    /// Whether stalls change the failure, which shows that timing is its cause.
    pub is_timing: bool,
    /// Whether all the stimulus was run to its end, in every run.
    pub is_complete: bool,
    /// Why agreement is weak evidence, if it is.
    pub weakness: Option<String>,
    /// The share of the output bits that were unknown, and so not compared.
    pub masked_share: f64,
    /// The words that left each channel's bridge at full rate, by the channel's name.
    pub bridged_words: HashMap<String, u64>,
    /// What the split runs leave open.
    pub notes: Vec<Diagnostic>,
    /// The known words of the unsplit run. Each was compared with both split runs.
    pub words_compared: u64,
    /// The words on the cut streams that are the same in the unsplit run and in the split's at full rate.
    pub cut_words_compared: u64,
    /// If the budget ended the comparison: the cycles of the unsplit run that it covers.
    pub partial_cycles: Option<u64>,
    /// For an exact split: the design cycles that were compared and, if it was replayed, how many passed in a clock cycle.
    pub design_cycles: Option<u64>,
    pub rate: Option<f64>,
    /// At full rate.
    pub timing: Timing,
    /// What the bridges counted in that run, if the links had faults.
    pub counts: LinkCounts,
}

impl<'a> Cosimulation<'a> {
    /// Reads sources from the output folder `root`, and writes below `results`, which may be the same.
    pub fn new(
        simulator: Simulator,
        seed: u64,
        inputs: Inputs,
        root: &'a Path,
        results: &Path,
        progress: Progress<'a>,
    ) -> Result<Self, Error> {
        let harness = Harness::new(simulator, root, results, progress)?;
        Ok(Self { harness, seed, inputs, faults: Faults::default() })
    }

    /// The same with `faults` on every link.
    #[must_use]
    pub fn with_faults(mut self, faults: Faults) -> Self {
        self.harness.macros = faults.macros(self.seed);
        Self { faults, ..self }
    }

    /// The same, and if `is_wanted` each split run writes its cut channels to a VCD file in `sim/`.
    #[must_use]
    pub fn with_waves(mut self, is_wanted: bool) -> Self {
        self.harness.recorder = is_wanted.then(Default::default);
        self
    }

    /// The same simulator and stimulus for the sources in another folder, `root`, which also gets the results.
    pub fn elsewhere<'b>(&'b self, root: &'b Path) -> Result<Cosimulation<'b>, Error> {
        let Harness { simulator, progress, .. } = self.harness;
        Cosimulation::new(simulator, self.seed, self.inputs.clone(), root, root, progress)
    }

    /// Runs the unsplit design.
    pub fn reference(&self, bench: &Bench) -> Result<Reference, Error> {
        let reference = match self.watched(bench)? {
            Some(watched) => watched.reference(&self.inputs, self.seed),
            None => Reference::find(&self.harness, bench, &self.inputs, self.seed),
        }?;
        self.keep_values(bench, "unsplit", &reference.trace)?;
        Ok(reference)
    }

    /// Writes the outputs of the `run` that gave `trace` in the form of the user's data.
    fn keep_values(&self, bench: &Bench, run: &str, trace: &Trace) -> Result<(), Error> {
        let files = crate::results::files(bench, &self.inputs, trace)?;
        files.iter().try_for_each(|(name, bytes)| self.harness.write(&format!("{run}/{name}"), bytes))
    }

    pub(crate) fn watched<'b>(&'b self, bench: &'b Bench) -> Result<Option<Watched<'b>>, Error> {
        let own = self.inputs.testbench.as_deref().map(|path| UserBench::read(path, bench)).transpose()?;
        Ok(own.map(|own| Watched { harness: &self.harness, bench, own }))
    }

    /// Runs the split twice, and holds each run against `reference`.
    pub fn compare(&self, bench: &Bench, reference: &Reference) -> Result<Verdict, Error> {
        let link_cycles = self.faults.longest_wait(bench.link_cycles, bench.clock_mhz);
        let (mut bench, expected) = (Bench { link_cycles, ..bench.clone() }, &reference.trace);
        if let Some(gated) = bench.replayed() {
            let (harness, inputs, watched) = (&self.harness, &self.inputs, self.watched(&bench)?);
            return Replayed { harness, bench: &bench, gated, reference, inputs, watched }.compare();
        }
        let repeats_input = is_echo(&bench, expected);
        if repeats_input && !bench.is_gated() {
            bench.split.taps = bench.split.probes.iter().map(bridge_tap).collect();
        }
        let bench = &bench;
        let words_compared = known_words(bench, expected);
        let has_cut_words =
            expected.ending == Ending::Partial && cuts::counts(bench, expected).any(|found| found.1 > 0);
        if words_compared == 0 && !has_cut_words {
            return Err(nothing_compared(bench, &self.inputs, expected, reference.drawn.as_deref()));
        }
        let watched = self.watched(bench)?;
        let own = watched.as_ref().map(|watched| &watched.own);
        let program = self.harness.compile(
            bench,
            own,
            Some(&reference.program),
            Some(SPLIT_EFFORT * bench.pace * expected.last_cycle),
        )?;
        let Comparison { failure, is_timing, is_inherent, is_cut_short, is_over_budget, mut notes, full } =
            match watched {
                Some(watched) => watched.compare(&program, reference)?,
                None => Driven { harness: &self.harness, bench, reference }.compare(&program)?,
            };
        notes.extend(declared(bench));
        full.iter().try_for_each(|full| self.keep_values(bench, "split", full))?;
        let reached = full.as_ref().filter(|_| is_over_budget);
        let words_compared =
            reached.map_or(words_compared, |full| known_words(bench, full).min(words_compared));
        let cut_words_compared = full.as_ref().map_or(0, |full| cuts::words_compared(bench, expected, full));
        if failure.is_none() && words_compared + cut_words_compared == 0 {
            return Err(out_of_budget(reached.unwrap_or(expected)));
        }
        let partial_cycles = match reached {
            Some(full) => Some(covered_cycles(bench, expected, full)),
            None => (expected.ending == Ending::Partial).then_some(expected.last_cycle),
        };
        notes.extend(partial_cycles.map(first_part));
        let is_echo = repeats_input && !full.as_ref().is_some_and(|full| carries_work(bench, expected, full));
        Ok(Verdict {
            is_complete: reference.is_complete && !is_cut_short && failure.is_none(),
            failure,
            is_inherent,
            is_timing,
            cut_words_compared,
            partial_cycles,
            weakness: (words_compared == 0)
                .then(|| "no output word came in the cycles that were compared".to_owned())
                .or(reference.weakness.clone())
                .or(is_echo.then(|| "the output only repeats the input".to_owned())),
            design_cycles: bench.gated.as_ref().map(|_| partial_cycles.unwrap_or(expected.last_cycle)),
            rate: None,
            masked_share: masked_share(bench, expected),
            bridged_words: full.as_ref().map(|full| bench.split.bridged_words(full)).unwrap_or_default(),
            notes,
            words_compared,
            timing: full
                .as_ref()
                .map(|full| crate::trace::speed::measure(bench, full, expected))
                .unwrap_or_default(),
            counts: full.as_ref().map(|full| full.links.counts).unwrap_or_default(),
        })
    }
}

/// What was left unchecked on the user's word.
fn declared(bench: &Bench) -> impl Iterator<Item = Diagnostic> {
    let unordered = listed(bench.order_free.iter().map(String::as_str)).map(|names| {
        let message = format!("the words of {names} were compared in any order, as kerf.yaml says");
        Diagnostic::note("order-free", message, "take them out of `order_free:` to compare their order")
            .about(names)
    });
    let unstalled = listed(bench.split.unstalled.iter().map(String::as_str)).map(|names| {
        let message = format!("the bridges of {names} were not stalled, because kerf.yaml calls them safe");
        Diagnostic::note("not-stalled", message, "take them out of `safe:` to stall them").about(names)
    });
    unordered.into_iter().chain(unstalled)
}
