//! Two runs of one circuit, side by side: the values of their control, and where their data is equal.
//!
//! Data has no values here. One latch for each pair of registers says that they are known to hold the same bit, which
//! follows from that alone: the same function of equal arguments gives equal results. So a multiplier or a memory
//! costs no more than a wire. "Not known" is always a safe answer, so any pair may be left out.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::aig::{Aig, Literal};
use crate::circuit::{Circuit, Node, Signal, Start};
use crate::control::find_control;
use crate::task::Task;

/// More pairs of signals than this are beyond the budget.
const MAX_PAIRS: usize = 600_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Run {
    /// The run that has one stall more.
    Late,
    /// The run that has none from then on.
    Eager,
    /// The eager run, a cycle ago.
    Before,
}

/// A signal in one run.
pub(crate) type At = (Signal, Run);

pub(crate) struct Runs<'a> {
    pub aig: Aig,
    circuit: &'a Circuit,
    task: &'a Task,
    is_control: Vec<bool>,
    /// False in the first cycle, when there is no [`Run::Before`].
    has_past: Literal,
    /// True from the cycle of the extra stall on, and true after it.
    has_parted: Literal,
    pub had_parted: Literal,
    /// The input that chooses that cycle.
    pub parts: Literal,
    /// For each port, whether it is free of stalls that both runs share, and whether it has the extra stall now.
    /// At most one has that, once.
    goes: Vec<Literal>,
    stalls: Vec<Literal>,
    /// For each port, whether the late run has moved one word less.
    pub is_behind: Vec<Literal>,
    values: FxHashMap<(usize, Run), Literal>,
    pairs: FxHashMap<(At, At), Literal>,
    arguments: FxHashMap<(usize, Run, Run), Literal>,
    unset: FxHashMap<usize, Literal>,
    /// Latches whose next value is still to be made: of control, and of pairs, each with its `distance`.
    open_values: Vec<(Literal, At)>,
    open_pairs: VecDeque<(Literal, At, At, usize)>,
    /// Through how many pairs of different registers a word is followed, as when it takes a skid buffer in one run.
    reach: usize,
    /// How many lie between the pair that is being worked out and one of a register with itself.
    distance: usize,
}

impl<'a> Runs<'a> {
    pub fn new(circuit: &'a Circuit, task: &'a Task, reach: usize) -> Self {
        let mut aig = Aig::new();
        let (had_parted, parts) = (aig.latch(false), aig.input());
        let has_parted = aig.or(had_parted, parts);
        aig.set_next(had_parted, has_parted);
        // The stalls of one cycle may be taken out in any order. Outputs go first, so while one of an input is
        // taken out, no output has any.
        let goes: Vec<_> = task.ports.iter().map(|_| aig.input()).collect();
        let mut order: Vec<_> = (0..goes.len()).collect();
        order.sort_by_key(|&port| task.ports[port].is_input);
        let (mut is_open, mut stalls) = (aig.and(parts, !had_parted), vec![Literal::FALSE; goes.len()]);
        for port in order {
            let is_picked = aig.input();
            stalls[port] = aig.and(is_open, is_picked);
            let is_passed = aig.and(!is_picked, goes[port]);
            is_open = aig.and(is_open, is_passed);
        }
        Self {
            circuit,
            task,
            is_control: find_control(circuit),
            has_past: aig.delayed(Literal::TRUE),
            has_parted,
            had_parted,
            parts,
            goes,
            stalls,
            is_behind: circuit.ports.iter().map(|_| aig.latch(false)).collect(),
            aig,
            values: FxHashMap::default(),
            pairs: FxHashMap::default(),
            arguments: FxHashMap::default(),
            unset: FxHashMap::default(),
            open_values: Vec::new(),
            open_pairs: VecDeque::new(),
            reach,
            distance: 0,
        }
    }

    /// Makes the next value of every latch. None if that is beyond the budget.
    pub fn finish(mut self) -> Option<Aig> {
        while self.pairs.len() <= MAX_PAIRS {
            let (latch, next) = if let Some((latch, at)) = self.open_values.pop() {
                (latch, self.value(at))
            } else if let Some((latch, a, b, distance)) = self.open_pairs.pop_front() {
                self.distance = distance;
                (latch, self.is_same(a, b))
            } else {
                return Some(self.aig);
            };
            self.aig.set_next(latch, next);
        }
        None
    }

    /// The value of a signal of control.
    pub fn value(&mut self, (signal, run): At) -> Literal {
        let key = (signal.node(), run);
        let value = match self.values.get(&key) {
            Some(&known) => known,
            None => self.new_value(signal.node(), run),
        };
        self.values.insert(key, value);
        value.inverted_if(signal.is_inverted())
    }

