//! The unsplit run, which all others are held against.

use std::collections::HashMap;

use kerf_constraints::Diagnostic;
use kerf_timing::{Flow, Measured, Model, Timing, Workload};

use super::budget;
use super::search::{Run, Search, chosen};
use crate::compare::coverage::{gaps, is_unfinished, unspent};
use crate::compare::evidence::weakness;
use crate::compare::output_keys;
use crate::error::Error;
use crate::ports::handshakes::driven_by;
use crate::ports::keys::{inside_key, stream_key};
use crate::ports::{Bench, Purpose};
use crate::results::expected;
use crate::simulator::Program;
use crate::simulator::harness::Harness;
use crate::stimulus::{Guess, Inputs};
use crate::testbench::plusargs;
use crate::trace::activity::activity;
use crate::trace::model::learn;
use crate::trace::{Ending, Trace};

/// The unsplit run at full rate.
pub struct Reference {
    pub(crate) program: Program,
    pub(crate) trace: Trace,
    /// What gives a later run the same words.
    pub(crate) arguments: Vec<String>,
    pub(crate) is_serial: bool,
    /// How many failures the user's test bench reported that did not stop it.
    pub(crate) complaints: usize,
    /// Whether all the stimulus was taken, and the design then came to rest.
    pub(crate) is_complete: bool,
    /// False if it ran on the user's own data, or for as long as the user said.
    pub(crate) is_budgeted: bool,
    /// How many times their usual cycles the split's runs get, at full rate and with stalls. It had as many as the first.
    pub(crate) budgets: [u64; 2],
    pub timing: Timing,
    /// What it shows of how the design behaves, if it could be traced.
    pub model: Option<Model>,
    /// The same for a design that is split by exact cuts.
    pub activity: Option<Workload>,
    /// The same for each block that is gated by itself, by name.
    pub inner_activity: HashMap<String, Workload>,
    /// What each channel that could be watched carried, by name.
    pub flows: HashMap<String, Flow>,
    /// How often the design was started. 0 if it has no start.
    pub starts: u64,
    /// What agreement with it leaves open.
    pub warnings: Vec<Diagnostic>,
    /// Why agreement with it is weak evidence, if its output is zero, never changes or is mostly silent.
    pub(crate) weakness: Option<String>,
    /// How its outputs are not those under `expect:`, if they are not.
    pub unexpected: Option<String>,
    /// The values that Kerf drew for the scalars, for the user.
    pub(crate) drawn: Option<String>,
}

