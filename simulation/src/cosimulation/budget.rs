//! How long a comparison on Kerf's own stimulus may run. That is counted in cycles, so that it is the same on any machine.

use crate::ports::Bench;
use crate::simulator::Simulator;

/// The CPU time of all the runs together, which two cores get through in about five minutes.
const SECONDS: f64 = 500.0;
/// What those runs take under Verilator, in seconds, for each LUT and each cycle of the unsplit run.
const LUT_SECONDS: f64 = 6.5e-9;
/// The test bench and one link cost as much as so many LUTs, and so does each further link.
const LINK_LUTS: f64 = 2_000.0;
/// Each so many LUTs add that cost once more to all of them, since the program outgrows the processor's caches.
const CACHED_LUTS: f64 = 100_000.0;
/// What the runs take for each byte of C++ that the unsplit one goes through, where blocks sleep.
const BYTE_SECONDS: f64 = 2e-11;
/// Icarus takes this many times as long.
const ICARUS_FACTOR: f64 = 100.0;
const LEAST_CYCLES: u64 = 2_000;
pub(crate) const MOST_CYCLES: u64 = 20_000_000;
/// A design that has yet to get through its first calls, and whose output has not changed, gets this many budgets to change it.
pub(crate) const PROLONGED: u64 = 5;

/// The cycles that the design of `bench` gets.
pub(crate) fn cycles(bench: &Bench, simulator: Simulator) -> u64 {
    affordable(bench, 1, simulator)
}

/// Whether all of it is used up by an unsplit run of `cycles` cycles, in which `work` bytes of logic have run.
pub(crate) fn is_spent(cycles: u64, work: u64) -> bool {
    LUT_SECONDS * LINK_LUTS * cycles as f64 + BYTE_SECONDS * work as f64 > SECONDS
}

/// The cycles of each run of its split, which may be slower.
pub(crate) fn of_split(bench: &Bench, simulator: Simulator) -> u64 {
    3 * affordable(bench, bench.links.max(1), simulator) / 2
}

fn affordable(bench: &Bench, links: usize, simulator: Simulator) -> u64 {
    let luts = bench.size as f64;
    let factor = if simulator == Simulator::Icarus { ICARUS_FACTOR } else { 1.0 };
    let cycle = factor * LUT_SECONDS * (luts + LINK_LUTS * links as f64) * (1.0 + luts / CACHED_LUTS);
    ((SECONDS / cycle) as u64).clamp(LEAST_CYCLES, MOST_CYCLES) / 1000 * 1000
}
