//! Compiles a host program and the system, and runs one against the other.

use std::ffi::OsString;
use std::io::Write;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::Duration;
use std::{fs, thread};

use kerf_simulation::{Exit, Faults, LinkCounts, Progress, Standalone};
use tempfile::TempDir;

use super::{PORTS, SERVER, System, bench};
use crate::error::{Error, Result};

const SERVER_TEXT: &str = include_str!("../../host/kerf_server.cpp");
const WIRE: &str = include_str!("../../host/kerf_wire.h");
const SOURCES: [&str; 4] = ["c", "cc", "cpp", "cxx"];
/// The most that the path of a socket may have on any system.
const SOCKET_PATH_BYTES: usize = 103;
/// The most lines of a compiler's complaint that are shown.
const COMPLAINT_LINES: usize = 30;

/// A host program, and how it is to be run.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// Its C and C++ sources, or one file that can be run as it is.
    pub files: Vec<PathBuf>,
    /// For the compiler.
    pub flags: Vec<OsString>,
    /// What the links do wrong.
    pub faults: Faults,
    /// Whether every bridge is held up at random.
    pub stalls: bool,
    /// Seeds the faults and the stalls.
    pub seed: u64,
}

/// A program and a system that are ready to run.
pub struct Session {
    scratch: TempDir,
    executable: PathBuf,
    simulation: Standalone,
    shadows: usize,
}

/// A run that ended well.
#[derive(Debug)]
pub struct Outcome {
    /// From the moment that all links were up.
    pub cycles: u64,
    /// The words of split PEs that were compared with the unsplit ones', if there are such PEs.
    pub words_compared: Option<u64>,
    /// What the bridges counted, if the links had faults.
    pub counts: LinkCounts,
}

impl Session {
    /// `system` is that of the output folder `out`.
    pub fn new(out: &Path, system: &System, program: &Program, progress: Progress) -> Result<Self> {
        let scratch = kerf_netlist::private_folder("host")?;
        for (name, text) in system.files()? {
            fs::write(scratch.path().join(name), text)?;
        }
        progress("Compiling the host program", None);
        let executable = executable(program, &std::path::absolute(scratch.path())?)?;

        progress("Compiling the system with verilator", None);
        let top = bench::module(system, &system.lanes()?, program.stalls.then_some(program.seed));
        let wiring = top.text(&bench::CELLS)?;
        let server = SERVER_TEXT.replace("#include \"kerf_wire.h\"", WIRE);
        let files =
            [vec![("kerf_host_bench.sv", &*wiring), (SERVER, &*server)], top.needs(&bench::CELLS)].concat();
        let simulation = Standalone::compile(out, bench::TOP, &files, program.faults, program.seed)?;
        Ok(Self { scratch, executable, simulation, shadows: system.hosting.shadows.len() })
    }

    /// Runs the program to its end, with this process's input and output.
    pub fn run(&self, arguments: &[OsString]) -> Result<Outcome> {
        let folder = std::path::absolute(self.scratch.path())?;
        let socket = folder.join("socket");
        if socket.as_os_str().len() > SOCKET_PATH_BYTES {
            let cause = format!("{} is too long a path for a socket", socket.display());
            return Err(Error::Input(cause, "set TMPDIR to a shorter path".to_owned()));
        }
        let (status, exit) = thread::scope(|scope| {
            let simulation =
                scope.spawn(|| self.simulation.run(&[format!("+kerf_socket={}", socket.display())], &echo));
            // The simulation listens once its links are up, and ends when this first connection does.
            let status = loop {
                match UnixStream::connect(&socket) {
                    Ok(_owner) => break Some(self.command(&folder, &socket).args(arguments).status()),
                    Err(_) if simulation.is_finished() => break None,
                    Err(_) => thread::sleep(Duration::from_millis(5)),
                }
            };
            (status, simulation.join().expect("running a simulator does not panic"))
        });
        fs::remove_file(&socket).ok();
        let status = status.transpose().map_err(|cause| {
            let help =
                "name C or C++ sources, or a program that can be run; a script needs `chmod +x`".to_owned();
            Error::Input(format!("cannot run {}: {cause}", self.executable.display()), help)
        });
        self.judge(status?, exit?)
    }

