//! An and-inverter graph with latches, which is what the model checker reads.

use std::ops::Not;

use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Literal(u32);

impl Literal {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub fn is_constant(self) -> bool {
        self.index() == 0
    }

    pub fn inverted_if(self, condition: bool) -> Self {
        Self(self.0 ^ u32::from(condition))
    }

    fn index(self) -> usize {
        self.0 as usize / 2
    }

    /// What it becomes if each gate is replaced as `map` says.
    fn through(self, map: &[Self]) -> Self {
        map[self.index()].inverted_if(self.0 % 2 == 1)
    }
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        self.inverted_if(true)
    }
}

#[derive(Clone, Copy)]
enum Gate {
    False,
    Input,
    /// It starts at 0, and then takes this.
    Latch(Literal),
    And(Literal, Literal),
}

pub(crate) struct Aig {
    gates: Vec<Gate>,
    known: FxHashMap<(Literal, Literal), Literal>,
}

impl Aig {
    pub fn new() -> Self {
        Self { gates: vec![Gate::False], known: FxHashMap::default() }
    }

    pub fn size(&self) -> usize {
        self.gates.len()
    }

    fn add(&mut self, gate: Gate) -> Literal {
        self.gates.push(gate);
        Literal(2 * (self.gates.len() as u32 - 1))
    }

    /// A signal that may take any value in each cycle.
    pub fn input(&mut self) -> Literal {
        self.add(Gate::Input)
    }

    pub fn latch(&mut self, initial: bool) -> Literal {
        self.add(Gate::Latch(Literal::FALSE)).inverted_if(initial)
    }

    pub fn set_next(&mut self, latch: Literal, next: Literal) {
        self.gates[latch.index()] = Gate::Latch(next.inverted_if(latch.0 % 2 == 1));
    }

    /// `signal` as it was a cycle ago. False in the first cycle.
    pub fn delayed(&mut self, signal: Literal) -> Literal {
        self.add(Gate::Latch(signal))
    }

    pub fn and(&mut self, a: Literal, b: Literal) -> Literal {
        let (a, b) = (a.min(b), a.max(b));
        if a == Literal::FALSE || a == !b {
            return Literal::FALSE;
        }
        if a == Literal::TRUE || a == b {
            return b;
        }
        if let Some(&known) = self.known.get(&(a, b)) {
            return known;
        }
        let gate = self.add(Gate::And(a, b));
        self.known.insert((a, b), gate);
        gate
    }

    pub fn or(&mut self, a: Literal, b: Literal) -> Literal {
        !self.and(!a, !b)
    }

    pub fn mux(&mut self, select: Literal, high: Literal, low: Literal) -> Literal {
        if high == low {
            return low;
        }
        let (high, low) = (self.and(select, high), self.and(!select, low));
        self.or(high, low)
    }

    pub fn xor(&mut self, a: Literal, b: Literal) -> Literal {
        self.mux(a, !b, b)
    }

    /// The gates that can change `root`, in order.
    fn cone(&self, root: Literal) -> Vec<usize> {
        let (mut is_inside, mut pending) = (vec![false; self.gates.len()], vec![root]);
        while let Some(literal) = pending.pop() {
            match self.gates[literal.index()] {
                _ if std::mem::replace(&mut is_inside[literal.index()], true) => {}
                Gate::Latch(next) => pending.push(next),
                Gate::And(a, b) => pending.extend([a, b]),
                Gate::False | Gate::Input => {}
            }
        }
        (1..self.gates.len()).filter(|&gate| is_inside[gate]).collect()
    }

    /// What can change `root`, with one latch for all those that always agree, as the bits of a word do.
    pub fn reduced(&self, root: Literal) -> (Self, Literal) {
        let (small, map) = self.merged(&self.cone(root), None);
        (small, root.through(&map))
    }

