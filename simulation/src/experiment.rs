//! The runs of a comparison, in order: the unsplit design, then the split at full rate and under stalls.

use std::collections::HashMap;
use std::path::Path;

use crate::arguments::{self, DEFAULT_STARTS};
use crate::bench::Bench;
use crate::compare::{difference, hang, known_words, outputs, weaknesses};
use crate::error::Error;
use crate::harness::{Harness, Progress};
use crate::simulator::{Program, Simulator};
use crate::stimulus::Inputs;
use crate::testbench::field_key;
use crate::timing::Timing;
use crate::trace::{Ending, Trace};

/// One design, one simulator and one stimulus.
pub struct Experiment<'a> {
    harness: Harness<'a>,
    seed: u64,
    inputs: Inputs,
}

/// The unsplit run at full rate, which all others are held against.
pub struct Reference {
    program: Program,
    trace: Trace,
    /// What gives a later run the same words.
    arguments: Vec<String>,
    /// How fast it was.
    pub timing: Timing,
    /// The words a cycle on each channel that could be watched, by name.
    pub rates: HashMap<String, f64>,
    /// What weakens it as evidence.
    pub warnings: Vec<String>,
}

/// How the split compares.
#[derive(Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// How it differs or hangs, if it does.
    pub failure: Option<String>,
    /// The known words of the unsplit run. Each was compared with both split runs.
    pub words_compared: u64,
    /// At full rate.
    pub timing: Timing,
}

impl<'a> Experiment<'a> {
    /// Reads sources from the output folder `root`, and writes below `results`, which may be the same.
    pub fn new(
        simulator: Simulator,
        seed: u64,
        inputs: Inputs,
        root: &'a Path,
        results: &Path,
        progress: Progress<'a>,
    ) -> Result<Self, Error> {
        Ok(Self { harness: Harness::new(simulator, root, results, progress)?, seed, inputs })
    }

    /// Runs the unsplit design.
    pub fn reference(&self, bench: &Bench) -> Result<Reference, Error> {
        let program = self.harness.compile(bench, None)?;
        let mut starts = self.inputs.starts.unwrap_or(DEFAULT_STARTS);
        let offer = |starts| -> Result<_, Error> {
            let files = self.harness.stimulus(self.inputs.files(bench, self.seed, starts))?;
            let seed = format!("+seed={}", (self.seed ^ self.seed >> 32) as u32);
            Ok([files, arguments::limits(&self.inputs, bench, starts), vec![seed]].concat())
        };
        let run = |starts| {
            let arguments = [offer(starts)?, arguments::leading(&self.inputs, bench)].concat();
            let run = |high| {
                self.harness.run(&program, "the unsplit design", bench.unsplit.probes.len(), &arguments, high)
            };
            let (low, high) = rayon::join(|| run(false), || program.is_two_state().then(|| run(true).ok()));
            low.map(|low| (low, high))
        };
        let (mut trace, mut other) = run(starts)?;
        if let Some(better) = arguments::better_starts(&self.inputs, bench, &trace) {
            // A design may manage a few starts and not many, and the few are still worth comparing.
            let again = run(better)?;
            if again.0.ending == Ending::Quiet {
                (starts, (trace, other)) = (better, again);
            }
        }
        self.check_ending(bench, &trace)?;

        let mut warnings = Vec::new();
        let is_in_step = |other: &Trace| {
            outputs(bench).all(|output| trace.words(&output.key).len() == other.words(&output.key).len())
        };
        match other.map(|other| other.filter(is_in_step)) {
            Some(Some(other)) => {
                trace.outputs.iter_mut().for_each(|(key, words)| words.mark_unknowns(other.words(key)))
            }
            Some(None) => warnings
                .push("the design depends on registers that start as x; they were taken as 0".to_owned()),
            None => {}
        }
        self.harness.keep(bench, "unsplit", &trace)?;
        warnings.extend(weaknesses(bench, &trace));
        let busy = trace
            .probes
            .iter()
            .filter(|seen| seen.words > 0)
            .map(|seen| seen.last - seen.first + 1)
            .max()
            .unwrap_or(1);
        let rates = bench
            .unsplit
            .probes
            .iter()
            .zip(&trace.probes)
            .map(|(probe, seen)| (probe.channel.clone(), seen.words as f64 / busy as f64));
        let timing = Timing::measure(bench, &trace, &trace);
        let arguments = [offer(starts)?, arguments::following(bench, &trace)].concat();
        Ok(Reference { rates: rates.collect(), timing, warnings, arguments, program, trace })
    }

