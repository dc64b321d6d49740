//! Asks the prover, side by side and through the cache.

use std::path::Path;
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
use crate::export::lowered::Lowered;
use crate::handles::BlockId;
use crate::netlist::Instance;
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
    has_two_clocks: bool,
}

impl<'a> Prover<'a> {
    pub fn new(design: &'a Design, progress: Progress<'a>) -> Self {
        Self { design, progress, yosys: OnceLock::new(), known: FxHashMap::default() }
    }

    pub fn prove(&mut self, boundaries: &[&Boundary]) -> Vec<Finding> {
        let Design { netlist, dataflow, .. } = self.design;
        let question = |boundary: &&Boundary| Question {
            wrapper: wrapper::verilog(netlist, dataflow, boundary, &|instance| {
                self.design.with_parameters(instance)
            }),
            ports: boundary.crossings.iter().map(|crossing| crossing.port).collect(),
            has_run: boundary.has_run,
            has_two_clocks: boundary.timing.has_two_clocks,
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
            let finding = self.answer(question, boundary, &[]);
            let is_unread =
                matches!(&finding, Ok(Finding::Undecided(cause)) if cause.starts_with(kerf_prover::UNREAD));
            let finding =
                is_unread.then(|| self.answer_lowered(question, boundary)).flatten().unwrap_or(finding);
            let finding = finding.unwrap_or_else(Finding::Undecided);
            (self.progress)(done.fetch_add(1, Ordering::Relaxed) + 1, open.len());
            (question.clone(), finding)
        };
        let answers: Vec<_> = open.par_iter().with_max_len(1).map(answer).collect();
        self.known.extend(answers);
        questions.iter().map(|question| self.known[question].clone()).collect()
    }

    /// The same question of the blocks as Kerf flattens them, if it can.
    fn answer_lowered(&self, question: &Question, boundary: &Boundary) -> Option<Result<Finding, String>> {
        let Design { netlist, dataflow, .. } = self.design;
        let instances = boundary.blocks.iter().filter_map(|&block| netlist.blocks[block].instance());
        let lowered =
            Vec::from_iter(instances.filter_map(|instance| Some((instance, self.design.lowered(instance)?))));
        let name = |instance: &Instance| match lowered.iter().find(|known| std::ptr::eq(known.0, instance)) {
            Some((_, lowered)) => lowered.module.clone(),
            None => self.design.with_parameters(instance),
        };
        (!lowered.is_empty()).then(|| {
            let wrapper = wrapper::verilog(netlist, dataflow, boundary, &name);
            self.answer(&Question { wrapper, ..question.clone() }, boundary, &lowered)
        })
    }

    fn answer(
        &self,
        question: &Question,
        boundary: &Boundary,
        lowered: &[(&Instance, Lowered)],
    ) -> Result<Finding, String> {
        if question.ports.is_empty() {
            return Ok(Finding::Proved { may_withdraw: false, is_fork: true });
        }
        if let Some(obstacle) = boundary.obstacle {
            return Err(obstacle.to_owned());
        }
        if question.has_two_clocks && question.ports.len() != 2 {
            return Err("it has streams on two clocks, and more streams than a FIFO".to_owned());
        }
        let version = self.yosys.get_or_init(kerf_prover::yosys_version);
        let version = version.as_ref().ok_or("Yosys, which the proof needs, is not installed")?;
        let task = self.task(question, boundary, lowered)?;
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

    fn task(
        &self,
        question: &Question,
        boundary: &Boundary,
        lowered: &[(&Instance, Lowered)],
    ) -> Result<Task, String> {
        let &Question { ref wrapper, ref ports, has_run, has_two_clocks } = question;
        let (steady, noise) = (boundary.settings.len(), boundary.noise.len());
        let unit = unit(self.design, &boundary.blocks, wrapper, lowered)?;
        let has_double_clock = !boundary.timing.doubles.is_empty();
        Ok(Task { ports: ports.clone(), steady, noise, has_run, has_double_clock, has_two_clocks, ..unit })
    }
}

/// A task that has only the Verilog: that of `blocks`, and the `wrapper` round them.
fn unit(
    design: &Design,
    blocks: &[BlockId],
    wrapper: &str,
    lowered: &[(&Instance, Lowered)],
) -> Result<Task, String> {
    let mut set = design.sources_in(blocks.iter().copied(), true);
    if !lowered.is_empty() {
        let instances = blocks.iter().filter_map(|&block| design.netlist.blocks[block].instance());
        let whole =
            instances.filter(|&instance| !lowered.iter().any(|known| std::ptr::eq(known.0, instance)));
        let leaves =
            whole.map(|instance| &instance.module).chain(lowered.iter().flat_map(|known| &known.1.leaves));
        set.verilog = design.export(leaves, &[], true).verilog;
        let texts = lowered.iter().map(|(_, lowered)| (lowered.module.clone(), lowered.verilog.clone()));
        set.verilog.extend(std::collections::BTreeMap::from_iter(texts));
    }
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
    let task = unit(design, &[block], wrapper, &[]).ok();
    task.is_some_and(|task| holds(&task, kerf_prover::is_still_at_rest))
}

/// Whether it is proved that the reset which the blocks of `boundary` make comes only once.
pub(super) fn comes_once(design: &Design, boundary: &Boundary) -> bool {
    let wrapper = wrapper::verilog(&design.netlist, &design.dataflow, boundary, &|instance| {
        design.with_parameters(instance)
    });
    let (steady, noise) = (boundary.settings.len(), boundary.noise.len());
    let has_double_clock = !boundary.timing.doubles.is_empty();
    let task = unit(design, &boundary.blocks, &wrapper, &[]).ok();
    task.is_some_and(|task| holds(&Task { steady, noise, has_double_clock, ..task }, kerf_prover::comes_once))
}

/// The answer of `question` for a `task` that is taken apart into gates, through the cache.
fn holds(task: &Task, question: fn(&Task, &Path) -> Result<bool, String>) -> bool {
    let prove = || {
        (task.verilog.len() <= MAX_CALLEE_BYTES).then_some(())?;
        let key = CacheKey::new("proofs").with(REVISION.to_le_bytes()).with(kerf_prover::yosys_version()?);
        let key = key.with(serde_json::to_vec(task).ok()?);
        if let Some(known) = key.get() {
            return Some(known == [1]);
        }
        let holds = question(task, private_folder("kerf-proof").ok()?.path()).ok()?;
        key.put(&[u8::from(holds)]);
        Some(holds)
    };
    prove().unwrap_or(false)
}
