//! The unsplit run, and the search for a stimulus with which it finishes and gives something to compare.

use std::collections::HashMap;

use crate::arguments::{self, DEFAULT_STARTS};
use crate::bench::{Bench, Purpose};
use crate::compare::hang;
use crate::edge::Access;
use crate::error::Error;
use crate::evidence::{assumptions, gaps, known_words, weakness};
use crate::harness::Harness;
use crate::simulator::Program;
use crate::stimulus::{Guess, Inputs};
use crate::testbench::memory_key;
use crate::timing::Timing;
use crate::trace::{Ending, Trace};

/// What the scalars get, in turn, when random values give nothing to compare. A size often has to be a multiple of
/// some power of two, and a mode to be one of the first.
const FALLBACK_SCALARS: [u64; 3] = [64, 0, 1];

/// The unsplit run at full rate, which all others are held against.
pub struct Reference {
    pub(crate) program: Program,
    pub(crate) trace: Trace,
    /// What gives a later run the same words.
    pub(crate) arguments: Vec<String>,
    pub(crate) is_serial: bool,
    /// How fast it was.
    pub timing: Timing,
    /// The words a cycle on each channel that could be watched, by name.
    pub rates: HashMap<String, f64>,
    /// What agreement with it leaves open.
    pub warnings: Vec<String>,
    /// Why agreement with it is weak evidence, if all its output is zero or never changes.
    pub weakness: Option<String>,
}

/// What Kerf chooses for a run.
#[derive(Clone, Copy)]
struct Choice {
    starts: u32,
    /// Whether a start waits for the done before it.
    is_serial: bool,
    guess: Guess,
}

struct Run {
    choice: Choice,
    trace: Trace,
    /// Whether a run with unknowns taken the other way took another course, so that they could not be marked.
    depends_on_unknowns: bool,
}

struct Search<'a> {
    harness: &'a Harness<'a>,
    program: &'a Program,
    bench: &'a Bench,
    inputs: &'a Inputs,
    seed: u64,
}

impl Reference {
    pub(crate) fn find(harness: &Harness, bench: &Bench, inputs: &Inputs, seed: u64) -> Result<Self, Error> {
        let program = harness.compile(bench, None, arguments::expected_cycles(inputs, bench))?;
        let search = Search { harness, program: &program, bench, inputs, seed };
        let Run { choice, trace, depends_on_unknowns } = search.best()?;
        search.check_ending(&trace)?;
        harness.keep(bench, "unsplit", &trace)?;

        let unknowns = "the design depends on registers that start as x; they were taken as 0";
        let warnings =
            depends_on_unknowns.then(|| unknowns.to_owned()).into_iter().chain(gaps(bench, inputs, &trace));
        let fixed = match choice.guess {
            Guess::Fixed(value) => {
                Some(format!("random scalars gave nothing to compare, so all were {value}"))
            }
            Guess::Random => None,
        };
        Ok(Self {
            arguments: [search.offer(choice)?, arguments::following(bench, &trace)].concat(),
            is_serial: choice.is_serial,
            timing: Timing::measure(bench, &trace, &trace),
            rates: rates(bench, &trace),
            warnings: warnings.chain(fixed).collect(),
            weakness: weakness(bench, &trace),
            program,
            trace,
        })
    }
}

fn rates(bench: &Bench, trace: &Trace) -> HashMap<String, f64> {
    let used = trace.probes.iter().filter(|seen| seen.words > 0);
    let busy = used.map(|seen| seen.last - seen.first + 1).max().unwrap_or(1);
    let probes = bench.unsplit.probes.iter().zip(&trace.probes);
    probes.map(|(probe, seen)| (probe.channel.clone(), seen.words as f64 / busy as f64)).collect()
}

