//! What an output folder remembers of a failed comparison: a note that stops each FPGA's build, and the runs that must
//! pass before that goes.

use std::path::{Path, PathBuf};

use kerf_reports::{FORMAT, Report};
use kerf_simulation::Inputs;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::options::faults::FaultOptions;
use crate::output::Stage;
use crate::output::emit::MAKEFILE;
use crate::output::stored::{REPORT, load, store};

/// In each FPGA's folder. The Makefile and the Tcl scripts know the name too.
const NOTE: &str = "FAILED.txt";
const TRIALS: &str = "sim/failed.json";

/// All that makes one comparison of a split another than the next.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Trial {
    pub inputs: Inputs,
    pub seed: u64,
    pub simulator: String,
    pub faults: FaultOptions,
}

impl PartialEq for Trial {
    fn eq(&self, other: &Self) -> bool {
        serde_json::to_value(self).ok() == serde_json::to_value(other).ok()
    }
}

/// A trial that the split has failed, and has not passed since.
#[derive(Serialize, Deserialize)]
pub(crate) struct FailedTrial {
    pub trial: Trial,
    /// Whether the split differed or hung. Otherwise the comparison broke off, which may have had another cause.
    pub has_differed: bool,
}

#[derive(Serialize, Deserialize)]
struct Record {
    format: u32,
    failed: Vec<FailedTrial>,
}

/// The trials that the split in `out` has failed. `report` is its report, and `inputs` what `kerf split` gave it.
pub(crate) fn trials(out: &Path, report: &Report, inputs: &Inputs) -> Result<Vec<FailedTrial>> {
    if out.join(TRIALS).exists() {
        return Ok(load::<Record>(out, TRIALS)?.failed);
    }
    let simulation = &report.simulation;
    let has_differed = simulation.equal == Some(false);
    if !has_differed && !is_noted(out, report) {
        return Ok(Vec::new());
    }
    let simulator = simulation.simulator.clone().unwrap_or_default();
    let trial =
        Trial { inputs: inputs.clone(), seed: simulation.seed, simulator, faults: FaultOptions::default() };
    Ok(vec![FailedTrial { trial, has_differed }])
}

/// Whether the split in `out` is known to differ from its original.
pub(crate) fn has_differed(out: &Path) -> bool {
    let report = load::<Report>(out, REPORT);
    if report.as_ref().is_ok_and(|report| report.structure.equal == Some(false)) {
        return true;
    }
    let failed = report.and_then(|report| trials(out, &report, &Inputs::default()));
    failed.is_ok_and(|failed| failed.iter().any(|failed| failed.has_differed))
}

/// Stages the notes, and the trials that have `failed`, unless there are none and the structure does not differ.
pub(crate) fn remember(stage: &Stage, report: &Report, failed: Vec<FailedTrial>) -> Result<()> {
    if failed.is_empty() && report.structure.equal != Some(false) {
        return Ok(());
    }
    store(stage, TRIALS, &Record { format: FORMAT, failed })?;
    stage_notes(stage, report)
}

/// Whether `name` is one of the files that [`remember`] writes.
pub(crate) fn is_reminder(name: &Path) -> bool {
    name == Path::new(TRIALS) || name.starts_with("fpga") && name.ends_with(NOTE)
}

/// Writes the staged split, whose report is `report`, and returns the folder that it went to. One that has failed
/// never takes the place of one that has not.
pub(crate) fn commit_split(stage: Stage, out: &Path, report: &Report) -> Result<PathBuf> {
    if report.failure.is_none() {
        return stage.replace(out).map(|()| out.to_owned());
    }
    stage_notes(&stage, report)?;
    stage.replace_unless(out, holds_good_split)
}

/// A split whose report cannot be read gets the benefit of the doubt.
fn holds_good_split(out: &Path) -> bool {
    let has_failed = |report: Report| report.simulation.equal == Some(false) || is_noted(out, &report);
    out.join(MAKEFILE).exists() && !load(out, REPORT).is_ok_and(has_failed)
}

fn stage_notes(stage: &Stage, report: &Report) -> Result<()> {
    let text = "This split failed its comparison with the original design, so it is not built. report.html, in the\n\
                output folder, says why. Mend the cause and split again, and this file goes.\n";
    notes(report).try_for_each(|name| stage.write(name, text))
}

fn is_noted(out: &Path, report: &Report) -> bool {
    notes(report).any(|name| out.join(name).exists())
}

fn notes(report: &Report) -> impl Iterator<Item = String> {
    report.fpgas.iter().map(|fpga| format!("fpga/{}/{NOTE}", fpga.name))
}
