//! What agreement with an unsplit run leaves open, and what to tell the user when it is worth nothing.

use kerf_constraints::Diagnostic;

use super::MAX_NAMED;
use super::evidence::{Given, given};
use crate::error::Error;
use crate::ports::buses::Access;
use crate::ports::keys::{memory_key, stream_key};
use crate::ports::outputs::outputs;
use crate::ports::{Bench, Purpose};
use crate::stimulus::Inputs;
use crate::trace::{Ending, Trace, UNKNOWN};

/// The first few of `names`, unless there are none.
pub(crate) fn listed<'a>(names: impl Iterator<Item = &'a str>) -> Option<String> {
    let names: Vec<_> = names.collect();
    let more = if names.len() > MAX_NAMED { ", and more" } else { "" };
    (!names.is_empty()).then(|| names[..names.len().min(MAX_NAMED)].join(", ") + more)
}

fn undriven_slaves(bench: &Bench, inputs: &Inputs) -> Option<String> {
    let undriven = bench.slaves.iter().filter(|slave| {
        slave.map.is_none() && inputs.testbench.is_none() && !inputs.registers.contains_key(&slave.name)
    });
    listed(undriven.map(|slave| &*slave.name))
        .map(|names| format!("no register map was found for {names}, so nothing was written there"))
}

fn undriven_agents(bench: &Bench, inputs: &Inputs) -> Option<String> {
    let has_bench = inputs.testbench.is_some();
    let (access, cause) = if has_bench {
        (Access::Agent, "what the test bench reads through these Avalon-MM agents is not compared")
    } else {
        (Access::AgentRegisters, "only a test bench of your own can write these Avalon-MM control registers")
    };
    let agents = bench.memories.iter().filter(|memory| memory.access == access);
    listed(agents.map(|memory| &*memory.name)).map(|names| format!("{cause}: {names}"))
}

/// How much of what was read back from a design that never stops is unknown, if any is.
fn restless(bench: &Bench, trace: &Trace) -> Option<String> {
    let shares = bench.agents().filter(|_| bench.is_free()).filter_map(|(index, memory)| {
        let words = trace.words(&memory_key(index));
        let unknown: u64 =
            words.iter().flatten().map(|digit| u64::from((digit & UNKNOWN).count_ones())).sum();
        let bits = (words.len() * memory.width) as u64;
        (unknown > 0).then(|| format!("{} % of {}", (100 * unknown).div_ceil(bits), memory.name))
    });
    let shares: Vec<_> = shares.collect();
    listed(shares.iter().map(String::as_str))
        .map(|shares| format!("bits that kept changing under a steady input were not compared: {shares}"))
}

/// The inputs that were left with words of the user's own, if any were.
pub(crate) fn unspent(bench: &Bench, inputs: &Inputs, trace: &Trace) -> Option<String> {
    let left = bench.all(Purpose::Input).filter(|&(index, stream)| {
        let offer = trace.offered.get(&stream_key(index)).zip(inputs.limits.get(&stream.name));
        offer.is_some_and(|(&(offered, is_waiting), &limit)| offered - u64::from(is_waiting) < limit)
    });
    // A scalar that may not change between starts gets only its first value.
    let steady = bench.settings().filter(|setting| {
        !setting.per_start
            && !bench.is_free_running()
            && inputs.fields.get(&setting.key).is_some_and(|values| values.len() > 1)
    });
    listed(left.map(|(_, stream)| &*stream.name).chain(steady.map(|setting| setting.name)))
}

/// Whether a run on the user's own data ended while something inside the design still moved.
pub(crate) fn is_unfinished(inputs: &Inputs, trace: &Trace) -> bool {
    inputs.has_own_data() && trace.ending == Ending::Quiet && trace.count("unfinished") > 0
}

