//! The runs of a comparison, in order: the unsplit design, then the split at full rate and under stalls.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::bench::{Bench, Purpose};
use crate::compare::{difference, ended_idle, hang, known_words, outputs, weaknesses};
use crate::error::Error;
use crate::simulator::{Program, Simulator};
use crate::stimulus::Inputs;
use crate::testbench::{self, field_key, stream_key};
use crate::timing::Timing;
use crate::trace::{Ending, Trace};

/// The list of the unsplit design's sources, relative to the output folder.
pub const UNSPLIT_FILES: &str = "sim/original/files.f";
/// Likewise for the drop-in.
pub const SPLIT_FILES: &str = "system/files.f";

/// How often a top is started unless the user says.
pub const DEFAULT_STARTS: u32 = 4;
/// Unless the user set the starts, none after the second is given past this cycle.
const LONG_RUN_CYCLES: u64 = 200_000;
const DEFAULT_WORDS: u64 = 4096;
const DEFAULT_PATIENCE: u64 = 50_000;
const DEFAULT_MAX_CYCLES: u64 = 20_000_000;
/// Silence that ends the unsplit run once its starts are done and, without starts, once its input is spent.
const SETTLE_CYCLES: [u64; 2] = [1_000, 5_000];
/// More than several of the longest random stalls in a row.
const STALL_ALLOWANCE: u64 = 10_000;

/// Is told each long step, and for a run how many cycles it has done.
pub type Progress<'a> = &'a (dyn Fn(&str, Option<u64>) + Sync);

