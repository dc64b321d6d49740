//! The files of a comparison: it writes and compiles a test bench, runs it, and reads and keeps what that logged.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use kerf_netlist::{CacheKey, private_folder};
use tempfile::TempDir;

use super::design_files::DesignFiles;
use super::progress::Meter;
use super::{Job, Program, Said, Simulator, Unknowns, cache};
use crate::error::Error;
use crate::ports::Bench;
use crate::ports::outputs::outputs;
use crate::stimulus::data_files::data_files;
use crate::stimulus::user_bench::UserBench;
use crate::testbench;
use crate::testbench::vcd::Recorder;
use crate::trace::Trace;

/// Is told each long step as a line of text. For a run that says how far it has come, and its cycles are given too.
pub type Progress<'a> = &'a (dyn Fn(&str, Option<u64>) + Sync);

pub(crate) struct Harness<'a> {
    pub simulator: Simulator,
    /// The output folder, which holds the sources and the data files.
    root: &'a Path,
    /// Where the `sim` folder's bench and results are written.
    results: PathBuf,
    scratch: TempDir,
    pub progress: Progress<'a>,
    /// Those that set the link model's faults.
    pub macros: Vec<String>,
    /// Writes the split runs' waveforms, if they are wanted.
    pub recorder: Option<Recorder>,
}

impl<'a> Harness<'a> {
    pub fn new(
        simulator: Simulator,
        root: &'a Path,
        results: &Path,
        progress: Progress<'a>,
    ) -> Result<Self, Error> {
        let scratch = private_folder("kerf-sim")?;
        let results = std::path::absolute(results)?.join("sim");
        Ok(Self { simulator, root, results, scratch, progress, macros: Vec::new(), recorder: None })
    }

    /// One for further runs on the same sources, whose files nobody sees.
    pub fn aside(&self) -> Result<Self, Error> {
        Self::new(self.simulator, self.root, &self.scratch.path().join("aside"), self.progress)
    }

    /// All that a run of `program` reads: its arguments, the stimulus that they name, and the design's data files.
    fn run_key(&self, program: &Program, arguments: &[String], unknowns: Unknowns) -> Option<CacheKey> {
        let key = program.key.clone()?.with([unknowns as u8]);
        let key = arguments.iter().try_fold(key, |key, argument| match argument.split_once('=') {
            Some((name, path)) if Path::new(path).is_absolute() => key.with(name).with_file(Path::new(path)),
            _ => Some(key.with(argument)),
        })?;
        let with_data = |key: CacheKey, name: PathBuf| {
            key.with(name.as_os_str().as_encoded_bytes()).with_file(&self.root.join(name))
        };
        data_files(self.root).into_iter().try_fold(key, with_data)
    }

    /// Writes the lines for each key to a file, and returns the arguments that name those.
    pub fn stimulus(&self, fields: BTreeMap<String, Vec<String>>) -> Result<Vec<String>, Error> {
        let write = |(key, words): (String, Vec<String>)| {
            let path = self.scratch.path().join(format!("{key}.hex"));
            fs::write(&path, words.join("\n") + "\n")?;
            Ok(format!("+{key}={}", path.display()))
        };
        fields.into_iter().map(write).collect()
    }

    /// Compiles the unsplit design or, given its program, the split, to simulate about `cycles` cycles in all.
    pub fn compile(
        &self,
        bench: &Bench,
        own: Option<&UserBench>,
        unsplit: Option<&Program>,
        cycles: Option<u64>,
    ) -> Result<Program, Error> {
        let is_split = unsplit.is_some();
        let (name, what, design) = if is_split {
            ("split", "the split", DesignFiles::split(self.root, &self.scratch.path().join("fpgas"))?)
        } else {
            ("unsplit", "the unsplit design", DesignFiles::unsplit(self.root)?)
        };
        (self.progress)(&format!("Compiling {what} with {}", self.simulator.name()), None);
        let mut modules = match (own, bench.replayed().filter(|_| is_split)) {
            (Some(_), _) => testbench::watcher::modules(bench, is_split),
            (None, Some(gated)) => vec![testbench::replay::module(bench, gated)],
            (None, None) => vec![testbench::module(bench, is_split)],
        };
        if let (Some(recorder), Some(innermost), true) = (&self.recorder, modules.last_mut(), is_split) {
            recorder.wire(bench, &mut innermost.body);
        }
        let texts: Result<Vec<_>, _> = modules.iter().map(|module| module.text(&testbench::CELLS)).collect();
        let wiring = [(format!("{name}_bench.sv"), texts?.join("\n"))];
        let cells = testbench::CELLS.files().map(|(file, text)| (file.to_owned(), text.to_owned()));
        let mut files = Vec::new();
        for (file, text) in wiring
            .into_iter()
            .chain(cells)
            .chain(own.map(|own| ("own_bench.sv".to_owned(), own.text.clone())))
        {
            self.write(&format!("bench/{file}"), &text)?;
            files.push(self.results.join("bench").join(file));
        }
        let build = &self.scratch.path().join(name);
        self.simulator.compile(&Job {
            top: own.map_or(testbench::TOP, |own| &own.top),
            root: self.root,
            files: &files,
            design: &design,
            candidates: &bench.unsplit.candidates,
            include: own.map(|own| &*own.folder),
            macros: if is_split { &self.macros } else { &[] },
            build,
            earlier: unsplit,
            is_zeroed: !bench.lacks_data,
            cycles,
        })
    }

