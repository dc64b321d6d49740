//! The arguments that tell a test bench how much to offer, what to expect, and how long to wait.

use crate::compare::{cuts, has_ended, output_keys};
use crate::ports::keys::{field_key, memory_key, stream_key};
use crate::ports::{Bench, Purpose};
use crate::stimulus::{Guess, Inputs};
use crate::trace::rest::{ended_idle, lingering};
use crate::trace::{Ending, Trace};

/// Has the unsplit design's handshakes logged, for the model.
pub(crate) const TRACE: &str = "+trace";

/// Comes before the cycles that a run should take. No test bench reads it.
pub(crate) const LASTS: &str = "+lasts=";

/// The cycles that a start through registers is taken to last, where no report says.
const KERNEL_CYCLES: u64 = 20_000;

/// How often a top is started unless the user says.
pub const DEFAULT_STARTS: u32 = 4;
/// Unless the user set the starts, none after the second is given past this cycle.
const LONG_RUN_CYCLES: u64 = 200_000;
/// Where starts do not overlap a second one shows less that is new, so none is given past this cycle.
const LONG_SERIAL_RUN_CYCLES: u64 = 30_000;
/// Nor does a run end much before this one: in a shorter one, a few cycles of jitter on a link blur its rate.
const SHORT_RUN_CYCLES: u64 = 3_000;
const MAX_DEFAULT_STARTS: u64 = 1_000;
const DEFAULT_WORDS: u64 = 4096;
/// Enough to fill the line buffers of a video pipeline.
const AMPLE_WORDS: u64 = 32_768;
const DEFAULT_PATIENCE: u64 = 50_000;
const MAX_DEFAULT_PATIENCE: u64 = 1_000_000;
/// How long a run on the user's own data may go without taking a word.
const DEFAULT_MAX_CYCLES: u64 = 20_000_000;
/// A replay covers only the first part of a longer run.
const MAX_REPLAYED_CYCLES: u64 = 250_000;
/// Silence that ends the unsplit run once its starts are done and, without starts, once its input is spent.
const SETTLE_CYCLES: [u64; 2] = [1_000, 5_000];
/// An output that goes on for this long after the work is done is taken to have no end.
const TAIL_CYCLES: u64 = 20_000;
/// Or for this many of the latencies in its reports, because its buffers may hold several frames.
const TAIL_LATENCIES: u64 = 4;
/// How long a design may be silent while something inside it still moves.
const BUSY_CYCLES: u64 = 200_000;
/// What a run on the user's own data has in place of those three.
const OWN_DATA_CYCLES: u64 = 1_000_000;
const OWN_DATA_LATENCIES: u64 = 16;
/// A design that works for this long without a done, or else without taking a word, may have taken a word as a length.
const RUNAWAY_CYCLES: u64 = 50_000;
/// More than several of the longest random stalls in a row.
pub(crate) const STALL_ALLOWANCE: u64 = 10_000;

/// What a design without a done gets to answer new contents of its memories.
const PAUSE_CYCLES: u64 = 2_000;
/// Such a design gets new contents for about this long, and at most so often.
const ROUNDS_CYCLES: u64 = 150_000;
const MAX_ROUNDS: u64 = 32;

/// The arguments for the hosts at agents. Beside streams, new contents would race with the words.
fn rounds(inputs: &Inputs, bench: &Bench, starts: u32) -> [String; 2] {
    let pause = inputs.patience.unwrap_or(PAUSE_CYCLES);
    let cycles = bench.agents().map(|(_, memory)| pause.saturating_add(50 * bench.agent_words(memory)));
    let cycles = cycles.fold(1, u64::saturating_add);
    let rounds = if !bench.is_free() {
        starts.into()
    } else if !bench.streams.is_empty() {
        1
    } else {
        inputs.starts.map_or((ROUNDS_CYCLES / cycles).clamp(2, MAX_ROUNDS), u64::from)
    };
    [format!("+rounds={rounds}"), format!("+pause={pause}")]
}