impl Search<'_> {
    /// The first run that gives something to compare or, if none does, the first of all.
    fn best(&self) -> Result<Run, Error> {
        let is_useful = |run: &Run| {
            matches!(run.trace.ending, Ending::Quiet | Ending::Endless)
                && known_words(self.bench, &run.trace) > 0
        };
        let first = self.settle(Guess::Random)?;
        if !is_useful(&first)
            && first.trace.ending != Ending::Timeout
            && self.inputs.unset(self.bench).next().is_some()
        {
            for guess in FALLBACK_SCALARS.map(Guess::Fixed) {
                if let Some(run) = self.settle(guess).ok().filter(is_useful) {
                    return Ok(run);
                }
            }
        }
        Ok(first)
    }

    /// Finds how many starts suit the design, and whether they may overlap.
    fn settle(&self, guess: Guess) -> Result<Run, Error> {
        let bench = self.bench;
        let can_wait = bench.find(Purpose::Start).and(bench.find(Purpose::Done)).is_some();
        let has_axi =
            !bench.slaves.is_empty() || bench.memories.iter().any(|memory| memory.access == Access::Axi);
        let starts = self.inputs.starts.unwrap_or(DEFAULT_STARTS);
        let mut run =
            self.run(Choice { starts, is_serial: can_wait && (has_axi || bench.is_called), guess })?;
        // A design may manage a few starts and not many, and the few are still worth comparing.
        let adjust = |run: Run, choice| -> Result<Run, Error> {
            let again = self.run(choice)?;
            Ok(if again.trace.ending == Ending::Quiet { again } else { run })
        };
        if can_wait && !run.choice.is_serial && self.has_race(&run.trace) {
            let choice = Choice { is_serial: true, ..run.choice };
            run = adjust(run, choice)?;
        }
        if let Some(starts) = arguments::better_starts(self.inputs, bench, starts, &run.trace) {
            let choice = Choice { starts, ..run.choice };
            run = adjust(run, choice)?;
        }
        Ok(run)
    }

    /// Whether overlapping starts make what a RAM gives depend on timing: it is written as well as read, or it is
    /// still read once the start has been taken, when it already holds the next one's contents.
    fn has_race(&self, trace: &Trace) -> bool {
        self.bench.ledgers().iter().filter(|ledger| ledger.is_memory).enumerate().any(|(index, ledger)| {
            let [reads, late] = ["_reads", "_late"].map(|what| trace.count(&(memory_key(index) + what)));
            let is_written = ledger.keys.iter().any(|key| trace.count(key) > 0);
            late > 0 || is_written && (reads > 0 || self.bench.memories[index].access == Access::Register)
        })
    }

    /// Writes the stimulus, and returns the arguments that give it to a run.
    fn offer(&self, Choice { starts, is_serial, guess }: Choice) -> Result<Vec<String>, Error> {
        let mut arguments = self.harness.stimulus(self.inputs.files(self.bench, self.seed, starts, guess))?;
        arguments.extend(arguments::limits(self.inputs, self.bench, starts));
        arguments.push(arguments::seed(self.seed));
        arguments.extend(is_serial.then(|| "+serial".to_owned()));
        Ok(arguments)
    }

    fn run(&self, choice: Choice) -> Result<Run, Error> {
        let arguments =
            [self.offer(choice)?, arguments::leading(self.inputs, self.bench, choice.is_serial)].concat();
        let probes = self.bench.unsplit.probes.len();
        let run = |high| self.harness.run(self.program, "the unsplit design", probes, &arguments, high);
        let (low, high) = rayon::join(|| run(false), || self.program.is_two_state().then(|| run(true).ok()));
        let mut trace = low?;
        let depends_on_unknowns =
            high.is_some_and(|high| !high.is_some_and(|high| trace.mark_unknowns(&high)));
        Ok(Run { choice, trace, depends_on_unknowns })
    }

    fn check_ending(&self, trace: &Trace) -> Result<(), Error> {
        let (cause, help) = match trace.ending {
            Ending::Quiet | Ending::Endless => return Ok(()),
            Ending::Timeout => (
                format!("the unsplit design was still running after {} cycles", trace.last_cycle),
                "raise `max_cycles` under `stimulus:` in kerf.yaml, or give it less work",
            ),
            _ => (
                "the unsplit design hangs, so there is nothing to compare with".to_owned(),
                "give it stimulus that it can finish, with `stimulus:` in kerf.yaml; if it only thinks for long, raise `patience` there",
            ),
        };
        let bench = self.bench;
        Err(Error::run(
            cause + &hang(bench, &bench.unsplit, None, trace) + &assumptions(bench, self.inputs),
            help,
        ))
    }
}
