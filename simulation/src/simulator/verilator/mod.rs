//! Makes a program with Verilator: the test bench with the design's smaller modules, and the `blocks` that are compiled apart.

pub(crate) mod blocks;
mod make;
mod model;
mod wrappers;

use std::fs;
use std::io::Result;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use kerf_netlist::{CacheKey, Preprocessed};

use super::{Job, PROGRAM, Simulator, cache};
use blocks::{Block, Blocks};
use make::{LIBRARY, Make, Optimisation, Sources};

/// The design's own warnings are not Kerf's to report. Intel's library drives some bits of a vector by wire and others
/// by register, which Verilator refuses unless told. Assertions are on by default from 5.038, and a verdict must not
/// depend on the version. The C++ compiler's time and memory grow faster than a function does.
const FLAGS: &str = "--cc --timescale 1ns/1ps -Wno-fatal -Wno-lint -Wno-style -Wno-ZERODLY -Wno-BLKANDNBLK --no-assert \
                     --output-split-cfuncs 4000";

/// Verilator must unroll the loop that shifts a FIFO, and gives up on a long one. Unrolling every long loop makes
/// much code, so each of these is tried only when the one before has failed.
const UNROLLING: [&str; 3] =
    ["", "--unroll-count 600 --unroll-stmts 1000000", "--unroll-count 70000 --unroll-stmts 100000000"];

/// The class that Verilator makes of the test bench.
const MODEL: &str = "Vkerf_bench";
/// The file that holds a [`Translation`], beside the bench's objects.
const NOTE: &str = "translation";
/// The file with the C++ that runs the blocks.
const RUNTIME: &str = "kerf_blocks.cpp";

/// What came of the bench in Verilator.
#[derive(Clone, Copy, Default)]
struct Translation {
    /// An index into [`UNROLLING`].
    unrolling: usize,
    /// The bytes of C++ that hold its logic.
    logic: usize,
}

impl Translation {
    fn read(folder: &Path) -> Option<Self> {
        let text = fs::read_to_string(folder.join(NOTE)).ok()?;
        let (unrolling, logic) = text.split_once(' ')?;
        Some(Self { unrolling: unrolling.parse().ok()?, logic: logic.parse().ok()? })
    }
}

/// What a program was made with.
#[derive(Default)]
pub(crate) struct Made {
    bench: Translation,
    blocks: Vec<Block>,
}

impl Made {
    /// If it has blocks that can sleep: the logic that never does, in the unit in which a run tells their work.
    pub fn steady_logic(&self) -> Option<u64> {
        (!self.blocks.is_empty()).then_some(self.bench.logic as u64)
    }
}

/// What a tool said when it failed.
type Complaint = String;

fn outcome(output: Output) -> std::result::Result<(), Complaint> {
    if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).into_owned()) }
}

fn tool_key() -> Option<CacheKey> {
    Some(Simulator::Verilator.tool_key()?.with(FLAGS).with(wrappers::HEADER))
}

/// Runs Verilator with the arguments that `add` gives it, from the step `unrolling` on. Returns the last step too.
fn verilate(mut unrolling: usize, is_shared: bool, add: impl Fn(&mut Command)) -> Result<(Output, usize)> {
    loop {
        let mut command = Command::new("verilator");
        command.args(FLAGS.split(' ')).args(UNROLLING[unrolling].split_whitespace());
        // Newer versions would look through the public inputs that let instances share their code.
        command.args(is_shared.then_some("-fno-dfg-peephole"));
        add(&mut command);
        let output = command.stdin(Stdio::null()).output()?;
        if unrolling + 1 == UNROLLING.len()
            || !String::from_utf8_lossy(&output.stderr).contains("%Error-BLKLOOPINIT")
        {
            return Ok((output, unrolling));
        }
        unrolling += 1;
    }
}

/// Makes the program of `job`. Whatever keeps the blocks from being compiled apart, such as a bench that reaches into one,
/// the design's files are then given to Verilator as they are. So a complaint is always about those.
pub(super) fn build(job: &Job) -> Result<std::result::Result<Made, Complaint>> {
    if let Some(made) = in_pieces(job)? {
        return Ok(Ok(made));
    }
    match bench(job, &job.design.verilog, Simulator::Verilator.key(job))? {
        Ok(bench) => Ok(link(job, &[])?.map(|()| Made { bench, blocks: Vec::new() })),
        Err(complaint) => Ok(Err(complaint)),
    }
}

fn in_pieces(job: &Job) -> Result<Option<Made>> {
    let mut command = Command::new("verilator");
    job.add_settings(command.args(["-E", "--timing"]));
    let output = command.args(&job.design.verilog).stdin(Stdio::null()).output()?;
    if !output.status.success() {
        return Ok(None);
    }
    let design = Preprocessed::new(String::from_utf8_lossy(&output.stdout).into_owned());
    let blocks = Blocks::find(job, &design)?;
    let (rest, hash) = design.without(&Vec::from_iter(blocks.all.iter().map(|block| &*block.module)));
    let stand_ins = String::from_iter(blocks.all.iter().map(|block| &*block.stand_in));
    let files = ["kerf_stand_ins.sv", "kerf_design.sv"].map(|name| job.build.join(name));
    files.iter().zip([&stand_ins, &rest]).try_for_each(|(file, text)| fs::write(file, text))?;
    let key = Simulator::Verilator.bench_key(job).map(|key| key.with(hash).with(stand_ins));
    let (bench, are_compiled) = std::thread::scope(|scope| {
        let compiling = scope.spawn(|| blocks.compile(job));
        (bench(job, &files, key), compiling.join().expect("compiling does not panic"))
    });
    let (Ok(bench), true) = (bench?, are_compiled?) else { return Ok(None) };
    Ok(link(job, &blocks.all)?.ok().map(|()| Made { bench, blocks: blocks.all }))
}