/// The arguments that say how many words there are for each input, and how soon each RAM answers.
pub(crate) fn limits(inputs: &Inputs, bench: &Bench, starts: u32) -> Vec<String> {
    let unless_set = if bench.find(Purpose::Start).is_some() {
        u32::MAX.into()
    } else {
        DEFAULT_WORDS.max(inputs.longest_field() as u64)
    };
    let driven = bench.streams.iter().enumerate().filter(|(_, stream)| stream.is_driven());
    let limits = driven.map(|(index, stream)| {
        let words = inputs.limit(stream).unwrap_or(unless_set);
        format!(
            "+{}_limit={}",
            stream_key(index),
            if stream.purpose == Purpose::Start { starts.into() } else { words }
        )
    });
    let latencies = bench.memories.iter().enumerate().filter_map(|(index, memory)| {
        Some(format!("+{}_latency={}", memory_key(index), inputs.contents.get(&memory.name)?.latency?))
    });
    limits.chain(latencies).chain(rounds(inputs, bench, starts)).collect()
}

/// The arguments that make those words small that `guess` wants so.
pub(crate) fn small(bench: &Bench, guess: Guess) -> Vec<String> {
    match guess {
        Guess::Small => vec!["+small".to_owned()],
        Guess::SmallMemory => vec!["+small".to_owned(), "+low_memory".to_owned()],
        Guess::SmallStreams(streams) => {
            let chosen =
                bench.streams.iter().zip(0..u64::BITS).filter(|(_, index)| streams >> index & 1 == 1);
            chosen
                .flat_map(|(stream, _)| &stream.payload)
                .map(|&bits| format!("+{}_small", field_key(bits)))
                .collect()
        }
        _ => Vec::new(),
    }
}

/// The argument that gives a run up once it seems to run away, well within its `budget`.
pub(crate) fn trial(budget: u64) -> String {
    format!("+runaway={}", RUNAWAY_CYCLES.min(budget / 4))
}

pub(crate) fn seed(seed: u64) -> String {
    format!("+seed={}", (seed ^ seed >> 32) as u32)
}

/// The arguments of the run that finds out how much of that the design takes. If it `is_whole`, it goes on to the end
/// of the user's own data.
pub(crate) fn leading(
    inputs: &Inputs,
    bench: &Bench,
    is_serial: bool,
    is_whole: bool,
    budget: u64,
) -> Vec<String> {
    let has_start = bench.has_start();
    let bound = if is_whole { u64::MAX } else { MAX_DEFAULT_PATIENCE };
    let latency = bench.latency.max(bench.block_latency).unwrap_or(0).min(bound);
    // A block may work for as long as its report says without a word on any channel.
    let silent = bench.block_latency.or(bench.latency).unwrap_or(0).min(bound);
    let mut settle = SETTLE_CYCLES[usize::from(!has_start)];
    if bench.is_free_running() {
        settle = settle.max(inputs.longest_field() as u64);
    } else if is_whole || !has_start {
        settle = settle.max(silent);
    }
    let is_own = is_whole && !bench.is_free_running();
    let busy = if is_own { own_data_wait(inputs, bench) } else { BUSY_CYCLES };
    let tail = if is_own { usual_tail(inputs, bench).max(busy) } else { usual_tail(inputs, bench) };
    let is_patient = inputs.patience.is_none() && !bench.is_free_running();
    let mut arguments = vec![
        format!("+patience={}", inputs.patience.unwrap_or(DEFAULT_PATIENCE.max(latency))),
        format!("+settle={}", inputs.patience.unwrap_or(settle)),
        format!("+tail={tail}"),
        format!("+busy={}", if is_patient { busy } else { 0 }),
    ];
    let is_finite =
        || !has_start || bench.all(Purpose::Input).all(|(_, stream)| inputs.limit(stream).is_some());
    arguments.push(match inputs.max_cycles {
        Some(most) => format!("+most={most}"),
        None if is_whole && is_finite() => {
            format!("+unfed={}", DEFAULT_MAX_CYCLES.max(tail.saturating_mul(4)))
        }
        None if is_whole => format!("+most={DEFAULT_MAX_CYCLES}"),
        None if bench.replayed().is_some() => format!("+most={}", budget.min(MAX_REPLAYED_CYCLES)),
        None => format!("+most={budget}"),
    });
    let enough = if is_serial { LONG_SERIAL_RUN_CYCLES } else { LONG_RUN_CYCLES };
    let is_counted = inputs.starts.is_some() || is_whole && inputs.is_paced();
    arguments.extend((!is_counted).then(|| format!("+enough={enough}")));
    arguments
}

