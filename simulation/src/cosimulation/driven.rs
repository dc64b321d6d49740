//! The comparison under Kerf's own test bench, which can also stall the unsplit design to see what that changes.

use kerf_constraints::Diagnostic;

use super::budget;
use super::reference::Reference;
use crate::compare::coverage::MORE_BUDGET;
use crate::compare::{Comparison, Suspicion, cuts, difference, early_dones, hang, is_short, levels, surplus};
use crate::error::Error;
use crate::ports::Bench;
use crate::simulator::harness::Harness;
use crate::simulator::{Program, Unknowns};
use crate::testbench::plusargs;
use crate::trace::{Ending, Trace};

const FULL: &str = "at full rate";
const STALLED: &str = "under random stalls";
const INHERENT: &str =
    "\nthe unsplit design gives other output too when its ports stall, so it depends on timing";
/// How often the unsplit design is run with stalls, each time heavier ones, before a suspicion stands.
const ROUNDS: u32 = 3;
/// A run with stalls takes about this many times as long as one without.
const STALLED_EFFORT: f64 = 1.5;

pub(crate) struct Driven<'a> {
    pub harness: &'a Harness<'a>,
    pub bench: &'a Bench,
    pub reference: &'a Reference,
}

impl<'a> Driven<'a> {
    /// Runs `program`, which is the split, at full rate and with stalls.
    pub fn compare(&self, program: &Program) -> Result<Comparison, Error> {
        let (bench, expected) = (self.bench, &self.reference.trace);
        let run = |name, stalled, unknowns| {
            self.harness.run(program, name, bench.split.probes.len(), &self.arguments(stalled), unknowns)
        };
        // Where no `x` shows in the unsplit design, the run at full rate can do for the masked one too.
        let masked = self.masked();
        let is_masked_same = masked.as_ref().is_some_and(|masked| {
            difference(bench, expected, masked).is_none()
                && levels::differences(bench, expected, masked).is_empty()
        });
        let unknowns = if is_masked_same { Unknowns::Exposed } else { Unknowns::Zero };
        let (full, stalled) = rayon::join(
            || run("the split", false, unknowns),
            || run("the split, with stalls", true, Unknowns::Zero),
        );
        let (full, stalled) = (full?, stalled?);
        self.harness.keep(bench, "split", &full)?;
        self.harness.keep(bench, "split_stalled", &stalled)?;

        let faults =
            [(FULL, &full), (STALLED, &stalled)].map(|(how, trace)| self.fault(expected, trace, how));
        let mut comparison = Comparison::of(bench, faults, &full, &stalled);
        if comparison.failure.is_none() {
            self.check_budget(&mut comparison, &full, &stalled)?;
        }
        if let Some(masked) = masked.filter(|_| !is_masked_same && comparison.failure.is_none()) {
            let found = run("the split, with registers unknown", false, Unknowns::Exposed)?;
            comparison.failure = self.fault(&masked, &found, "with registers that start as x");
        }
        let cycles = full.last_cycle.max(stalled.last_cycle);
        match &mut comparison.failure {
            Some(failure) => {
                if self.fault(expected, &self.stall_unsplit(1, cycles)?, "").is_some() {
                    failure.push_str(INHERENT);
                    (comparison.is_inherent, comparison.is_timing) = (true, true);
                }
            }
            None => self.settle_suspicions(&mut comparison, [&full, &stalled], cycles)?,
        }
        Ok(Comparison { full: Some(full), ..comparison })
    }

    fn arguments(&self, stalled: bool) -> Vec<String> {
        let (bench, Reference { arguments, trace, is_budgeted, .. }) = (self.bench, self.reference);
        let mut arguments =
            [arguments.clone(), plusargs::watching(bench, trace, stalled), plusargs::at_cuts(bench, trace)]
                .concat();
        let budgets = self.reference.budgets[usize::from(stalled)];
        let most = budgets * budget::of_split(bench, self.harness.simulator);
        arguments.extend(is_budgeted.then(|| plusargs::within_budget(bench, most)));
        let rate =
            bench.gated.as_ref().map_or(1.0, |gated| gated.rate) / if stalled { STALLED_EFFORT } else { 1.0 };
        arguments.push(plusargs::lasting((trace.last_cycle as f64 / rate) as u64));
        arguments
    }

    /// Enters which of the split's runs the budget has ended. One that had long been silent by then may hang.
    fn check_budget(&self, comparison: &mut Comparison, full: &Trace, stalled: &Trace) -> Result<(), Error> {
        let is_cut_short = |trace: &Trace| trace.ending == Ending::Timeout;
        if let Some(silent) = [full, stalled]
            .into_iter()
            .find(|trace| is_cut_short(trace) && 4 * trace.count("silence") > trace.last_cycle)
        {
            let cause = format!(
                "no word moved in the last {} of the split's {} cycles, so it may hang",
                silent.count("silence"),
                silent.last_cycle
            );
            return Err(Error::run(
                cause,
                "set `budget` under `stimulus:` in kerf.yaml, and the split runs until that is known",
            ));
        }
        (comparison.is_over_budget, comparison.is_cut_short) =
            (is_cut_short(full), is_cut_short(full) || is_cut_short(stalled));
        comparison.notes.extend(is_cut_short(stalled).then(|| {
            let message = "the run with stalls gave only the first of the words within its budget";
            Diagnostic::warning("stalled-run-short", message, MORE_BUDGET)
        }));
        Ok(())
    }