fn bench_folder(job: &Job) -> PathBuf {
    job.build.join("bench")
}

/// Compiles the test bench with the files `design` into objects, unless they are cached under `key`.
fn bench(
    job: &Job,
    design: &[PathBuf],
    key: Option<CacheKey>,
) -> Result<std::result::Result<Translation, Complaint>> {
    let (folder, optimisation) = (&bench_folder(job), Optimisation::of(job.cycles));
    fs::remove_dir_all(folder).ok();
    fs::create_dir_all(folder)?;
    let key = key.map(|key| key.with(format!("{FLAGS} {optimisation:?}")).with(wrappers::HEADER));
    if let Some(kept) =
        key.as_ref().filter(|key| cache::fetch(key, folder)).and_then(|_| Translation::read(folder))
    {
        return Ok(Ok(kept));
    }
    // Only the unsplit design is run with its unknowns both ways.
    let unknowns = if job.earlier.is_some() { "0" } else { "unique" };
    let is_shared = job.design.verilog.iter().any(|file| file.ends_with("kerf_sharing.v"));
    let attempt = |unrolling, further: &[&str]| -> Result<_> {
        let (output, unrolling) = verilate(unrolling, is_shared, |command| {
            command
                .args(["--exe", "--main", "--timing", "--top-module", job.top, "--prefix", MODEL])
                .args(further);
            // To write out each operation on the bridges' wide words makes much code, which only a long run repays.
            command.args(
                (optimisation != Optimisation::MOST).then_some(["--expand-limit", "2"]).into_iter().flatten(),
            );
            // A ready that passes through a row of blocks may take a round for each.
            command.args(["--converge-limit", "2000", "--x-assign", unknowns, "--x-initial"]);
            command.args([if job.is_zeroed { "0" } else { unknowns }, "--Mdir"]).arg(folder);
            job.add_settings(command).args(job.files).args(design);
        })?;
        let output = if output.status.success() { objects(job, folder, optimisation)? } else { output };
        Ok((outcome(output), unrolling))
    };
    let (mut made, unrolling) = attempt(job.earlier.map_or(0, |program| program.made.bench.unrolling), &[])?;
    // Verilator 5.006 writes wrong C++ for a choice between unpacked structures, as in FINN's `memstream`.
    if made.as_ref().is_err_and(|complaint| complaint.contains("__struct")) {
        made = attempt(unrolling, &["--structs-packed"])?.0;
    }
    if let Err(complaint) = made {
        return Ok(Err(complaint));
    }
    let logic = Sources::read(folder, MODEL)?.logic_bytes()?;
    fs::write(folder.join(NOTE), format!("{unrolling} {logic}"))?;
    let others =
        [NOTE.to_owned(), format!("{MODEL}.mk"), format!("{MODEL}_classes.mk")].map(|name| folder.join(name));
    let files = [make::objects_in(folder)?, others.into()].concat();
    key.iter().for_each(|key| cache::store(key, &files));
    Ok(Ok(Translation { unrolling, logic }))
}

/// Compiles the bench's C++, and Verilator's own library unless another program has that.
fn objects(job: &Job, folder: &Path, optimisation: Optimisation) -> Result<Output> {
    let sources = Sources::read(folder, MODEL)?;
    let library = make::library(folder, MODEL)?;
    let key = tool_key().map(|key| key.with(&library));
    let is_alike = |other: &&Path| make::library(other, MODEL).is_ok_and(|other| other == library);
    let earlier = job.earlier.and_then(|program| program.file.parent()).filter(is_alike);
    let is_known = earlier
        .is_some_and(|earlier| fs::copy(earlier.join(LIBRARY), folder.join(LIBRARY)).is_ok())
        || key.as_ref().is_some_and(|key| cache::fetch(key, folder));
    let mut make = Make::objects(sources, optimisation)?;
    make.add_given(MODEL)?;
    if is_known {
        return make.run();
    }
    make.add_library(&library)?;
    let output = make.run()?;
    key.filter(|_| output.status.success()).iter().for_each(|key| cache::store(key, &[folder.join(LIBRARY)]));
    Ok(output)
}

fn link(job: &Job, blocks: &[Block]) -> Result<std::result::Result<(), Complaint>> {
    let folder = &bench_folder(job);
    for object in blocks::objects(blocks)? {
        fs::hard_link(&object, folder.join(object.file_name().unwrap_or_default()))?;
    }
    let objects = make::objects_in(folder)?.into_iter();
    let mut inputs =
        Vec::from_iter(objects.filter_map(|object| Some(object.file_name()?.to_str()?.to_owned())));
    if !blocks.is_empty() {
        let models = Vec::from_iter(blocks.iter().map(|block| (&*block.module, &*block.model)));
        fs::write(folder.join(RUNTIME), wrappers::runtime(&models))?;
        inputs.push(RUNTIME.to_owned());
    }
    Ok(outcome(Make::link(folder, MODEL, PROGRAM, &inputs)?.run()?))
}

/// Where [`build`] leaves the program.
pub(super) fn program(job: &Job) -> PathBuf {
    bench_folder(job).join(PROGRAM)
}
