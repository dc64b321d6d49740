//! A unit and its harness as gates and registers. Wide operators and large memories stay whole, as unknown functions.

use std::ops::Not;

use rustc_hash::FxHashMap;

/// A node, or its inverse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Signal(u32);

impl Signal {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1);

    pub fn of(node: usize) -> Self {
        Self(2 * node as u32)
    }

    pub fn constant(value: bool) -> Self {
        Self(value.into())
    }

    pub fn node(self) -> usize {
        self.0 as usize / 2
    }

    pub fn is_inverted(self) -> bool {
        self.0 % 2 == 1
    }

    pub fn is_constant(self) -> bool {
        self.node() == 0
    }

    pub fn inverted_if(self, condition: bool) -> Self {
        Self(self.0 ^ u32::from(condition))
    }
}

impl Not for Signal {
    type Output = Self;

    fn not(self) -> Self {
        self.inverted_if(true)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    Zero,
    Reset,
    /// Whether the neighbour at this port lets a word move. Past the last port, whether a port's own clock pauses.
    Go(usize),
    /// One bit of the next word of an input.
    Word {
        port: usize,
        bit: usize,
    },
    Noise(usize),
    Steady(usize),
    /// An index into the registers.
    Register(usize),
    /// One bit of the result of an operator.
    Result {
        operator: usize,
        bit: usize,
    },
    And(Signal, Signal),
    Xor(Signal, Signal),
    Mux {
        select: Signal,
        high: Signal,
        low: Signal,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Register {
    pub output: Signal,
    pub next: Signal,
    pub start: Start,
}

/// What a register holds at first. The less is known of it, the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Start {
    Known(bool),
    /// Either value, but the same with and without a cut.
    Unknown,
    /// A value that a cut may change.
    Differing,
}

/// A function of which only this is known: equal arguments give equal results.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Operator {
    pub function: Function,
    pub arguments: Vec<Signal>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Function {
    /// Operators with the same name are the same function.
    Named(String),
    /// A word of this memory. The arguments are the register that stands for its contents, and the address.
    Read(usize),
    /// Its contents after a write. The arguments are those before it, and the fields of a [`WritePort`].
    Write(usize),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Memory {
    /// The address of its first word.
    pub offset: usize,
    pub words: usize,
    pub width: usize,
    pub initial: Vec<bool>,
    /// A later one overrides an earlier one.
    pub writes: Vec<WritePort>,
}

#[derive(Clone, Debug)]
pub(crate) struct WritePort {
    pub address: Vec<Signal>,
    /// One for each bit of the data.
    pub enables: Vec<Signal>,
    pub data: Vec<Signal>,
}

/// What is seen at one port.
#[derive(Clone, Debug)]
pub(crate) struct Observed {
    pub moves: Signal,
    /// Whether the unit does not keep to the port's protocol.
    pub breaks: Signal,
    /// Whether an offer was not taken in the last cycle, and whether it has ended since.
    pub waits: Signal,
    pub withdraws: Signal,
    /// Empty for an input.
    pub data: Vec<Signal>,
}

#[derive(Debug)]
pub(crate) struct Circuit {
    /// Each comes after those that it reads within a cycle.
    pub nodes: Vec<Node>,
    pub registers: Vec<Register>,
    pub operators: Vec<Operator>,
    pub memories: Vec<Memory>,
    pub ports: Vec<Observed>,
    /// Signals that choose a word of a small memory, and that count as control whatever else they do.
    pub selects: Vec<Signal>,
    known_nodes: FxHashMap<Node, Signal>,
    known_operators: FxHashMap<Operator, usize>,
}

impl Circuit {
    pub fn new() -> Self {
        Self {
            nodes: vec![Node::Zero],
            registers: Vec::new(),
            operators: Vec::new(),
            memories: Vec::new(),
            ports: Vec::new(),
            selects: Vec::new(),
            known_nodes: FxHashMap::default(),
            known_operators: FxHashMap::default(),
        }
    }

    pub fn add(&mut self, node: Node) -> Signal {
        *self.known_nodes.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            Signal::of(self.nodes.len() - 1)
        })
    }

    /// A register that keeps its value, until its `next` is set. Returns its index.
    pub fn add_register(&mut self, initial: Option<bool>) -> usize {
        let output = self.add(Node::Register(self.registers.len()));
        self.registers.push(Register {
            output,
            next: output,
            start: initial.map_or(Start::Unknown, Start::Known),
        });
        self.registers.len() - 1
    }

    pub fn apply(&mut self, function: Function, arguments: Vec<Signal>, width: usize) -> Vec<Signal> {
        let found = Operator { function, arguments };
        let operator = *self.known_operators.entry(found).or_insert_with_key(|found| {
            self.operators.push(found.clone());
            self.operators.len() - 1
        });
        (0..width).map(|bit| self.add(Node::Result { operator, bit })).collect()
    }

    pub fn and(&mut self, a: Signal, b: Signal) -> Signal {
        let (a, b) = (a.min(b), a.max(b));
        if a == Signal::ZERO || a == !b {
            Signal::ZERO
        } else if a == Signal::ONE || a == b {
            b
        } else {
            self.add(Node::And(a, b))
        }
    }

    pub fn or(&mut self, a: Signal, b: Signal) -> Signal {
        !self.and(!a, !b)
    }

    pub fn any(&mut self, signals: &[Signal]) -> Signal {
        signals.iter().fold(Signal::ZERO, |any, &signal| self.or(any, signal))
    }

    pub fn xor(&mut self, a: Signal, b: Signal) -> Signal {
        let is_inverted = a.is_inverted() != b.is_inverted();
        let (a, b) = (Signal::of(a.node().min(b.node())), Signal::of(a.node().max(b.node())));
        let plain = if a == b {
            Signal::ZERO
        } else if a == Signal::ZERO {
            b
        } else {
            self.add(Node::Xor(a, b))
        };
        plain.inverted_if(is_inverted)
    }

    pub fn mux(&mut self, select: Signal, high: Signal, low: Signal) -> Signal {
        if select.is_inverted() {
            self.mux(!select, low, high)
        } else if select == Signal::ZERO || high == low {
            low
        } else {
            self.add(Node::Mux { select, high, low })
        }
    }

    /// What the gate `node` reads. Nothing for any other node.
    pub fn gate_inputs(&self, node: usize) -> impl Iterator<Item = Signal> + use<> {
        let inputs = match self.nodes[node] {
            Node::And(a, b) | Node::Xor(a, b) => [Some(a), Some(b), None],
            Node::Mux { select, high, low } => [Some(select), Some(high), Some(low)],
            _ => [None; 3],
        };
        inputs.into_iter().flatten()
    }

    /// The nodes that follow from those marked in `is_known` alone, through at most `limit` registers and no
    /// feedback. Also the most registers that any of them does.
    pub fn followers(&self, mut is_known: Vec<bool>, limit: usize) -> (Vec<bool>, usize) {
        is_known[Signal::ZERO.node()] = true;
        let mut delay = 0;
        loop {
            for node in 0..self.nodes.len() {
                let mut inputs = self.gate_inputs(node).peekable();
                is_known[node] |= inputs.peek().is_some() && inputs.all(|input| is_known[input.node()]);
            }
            let follow = self.registers.iter().filter(|found| is_known[found.next.node()]);
            let fresh: Vec<_> =
                follow.map(|found| found.output.node()).filter(|&node| !is_known[node]).collect();
            if fresh.is_empty() || delay == limit {
                return (is_known, delay);
            }
            for node in fresh {
                is_known[node] = true;
            }
            delay += 1;
        }
    }

    /// For each node, whether it can ever change one of `roots`.
    pub fn cone(&self, roots: impl IntoIterator<Item = Signal>) -> Vec<bool> {
        let mut is_inside = vec![false; self.nodes.len()];
        let mut is_applied = vec![false; self.operators.len()];
        let mut pending: Vec<_> = roots.into_iter().collect();
        while let Some(signal) = pending.pop() {
            if std::mem::replace(&mut is_inside[signal.node()], true) {
                continue;
            }
            match self.nodes[signal.node()] {
                Node::Register(register) => pending.push(self.registers[register].next),
                Node::Result { operator, .. } if !is_applied[operator] => {
                    is_applied[operator] = true;
                    pending.extend(&self.operators[operator].arguments);
                }
                _ => pending.extend(self.gate_inputs(signal.node())),
            }
        }
        is_inside
    }
}
