//! Looks for a run that shows a unit's words to depend on timing, and says what the unit does.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use crate::circuit::Circuit;
use crate::simulator::{LANES, Simulator, Word};
use crate::task::{Protocol, Task};

/// The cycles of a short run, and of one that is long enough for most timeouts.
const SHORT: usize = 200;
const LONG: usize = 2400;
/// The budget of the search, in operations.
const MAX_WORK: usize = 200_000_000;
/// A unit that waits this many cycles before it goes on without a word times out. One that is quicker polls.
const PATIENT: usize = 12;
/// At how many ports a stall that changes a word is looked into.
const MAX_EXPLAINED: usize = 4;
/// How many of an input's words a witness shows.
const SHOWN: usize = 4;

/// What a unit does that makes its words depend on timing. The most telling comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Habit {
    /// It waits only so long.
    TimesOut,
    /// An output without a handshake shows the stall, as a `busy` does.
    ShowsTiming,
    /// It takes whichever input has a word.
    MergesByArrival,
    /// It goes on without a word that has not come.
    Polls,
    /// Its words say how long it waited.
    CountsCycles,
    /// It does not wait for room at an output.
    IgnoresBackPressure,
    /// It reads an input's data while that has no word.
    ReadsBetweenWords,
}

/// One stall that changes a word. Ports are indices into the task's, words count from 0, and values are in hex.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Witness {
    /// What the unit does.
    pub habit: Habit,
    /// Each input that has data, with its first words.
    pub inputs: Vec<(usize, Vec<String>)>,
    pub stall: Stall,
    /// The output that changes.
    pub output: usize,
    /// The first of its words that does.
    pub word: usize,
    /// That word without the stall, and with it. None if the word does not come.
    pub values: [Option<String>; 2],
}

/// A port that stands still.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stall {
    pub port: usize,
    /// The word before which it does.
    pub word: usize,
    /// For how long.
    pub cycles: usize,
}

/// The output, and the place among its words, at which a lane first differs from lane 0.
fn difference(simulator: &Simulator, task: &Task, lane: usize) -> Option<(usize, usize)> {
    let differs = |port: usize| {
        let (eager, late) = (&simulator.given[port][0], &simulator.given[port][lane]);
        let is_extra = task.ports[port].protocol == Protocol::Level && late.len() > eager.len();
        let changed = eager.iter().zip(late).position(|(eager, late)| eager != late);
        Some((port, changed.or(is_extra.then_some(eager.len()))?))
    };
    (0..task.ports.len()).filter_map(differs).min_by_key(|found| found.1)
}

fn hex(word: &Word) -> String {
    let digit = |bits: &[bool]| bits.iter().rev().fold(0, |sum, &bit| 2 * sum + u8::from(bit));
    word.chunks(4).rev().map(|bits| format!("{:x}", digit(bits))).collect()
}

struct Search<'a> {
    circuit: &'a Circuit,
    task: &'a Task,
    words: Vec<Vec<Word>>,
}

/// `constants` are those that the unit compares something with.
pub(crate) fn find_witness(circuit: &Circuit, task: &Task, constants: &[Word]) -> Option<Witness> {
    if !Simulator::can_run(circuit) || task.ports.is_empty() {
        return None;
    }
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut work = 0;
    for (round, cycles) in [SHORT; 12].into_iter().chain([LONG; 4]).enumerate() {
        work += cycles * Simulator::work(circuit);
        if work > MAX_WORK {
            break;
        }
        let words =
            task.ports.iter().map(|port| make_words(port.width.max(1), constants, round, &mut random));
        let search = Search { circuit, task, words: words.collect() };
        let stall = |lane: usize| Stall {
            port: lane % task.ports.len(),
            word: random.random_range(0..=lane / task.ports.len()),
            cycles: if cycles == LONG {
                LONG - SHORT
            } else {
                [1, 3, 20, SHORT / 2][random.random_range(0..4)]
            },
        };
        let stalls: Vec<_> = (1..LANES).map(stall).collect();
        let (simulator, _) = search.run(&stalls, cycles, true);
        let failing = (1..LANES).filter(|&lane| difference(&simulator, task, lane).is_some());
        let mut failing: Vec<_> = failing.map(|lane| stalls[lane - 1]).collect();
        failing.sort_by_key(|stall| (stall.port, stall.word));
        failing.dedup_by_key(|stall| stall.port);
        let explained =
            failing.into_iter().take(MAX_EXPLAINED).filter_map(|stall| search.explain(stall, cycles));
        if let Some(witness) = explained.min_by_key(|witness| witness.habit) {
            return Some(witness);
        }
    }
    None
}

