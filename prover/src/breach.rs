//! Looks for a run in which a unit does not keep to the protocol of a port.

use rand::rngs::ChaCha8Rng;
use rand::{Rng, RngExt, SeedableRng};

use crate::circuit::{Circuit, Signal};
use crate::simulator::{Simulator, Word};
use crate::task::Task;

const CYCLES: usize = 200;

/// Some random words for each port of `task`.
pub(crate) fn random_words(task: &Task, random: &mut ChaCha8Rng) -> Vec<Vec<Word>> {
    let mut word = |width: usize| (0..width.max(1)).map(|_| random.random()).collect();
    task.ports.iter().map(|port| (0..31).map(|_| word(port.width)).collect()).collect()
}

/// The port at which it does so, under random stalls.
pub(crate) fn find_breach(circuit: &Circuit, task: &Task) -> Option<usize> {
    if circuit.ports.iter().all(|port| port.breaks == Signal::ZERO) || !Simulator::can_run(circuit) {
        return None;
    }
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let words = random_words(task, &mut random);
    let mut simulator = Simulator::new(circuit, task, &words, true);
    while simulator.broken.is_none() && simulator.cycle < CYCLES {
        simulator.step(&Vec::from_iter(task.ports.iter().map(|_| random.next_u64())));
    }
    simulator.broken
}
