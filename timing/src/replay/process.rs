//! Where one wire is in its schedule during a replay, and the counts that it waits for.

use crate::learn::history::Rows;
use crate::learn::schedule::{Need, Rule, Schedule};

/// Each handshake has three tallies: the offers of its two sides, and then its moves.
pub(crate) const MOVE: usize = 2;
pub(crate) const NOBODY: usize = usize::MAX;

/// One count, and the first of the wires that wait for it to grow.
pub(crate) struct Tally {
    pub count: u64,
    /// The latest, as many as the longest lag behind it has cycles: a power of two.
    times: Vec<u64>,
    pub waiter: usize,
}

impl Tally {
    pub fn new(recent: u64) -> Self {
        Self { count: 0, times: vec![0; recent.next_power_of_two() as usize], waiter: NOBODY }
    }

    /// When it reached `count`, or 0 if that is too long ago to matter.
    #[inline]
    pub fn time(&self, count: u64) -> u64 {
        let is_recent = self.count - count < self.times.len() as u64;
        if is_recent { self.times[count as usize & (self.times.len() - 1)] } else { 0 }
    }

    #[inline]
    pub fn grow(&mut self, now: u64) {
        self.count += 1;
        let place = self.count as usize & (self.times.len() - 1);
        self.times[place] = now;
    }

    /// Grows by one in each of so many `cycles`, up to cycle `last`.
    #[inline]
    pub fn skip(&mut self, cycles: u64, last: u64) {
        let kept = cycles.min(self.times.len() as u64);
        self.count += cycles - kept;
        for ago in (0..kept).rev() {
            self.grow(last - ago);
        }
    }

    pub fn waiters(&self, processes: &[Process]) -> impl Iterator<Item = usize> {
        let some = |wire: usize| (wire != NOBODY).then_some(wire);
        std::iter::successors(some(self.waiter), move |&wire| some(processes[wire].next_waiter))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    /// For this tally.
    Waiting(usize),
    /// It will rise at a known time.
    Working,
    Offering,
    Finished,
}

/// A tally, and the count that is needed of it.
#[derive(Clone, Copy)]
pub(crate) struct Dependency {
    pub tally: usize,
    pub count: u64,
}

pub(crate) struct Process<'a> {
    rules: &'a [Rule],
    pub order: Rows<'a, 1>,
    pub dependencies: Vec<Dependency>,
    /// The present rule, what is left of it, and the earliest rise so far.
    pub rule: Option<&'a Rule>,
    pub needs: &'a [Need],
    pub due: u64,
    pub next_waiter: usize,
    pub state: usize,
    pub phase: Phase,
}

impl<'a> Process<'a> {
    pub fn new(schedule: &'a Schedule, tallies: impl Iterator<Item = usize>, state: usize) -> Self {
        Self {
            rules: &schedule.rules,
            order: schedule.order.rows(),
            dependencies: tallies.map(|tally| Dependency { tally, count: 0 }).collect(),
            rule: None,
            needs: &[],
            due: 0,
            next_waiter: NOBODY,
            state,
            phase: Phase::Finished,
        }
    }

    /// Takes its next rule in cycle `now`, and returns whether there is one.
    #[inline]
    pub fn begin(&mut self, now: u64) -> bool {
        self.rule = self.order.next().map(|[rule]| &self.rules[rule as usize]);
        let Some(rule) = self.rule else {
            self.phase = Phase::Finished;
            return false;
        };
        for need in &rule.needs {
            self.dependencies[need.dependency as usize].count += need.more;
        }
        (self.needs, self.due) = (&rule.needs, now + rule.pause);
        true
    }

    /// Follows its present rule for so many more `words`, one in each cycle.
    #[inline]
    pub fn skip(&mut self, words: u64) {
        self.order.skip_repeats(words);
        let needs = self.rule.iter().flat_map(|rule| &rule.needs);
        for need in needs {
            self.dependencies[need.dependency as usize].count += words;
        }
        self.due += words;
    }
}
