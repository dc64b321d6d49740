//! What stands between the two sides of a channel that is cut or buffered: stripes, fences, confirmations and shadow buffers.

pub(crate) mod fence;
pub(crate) mod gates;
pub(crate) mod hop;
pub(crate) mod link;
pub(crate) mod pipes;

use std::collections::{HashMap, VecDeque};

use kerf_bridges::PipeId;
use kerf_bridges::crossing::Timing;

use super::{Model, Wiring};
use crate::graph::{Job, SINK};
use fence::{Fences, Return};
use link::Links;
use pipes::Pipes;

/// The cycles that a `kerf_done_keeper` adds, and those from a bank's handover to its first row.
const KEEPING: u64 = 3;
const FIRST_ROW: u64 = 4;
/// Those that a `kerf_skid_fifo` and a `kerf_almost_full_sender` add between them.
const SKID_FIFO: u64 = 3;
/// A `kerf_slicer`, as a front that never lets its pipe run dry.
const SLICER: (usize, u64) = (2, 2);

/// One channel's way. Its words are starts, dones or banks if the channel's are.
pub(crate) struct PipeSet {
    pub handshake: usize,
    /// The pipe of each row in a round, and the rows that have been put and taken.
    order: Vec<PipeId>,
    rows: [u64; 2],
    /// The words that have entered and left.
    pub entered: u64,
    pub left: u64,
    /// The rows in a word, and whether they are taken before there is room for it.
    word_rows: u64,
    is_eager: bool,
    /// For a shadow buffer, a keeper or a skid FIFO: the words that it holds, its delay, and when each word in it may go on.
    front: Option<(usize, u64)>,
    waiting: VecDeque<u64>,
    fences: Fences,
    /// If it is confirmed: the way back, and the words that its sender has offered.
    back: Option<Box<Return>>,
    offered: u64,
    /// The bridged channel whose one word stands for this one's too.
    leader: Option<usize>,
    /// Its first hop and its last, if it is no more than one pipe over links.
    plain: Option<[usize; 2]>,
}

impl PipeSet {
    pub fn is_confirmed(&self) -> bool {
        self.back.is_some()
    }

    /// The words that have been sent, or are about to be.
    fn sent(&self) -> u64 {
        self.entered.max(self.offered)
    }

    fn words(&self) -> [u64; 2] {
        [self.entered, self.left]
    }

    fn pipe(&self, end: usize) -> PipeId {
        self.order[if self.order.len() == 1 { 0 } else { self.rows[end] as usize % self.order.len() }]
    }

    fn can_put(&self, pipes: &Pipes) -> bool {
        pipes.has_room(self.pipe(0)) && self.fences.has_room(pipes)
    }

    fn put_row(&mut self, pipes: &mut Pipes) {
        pipes.put(self.pipe(0));
        self.fences.put(pipes);
        self.rows[0] += 1;
    }

    fn take_row(&mut self, pipes: &mut Pipes) {
        pipes.take(self.pipe(1));
        self.rows[1] += 1;
    }

    fn is_at_last_row(&self) -> bool {
        self.rows[1] + 1 == (self.left + 1) * self.word_rows
    }
}

pub(crate) struct Transport {
    pipes: Pipes,
    pub pipe_sets: Vec<PipeSet>,
    /// Those that have work of their own between a word's entering and its leaving.
    tended: Vec<usize>,
}

