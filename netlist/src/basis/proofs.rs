//! Asks the prover, side by side and through the cache.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use indexmap::IndexSet;
use kerf_prover::{Finding, Port, REVISION, Task};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::boundary::Boundary;
use super::{plain, wrapper};
use crate::cache::CacheKey;
use crate::design::Design;
use crate::handles::BlockId;
use crate::preprocess::pragma;
use crate::temporary::private_folder;
use crate::vendor::amd;

/// A unit with more Verilog than this, in bytes, is not given to Yosys.
const MAX_BYTES: usize = 400_000;

/// The wrapper round it names each bit of its ports, which is much text and little logic.
const MAX_WRAPPER_BYTES: usize = 4 * MAX_BYTES;

/// A callee may have only this much, because that proof takes every operator apart into gates.
const MAX_CALLEE_BYTES: usize = 100_000;

/// The modules of Kerf's floating-point models that have no state.
const FLOAT_FUNCTIONS: [&str; 5] = ["arithmetic", "compare", "convert", "from_fixed", "to_fixed"];

/// Is told how many proofs are done, and of how many.
pub(crate) type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

pub(super) struct Prover<'a> {
    design: &'a Design,
    progress: Progress<'a>,
    yosys: OnceLock<Option<Vec<u8>>>,
    pub known: FxHashMap<Question, Finding>,
}

/// What is asked of a boundary. Like blocks ask the same.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Question {
    wrapper: String,
    ports: Vec<Port>,
    has_run: bool,
}

impl<'a> Prover<'a> {
    pub fn new(design: &'a Design, progress: Progress<'a>) -> Self {
        Self { design, progress, yosys: OnceLock::new(), known: FxHashMap::default() }
    }

    pub fn prove(&mut self, boundaries: &[&Boundary]) -> Vec<Finding> {
        let Design { netlist, dataflow, .. } = self.design;
        let question = |boundary: &&Boundary| Question {
            wrapper: wrapper::verilog(netlist, dataflow, boundary, &|name| self.design.exported_name(name)),
            ports: boundary.crossings.iter().map(|crossing| crossing.port).collect(),
            has_run: boundary.has_run,
        };
        let questions: Vec<_> = boundaries.par_iter().map(question).collect();
        let mut asked = IndexSet::new();
        let mut open = Vec::new();
        for (question, boundary) in questions.iter().zip(boundaries) {
            if !self.known.contains_key(question) && asked.insert(question) {
                open.push((question, *boundary));
            }
        }
        let done = AtomicUsize::new(0);
        let answer = |&(question, boundary): &(&Question, &Boundary)| {
            let finding = self.answer(question, boundary).unwrap_or_else(Finding::Undecided);
            (self.progress)(done.fetch_add(1, Ordering::Relaxed) + 1, open.len());
            (question.clone(), finding)
        };
        let answers: Vec<_> = open.par_iter().with_max_len(1).map(answer).collect();
        self.known.extend(answers);
        questions.iter().map(|question| self.known[question].clone()).collect()
    }

    fn answer(&self, question: &Question, boundary: &Boundary) -> Result<Finding, String> {
        if question.ports.is_empty() {
            return Ok(Finding::Proved { may_withdraw: false, is_fork: true });
        }
        if let Some(obstacle) = boundary.obstacle {
            return Err(obstacle.to_owned());
        }
        let version = self.yosys.get_or_init(kerf_prover::yosys_version);
        let version = version.as_ref().ok_or("Yosys, which the proof needs, is not installed")?;
        let task = self.task(question, boundary)?;
        let bytes = serde_json::to_vec(&task).map_err(|cause| cause.to_string())?;
        let key = CacheKey::new("proofs").with(REVISION.to_le_bytes()).with(version).with(bytes);
        if let Some(finding) = key.get().and_then(|bytes| serde_json::from_slice(&bytes).ok()) {
            return Ok(finding);
        }
        let folder =
            private_folder("kerf-proof").map_err(|cause| format!("cannot make a folder: {cause}"))?;
        let finding = kerf_prover::prove(&task, folder.path())?;
        key.put(&serde_json::to_vec(&finding).unwrap_or_default());
        Ok(finding)
    }

    fn task(&self, question: &Question, boundary: &Boundary) -> Result<Task, String> {
        let Question { wrapper, ports, has_run } = question;
        let (steady, noise) = (boundary.settings.len(), boundary.noise.len());
        let unit = unit(self.design, &boundary.blocks, wrapper)?;
        let has_double_clock = self.design.dataflow.interface.double_clock.is_some();
        Ok(Task { ports: ports.clone(), steady, noise, has_run: *has_run, has_double_clock, ..unit })
    }
}

/// A task that has only the Verilog: that of `blocks`, and the `wrapper` round them.
fn unit(design: &Design, blocks: &[BlockId], wrapper: &str) -> Result<Task, String> {
    let set = design.sources(blocks.iter().copied());
    let glue = blocks
        .iter()
        .filter_map(|&block| design.netlist.blocks[block].glue())
        .flat_map(|glue| glue.texts.iter().flatten());
    let texts = glue
        .flat_map(|fragment| design.netlist.texts_of(fragment))
        .chain(set.verilog.iter().map(|file| &*file.1));
    if texts.map(str::len).sum::<usize>() > MAX_BYTES || wrapper.len() > MAX_WRAPPER_BYTES {
        return Err("it is too large for a proof".to_owned());
    }
    let (mut functions, mut verilog) = (String::new(), String::new());
    // A body that a pragma hides from synthesis says nothing of the hardware.
    let models = set.models.into_iter().filter(|(_, text)| !pragma::may_be_in(text));
    let models = models.filter(|(name, _)| !name.starts_with(amd::OWN_GLOBALS));
    for (name, text) in models.chain(set.verilog) {
        let function = name.strip_prefix("kerf_float_").and_then(|rest| rest.strip_suffix(".v"));
        match text.split_once("\n);").filter(|_| function.is_some_and(|name| FLOAT_FUNCTIONS.contains(&name)))
        {
            Some((header, _)) => functions += &format!("{header});\nendmodule\n"),
            None => verilog += &format!("{text}\n"),
        }
    }
    let verilog = plain::for_yosys(verilog + wrapper);
    let mut data = Vec::new();
    for (name, path) in set.data {
        data.push((name, std::fs::read(&path).map_err(|cause| format!("{}: {cause}", path.display()))?));
    }
    // A proof holds for any contents of a memory that has none.
    data.extend(set.absent.into_keys().map(|name| (name, Vec::new())));
    Ok(Task { verilog, functions, data, ..Task::default() })
}

/// Whether it is proved that the outputs of the callee `block`, which `wrapper` watches, hold still between its calls.
pub(crate) fn is_still_at_rest(design: &Design, block: BlockId, wrapper: &str) -> bool {
    let prove = || {
        let task =
            unit(design, &[block], wrapper).ok().filter(|task| task.verilog.len() <= MAX_CALLEE_BYTES)?;
        let key = CacheKey::new("proofs").with(REVISION.to_le_bytes()).with(kerf_prover::yosys_version()?);
        let key = key.with(serde_json::to_vec(&task).ok()?);
        if let Some(known) = key.get() {
            return Some(known == [1]);
        }
        let holds = kerf_prover::is_still_at_rest(&task, private_folder("kerf-proof").ok()?.path()).ok()?;
        key.put(&[u8::from(holds)]);
        Some(holds)
    };
    prove().unwrap_or(false)
}
