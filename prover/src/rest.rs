//! Proves that something comes to rest: the outputs of a callee between its calls, and a reset once it has ended.

use std::fs;
use std::path::Path;

use crate::harness::range;
use crate::task::Task;
use crate::tools::{CONFLICTS, Failure, run, write_unit};

const MONITOR: &str = include_str!("../rtl/kerf_proof_rest.v");
const RESET_MONITOR: &str = include_str!("../rtl/kerf_proof_once.v");
const FRAMES: usize = 60;

/// Only what can reach `moves` is kept. An `x`, or a net with no driver, may be anything in any cycle.
const SCRIPT: &str = "read_verilog -lib kerf_functions.v
read_verilog -defer -sv kerf_unit.v
read_verilog -defer kerf_proof_rest.v
hierarchy -top TOP
proc -norom
setattr -unset keep_hierarchy
setattr -mod -unset keep_hierarchy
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
    is_never(task, MONITOR, "kerf_unit", folder)
}

/// Whether the task's `kerf_unit`, after one `reset`, raises its output `p0_valid` at most once.
pub fn comes_once(task: &Task, folder: &Path) -> Result<bool, String> {
    let [steady, noise] = [task.steady, task.noise].map(range);
    let double = if task.has_double_clock { ".clk2x(clk), " } else { "" };
    let top = format!(
        "module kerf_once (input clk, input {steady} settings, input {noise} noise, output recurs);
        wire reset, is_made;
        wire {steady} steady;
        kerf_proof_once #({}) once (clk, settings, steady, reset, is_made, recurs);
        kerf_unit unit ({double}.clk(clk), .reset(reset), .steady(steady), .noise(noise), .p0_valid(is_made));
        endmodule\n",
        task.steady.max(1)
    );
    is_never(task, &(top + RESET_MONITOR), "kerf_once", folder)
}

/// Whether the one output of the module `top`, which is in the task or in `monitor`, is never high.
fn is_never(task: &Task, monitor: &str, top: &str, folder: &Path) -> Result<bool, String> {
    let prove = || {
        write_unit(task, folder)?;
        fs::write(folder.join("kerf_proof_rest.v"), monitor)?;
        fs::write(folder.join("kerf_script.ys"), SCRIPT.replace("TOP", top))?;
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
