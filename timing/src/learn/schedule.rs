//! What one wire does in a replay: for each word, what it waits for before it rises.

use std::collections::HashMap;

use super::history::Tape;

/// Something that is counted on a handshake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sign {
    /// The wire has risen for a word.
    Offer,
    /// A word has moved.
    Move,
}

/// A wire waits for `more` further signs of one of its dependencies, and then for `lag` cycles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Need {
    pub dependency: u32,
    pub more: u64,
    pub lag: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Rule {
    /// The cycles since its own last word or, for the first, since the run began.
    pub pause: u64,
    pub needs: Vec<Need>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Schedule {
    /// The wires that it watches, and for what.
    pub dependencies: Vec<(usize, Sign)>,
    pub rules: Vec<Rule>,
    /// The rule of each word.
    pub order: Tape<1>,
}

impl Schedule {
    /// One that follows each of `rules` for so many words.
    pub fn of(dependencies: Vec<(usize, Sign)>, rules: impl IntoIterator<Item = (Rule, u64)>) -> Self {
        let mut writer = Writer::new(dependencies);
        for (rule, words) in rules {
            writer.push(&rule, words);
        }
        writer.schedule
    }

    /// The same on a clock with an edge in each `pace` cycles.
    pub fn slowed(&self, pace: f64) -> Self {
        let (mut slowed, stretch) = (self.clone(), |cycles: u64| (cycles as f64 * pace).round() as u64);
        for rule in &mut slowed.rules {
            rule.pause = stretch(rule.pause);
            rule.needs.iter_mut().for_each(|need| need.lag = stretch(need.lag));
        }
        slowed
    }
}

pub(crate) struct Writer {
    pub schedule: Schedule,
    numbers: HashMap<Rule, usize>,
    /// The last two rules, which spare most look-ups.
    recent: [usize; 2],
}

impl Writer {
    pub fn new(dependencies: Vec<(usize, Sign)>) -> Self {
        Self {
            schedule: Schedule { dependencies, ..Schedule::default() },
            numbers: HashMap::new(),
            recent: [0; 2],
        }
    }

    pub fn push(&mut self, rule: &Rule, words: u64) {
        let rules = &mut self.schedule.rules;
        let known = self.recent.into_iter().find(|&number| rules.get(number) == Some(rule));
        let number = known.or_else(|| self.numbers.get(rule).copied()).unwrap_or_else(|| {
            self.numbers.insert(rule.clone(), rules.len());
            rules.push(rule.clone());
            rules.len() - 1
        });
        if number != self.recent[0] {
            self.recent = [number, self.recent[0]];
        }
        self.schedule.order.push([number as u64], words);
    }
}
