//! Runs Yosys and ABC.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Resource, Rlimit, Signal, prlimit};
use wait_timeout::ChildExt;

use crate::aig::{Aig, Literal};
use crate::cells::Module;
use crate::harness;
use crate::task::Task;

/// The budgets count steps. These limits only end a tool that has run away, and what they end is no finding. The
/// first is CPU time, so that a busy machine finds the same proofs as an idle one.
const CPU_SECONDS: u64 = 40;
const TIME_LIMIT: Duration = Duration::from_secs(20 * CPU_SECONDS);
/// The conflicts that one call of ABC's SAT solver may take.
pub(crate) const CONFLICTS: u32 = 20_000;

/// Registers and word-wide operators, with all else as it was written: no pass may use an `x` to simplify.
const SCRIPT: &str = "read_verilog -lib kerf_functions.v
read_verilog -defer -sv kerf_unit.v
read_verilog -defer kerf_harness.v
hierarchy -top kerf_harness
proc -norom
setattr -unset keep_hierarchy
setattr -mod -unset keep_hierarchy
flatten
opt_expr -keepdc
opt_clean
wreduce -keepdc
memory_collect
async2sync
dffunmap
opt_merge -keepdc
opt_clean -purge
write_json kerf_cells.json
";

/// Why there is no finding.
#[derive(Debug)]
pub enum Failure {
    /// The Verilog is beyond Yosys, as this says.
    Rejected(String),
    /// A tool or the disk failed, so another try may do better.
    Trouble(String),
}

impl From<std::io::Error> for Failure {
    fn from(cause: std::io::Error) -> Self {
        Self::Trouble(cause.to_string())
    }
}

/// What `yosys -V` prints, if Yosys is installed.
pub fn yosys_version() -> Option<Vec<u8>> {
    Some(Command::new("yosys").arg("-V").output().ok()?.stdout)
}

/// Runs `program` in `folder`, and returns whether it succeeded and all that it printed.
pub(crate) fn run(program: &str, arguments: &[&str], folder: &Path) -> Result<(bool, String), Failure> {
    let path = folder.join("kerf_log");
    let log = fs::File::create(&path)?;
    let mut command = Command::new(program);
    command.args(arguments).current_dir(folder).stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
    let mut child =
        command.spawn().map_err(|cause| Failure::Trouble(format!("cannot run {program}: {cause}")))?;
    let limit = Rlimit { current: Some(CPU_SECONDS), maximum: Some(CPU_SECONDS) };
    // That fails only if the tool has ended, or has a lower limit already.
    prlimit(Some(Pid::from_child(&child)), Resource::Cpu, limit).ok();
    let status = match child.wait_timeout(TIME_LIMIT)? {
        Some(status) => status,
        None => child.kill().and_then(|()| child.wait())?,
    };
    if status.signal() == Some(Signal::KILL.as_raw()) {
        return Err(Failure::Trouble(format!(
            "{program} took over {CPU_SECONDS} seconds, or too much memory"
        )));
    }
    Ok((status.success(), String::from_utf8_lossy(&fs::read(path)?).into_owned()))
}

/// Writes the files of `task`, and returns the text of its unit.
pub(crate) fn write_unit(task: &Task, folder: &Path) -> Result<String, Failure> {
    for (name, bytes) in &task.data {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, bytes)?;
    }
    fs::write(folder.join("kerf_functions.v"), &task.functions)?;
    let unit = format!("`undef YOSYS\n{}", task.verilog);
    fs::write(folder.join("kerf_unit.v"), &unit)?;
    Ok(unit)
}

/// The unit and its harness as one flat module.
pub(crate) fn elaborate(task: &Task, folder: &Path) -> Result<Module, Failure> {
    let unit = write_unit(task, folder)?;
    fs::write(folder.join("kerf_harness.v"), harness::verilog(task))?;
    fs::write(folder.join("kerf_script.ys"), SCRIPT)?;

    let (succeeded, log) = run("yosys", &["-q", "kerf_script.ys"], folder)?;
    if !succeeded {
        return Err(match log.split_once("ERROR: ") {
            Some((place, message)) => {
                let quote = cited_line(place, &unit).map(|line| format!(", at `{line:.80}`"));
                Failure::Rejected(
                    message.lines().next().unwrap_or_default().to_owned() + &quote.unwrap_or_default(),
                )
            }
            None => Failure::Trouble("Yosys stopped without a message".to_owned()),
        });
    }
    // Yosys takes a name inside another instance for a new wire, which nothing drives.
    let implicit =
        log.lines().filter_map(|line| line.split_once("Identifier `")?.1.split_once("' is implicitly"));
    if let Some((name, _)) = implicit.into_iter().find(|(name, _)| name.contains('.')) {
        return Err(Failure::Rejected(format!("the hierarchical name {}", name.trim_start_matches('\\'))));
    }
    Module::parse(&fs::read(folder.join("kerf_cells.json"))?, harness::TOP)
        .map_err(|cause| Failure::Trouble(format!("cannot read what Yosys wrote: {cause}")))
}

/// How far ABC looks for a proof.
#[derive(Clone, Copy)]
pub(crate) struct Search {
    /// The steps of `pdr`.
    pub frames: usize,
    /// If so many cycles, it first merges all signals that induction over those shows to be equal.
    pub induction: Option<usize>,
}

/// For each graph, whether ABC shows that its signal is never high.
pub(crate) fn are_never(
    questions: &[(Aig, Literal)],
    Search { frames, induction }: Search,
    folder: &Path,
) -> Result<Vec<bool>, Failure> {
    const MARK: &str = "kerf_question";
    let (mut script, merge) = (
        String::new(),
        induction.map(|cycles| format!("scorr -F {cycles} -C {CONFLICTS}\n")).unwrap_or_default(),
    );
    for (number, (aig, bad)) in questions.iter().enumerate().filter(|(_, (_, bad))| !bad.is_constant()) {
        fs::write(folder.join(format!("kerf_{number}.aig")), aig.to_aiger(*bad))?;
        script +=
            &format!("echo {MARK}\nread_aiger kerf_{number}.aig\n{merge}pdr -F {frames} -C {CONFLICTS}\n");
    }
    fs::write(folder.join("kerf_script.abc"), &script)?;
    let log = if script.is_empty() {
        script
    } else {
        run("yosys-abc", &["-s", "-f", "kerf_script.abc"], folder)?.1
    };
    let mut answers = log.split(MARK).skip(1);
    let mut are_never = Vec::new();
    for (_, bad) in questions {
        are_never.push(match bad.is_constant() {
            true => *bad == Literal::FALSE,
            false => {
                let answer =
                    answers.next().ok_or(Failure::Trouble("ABC stopped without an answer".to_owned()))?;
                answer.lines().any(|line| line.starts_with("Property proved."))
            }
        });
    }
    Ok(are_never)
}

/// The line of `unit` that the end of `log` cites. Its number would mean nothing to the user, who has other files.
fn cited_line<'a>(log: &str, unit: &'a str) -> Option<&'a str> {
    let number = log.lines().last()?.strip_prefix("kerf_unit.v:")?.split(':').next()?;
    Some(unit.lines().nth(number.parse::<usize>().ok()?.checked_sub(1)?)?.trim())
}