/// One design, one simulator and one stimulus.
pub struct Experiment<'a> {
    simulator: Simulator,
    seed: u64,
    inputs: Inputs,
    /// The output folder, which holds the sources and the data files.
    root: &'a Path,
    /// Where the `sim` folder's bench and results are written.
    results: PathBuf,
    scratch: TempDir,
    progress: Progress<'a>,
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
        let scratch = tempfile::Builder::new().prefix("kerf-sim").tempdir()?;
        Ok(Self {
            simulator,
            seed,
            inputs,
            root,
            results: std::path::absolute(results)?.join("sim"),
            scratch,
            progress,
        })
    }

    /// Runs the unsplit design.
    pub fn reference(&self, bench: &Bench) -> Result<Reference, Error> {
        let program = self.compile(bench, None)?;
        let mut starts = self.inputs.starts.unwrap_or(DEFAULT_STARTS);
        let files = self.stimulus_files(bench, starts)?;
        let run = |starts| {
            let arguments = [files.clone(), self.limits(bench, starts), self.leading(bench)].concat();
            let run =
                |high| self.run(&program, "the unsplit design", bench.unsplit.probes.len(), &arguments, high);
            let (low, high) = rayon::join(|| run(false), || program.is_two_state().then(|| run(true).ok()));
            low.map(|low| (low, high))
        };
        let (mut trace, mut other) = run(starts)?;
        // Input of a given length may be enough for fewer starts than the default.
        let dones = bench.find(Purpose::Done).map_or(0, |done| trace.words(&stream_key(done)).len() as u32);
        let ran_dry = bench
            .all(Purpose::Input)
            .any(|(index, _)| trace.offered.get(&stream_key(index)).is_some_and(|offer| !offer.1));
        if trace.ending == Ending::Hang && self.inputs.starts.is_none() && ran_dry && dones > 0 {
            starts = dones;
            (trace, other) = run(starts)?;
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
        self.keep(bench, "unsplit", &trace)?;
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
        let arguments = [files, self.limits(bench, starts), following(bench, &trace)].concat();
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
        let program = self.compile(bench, Some(&reference.program))?;
        let follow = |program, name, probes, stalled: bool| {
            let patience =
                expected.last_cycle + 20 * bench.link_cycles + if stalled { STALL_ALLOWANCE } else { 0 };
            let settle = if expected.ending == Ending::Endless { 0 } else { 100 + 2 * bench.link_cycles };
            let limits = [
                ("stall", stalled.into()),
                ("settle", settle),
                ("tail", 4 * settle),
                ("patience", patience + 1000),
                ("stuck", 200 * patience),
            ];
            let arguments =
                [reference.arguments.clone(), limits.map(|(name, value)| format!("+{name}={value}")).into()]
                    .concat();
            self.run(program, name, probes, &arguments, false)
        };
        let probes = bench.split.probes.len();
        let (full, stalled) = rayon::join(
            || follow(&program, "the split", probes, false),
            || follow(&program, "the split, with stalls", probes, true),
        );
        let (full, stalled) = (full?, stalled?);
        self.keep(bench, "split", &full)?;
        self.keep(bench, "split_stalled", &stalled)?;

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

    /// Compiles the unsplit design or, given its program, the split.
    fn compile(&self, bench: &Bench, unsplit: Option<&Program>) -> Result<Program, Error> {
        let is_split = unsplit.is_some();
        let (name, what, list) = if is_split {
            ("split", "the split", SPLIT_FILES)
        } else {
            ("unsplit", "the unsplit design", UNSPLIT_FILES)
        };
        (self.progress)(&format!("Compiling {what} with {}", self.simulator.name()), None);
        let own = [(format!("{name}_bench.sv"), testbench::verilog(bench, is_split))];
        let cells = testbench::CELLS.iter().map(|&(file, text)| (file.to_owned(), text.to_owned()));
        let mut files = Vec::new();
        for (file, text) in own.into_iter().chain(cells) {
            self.write(&format!("bench/{file}"), &text)?;
            files.push(self.results.join("bench").join(file));
        }
        let listed = fs::read(self.root.join(list))?;
        files.extend(
            encoding_rs::UTF_8
                .decode(&listed)
                .0
                .lines()
                .map(str::trim)
                .filter(|line| !line.is_empty())
                .map(|line| Path::new(".").join(line)),
        );
        self.simulator.compile(self.root, &files, &self.scratch.path().join(name), unsplit)
    }

    fn write(&self, name: &str, text: &str) -> Result<(), Error> {
        let path = self.results.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&self.results))?;
        Ok(fs::write(path, text)?)
    }

    fn keep(&self, bench: &Bench, run: &str, trace: &Trace) -> Result<(), Error> {
        outputs(bench).filter(|output| output.width > 0).try_for_each(|output| {
            self.write(
                &format!("{run}/{}.hex", kerf_bridges::file_stem(output.name)),
                &trace.words(&output.key).to_hex(),
            )
        })
    }

    /// Writes the words of the inputs that have files, and returns the arguments that name those.
    fn stimulus_files(&self, bench: &Bench, starts: u32) -> Result<Vec<String>, Error> {
        let mut arguments = vec![format!("+seed={}", (self.seed ^ self.seed >> 32) as u32)];
        for (key, words) in self.inputs.files(bench, self.seed, starts) {
            let path = self.scratch.path().join(format!("{key}.hex"));
            fs::write(&path, words.join("\n") + "\n")?;
            arguments.push(format!("+{key}={}", path.display()));
        }
        Ok(arguments)
    }

    /// The arguments that say how many words there are for each input.
    fn limits(&self, bench: &Bench, starts: u32) -> Vec<String> {
        let unless_set = if bench.find(Purpose::Start).is_some() { u32::MAX.into() } else { DEFAULT_WORDS };
        let driven = bench.streams.iter().enumerate().filter(|(_, stream)| stream.is_driven());
        let limits = driven.map(|(index, stream)| {
            let words =
                self.inputs.limits.get(&stream.name).copied().or(self.inputs.words).unwrap_or(unless_set);
            format!(
                "+{}_limit={}",
                stream_key(index),
                if stream.purpose == Purpose::Start { starts.into() } else { words }
            )
        });
        limits.collect()
    }

    /// The arguments of the run that finds out how much of that the design takes.
    fn leading(&self, bench: &Bench) -> Vec<String> {
        let inputs = &self.inputs;
        let settle = SETTLE_CYCLES[usize::from(bench.find(Purpose::Start).is_none())];
        let mut arguments = vec![
            format!("+patience={}", inputs.patience.unwrap_or(DEFAULT_PATIENCE)),
            format!("+settle={}", inputs.patience.unwrap_or(settle)),
            format!("+most={}", inputs.max_cycles.unwrap_or(DEFAULT_MAX_CYCLES)),
        ];
        arguments.extend(inputs.starts.is_none().then(|| format!("+enough={LONG_RUN_CYCLES}")));
        arguments
    }

    fn run(
        &self,
        program: &Program,
        name: &str,
        probes: usize,
        arguments: &[String],
        unknowns_high: bool,
    ) -> Result<Trace, Error> {
        let log = tempfile::NamedTempFile::new_in(&self.scratch)?;
        let arguments = [arguments, &[format!("+log={}", log.path().display())]].concat();
        let step = format!("Simulating {name}");
        let said = program
            .run(self.root, &arguments, unknowns_high, &|cycle| (self.progress)(&step, Some(cycle)))?;
        Trace::read(BufReader::new(File::open(log.path())?), probes).ok_or_else(|| {
            let help =
                "look for a $finish, a $stop or a failed assertion in the design, or try the other simulator";
            Error::run(format!("the simulation of {name} stopped before its end:\n{said}"), help)
        })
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

/// The arguments that offer a run the words that `trace` was offered, and expect those that it gave.
fn following(bench: &Bench, trace: &Trace) -> Vec<String> {
    let counts = (0..bench.streams.len()).map(stream_key).map(|key| match trace.offered.get(&key) {
        Some((count, _)) => format!("+{key}_stop={count}"),
        None => format!("+{key}_expect={}", trace.words(&key).len()),
    });
    let idle = (ended_idle(bench, trace) && trace.ending == Ending::Quiet).then(|| "+idle".to_owned());
    counts.chain(["+follow".to_owned()]).chain(idle).collect()
}
