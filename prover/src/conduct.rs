//! Short runs that show how a unit keeps to the protocols of its ports.

use rand::rngs::ChaCha8Rng;
use rand::{Rng, RngExt, SeedableRng};

use crate::circuit::{Circuit, Signal};
use crate::simulator::{LANES, Simulator, Word};
use crate::task::Task;

const CYCLES: usize = 200;

/// Some random words for each port of `task`.
fn random_words(task: &Task, random: &mut ChaCha8Rng) -> Vec<Vec<Word>> {
    let mut word = |width: usize| (0..width.max(1)).map(|_| random.random()).collect();
    task.ports.iter().map(|port| (0..31).map(|_| word(port.width)).collect()).collect()
}

/// The words that a sender gives on the port `sent`, if no credit ever comes back on `returned`.
pub(crate) fn count_credits(circuit: &Circuit, task: &Task, [returned, sent]: [usize; 2]) -> u32 {
    let words = random_words(task, &mut ChaCha8Rng::seed_from_u64(1));
    let mut simulator = Simulator::new(circuit, task, &words, true);
    let go = Vec::from_iter((0..task.ports.len()).map(|port| if port == returned { 0 } else { u64::MAX }));
    while simulator.cycle < 4 * CYCLES {
        simulator.step(&go);
    }
    simulator.moved[sent][0] as u32
}

/// The most credits with which a sender on the port `sent` gets the same words out of a receiver as with one. Each lane
/// has one credit more than the last, and all other ports stand still at first.
pub(crate) fn count_room(circuit: &Circuit, task: &Task, [sent, returned]: [usize; 2]) -> u32 {
    let words = random_words(task, &mut ChaCha8Rng::seed_from_u64(1));
    let mut simulator = Simulator::new(circuit, task, &words, true);
    while simulator.cycle < 4 * CYCLES {
        let mut go = vec![if simulator.cycle < CYCLES { 0 } else { u64::MAX }; task.ports.len()];
        let has_credit =
            |&lane: &usize| simulator.moved[sent][lane] <= simulator.moved[returned][lane] + lane;
        go[sent] = (0..LANES).filter(has_credit).fold(0, |lanes, lane| lanes | 1 << lane);
        simulator.step(&go);
    }
    let agrees = |&lane: &usize| simulator.given.iter().all(|given| given[lane].starts_with(&given[0]));
    (0..LANES).take_while(agrees).count() as u32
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
