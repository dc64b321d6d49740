//! Short runs that show how a unit keeps to the protocols of its ports.

use rand::rngs::ChaCha8Rng;
use rand::{Rng, RngExt, SeedableRng};

use crate::circuit::{Circuit, Signal};
use crate::simulator::{Simulator, Word};
use crate::task::Task;

const CYCLES: usize = 200;

/// Some random words for each port of `task`.
fn random_words(task: &Task, random: &mut ChaCha8Rng) -> Vec<Vec<Word>> {
    let mut word = |width: usize| (0..width.max(1)).map(|_| random.random()).collect();
    task.ports.iter().map(|port| (0..31).map(|_| word(port.width)).collect()).collect()
}

/// The words that it gives on `port` with no stall at all, if it can be simulated.
pub(crate) fn count_words(circuit: &Circuit, task: &Task, port: usize) -> Option<u32> {
    Simulator::can_run(circuit).then_some(())?;
    let words = random_words(task, &mut ChaCha8Rng::seed_from_u64(1));
    let mut simulator = Simulator::new(circuit, task, &words, true);
    while simulator.cycle < 4 * CYCLES {
        simulator.step(&vec![u64::MAX; task.ports.len()]);
    }
    Some(simulator.moved[port][0] as u32)
}

/// A port at which it breaks the protocol, under random stalls.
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