    pub fn write(&self, name: &str, text: &impl AsRef<[u8]>) -> Result<(), Error> {
        let path = self.results.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&self.results))?;
        Ok(fs::write(path, text)?)
    }

    pub fn keep(&self, bench: &Bench, run: &str, trace: &Trace) -> Result<(), Error> {
        let ports = outputs(bench).filter(|output| output.width > 0);
        let ports = ports.map(|output| (output.name, trace.words(&output.key).to_hex()));
        let scoreboards =
            bench.scoreboards().into_iter().map(|scoreboard| (scoreboard.name, scoreboard.to_hex(trace)));
        ports.chain(scoreboards.filter(|(_, text)| !text.is_empty())).try_for_each(|(name, text)| {
            self.write(&format!("{run}/{}.hex", kerf_bridges::file_stem(name)), &text)
        })
    }

    pub fn run(
        &self,
        program: &Program,
        name: &str,
        probes: usize,
        arguments: &[String],
        unknowns: Unknowns,
    ) -> Result<Trace, Error> {
        let (trace, said) =
            self.run_in(program.folder(self.root), program, name, probes, arguments, unknowns)?;
        trace.ok_or_else(|| {
            let help =
                "look for a $finish, a $stop or a failed assertion in the design, or try the other simulator";
            Error::run(format!("the simulation of {name} stopped before its end:\n{}", said.tail), help)
                .coded("simulation-stopped")
        })
    }

    /// The cycles that `program` gets through until their work `is_spent`, if some are cheaper than others.
    pub fn cycles_within(
        &self,
        program: &Program,
        arguments: &[String],
        is_spent: &dyn Fn(u64, u64) -> bool,
    ) -> Result<Option<u64>, Error> {
        let log = format!("+log={}", self.scratch.path().join("pilot").display());
        let is_spent = |cycle, work| {
            (self.progress)("Counting the cycles that the budget buys", Some(cycle));
            is_spent(cycle, work)
        };
        program.cycles_within(program.folder(self.root), &[arguments, &[log]].concat(), &is_spent)
    }

    /// Runs the user's test bench, which may stop the run before its log is whole.
    pub fn run_own(
        &self,
        own: &UserBench,
        program: &Program,
        name: &str,
        probes: usize,
        arguments: &[String],
        unknowns: Unknowns,
    ) -> Result<(Option<Trace>, Said), Error> {
        let scratch = tempfile::tempdir_in(&self.scratch)?;
        self.run_in(
            &own.furnish(scratch.path(), program.folder(self.root))?,
            program,
            name,
            probes,
            arguments,
            unknowns,
        )
    }

    fn run_in(
        &self,
        folder: &Path,
        program: &Program,
        name: &str,
        probes: usize,
        arguments: &[String],
        unknowns: Unknowns,
    ) -> Result<(Option<Trace>, Said), Error> {
        let scratch = tempfile::tempdir_in(&self.scratch)?;
        let log = scratch.path().join("log");
        let read = || Trace::read(BufReader::new(File::open(&log).ok()?), probes);
        let key = self.run_key(program, arguments, unknowns);
        if let Some(trace) = key.as_ref().filter(|key| cache::fetch(key, scratch.path())).and_then(|_| read())
        {
            return Ok((Some(trace), Said { has_succeeded: true, ..Said::default() }));
        }
        let arguments = [arguments, &[format!("+log={}", log.display())]].concat();
        let meter = Meter::new(name, &arguments);
        let said = program
            .run(folder, &arguments, unknowns, &|cycle| (self.progress)(&meter.line(cycle), Some(cycle)))?;
        self.recorder.iter().try_for_each(|recorder| recorder.keep(&log, &arguments, &self.results))?;
        let trace = read().map(|trace| Trace { links: said.links.clone(), ..trace });
        if let Some(key) = key.filter(|_| trace.is_some()) {
            cache::store(&key, &[log]);
        }
        Ok((trace, said))
    }
}
