//! Spares a replay the schedules of blocks that move a word in every cycle, for as long as nothing can change that.
//!
//! a component is a set of handshakes whose wires watch only each other, so bridged channels are all that lead to it. While it
//! is fast-forwarded, its bridged channels still take and give each word, and its counts are brought up to date at the end.

use petgraph::unionfind::UnionFind;

use super::Replay;
use super::process::{MOVE, Process};
use crate::learn::history::NEVER;

/// A shorter fast-forward would not repay its start and end.
const SHORTEST: u64 = 4;
/// The most cycles between two tries.
const PATIENCE: u64 = 16;

#[derive(Clone, Default)]
pub(crate) struct Component {
    /// The handshakes at which a word has moved in cycle `last` and in the one before.
    moving: Vec<usize>,
    last: u64,
    /// The cycle of the next try, and the wait after that if it fails.
    retry: u64,
    wait: u64,
    /// While it is fast-forwarded, the first cycle that must be played in full, and the wires that rise in it.
    end: Option<u64>,
    parked: Vec<usize>,
}

#[derive(Default)]
pub(crate) struct Components {
    all: Vec<Component>,
    /// Those that may start to fast-forward after this cycle, those that do, and the earliest end among them.
    hopeful: Vec<usize>,
    fast_forwarded: Vec<usize>,
    pub next_end: u64,
    /// The words that have moved without a look at their schedules.
    #[cfg(test)]
    spared: u64,
}

impl Components {
    /// Those of so many `states`, and the component of each.
    pub fn new(states: usize, processes: &[Process]) -> (Self, Vec<usize>) {
        let mut joined = UnionFind::new(states);
        for process in processes {
            process
                .dependencies
                .iter()
                .for_each(|dependency| _ = joined.union(process.state, dependency.tally / 3));
        }
        let all = vec![Component { last: NEVER, ..Component::default() }; states];
        (Self { all, next_end: NEVER, ..Self::default() }, joined.into_labeling())
    }

    /// Notes that a word has moved at `state` in cycle `now`, as in the one before.
    #[inline]
    pub fn note(&mut self, id: usize, state: usize, now: u64) {
        let component = &mut self.all[id];
        if now >= component.retry {
            if std::mem::replace(&mut component.last, now) != now {
                component.moving.clear();
                self.hopeful.push(id);
            }
            component.moving.push(state);
        }
    }
}

impl Replay<'_> {
    /// For how many cycles a wire will rise in each, if all handshakes that fast-forward keep moving.
    fn steady_cycles(&self, wire: usize) -> u64 {
        let process = &self.processes[wire];
        let Some(rule) = process.rule.filter(|rule| rule.pause == 1) else { return 0 };
        let is_steady = rule.needs.iter().all(|need| {
            let dependency = process.dependencies[need.dependency as usize];
            // A count grows by one a cycle at most, so one that is `lag` behind was reached in time.
            need.more == 1
                && self.states[dependency.tally / 3].is_fast_forwarded
                && dependency.count + need.lag <= self.tallies[dependency.tally].count + 1
        });
        if is_steady { process.order.repeats() } else { 0 }
    }

    /// For how many cycles nothing but another word can happen at a handshake.
    fn quiet_cycles(&self, index: usize) -> u64 {
        let state = &self.states[index];
        let mut cycles = state.milestone - state.words - 1;
        for wire in state.wires.into_iter().flatten() {
            cycles = cycles.min(self.steady_cycles(wire));
        }
        for tally in &self.tallies[3 * index..][..=MOVE] {
            for process in tally.waiters(&self.processes).map(|wire| &self.processes[wire]) {
                if !self.states[process.state].is_fast_forwarded {
                    cycles = cycles.min(
                        process.dependencies[process.needs[0].dependency as usize].count - tally.count - 1,
                    );
                }
            }
        }
        cycles
    }

    /// Lets those components fast-forward that can, from the cycle that is about to be played.
    #[inline]
    pub(crate) fn start_fast_forwards(&mut self) {
        while let Some(id) = self.components.hopeful.pop() {
            self.try_fast_forward(id);
        }
    }

    fn try_fast_forward(&mut self, id: usize) {
        let mut component = std::mem::take(&mut self.components.all[id]);
        for &index in &component.moving {
            self.states[index].is_fast_forwarded = true;
        }
        let state = |wire: usize| &self.states[self.processes[wire].state];
        let cycles = component.moving.iter().try_fold(NEVER - self.now, |least, &index| {
            Some(least.min(self.quiet_cycles(index))).filter(|&cycles| cycles >= SHORTEST)
        });
        let is_calm =
            || self.rising.iter().all(|&wire| state(wire).component != id || state(wire).is_fast_forwarded);
        if let Some(cycles) = cycles.filter(|_| is_calm()) {
            let (states, processes) = (&self.states, &self.processes);
            component
                .parked
                .extend(self.rising.extract_if(.., |wire| states[processes[*wire].state].component == id));
            (component.end, component.wait) = (Some(self.now + cycles), 0);
            self.components.next_end = self.components.next_end.min(self.now + cycles);
            self.components.fast_forwarded.push(id);
        } else {
            for &index in &component.moving {
                self.states[index].is_fast_forwarded = false;
            }
            (component.retry, component.wait) =
                (self.now + component.wait / 2, (component.wait + 1).min(2 * PATIENCE));
        }
        self.components.all[id] = component;
    }

    /// Ends the is fast-forwarded that must end by cycle `until`.
    pub(crate) fn end_fast_forwards(&mut self, until: u64) {
        for place in (0..self.components.fast_forwarded.len()).rev() {
            let id = self.components.fast_forwarded[place];
            if self.components.all[id].end <= Some(until) {
                self.end_fast_forward(id);
            }
        }
    }

    /// If the component is fast-forwarded, makes it as if each cycle before the present one had been played in full.
    pub(crate) fn end_fast_forward(&mut self, id: usize) {
        let Components { all, fast_forwarded, next_end, .. } = &mut self.components;
        let component = &mut all[id];
        let Some(_) = component.end.take() else { return };
        let (last, cycles) = (self.now - 1, self.now - 1 - component.last);
        for &index in &component.moving {
            let state = &mut self.states[index];
            (state.is_fast_forwarded, state.words, state.last) = (false, state.words + cycles, last);
            for tally in self.tallies[3 * index..][..=MOVE].iter_mut() {
                tally.skip(cycles, last);
            }
            for wire in state.wires.into_iter().flatten() {
                self.processes[wire].skip(cycles);
            }
        }
        self.rising.append(&mut component.parked);
        fast_forwarded.retain(|&other| other != id);
        *next_end = fast_forwarded.iter().filter_map(|&other| all[other].end).min().unwrap_or(NEVER);
        #[cfg(test)]
        (self.components.spared += cycles * self.components.all[id].moving.len() as u64);
    }
}

#[cfg(test)]
mod tests;