/// For how long an output may go on after the work is done, on Kerf's own stimulus.
fn usual_tail(inputs: &Inputs, bench: &Bench) -> u64 {
    let latency = bench.latency.max(bench.block_latency).unwrap_or(0).min(MAX_DEFAULT_PATIENCE);
    TAIL_CYCLES.max(TAIL_LATENCIES * latency).max(4 * inputs.patience.unwrap_or(0))
}

/// How long a run on the user's own data waits for an output or a counter to end.
fn own_data_wait(inputs: &Inputs, bench: &Bench) -> u64 {
    let latency = bench.latency.max(bench.block_latency).unwrap_or(0);
    inputs.max_cycles.map_or(OWN_DATA_CYCLES.max(latency.saturating_mul(OWN_DATA_LATENCIES)), |most| most / 4)
}

/// For how long to follow an output that had no end in `trace`, a run on the user's own data. Those that did end there then
/// end in the first half of the run, where they count as ended.
pub(crate) fn endless_tail(inputs: &Inputs, bench: &Bench, trace: &Trace) -> u64 {
    let outputs = output_keys(bench).into_iter().map(|key| trace.words(&key));
    let ended = outputs.filter(|words| has_ended(trace, words)).filter_map(|words| words.cycles.last());
    let usual = usual_tail(inputs, bench);
    let before_tail = trace.last_cycle.saturating_sub(usual.max(own_data_wait(inputs, bench)));
    usual + ended.max().map_or(0, |last_word| (2 * last_word).saturating_sub(before_tail))
}

/// `inputs` with more words and more time than the default, for a top without starts that is slow to answer.
/// There is no such thing if the user has set either.
pub(crate) fn ample(inputs: &Inputs, bench: &Bench) -> Option<Inputs> {
    let is_open = inputs.words.is_none() && inputs.limits.is_empty() && inputs.patience.is_none();
    (is_open && bench.find(Purpose::Start).is_none() && !bench.is_free_running()).then(|| Inputs {
        words: Some(AMPLE_WORDS),
        patience: Some(DEFAULT_PATIENCE),
        ..inputs.clone()
    })
}

/// About how many cycles the unsplit design will run, with its unknowns both ways, if that can be told.
pub(crate) fn expected_cycles(inputs: &Inputs, bench: &Bench) -> Option<u64> {
    // A kernel's latency goes by its arguments, and Kerf's are small.
    let latency = bench
        .latency
        .or(bench.controller().map(|_| KERNEL_CYCLES))
        .filter(|_| bench.find(Purpose::Start).is_some())?;
    Some(latency.saturating_mul(2 * u64::from(inputs.starts.unwrap_or(DEFAULT_STARTS))))
}

/// The arguments that offer a run the words that `trace` was offered, and expect those that it gave.
pub(crate) fn following(bench: &Bench, trace: &Trace) -> Vec<String> {
    let counts = (0..bench.streams.len()).map(stream_key).map(|key| match trace.offered.get(&key) {
        Some((count, _)) => format!("+{key}_stop={count}"),
        None => format!("+{key}_expect={}", trace.words(&key).len()),
    });
    let idle = (ended_idle(bench, trace) && trace.ending == Ending::Quiet).then(|| "+idle".to_owned());
    let scoreboards = bench.scoreboards().into_iter().flat_map(|scoreboard| scoreboard.keys);
    let writes = scoreboards.map(|key| format!("+{key}_expect={}", trace.count(&key)));
    let partial = (trace.ending == Ending::Partial).then(|| "+partial".to_owned());
    counts.chain(writes).chain(["+follow".to_owned()]).chain(idle).chain(partial).collect()
}

/// The arguments that expect the words which the cut streams had in `trace`. A run that follows a partial one must wait for those.
pub(crate) fn at_cuts(bench: &Bench, trace: &Trace) -> Vec<String> {
    let counts = cuts::counts(bench, trace).map(|(key, count)| format!("+{key}_expect={count}"));
    counts.chain((trace.ending == Ending::Partial).then(|| "+awaits_cuts".to_owned())).collect()
}

/// The argument that tells the progress display how many `cycles` a run should take.
pub(crate) fn lasting(cycles: u64) -> String {
    format!("{LASTS}{cycles}")
}