    /// What is high if two latches that can change `root` differ, though they agree for as long as the input `low` is.
    pub fn disagreement(&mut self, root: Literal, low: Literal) -> Literal {
        let cone = self.cone(root);
        let (_, map) = self.merged(&cone, Some(low));
        let (mut firsts, mut any) =
            (FxHashMap::from_iter([(Literal::FALSE, Literal::FALSE)]), Literal::FALSE);
        for gate in cone {
            if let Gate::Latch(_) = self.gates[gate] {
                let latch = Literal(2 * gate as u32);
                let differs = self.xor(latch, *firsts.entry(map[gate]).or_insert(latch));
                any = self.or(any, differs);
            }
        }
        any
    }

    /// The gates of `cone` with the input `low` held low, and with one latch for all those that then always agree. Also
    /// what each gate has become.
    ///
    /// All latches are first taken to stay 0. A class is then divided for as long as its next values differ.
    fn merged(&self, cone: &[usize], low: Option<Literal>) -> (Self, Vec<Literal>) {
        let (mut classes, mut count) = (vec![0; self.gates.len()], 1);
        loop {
            let (mut small, mut map) = (Self::new(), vec![Literal::FALSE; self.gates.len()]);
            let latches: Vec<_> =
                [Literal::FALSE].into_iter().chain((1..count).map(|_| small.latch(false))).collect();
            for &gate in cone {
                map[gate] = match self.gates[gate] {
                    Gate::False => Literal::FALSE,
                    Gate::Input if low.is_some_and(|low| low.index() == gate) => Literal::FALSE,
                    Gate::Input => small.input(),
                    Gate::Latch(_) => latches[classes[gate]],
                    Gate::And(a, b) => small.and(a.through(&map), b.through(&map)),
                };
            }
            let mut finer = FxHashMap::from_iter([((0, Literal::FALSE), 0)]);
            for &gate in cone {
                if let Gate::Latch(next) = self.gates[gate] {
                    let fresh = finer.len();
                    classes[gate] = *finer.entry((classes[gate], next.through(&map))).or_insert(fresh);
                }
            }
            if finer.len() == count {
                for &(class, next) in finer.keys().filter(|(class, _)| *class != 0) {
                    small.set_next(latches[class], next);
                }
                return (small, map);
            }
            count = finer.len();
        }
    }

    /// The binary AIGER file whose one output is `root`.
    pub fn to_aiger(&self, root: Literal) -> Vec<u8> {
        let (mut inputs, mut latches, mut ands) = (Vec::new(), Vec::new(), Vec::new());
        for gate in self.cone(root) {
            match self.gates[gate] {
                Gate::Latch(next) => latches.push((gate, next)),
                Gate::And(a, b) => ands.push((gate, a, b)),
                Gate::False | Gate::Input => inputs.push(gate),
            }
        }
        // ABC needs an input and a latch, so the first input and the last latch are spare.
        let mut map = vec![Literal::FALSE; self.gates.len()];
        let stateful = inputs.iter().copied().chain(latches.iter().map(|latch| latch.0));
        let order = stateful.chain([0]).chain(ands.iter().map(|and| and.0));
        for (gate, number) in order.zip(2..).filter(|&(gate, _)| gate != 0) {
            map[gate] = Literal(2 * number);
        }
        let counts = [inputs.len() + 1, latches.len() + 1, ands.len()];
        let mut text =
            format!("aig {} {} {} 1 {}\n", counts.iter().sum::<usize>(), counts[0], counts[1], counts[2]);
        for next in latches.iter().map(|latch| latch.1).chain([Literal::FALSE, root]) {
            text += &format!("{}\n", next.through(&map).0);
        }
        let mut bytes = text.into_bytes();
        for (gate, a, b) in ands {
            let (a, b) = (a.through(&map).0, b.through(&map).0);
            for mut delta in [map[gate].0 - a.max(b), a.abs_diff(b)] {
                while delta >= 0x80 {
                    bytes.push(delta as u8 | 0x80);
                    delta >>= 7;
                }
                bytes.push(delta as u8);
            }
        }
        bytes
    }
}