impl Reference {
    /// What it shows of each channel's traffic.
    pub fn measured(&self) -> Measured<'_> {
        Measured { flows: &self.flows, starts: self.starts, model: self.model.as_ref() }
    }

    pub(crate) fn find(harness: &Harness, bench: &Bench, inputs: &Inputs, seed: u64) -> Result<Self, Error> {
        let budget = inputs.budget.unwrap_or_else(|| budget::cycles(bench, harness.simulator));
        let program = harness.compile(bench, None, None, plusargs::expected_cycles(inputs, bench))?;
        let mut search = Search {
            harness,
            program: &program,
            bench,
            inputs,
            seed,
            budget,
            is_shared: inputs.is_shared(bench),
        };
        let (ample, mut run) = (plusargs::ample(inputs, bench), search.best()?);
        if let Some(inputs) =
            ample.as_ref().filter(|_| run.trace.ending == Ending::Quiet && !search.is_strong(&run))
        {
            let longer = Search { inputs, ..search };
            let again = longer.guessed()?;
            if longer.is_strong(&again) || longer.is_useful(&again) && !search.is_useful(&run) {
                (search, run) = (longer, again);
            }
        }
        if search.is_shared && run.choice.guess != Guess::Recorded && search.may_race(&run)? {
            let apart = Search { is_shared: false, ..search };
            let mut again = apart.guessed()?;
            if apart.is_strong(&again) || apart.is_useful(&again) && !search.is_useful(&run) {
                let note = "the AXI4 masters got in each other's way in one memory, so each has its own";
                again.notes.push(chosen(note.to_owned()));
                (search, run) = (apart, again);
            }
        }
        let is_budgeted = !run.choice.is_whole && inputs.max_cycles.or(inputs.budget).is_none();
        let mut budgets = [1; 2];
        if is_budgeted && let Some((times, longer)) = search.stretched(&run)? {
            (budgets, run) = ([times; 2], longer);
        }
        let longer =
            (is_budgeted && budgets[0] < budget::PROLONGED).then(|| search.prolonged(&run)).flatten();
        budgets[0] = if longer.is_some() { budget::PROLONGED } else { budgets[0] };
        let Run { choice, mut trace, mut notes, is_cut_short } = longer.unwrap_or(run);
        if trace.ending == Ending::Timeout && !choice.is_whole && inputs.max_cycles.is_none() {
            trace.ending = Ending::Partial;
        }
        let drawn = search.inputs.drawn(bench, seed, choice.starts, choice.guess);
        search.check_ending(&trace, drawn.as_deref())?;
        notes.extend(drawn.iter().map(|drawn| {
            Diagnostic::note(
                "scalars-drawn",
                format!("Kerf chose {drawn}"),
                "set them with `ports: {NAME: {value: N}}` under `stimulus:`",
            )
        }));
        harness.keep(bench, "unsplit", &trace)?;
        // A recording runs the unsplit design again just as it ran here.
        let further = match bench.replayed() {
            Some(_) => search.leading(choice),
            None => plusargs::following(bench, &trace),
        };
        let arguments = [search.offer(choice)?, further].concat();
        let mut reference = Self::new(bench, inputs, program, trace, arguments, choice.is_serial);
        reference.warnings.splice(0..0, notes);
        reference.is_complete &= !is_cut_short;
        (reference.is_budgeted, reference.budgets) = (is_budgeted, budgets);
        reference.drawn = drawn;
        Ok(reference)
    }

    pub(crate) fn new(
        bench: &Bench,
        inputs: &Inputs,
        program: Program,
        mut trace: Trace,
        arguments: Vec<String>,
        is_serial: bool,
    ) -> Self {
        let timing = crate::trace::speed::measure(bench, &trace, &trace);
        let graph = driven_by(&bench.graph, bench, is_serial, inputs.testbench.is_some());
        let model = learn(bench, graph, &trace, timing);
        trace.histories = Vec::new();
        let (met, unexpected) = expected::check(bench, inputs, &trace);
        let help = "`type:`, `lanes:` and `frame:` beside its `file:` change that";
        let readings = inputs.readings.iter().map(|reading| Diagnostic::note("data-read", reading, help));
        Self {
            arguments,
            is_serial,
            complaints: 0,
            is_budgeted: false,
            budgets: [1; 2],
            is_complete: trace.ending == Ending::Quiet
                && unspent(bench, inputs, &trace).is_none()
                && !is_unfinished(inputs, &trace),
            timing,
            model,
            activity: bench.gated.as_ref().map(|gated| activity(gated, "", &trace, timing.cycles)),
            inner_activity: HashMap::from_iter(bench.insides.iter().enumerate().map(|(number, inside)| {
                (inside.name.clone(), activity(&inside.gated, &inside_key(number), &trace, timing.cycles))
            })),
            flows: flows(bench, &trace),
            starts: starts_given(bench, &trace),
            warnings: readings.chain(gaps(bench, inputs, &trace)).chain(met).collect(),
            unexpected,
            drawn: None,
            weakness: weakness(bench, &trace),
            program,
            trace,
        }
    }
}

pub(super) fn starts_given(bench: &Bench, trace: &Trace) -> u64 {
    let Some(key) = bench.find(Purpose::Start).map(stream_key) else { return 0 };
    trace.offered.get(&key).map_or(trace.words(&key).len() as u64, |offer| offer.0)
}

fn flows(bench: &Bench, trace: &Trace) -> HashMap<String, Flow> {
    let used = trace.probes.iter().filter(|seen| seen.words > 0);
    let busy = used.map(|seen| seen.last - seen.first + 1).max().unwrap_or(1);
    let probes = bench.unsplit.probes.iter().zip(&trace.probes);
    probes
        .map(|(probe, seen)| {
            (probe.channel.clone(), Flow { words: seen.words, rate: seen.words as f64 / busy as f64 })
        })
        .collect()
}

/// Marks in `trace` what Verilator's run with each `x` as 1, `high`, has differently. Says so if that cannot be done.
pub(crate) fn mark_unknowns(bench: &Bench, trace: &mut Trace, high: Option<Trace>) -> Option<Diagnostic> {
    let is_marked = high.is_some_and(|high| trace.mark_unknowns(&high, &output_keys(bench)));
    let message = "how many words the design gives depends on values that are x, so those were compared as 0";
    (!is_marked)
        .then(|| Diagnostic::note("unknowns-as-zero", message, "--simulator icarus shows where they are"))
}
