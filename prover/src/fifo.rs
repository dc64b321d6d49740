//! Knows a FIFO by what it does. Its depth makes a proof slow, and is no reason to doubt it.

use std::collections::HashSet;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::circuit::{Circuit, Function, Node, Signal};
use crate::simulator::{LANES, Simulator, Word};
use crate::task::Task;

/// After this many cycles in which no word moves, its control must stand still.
const SETTLING: usize = 8;
/// The lane that never pauses, and the one that sends a word only into an empty FIFO.
const FLAT_OUT: usize = LANES - 1;
const ONE_BY_ONE: usize = LANES - 2;
/// How many times slower one of two clocks is in some lanes.
const RATIO: usize = 4;
/// The budget, in words times the operations of a cycle.
const MAX_WORK: usize = 1 << 30;

/// Whether words only pass through `circuit`, unchanged and in order, and it keeps no record of when they did.
pub(crate) fn is_fifo(circuit: &Circuit, task: &Task) -> bool {
    let find = |is_input| task.ports.iter().position(|port| port.is_input == is_input);
    let (Some(entry), Some(exit), 2) = (find(true), find(false), task.ports.len()) else { return false };
    let Some(is_data) = data_path(circuit) else { return false };
    let moves = [entry, exit].map(|port| circuit.ports[port].moves);
    let is_free_of_data = moves.iter().all(|signal| !is_data[signal.node()]);
    is_free_of_data
        && task.steady == 0
        && Simulator::can_run(circuit)
        && passes_words(circuit, task, [entry, exit], &is_data)
}

/// For each node, whether an input's words reach it. None if they do more than move.
fn data_path(circuit: &Circuit) -> Option<Vec<bool>> {
    let mut is_data = vec![false; circuit.nodes.len()];
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for (node, kind) in circuit.nodes.iter().enumerate() {
            let any = |signals: &[Signal]| signals.iter().any(|signal| is_data[signal.node()]);
            let (is_moved, is_used) = match *kind {
                Node::Word { .. } | Node::Noise(_) => (true, false),
                Node::Register(register) => (any(&[circuit.registers[register].next]), false),
                Node::Mux { select, high, low } => (any(&[high, low]), any(&[select])),
                Node::And(a, b) => (any(&[a, b]), any(&[a]) && any(&[b])),
                Node::Xor(a, b) => (false, any(&[a, b])),
                Node::Result { operator, bit: 0 } => {
                    let arguments = &circuit.operators[operator].arguments;
                    let data = match circuit.operators[operator].function {
                        Function::Write(memory) => circuit.memories[memory].width,
                        Function::Read(_) => 0,
                        Function::Named(_) => return None,
                    };
                    (true, any(&arguments[1..arguments.len() - data]))
                }
                Node::Result { .. } => (true, false),
                _ => (false, false),
            };
            if is_used {
                return None;
            }
            has_grown |= is_moved && !std::mem::replace(&mut is_data[node], true);
        }
    }
    Some(is_data)
}