    fn command(&self, folder: &Path, socket: &Path) -> Command {
        let mut command = Command::new(&self.executable);
        command
            .env("KERF_PORTS", folder.join(PORTS))
            .env("KERF_SIMULATOR", socket)
            .env_remove("KERF_DEVICES");
        command
    }

    fn judge(&self, status: Option<ExitStatus>, exit: Exit) -> Result<Outcome> {
        let fail = |cause: String, help: &str| Err(Error::Failed(cause, help.to_owned()));
        if let Some((_, cause)) = exit.complaint.as_deref().and_then(|said| said.split_once("kerf-differs: "))
        {
            let help = "a block may depend on when its words arrive: keep it with its neighbours, with `together:` in the \
                        PE's kerf.yaml. `kerf split` on the PE's folder can find that block";
            return fail(cause.to_owned(), help);
        }
        // A design's own `$finish` ends the run with no complaint.
        let compared = exit.tail.lines().find_map(|line| line.strip_prefix("kerf-served ")?.parse().ok());
        if exit.complaint.is_some() || compared.is_none() {
            let cause = format!("the simulation stopped: {}", exit.complaint.unwrap_or(exit.tail));
            return fail(cause, "look for a $finish, a $stop or a failed assertion in the design");
        }
        if let Some(status) = status.filter(|status| !status.success()) {
            return fail(format!("the host program failed ({status})"), "its own output is above");
        }
        let words_compared = compared.filter(|_| self.shadows > 0);
        Ok(Outcome { cycles: exit.cycles, words_compared, counts: exit.counts })
    }
}

/// Passes on what the design prints. The rest ends a run, and is told by its result.
fn echo(line: &str) {
    if !["kerf-", "Verilog $", "%Error", "%Fatal", "Aborting..."].iter().any(|mark| line.contains(mark)) {
        writeln!(std::io::stderr().lock(), "{line}").ok();
    }
}

/// Compiles `program` with the library in `folder`, unless it is no source.
fn executable(program: &Program, folder: &Path) -> Result<PathBuf> {
    let kind = |path: &Path| path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut files = Vec::new();
    for file in &program.files {
        fs::metadata(file).map_err(|cause| {
            Error::Input(
                format!("cannot read {}: {cause}", file.display()),
                "check the path; the program's own arguments go after `--`".into(),
            )
        })?;
        // So that no name is taken for a flag, or looked for on the path.
        files.push(Path::new(".").join(file));
    }
    match files.iter().find(|file| !SOURCES.contains(&&*kind(file))) {
        Some(other) if files.len() == 1 => return Ok(other.clone()),
        Some(other) => {
            let help =
                "name the sources, or one program; the program's own arguments go after `--`".to_owned();
            return Err(Error::Input(format!("{} is no C or C++ source", other.display()), help));
        }
        None => {}
    }
    let compiler = std::env::var_os("CXX").filter(|name| !name.is_empty()).unwrap_or_else(|| "g++".into());
    let (mut command, executable) = (Command::new(&compiler), folder.join("program"));
    // A fused multiply-add would round otherwise than the hardware that a reference stands for.
    command.args(["-O2", "-ffp-contract=off", "-pthread", "-I"]).arg(folder).args(&program.flags);
    let library = super::library().map(|(name, _)| folder.join(name)).filter(|file| kind(file) == "c");
    for file in files.into_iter().chain(library) {
        command.args(["-x", if kind(&file) == "c" { "c" } else { "c++" }]).arg(file);
    }
    let output = command.arg("-o").arg(&executable).output().map_err(|cause| {
        Error::Input(
            format!("cannot run {}: {cause}", compiler.display()),
            "install g++, or name a compiler in CXX".into(),
        )
    })?;
    if output.status.success() {
        return Ok(executable);
    }
    let said = Vec::from_iter(
        String::from_utf8_lossy(&output.stderr).lines().take(COMPLAINT_LINES).map(str::to_owned),
    );
    Err(Error::Input(
        format!("the host program does not compile:\n{}", said.join("\n")),
        "-I and -D are passed to the compiler".into(),
    ))
}
