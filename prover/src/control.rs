//! Tells control from data. The proof knows the value of control, and of data only where it is equal.

use rustc_hash::FxHashSet;

use crate::circuit::{Circuit, Node, Signal};

/// The most registers that a setting may pass through, and still be one.
const MAX_SETTING_DELAY: usize = 4;

/// For each node, whether it is control: the handshakes, the enables of registers, the selects that depend on
/// either, and all that those are made of, back to the results of operators.
pub(crate) fn find_control(circuit: &Circuit) -> Vec<bool> {
    let mut is_control = vec![false; circuit.nodes.len()];
    let is_fixed = |node: &usize| matches!(circuit.nodes[*node], Node::Zero | Node::Reset | Node::Go(_));
    let mut fresh: Vec<_> = (0..circuit.nodes.len()).filter(is_fixed).map(Signal::of).collect();
    fresh.extend(circuit.ports.iter().flat_map(|port| [port.moves, port.breaks, port.waits, port.withdraws]));
    fresh.extend(&circuit.selects);
    for register in &circuit.registers {
        leads_to(circuit, register.next, register.output, &mut FxHashSet::default(), &mut fresh);
    }
    while !fresh.is_empty() {
        while let Some(signal) = fresh.pop() {
            if !std::mem::replace(&mut is_control[signal.node()], true) {
                fresh.extend(circuit.gate_inputs(signal.node()));
                if let Node::Register(register) = circuit.nodes[signal.node()] {
                    fresh.push(circuit.registers[register].next);
                }
            }
        }
        let mut reads_control = vec![false; circuit.nodes.len()];
        for (node, kind) in circuit.nodes.iter().enumerate() {
            reads_control[node] = match kind {
                Node::Go(_) | Node::Register(_) => is_control[node],
                _ => circuit.gate_inputs(node).any(|input| reads_control[input.node()]),
            };
            if let Node::Mux { select, .. } = kind
                && reads_control[select.node()]
                && !is_control[select.node()]
            {
                fresh.push(*select);
            }
        }
    }
    for node in 0..circuit.nodes.len() {
        let mut inputs = circuit.gate_inputs(node).peekable();
        is_control[node] |= inputs.peek().is_some() && inputs.all(|input| is_control[input.node()]);
    }
    is_control
}

impl Circuit {
    /// Takes each register that only delays the settings, as a synchroniser does, for a setting itself.
    pub fn merge_settings(&mut self) {
        let follow = |is_seed: fn(&Node) -> bool| {
            self.followers(self.nodes.iter().map(is_seed).collect(), MAX_SETTING_DELAY).0
        };
        let follows_reset = follow(|node| *node == Node::Reset);
        let follows_settings = follow(|node| matches!(node, Node::Reset | Node::Steady(_)));
        for (node, kind) in self.nodes.iter_mut().enumerate() {
            if matches!(kind, Node::Register(_)) && follows_settings[node] && !follows_reset[node] {
                *kind = Node::Steady(node);
            }
        }
    }
}

/// Whether `signal` is `register` for some choice of its multiplexers. Their selects are added to `enables`.
fn leads_to(
    circuit: &Circuit,
    signal: Signal,
    register: Signal,
    seen: &mut FxHashSet<Signal>,
    enables: &mut Vec<Signal>,
) -> bool {
    let Node::Mux { select, high, low } = circuit.nodes[signal.node()] else { return signal == register };
    if !seen.insert(signal) {
        return false;
    }
    let [high, low] = [high, low].map(|arm| leads_to(circuit, arm, register, seen, enables));
    if high || low {
        enables.push(select);
    }
    high || low
}
