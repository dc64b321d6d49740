//! A token's wait for the words that were written before it, and the way back of a real ready.

use std::collections::{HashMap, VecDeque};

use kerf_bridges::PipeId;
use kerf_netlist::ChannelId;

use super::pipes::Pipes;

/// The cycles that a `kerf_confirm_sink` and a `kerf_confirm_source` add between them.
const CONFIRMING: u64 = 2;

struct Fence {
    /// The bridged channel of the stream.
    stream: usize,
    mark: PipeId,
    pass: PipeId,
    /// For each token on its way, the words written before it, and how many tokens have had theirs counted.
    totals: VecDeque<u64>,
    counted: u64,
}

/// All the fences of one done or ready.
#[derive(Default)]
pub(crate) struct Fences(Vec<Fence>);

impl Fences {
    /// `pipe_sets` has the bridged channel of each channel that the model knows.
    pub fn new(fences: &[(ChannelId, [PipeId; 2])], pipe_sets: &HashMap<ChannelId, usize>) -> Self {
        let known = fences.iter().filter_map(|&(stream, [mark, pass])| {
            Some(Fence { stream: *pipe_sets.get(&stream)?, mark, pass, totals: VecDeque::new(), counted: 0 })
        });
        Self(known.collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has_room(&self, pipes: &Pipes) -> bool {
        self.0.iter().all(|fence| pipes.has_room(fence.mark))
    }

    pub fn put(&self, pipes: &mut Pipes) {
        for fence in &self.0 {
            pipes.put(fence.mark);
        }
    }

    pub fn have_passed(&self, pipes: &Pipes) -> bool {
        self.0.iter().all(|fence| pipes.has_word(fence.pass))
    }

    pub fn take(&self, pipes: &mut Pipes) {
        for fence in &self.0 {
            pipes.take(fence.pass);
        }
    }

    /// Plays one cycle, after so many `tokens`. `words` gives those that have entered and left a bridged channel.
    pub fn step(&mut self, pipes: &mut Pipes, tokens: u64, words: impl Fn(usize) -> [u64; 2]) {
        for fence in &mut self.0 {
            let [entered, left] = words(fence.stream);
            if fence.counted < tokens {
                fence.totals.push_back(entered);
                fence.counted += 1;
            }
            let can_pass = pipes.has_word(fence.mark) && pipes.has_room(fence.pass);
            if fence.totals.pop_front_if(|total| can_pass && *total <= left).is_some() {
                pipes.take(fence.mark);
                pipes.put(fence.pass);
            }
        }
    }
}

/// Confirms each word of a bridged channel to its sender.
pub(crate) struct Return {
    pipe: PipeId,
    pub is_level: bool,
    pub fences: Fences,
    /// The words that have been confirmed, and when each confirmation that has yet to be sent may go.
    pub confirmed: u64,
    owed: VecDeque<u64>,
}

impl Return {
    pub fn new(way: &kerf_bridges::WayBack, pipe_sets: &HashMap<ChannelId, usize>) -> Self {
        let fences = Fences::new(&way.fences, pipe_sets);
        Self { pipe: way.pipe, is_level: way.is_level, fences, confirmed: 0, owed: VecDeque::new() }
    }

    /// Confirms the word with the number `word`, counted from 1, unless that has been done.
    pub fn confirm(&mut self, word: u64, now: u64) {
        if self.confirmed < word {
            self.confirmed = word;
            self.owed.push_back(now + CONFIRMING);
        }
    }

    pub fn send(&mut self, pipes: &mut Pipes) {
        let has_room = pipes.has_room(self.pipe) && self.fences.has_room(pipes);
        if self.owed.pop_front_if(|time| has_room && *time <= pipes.now).is_some() {
            pipes.put(self.pipe);
            self.fences.put(pipes);
        }
    }

    pub fn has_arrived(&self, pipes: &Pipes) -> bool {
        pipes.has_word(self.pipe) && self.fences.have_passed(pipes)
    }

    pub fn take(&self, pipes: &mut Pipes) {
        pipes.take(self.pipe);
        self.fences.take(pipes);
    }
}
