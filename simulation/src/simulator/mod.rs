//! Drives Verilator and Icarus.

pub(crate) mod cache;
pub(crate) mod design_files;
pub(crate) mod faults;
pub(crate) mod harness;
pub(crate) mod make;
mod progress;
pub(crate) mod standalone;
pub(crate) mod zero_start;

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use kerf_netlist::CacheKey;
use walkdir::{DirEntry, WalkDir};

use crate::error::Error;
use crate::trace::links::LinkLog;
use design_files::DesignFiles;

/// A simulator that shows no new cycle for this long is stuck inside one.
const STUCK: Duration = Duration::from_secs(120);

/// The design's own warnings are not Kerf's to report, and HLS output has `#0` in every module. Intel's library
/// drives some bits of a vector by wire and others by register, which Verilator refuses unless told. Assertions are
/// on by default from 5.038, and a verdict must not depend on the version.
const VERILATOR_FLAGS: &str = "--cc --exe --main --timing --timescale 1ns/1ps -Wno-fatal -Wno-lint -Wno-style \
    -Wno-ZERODLY -Wno-BLKANDNBLK --no-assert";

/// Verilator must unroll the loop that shifts a FIFO, and gives up on a long one. Unrolling every long loop makes
/// much code, so each of these is tried only when the one before has failed.
const UNROLLING: [&str; 3] =
    ["", "--unroll-count 600 --unroll-stmts 1000000", "--unroll-count 70000 --unroll-stmts 100000000"];

/// The name of a compiled test bench.
const PROGRAM: &str = "kerf_bench";

/// An RTL simulator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Simulator {
    /// Verilator 5.006 or later: slow to compile, fast to run.
    Verilator,
    /// Icarus Verilog 11 or later: the other way round.
    Icarus,
}

/// A compiled test bench.
pub(crate) struct Program {
    simulator: Simulator,
    file: PathBuf,
    /// An index into [`UNROLLING`].
    unrolling: usize,
    /// The folder with its data files, unless that is the output folder.
    data: Option<PathBuf>,
    /// What it was made from, if its runs are cached.
    pub key: Option<CacheKey>,
}

/// What a run makes of the values that the design leaves open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unknowns {
    /// Registers and memories start at 0, as on an FPGA. Verilator takes each `x` in the text as 0 too.
    Zero,
    /// Icarus starts them as `x`. Verilator has no `x`, and takes each one in the text as 1.
    Exposed,
}

/// What a run printed, and how it ended.
#[derive(Default)]
pub(crate) struct Said {
    pub has_succeeded: bool,
    /// The first line that reports a failure.
    pub complaint: Option<String>,
    /// How many lines do.
    pub complaints: usize,
    pub tail: String,
    pub links: LinkLog,
}

/// What to compile.
pub(crate) struct Job<'a> {
    pub top: &'a str,
    /// Where relative paths start.
    pub root: &'a Path,
    /// The test bench, which comes before the design's macros.
    pub files: &'a [PathBuf],
    pub design: &'a DesignFiles,
    pub include: Option<&'a Path>,
    /// As `-DNAME=VALUE`.
    pub macros: &'a [String],
    pub build: &'a Path,
    /// The unsplit design's program, if this is the split's.
    pub earlier: Option<&'a Program>,
    /// Whether registers and memories start at 0 in a run with [`Unknowns::Zero`], and are not unknown.
    pub is_zeroed: bool,
    /// About how many cycles the program will simulate in all.
    pub cycles: Option<u64>,
}

