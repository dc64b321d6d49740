//! Lowers one of Yosys's word-wide cells: to gates if it is narrow, and else to an unknown function.

use crate::arithmetic::{constant, extend};
use crate::cells::Cell;
use crate::circuit::{Circuit, Function, Node, Signal};

/// A cell with the signals on its inputs `A` and `B`.
pub(crate) struct Operation<'a> {
    pub cell: &'a Cell,
    pub a: Vec<Signal>,
    pub b: Vec<Signal>,
    /// An operand with more signals than this makes it an unknown function.
    pub widest: usize,
}

impl Operation<'_> {
    /// The cell's result. None if it is no operator.
    pub fn lower(&self, circuit: &mut Circuit) -> Option<Vec<Signal>> {
        let (a, b, width) = (&self.a[..], &self.b[..], self.cell.port("Y").len());
        let flag = match &*self.cell.kind {
            "$logic_not" => self.is_zero(circuit, a),
            "$reduce_or" | "$reduce_bool" => !self.is_zero(circuit, a),
            "$reduce_and" => self.is_equal(circuit, a, &vec![Signal::ONE; a.len()]),
            "$logic_and" | "$logic_or" => {
                let [a, b] = [a, b].map(|operand| !self.is_zero(circuit, operand));
                if self.cell.kind == "$logic_and" { circuit.and(a, b) } else { circuit.or(a, b) }
            }
            kind @ ("$reduce_xor" | "$reduce_xnor") => {
                a.iter().fold(Signal::constant(kind == "$reduce_xnor"), |sum, &bit| circuit.xor(sum, bit))
            }
            "$eq" | "$eqx" => self.is_equal(circuit, a, b),
            "$ne" | "$nex" => !self.is_equal(circuit, a, b),
            "$lt" => self.is_less(circuit, a, b),
            "$ge" => !self.is_less(circuit, a, b),
            "$gt" => self.is_less(circuit, b, a),
            "$le" => !self.is_less(circuit, b, a),
            "$add" | "$sub" => return Some(self.guarded_sum(circuit, width)),
            _ => return self.word(circuit, width),
        };
        Some(extend(&[flag], false, width))
    }

    fn is_signed(&self) -> bool {
        self.cell.number("A_SIGNED") == 1 && (self.b.is_empty() || self.cell.number("B_SIGNED") == 1)
    }

    fn is_narrow(&self, operands: [&[Signal]; 2]) -> bool {
        operands.iter().all(|bits| {
            let mut nodes: Vec<_> = bits.iter().map(|bit| bit.node()).filter(|&node| node != 0).collect();
            nodes.dedup();
            nodes.len() <= self.widest
        })
    }

    fn unknown(
        &self,
        circuit: &mut Circuit,
        name: &str,
        operands: [&[Signal]; 2],
        width: usize,
    ) -> Vec<Signal> {
        let signs = ["A_SIGNED", "B_SIGNED"].map(|sign| self.cell.number(sign));
        let signs = if name == "equal" { [0, 0] } else { signs };
        let name = format!("{name} {signs:?} {} {width}", operands[0].len());
        circuit.apply(Function::Named(name), operands.concat(), width)
    }

    fn aligned(&self, a: &[Signal], b: &[Signal]) -> [Vec<Signal>; 2] {
        [a, b].map(|bits| extend(bits, self.is_signed(), a.len().max(b.len())))
    }

    fn is_zero(&self, circuit: &mut Circuit, bits: &[Signal]) -> Signal {
        self.is_equal(circuit, bits, &vec![Signal::ZERO; bits.len()])
    }

    fn is_equal(&self, circuit: &mut Circuit, a: &[Signal], b: &[Signal]) -> Signal {
        let [a, b] = self.aligned(a, b);
        if self.is_narrow([&a, &b]) {
            return circuit.is_equal(&a, &b);
        }
        // With the bits that cannot differ left out, one test is one function however it was written.
        let (a, b): (Vec<_>, Vec<_>) = a.into_iter().zip(b).filter(|(a, b)| a != b).unzip();
        self.unknown(circuit, "equal", [&a, &b], 1)[0]
    }

    fn is_less(&self, circuit: &mut Circuit, a: &[Signal], b: &[Signal]) -> Signal {
        let [a, b] = self.aligned(a, b);
        match self.is_narrow([&a, &b]) {
            true => circuit.is_less(&a, &b, self.is_signed()),
            false => self.unknown(circuit, "less", [&a, &b], 1)[0],
        }
    }

    /// `count + take` is `take ? count + 1 : count`, which shows that the count stands still without a word.
    fn guarded_sum(&self, circuit: &mut Circuit, width: usize) -> Vec<Signal> {
        let [a, b] = [&self.a, &self.b].map(|bits| extend(bits, self.is_signed(), width));
        let swapped = Some((&b, &a)).filter(|_| self.cell.kind == "$add");
        for (kept, term) in [(&a, &b)].into_iter().chain(swapped) {
            if let Some((guard, term)) = guarded(circuit, term) {
                let sum = self.sum(circuit, kept, &term);
                return circuit.choose(guard, &sum, kept);
            }
        }
        self.sum(circuit, &a, &b)
    }

    fn sum(&self, circuit: &mut Circuit, a: &[Signal], b: &[Signal]) -> Vec<Signal> {
        match &*self.cell.kind {
            kind if !self.is_narrow([a, b]) => self.unknown(circuit, kind, [a, b], a.len()),
            "$add" => circuit.sum(a, b, Signal::ZERO).0,
            _ => circuit.difference(a, b).0,
        }
    }

    fn word(&self, circuit: &mut Circuit, width: usize) -> Option<Vec<Signal>> {
        const IN_GATES: [&str; 8] = ["$neg", "$mul", "$shl", "$sshl", "$shr", "$sshr", "$shift", "$shiftx"];
        const NEVER_IN_GATES: [&str; 5] = ["$div", "$mod", "$divfloor", "$modfloor", "$pow"];
        let (kind, b) = (&*self.cell.kind, &self.b[..]);
        if NEVER_IN_GATES.contains(&kind) || IN_GATES.contains(&kind) && !self.is_narrow([&self.a, b]) {
            return Some(self.unknown(circuit, kind, [&self.a, b], width));
        }
        let is_signed = self.cell.number("A_SIGNED") == 1 && kind != "$shiftx";
        let a = extend(&self.a, is_signed, width.max(self.a.len()));
        let mut result = match kind {
            "$neg" => circuit.difference(&constant(0, a.len()), &a).0,
            "$mul" => {
                let [a, b] = [&self.a[..], b].map(|bits| extend(bits, self.is_signed(), width));
                circuit.product(&a, &b)
            }
            "$shl" | "$sshl" => circuit.shift_up(&a, b),
            "$sshr" if is_signed => circuit.shift_down(&a, b, *a.last()?),
            "$shift" | "$shiftx" if self.cell.number("B_SIGNED") == 1 => {
                let back = circuit.difference(&constant(0, b.len()), b).0;
                let (up, down) = (circuit.shift_up(&a, &back), circuit.shift_down(&a, b, Signal::ZERO));
                circuit.choose(*b.last()?, &up, &down)
            }
            "$shr" | "$sshr" | "$shift" | "$shiftx" => circuit.shift_down(&a, b, Signal::ZERO),
            _ => return None,
        };
        result.truncate(width);
        Some(result)
    }
}

/// If `term` is 0 unless one signal is high: that signal, and the term while it is.
fn guarded(circuit: &Circuit, term: &[Signal]) -> Option<(Signal, Vec<Signal>)> {
    let live = || term.iter().copied().filter(|&bit| bit != Signal::ZERO);
    let first = live().next().filter(|bit| !bit.is_constant())?;
    if live().all(|bit| bit == first) {
        return Some((first, term.iter().map(|&bit| Signal::constant(bit == first)).collect()));
    }
    let split = |bit: Signal| match circuit.nodes[bit.node()] {
        _ if bit.is_inverted() => None,
        Node::Mux { select, high, low: Signal::ZERO } => Some((select, high)),
        Node::Mux { select, high: Signal::ZERO, low } => Some((!select, low)),
        _ => None,
    };
    let guard = split(first)?.0;
    let value = |&bit: &Signal| match bit {
        Signal::ZERO => Some(bit),
        _ => split(bit).filter(|found| found.0 == guard).map(|found| found.1),
    };
    Some((guard, term.iter().map(value).collect::<Option<_>>()?))
}
