//! What one run logged.

pub(crate) mod activity;
pub(crate) mod links;
pub(crate) mod model;
pub(crate) mod rest;
pub(crate) mod scoreboard;
pub(crate) mod speed;

use std::collections::HashMap;
use std::fmt::Write;
use std::io::BufRead;

use kerf_timing::History;
use serde::{Deserialize, Serialize};

use links::LinkLog;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Ending {
    /// It did its work and came to rest.
    Quiet,
    /// It did its work, and its outputs went on.
    Endless,
    /// It was still at work on Kerf's own stimulus when its budget was spent.
    Partial,
    Hang,
    /// The links never came up.
    Down,
    Timeout,
}

/// A digit of which nothing is known.
pub(crate) const UNKNOWN: u8 = 0xf0;

/// The words of one port. Each hex digit is a byte: its value, and above that which of its bits are unknown.
#[derive(Clone, Debug, Default)]
pub(crate) struct Words {
    digits: Vec<u8>,
    pub cycles: Vec<u64>,
}

impl Words {
    pub fn len(&self) -> usize {
        self.cycles.len()
    }

    pub fn get(&self, index: usize) -> &[u8] {
        let stride = self.digits.len() / self.len();
        &self.digits[index * stride..][..stride]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.len()).map(|index| self.get(index))
    }

    fn push(&mut self, cycle: u64, radix: &str, text: &str) {
        self.cycles.push(cycle);
        if radix == "h" {
            self.digits
                .extend(text.chars().map(|digit| digit.to_digit(16).map_or(UNKNOWN, |value| value as u8)));
        } else {
            let digit = |bits: &[u8]| {
                bits.iter().fold(0, |digit, bit| {
                    digit << 1 | if matches!(bit, b'0' | b'1') { bit - b'0' } else { 0x10 }
                })
            };
            self.digits.extend(text.as_bytes().rchunks(4).rev().map(digit));
        }
    }

    /// Keeps the words for which `keeps` holds, given each one's index.
    pub fn retain(&mut self, keeps: impl Fn(usize, &[u8]) -> bool) {
        let mut kept = Self::default();
        for (index, word) in self.iter().enumerate().filter(|&(index, word)| keeps(index, word)) {
            kept.digits.extend(word);
            kept.cycles.push(self.cycles[index]);
        }
        *self = kept;
    }

    fn mark_unknowns(&mut self, other: &Self) {
        for (digit, other) in self.digits.iter_mut().zip(&other.digits) {
            *digit |= (*digit ^ other) << 4;
        }
    }

    /// For the changes of a level: the one that holds in `cycle`.
    pub fn at(&self, cycle: u64) -> Option<&[u8]> {
        Some(self.get(self.cycles.partition_point(|&change| change <= cycle).checked_sub(1)?))
    }

    /// One word on each line.
    pub fn to_hex(&self) -> String {
        self.iter().fold(String::new(), |text, word| text + &hex(word) + "\n")
    }
}

pub(crate) fn hex(word: &[u8]) -> String {
    word.iter().fold(String::new(), |mut text, digit| {
        let _ = if digit >> 4 == 0 { write!(text, "{digit:x}") } else { write!(text, "x") };
        text
    })
}

/// Whether `found` has each bit that `expected` knows.
pub(crate) fn agrees(expected: &[u8], found: &[u8]) -> bool {
    expected
        .iter()
        .zip(found)
        .all(|(expected, found)| ((expected ^ found) | found >> 4) & !(expected >> 4) & 0xf == 0)
}

/// One bit of `word`, if it is known.
pub(crate) fn bit(word: &[u8], index: usize) -> Option<bool> {
    let shifted = word[word.len() - 1 - index / 4] >> (index % 4);
    (shifted & 0x10 == 0).then_some(shifted & 1 == 1)
}

