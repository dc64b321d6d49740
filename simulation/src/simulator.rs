//! Drives Verilator and Icarus.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use crate::error::Error;
use crate::make;

/// A simulator that shows no new cycle for this long is stuck inside one.
const STUCK: Duration = Duration::from_secs(120);

/// The design's own warnings are not Kerf's to report, and HLS output has `#0` in every module.
const VERILATOR_FLAGS: &str =
    "--cc --exe --main --timing --timescale 1ns/1ps -Wno-fatal -Wno-lint -Wno-style -Wno-ZERODLY";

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
    }

    /// Compiles `files`, which are relative to `root`, into the folder `build`. `earlier` is the unsplit design's
    /// program, if this is the split's. It will simulate about `cycles` cycles in all.
    pub(crate) fn compile(
        self,
        root: &Path,
        top: &str,
        files: &[PathBuf],
        build: &Path,
        earlier: Option<&Program>,
        cycles: Option<u64>,
    ) -> Result<Program, Error> {
        self.require()?;
        std::fs::create_dir_all(build)?;
        let mut command = Command::new(self.programs()[0]);
        let file = build.join(PROGRAM);
        if self == Self::Verilator {
            // Only the unsplit design is run with its unknowns both ways.
            let unknowns = if earlier.is_some() { "0" } else { "unique" };
            command.args(VERILATOR_FLAGS.split(' ')).args([
                "--top-module",
                top,
                "--prefix",
                &format!("V{PROGRAM}"),
                "-o",
                PROGRAM,
            ]);
            command.args(["--x-assign", unknowns, "--x-initial", unknowns]);
            command.arg("--Mdir").arg(build);
        } else {
            command.args(["-g2012", "-s", top, "-o"]).arg(&file);
        }
        let run = |command: &mut Command| command.stdin(Stdio::null()).output().map_err(|_| self.missing());
        let mut output = run(command.args(files).current_dir(root))?;
        if self == Self::Verilator && output.status.success() {
            let earlier = earlier.and_then(|program| program.file.parent());
            output = run(&mut make::command(build, PROGRAM, cycles, earlier)?)?;
        }
        if output.status.success() {
            return Ok(Program { simulator: self, file });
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
            "try --simulator {}; the Verilog must be acceptable to one of the two",
            self.other().name()
        );
        let what = if earlier.is_some() { "the split" } else { "the unsplit design" };
        Err(Error::Rejected { simulator: self.name(), what, complaint, help })
    }
}

impl Program {
    /// Whether unknown values show only by running again with [`Self::run`]'s `unknowns_high`.
    pub fn is_two_state(&self) -> bool {
        self.simulator == Simulator::Verilator
    }

    /// Runs in `root`, telling `progress` the cycle from time to time. Returns the last that the design printed.
    pub fn run(
        &self,
        root: &Path,
        arguments: &[String],
        unknowns_high: bool,
        progress: &dyn Fn(u64),
    ) -> Result<String, Error> {
        let mut command =
            Command::new(if self.is_two_state() { self.file.as_os_str() } else { "vvp".as_ref() });
        if self.is_two_state() {
            command.arg(format!("+verilator+rand+reset+{}", u8::from(unknowns_high)));
        } else {
            command.arg("-n").arg(&self.file);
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
            } else {
                said.push_back(line);
                said.drain(..said.len().saturating_sub(6));
            }
        }
        child.wait()?;
        Ok(Vec::from(said).join("\n"))
    }
}
