//! The question that the model checker is asked.
//!
//! Call a cycle *eager* if every input offers a word, if it has one left, and every output is taken. Take two runs that are the same up
//! to some cycle, in which one stalls one port more, and that are both eager after it. If any two such runs give the
//! same words, the last stall of any run can be taken out without changing its words, and so in turn can all of them.
//!
//! One stall should leave the late run at most a cycle behind at each port. That is checked too, and it is what keeps
//! the comparison small: no more than one word has to be remembered.

use crate::aig::{Aig, Literal};
use crate::circuit::{Circuit, Node, Signal};
use crate::runs::{Run, Runs};
use crate::task::{Protocol, Task};

/// A graph, and signals in it that should never be high.
pub(crate) struct Miter {
    pub aig: Aig,
    /// The late run gives another word, or does not follow within a cycle, or the unit breaks a protocol.
    pub differs: Literal,
    /// An output takes an offer back, or changes it.
    pub withdraws: Literal,
    /// One output stream moves without another, though none was ever held up.
    pub is_uneven: Literal,
    /// As in [`Runs`].
    parts: Literal,
    had_parted: Literal,
}

impl Miter {
    /// None if it is too large. `reach` is that of [`Runs`].
    pub fn new(circuit: &Circuit, task: &Task, reach: usize) -> Option<Self> {
        let mut runs = Runs::new(circuit, task, reach);
        let (mut differs, mut withdraws) = (Literal::FALSE, Literal::FALSE);
        for (number, port) in task.ports.iter().enumerate() {
            let fault = match port.protocol {
                Protocol::Level => level_differs(&mut runs, &circuit.ports[number].data),
                _ => port_differs(&mut runs, circuit, number),
            };
            // Until the runs part, the eager one may be any run at all.
            let breaks = runs.value((circuit.ports[number].breaks, Run::Eager));
            let fault = runs.aig.or(fault, breaks);
            differs = runs.aig.or(differs, fault);
            if port.is_stream {
                let observed = &circuit.ports[number];
                let [waits, ends] =
                    [observed.waits, observed.withdraws].map(|signal| runs.value((signal, Run::Eager)));
                let stands = runs.are_same(&observed.data, Run::Eager, Run::Before);
                let changes = runs.aig.and(waits, !stands);
                let fault = runs.aig.or(ends, changes);
                withdraws = runs.aig.or(withdraws, fault);
            }
        }
        let is_uneven = is_uneven(&mut runs, circuit, task);
        let Runs { parts, had_parted, .. } = runs;
        Some(Self { aig: runs.finish()?, differs, withdraws, is_uneven, parts, had_parted })
    }

    /// The same as `differs`, in a form that induction can prove: it also says that the runs are in one state until they
    /// part. Otherwise a step of the induction could start from two states, and keep them for as long as the ports stall.
    pub fn differs_for_induction(&mut self) -> Literal {
        let disagree = self.aig.disagreement(self.differs, self.parts);
        let too_soon = self.aig.and(disagree, !self.had_parted);
        self.aig.or(self.differs, too_soon)
    }
}

fn port_differs(runs: &mut Runs, circuit: &Circuit, number: usize) -> Literal {
    let (port, is_behind) = (&circuit.ports[number], runs.is_behind[number]);
    let [late, eager] = [Run::Late, Run::Eager].map(|run| runs.value((port.moves, run)));
    let [as_now, as_before] = [Run::Eager, Run::Before].map(|run| runs.are_same(&port.data, Run::Late, run));
    let aig = &mut runs.aig;
    let keeps_up = aig.and(late, !is_behind);
    let falls_behind = aig.and(eager, !keeps_up);
    aig.set_next(is_behind, falls_behind);

    let (follows, joins) = (aig.and(late, as_before), aig.and(eager, as_now));
    let is_in_step = aig.or(!late, joins);
    !aig.mux(is_behind, follows, is_in_step)
}

fn level_differs(runs: &mut Runs, bits: &[Signal]) -> Literal {
    let [as_now, as_before] = [Run::Eager, Run::Before].map(|run| runs.are_same(bits, Run::Late, run));
    let has_past = runs.aig.delayed(Literal::TRUE);
    let follows = runs.aig.and(as_before, has_past);
    !runs.aig.or(as_now, follows)
}

fn is_uneven(runs: &mut Runs, circuit: &Circuit, task: &Task) -> Literal {
    let was_held_up = runs.aig.latch(false);
    let (mut is_held_up, mut first, mut is_uneven) = (was_held_up, None, Literal::FALSE);
    for (node, kind) in circuit.nodes.iter().enumerate() {
        let Node::Go(number) = *kind else { continue };
        let port = &task.ports[number];
        if port.is_input {
            continue;
        }
        let go = runs.value((Signal::of(node), Run::Eager));
        is_held_up = runs.aig.or(is_held_up, !go);
        if port.is_stream && port.width > 0 {
            let moves = runs.value((circuit.ports[number].moves, Run::Eager));
            let is_alone = runs.aig.xor(moves, *first.get_or_insert(moves));
            is_uneven = runs.aig.or(is_uneven, is_alone);
        }
    }
    runs.aig.set_next(was_held_up, is_held_up);
    runs.aig.and(is_uneven, !is_held_up)
}
