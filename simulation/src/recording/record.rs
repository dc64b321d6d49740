//! Records the unsplit design, and makes sure that stalls do not change what was recorded.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;

use kerf_constraints::Diagnostic;

use super::events::{NEVER, events};
use super::{INDEX, LOG, RECORDING, Recording, cuts, fingerprint, refusal};
use crate::compare::coverage::{first_part, nothing_compared};
use crate::compare::evidence::known_words;
use crate::compare::{difference, levels, surplus};
use crate::cosimulation::Cosimulation;
use crate::cosimulation::reference::Reference;
use crate::error::Error;
use crate::ports::Bench;
use crate::ports::buses::Slave;
use crate::ports::cuts::{Cuts, Manner};
use crate::ports::keys::reads_key;
use crate::simulator::{Program, Simulator, Unknowns};
use crate::testbench::plusargs;
use crate::trace::{Ending, Trace};

/// How often the unsplit design is run with stalls, each time heavier ones, if it has outputs without a handshake.
const LEVEL_ROUNDS: u32 = 3;

/// Runs `program` in `folder`, and reads what it logs to `log`. `progress` is told its cycles.
pub(super) fn run(
    program: &Program,
    folder: &Path,
    arguments: &[String],
    log: &Path,
    probes: usize,
    progress: &dyn Fn(u64),
) -> Result<Trace, Error> {
    let arguments = [arguments, &[format!("+log={}", log.display())]].concat();
    let said = program.run(program.folder(folder), &arguments, Unknowns::Zero, progress)?;
    let trace = File::open(log).ok().and_then(|file| Trace::read(BufReader::new(file), probes));
    let trace = trace.ok_or_else(|| {
        let help =
            "look for a $finish, a $stop or a failed assertion in the design, or try the other simulator";
        Error::run(format!("the simulation stopped before its end:\n{}", said.tail), help)
            .coded("simulation-stopped")
    })?;
    Ok(Trace { links: said.links, ..trace })
}

impl Cosimulation<'_> {
    /// Records the unsplit design in the output folder `root`, in place of any earlier recording. `accept` may refuse
    /// the run first.
    pub fn record<E: From<Error>>(
        &self,
        bench: &Bench,
        root: &Path,
        accept: impl FnOnce(&Reference) -> Result<(), E>,
    ) -> Result<Recording, E> {
        let folder = std::path::absolute(root.join(RECORDING)).map_err(Error::from)?;
        fs::remove_dir_all(&folder).ok();
        let cuts = cuts(bench)?;
        if self.inputs.testbench.is_some() {
            return Err(refusal("your test bench drives it, and that needs the whole design").into());
        }
        let fingerprint = fingerprint(root)?;
        let bench = &Bench { recorded: cuts.channels.clone(), ..bench.clone() };
        let reference = self.reference(bench)?;
        accept(&reference)?;
        let recorder =
            Recorder { cosimulation: self, bench, cuts, reference: &reference, root, folder: &folder };
        Ok(recorder.write(fingerprint)?)
    }
}

struct Recorder<'a> {
    cosimulation: &'a Cosimulation<'a>,
    bench: &'a Bench,
    cuts: &'a Cuts,
    reference: &'a Reference,
    root: &'a Path,
    folder: &'a Path,
}