    fn new_value(&mut self, node: usize, run: Run) -> Literal {
        let signal = Signal::of(node);
        match (self.circuit.nodes[node], run) {
            (Node::Zero | Node::Reset, _) => Literal::FALSE,
            (Node::And(a, b), _) => {
                let [a, b] = [a, b].map(|input| self.value((input, run)));
                self.aig.and(a, b)
            }
            (Node::Xor(a, b), _) => {
                let [a, b] = [a, b].map(|input| self.value((input, run)));
                self.aig.xor(a, b)
            }
            (Node::Mux { select, high, low }, _) => {
                let [select, high, low] = [select, high, low].map(|input| self.value((input, run)));
                self.aig.mux(select, high, low)
            }
            (_, Run::Before) => self.register(node, Start::Known(false), (signal, Run::Eager)),
            (Node::Register(register), _) => {
                let register = self.circuit.registers[register];
                self.register(node, register.start, (register.next, run))
            }
            (Node::Go(port), Run::Eager) => {
                let has_ended = self.has_ended(port);
                let goes = self.aig.or(self.had_parted, self.goes[port]);
                self.aig.and(goes, !has_ended)
            }
            (Node::Go(port), Run::Late) => {
                let shared = self.value((signal, Run::Eager));
                let goes = self.aig.or(shared, self.is_behind[port]);
                self.aig.and(goes, !self.stalls[port])
            }
            // A bit of data that steers control is anything, but the same where it is known to be.
            (Node::Word { .. } | Node::Noise(_) | Node::Steady(_) | Node::Result { .. }, _) => {
                let mut value = self.aig.input();
                for other in [Run::Before, Run::Eager].into_iter().filter(|&other| other > run) {
                    let mut is_same = self.is_same_source(node, run, other);
                    if other == Run::Before {
                        is_same = self.aig.and(is_same, self.has_past);
                    }
                    let known = self.value((signal, other));
                    value = self.aig.mux(is_same, known, value);
                }
                value
            }
        }
    }

    fn register(&mut self, node: usize, start: Start, next: At) -> Literal {
        let latch = self.aig.latch(start == Start::Known(true));
        self.open_values.push((latch, next));
        let first = match start {
            Start::Known(_) => return latch,
            Start::Unknown => *self.unset.entry(node).or_insert_with(|| self.aig.input()),
            Start::Differing => self.aig.input(),
        };
        self.aig.mux(self.has_past, latch, first)
    }

    pub fn are_same(&mut self, bits: &[Signal], first: Run, second: Run) -> Literal {
        let (mut all, mut seen) = (Literal::TRUE, FxHashSet::default());
        for &bit in bits {
            // The bits of a word are mostly equal for one and the same reason.
            let one = self.is_same((bit, first), (bit, second));
            if seen.insert(one) {
                all = self.aig.and(all, one);
            }
        }
        all
    }

    /// Whether two signals are known to be equal.
    fn is_same(&mut self, a: At, b: At) -> Literal {
        let (a, b) = if (a.1, a.0.node()) <= (b.1, b.0.node()) { (a, b) } else { (b, a) };
        let (a, b) = ((Signal::of(a.0.node()), a.1), (b.0.inverted_if(a.0.is_inverted()), b.1));
        if a == b {
            return Literal::TRUE;
        }
        if let Some(&known) = self.pairs.get(&(a, b)) {
            return known;
        }
        if self.pairs.len() > MAX_PAIRS {
            return Literal::FALSE;
        }
        let is_same = self.compare(a, b);
        self.pairs.insert((a, b), is_same);
        is_same
    }

    /// `signal` as a choice that control makes: the select, and what it is when that is high and low.
    fn as_choice(&self, signal: Signal) -> Option<[Signal; 3]> {
        let is_control = |signal: Signal| self.is_control[signal.node()];
        let [select, high, low] = match self.circuit.nodes[signal.node()] {
            _ if is_control(signal) => return None,
            Node::Mux { select, high, low } => [select, high, low],
            Node::And(a, b) if is_control(a) => [a, b, Signal::ZERO],
            Node::And(a, b) => [b, a, Signal::ZERO],
            Node::Xor(a, b) if is_control(a) => [a, !b, b],
            Node::Xor(a, b) => [b, !a, a],
            _ => return None,
        };
        let [high, low] = [high, low].map(|arm| arm.inverted_if(signal.is_inverted()));
        is_control(select).then_some([select, high, low])
    }

