//! Where two wires face each other in a replay, and the times of the words that matter there.

use crate::learn::history::NEVER;

/// So many of the first words of each handshake keep their times.
const FIRST_WORDS: u64 = 40;

/// The words that a run must give at one handshake.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Goal {
    pub words: u64,
    /// If they count for its rate, how many of them fill the pipeline.
    pub warm_up: Option<u64>,
}

/// A handshake with a bridged channel has one at each end of that.
#[derive(Clone, Default)]
pub(crate) struct HandshakeState {
    /// The wire on each side, unless that is the bridged channel.
    pub wires: [Option<usize>; 2],
    pub pipe_set: usize,
    pub component: usize,
    pub is_offered: [bool; 2],
    pub is_fast_forwarded: bool,
    /// Whether its bridged channel acts on an offer, before the word moves.
    pub is_confirmed: bool,
    pub words: u64,
    pub last: u64,
    pub goal: Goal,
    /// The next word whose time is kept.
    pub milestone: u64,
    pub first_times: Vec<u64>,
    /// When the pipeline was full, and when the goal was met.
    warm: u64,
    end: u64,
}

impl HandshakeState {
    pub fn new(wires: [Option<usize>; 2], goal: Goal) -> Self {
        Self { wires, goal, milestone: 1, ..Self::default() }
    }

    /// Keeps the time of the word that is its milestone, and returns whether that meets its goal.
    pub fn pass_milestone(&mut self) -> bool {
        let Self { words, last, goal, .. } = *self;
        self.first_times.extend((words <= FIRST_WORDS).then_some(last));
        self.warm = if goal.warm_up == Some(words) { last } else { self.warm };
        self.end = if goal.words == words { last } else { self.end };
        let marked = [(words + 1).min(FIRST_WORDS), goal.warm_up.unwrap_or(0), goal.words];
        self.milestone = marked.into_iter().filter(|&word| word > words).min().unwrap_or(NEVER);
        goal.words == words
    }

    /// The words so far that count for the rate.
    pub fn outputs(&self) -> u64 {
        self.goal.warm_up.map_or(0, |_| self.words.min(self.goal.words))
    }
}

/// The times of a whole run.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Marks {
    /// The cycles in which the first output word left, and the last word that the run had to give.
    pub first: u64,
    pub end: u64,
    /// The cycles that its slowest output takes once the pipeline is full.
    pub steady: f64,
}

impl Marks {
    pub fn of(states: &[HandshakeState]) -> Self {
        let outputs = states.iter().filter(|state| state.goal.warm_up.is_some());
        Self {
            first: outputs.clone().map(|state| state.first_times[0]).min().unwrap_or(0),
            end: states.iter().map(|state| state.end).max().unwrap_or(0),
            steady: outputs.map(|state| state.end - state.warm).max().unwrap_or(0) as f64,
        }
    }

    pub fn mean(all: &[Self]) -> Self {
        let mean = |mark: fn(&Self) -> f64| all.iter().map(mark).sum::<f64>() / all.len() as f64;
        Self {
            first: mean(|one| one.first as f64).round() as u64,
            end: mean(|one| one.end as f64).round() as u64,
            steady: mean(|one| one.steady),
        }
    }
}
