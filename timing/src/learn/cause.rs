//! Decides which wires one wire really waits for, of all that reach it, and in which way.

use super::history::NEVER;
use super::lead::Lead;
use super::{Learner, is_level};
use crate::graph::{HandshakeGraph, Job, SINK, SOURCE, Token};

/// The requests that an AXI master keeps open unless told otherwise, in Vitis HLS.
const OUTSTANDING: u64 = 16;

/// The most cycles after which a rise is taken to answer a valid.
const REACTION: u64 = 4;

/// When a wire waits for another to rise, beside the cycles in which their words move together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Peek {
    Never,
    /// If that rose in the very cycle in which it did.
    OnEdge,
    /// Whenever that is high.
    Always,
    /// That is its block's start, and each is needed once this handshake has answered the one before.
    Start(usize),
}

/// A wire that the one being learnt can follow.
#[derive(Clone, Copy)]
pub(crate) struct Cause {
    pub wire: usize,
    pub is_at_once: bool,
    /// Whether it takes no time unless it is seen to. So it is in glue, and for starts, also those passed on.
    pub is_prompt: bool,
    pub peek: Peek,
    /// Its words take at least this many cycles to have an effect.
    pub reach: u64,
    /// If it brings answers that need not be waited for yet.
    pub window: Option<Window>,
    /// If it takes those answers on, how many of its words the block can hold back while requests are open.
    pub backlog: Option<u64>,
    /// If its words keep in proportion to the wire's own, how far they must be ahead. Any more are a coincidence.
    pub lead: Option<Lead>,
}

impl Cause {
    pub fn is_direct_ready(&self) -> bool {
        self.is_at_once && self.wire % 2 == SINK
    }
}

/// How far requests may be ahead of their answers.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    /// The handshake of the requests, how many may be open, and the words that answer each.
    pub handshake: usize,
    pub open: u64,
    pub beats: u64,
}