impl Transport {
    pub fn new(model: &Model, Wiring { network, pipe_sets }: &Wiring) -> Self {
        let known: Vec<_> =
            pipe_sets.iter().filter_map(|found| Some((found, model.handshake_of(found.channel)?))).collect();
        let numbers: HashMap<_, _> = known.iter().map(|(found, _)| found.channel).zip(0..).collect();
        let (mut leaders, pipes) = (HashMap::new(), Pipes::new(network));
        let pipe_sets = known.iter().enumerate().map(|(number, &(found, handshake))| {
            let store = || model.stores.iter().find(|store| store.entry == handshake);
            let slices = u64::from(found.slices);
            let (word_rows, is_eager, front) = match model.graph.job(2 * handshake + SINK) {
                Some(Job::PingPong(rows, is_eager)) => {
                    (rows, is_eager, Some((store().map_or(2, |store| store.depth as usize), FIRST_ROW)))
                }
                _ if model.graph.handshakes[handshake].accepted.is_some() => {
                    (1, true, Some((usize::MAX, KEEPING)))
                }
                _ => match found.timing {
                    Timing::Direct => (slices, true, (slices > 1).then_some(SLICER)),
                    Timing::SkidFifo(words) => (slices, true, Some((words as usize, SKID_FIFO))),
                },
            };
            let leader =
                Some(*leaders.entry(found.pipes[0]).or_insert(number)).filter(|&first| first != number);
            let is_bare = found.fences.is_empty() && found.back.is_none() && front.is_none();
            let is_plain = found.pipes.len() == 1 && is_bare && leader.is_none();
            PipeSet {
                handshake,
                order: found.pipes.clone(),
                rows: [0; 2],
                entered: 0,
                left: 0,
                word_rows,
                is_eager,
                front,
                waiting: VecDeque::new(),
                fences: Fences::new(&found.fences, &numbers),
                back: found.back.as_ref().map(|way| Box::new(Return::new(way, &numbers))),
                offered: 0,
                leader,
                plain: pipes.ends(found.pipes[0]).filter(|_| is_plain),
            }
        });
        let pipe_sets: Vec<_> = pipe_sets.collect();
        let is_tended = |&id: &usize| {
            let pipe_set = &pipe_sets[id];
            pipe_set.front.is_some() || !pipe_set.fences.is_empty() || pipe_set.is_confirmed()
        };
        Self { pipes, tended: (0..pipe_sets.len()).filter(is_tended).collect(), pipe_sets }
    }

    #[inline(always)]
    pub fn links(&self) -> &Links {
        &self.pipes.links
    }

    /// Does all that comes before the design's words move in cycle `now`. `is_wanted` says whether the receiver
    /// behind a bridged channel has room.
    #[inline(always)]
    pub fn step(&mut self, now: u64, is_wanted: impl Fn(usize) -> bool) {
        let pipes = &mut self.pipes;
        pipes.now = now;
        pipes.links.step(now);
        for &id in &self.tended {
            if let Some(mut back) = self.pipe_sets[id].back.take() {
                back.send(pipes);
                back.fences.step(pipes, back.confirmed, |stream| self.pipe_sets[stream].words());
                self.pipe_sets[id].back = Some(back);
            }
            let sent = self.pipe_sets[id].sent();
            if sent == self.pipe_sets[id].left {
                continue;
            }
            let mut fences = std::mem::take(&mut self.pipe_sets[id].fences);
            fences.step(pipes, sent, |stream| self.pipe_sets[stream].words());
            self.pipe_sets[id].fences = fences;
            let pipe_set = &mut self.pipe_sets[id];
            if pipe_set.waiting.front().is_some_and(|&time| time <= now) && pipe_set.can_put(pipes) {
                pipe_set.put_row(pipes);
                pipe_set.waiting.pop_front_if(|_| pipe_set.rows[0].is_multiple_of(pipe_set.word_rows));
            }
            if !pipe_set.is_at_last_row()
                && pipes.has_word(pipe_set.pipe(1))
                && (pipe_set.is_eager || is_wanted(id))
            {
                pipe_set.take_row(pipes);
            }
        }
    }

    /// Whether the bridged channel `id` can take a word (as a [`SINK`]) or give one.
    #[inline(always)]
    pub fn is_open(&self, id: usize, side: usize) -> bool {
        match (self.pipe_sets[id].plain, side) {
            (Some([first, _]), SINK) => self.pipes.links.hops[first].has_room(self.pipes.now),
            (Some([_, last]), _) => self.pipes.links.hops[last].is_showing,
            (None, SINK) => self.has_room(id),
            (None, _) => self.has_word(id),
        }
    }