    /// `a` is not inverted, and its run is not after that of `b`.
    fn compare(&mut self, a: At, b: At) -> Literal {
        if self.is_control[a.0.node()] && self.is_control[b.0.node()] {
            let (a, b) = (self.value(a), self.value(b));
            return !self.aig.xor(a, b);
        }
        for (one, other) in [(a, b), (b, a)] {
            if let Some([select, high, low]) = self.as_choice(one.0) {
                let select = self.value((select, one.1));
                let [high, low] = [(high, Literal::FALSE), (low, Literal::TRUE)].map(|(arm, never)| {
                    if select == never { Literal::FALSE } else { self.is_same((arm, one.1), other) }
                });
                return self.aig.mux(select, high, low);
            }
        }
        if a.0 == b.0 {
            return match self.circuit.nodes[a.0.node()] {
                Node::Register(_) => self.pair_latch(a, b, 0),
                _ => self.is_same_source(a.0.node(), a.1, b.1),
            };
        }
        let mut is_same = Literal::FALSE;
        // A register holds what its input was a cycle ago.
        if let (Node::Register(register), Run::Eager) = (self.circuit.nodes[b.0.node()], b.1) {
            let input = self.circuit.registers[register].next.inverted_if(b.0.is_inverted());
            let was_same = self.is_same(a, (input, Run::Before));
            is_same = self.aig.and(was_same, self.has_past);
        }
        if a.1 == Run::Late && b.1 != Run::Late && self.distance < self.reach {
            let is_known = self.pair_latch(a, b, self.distance + 1);
            is_same = self.aig.or(is_same, is_known);
        }
        is_same
    }

    /// Whether `node`, which is no register, has the same inputs in two runs.
    fn is_same_source(&mut self, node: usize, first: Run, second: Run) -> Literal {
        let circuit = self.circuit;
        match circuit.nodes[node] {
            Node::Steady(_) if second == Run::Eager => Literal::TRUE,
            Node::Steady(_) => self.had_parted,
            Node::Noise(_) if second == Run::Eager => !self.has_parted,
            Node::Noise(_) => Literal::FALSE,
            Node::Word { port, .. } => {
                let has_moved = self.has_moved(port);
                match (first, second) {
                    (Run::Late, Run::Eager) => !self.is_behind[port],
                    (Run::Late, _) => !self.aig.xor(self.is_behind[port], has_moved),
                    _ => !has_moved,
                }
            }
            Node::Result { operator, .. } => {
                if let Some(&known) = self.arguments.get(&(operator, first, second)) {
                    return known;
                }
                let is_same = self.are_same(&circuit.operators[operator].arguments, first, second);
                self.arguments.insert((operator, first, second), is_same);
                is_same
            }
            _ => self.are_same(&circuit.gate_inputs(node).collect::<Vec<_>>(), first, second),
        }
    }

    /// Whether the eager run has taken the last word that the input `port` has, which may be any.
    fn has_ended(&mut self, port: usize) -> Literal {
        if !self.task.ports[port].is_input {
            return Literal::FALSE;
        }
        let (had_ended, was_last, has_moved) =
            (self.aig.latch(false), self.aig.input(), self.has_moved(port));
        let ends = self.aig.and(has_moved, was_last);
        let has_ended = self.aig.or(had_ended, ends);
        self.aig.set_next(had_ended, has_ended);
        has_ended
    }

    /// Whether a word moved at `port` in the eager run's last cycle.
    fn has_moved(&mut self, port: usize) -> Literal {
        let key = (self.circuit.nodes.len() + port, Run::Before);
        *self.values.entry(key).or_insert_with(|| {
            let latch = self.aig.latch(false);
            self.open_values.push((latch, (self.circuit.ports[port].moves, Run::Eager)));
            latch
        })
    }

    /// A latch that says whether `a` and `b` are equal, if the next value of both is known now.
    fn pair_latch(&mut self, a: At, b: At, distance: usize) -> Literal {
        let next = |(signal, run): At| match self.circuit.nodes[signal.node()] {
            Node::Zero => Some((signal, run)),
            _ if run == Run::Before => Some((signal, Run::Eager)),
            Node::Register(register) => {
                Some((self.circuit.registers[register].next.inverted_if(signal.is_inverted()), run))
            }
            _ => None,
        };
        let Some((first, second)) = next(a).zip(next(b)) else { return Literal::FALSE };
        let starts_apart = matches!(self.circuit.nodes[a.0.node()], Node::Register(register)
            if self.circuit.registers[register].start == Start::Differing);
        let latch = self.aig.latch(a.0 == b.0 && b.1 == Run::Eager && !starts_apart);
        match distance {
            0 => self.open_pairs.push_front((latch, first, second, distance)),
            _ => self.open_pairs.push_back((latch, first, second, distance)),
        }
        latch
    }
}