/// What else agreement with `trace` leaves open.
pub(crate) fn gaps(bench: &Bench, inputs: &Inputs, trace: &Trace) -> Vec<Diagnostic> {
    let all = given(bench, trace);
    let names = |pick: &dyn Fn(&Given) -> bool| {
        listed(all.iter().filter(|output| pick(output)).map(|output| output.name))
    };
    let blank = names(&|output| !output.is_level && output.known().next().is_none());
    let steady = names(&|output| output.known().nth(1).is_some() && !output.varies());
    let endless =
        "the design's output goes on long after its last input, so only its first words were compared";
    let longer = if inputs.has_own_data() { "max_cycles" } else { "patience" };
    let longer = format!("raise `{longer}` under `stimulus:` to compare more");
    let stimulus = "give the design stimulus that uses them, with `stimulus:` in kerf.yaml";
    let found = [
        blank.filter(|_| trace.ending != Ending::Partial).map(|names| {
            let message = format!("not checked, because they gave no known word: {names}");
            Diagnostic::warning("silent-output", message, stimulus).about(names)
        }),
        steady.filter(|_| all.iter().any(Given::varies)).map(|names| {
            Diagnostic::note("steady-output", format!("these outputs never change: {names}"), stimulus)
                .about(names)
        }),
        (trace.ending == Ending::Endless).then(|| Diagnostic::note("endless-output", endless, &longer)),
        is_unfinished(inputs, trace).then(|| {
            let message = format!(
                "something in the design still moved after {} cycles, though no word had left for long",
                trace.last_cycle
            );
            Diagnostic::note("still-working", message, &longer)
        }),
        unspent(bench, inputs, trace).map(|names| {
            let message = format!("the design did not take all the words that were given for {names}");
            Diagnostic::note("stimulus-left", message, "raise `starts` under `stimulus:` in kerf.yaml")
                .about(names)
        }),
        restless(bench, trace).map(|message| {
            Diagnostic::warning("unsteady-bits", message, "bring a test bench, with --testbench")
        }),
        undriven_slaves(bench, inputs).map(|message| {
            Diagnostic::warning(
                "port-not-driven",
                message,
                "list what to write under `stimulus: registers:` in kerf.yaml",
            )
        }),
        undriven_agents(bench, inputs).map(|message| {
            Diagnostic::warning("port-not-driven", message, "let your test bench check what it reads there")
        }),
    ];
    found.into_iter().flatten().collect()
}

/// What the bench chose on its own, which is where to look first when a design does not work.
pub(crate) fn assumptions(bench: &Bench, inputs: &Inputs, drawn: Option<&str>) -> String {
    if inputs.testbench.is_some() {
        return String::new();
    }
    let reset = bench.resets.first().map_or("no port was taken as a reset".to_owned(), |&(port, level)| {
        format!(
            "{} was taken as an active-{} reset",
            bench.ports[port].name,
            if level { "high" } else { "low" }
        )
    });
    let guessed = listed(inputs.unset(bench).map(|setting| setting.name));
    let pointers = listed(inputs.pointers(bench).map(|(pointer, _)| &*pointer.name));
    let lines = [
        Some(reset),
        guessed.map(|names| {
            format!("random values went to {names}; set them with `ports: {{NAME: {{value: N}}}}`")
        }),
        drawn.map(|drawn| format!("Kerf chose {drawn}")),
        pointers.map(|names| format!("taken as pointers: {names}")),
        undriven_slaves(bench, inputs)
            .map(|line| line + "; list what to write under `stimulus: registers:` in kerf.yaml"),
        undriven_agents(bench, inputs),
    ];
    lines.into_iter().flatten().map(|line| format!("\n  {line}")).collect()
}

/// The cycles of `expected` whose results `found` has all given too, before it was cut short.
pub(crate) fn covered_cycles(bench: &Bench, expected: &Trace, found: &Trace) -> u64 {
    let streams = outputs(bench).filter(|output| !output.is_level).map(|output| output.key);
    let keys = streams.chain(bench.scoreboards().into_iter().flat_map(|scoreboard| scoreboard.keys));
    let missing = keys.filter_map(|key| expected.words(&key).cycles.get(found.words(&key).len()).copied());
    missing.fold(expected.last_cycle.min(found.last_cycle), u64::min)
}

/// What to do about a run that the budget has ended.
pub(crate) const MORE_BUDGET: &str = "set `budget` under `stimulus:` in kerf.yaml to compare more";

/// The note on a comparison that covers only so many `cycles`.
pub(crate) fn first_part(cycles: u64) -> Diagnostic {
    let message = format!("only the first {cycles} design cycles were compared");
    Diagnostic::note("first-part", message, MORE_BUDGET)
}

/// The error for a run that the budget ended before it had shown anything.
pub(crate) fn out_of_budget(trace: &Trace) -> Error {
    let cause = format!("nothing was compared: no output word came in the first {} cycles", trace.last_cycle);
    Error::run(cause, "set `budget` under `stimulus:` in kerf.yaml, or give the design less work")
        .coded("nothing-compared")
}

pub(crate) fn nothing_compared(bench: &Bench, inputs: &Inputs, trace: &Trace, drawn: Option<&str>) -> Error {
    if trace.ending == Ending::Partial
        && given(bench, trace).iter().all(|output| output.is_level || output.words.is_empty())
    {
        return out_of_budget(trace);
    }
    let has_words = given(bench, trace).iter().any(|output| !output.is_level && !output.words.is_empty());
    let gave = if has_words { "only x" } else { "no output word" };
    Error::run(
        format!("nothing was compared: the unsplit design gave {gave}{}", assumptions(bench, inputs, drawn)),
        "give it stimulus that makes it work, with `stimulus:` in kerf.yaml",
    )
    .coded("nothing-compared")
}