    fn has_room(&self, id: usize) -> bool {
        let pipe_set = &self.pipe_sets[id];
        if let Some(back) = &pipe_set.back {
            return back.has_arrived(&self.pipes);
        }
        match pipe_set.front {
            // A shadow buffer's bank is free once its last rows have been asked for.
            Some((words, delay)) => {
                let held = pipe_set.entered * pipe_set.word_rows - pipe_set.rows[0];
                held <= (words as u64 - 1).saturating_mul(pipe_set.word_rows).saturating_add(delay - 2)
            }
            None => pipe_set.leader.is_some() || pipe_set.can_put(&self.pipes),
        }
    }

    fn has_word(&self, id: usize) -> bool {
        let pipe_set = &self.pipe_sets[id];
        if let Some(leader) = pipe_set.leader {
            return pipe_set.left == 0 && (self.pipe_sets[leader].left > 0 || self.has_word(leader));
        }
        self.pipes.has_word(pipe_set.pipe(1))
            && pipe_set.is_at_last_row()
            && pipe_set.fences.have_passed(&self.pipes)
    }

    /// Whether it can give no word before it takes one.
    #[inline(always)]
    pub fn is_spent(&self, id: usize) -> bool {
        let pipe_set = &self.pipe_sets[id];
        pipe_set.sent() <= pipe_set.left && (pipe_set.leader.is_none() || pipe_set.left > 0)
    }

    /// The wire on one `side` of a confirmed bridged channel has risen. A word is sent at once, and so is a level ready.
    pub fn announce(&mut self, id: usize, side: usize, now: u64) {
        let pipe_set = &mut self.pipe_sets[id];
        self.pipes.now = now;
        if side != SINK {
            pipe_set.offered += 1;
            match pipe_set.waiting.is_empty() && pipe_set.can_put(&self.pipes) {
                true => pipe_set.put_row(&mut self.pipes),
                false => pipe_set.waiting.push_back(now),
            }
        } else if let Some(back) = pipe_set.back.as_mut().filter(|back| back.is_level) {
            back.confirm(pipe_set.left + 1, now);
        }
        self.pipes.links.stir(now);
    }

    #[inline(always)]
    pub fn put(&mut self, id: usize, now: u64) {
        let pipe_set = &mut self.pipe_sets[id];
        (pipe_set.entered, self.pipes.now) = (pipe_set.entered + 1, now);
        match (pipe_set.plain, pipe_set.front) {
            (Some([first, _]), _) => {
                pipe_set.rows[0] = pipe_set.entered;
                self.pipes.links.put(first);
            }
            _ if let Some(back) = &pipe_set.back => back.take(&mut self.pipes),
            (_, Some((_, delay))) => pipe_set.waiting.push_back(now + delay),
            _ if pipe_set.leader.is_none() => pipe_set.put_row(&mut self.pipes),
            _ => {}
        }
        self.pipes.links.stir(now);
    }

    #[inline(always)]
    pub fn take(&mut self, id: usize, now: u64) {
        let pipe_set = &mut self.pipe_sets[id];
        (pipe_set.left, self.pipes.now) = (pipe_set.left + 1, now);
        if let Some([_, last]) = pipe_set.plain {
            pipe_set.rows[1] = pipe_set.left;
            self.pipes.links.take(last);
            self.pipes.links.stir(now);
        } else if pipe_set.leader.is_none() {
            pipe_set.take_row(&mut self.pipes);
            pipe_set.fences.take(&mut self.pipes);
            if let Some(back) = &mut pipe_set.back {
                back.confirm(pipe_set.left, now);
            }
        }
    }

    fn distinct_pipes(&self, id: usize) -> impl Iterator<Item = PipeId> {
        let order = &self.pipe_sets[id].order;
        order.iter().enumerate().filter(|(turn, pipe)| !order[..*turn].contains(pipe)).map(|(_, &pipe)| pipe)
    }

    /// The rows in the pipes of a bridged channel.
    pub fn level(&self, id: usize) -> u64 {
        self.pipe_sets[id].rows[0] - self.pipe_sets[id].rows[1]
    }

    pub fn capacity(&self, id: usize) -> u64 {
        self.distinct_pipes(id).map(|pipe| self.pipes.capacity(pipe)).sum()
    }

    /// Whether its depth holds words back.
    pub fn is_short_of_room(&self, id: usize) -> bool {
        self.distinct_pipes(id).any(|pipe| self.pipes.is_short_of_room(pipe))
    }
}