    /// Runs the split twice, and holds each run against `reference`.
    pub fn compare(&self, bench: &Bench, reference: &Reference) -> Result<Verdict, Error> {
        let expected = &reference.trace;
        let words_compared = known_words(bench, expected);
        if words_compared == 0 {
            let gave = if outputs(bench)
                .any(|output| output.width > 0 && !output.is_level && expected.words(&output.key).len() > 0)
            {
                "only x"
            } else {
                "no output word"
            };
            let help = "give it stimulus that makes it work, with `stimulus:` in kerf.yaml";
            return Err(Error::run(
                format!("nothing was compared: the unsplit design gave {gave}{}", self.assumptions(bench)),
                help,
            ));
        }
        let program = self.harness.compile(bench, Some(&reference.program))?;
        let follow = |program, name, probes, stalled| {
            let arguments =
                [reference.arguments.clone(), arguments::watching(bench, expected, stalled)].concat();
            self.harness.run(program, name, probes, &arguments, false)
        };
        let probes = bench.split.probes.len();
        let (full, stalled) = rayon::join(
            || follow(&program, "the split", probes, false),
            || follow(&program, "the split, with stalls", probes, true),
        );
        let (full, stalled) = (full?, stalled?);
        self.harness.keep(bench, "split", &full)?;
        self.harness.keep(bench, "split_stalled", &stalled)?;

        let judge = |trace: &Trace, how: &str| {
            let stopped = match trace.ending {
                Ending::Quiet | Ending::Endless => None,
                Ending::Down => Some("the links never come up".to_owned()),
                _ => Some(format!("the split hangs{}", hang(bench, &bench.split, Some(expected), trace))),
            };
            let faults: Vec<_> = difference(bench, expected, trace).into_iter().chain(stopped).collect();
            (!faults.is_empty()).then(|| format!("{how}, {}", faults.join("\nand ")))
        };
        let mut failure = judge(&full, "at full rate").or_else(|| judge(&stalled, "under random stalls"));
        if let Some(failure) = &mut failure {
            let alone = follow(
                &reference.program,
                "the unsplit design, with stalls",
                bench.unsplit.probes.len(),
                true,
            )?;
            if judge(&alone, "").is_some() {
                failure.push_str("\nthe unsplit design gives other output too when its ports stall, so it depends on timing");
            }
        }
        Ok(Verdict { failure, words_compared, timing: Timing::measure(bench, &full, expected) })
    }

    /// What the bench chose on its own, which is where to look first when a design does not work.
    fn assumptions(&self, bench: &Bench) -> String {
        let reset =
            bench.resets.first().map_or("no port was taken as a reset".to_owned(), |&(port, level)| {
                format!(
                    "{} was taken as an active-{} reset",
                    bench.ports[port].name,
                    if level { "high" } else { "low" }
                )
            });
        let unset = bench
            .scalars
            .iter()
            .filter(|&&(port, _)| !self.inputs.fields.contains_key(&field_key(bench.whole(port))));
        let names: Vec<_> = unset.map(|&(port, _)| bench.ports[port].name.as_str()).take(12).collect();
        let scalars = (!names.is_empty()).then(|| format!("\n  random values went to {}", names.join(", ")));
        format!("\n  {reset}{}", scalars.unwrap_or_default())
    }

    fn check_ending(&self, bench: &Bench, trace: &Trace) -> Result<(), Error> {
        let (cause, help) = match trace.ending {
            Ending::Quiet | Ending::Endless => return Ok(()),
            Ending::Timeout => (
                format!("the unsplit design was still running after {} cycles", trace.last_cycle),
                "raise `max_cycles` under `stimulus:` in kerf.yaml, or give it less work",
            ),
            _ => (
                "the unsplit design hangs, so there is nothing to compare with".to_owned(),
                "give it stimulus that it can finish, with `stimulus:` in kerf.yaml; if it only thinks for long, raise `patience` there",
            ),
        };
        Err(Error::run(cause + &hang(bench, &bench.unsplit, None, trace) + &self.assumptions(bench), help))
    }
}
