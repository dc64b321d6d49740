//! The comparison under a test bench of the user's own, which drives the ports while Kerf watches them.

use kerf_constraints::Diagnostic;

use super::budget;
use super::reference::{Reference, mark_unknowns};
use crate::compare::polls::Polled;
use crate::compare::{Comparison, difference, hang, is_short, lacks_writes, levels};
use crate::error::Error;
use crate::ports::keys::stream_key;
use crate::ports::{Bench, Purpose};
use crate::simulator::harness::Harness;
use crate::simulator::{Program, Unknowns};
use crate::stimulus::Inputs;
use crate::stimulus::user_bench::UserBench;
use crate::testbench::plusargs;
use crate::trace::{Ending, Trace, agrees};

pub(crate) struct Watched<'a> {
    pub harness: &'a Harness<'a>,
    pub bench: &'a Bench,
    pub own: UserBench,
}

impl Watched<'_> {
    pub fn reference(&self, inputs: &Inputs, seed: u64) -> Result<Reference, Error> {
        let bench = self.bench;
        let program = self.harness.compile(bench, Some(&self.own), None, None)?;
        let leading = plusargs::leading(inputs, bench, false, false, budget::MOST_CYCLES);
        let arguments = [leading.clone(), vec![plusargs::TRACE.to_owned()]].concat();
        let probes = bench.unsplit.probes.len();
        let run = |unknowns| {
            self.harness.run_own(&self.own, &program, "the unsplit design", probes, &arguments, unknowns)
        };
        let (low, high) =
            rayon::join(|| run(Unknowns::Zero), || program.is_two_state().then(|| run(Unknowns::Exposed)));
        let (trace, said) = low?;
        let Some(mut trace) = trace.filter(|_| said.has_succeeded) else {
            let cause = format!(
                "the test bench fails on the unsplit design:\n  {}",
                said.complaint.unwrap_or(said.tail)
            );
            return Err(
                Error::run(cause, "it must pass there before it can judge a split").coded("test-bench-fails")
            );
        };
        if trace.ending != Ending::Quiet {
            let cause = format!(
                "the test bench had not finished on the unsplit design after {} cycles",
                trace.last_cycle
            );
            let help = "end it with $finish; if it only needs long, raise `patience` or `max_cycles` under `stimulus:` in kerf.yaml";
            return Err(
                Error::run(cause + &hang(bench, &bench.unsplit, None, &trace), help).coded("unsplit-hangs")
            );
        }
        let unmarked =
            high.and_then(|high| mark_unknowns(bench, &mut trace, high.ok().and_then(|run| run.0)));
        self.harness.keep(bench, "unsplit", &trace)?;
        let mut reference = Reference::new(bench, inputs, program, trace, vec![plusargs::seed(seed)], false);
        reference.warnings.extend(said.complaint.iter().map(|line| {
            let message = format!("the test bench says of the unsplit design: {line}");
            Diagnostic::warning(
                "test-bench-complains",
                message,
                "make it pass there: until then, only more complaints count against the split",
            )
        }));
        if bench.replayed().is_some() {
            reference.arguments.extend(leading);
        }
        reference.warnings.extend(unmarked);
        reference.complaints = said.complaints;
        Ok(reference)
    }

    /// Runs the split twice.
    pub fn compare(&self, program: &Program, reference: &Reference) -> Result<Comparison, Error> {
        let (bench, expected) = (self.bench, &reference.trace);
        let run = |name, stalled| {
            let arguments = [
                reference.arguments.clone(),
                plusargs::watching(bench, expected, stalled),
                plusargs::capping(bench, expected),
            ];
            self.harness.run_own(
                &self.own,
                program,
                name,
                bench.split.probes.len(),
                &arguments.concat(),
                Unknowns::Zero,
            )
        };
        let (full, stalled) = rayon::join(|| run("the split", false), || run("the split, with stalls", true));
        let ((full, said), (stalled, _)) = (full?, stalled?);
        for (name, trace) in [("split", &full), ("split_stalled", &stalled)] {
            trace.iter().try_for_each(|trace| self.harness.keep(bench, name, trace))?;
        }

        let polled = Polled::find(bench, expected, [full.as_ref(), stalled.as_ref()]);
        let expected = &polled.leave_out(expected.clone(), true);
        let full = full.map(|trace| polled.leave_out(trace, true));
        let stalled = stalled.map(|trace| polled.leave_out(trace, false));

        let has_failed = !said.has_succeeded || full.is_none() || said.complaints > reference.complaints;
        let complaint = has_failed
            .then(|| format!("the test bench fails on the split: {}", said.complaint.unwrap_or(said.tail)));
        let unfinished = full
            .iter()
            .filter(|trace| trace.ending != Ending::Quiet || is_short(bench, expected, trace))
            .map(|trace| {
                let what = if trace.ending == Ending::Quiet {
                    "the test bench ends before the split has given all"
                } else {
                    "the split hangs"
                };
                what.to_owned() + &trace.links.refusals + &hang(bench, &bench.split, Some(expected), trace)
            });
        let faults: Vec<_> = full
            .iter()
            .filter_map(|trace| self.difference(expected, trace))
            .chain(complaint)
            .chain(unfinished)
            .collect();
        let failure = (!faults.is_empty()).then(|| format!("at full rate, {}", faults.join("\nand ")));
        let (Some(full), Some(stalled)) = (&full, stalled) else {
            return Ok(cut_short(Comparison { failure, full, ..Comparison::default() }));
        };

        // Stalls may outlast a bench's own time limit. So that run may lack words, unless none was on its way.
        let is_short = is_short(bench, expected, &stalled) || lacks_writes(bench, expected, &stalled);
        let patience = expected.count("longest_silence") + plusargs::STALL_ALLOWANCE + 20 * bench.link_cycles;
        let stopped = (stalled.ending != Ending::Quiet || is_short && stalled.count("silence") > patience)
            .then(|| format!("the split hangs{}", hang(bench, &bench.split, Some(expected), &stalled)));
        let stalled = Trace { ending: if is_short { Ending::Hang } else { stalled.ending }, ..stalled };
        let unended = Trace { ending: Ending::Hang, ..stalled.clone() };
        let fault = self
            .difference(expected, &unended)
            .or(stopped)
            .map(|fault| format!("under random stalls, {fault}"));
        let mut comparison = Comparison::of(bench, [failure, fault], full, &unended);
        if comparison.failure.is_none() {
            self.compare_levels(&mut comparison, expected, full, &stalled);
        }
        comparison.full = Some(full.clone());
        Ok(if is_short { cut_short(comparison) } else { comparison })
    }

    /// The user's bench cannot be made to stall the unsplit design. So a level is taken to depend on timing if the
    /// two split runs disagree on it, unless it never changes unsplit and does in both.
    fn compare_levels(&self, comparison: &mut Comparison, expected: &Trace, full: &Trace, stalled: &Trace) {
        let [between, with_stalls] =
            [full, expected].map(|other| levels::differences(self.bench, other, stalled));
        let at_full_rate = levels::split_differences(self.bench, expected, full);
        for suspicion in &at_full_rate {
            let is_alarm = levels::is_constant(self.bench, expected, suspicion.port)
                && with_stalls.iter().any(|other| other.is_like(suspicion));
            if is_alarm || !between.iter().any(|other| other.is_like(suspicion)) {
                comparison.failure = Some(format!("at full rate, {}", suspicion.text));
                return;
            }
        }
        between.iter().for_each(|suspicion| comparison.excuse(suspicion, "the bridges stall"));
    }

    fn difference(&self, expected: &Trace, found: &Trace) -> Option<String> {
        let other_input = self.bench.all(Purpose::Input).find(|&(index, _)| {
            let [unsplit, split] = [expected, found].map(|trace| trace.words(&stream_key(index)));
            unsplit.iter().zip(split.iter()).any(|(unsplit, split)| !agrees(unsplit, split))
        });
        let note = other_input.map(|(_, stream)| {
            format!(
                "\nbut the test bench gave {} other words, so what it gives depends on timing",
                stream.name
            )
        });
        Some(difference(self.bench, expected, found)? + &note.unwrap_or_default())
    }
}

fn cut_short(mut comparison: Comparison) -> Comparison {
    let message =
        "the test bench ended early under random stalls, so only the words that had come were compared there";
    let warning = Diagnostic::warning("stalled-run-short", message, "raise the test bench's own time limit");
    comparison.notes.extend(comparison.failure.is_none().then_some(warning));
    Comparison { is_cut_short: true, ..comparison }
}