/// What a probe saw.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Activity {
    pub words: u64,
    pub first: u64,
    pub last: u64,
    /// The handshake at the end of the run.
    pub valid: bool,
    pub ready: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Trace {
    pub ending: Ending,
    pub last_cycle: u64,
    /// By their key in the test bench.
    pub outputs: HashMap<String, Words>,
    /// How many words each input was offered, and whether the last is still waiting.
    pub offered: HashMap<String, (u64, bool)>,
    pub probes: Vec<Activity>,
    /// For each handshake of the schematic, if the run was traced.
    pub histories: Vec<History>,
    pub counts: HashMap<String, u64>,
    pub links: LinkLog,
}

impl Trace {
    /// Reads a log, unless the run was cut short.
    pub fn read(log: impl BufRead, probes: usize) -> Option<Self> {
        let mut trace = Self {
            ending: Ending::Down,
            last_cycle: 0,
            outputs: HashMap::new(),
            offered: HashMap::new(),
            histories: Vec::new(),
            counts: HashMap::new(),
            links: LinkLog::default(),
            probes: vec![Activity::default(); probes],
        };
        let mut has_ended = false;
        for line in log.lines() {
            let line = line.ok()?;
            let mut parts = line.split(' ').filter(|part| !part.is_empty());
            let (kind, key) = (parts.next()?, parts.next()?);
            let mut number = || parts.next()?.parse::<u64>().ok();
            match kind {
                "h" | "b" => {
                    let cycle = number()?;
                    trace.outputs.entry(key.to_owned()).or_default().push(cycle, kind, parts.next()?);
                }
                "waves" => trace.histories.resize_with(key.parse().ok()?, History::default),
                "wave" => {
                    let (number, block) = (number()?, u64::from_str_radix(parts.next()?, 16).ok()?);
                    trace.histories.get_mut(key.parse::<usize>().ok()?)?.record(number, block);
                }
                "offered" => drop(trace.offered.insert(key.to_owned(), (number()?, number()? == 1))),
                "count" => drop(trace.counts.insert(key.to_owned(), number()?)),
                "probe" => {
                    let seen = Activity {
                        words: number()?,
                        first: number()?,
                        last: number()?,
                        valid: number()? == 1,
                        ready: number()? == 1,
                    };
                    *trace.probes.get_mut(key[1..].parse::<usize>().ok()?)? = seen;
                }
                _ => {
                    let endings = [
                        ("quiet", Ending::Quiet),
                        ("endless", Ending::Endless),
                        ("hang", Ending::Hang),
                        ("down", Ending::Down),
                        ("timeout", Ending::Timeout),
                    ];
                    trace.ending = endings.into_iter().find(|(word, _)| *word == key)?.1;
                    trace.last_cycle = number()?;
                    has_ended = true;
                }
            }
        }
        let cycles = trace.count("wave_cycles");
        for history in &mut trace.histories {
            history.close(cycles);
        }
        has_ended.then_some(trace)
    }

    /// Marks as unknown what `other`, a run with unknowns taken the other way, has differently, where that gave
    /// as many words. Returns whether it did so under all of `keys`, and marks nothing if not.
    pub fn mark_unknowns(&mut self, other: &Self, keys: &[String]) -> bool {
        let is_in_step = keys.iter().all(|key| self.words(key).len() == other.words(key).len());
        for (key, words) in &mut self.outputs {
            if is_in_step && words.len() == other.words(key).len() {
                words.mark_unknowns(other.words(key));
            }
        }
        is_in_step
    }

    /// Whether it was a trial, and was given up.
    pub fn has_run_away(&self) -> bool {
        self.count("ran_away") > 0
    }

    /// A figure that a cell reported at the end.
    pub fn count(&self, key: &str) -> u64 {
        self.counts.get(key).copied().unwrap_or(0)
    }

    pub fn words(&self, key: &str) -> &Words {
        static NONE: Words = Words { digits: Vec::new(), cycles: Vec::new() };
        self.outputs.get(key).unwrap_or(&NONE)
    }
}