    /// The unsplit run with its registers `x` at the start, if the simulator can do that and the design bears it.
    fn masked(&self) -> Option<Trace> {
        let Reference { program, trace: expected, .. } = self.reference;
        if program.is_two_state() || self.bench.lacks_data {
            return None;
        }
        let (name, probes) = ("the unsplit design, with registers unknown", self.bench.unsplit.probes.len());
        let masked =
            self.harness.run(program, name, probes, &self.arguments(false), Unknowns::Exposed).ok()?;
        let is_in_step = self.fault(&masked, expected, "").is_none()
            && matches!(masked.ending, Ending::Quiet | Ending::Endless)
            && !is_short(self.bench, expected, &masked);
        is_in_step.then_some(Trace { ending: expected.ending, ..masked })
    }

    fn fault(&self, expected: &Trace, found: &Trace, how: &str) -> Option<String> {
        let bench = self.bench;
        let stopped = match found.ending {
            Ending::Quiet | Ending::Endless => None,
            Ending::Timeout if self.reference.is_budgeted => None,
            Ending::Down => Some(format!("the links never come up{}", found.links.refusals)),
            _ => Some(format!("the split hangs{}", hang(bench, &bench.split, Some(expected), found))),
        };
        let faults: Vec<_> = difference(bench, expected, found).into_iter().chain(stopped).collect();
        (!faults.is_empty()).then(|| format!("{how}, {}", faults.join("\nand ")))
    }

    /// The unsplit design with its ports stalled. A level may count time, so with one it runs as long as the split.
    fn stall_unsplit(&self, round: u32, split_cycles: u64) -> Result<Trace, Error> {
        let is_long = !self.bench.levels.is_empty() && self.reference.trace.ending == Ending::Quiet;
        let settle = is_long.then_some(split_cycles + 20 * self.bench.link_cycles);
        let arguments = [plusargs::stalling(round, settle), self.arguments(true)].concat();
        let (name, probes) = ("the unsplit design, with stalls", self.bench.unsplit.probes.len());
        self.harness.run(&self.reference.program, name, probes, &arguments, Unknowns::Zero)
    }

    fn suspicions(&self, found: &Trace, is_split: bool) -> Vec<Suspicion<'a>> {
        let (bench, expected) = (self.bench, &self.reference.trace);
        let mut all = early_dones(bench, expected, found, self.reference.is_serial);
        let levels = if is_split { levels::split_differences } else { levels::differences };
        all.extend(levels(bench, expected, found));
        all.extend(surplus(bench, expected, found));
        all.extend(cuts::differences(bench, expected, found));
        all
    }

    /// Fails `comparison` on the first suspicion that no stalls bring on the unsplit design too.
    fn settle_suspicions(
        &self,
        comparison: &mut Comparison,
        runs: [&Trace; 2],
        cycles: u64,
    ) -> Result<(), Error> {
        let mut open = Vec::new();
        for (how, trace) in [FULL, STALLED].into_iter().zip(runs) {
            open.extend(self.suspicions(trace, true).into_iter().map(|suspicion| (how, suspicion)));
        }
        for round in 1..=ROUNDS {
            if open.is_empty() {
                break;
            }
            let own = self.suspicions(&self.stall_unsplit(round, cycles)?, false);
            for (_, cleared) in
                open.extract_if(.., |(_, suspicion)| own.iter().any(|own| own.is_like(suspicion)))
            {
                comparison.excuse(&cleared, "the unsplit design's ports stall");
            }
        }
        // Bits that nothing reads may differ. Only a whole run shows that they never reach an output.
        let is_whole = self.reference.trace.ending != Ending::Partial && !comparison.is_over_budget;
        let unread = open
            .extract_if(.., |(_, suspicion)| is_whole && suspicion.aspect == cuts::WORDS)
            .collect::<Vec<_>>();
        comparison.notes.extend(unread.first().map(|(how, Suspicion { port, text, .. })| {
            let message = format!("{how}, {text}, though the outputs are the same");
            Diagnostic::warning(
                "cut-differs",
                message,
                "look for bits of it that are undefined or that depend on timing",
            )
            .about(port)
        }));
        if let Some((how, suspicion)) = open.first() {
            comparison.failure = Some(format!("{how}, {}", suspicion.text));
            comparison.is_timing = *how == STALLED;
        }
        Ok(())
    }
}
