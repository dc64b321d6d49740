//! A split system under a bench that is not Kerf's comparison, compiled by Verilator with C++ of its own.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::design_files::DesignFiles;
use super::faults::Faults;
use super::{Job, Program, Simulator, Unknowns};
use crate::error::Error;
use crate::trace::links::LinkCounts;

/// The compiled system of an output folder.
pub struct Standalone {
    root: PathBuf,
    program: Program,
    _scratch: TempDir,
}

/// How a run ended.
#[derive(Debug)]
pub struct Exit {
    /// What it reported, if it failed.
    pub complaint: Option<String>,
    pub tail: String,
    /// The last cycle that it told of.
    pub cycles: u64,
    /// What the bridges counted, if the links had faults.
    pub counts: LinkCounts,
}

impl Standalone {
    /// Compiles the module `top` of `files`, which are names and texts, with the drop-in in the folder `root` and the
    /// cells of Kerf's test bench.
    pub fn compile(
        root: &Path,
        top: &str,
        files: &[(&str, &str)],
        faults: Faults,
        seed: u64,
    ) -> Result<Self, Error> {
        let scratch = kerf_netlist::private_folder("kerf-sim")?;
        let mut paths = Vec::new();
        for (name, text) in files {
            paths.push(std::path::absolute(scratch.path().join(name))?);
            fs::write(scratch.path().join(name), text)?;
        }
        let design = &DesignFiles::split(root, &scratch.path().join("fpgas"))?;
        let (macros, build) = (&faults.macros(seed), &scratch.path().join("build"));
        let job = Job {
            top,
            root,
            files: &paths,
            design,
            candidates: &[],
            include: None,
            macros,
            build,
            earlier: None,
            is_zeroed: true,
            cycles: None,
        };
        let program = Simulator::Verilator.compile(&job).map_err(|error| match error {
            Error::Rejected { simulator, complaint, files, .. } => {
                let help = "a host program can drive only Verilog that Verilator accepts".to_owned();
                Error::Rejected { simulator, what: "the system", complaint, files, help }
            }
            other => other,
        })?;
        Ok(Self { root: root.to_owned(), program, _scratch: scratch })
    }

    /// Runs it to its end. The bench must print `kerf-cycle N` every minute or so. `echo` is told the other lines.
    pub fn run(&self, arguments: &[String], echo: &dyn Fn(&str)) -> Result<Exit, Error> {
        let cycles = std::cell::Cell::new(0);
        let said = self.program.run_aloud(
            self.program.folder(&self.root),
            arguments,
            Unknowns::Zero,
            &|cycle| cycles.set(cycle),
            echo,
        )?;
        let complaint = said.tail.lines().find(|line| line.contains("%Error") || line.contains("%Fatal"));
        let complaint = complaint.map(str::to_owned).or(said.complaint).unwrap_or_else(|| said.tail.clone());
        Ok(Exit {
            complaint: (!said.has_succeeded).then(|| complaint + &said.links.refusals),
            tail: said.tail,
            cycles: cycles.get(),
            counts: said.links.counts,
        })
    }
}