impl Simulator {
    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Verilator => "verilator",
            Self::Icarus => "icarus",
        }
    }

    fn programs(self) -> &'static [&'static str] {
        match self {
            Self::Verilator => &["verilator", "make"],
            Self::Icarus => &["iverilog", "vvp"],
        }
    }

    /// Whether its programs are on the path.
    pub fn is_installed(self) -> bool {
        self.programs().iter().all(|program| which::which(program).is_ok())
    }

    /// The first one that is installed, Verilator before Icarus.
    pub fn installed() -> Option<Self> {
        [Self::Verilator, Self::Icarus].into_iter().find(|simulator| simulator.is_installed())
    }

    /// This simulator, if it is installed.
    pub fn require(self) -> Result<Self, Error> {
        if self.is_installed() { Ok(self) } else { Err(self.missing()) }
    }

    fn other(self) -> Self {
        if self == Self::Verilator { Self::Icarus } else { Self::Verilator }
    }

    fn missing(self) -> Error {
        let cause = format!(
            "{} is not installed: it needs {} on the path",
            self.name(),
            self.programs().join(" and ")
        );
        Error::run(
            cause,
            "install it (on Debian or Ubuntu: apt install verilator iverilog g++ make), or pass --sim model",
        )
        .coded("missing-tool")
    }

    fn command(self, job: &Job, unrolling: usize) -> Command {
        let mut command = Command::new(self.programs()[0]);
        if self == Self::Verilator {
            // Only the unsplit design is run with its unknowns both ways.
            let unknowns = if job.earlier.is_some() { "0" } else { "unique" };
            let initial = if job.is_zeroed { "0" } else { unknowns };
            command.args(VERILATOR_FLAGS.split(' ')).args(UNROLLING[unrolling].split_whitespace());
            // Newer versions would look through the public inputs that let instances share their code.
            let is_shared = job.design.verilog.iter().any(|file| file.ends_with("kerf_sharing.v"));
            command.args(is_shared.then_some("-fno-dfg-peephole"));
            command.args(["--top-module", job.top, "--prefix", &format!("V{PROGRAM}"), "-o", PROGRAM]);
            command.args(["--x-assign", unknowns, "--x-initial", initial, "--Mdir"]).arg(job.build);
        } else {
            command.args(["-g2012", "-s", job.top, "-o"]).arg(job.build.join(PROGRAM));
        }
        let include = job.design.include.iter().map(PathBuf::as_path).chain(job.include);
        command.args(include.map(|folder| format!("-I{}", folder.display())));
        command.args(job.macros).args(job.files).args(&job.design.verilog).current_dir(job.root);
        command
    }

    /// Nothing is cached under a bench of the user's, which may include anything.
    fn key(self, job: &Job) -> Option<CacheKey> {
        let tool = which::which(self.programs()[0]).ok().filter(|_| job.include.is_none())?;
        let made = (
            tool.metadata().ok()?.modified().ok()?,
            tool,
            VERILATOR_FLAGS,
            make::optimisation(job.cycles),
            job.is_zeroed,
            job.earlier.is_some(),
        );
        let key = cache::key().with(format!("{made:?} {:?}", job.macros));
        let mut files =
            Vec::from_iter(job.files.iter().chain(&job.design.verilog).map(|file| job.root.join(file)));
        for folder in &job.design.include {
            let entries = WalkDir::new(job.root.join(folder)).sort_by_file_name().into_iter().flatten();
            files.extend(entries.filter(|entry| entry.file_type().is_file()).map(DirEntry::into_path));
        }
        files.iter().try_fold(key, |key, file| key.with_file(file))
    }

    pub(crate) fn compile(self, job: &Job) -> Result<Program, Error> {
        self.require()?;
        std::fs::create_dir_all(job.build)?;
        let (key, note) = (self.key(job), job.build.join("unrolling"));
        // A run of the split is never cached: what its links print is part of its result.
        let of_runs = key.clone().filter(|_| job.earlier.is_none());
        let cached =
            key.as_ref().filter(|key| cache::fetch(key, job.build)).and_then(|_| std::fs::read(&note).ok());
        if let Some(&[unrolling @ 0..3]) = cached.as_deref() {
            return Ok(Program {
                simulator: self,
                file: job.build.join(PROGRAM),
                unrolling: unrolling.into(),
                data: job.design.data.clone(),
                key: of_runs,
            });
        }
        let program = self.build(job)?;
        std::fs::write(&note, [program.unrolling as u8])?;
        // The split's program is linked with the same copy of Verilator's library.
        let library =
            ["verilated.o", "verilated_timing.o", "verilated_threads.o"].map(|name| job.build.join(name));
        let files = library.into_iter().filter(|file| file.exists()).chain([program.file.clone(), note]);
        if let Some(key) = &key {
            cache::store(key, &Vec::from_iter(files));
        }
        Ok(Program { key: of_runs, ..program })
    }

    fn build(self, job: &Job) -> Result<Program, Error> {
        let run = |mut command: Command| command.stdin(Stdio::null()).output().map_err(|_| self.missing());
        let mut unrolling = job.earlier.map_or(0, |program| program.unrolling);
        let mut output = run(self.command(job, unrolling))?;
        while String::from_utf8_lossy(&output.stderr).contains("%Error-BLKLOOPINIT")
            && unrolling + 1 < UNROLLING.len()
        {
            unrolling += 1;
            output = run(self.command(job, unrolling))?;
        }
        if self == Self::Verilator && output.status.success() {
            let earlier = job.earlier.and_then(|program| program.file.parent());
            let make = || run(make::command(job.build, PROGRAM, job.cycles, earlier)?);
            output = make()?;
            // Verilator 5.006 writes wrong C++ for a choice between unpacked structures, as in FINN's `memstream`.
            if !output.status.success() && String::from_utf8_lossy(&output.stderr).contains("__struct") {
                let mut packed = self.command(job, unrolling);
                packed.arg("--structs-packed");
                if run(packed)?.status.success() {
                    output = make()?;
                }
            }
        }
        if output.status.success() {
            if self == Self::Icarus && job.is_zeroed {
                zero_start::add_to(&job.build.join(PROGRAM))?;
            }
            return Ok(Program {
                simulator: self,
                file: job.build.join(PROGRAM),
                unrolling,
                data: job.design.data.clone(),
                key: None,
            });
        }
        let said = String::from_utf8_lossy(&output.stderr);
        let errors: Vec<_> = said
            .lines()
            .filter(|line| line.to_lowercase().contains("error") || line.contains("sorry"))
            .collect();
        let lines = if errors.is_empty() { said.lines().collect() } else { errors };
        let complaint =
            lines.iter().take(8).map(|line| format!("  {}", line.trim())).collect::<Vec<_>>().join("\n");
        let help = format!(
            "correct the line that it cites; if that is valid Verilog, try --simulator {}",
            self.other().name()
        );
        let what = if job.earlier.is_some() { "the split" } else { "the unsplit design" };
        let files = lines.iter().filter_map(|line| cited_file(line)).collect();
        Err(Error::Rejected { simulator: self.name(), what, complaint, files, help })
    }
}

