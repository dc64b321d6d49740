//! The search for a stimulus with which the unsplit design finishes and gives something to compare.

use kerf_constraints::Diagnostic;

use super::budget::{self, MOST_CYCLES, PROLONGED};
use super::reference::{mark_unknowns, starts_given};
use crate::compare::coverage::assumptions;
use crate::compare::evidence::{known_words, monotony};
use crate::compare::{deadlock, hang};
use crate::error::Error;
use crate::ports::buses::Access;
use crate::ports::keys::{callee_key, memory_key, stream_key};
use crate::ports::{Bench, Purpose};
use crate::simulator::harness::Harness;
use crate::simulator::{Program, Unknowns};
use crate::stimulus::vectors::Vectors;
use crate::stimulus::{Guess, Inputs};
use crate::testbench::plusargs;
use crate::testbench::plusargs::DEFAULT_STARTS;
use crate::trace::{Ending, Trace};

/// What Kerf chooses for a run.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub starts: u32,
    /// Whether a start waits for the done before it.
    pub is_serial: bool,
    pub guess: Guess,
    /// Whether it goes on to the end of the user's own data.
    pub is_whole: bool,
    /// Whether it is given up if it seems to run away.
    is_trial: bool,
    /// If an output is known to have no end: for how many cycles it is followed once the inputs are spent.
    tail: Option<u64>,
}

pub(super) struct Run {
    pub choice: Choice,
    pub trace: Trace,
    /// What the user should know of it.
    pub notes: Vec<Diagnostic>,
    /// Whether it has fewer starts than the design should bear, or than were recorded.
    pub is_cut_short: bool,
}

pub(super) fn chosen(what: String) -> Diagnostic {
    Diagnostic::note("stimulus-chosen", what, "set `stimulus:` in kerf.yaml to choose for yourself")
}

#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub harness: &'a Harness<'a>,
    pub program: &'a Program,
    pub bench: &'a Bench,
    pub inputs: &'a Inputs,
    pub seed: u64,
    pub budget: u64,
    /// Whether the AXI4 masters share one memory, except on recorded vectors.
    pub is_shared: bool,
}

