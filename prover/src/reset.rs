//! The state that a reset leaves. A register that it does not set may hold anything.

use crate::circuit::{Circuit, Node, Signal, Start};

/// How long the reset is held, and the most registers that it may pass through.
const RESET_CYCLES: usize = 16;

impl Circuit {
    /// Gives the registers the values that they start with after a reset, during which no word is offered or taken.
    /// With `has_run`, the reset ends a run that may have stopped anywhere.
    pub fn apply_reset(&mut self, has_run: bool) {
        for register in self.registers.iter_mut().filter(|found| has_run && found.next != found.output) {
            register.start = Start::Differing;
        }
        let is_reset = self.nodes.iter().map(|node| *node == Node::Reset).collect();
        let (_, released) = self.followers(is_reset, RESET_CYCLES);
        for cycle in 0..RESET_CYCLES + released {
            // Until the reset has reached the control, any register may load noise. Its power-on value covers that.
            let noise = if cycle < RESET_CYCLES / 2 { Start::Unknown } else { Start::Differing };
            let values = self.values_in_reset(cycle < RESET_CYCLES, noise);
            for register in &mut self.registers {
                register.start = read(&values, register.next);
            }
        }
    }

    fn values_in_reset(&self, reset: bool, noise: Start) -> Vec<Start> {
        let mut values = Vec::with_capacity(self.nodes.len());
        for (node, kind) in self.nodes.iter().enumerate() {
            let value = |signal| read(&values, signal);
            let blend =
                |inputs: &mut dyn Iterator<Item = Signal>| inputs.map(value).fold(Start::Unknown, Start::max);
            let unknown = || blend(&mut self.gate_inputs(node));
            values.push(match *kind {
                Node::Zero | Node::Go(_) => Start::Known(false),
                Node::Reset => Start::Known(reset),
                Node::Register(register) => self.registers[register].start,
                Node::And(a, b) => match (value(a), value(b)) {
                    (Start::Known(false), _) | (_, Start::Known(false)) => Start::Known(false),
                    (a, b) => a.max(b),
                },
                Node::Xor(a, b) => match (value(a), value(b)) {
                    (Start::Known(a), Start::Known(b)) => Start::Known(a != b),
                    _ => unknown(),
                },
                Node::Mux { select, high, low } => match (value(select), value(high)) {
                    (Start::Known(select), _) => value(if select { high } else { low }),
                    (_, known @ Start::Known(_)) if known == value(low) => known,
                    _ => unknown(),
                },
                Node::Result { operator, bit: 0 } => {
                    blend(&mut self.operators[operator].arguments.iter().copied())
                }
                // The bits of a result follow each other.
                Node::Result { .. } => values[node - 1],
                Node::Noise(_) => noise,
                Node::Word { .. } | Node::Steady(_) => Start::Unknown,
            });
        }
        values
    }
}

fn read(values: &[Start], signal: Signal) -> Start {
    match values[signal.node()] {
        Start::Known(value) => Start::Known(value != signal.is_inverted()),
        other => other,
    }
}
