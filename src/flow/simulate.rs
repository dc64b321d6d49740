//! The comparison again, from an output folder alone.

use std::path::Path;

use kerf_constraints::DesignFile;
use kerf_reports::{Report, Simulation};
use kerf_simulation::{Cosimulation, Inputs, Progress, Simulator};

use super::comparison::{Setup, conclude, differs, differs_exactly, enter_deadlock};
use super::demands::{missed, unexpected};
use super::diagnosis::deadlock_of;
use super::failed;
use super::failed::{FailedTrial, Trial};
use super::structure::check_again;
use crate::Outcome;
use crate::error::Error;
use crate::options::SimulateOptions;
use crate::output::Stage;
use crate::output::stored::{REPORT, SETUP, load};

/// An output folder, with the simulator and the stimulus that the options ask for.
pub(crate) struct Rerun {
    pub setup: Setup,
    pub report: Report,
    pub inputs: Inputs,
    pub simulator: Simulator,
    pub seed: u64,
}

impl Rerun {
    pub fn read(options: &SimulateOptions) -> Result<Self, Error> {
        let out = &options.out;
        let setup: Setup = load(out, SETUP)?;
        let report: Report = load(out, REPORT)?;
        let mut inputs = match &options.stimulus {
            Some(path) => {
                let file = DesignFile::read(path)?;
                Inputs::read(&setup.bench, &file.stimulus, path.parent().unwrap_or(Path::new("")))?
            }
            None => setup.inputs.clone(),
        };
        options.testbench.iter().try_for_each(|path| inputs.use_testbench(&setup.bench, path))?;
        inputs.starts = options.starts.or(inputs.starts);
        inputs.words = options.words.or(inputs.words);

        let earlier = report.simulation.simulator.as_deref().and_then(installed_simulator);
        let simulator =
            options.simulator.or(earlier).or_else(Simulator::installed).unwrap_or(Simulator::Verilator);
        let seed = options.seed.unwrap_or(report.simulation.seed);
        Ok(Self { setup, report, inputs, simulator: simulator.require()?, seed })
    }
}

/// Compiles the Verilog in an output folder as it now stands, compares split with unsplit, and updates the report.
/// A split that has failed a comparison passes only once it passes that one too.
pub fn simulate(options: &SimulateOptions, progress: Progress) -> Result<Outcome, Error> {
    let out = &options.out;
    let holder = Stage::holding(out, progress)?;
    let Rerun { setup, report, inputs, simulator, seed } = Rerun::read(options)?;
    let mut failed = failed::trials(out, &report, &setup.inputs)?;
    let job = Job { options, setup, report, simulator, progress };

    let trial =
        Trial { inputs, seed, simulator: simulator.name().to_owned(), faults: options.faults.clone() };
    let mut run = job.run(&trial, simulator)?;
    let unexpected = run.unexpected.take();
    if run.has_reached_split {
        let has_differed = run.failure.as_ref().is_some_and(Error::is_difference)
            || failed.iter().any(|earlier| earlier.trial == trial && earlier.has_differed);
        failed.retain(|earlier| earlier.trial != trial);
        failed.extend(run.failure.is_some().then_some(FailedTrial { trial, has_differed }));
    }
    while let Some(earlier) = failed.last().filter(|_| run.failure.is_none()) {
        match job.repeat(earlier)? {
            Some(failing) => run = failing,
            None => drop(failed.pop()),
        }
    }

    let Run { stage, mut report, failure, .. } = run;
    let failure = failure.or(unexpected).or_else(|| missed(&report, &options.least));
    let failure = check_again(out, progress)?.enter(&mut report, failure);
    conclude(&stage, &mut report, failure.as_ref())?;
    failed::remember(&stage, &report, failed)?;
    holder.with_files_of(stage).commit(out, |name| is_result(name) || failed::is_reminder(name))?;
    Ok(Outcome { report, failure, folder: out.clone() })
}

/// Whether `name` holds the words or the waves of a run. A data file of the design's may lie in `sim/` too.
fn is_result(name: &Path) -> bool {
    let name = name.to_string_lossy();
    let is_in = |run: &&str| name.starts_with(&format!("sim/{run}/")) || name == format!("sim/{run}.vcd");
    let is_kind = |extension: &&str| name.ends_with(&format!(".{extension}"));
    ["unsplit", "split", "split_stalled"].iter().any(is_in)
        && ["hex", "vcd", "npy", "csv", "tsv", "txt", "dat"].iter().any(is_kind)
}

/// What stays the same while a split is put through trials.
struct Job<'a> {
    options: &'a SimulateOptions,
    setup: Setup,
    report: Report,
    simulator: Simulator,
    progress: Progress<'a>,
}

/// One trial's files and result.
struct Run {
    stage: Stage,
    report: Report,
    failure: Option<Error>,
    /// Whether the unsplit design ran well. If not, the failure says nothing of the split.
    has_reached_split: bool,
    /// Nor do outputs that the user does not expect, so they are not remembered against it.
    unexpected: Option<Error>,
}

impl Job<'_> {
    fn run(&self, trial: &Trial, simulator: Simulator) -> Result<Run, Error> {
        let (Self { options, setup, progress, .. }, stage) = (self, Stage::new()?);
        let (seed, inputs) = (trial.seed, trial.inputs.clone());
        let cosimulation = Cosimulation::new(simulator, seed, inputs, &options.out, stage.path(), *progress)?;
        let cosimulation = cosimulation.with_faults(trial.faults.for_model()).with_waves(options.waves);
        let mut report = self.report.clone();
        report.restart_simulation(Simulation {
            engine: kerf_reports::Checker::Rtl,
            simulator: Some(simulator.name().to_owned()),
            seed,
            faults: trial.faults.for_report(),
            ..Simulation::default()
        });
        let reference = cosimulation.reference(&setup.bench);
        let has_reached_split = reference.is_ok();
        let unexpected = reference.as_ref().ok().and_then(unexpected);
        let failure = match reference {
            Ok(reference) => {
                let verdict = setup.compare(&mut report, &cosimulation, &reference);
                verdict.map_or_else(Some, |verdict| {
                    verdict.failure.map(|failure| match report.exact {
                        Some(_) => differs_exactly(failure),
                        None => differs(failure, verdict.is_timing, verdict.is_inherent),
                    })
                })
            }
            Err(error) => {
                enter_deadlock(&mut report, deadlock_of(&error));
                Some(error.into())
            }
        };
        Ok(Run { stage, report, failure, has_reached_split, unexpected })
    }

    /// Runs an `earlier` trial again. None if it no longer speaks against the split.
    fn repeat(&self, earlier: &FailedTrial) -> Result<Option<Run>, Error> {
        // A difference may show under one simulator only. Other failures may be the simulator's own.
        let own = installed_simulator(&earlier.trial.simulator).filter(|_| earlier.has_differed);
        let mut run = self.run(&earlier.trial, own.unwrap_or(self.simulator))?;
        let Some(error) = run.failure.take().filter(|_| run.has_reached_split || earlier.has_differed) else {
            return Ok(None);
        };
        let cause = format!(
            "this run passes, but one that failed before still does, with its own stimulus and seed {}:\n{error}",
            earlier.trial.seed
        );
        Ok(Some(Run { failure: Some(error.with_cause(cause)), ..run }))
    }
}

fn installed_simulator(name: &str) -> Option<Simulator> {
    [Simulator::Verilator, Simulator::Icarus]
        .into_iter()
        .find(|simulator| simulator.name() == name && simulator.is_installed())
}
