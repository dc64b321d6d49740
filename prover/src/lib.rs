//! Proves that a unit of Verilog is latency-insensitive: that its words do not depend on when words arrive.
//!
//! Yosys reads the unit inside a `harness`, and `lower` makes a `circuit` of that. `miter` states the question about
//! two `runs` of it, which ABC answers. Where no proof is found, `witness` looks for a run that shows why.

mod aig;
mod arithmetic;
mod cells;
mod circuit;
mod conduct;
mod control;
mod fifo;
mod harness;
mod lower;
mod miter;
mod operators;
mod reset;
mod rest;
mod runs;
mod simulator;
mod task;
mod tools;
mod witness;

use std::path::Path;

use cells::Module;
use circuit::Circuit;
pub use harness::range;
use lower::{Detail, lower};
use miter::Miter;
pub use rest::{comes_once, is_still_at_rest};
use simulator::Simulator;
pub use task::{Finding, Port, Protocol, Task};
pub use tools::yosys_version;
use tools::{Failure, Search};
pub use witness::{Habit, Stall, Witness};

/// Changes whenever a finding might, so that none is taken from an older cache.
pub const REVISION: u32 = 7;

/// Lowering recurses along the logic. Only the pages that it touches cost memory.
const STACK_BYTES: usize = 1 << 30;

/// One try at a proof, with its budget.
struct Attempt {
    detail: Detail,
    /// Through how many different registers a word is followed.
    reach: usize,
    /// The most gates that ABC is given, and the most frames that it may search.
    gates: usize,
    frames: usize,
}

/// From the quickest to the most exact.
const ATTEMPTS: [Attempt; 3] = [
    Attempt { detail: Detail { bits: 3, words: 2 }, reach: 0, gates: 20_000, frames: 60 },
    Attempt { detail: Detail { bits: 5, words: 8 }, reach: 3, gates: 5_000, frames: 40 },
    Attempt { detail: Detail { bits: 16, words: 8 }, reach: 3, gates: 2_000, frames: 24 },
];

/// A large question gets fewer frames, so that its gates times its frames stay under this.
const MAX_GATE_FRAMES: usize = 100_000;

/// From so many ports on, induction comes first. The search alone learns what it must know of each port anew, which takes
/// time with the cube of their number.
const MANY_PORTS: usize = 32;
/// The cycles that a step of that induction assumes.
const INDUCTION_CYCLES: usize = 4;
/// The gates that such a unit gets for each port beside its budget, which is about what a port's neighbour takes.
const PORT_GATES: usize = 30;

/// Every operator as gates, and every memory as a memory.
const SIMULATED: Detail = Detail { bits: usize::MAX, words: 0 };

/// Works in `folder`, which is empty. An `Err` says which tool failed; it says nothing of the unit.
pub fn prove(task: &Task, folder: &Path) -> Result<Finding, String> {
    let work = || tools::elaborate(task, folder).and_then(|module| decide(&module, task, folder));
    let outcome = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    });
    match outcome {
        Ok(finding) => Ok(finding),
        Err(Failure::Rejected(message)) => Ok(Finding::Undecided(format!("{UNREAD}: {message}"))),
        Err(Failure::Trouble(message)) => Err(message),
    }
}

/// How the reason starts when a task is undecided because of its Verilog.
pub const UNREAD: &str = "Yosys cannot read it";

fn decide(module: &Module, task: &Task, folder: &Path) -> Result<Finding, Failure> {
    if task.has_two_clocks {
        return Ok(match lower(module, task, SIMULATED) {
            Ok(circuit) if fifo::is_fifo(&circuit, task) => Finding::Fifo,
            Ok(_) => Finding::Undecided("it has streams on two clocks, and is no plain FIFO".to_owned()),
            Err(reason) => Finding::Undecided(reason),
        });
    }
    for (port, found) in task.ports.iter().enumerate() {
        if let Protocol::Counted { partner, is_return } = found.protocol {
            let count = if is_return { conduct::count_credits } else { conduct::count_room };
            let circuit = lower(module, task, SIMULATED).ok().filter(Simulator::can_run);
            let credits = circuit.map(|circuit| Finding::Credits(count(&circuit, task, [port, partner])));
            return Ok(credits.unwrap_or_else(|| Finding::Undecided("it cannot be simulated".to_owned())));
        }
    }
    let [first, later @ ..] = &ATTEMPTS;
    let for_proof = |attempt: &Attempt| {
        let mut circuit = lower(module, task, attempt.detail)?;
        circuit.merge_settings();
        Ok(circuit)
    };
    let circuit = match for_proof(first) {
        Ok(circuit) => circuit,
        Err(reason) => return Ok(Finding::Undecided(reason)),
    };
    let mut gates = match first.run(&circuit, task, folder)? {
        Outcome::Proved(finding) => return Ok(finding),
        Outcome::Open { gates } => gates,
    };
    let mut is_fifo = false;
    if let Ok(circuit) = lower(module, task, SIMULATED) {
        if let Some(port) = conduct::find_breach(&circuit, task) {
            return Ok(Finding::Breaks(port));
        }
        is_fifo = fifo::is_fifo(&circuit, task);
        if is_fifo && !circuit.memories.is_empty() {
            return Ok(Finding::Fifo);
        }
        if !is_fifo && let Some(witness) = witness::find_witness(&circuit, task, &module.compared_constants())
        {
            return Ok(Finding::Refuted(witness));
        }
    }
    // Each attempt is larger than the last, so one that would be over its budget is not even built.
    for attempt in later.iter().take(if is_fifo { 1 } else { later.len() }) {
        let circuit = (gates <= attempt.gates).then(|| for_proof(attempt).ok()).flatten();
        let Some(circuit) = circuit else { break };
        match attempt.run(&circuit, task, folder)? {
            Outcome::Proved(finding) => return Ok(finding),
            Outcome::Open { gates: more } => gates = more,
        }
    }
    Ok(if is_fifo {
        Finding::Fifo
    } else {
        Finding::Undecided("no proof was found within the budget".to_owned())
    })
}

enum Outcome {
    Proved(Finding),
    /// Nothing is shown. The question had this many gates.
    Open {
        gates: usize,
    },
}

impl Attempt {
    fn run(&self, circuit: &Circuit, task: &Task, folder: &Path) -> Result<Outcome, Failure> {
        let Some(mut miter) = Miter::new(circuit, task, self.reach) else {
            return Ok(Outcome::Open { gates: usize::MAX });
        };
        let mut questions =
            [miter.differs, miter.withdraws, miter.is_uneven].map(|bad| miter.aig.reduced(bad));
        let (gates, has_many_ports) = (questions[0].0.size(), task.ports.len() >= MANY_PORTS);
        let spare = if has_many_ports { PORT_GATES * task.ports.len() } else { 0 };
        if gates > self.gates + spare {
            return Ok(Outcome::Open { gates });
        }
        if has_many_ports {
            let differs = miter.differs_for_induction();
            questions[0] = miter.aig.reduced(differs);
        }
        // To ABC, 0 frames are no limit.
        let frames = self.frames.min(MAX_GATE_FRAMES / gates).max(1);
        let search = Search { frames, induction: has_many_ports.then_some(INDUCTION_CYCLES) };
        // The further questions matter only once the first is proved.
        let (first, further) = questions.split_at(1);
        if tools::are_never(first, search, folder)? != [true] {
            return Ok(Outcome::Open { gates });
        }
        let holds = tools::are_never(further, search, folder)?;
        Ok(Outcome::Proved(Finding::Proved { may_withdraw: !holds[0], is_fork: holds[1] }))
    }
}
