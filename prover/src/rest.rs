//! Proves that the outputs of a callee hold still between its calls.

use std::fs;
use std::path::Path;

use crate::task::Task;
use crate::tools::{CONFLICTS, Failure, run, write_unit};

const MONITOR: &str = include_str!("../rtl/kerf_proof_rest.v");
const FRAMES: usize = 60;

/// Only what can reach `moves` is kept. An `x`, or a net with no driver, may be anything in any cycle.
const SCRIPT: &str = "read_verilog -lib kerf_functions.v
read_verilog -defer -sv kerf_unit.v
read_verilog -defer kerf_proof_rest.v
hierarchy -top kerf_unit
proc -norom
flatten
opt_expr -keepdc
opt_clean
memory -nordff
wreduce -keepdc
async2sync
techmap
opt_clean
dffunmap
setundef -undriven -anyseq
aigmap
opt_clean -purge
write_aiger -zinit kerf_rest.aig
";

/// Whether the output `moves` of the task's `kerf_unit`, which holds a `kerf_proof_rest`, is never high. Works in
/// `folder`, which is empty. An `Err` says which tool failed.
pub fn is_still_at_rest(task: &Task, folder: &Path) -> Result<bool, String> {
    let prove = || {
        write_unit(task, folder)?;
        fs::write(folder.join("kerf_proof_rest.v"), MONITOR)?;
        fs::write(folder.join("kerf_script.ys"), SCRIPT)?;
        let (succeeded, log) = run("yosys", &["-q", "kerf_script.ys"], folder)?;
        if !succeeded || log.contains("is implicitly declared") {
            return Ok(false);
        }
        let script = format!("read_aiger kerf_rest.aig; scorr; pdr -F {FRAMES} -C {CONFLICTS}");
        let (_, log) = run("yosys-abc", &["-s", "-c", &script], folder)?;
        Ok(log.lines().any(|line| line.starts_with("Property proved.")))
    };
    prove().map_err(|(Failure::Rejected(cause) | Failure::Trouble(cause))| cause)
}
