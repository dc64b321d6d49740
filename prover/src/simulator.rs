//! Runs a circuit 64 times at once, each lane with the same input words and stalls of its own.

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

use crate::circuit::{Circuit, Function, Node, Signal, Start};
use crate::task::{Protocol, Task};

pub(crate) const LANES: usize = 64;
/// More bits of memory than this are not simulated.
const MAX_MEMORY_BITS: usize = 1 << 23;

/// A word, least significant bit first.
pub(crate) type Word = Vec<bool>;

pub(crate) struct Simulator<'a> {
    circuit: &'a Circuit,
    task: &'a Task,
    /// For each input, its words. They repeat.
    words: &'a [Vec<Word>],
    /// Whether the data between words is random, or else 0.
    has_noise: bool,
    random: ChaCha8Rng,
    /// For each node, register, bit of an input's next word and bit of a memory: one bit for each lane.
    values: Vec<u64>,
    pub state: Vec<u64>,
    offered: Vec<Vec<u64>>,
    memories: Vec<Vec<u64>>,
    /// For each port and lane, how many words have moved, and those of an output.
    pub moved: Vec<[usize; LANES]>,
    pub given: Vec<Vec<Vec<Word>>>,
    /// The cycle in which each of those words was given.
    pub given_at: Vec<Vec<Vec<usize>>>,
    /// The first port at which some lane has broken the protocol.
    pub broken: Option<usize>,
    pub cycle: usize,
}

fn lanes(mask: u64) -> impl Iterator<Item = usize> {
    (0..LANES).filter(move |lane| mask >> lane & 1 == 1)
}

fn spread(bit: bool) -> u64 {
    if bit { u64::MAX } else { 0 }
}

impl<'a> Simulator<'a> {
    /// Whether every operator of `circuit` is known.
    pub fn can_run(circuit: &Circuit) -> bool {
        let bits: usize = circuit.memories.iter().map(|memory| memory.words * memory.width).sum();
        bits <= MAX_MEMORY_BITS
            && circuit.operators.iter().all(|operator| !matches!(operator.function, Function::Named(_)))
    }

    /// About how many operations one cycle takes.
    pub fn work(circuit: &Circuit) -> usize {
        let is_access = |node: &&Node| matches!(node, Node::Result { .. } | Node::Word { .. });
        let written: usize = circuit.memories.iter().map(|memory| memory.writes.len() * memory.width).sum();
        circuit.nodes.len() + LANES * (circuit.nodes.iter().filter(is_access).count() + written)
    }

    pub fn new(circuit: &'a Circuit, task: &'a Task, words: &'a [Vec<Word>], has_noise: bool) -> Self {
        let first_word = |words: &Vec<Word>| words[0].iter().map(|&bit| spread(bit)).collect();
        let contents = circuit.memories.iter().map(|memory| {
            (0..memory.words * memory.width)
                .map(|bit| spread(memory.initial.get(bit) == Some(&true)))
                .collect()
        });
        Self {
            circuit,
            task,
            words,
            has_noise,
            random: ChaCha8Rng::seed_from_u64(1),
            values: vec![0; circuit.nodes.len()],
            state: circuit
                .registers
                .iter()
                .map(|register| spread(register.start == Start::Known(true)))
                .collect(),
            offered: words.iter().map(first_word).collect(),
            memories: contents.collect(),
            moved: vec![[0; LANES]; task.ports.len()],
            given: vec![vec![Vec::new(); LANES]; task.ports.len()],
            given_at: vec![vec![Vec::new(); LANES]; task.ports.len()],
            broken: None,
            cycle: 0,
        }
    }

    fn read(&self, signal: Signal) -> u64 {
        self.values[signal.node()] ^ spread(signal.is_inverted())
    }

    fn word(&self, bits: &[Signal], lane: usize) -> Word {
        bits.iter().map(|&bit| self.read(bit) >> lane & 1 == 1).collect()
    }

    /// Each word of `memory` that some lanes address: the place of its first bit, and those lanes.
    fn addressed(&self, memory: usize, address: &[Signal]) -> Vec<(usize, u64)> {
        let memory = &self.circuit.memories[memory];
        let mut found = Vec::new();
        for lane in 0..LANES {
            let bits = address.iter().rev().map(|&bit| (self.read(bit) >> lane & 1) as usize);
            let address = bits.fold(0, |sum: usize, bit| sum.saturating_mul(2).saturating_add(bit));
            let word = address.checked_sub(memory.offset).filter(|&word| word < memory.words);
            found.extend(word.map(|word| (word * memory.width, 1 << lane)));
        }
        found
    }

    /// One cycle. `go` has, for each port, the lanes in which its neighbour lets a word move. If the ports have
    /// clocks of their own, the lanes in which each of those pauses follow.
    pub fn step(&mut self, go: &[u64]) {
        let circuit = self.circuit;
        let mut addressed = Vec::new();
        for (node, kind) in circuit.nodes.iter().enumerate() {
            self.values[node] = match *kind {
                Node::Zero | Node::Reset => 0,
                Node::Go(port) => go[port],
                Node::Word { port, bit } => self.offered[port][bit],
                Node::Noise(_) => self.random.next_u64() & spread(self.has_noise),
                Node::Steady(_) => u64::MAX,
                Node::Register(register) => self.state[register],
                Node::And(a, b) => self.read(a) & self.read(b),
                Node::Xor(a, b) => self.read(a) ^ self.read(b),
                Node::Mux { select, high, low } => {
                    self.read(select) & self.read(high) | !self.read(select) & self.read(low)
                }
                Node::Result { operator, bit } => {
                    let operator = &circuit.operators[operator];
                    let Function::Read(memory) = operator.function else { continue };
                    if bit == 0 {
                        addressed = self.addressed(memory, &operator.arguments[1..]);
                    }
                    addressed
                        .iter()
                        .fold(0, |read, (first, lane)| read | self.memories[memory][first + bit] & lane)
                }
            };
        }
        for port in 0..circuit.ports.len() {
            self.observe(port);
        }
        for (memory, found) in circuit.memories.iter().enumerate() {
            for write in &found.writes {
                for (first, lane) in self.addressed(memory, &write.address) {
                    for bit in 0..found.width {
                        let (mask, data) = (self.read(write.enables[bit]) & lane, self.read(write.data[bit]));
                        let stored = &mut self.memories[memory][first + bit];
                        *stored = *stored & !mask | data & mask;
                    }
                }
            }
        }
        self.state = circuit.registers.iter().map(|register| self.read(register.next)).collect();
        self.cycle += 1;
    }

    fn observe(&mut self, port: usize) {
        let (observed, kind) = (&self.circuit.ports[port], self.task.ports[port]);
        if self.read(observed.breaks) != 0 {
            self.broken.get_or_insert(port);
        }
        let is_level = kind.protocol == Protocol::Level;
        for lane in lanes(self.read(observed.moves) | spread(is_level)) {
            let word = self.word(&observed.data, lane);
            if is_level && self.given[port][lane].last() == Some(&word) {
                continue;
            }
            self.moved[port][lane] += 1;
            if kind.is_input {
                let next = &self.words[port][self.moved[port][lane] % self.words[port].len()];
                for (offered, &bit) in self.offered[port].iter_mut().zip(next) {
                    *offered = *offered & !(1 << lane) | u64::from(bit) << lane;
                }
            } else {
                self.given[port][lane].push(word);
                self.given_at[port][lane].push(self.cycle);
            }
        }
    }
}
