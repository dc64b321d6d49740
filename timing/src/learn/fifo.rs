//! FIFOs and ping-pong buffers, whose behaviour follows from three figures.

use super::history::{History, NEVER};
use super::schedule::{Need, Rule, Schedule, Sign};
use crate::graph::{HandshakeGraph, Job, SINK, SOURCE};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Store {
    pub owner: usize,
    /// The handshakes at which words come and go.
    pub entry: usize,
    pub exit: usize,
    pub depth: u64,
    /// The cycles from a word's coming to its showing, and from its going to the room that it leaves.
    pub latency: u64,
    pub reopening: u64,
}

impl Store {
    /// The owner of `wires` as a store, if it is meant to be one and behaved so.
    pub fn learn(
        graph: &HandshakeGraph,
        histories: &[History],
        owner: usize,
        wires: &[usize],
    ) -> Option<Self> {
        let found = &graph.owners[owner];
        let at = |side| wires.iter().find(|&&wire| wire % 2 == side).map(|wire| wire / 2);
        let is_meant = matches!(found.job, Job::Fifo | Job::PingPong(..)) && wires.len() == 2;
        let (entry, exit) = at(SINK).zip(at(SOURCE)).filter(|_| is_meant)?;
        let (coming, going) = (&histories[entry], &histories[exit]);
        let mut delays = coming.transfers().zip(going.transfers());
        let latency = delays.try_fold(NEVER, |least, (came, went)| {
            Some(least.min(went.offered[SOURCE].checked_sub(came.moved)?))
        });
        let latency = latency.filter(|_| going.words <= coming.words)?;

        let (mut gone, mut most) = (going.cursor(), 0);
        for (came, count) in coming.transfers().zip(1u64..) {
            gone.seek(came.moved);
            most = most.max(count.saturating_sub(gone.passed));
        }
        // It was full if it ever kept its ready low after a word.
        let mut room = coming.cursor();
        let mut is_closed = false;
        while !is_closed && room.step() {
            is_closed = room.next.offered[SINK] > room.end;
        }
        let depth = if is_closed { most.max(1) } else { found.depth.unwrap_or(2).max(most + 1) };
        let waits = coming.transfers().skip(depth as usize).zip(going.transfers());
        let reopening = waits.map(|(came, went)| came.offered[SINK].saturating_sub(went.moved)).min();
        let is_at_once = graph.side(2 * entry + SINK).at_once.contains(&(2 * exit + SINK));
        Some(Self {
            owner,
            entry,
            exit,
            depth,
            latency: if latency == NEVER { 1 } else { latency },
            reopening: reopening.filter(|&cycles| is_closed && cycles <= 4).unwrap_or(u64::from(!is_at_once)),
        })
    }

    /// Its two wires, each with its schedule.
    pub fn schedules(&self) -> [(usize, Schedule); 2] {
        let free = |pause| Rule { pause, needs: Vec::new() };
        let after = |lag| Rule { pause: 1, needs: vec![Need { dependency: 0, more: 1, lag }] };
        let taking = [(free(0), 1), (free(1), self.depth - 1), (after(self.reopening), NEVER)];
        [
            (2 * self.entry + SINK, Schedule::of(vec![(2 * self.exit + SINK, Sign::Move)], taking)),
            (
                2 * self.exit + SOURCE,
                Schedule::of(vec![(2 * self.entry + SOURCE, Sign::Move)], [(after(self.latency), NEVER)]),
            ),
        ]
    }
}
