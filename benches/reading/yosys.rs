//! The time that Yosys takes to read a design.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use kerf_netlist::{Design, ReadSettings};

use crate::Result;

pub struct Run {
    pub seconds: f64,
    /// Why Yosys did not get to the end.
    pub stop: Option<String>,
}

/// Runs `read_verilog` on the files that the top uses. Kerf has to read the others in the folder as well.
///
/// With `-defer` Yosys only parses, which is the least that it can do, and it needs no data file.
pub fn read(folder: &Path, top: Option<&str>) -> Result<Run> {
    let reading = ReadSettings { top: top.map(String::from), ..Default::default() };
    let design = Design::read(&folder.canonicalize()?, &reading)?;
    // A vendor's core has its Tcl file here.
    let is_verilog = |file: &&Path| file.extension().is_some_and(|found| found == "v" || found == "sv");
    let files: BTreeSet<_> =
        design.files().filter(is_verilog).map(|file| format!("\"{}\"", file.display())).collect();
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