/// Words that are random, small or made of `constants`, by turns.
fn make_words(width: usize, constants: &[Word], round: usize, random: &mut ChaCha8Rng) -> Vec<Word> {
    let mut words = Vec::new();
    for index in 0..61 {
        let mut word: Word = (0..width).map(|bit| (round % 4 != 3 || bit < 3) && random.random()).collect();
        let fitting: Vec<_> = constants.iter().filter(|constant| constant.len() <= width).collect();
        if round % 4 != 3 && !fitting.is_empty() && (index == 0 || random.random_ratio(1, 3)) {
            let constant = fitting[if index == 0 { round % 12 / 4 } else { index } % fitting.len()];
            let spare = width - constant.len();
            let at = [0, spare, random.random_range(0..=spare / 8) * 8][round % 4];
            if at == 0 && round.is_multiple_of(4) {
                word.fill(false);
            }
            word[at..at + constant.len()].copy_from_slice(constant);
        }
        words.push(word);
    }
    words
}

impl Search<'_> {
    /// Lane 0 is eager, and each further lane has one of `stalls`. Returns the cycle in which each began too.
    fn run(&self, stalls: &[Stall], cycles: usize, has_noise: bool) -> (Simulator<'_>, Vec<Option<usize>>) {
        let mut simulator = Simulator::new(self.circuit, self.task, &self.words, has_noise);
        let mut began = vec![None; stalls.len()];
        for cycle in 0..cycles {
            let mut go = vec![u64::MAX; self.task.ports.len()];
            for (index, stall) in stalls.iter().enumerate() {
                let is_due = simulator.moved[stall.port][index + 1] >= stall.word;
                if is_due && cycle < *began[index].get_or_insert(cycle) + stall.cycles {
                    go[stall.port] &= !(2 << index);
                }
            }
            simulator.step(&go);
        }
        (simulator, began)
    }

    /// Tries stalls of all lengths at the place of `found`, which changes a word, and goes by what they do.
    fn explain(&self, found: Stall, cycles: usize) -> Option<Witness> {
        let task = self.task;
        let longest = cycles - SHORT / 2;
        let length = |lane: usize| if lane <= PATIENT { lane } else { longest * lane / (LANES - 1) };
        let mut stalls: Vec<_> = (1..LANES).map(|lane| Stall { cycles: length(lane), ..found }).collect();
        stalls[PATIENT] = found;
        stalls.sort_by_key(|stall| stall.cycles);
        let failures = |simulator: &Simulator| -> Vec<_> {
            (1..LANES).filter_map(|lane| Some((lane, difference(simulator, task, lane)?))).collect()
        };
        let quiet = self.run(&stalls, cycles, false);
        let needs_noise = failures(&quiet.0).is_empty();
        let (simulator, began) = if needs_noise { self.run(&stalls, cycles, true) } else { quiet };
        let failures = failures(&simulator);
        let &(last, (output, word)) = failures.last()?;
        let given = &simulator.given[output];
        let is_alike = |&&(lane, place): &&(usize, _)| {
            place == (output, word) && given[lane].get(word) == given[last].get(word)
        };
        let &(first, _) = failures.iter().find(is_alike)?;

        let waited = simulator.given_at[output][last].get(word)?.saturating_sub(began[last - 1]?);
        let goes_on = waited < stalls[last - 1].cycles;
        let gains = |port: usize| {
            let (moved, kind) = (&simulator.moved[port], task.ports[port]);
            kind.is_input && kind.is_stream && port != found.port && moved[last] > moved[0]
        };
        let is_settled = failures.iter().filter(is_alike).count() > LANES / 8;
        let habit = if needs_noise {
            Habit::ReadsBetweenWords
        } else if is_settled && stalls[first - 1].cycles >= PATIENT && (waited >= PATIENT || !goes_on) {
            Habit::TimesOut
        } else if task.ports[output].protocol == Protocol::Level {
            Habit::ShowsTiming
        } else if !task.ports[found.port].is_input {
            Habit::IgnoresBackPressure
        } else if (0..task.ports.len()).any(gains) {
            Habit::MergesByArrival
        } else if goes_on || is_settled {
            Habit::Polls
        } else {
            Habit::CountsCycles
        };
        let inputs = task.ports.iter().enumerate().filter(|(_, port)| port.is_input && port.width > 0);
        Some(Witness {
            habit,
            inputs: inputs
                .map(|(port, _)| (port, self.words[port][..SHOWN].iter().map(hex).collect()))
                .collect(),
            stall: stalls[first - 1],
            output,
            word,
            values: [0, first].map(|lane| given[lane].get(word).map(hex)),
        })
    }
}
