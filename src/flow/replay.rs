//! The comparison as one job that records the unsplit design, and one for each FPGA. They change nothing of the output
//! folder but `sim/replay/`, and take no lock, so that they can run side by side.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use kerf_constraints::{DesignFile, Diagnostic, Severity};
use kerf_simulation::{Cosimulation, Progress, RECORDING, Recording};
use serde::Serialize;

use super::comparison::Setup;
use super::demands::unexpected;
use super::simulate::Rerun;
use crate::error::Error;
use crate::options::{RecordOptions, SimulateOptions};
use crate::output::stored::{SETUP, load};
use crate::output::{Stage, check_finished};

/// Lists the files that the recording was made from, for `replay.mk`.
const SOURCES: &str = "sources.txt";
/// Has a folder for each FPGA, in which [`PASSED`] stands while its last job passed.
const RESULTS: &str = "sim/replay/fpga";
const PASSED: &str = "passed.txt";

/// The words that [`record`] recorded, or that [`replay`] found equal.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Replayed {
    /// The FPGA that was checked. None for a recording.
    pub fpga: Option<String>,
    /// The known words at the design's ports.
    pub words: u64,
    /// The words on the cuts.
    pub cut_words: u64,
    /// The length of the unsplit run.
    pub cycles: u64,
    /// What that leaves open.
    pub diagnostics: Vec<Diagnostic>,
}

impl Replayed {
    /// What the command prints.
    pub fn summary(&self) -> String {
        let mut text = String::new();
        for found in &self.diagnostics {
            let kind = if found.severity == Severity::Note { "Note" } else { "Warning" };
            writeln!(text, "{kind}: {found} [{}]", found.code).ok();
        }
        let words = format!("{} words at the ports and {} on the cuts", self.words, self.cut_words);
        text + &match &self.fpga {
            Some(fpga) => {
                format!("{fpga} gives the recorded words, at full rate and under stalls: {words}.\n")
            }
            None => format!("Recorded {words}, in {} cycles of the unsplit design.\n", self.cycles),
        }
    }
}

/// Runs the unsplit design of an output folder, and records its words at the ports and on the cuts for [`replay`].
pub fn record(options: &RecordOptions, progress: Progress) -> Result<Replayed, Error> {
    let RecordOptions { out, seed, simulator, starts, words, stimulus } = options.clone();
    check_finished(&out)?;
    let given = stimulus_files(stimulus.as_deref())?;
    let options =
        SimulateOptions { out, seed, simulator, starts, words, stimulus, ..SimulateOptions::default() };
    let (Rerun { setup, inputs, simulator, seed, .. }, out) = (Rerun::read(&options)?, &options.out);
    let stage = Stage::new()?;
    let cosimulation = Cosimulation::new(simulator, seed, inputs, out, stage.path(), progress)?;
    let recording = cosimulation.record(&setup.bench, out, |reference| {
        let help =
            "the fault is not in the split: `kerf simulate` writes the design's outputs to sim/unsplit";
        unexpected(reference).map_or(Ok(()), |error| Err(error.with_help(help)))
    })?;
    let sources = Recording::sources(out).into_iter().chain(given);
    let list: String = sources.map(|path| format!("{}\n", path.display())).collect();
    let path = out.join(RECORDING).join(SOURCES);
    fs::write(&path, list).map_err(Error::file("write", &path))?;
    let Recording { words, cut_words, cycles, warnings, .. } = recording;
    Ok(Replayed { fpga: None, words, cut_words, cycles, diagnostics: warnings })
}

/// The `kerf.yaml` at `path`, and the data files that its stimulus names.
fn stimulus_files(path: Option<&Path>) -> Result<Vec<PathBuf>, Error> {
    let Some(path) = path else { return Ok(Vec::new()) };
    let stimulus = DesignFile::read(path)?.stimulus;
    let path = std::path::absolute(path).map_err(Error::file("read", path))?;
    let files = stimulus.ports.values().map(|port| &port.file);
    let files = files.chain(stimulus.memory.values().map(|memory| &memory.file));
    let files = files.chain(stimulus.expect.values().map(|expected| &expected.file));
    let beside = |file: &PathBuf| path.with_file_name(file.to_string_lossy().replace('\\', "/"));
    Ok(files.flatten().map(beside).chain([path.clone()]).collect())
}

/// Compiles the FPGA `fpga` of the output folder `out` alone, and holds it against the words that [`record`] recorded.
pub fn replay(out: &Path, fpga: &str, progress: Progress) -> Result<Replayed, Error> {
    check_finished(out)?;
    let setup: Setup = load(out, SETUP)?;
    setup.bench.check_replayable(fpga)?;
    let folder = out.join(RESULTS).join(fpga);
    let passed = folder.join(PASSED);
    fs::remove_file(&passed).ok();
    let recording = Recording::read(out)?;
    let verdict = recording.replay(&setup.bench, out, fpga, progress)?;
    if let Some(failure) = verdict.failure {
        let help = format!(
            "look for an edit in fpga/{fpga}, and for a block there that depends on when its words arrive. `kerf simulate` \
             shows whether the whole split differs"
        );
        return Err(Error::differs(format!("{fpga} does not give the recorded words: {failure}"), help));
    }
    let doubts = recording.warnings.iter().filter(|found| found.severity != Severity::Note);
    let replayed = Replayed {
        fpga: Some(fpga.to_owned()),
        words: verdict.words_compared,
        cut_words: verdict.cut_words_compared,
        cycles: recording.cycles,
        diagnostics: doubts.cloned().chain(verdict.notes).collect(),
    };
    let written = fs::create_dir_all(&folder).and_then(|()| fs::write(&passed, replayed.summary()));
    written.map_err(Error::file("write", &passed)).map(|()| replayed)
}
