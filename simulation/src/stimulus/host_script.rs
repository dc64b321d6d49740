//! Writes the program that `kerf_bench_host` follows at an AXI4-Lite slave.

use std::collections::BTreeMap;

use kerf_constraints::{Pattern, RegisterStep};
use num_bigint::BigUint;
use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::Inputs;
use super::contents::Contents;
use crate::ports::buses::Argument;
use crate::ports::keys::argument_key;
use crate::ports::{Bench, Purpose};

/// The steps of `kerf_bench_host`.
pub(crate) const WRITE: u64 = 1;
pub(crate) const POLL: u64 = 2;
pub(crate) const READ: u64 = 3;
const PREPARED: u64 = 4;
const TAKE: u64 = 5;
const DONE: u64 = 6;
const AWAIT: u64 = 7;

/// The bits of the control register, which is at 0.
const AP_START: u64 = 1;
const AP_DONE: u64 = 2;
const AP_CONTINUE: u64 = 16;

/// A step, its address, its value and its mask.
type Step = [u64; 4];

pub(crate) struct Script<'a> {
    pub bench: &'a Bench,
    pub inputs: &'a Inputs,
    /// The values of the scalar arguments, start by start. The last one repeats.
    pub values: &'a BTreeMap<String, Vec<String>>,
    pub slave: usize,
}

impl Script<'_> {
    /// For each start: set the arguments, start the design or let that be done, wait for it, and read the results.
    pub fn lines(&self, starts: u32, random: &mut ChaCha8Rng) -> Vec<String> {
        let (bench, slave) = (self.bench, &self.bench.slaves[self.slave]);
        let has_start = bench.find(Purpose::Start).is_some();
        let is_controller = bench.controller() == Some(self.slave);
        let given =
            self.inputs.registers.get(&slave.name).map(|steps| steps.iter().map(step).collect::<Vec<_>>());
        let mut steps = Vec::new();
        for start in 0..if has_start { starts as usize } else { 1 } {
            let (before, mut after) = match &given {
                Some(given) if is_controller => (Vec::new(), given.clone()),
                Some(given) => {
                    let (writes, rest) =
                        given.split_at(given.iter().take_while(|step| step[0] == WRITE).count());
                    (writes.to_vec(), rest.to_vec())
                }
                None => (self.arguments(start, random), if has_start { self.results() } else { Vec::new() }),
            };
            if is_controller && given.is_none() {
                after.splice(0..0, [[WRITE, 0, AP_START, 0], [POLL, 0, AP_DONE, AP_DONE]]);
                after.extend(
                    slave.map.iter().filter(|map| map.is_chained).map(|_| [WRITE, 0, AP_CONTINUE, 0]),
                );
            }
            steps.extend(before);
            steps.push([PREPARED, 0, 0, 0]);
            steps.extend(is_controller.then_some([TAKE, 0, 0, 0]));
            steps.extend(
                bench.find(Purpose::Done).filter(|_| !is_controller).map(|_| [AWAIT, start as u64 + 1, 0, 0]),
            );
            steps.extend(after);
            steps.extend(is_controller.then_some([DONE, 0, 0, 0]));
        }
        steps
            .iter()
            .map(|[step, address, value, mask]| format!("{step} {address:x} {value:x} {mask:x}"))
            .collect()
    }

    fn arguments(&self, start: usize, random: &mut ChaCha8Rng) -> Vec<Step> {
        let mut steps = Vec::new();
        let arguments = self.bench.slaves[self.slave].arguments().iter().enumerate();
        for (index, argument) in arguments.filter(|(_, argument)| argument.is_input) {
            let bytes = match self.values.get(&argument_key(self.slave, index)) {
                // A register keeps its value.
                Some(values) if start >= values.len() && argument.valid.is_none() => continue,
                Some(values) => {
                    let value = values
                        .get(start)
                        .or(values.last())
                        .and_then(|hex| BigUint::parse_bytes(hex.as_bytes(), 16));
                    value.unwrap_or_default().to_bytes_le()
                }
                None => array(argument, self.inputs.contents.get(&argument.name), start, random),
            };
            let mut words = BigUint::from_bytes_le(&bytes).to_u32_digits();
            words.resize(argument.registers(), 0);
            steps.extend(
                addresses(argument).zip(words).map(|(address, word)| [WRITE, address, word.into(), 0]),
            );
            steps.extend(argument.valid.map(|address| [WRITE, address, 1, 0]));
        }
        steps
    }

    fn results(&self) -> Vec<Step> {
        let outputs = self.bench.slaves[self.slave].arguments().iter().filter(|argument| argument.is_output);
        outputs.flat_map(addresses).map(|address| [READ, address, 0, 0]).collect()
    }
}

fn addresses(argument: &Argument) -> impl Iterator<Item = u64> {
    (0..argument.registers() as u64).map(|word| argument.offset.wrapping_add(4 * word))
}

fn step(step: &RegisterStep) -> Step {
    match *step {
        RegisterStep::Write { address, value } => [WRITE, address, value, 0],
        RegisterStep::Poll { address, value, mask } => [POLL, address, value & mask, mask],
        RegisterStep::Read { address } => [READ, address, 0, 0],
        _ => unreachable!("kerf.yaml has no other steps"),
    }
}

/// The bytes of an array, filled as `kerf_bench_store` fills a memory.
fn array(argument: &Argument, contents: Option<&Contents>, start: usize, random: &mut ChaCha8Rng) -> Vec<u8> {
    let stride = argument.stride() / 8;
    let mut bytes = contents.map(|contents| contents.bytes(start, stride)).unwrap_or_default();
    let (pattern, value) = contents.map_or((None, None), |contents| (contents.pattern, contents.value));
    for index in bytes.len() / stride..argument.elements.unwrap_or(1) {
        let number = match pattern {
            Some(Pattern::Small) => Some(random.random_range(0..64)),
            Some(Pattern::Ramp) => Some(index as u64),
            _ => value,
        };
        let is_float = pattern != Some(Pattern::Random) && argument.width.is_multiple_of(32);
        let mut lane = || {
            let bits: u32 = random.random();
            let exponent = if bits >> 30 & 1 == 0 { 0xf << 26 } else { 0 };
            if is_float { bits & !(0xf << 26) | exponent } else { bits }.to_le_bytes()
        };
        let mut element: Vec<_> = match number {
            Some(number) => number.to_le_bytes().into(),
            None => (0..stride.div_ceil(4)).flat_map(|_| lane()).collect(),
        };
        element.resize(stride, 0);
        bytes.extend(element);
    }
    bytes
}
