//! How many of a cause's words one word of a wire can need, where the trace alone would say more.

use super::Learner;
use super::history::NEVER;
use crate::graph::{HandshakeGraph, SINK, SOURCE};

/// So many words of a cause go with so many of a wire, and are `ahead` of them by this many.
#[derive(Clone, Copy)]
pub(crate) struct Lead {
    ratio: [u64; 2],
    ahead: i64,
}

impl Lead {
    /// The words of the cause that word number `count` of the wire can need.
    pub fn most(self, count: u64) -> u64 {
        let [theirs, own] = self.ratio.map(u128::from);
        ((u128::from(count) * theirs).div_ceil(own.max(1)) as u64).saturating_add_signed(self.ahead)
    }
}

impl Learner<'_> {
    fn ratio(&self, wire: usize) -> [u64; 2] {
        [wire, self.wire].map(|wire| self.histories[wire / 2].words)
    }

    /// A memory's answers and a FIFO's words wait for their own word on `wire`, and for no later one.
    pub fn even_lead(&self, wire: usize) -> Lead {
        Lead { ratio: self.ratio(wire), ahead: 0 }
    }

    /// By how many words `wire` was ahead at the first rise, if it feeds a pipeline that gives in proportion.
    pub fn pipeline_lead(&self, wire: usize, reach: u64) -> Option<Lead> {
        let ratio @ [taken, given] = self.ratio(wire);
        let is_even = taken.min(given) > 0 && taken.max(given).is_multiple_of(taken.min(given));
        let (_, first) = self.rises().next().filter(|_| is_even)?;
        let mut input = self.histories[wire / 2].cursor();
        input.seek((first.offered[SOURCE] + 1).saturating_sub(reach));
        Some(Lead { ratio, ahead: input.passed.saturating_sub(taken.div_ceil(given)) as i64 })
    }

    /// The most words by which `wire` was ahead of a strobe that its own other side had not held up, if they go word
    /// for word. What else moves while a strobe is held up is no cause of it.
    pub fn unheld_lead(&self, wire: usize) -> Option<Lead> {
        let ([theirs, own], side) = (self.ratio(wire), self.wire % 2);
        let mut other = Some(self.histories[wire / 2].cursor()).filter(|_| theirs.abs_diff(own) <= 1)?;
        let is_unheld =
            |end: u64, offered: [u64; 2]| offered[1 - side] < offered[side] || offered[side] == end;
        let unheld = self.rises().zip(1..).filter(|((end, next), _)| is_unheld(*end, next.offered));
        let leads = unheld.map(|((_, next), count)| {
            other.seek(next.offered[side]);
            other.passed as i64 - count
        });
        Some(Lead { ratio: [1, 1], ahead: leads.max()? })
    }

    /// The latency from handshake `input` to `output` and the words that fit between them, if they go word for word
    /// and a stall of the output stops the input within the cycle. That is a pipeline that stalls as a whole. If it
    /// never held two words, it is taken to have a stage for each cycle.
    pub fn stages(&self, graph: &HandshakeGraph, input: usize, output: usize) -> Option<(u64, u64)> {
        let [taken, given] = [input, output].map(|handshake| &self.histories[handshake]);
        let is_stalled = graph.side(2 * input + SINK).at_once.contains(&(2 * output + SINK));
        if !is_stalled || taken.words != given.words || taken.words < 2 {
            return None;
        }
        let (mut latency, mut interval, mut last) = (NEVER, NEVER, None);
        for (came, went) in taken.transfers().zip(given.transfers()) {
            latency = latency.min(went.offered[SOURCE].checked_sub(came.moved).filter(|&cycles| cycles > 1)?);
            if let Some((earlier, _)) = last.filter(|&(_, gone)| gone >= came.moved) {
                interval = interval.min(came.moved - earlier);
            }
            last = Some((came.moved, went.moved));
        }
        Some((latency, if interval == NEVER { latency } else { latency.div_ceil(interval) }))
    }

    /// How far the output `wire` of such a pipeline may be behind its input.
    pub fn stage_lead(&self, graph: &HandshakeGraph, wire: usize) -> Option<Lead> {
        let (_, words) = self.stages(graph, self.wire / 2, wire / 2)?;
        Some(Lead { ratio: [1, 1], ahead: -(words as i64) })
    }
}