impl Recorder<'_> {
    fn write(&self, fingerprint: u64) -> Result<Recording, Error> {
        let Self { bench, reference, folder, .. } = *self;
        let (ending, stalled_folder) = (reference.trace.ending, &folder.join("stalled"));
        let (full, stalled) = rayon::join(|| self.run(0, folder), || self.run(1, stalled_folder));
        let (full, stalled) = (Trace { ending, ..full? }, stalled?);
        let cut_words = self.steady_words(&full, &stalled, stalled_folder)?;
        let excused = self.excused(&full, stalled, stalled_folder)?;
        fs::remove_dir_all(stalled_folder)?;
        let words = known_words(bench, &reference.trace);
        if words == 0 && (cut_words == 0 || ending != Ending::Partial) {
            let inputs = &self.cosimulation.inputs;
            return Err(nothing_compared(bench, inputs, &reference.trace, reference.drawn.as_deref()));
        }

        // The stimulus lies in a temporary folder.
        let (mut stimulus, mut plain) = (Vec::new(), Vec::new());
        for argument in &reference.arguments {
            match argument[1..].split_once('=').filter(|(_, path)| Path::new(path).is_absolute()) {
                Some((key, path)) => {
                    fs::copy(path, folder.join(key))?;
                    stimulus.push(key.to_owned());
                }
                None => plain.push(argument.clone()),
            }
        }
        let mut sizes = Vec::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            sizes.push((entry.file_name().to_string_lossy().into_owned(), entry.metadata()?.len()));
        }
        sizes.sort();
        let weak = reference.weakness.iter().map(|reason| {
            Diagnostic::warning(
                "weak-evidence",
                format!("weak evidence: {reason}"),
                "name real stimulus in kerf.yaml",
            )
        });
        let partial = (ending == Ending::Partial).then(|| first_part(reference.trace.last_cycle));
        let recording = Recording {
            words,
            cut_words,
            cycles: reference.trace.last_cycle,
            warnings: weak.chain(partial).chain(reference.warnings.clone()).collect(),
            fingerprint,
            is_icarus: self.cosimulation.harness.simulator == Simulator::Icarus,
            ending,
            is_serial: reference.is_serial,
            arguments: [false, true].map(|is_stalled| {
                [plain.clone(), plusargs::watching(bench, &reference.trace, is_stalled)].concat()
            }),
            stimulus,
            sizes,
            excused,
        };
        fs::write(folder.join(INDEX), serde_json::to_vec_pretty(&recording).map_err(std::io::Error::from)?)?;
        Ok(recording)
    }

    /// Runs the unsplit design on the reference's words with the stalls of `round`, if that is not 0, and records in `folder`.
    fn run(&self, round: u32, folder: &Path) -> Result<Trace, Error> {
        let Self { bench, reference: Reference { program, trace, arguments, .. }, .. } = *self;
        fs::create_dir_all(folder)?;
        // A level may count time, so with one a stalled run must last longer.
        let is_long = round > 0 && !bench.levels.is_empty() && trace.ending == Ending::Quiet;
        let arguments = [
            plusargs::stalling(round, is_long.then_some(trace.last_cycle + 20 * bench.link_cycles)),
            arguments.clone(),
            plusargs::watching(bench, trace, round > 0),
            plusargs::at_cuts(bench, trace),
            vec![format!("+record={}", folder.display())],
        ];
        let what = if round == 0 { "Recording the unsplit design" } else { "Simulating it with stalls" };
        let progress =
            |cycle| (self.cosimulation.harness.progress)(&format!("{what}: cycle {cycle}"), Some(cycle));
        run(program, self.root, &arguments.concat(), &folder.join(LOG), bench.unsplit.probes.len(), &progress)
    }

    /// The words on the cuts in the run `full`. They must be the same in the run `stalled`, which recorded in `other`.
    fn steady_words(&self, full: &Trace, stalled: &Trace, other: &Path) -> Result<u64, Error> {
        let is_done = matches!(stalled.ending, Ending::Quiet | Ending::Endless);
        if !is_done || difference(self.bench, &self.reference.trace, stalled).is_some() {
            return Err(refusal("the unsplit design gives other output when its ports stall"));
        }
        let mut total = 0;
        for (channel, cut) in self.cuts.channels.iter().enumerate() {
            let (mut ours, mut theirs) = (events(self.folder, channel)?, events(other, channel)?);
            let before = total;
            for index in 0u64.. {
                let is_same = match (ours.next().transpose()?, theirs.next().transpose()?) {
                    (None, None) => break,
                    (Some(ours), Some(theirs)) => {
                        total += u64::from(ours.taken != NEVER);
                        ours.taken == NEVER || theirs.taken == NEVER || ours.agrees_with(&theirs, cut.width)
                    }
                    (ours, theirs) => {
                        total += u64::from(ours.as_ref().is_some_and(|word| word.taken != NEVER));
                        full.ending != Ending::Quiet
                            || ours.or(theirs).is_some_and(|word| word.taken == NEVER)
                    }
                };
                if !is_same {
                    return Err(refusal(&format!(
                        "word {index} on the cut {} changes when the unsplit design's ports stall, as a host's polls \
                         and bits that nothing reads may",
                        cut.name
                    )));
                }
            }
            // The first poll may find the same in both runs, and yet come sooner in a split.
            let answers = |(index, slave): (usize, &Slave)| {
                let reads = full.words(&reads_key(index)).len() as u64;
                matches!(cut.manner, Manner::Stream)
                    && cut.width >= slave.width
                    && reads > 0
                    && reads == total - before
            };
            if self.bench.slaves.iter().enumerate().any(answers) {
                return Err(refusal(&format!(
                    "the cut {} has a word for each of a host's reads, and the answers to its polls depend on timing",
                    cut.name
                )));
            }
        }
        Ok(total)
    }

    /// The ways in which the ports of the unsplit design itself differ from the run `full` under stalls.
    fn excused(&self, full: &Trace, stalled: Trace, folder: &Path) -> Result<Vec<(String, String)>, Error> {
        let mut runs = vec![stalled];
        for round in (2..=LEVEL_ROUNDS).filter(|_| !self.bench.levels.is_empty()) {
            runs.push(self.run(round, folder)?);
        }
        let differences = runs.iter().flat_map(|stalled| {
            levels::differences(self.bench, full, stalled)
                .into_iter()
                .chain(surplus(self.bench, full, stalled))
        });
        Ok(differences.map(|found| (found.port.to_owned(), found.aspect.to_owned())).collect())
    }
}