impl Learner<'_> {
    pub fn causes(&self, graph: &HandshakeGraph) -> Vec<Cause> {
        let (own, side) = (graph.side(self.wire), self.wire % 2);
        let token = |wire: usize| graph.handshakes[wire / 2].token;
        let words = |wire: usize| self.histories[wire / 2].words;
        let is_block = own.owner.is_some() && graph.job(self.wire) != Some(Job::Ports);
        let is_fifo_exit = side == SOURCE && graph.job(self.wire) == Some(Job::Fifo);
        let is_always_open =
            side == SINK && self.rises().skip(1).all(|(end, next)| next.offered[SINK] == end);
        let done = || {
            let mut valids = (0..2 * graph.handshakes.len()).step_by(2);
            valids.find(|&wire| token(wire) == Token::Done && graph.side(wire).owner == own.owner)
        };
        let all = graph.causes(self.wire).into_iter();
        let starts = all.clone().find(|&(wire, _)| token(wire) == Token::Start).map(|(wire, _)| words(wire));
        let causes = all.filter_map(|(wire, is_at_once)| {
            let (is_own, is_input) = (wire == self.wire ^ 1, wire % 2 == SOURCE);
            let peek = match token(wire) {
                _ if !is_input => Peek::Never,
                // Glue that gathers readies looks at its own valid only to clear its registers.
                _ if own.owner.is_none() && is_own && !is_at_once && !own.at_once.is_empty() => Peek::Never,
                _ if own.owner.is_none() => Peek::Always,
                Token::Start if is_block => Peek::Start(match done() {
                    _ if words(wire).abs_diff(words(self.wire)) <= 1 => self.wire / 2,
                    Some(done) if side == SOURCE => done / 2,
                    _ => wire / 2,
                }),
                _ if !is_at_once && !self.is_strobe && self.is_always_after(wire) => Peek::Always,
                _ if is_own || !is_at_once || self.is_strobe || side == SINK => Peek::Never,
                _ if self.is_always_beside(wire) => Peek::Always,
                _ => Peek::OnEdge,
            };
            let is_data = is_block && is_input && token(wire) == Token::Word && !is_at_once;
            let is_idle = words(wire) == 0 && self.histories[wire / 2].open.offered[wire % 2] == NEVER;
            // A master has room for what it asks of a memory.
            let is_answer = !graph.side(self.wire ^ 1).requests.is_empty();
            let is_unproved = is_always_open && (is_data && !self.is_strobe || is_answer);
            let reach = if is_data && side == SOURCE { self.latency_from(graph, wire) } else { 1 };
            let is_needless = is_idle
                || is_level(graph, self.histories, wire)
                || is_unproved
                || wire == self.wire
                || is_own && peek == Peek::Never;
            (!is_needless).then_some(Cause {
                wire,
                is_at_once,
                is_prompt: is_at_once
                    && (own.owner.is_none()
                        || token(wire) == Token::Start
                        || !is_input && starts.is_some_and(|starts| starts.abs_diff(words(wire)) <= 1)),
                peek,
                reach,
                window: self.window(graph, wire),
                backlog: None,
                lead: match token(wire) {
                    _ if own.requests.contains(&(wire / 2)) => Some(self.even_lead(wire)),
                    _ if is_fifo_exit && is_data && words(wire) == words(self.wire) => {
                        Some(self.even_lead(wire))
                    }
                    _ if reach > 1 => self.pipeline_lead(wire, reach),
                    Token::Word if is_block && self.is_strobe && !is_input && !is_own => match side {
                        SOURCE => self.unheld_lead(wire),
                        _ => self.stage_lead(graph, wire),
                    },
                    _ => None,
                },
            })
        });
        let mut causes: Vec<_> = causes.collect();
        self.loosen_outputs(graph, &mut causes);
        causes
    }

    /// A master's requests do not wait for the streams that it makes of the answers, until it has no room for more.
    fn loosen_outputs(&self, graph: &HandshakeGraph, causes: &mut [Cause]) {
        let window = causes.iter().find_map(|cause| Some((cause.window?, &graph.side(cause.wire).requests)));
        let Some((Window { handshake, open, .. }, requests)) = window.filter(|_| self.wire % 2 == SOURCE)
        else {
            return;
        };
        for cause in causes.iter_mut().filter(|cause| cause.wire % 2 == SINK && !cause.is_at_once) {
            let [words, bursts] =
                [cause.wire / 2, handshake].map(|handshake| self.histories[handshake].words);
            let is_output = graph.handshakes[cause.wire / 2].token == Token::Word
                && !requests.contains(&(cause.wire / 2));
            cause.backlog = is_output.then(|| (open * words).div_ceil(bursts));
        }
    }

    /// The window, if `wire` brings a memory's answers to a master that overlaps its requests. The bench's memory
    /// is too quick to show how long that would go on without them.
    fn window(&self, graph: &HandshakeGraph, wire: usize) -> Option<Window> {
        let requests = &graph.side(wire).requests;
        let is_intake = self.wire % 2 == SINK && graph.handshakes[self.wire / 2].token == Token::Word;
        let handshake = requests.iter().copied().min_by_key(|&handshake| self.histories[handshake].words);
        let handshake = handshake.filter(|_| is_intake || requests.contains(&(self.wire / 2)))?;
        let (bursts, answers) = (&self.histories[handshake], &self.histories[wire / 2]);
        let (beats, mut answered) = (answers.words.div_ceil(bursts.words.max(1)).max(1), answers.cursor());
        let open = bursts.transfers().zip(1u64..).map(|(burst, count)| {
            answered.seek(burst.moved);
            count.saturating_sub(answered.passed / beats)
        });
        open.max().filter(|&most| most > 1).map(|most| Window {
            handshake,
            open: most.max(OUTSTANDING),
            beats,
        })
    }

    /// Whether the valid `wire` was high at each rise.
    fn is_always_beside(&self, wire: usize) -> bool {
        let mut other = self.histories[wire / 2].cursor();
        self.rises().all(|(_, next)| {
            other.seek(next.offered[SOURCE]);
            other.next.offered[SOURCE] <= next.offered[SOURCE]
        })
    }

    /// Whether each rise came the same few cycles after the valid `wire` rose, and before that word moved.
    fn is_always_after(&self, wire: usize) -> bool {
        let (mut other, mut first) = (self.histories[wire / 2].cursor(), None);
        let is_steady = self.rises().all(|(_, next)| {
            let rise = next.offered[self.wire % 2];
            other.seek(rise);
            let gap = rise.saturating_sub(other.next.offered[SOURCE]);
            let is_fresh = other.next.offered[SOURCE] > other.end;
            is_fresh && (1..=REACTION).contains(&gap) && *first.get_or_insert(gap) == gap
        });
        is_steady && first.is_some()
    }

    /// The cycles that words from `wire` spend in the block, if that has stages, or goes on taking them while it
    /// gives the first.
    fn latency_from(&self, graph: &HandshakeGraph, wire: usize) -> u64 {
        if let Some((latency, _)) = self.stages(graph, wire / 2, self.wire / 2) {
            return latency;
        }
        let input = &self.histories[wire / 2];
        let mut rises = self.rises().map(|(_, next)| next.offered[SOURCE]);
        let (Some(first), mut taken) = (rises.next(), input.cursor()) else { return 1 };
        let (earliest, last) = (taken.next.moved, rises.last().unwrap_or(first));
        taken.seek(first);
        let spacing = taken.end.saturating_sub(earliest) / taken.passed.max(1);
        let is_steady = taken.next.moved - taken.end <= 2 * spacing;
        let latency = first.saturating_sub(earliest).min((last + 1).saturating_sub(input.end));
        if is_steady { latency.max(1) } else { 1 }
    }
}
