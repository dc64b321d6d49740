//! The ends of bridged channels, where the transport takes the place of a wire.

use super::Transport;
use crate::graph::{SINK, SOURCE};
use crate::replay::Replay;
use crate::replay::process::Phase;

#[derive(Clone, Copy)]
struct Gate {
    state: usize,
    side: usize,
    pipe_set: usize,
    is_open: bool,
}

pub(crate) struct Gates {
    /// Those that have yet to offer their next word or room.
    watched: Vec<Gate>,
    /// For each bridged channel, whether its exit is not watched because it is spent.
    is_asleep: Vec<bool>,
}

impl Gates {
    /// The handshake at the entry of bridged channel `n` is number `entries + n`.
    pub fn new(transport: &Transport, entries: usize) -> Self {
        let mut gates = Self { watched: Vec::new(), is_asleep: vec![false; transport.pipe_sets.len()] };
        for (id, pipe_set) in transport.pipe_sets.iter().enumerate() {
            gates.watch(entries + id, SINK, id);
            gates.watch(pipe_set.handshake, SOURCE, id);
        }
        gates
    }

    #[inline]
    pub fn watch(&mut self, state: usize, side: usize, pipe_set: usize) {
        self.watched.push(Gate { state, side, pipe_set, is_open: false });
    }
}

impl Replay<'_> {
    #[inline(always)]
    pub(crate) fn put(&mut self, pipe_set: usize) {
        self.transport.put(pipe_set, self.now);
        self.wake_exit(pipe_set);
    }

    /// Tells a confirmed bridged channel that the wire on one `side` of it has risen.
    pub(crate) fn announce(&mut self, pipe_set: usize, side: usize) {
        self.transport.announce(pipe_set, side, self.now);
        self.wake_exit(pipe_set);
    }

    #[inline(always)]
    fn wake_exit(&mut self, pipe_set: usize) {
        if self.gates.is_asleep[pipe_set] {
            self.gates.is_asleep[pipe_set] = false;
            self.gates.watch(self.transport.pipe_sets[pipe_set].handshake, SOURCE, pipe_set);
        }
    }

    /// Plays the transport's part of the present cycle.
    #[inline]
    pub(crate) fn step_transport(&mut self) {
        let (states, processes) = (&self.states, &self.processes);
        let entries = self.model.goals.len();
        self.transport.step(self.now, |pipe_set: usize| {
            let source = states[entries + pipe_set].wires[SOURCE];
            source.is_some_and(|wire| processes[wire + 1].phase == Phase::Offering)
        });
        for place in 0..self.gates.watched.len() {
            let gate = &mut self.gates.watched[place];
            gate.is_open = self.transport.is_open(gate.pipe_set, gate.side);
            let state = &self.states[gate.state];
            if gate.is_open != state.is_fast_forwarded {
                self.end_fast_forward(state.component);
            }
        }
        // Only now is it known which components fast-forward through this cycle. Gates that are added wait for the next.
        for place in (0..self.gates.watched.len()).rev() {
            let Gate { state, side, pipe_set, is_open } = self.gates.watched[place];
            if !is_open {
                if side == SOURCE && self.transport.is_spent(pipe_set) {
                    self.gates.watched.swap_remove(place);
                    self.gates.is_asleep[pipe_set] = true;
                }
            } else if !self.states[state].is_fast_forwarded {
                self.gates.watched.swap_remove(place);
                self.offer(state, side);
            } else if side == SINK {
                self.put(pipe_set);
            } else {
                self.transport.take(pipe_set, self.now);
            }
        }
    }
}
