//! The time that Yosys takes to read a design.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use kerf_netlist::{Design, Reading};

use crate::Result;

pub struct Run {
    pub seconds: f64,
    /// Why Yosys did not get to the end.
    pub stop: Option<String>,
}

/// Runs `read_verilog` on the files that the top uses. Kerf has to read the others in the folder as well.
///
/// With `-defer` Yosys only parses, which is the least that it can do. Without, it takes minutes over some memories.
pub fn read(folder: &Path, top: Option<&str>) -> Result<Run> {
    let mut reading = Reading::default();
    reading.top = top.map(String::from);
    let design = Design::read_with(&folder.canonicalize()?, &reading)?;
    let files: BTreeSet<_> = design.files().map(|file| format!("\"{}\"", file.display())).collect();
    let script = tempfile::Builder::new().suffix(".ys").tempfile()?;
    std::fs::write(
        &script,
        format!("read_verilog -sv -defer -overwrite {}", Vec::from_iter(files).join(" ")),
    )?;

    let start = Instant::now();
    let output = Command::new("yosys").args(["-qq", "-s"]).arg(script.path()).output()?;
    let seconds = start.elapsed().as_secs_f64();
    let complaint = || String::from_utf8_lossy(&output.stderr).lines().last().unwrap_or_default().to_owned();
    Ok(Run { seconds, stop: (!output.status.success()).then(complaint) })
}