/// The argument that ends a run of the split once it has spent `budget`, and the time that its links need.
pub(crate) fn within_budget(bench: &Bench, budget: u64) -> String {
    format!("+most={}", budget + 20 * bench.link_cycles + STALL_ALLOWANCE)
}

/// The arguments that say how long a run that follows `trace` may be silent, before and after its last word.
pub(crate) fn watching(bench: &Bench, trace: &Trace, stalled: bool) -> Vec<String> {
    let patience =
        bench.pace * trace.last_cycle + 20 * bench.link_cycles + if stalled { STALL_ALLOWANCE } else { 0 };
    let settle = if matches!(trace.ending, Ending::Endless | Ending::Partial) {
        0
    } else {
        100 + 2 * bench.link_cycles + bench.pace * lingering(bench, trace)
    };
    let limits = [
        ("stall", stalled.into()),
        ("settle", settle),
        ("grace", 8 * bench.link_cycles),
        ("tail", 4 * settle),
        ("patience", patience + 1000),
        ("stuck", 200 * patience),
    ];
    limits.map(|(name, value)| format!("+{name}={value}")).into()
}

/// The arguments, to go before those, for stalls that are heavier in each `round`, and for a longer `settle`.
pub(crate) fn stalling(round: u32, settle: Option<u64>) -> Vec<String> {
    let waits =
        settle.into_iter().flat_map(|cycles| [format!("+settle={cycles}"), format!("+tail={}", 4 * cycles)]);
    waits.chain([format!("+stall={round}")]).collect()
}

/// The argument that ends a run which, unlike `trace`, polls for good.
pub(crate) fn capping(bench: &Bench, trace: &Trace) -> Vec<String> {
    vec![format!(
        "+most={}",
        200 * (bench.pace * trace.last_cycle + 20 * bench.link_cycles + STALL_ALLOWANCE)
    )]
}

/// The starts that take all the words of the user's files, if each takes as many as the `starts` of `trace` did.
fn starts_for_all_words(inputs: &Inputs, bench: &Bench, starts: u32, trace: &Trace) -> Option<u64> {
    let needed = bench.all(Purpose::Input).filter(|(_, stream)| inputs.has_file(stream)).filter_map(
        |(index, stream)| {
            let &(offered, is_waiting) = trace.offered.get(&stream_key(index))?;
            let taken = Some(offered - u64::from(is_waiting)).filter(|&taken| taken > 0)?;
            Some((inputs.limit(stream)? * u64::from(starts)).div_ceil(taken))
        },
    );
    needed.min().filter(|&needed| needed > starts.into()).map(|needed| needed.min(u32::MAX.into()))
}

/// A number of starts that suits the design better than `starts`, which gave `trace`: fewer if its input
/// ran out, or more if the user's words were left over or it was over in no time.
pub(crate) fn better_starts(inputs: &Inputs, bench: &Bench, starts: u32, trace: &Trace) -> Option<u32> {
    let done =
        bench.find(Purpose::Start).and(bench.find(Purpose::Done)).filter(|_| inputs.starts.is_none())?;
    let has_spent = |(input, _)| trace.offered.get(&stream_key(input)).is_some_and(|offer| !offer.1);
    let is_unlimited = inputs.words.is_none() && inputs.limits.is_empty() && inputs.max_cycles.is_none();
    // A kernel or a called circuit may need a reset before it can run again.
    let runs_once = bench.is_called || bench.controller().is_some();
    let starts = match trace.ending {
        Ending::Hang if runs_once || bench.all(Purpose::Input).any(has_spent) => {
            trace.words(&stream_key(done)).len() as u64
        }
        Ending::Quiet if let Some(needed) = starts_for_all_words(inputs, bench, starts, trace) => needed,
        Ending::Quiet if is_unlimited && !inputs.is_paced() => {
            let cycles = crate::trace::speed::measure(bench, trace, trace)
                .cycles
                .filter(|&cycles| cycles < SHORT_RUN_CYCLES)?;
            (u64::from(starts) * SHORT_RUN_CYCLES).div_ceil(cycles).min(MAX_DEFAULT_STARTS)
        }
        _ => 0,
    };
    (starts > 0).then_some(starts as u32)
}
