//! Runs a compiled test bench.

use std::cell::Cell;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use kerf_netlist::CacheKey;

use super::verilator::Made;
use super::{Simulator, zero_start};
use crate::error::Error;
use crate::trace::links::LinkLog;

/// A simulator that shows no new cycle for this long is stuck inside one.
const STUCK: Duration = Duration::from_secs(120);

/// A compiled test bench.
pub(crate) struct Program {
    pub(super) simulator: Simulator,
    pub(super) file: PathBuf,
    pub(super) made: Made,
    /// The folder with its data files, unless that is the output folder.
    pub(super) data: Option<PathBuf>,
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

    /// Runs until `is_spent` holds for the cycles so far and the work in them, and returns those cycles. The work is the bytes of
    /// logic that ran. None if no block can sleep, so that all cycles cost the same.
    pub fn cycles_within(
        &self,
        root: &Path,
        arguments: &[String],
        is_spent: &dyn Fn(u64, u64) -> bool,
    ) -> Result<Option<u64>, Error> {
        let Some(steady) = self.made.steady_logic() else { return Ok(None) };
        let reached = Cell::new(0);
        let goes_on = |cycle, work| !is_spent(reached.replace(cycle), cycle * steady + work);
        self.follow(root, arguments, Unknowns::Zero, &goes_on, &|_| ())?;
        Ok(Some(reached.get()))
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
        let goes_on = |cycle, _| {
            progress(cycle);
            true
        };
        self.follow(root, arguments, unknowns, &goes_on, echo)
    }

    /// Runs for as long as it `goes_on`, which is told the cycle and the blocks' work from time to time.
    fn follow(
        &self,
        root: &Path,
        arguments: &[String],
        unknowns: Unknowns,
        goes_on: &dyn Fn(u64, u64) -> bool,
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
        let (mut deadline, mut work) = (std::time::Instant::now() + STUCK, 0);
        let mut excused = Duration::ZERO;
        loop {
            let line = match lines.recv_timeout(deadline.saturating_duration_since(std::time::Instant::now()))
            {
                Ok(line) if std::time::Instant::now() < deadline => {
                    String::from_utf8_lossy(&line).into_owned()
                }
                Err(RecvTimeoutError::Disconnected) => break,
                // The time for which a busy machine kept it from running does not count.
                late if let Some(lost) =
                    queued(child.id()).checked_sub(excused).filter(|lost| lost.as_secs() > 0) =>
                {
                    (deadline, excused) = (std::time::Instant::now() + lost.min(STUCK), excused + lost);
                    let Ok(line) = late else { continue };
                    String::from_utf8_lossy(&line).into_owned()
                }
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
            let figure =
                |name| line.split_once(name).and_then(|(_, figure): (_, &str)| figure.trim().parse().ok());
            if let Some(cycle) = figure("kerf-cycle ") {
                deadline = std::time::Instant::now() + STUCK;
                if !goes_on(cycle, work) {
                    child.kill()?;
                    break;
                }
            } else if let Some(sum) = figure("kerf-work ") {
                work = sum;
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

/// How long the process `id` has waited for a processor, where the system tells.
fn queued(id: u32) -> Duration {
    let figures = std::fs::read_to_string(format!("/proc/{id}/schedstat")).unwrap_or_default();
    Duration::from_nanos(figures.split(' ').nth(1).and_then(|waited| waited.parse().ok()).unwrap_or(0))
}
