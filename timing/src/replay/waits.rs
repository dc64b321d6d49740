//! Who waits for whom at one moment of a replay.

use std::collections::HashMap;

use super::Replay;
use super::process::{MOVE, Phase};
use crate::graph::{Job, SOURCE};

impl Replay<'_> {
    /// The wire that has to act before `wire` can, if there is one.
    fn awaited(&self, wire: usize) -> Option<usize> {
        let (index, side) = match self.processes[wire].phase {
            Phase::Offering => (self.processes[wire].state, 1 - wire % 2),
            Phase::Waiting(tally) => {
                let (is_offered, sign) = (self.states[tally / 3].is_offered, tally % 3);
                (tally / 3, if sign != MOVE && !is_offered[sign] { sign } else { is_offered[SOURCE].into() })
            }
            Phase::Working | Phase::Finished => return None,
        };
        let state = &self.states[index];
        state.wires[side].or_else(|| Some(2 * self.transport.pipe_sets[state.pipe_set].handshake + side))
    }

    /// The wires from `wire` on, each of which waits for the next, and where they come round again, if they do.
    pub fn chain(&self, wire: usize) -> (Vec<usize>, Option<usize>) {
        let (mut chain, mut places) = (Vec::new(), HashMap::new());
        for wire in std::iter::successors(Some(wire), |&wire| self.awaited(wire)) {
            if let Some(place) = places.insert(wire, chain.len()) {
                return (chain, Some(place));
            }
            chain.push(wire);
        }
        (chain, None)
    }

    /// A split only adds room and delay, so when all wait, a schedule has taken a coincidence for a cause. This drops
    /// the most doubtful need on the way, and returns whether there was one.
    pub fn untangle(&mut self) -> bool {
        let Some((chain, round)) = self.unmet_wires().next().map(|wire| self.chain(wire)) else {
            return false;
        };
        let doubtful = chain.iter().enumerate().filter(|&(_, &wire)| {
            matches!(self.processes[wire].phase, Phase::Waiting(..))
                && !matches!(self.model.graph.job(wire), Some(Job::Fifo | Job::PingPong(..)))
        });
        let doubt = |&(place, &wire): &(usize, &usize)| {
            let is_round = round.is_some_and(|round| place >= round);
            (is_round, is_round && self.processes[wire].needs[0].lag == 0)
        };
        let chosen = doubtful.max_by_key(doubt).map(|(_, &wire)| wire);
        chosen.into_iter().for_each(|wire| self.waive(wire));
        chosen.is_some()
    }
}