impl Search<'_> {
    pub(super) fn is_useful(&self, run: &Run) -> bool {
        matches!(run.trace.ending, Ending::Quiet | Ending::Endless) && known_words(self.bench, &run.trace) > 0
    }

    pub(super) fn is_strong(&self, run: &Run) -> bool {
        self.is_useful(run) && monotony(self.bench, &run.trace).is_none()
    }

    /// The run on the co-simulation vectors if that is good evidence, and else one on Kerf's own stimulus.
    pub fn best(&self) -> Result<Run, Error> {
        let recorded =
            self.inputs.usable_vectors().map(|_| self.settle(Guess::Recorded, false)).transpose()?;
        let recorded = match recorded {
            Some(run) if self.is_strong(&run) => return Ok(run),
            other => other,
        };
        let mut run = self.guessed()?;
        let reason = match recorded {
            Some(recorded) if self.is_useful(&recorded) && !self.is_strong(&run) => return Ok(recorded),
            Some(recorded) if self.is_useful(&recorded) => Some("the output never changes with them"),
            Some(_) => Some("the design gives nothing to compare with them"),
            None => self.inputs.vectors.as_ref().and_then(|found| Some(&**found.as_ref().err()?)),
        };
        run.notes.extend(
            reason.map(|reason| {
                chosen(format!("the HLS tool's co-simulation vectors were not used: {reason}"))
            }),
        );
        Ok(run)
    }

    /// If the budget ended `run`, and so much of the design slept that it buys several times the cycles: how many times, and that run.
    pub(super) fn stretched(&self, run: &Run) -> Result<Option<(u64, Run)>, Error> {
        if run.trace.ending != Ending::Timeout
            || self.bench.replayed().is_some()
            || 2 * self.budget > MOST_CYCLES
        {
            return Ok(None);
        }
        let arguments =
            [self.offer(run.choice)?, Search { budget: MOST_CYCLES, ..*self }.leading(run.choice)].concat();
        let cycles = self.harness.cycles_within(self.program, &arguments, &budget::is_spent)?.unwrap_or(0);
        // A run that has ended by itself was last heard of a little before that.
        let times = cycles / self.budget + 1;
        if times == 1 {
            return Ok(None);
        }
        let longer = Search { budget: times * self.budget, ..*self };
        let again = longer.run(run.choice)?;
        // Fewer starts may suit it.
        let again =
            if again.trace.ending == Ending::Hang { longer.settle(run.choice.guess, false)? } else { again };
        Ok(Some((times, Run { notes: run.notes.clone(), ..again })))
    }

    /// If the budget ended `run` before a callee's first call, and its output never changed: a longer run in which it does.
    /// A caller may clear its arrays for millions of cycles before any function starts.
    pub(super) fn prolonged(&self, run: &Run) -> Option<Run> {
        let (bench, trace) = (self.bench, &run.trace);
        let callees = bench.gated.as_ref().filter(|gated| !gated.is_replayed)?.callees.len();
        let is_ahead = (0..callees).any(|callee| trace.words(&callee_key(callee)).len() == 1);
        if trace.ending != Ending::Timeout || !is_ahead || monotony(bench, trace).is_none() {
            return None;
        }
        let longer = Search { budget: PROLONGED * self.budget, ..*self }.run(run.choice).ok()?;
        let is_better = longer.trace.ending != Ending::Hang && monotony(bench, &longer.trace).is_none();
        is_better.then_some(longer)
    }

    fn vectors(&self, guess: Guess) -> Option<&Vectors> {
        self.inputs.usable_vectors().filter(|_| guess == Guess::Recorded)
    }

    /// Finds how many starts suit the design, and whether they may overlap.
    pub(super) fn settle(&self, guess: Guess, is_trial: bool) -> Result<Run, Error> {
        let bench = self.bench;
        let can_wait = !bench.is_free();
        let has_bus = !bench.slaves.is_empty()
            || bench.memories.iter().any(|memory| memory.access.is_bus() || memory.access == Access::Agent);
        let vectors = self.vectors(guess);
        let starts = self.inputs.starts.or(vectors.map(|vectors| vectors.transactions));
        let starts = starts.or(self.inputs.likely_starts(bench)).unwrap_or(DEFAULT_STARTS);
        let (is_serial, is_whole) = (can_wait && (has_bus || bench.is_called), self.inputs.has_own_data());
        let mut run = self.run(Choice { starts, is_serial, guess, is_whole, is_trial, tail: None })?;
        if run.trace.has_run_away() {
            return Ok(run);
        }
        run.choice.is_trial = false;
        if is_whole && run.trace.ending == Ending::Endless && !bench.is_free_running() {
            // The split gets all the data too, but need not wait as long for an end that does not come.
            let tail = plusargs::endless_tail(self.inputs, bench, &run.trace);
            run = self.run(Choice { tail: Some(tail), ..run.choice })?;
            run.is_cut_short = true;
        }
        // A design may manage a few starts and not many, and the few are still worth comparing.
        let adjust = |run: Run, choice| -> Result<Run, Error> {
            let again = self.run(choice)?;
            Ok(if again.trace.ending == Ending::Quiet { again } else { run })
        };
        if can_wait && !run.choice.is_serial && self.has_race(&run.trace) {
            let choice = Choice { is_serial: true, ..run.choice };
            run = adjust(run, choice)?;
        }
        let account = vectors.map(|vectors| vectors.account(bench, &run.trace, starts));
        if let Some(mut starts) = plusargs::better_starts(self.inputs, bench, starts, &run.trace) {
            let (choice, has_hung) = (Choice { starts, ..run.choice }, run.trace.ending == Ending::Hang);
            let mut again = self.run(choice)?;
            // The user's words may run out within the last of those starts.
            if again.trace.ending == Ending::Hang
                && is_whole
                && let Some(fewer) = plusargs::better_starts(self.inputs, bench, starts, &again.trace)
            {
                (starts, again) = (fewer, self.run(Choice { starts: fewer, ..choice })?);
            }
            if again.trace.ending == Ending::Quiet {
                run = again;
            }
            let note =
                format!("the unsplit design does not finish start {}, so it got only {starts}", starts + 1);
            run.is_cut_short = has_hung && run.choice.is_serial && !is_whole;
            run.notes.extend(run.is_cut_short.then(|| chosen(note)));
        }
        let recorded =
            vectors.filter(|_| bench.find(Purpose::Start).is_some()).map(|vectors| vectors.transactions);
        run.is_cut_short |=
            recorded.is_some_and(|recorded| starts_given(bench, &run.trace) < recorded.into());
        run.notes.extend(account);
        Ok(run)
    }

    /// Whether overlapping starts make what a RAM gives depend on timing: it is written as well as read, or it is
    /// still read once the start has been taken, when it already holds the next one's contents.
    fn has_race(&self, trace: &Trace) -> bool {
        self.bench.scoreboards().iter().filter(|scoreboard| scoreboard.is_memory).enumerate().any(
            |(index, scoreboard)| {
                let [reads, late] = ["_reads", "_late"].map(|what| trace.count(&(memory_key(index) + what)));
                let is_written = scoreboard.keys.iter().any(|key| trace.count(key) > 0);
                late > 0 || is_written && (reads > 0 || self.bench.memories[index].access == Access::Register)
            },
        )
    }

    /// Writes the stimulus, and returns the arguments that give it to a run.
    pub(super) fn offer(
        &self,
        Choice { starts, is_serial, guess, .. }: Choice,
    ) -> Result<Vec<String>, Error> {
        let recorded = self.vectors(guess).map(|vectors| vectors.apply(self.bench, self.inputs, starts));
        let inputs = recorded.as_ref().unwrap_or(self.inputs);
        let is_shared = self.is_shared && recorded.is_none();
        let mut arguments =
            self.harness.stimulus(inputs.files(self.bench, self.seed, starts, guess, is_shared))?;
        arguments.extend(plusargs::limits(inputs, self.bench, starts));
        arguments.push(plusargs::seed(self.seed));
        arguments.extend(plusargs::small(self.bench, guess));
        arguments.extend(is_shared.then(|| "+one_memory".to_owned()));
        arguments.extend(is_serial.then(|| "+serial".to_owned()));
        Ok(arguments)
    }

    /// The arguments that say when the run for `choice` ends.
    pub(super) fn leading(&self, Choice { is_serial, is_whole, tail, .. }: Choice) -> Vec<String> {
        let usual = plusargs::leading(self.inputs, self.bench, is_serial, is_whole, self.budget);
        // Of two arguments with one name, the first counts.
        tail.map(|tail| format!("+tail={tail}")).into_iter().chain(usual).collect()
    }

    fn run(&self, choice: Choice) -> Result<Run, Error> {
        let leading = self.leading(choice);
        let trial = Vec::from_iter(choice.is_trial.then(|| plusargs::trial(self.budget)));
        let arguments = [self.offer(choice)?, leading, trial].concat();
        let probes = self.bench.unsplit.probes.len();
        let traced = [&arguments[..], &[plusargs::TRACE.to_owned()]].concat();
        let run = |arguments, unknowns| {
            self.harness.run(self.program, "the unsplit design", probes, arguments, unknowns)
        };
        let (low, high) = rayon::join(
            || run(&traced, Unknowns::Zero),
            || self.program.is_two_state().then(|| run(&arguments, Unknowns::Exposed).ok()),
        );
        let mut trace = low?;
        let notes = high.and_then(|high| mark_unknowns(self.bench, &mut trace, high));
        Ok(Run { choice, trace, notes: Vec::from_iter(notes), is_cut_short: false })
    }

    pub fn check_ending(&self, trace: &Trace, drawn: Option<&str>) -> Result<(), Error> {
        let (cause, help) = match trace.ending {
            Ending::Quiet | Ending::Endless | Ending::Partial => return Ok(()),
            // Any part of any run can be replayed.
            _ if self.bench.replayed().is_some() => return Ok(()),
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
        // Once the inputs are spent, blocks that wait may only be short of words.
        let mut inputs = bench
            .all(Purpose::Input)
            .filter_map(|(input, _)| trace.offered.get(&stream_key(input)))
            .peekable();
        let is_fed = inputs.peek().is_none() || inputs.any(|offer| offer.1);
        let cycle = deadlock::cycle(bench, &bench.unsplit, trace);
        if trace.ending == Ending::Hang && is_fed && !cycle.is_empty() {
            let cause = cause + &deadlock::account(&cycle);
            let help = "the fault is in the original design or its stimulus, not in the split".to_owned();
            return Err(Error::Deadlock {
                cause: cause + &assumptions(bench, self.inputs, drawn),
                cycle,
                help,
            });
        }
        Err(Error::run(
            cause + &hang(bench, &bench.unsplit, None, trace) + &assumptions(bench, self.inputs, drawn),
            help,
        )
        .coded("unsplit-hangs"))
    }
}
