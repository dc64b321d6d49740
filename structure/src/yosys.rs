//! Runs Yosys.

use std::fs::{self, Permissions};
use std::io::ErrorKind;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, Stdio};

use rustix::process::{Pid, Resource, Rlimit, prlimit};

use crate::{Finding, Result};

/// The CPU time after which a run counts as one that has run away, and the memory.
const CPU_SECONDS: u64 = 300;
const MEMORY_BYTES: u64 = 6 << 30;

const DUMP: [&str; 2] = ["-- Verilog code after preprocessor --\n", "-- END OF DUMP --"];

pub(crate) struct Yosys<'a> {
    /// The output folder, from which every path starts.
    pub folder: &'a Path,
}

impl Yosys<'_> {
    /// The text of `files`, in that order, with macros and includes expanded.
    pub fn preprocess(&self, files: &[String], include: &[String]) -> Result<String> {
        // The bracket stops the parser at once, so a whole module may use what only the parser would refuse.
        let includes = files.iter().map(|file| format!("`include \"{file}\"\n"));
        // The macro brings back the `defparam`s that a simulator's copy hides.
        let verilog = ")\n`undef YOSYS\n`define KERF_UNUSED\n".to_owned() + &String::from_iter(includes);
        let folders = String::from_iter(include.iter().map(|folder| format!(" -I{folder}")));
        let (log, _) = self.run(&verilog, &format!("verilog -sv -ppdump{folders}"), &[])?;
        let dump = log.split_once(DUMP[0]).and_then(|(_, rest)| rest.rsplit_once(DUMP[1]));
        let text = dump.and_then(|(dump, _)| Some(dump.split_once("\n)")?.1));
        text.map(str::to_owned).ok_or_else(|| refusal(&log))
    }

    /// The RTLIL of `top` and all below it. `verilog` is preprocessed.
    pub fn elaborate(&self, verilog: &str, top: &str) -> Result<String> {
        let reader = "verilog -sv -nopp -defer -noblackbox -noassert -noassume";
        let (log, rtlil) = self.run(verilog, reader, &["-p", &format!("hierarchy -top {top}")])?;
        rtlil.ok_or_else(|| refusal(&log))
    }

    /// Returns the log, and the design unless Yosys has refused it.
    fn run(&self, verilog: &str, reader: &str, arguments: &[&str]) -> Result<(String, Option<String>)> {
        let own = tempfile::Builder::new()
            .prefix("kerf-structure")
            .permissions(Permissions::from_mode(0o700))
            .tempdir()?;
        let [input, log, output] = ["input.v", "log", "output.il"].map(|name| own.path().join(name));
        fs::write(&input, verilog)?;
        let mut command = Command::new("yosys");
        command.args(["-q", "-Q", "-T", "-f", reader, "-b", "rtlil"]).args(arguments);
        command.arg("-L").arg(&log).arg("-o").arg(&output).arg(&input).current_dir(self.folder);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut child = command.spawn().map_err(|cause| match cause.kind() {
            ErrorKind::NotFound => Finding::Unknown("Yosys is not installed".to_owned()),
            _ => Finding::Unknown(format!("Yosys does not start: {cause}")),
        })?;
        for (resource, most) in [(Resource::Cpu, CPU_SECONDS), (Resource::As, MEMORY_BYTES)] {
            // That fails only if Yosys has ended, or has a lower limit already.
            prlimit(
                Some(Pid::from_child(&child)),
                resource,
                Rlimit { current: Some(most), maximum: Some(most) },
            )
            .ok();
        }
        let status = child.wait()?;
        if let Some(signal) = status.signal() {
            let limits = format!("{CPU_SECONDS} seconds and {} GB", MEMORY_BYTES >> 30);
            return Err(Finding::Unknown(format!("Yosys ended with signal {signal}; it may take {limits}")));
        }
        let read = |path: &Path| fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Ok((read(&log).unwrap_or_default(), read(&output).ok().filter(|_| status.success())))
    }
}

fn refusal(log: &str) -> Finding {
    let line = log.lines().rfind(|line| line.contains("ERROR: ")).unwrap_or("it gives no cause");
    Finding::Unknown(format!(
        "Yosys cannot read it: {:.200}",
        line.replace("ERROR: ", "").trim_end_matches('.')
    ))
}