/// Each lane fills and drains it at rates of its own, and rests now and then.
fn passes_words(circuit: &Circuit, task: &Task, [entry, exit]: [usize; 2], is_data: &[bool]) -> bool {
    let width = task.ports[entry].width;
    let is_used =
        circuit.cone(circuit.ports.iter().flat_map(|port| port.data.iter().copied().chain([port.moves])));
    let control: Vec<_> = (0..circuit.registers.len())
        .filter(|&register| {
            let node = circuit.registers[register].output.node();
            is_used[node] && !is_data[node]
        })
        .collect();
    let stored = circuit.memories.iter().map(|memory| memory.words).max().unwrap_or(0);
    let capacity = stored.max((circuit.registers.len() - control.len()) / width.max(1)) + SETTLING;
    let count = (3 * capacity).max(600);
    if task.ports[exit].width != width || count * Simulator::work(circuit) > MAX_WORK {
        return false;
    }

    let mut random = ChaCha8Rng::seed_from_u64(1);
    let sent: Vec<Word> = (0..251).map(|_| (0..width.max(1)).map(|_| random.random()).collect()).collect();
    let words = vec![sent.clone(); task.ports.len()];
    let mut simulator = Simulator::new(circuit, task, &words, true);
    let (mut checked, mut quiet) = ([0; LANES], [0; LANES]);
    // A count of words or of bursts, which might wake something later, would never come round again.
    let (mut seen, mut repeats) = (HashSet::new(), [false; 2]);
    let (slowness, settling) = if task.has_two_clocks { (RATIO, 2 * SETTLING) } else { (1, SETTLING) };
    for cycle in 0..40 * slowness * count {
        let mut go = vec![0; task.ports.len()];
        let is_resting = cycle % 97 < 2 * SETTLING;
        for lane in 0..LANES {
            let is_filling =
                (cycle / (2 * capacity) + lane).is_multiple_of(3) && simulator.moved[entry][lane] < count;
            let [offers, takes] = [lane % 4, lane / 4 % 4].map(|rate| random.random_range(0..5) <= rate + 1);
            let offers = offers && !(is_resting && lane % 32 < 16) && simulator.moved[entry][lane] < count;
            go[entry] |= u64::from(offers) << lane;
            go[exit] |= u64::from(takes && !is_resting && !is_filling) << lane;
        }
        for port in [entry, exit] {
            go[port] &= !(1 << FLAT_OUT | 1 << ONE_BY_ONE);
        }
        let has_more = |lane: usize| simulator.moved[entry][lane] < count;
        let is_empty = simulator.moved[entry][ONE_BY_ONE] == checked[ONE_BY_ONE];
        go[entry] |= u64::from(has_more(FLAT_OUT)) << FLAT_OUT
            | u64::from(has_more(ONE_BY_ONE) && is_empty) << ONE_BY_ONE;
        go[exit] |= 1 << FLAT_OUT | 1 << ONE_BY_ONE;
        let is_over = checked == [count; LANES];
        if task.has_two_clocks {
            go.extend(if is_over { [0; 2] } else { pauses(&mut random) });
        }
        let (state, moved) = (simulator.state.clone(), simulator.moved.clone());
        simulator.step(&go);
        if simulator.broken.is_some() {
            return false;
        }
        let changed = control.iter().fold(0, |changed, &bit| changed | state[bit] ^ simulator.state[bit]);
        for (index, lane) in [FLAT_OUT, ONE_BY_ONE].into_iter().enumerate() {
            if !repeats[index] && moved[entry][lane] != simulator.moved[entry][lane] {
                let bits: Vec<_> = control.iter().map(|&bit| state[bit] >> lane & 1 == 1).collect();
                repeats[index] = !seen.insert((lane, bits));
            }
        }
        for lane in 0..LANES {
            for word in simulator.given[exit][lane].drain(..) {
                if word[..] != sent[checked[lane] % sent.len()][..width] || checked[lane] == count {
                    return false;
                }
                checked[lane] += 1;
            }
            let has_moved =
                [entry, exit].into_iter().any(|port| moved[port][lane] != simulator.moved[port][lane]);
            quiet[lane] = if has_moved { 0 } else { quiet[lane] + usize::from(changed >> lane & 1 == 1) };
            if quiet[lane] > settling {
                return false;
            }
        }
        if is_over && changed == 0 {
            return repeats == [true; 2]
                && control.iter().all(|&bit| [0, u64::MAX].contains(&simulator.state[bit]));
        }
    }
    false
}

/// For each of two clocks, the lanes in which it has no edge in this cycle. Each is the slow one in a third of the lanes.
fn pauses(random: &mut ChaCha8Rng) -> [u64; 2] {
    [0, 1].map(|clock| {
        let slow = (0..ONE_BY_ONE).filter(|lane| lane % 3 == clock && random.random_range(0..RATIO) != 0);
        slow.fold(0, |lanes, lane| lanes | 1 << lane)
    })
}