/// The file in a line such as `%Error: src/a.v:12:3: ...` from Verilator, or `src/a.v:12: ...` from Icarus.
fn cited_file(line: &str) -> Option<PathBuf> {
    let mut fields = line.split(':').zip(line.split(':').skip(1));
    let (file, _) = fields.find(|(_, next)| next.parse::<u32>().is_ok())?;
    Some(file.trim().into())
}

impl Program {
    /// Where it finds its data files, if it was compiled from the output folder `root`.
    pub fn folder<'a>(&'a self, root: &'a Path) -> &'a Path {
        self.data.as_deref().unwrap_or(root)
    }

    /// Whether unknown values show only by running again with [`Unknowns::Exposed`].
    pub fn is_two_state(&self) -> bool {
        self.simulator == Simulator::Verilator
    }

    /// Runs in `root`, telling `progress` the cycle from time to time.
    pub fn run(
        &self,
        root: &Path,
        arguments: &[String],
        unknowns: Unknowns,
        progress: &dyn Fn(u64),
    ) -> Result<Said, Error> {
        self.run_aloud(root, arguments, unknowns, progress, &|_| ())
    }

    /// The same, telling `echo` each other line.
    pub fn run_aloud(
        &self,
        root: &Path,
        arguments: &[String],
        unknowns: Unknowns,
        progress: &dyn Fn(u64),
        echo: &dyn Fn(&str),
    ) -> Result<Said, Error> {
        let mut command =
            Command::new(if self.is_two_state() { self.file.as_os_str() } else { "vvp".as_ref() });
        if self.is_two_state() {
            command.arg(format!("+verilator+rand+reset+{}", u8::from(unknowns == Unknowns::Exposed)));
        } else {
            command.arg("-n").arg(&self.file);
            command.args((unknowns == Unknowns::Exposed).then_some(zero_start::KEEP_UNKNOWN));
        }
        let (reader, writer) = std::io::pipe()?;
        command
            .args(arguments)
            .current_dir(root)
            .stdin(Stdio::null())
            .stdout(writer.try_clone()?)
            .stderr(writer);
        let mut child = command.spawn()?;
        drop(command);

        let (sender, lines) = channel();
        std::thread::spawn(move || {
            BufReader::new(reader).split(b'\n').map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        let mut said = std::collections::VecDeque::new();
        let (mut complaint, mut complaints, mut links) = (None, 0, LinkLog::default());
        let mut deadline = std::time::Instant::now() + STUCK;
        loop {
            let line = match lines.recv_timeout(deadline.saturating_duration_since(std::time::Instant::now()))
            {
                Ok(line) if std::time::Instant::now() < deadline => {
                    String::from_utf8_lossy(&line).into_owned()
                }
                Err(RecvTimeoutError::Disconnected) => break,
                _ => {
                    child.kill()?;
                    child.wait()?;
                    let cause =
                        format!("{} made no progress for {} s", self.simulator.name(), STUCK.as_secs());
                    return Err(Error::run(
                        cause,
                        "look for a combinational loop in the design, or try the other simulator",
                    ));
                }
            };
            if let Some(cycle) =
                line.split_once("kerf-cycle ").and_then(|(_, cycle)| cycle.trim().parse().ok())
            {
                deadline = std::time::Instant::now() + STUCK;
                progress(cycle);
            } else if !links.take(&line) {
                echo(&line);
                complaint = complaint.or_else(|| is_complaint(&line).then(|| line.trim().to_owned()));
                complaints += usize::from(is_complaint(&line));
                said.push_back(line);
                said.drain(..said.len().saturating_sub(6));
            }
        }
        Ok(Said {
            has_succeeded: child.wait()?.success(),
            complaint,
            complaints,
            tail: Vec::from(said).join("\n"),
            links,
        })
    }
}

/// Whether `line` comes from `$error` or `$fatal`, or starts as a test bench's own report of a failure does.
fn is_complaint(line: &str) -> bool {
    let first =
        line.split(|letter: char| !letter.is_alphabetic()).find(|word| !word.is_empty()).unwrap_or_default();
    ["error", "fatal", "fail", "failed", "mismatch"].iter().any(|word| first.eq_ignore_ascii_case(word))
}
