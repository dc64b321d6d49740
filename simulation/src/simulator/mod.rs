//! Compiles a test bench with Verilator or Icarus.

mod array_ports;
pub(crate) mod cache;
pub(crate) mod design_files;
pub(crate) mod faults;
pub(crate) mod harness;
mod program;
mod progress;
pub(crate) mod standalone;
mod verilator;
pub(crate) mod zero_start;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use kerf_netlist::CacheKey;
use walkdir::{DirEntry, WalkDir};

use crate::error::Error;
use design_files::DesignFiles;
pub(crate) use program::{Program, Said, Unknowns};
pub(crate) use verilator::blocks::Candidate;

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

/// What to compile.
pub(crate) struct Job<'a> {
    pub top: &'a str,
    /// Where relative paths start.
    pub root: &'a Path,
    /// The test bench, which comes before the design's macros.
    pub files: &'a [PathBuf],
    pub design: &'a DesignFiles,
    /// Its modules that may be compiled apart.
    pub candidates: &'a [Candidate],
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

impl Job<'_> {
    /// Gives a compiler the folders and the macros.
    fn add_settings<'c>(&self, command: &'c mut Command) -> &'c mut Command {
        let include = self.design.include.iter().map(PathBuf::as_path).chain(self.include);
        command
            .args(include.map(|folder| format!("-I{}", folder.display())))
            .args(self.macros)
            .current_dir(self.root)
    }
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

    fn tool_key(self) -> Option<CacheKey> {
        let tool = which::which(self.programs()[0]).ok()?;
        Some(cache::key().with(format!("{:?}", (tool.metadata().ok()?.modified().ok()?, tool))))
    }

    /// All that the program of `job` comes from but its design. A bench of the user's may include anything, and has none.
    fn bench_key(self, job: &Job) -> Option<CacheKey> {
        let key = self.tool_key().filter(|_| job.include.is_none())?;
        let key = key.with(format!("{:?}", (job.top, job.is_zeroed, job.earlier.is_some(), job.macros)));
        job.files.iter().try_fold(key, |key, file| key.with_file(&job.root.join(file)))
    }

    /// The same with the design.
    fn key(self, job: &Job) -> Option<CacheKey> {
        let mut files = Vec::from_iter(job.design.verilog.iter().map(|file| job.root.join(file)));
        for folder in &job.design.include {
            let entries = WalkDir::new(job.root.join(folder)).sort_by_file_name().into_iter().flatten();
            files.extend(entries.filter(|entry| entry.file_type().is_file()).map(DirEntry::into_path));
        }
        files.iter().try_fold(self.bench_key(job)?, |key, file| key.with_file(file))
    }

    pub(crate) fn compile(self, job: &Job) -> Result<Program, Error> {
        self.require()?;
        std::fs::remove_dir_all(job.build).ok();
        std::fs::create_dir_all(job.build)?;
        let (file, made) = match self {
            Self::Verilator => (verilator::program(job), verilator::build(job)?),
            Self::Icarus => (job.build.join(PROGRAM), icarus(job)?.map(|()| Default::default())),
        };
        let made = made.map_err(|said| self.rejection(job, &said))?;
        // A run of the split is never cached: what its links print is part of its result.
        let key = job.earlier.is_none().then(|| self.key(job)).flatten();
        Ok(Program { simulator: self, file, made, data: job.design.data.clone(), key })
    }

    fn rejection(self, job: &Job, said: &str) -> Error {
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
        Error::Rejected { simulator: self.name(), what, complaint, files, help }
    }
}

/// Compiles `job` with Icarus, which may complain.
fn icarus(job: &Job) -> std::io::Result<Result<(), String>> {
    let (key, program) = (Simulator::Icarus.key(job), job.build.join(PROGRAM));
    if key.as_ref().is_some_and(|key| cache::fetch(key, job.build)) {
        return Ok(Ok(()));
    }
    let mut command = Command::new("iverilog");
    job.add_settings(command.args(["-g2012", "-s", job.top, "-o"]).arg(&program));
    let output = command.args(job.files).args(&job.design.verilog).stdin(Stdio::null()).output()?;
    if !output.status.success() {
        return Ok(Err(String::from_utf8_lossy(&output.stderr).into_owned()));
    }
    let mut text = array_ports::in_order(&std::fs::read(&program)?);
    if job.is_zeroed {
        zero_start::add_to(&mut text);
    }
    std::fs::write(&program, text)?;
    key.iter().for_each(|key| cache::store(key, std::slice::from_ref(&program)));
    Ok(Ok(()))
}

/// The file in a line such as `%Error: src/a.v:12:3: ...` from Verilator, or `src/a.v:12: ...` from Icarus.
fn cited_file(line: &str) -> Option<PathBuf> {
    let mut fields = line.split(':').zip(line.split(':').skip(1));
    let (file, _) = fields.find(|(_, next)| next.parse::<u32>().is_ok())?;
    Some(file.trim().into())
}
