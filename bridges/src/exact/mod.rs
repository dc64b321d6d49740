//! Exact cuts: the design runs in islands on gated clocks, and its wires cross once in each design cycle.
//!
//! `island` writes each island as a module with the design's own names, `lanes` joins it to its pipes, `ports` stands
//! between the islands and the design's ports, and `calls` tells when a callee's wires need not cross.

mod calls;
mod island;
mod lanes;
mod ports;
mod top;

use kerf_constraints::{Method, Resources};
use kerf_netlist::{Bit, BlockId, Netlist, Side, WireId};

use crate::crossing::CELL_COST;
use crate::network::Pipe;
use crate::{FpgaId, LinkId, LogicalPipe, System};
pub use calls::{NAP_CYCLES, port_activity};

/// The bits of a word that count the design cycles for which its value stood.
pub const REPEAT_BITS: usize = 4;
/// The clock cycles that a wire spends outside its pipe: in the sender, in the receiver, and in the step.
pub const CROSSING_CYCLES: f64 = 3.0;

/// How a design's wires are cut. A number is an index into the islands or the bundles.
#[derive(Clone, Debug)]
pub struct Exact {
    pub method: Method,
    pub islands: Vec<Island>,
    /// For each [`Side`] of the design's ports, its island on the host, and the bundles that its outputs follow at once.
    pub ports: [(usize, Vec<usize>); 2],
    pub bundles: Vec<Bundle>,
    /// The callees that rest between their calls.
    pub calls: Vec<Call>,
}

/// Blocks on one gated clock. Another island may have copies of some of them.
#[derive(Clone, Debug)]
pub struct Island {
    pub fpga: FpgaId,
    pub blocks: Vec<BlockId>,
}

/// Wires that go from one island to another at the same point of each design cycle.
#[derive(Clone, Debug)]
pub struct Bundle {
    pub name: String,
    /// The island that sends, and the one that receives.
    pub ends: [usize; 2],
    pub wires: Vec<WireId>,
    pub source: Source,
    /// The bundles that must have reached the sender before these wires have their values. They come earlier in the list.
    pub waits_for: Vec<usize>,
    pub route: Vec<LinkId>,
    /// The bits of the wires. Those of the first lane travel with the count of cycles.
    pub lanes: Vec<Lane>,
}

/// Says in which design cycles a bundle crosses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    /// In all of them.
    Always,
    /// While this one of [`Exact::calls`] is awake.
    Call(usize),
    /// Unless a callee on another FPGA is the only one at work.
    Ports,
}

/// Bits that share a pipe, and cross when any of them changes.
#[derive(Clone, Debug)]
pub struct Lane {
    pub bits: Vec<Bit>,
    pub depth: u32,
    /// The words that it is expected to carry in a clock cycle.
    pub rate: f64,
}

#[derive(Clone, Debug)]
pub struct Call {
    /// An index into the design's callees.
    pub callee: usize,
    pub home: usize,
    /// For each island, the bundles that the callee's start follows there.
    pub waits_for: Vec<Vec<usize>>,
}

impl Exact {
    /// The island that has `side` of the design's ports.
    pub fn port_island(&self, side: Side) -> usize {
        self.ports[side as usize].0
    }

    /// Whether the design's outputs are some design cycles behind its inputs.
    pub fn has_lagging_outputs(&self) -> bool {
        self.ports[0].0 != self.ports[1].0
    }

    /// The islands on `fpga`, each with its number.
    pub fn islands_on(&self, fpga: FpgaId) -> impl Iterator<Item = (usize, &Island)> {
        self.islands.iter().enumerate().filter(move |(_, island)| island.fpga == fpga)
    }
}

impl Bundle {
    /// The bits of its wires that it sends in a design cycle, on average.
    pub fn traffic(&self) -> f64 {
        self.lanes.iter().map(|lane| lane.rate * lane.bits.len() as f64).sum()
    }

    pub fn width(&self) -> usize {
        self.lanes.iter().map(|lane| lane.bits.len()).sum()
    }

    /// The bits in a word of the pipe of `lane`.
    pub fn word_bits(&self, lane: usize) -> usize {
        let own = self.lanes[lane].bits.len().max(1);
        if lane == 0 { own + REPEAT_BITS + (self.lanes.len() - 1).max(1) } else { own }
    }
}

impl System<'_> {
    /// The pipe of each lane of each bundle.
    pub fn lane_pipes(&self) -> impl Iterator<Item = Vec<&Pipe>> {
        self.lanes.iter().map(|lanes| lanes.iter().map(|&pipe| &self.pipes[pipe]).collect())
    }

    pub(crate) fn add_bundles(&mut self, exact: &Exact) {
        for bundle in &exact.bundles {
            let from = exact.islands[bundle.ends[0]].fpga;
            let mut pipes = Vec::new();
            for (number, &Lane { depth, rate, .. }) in bundle.lanes.iter().enumerate() {
                let name =
                    if number == 0 { bundle.name.clone() } else { format!("{}_lane{number}", bundle.name) };
                let (width, route) = (bundle.word_bits(number) as u32, bundle.route.clone());
                let pipe =
                    Pipe { name: self.names.fresh(&name), width, from, route, depth, rate, is_urgent: false };
                self.network.pipes.push(pipe.clone());
                self.pipes.push(pipe);
                pipes.push(LogicalPipe(self.pipes.len() - 1));
            }
            self.lanes.push(pipes);
        }
    }

    /// What the cells of `exact` take of `fpga`, beside their pipes.
    pub(crate) fn exact_cost(&self, exact: &Exact, fpga: FpgaId) -> Resources {
        let logic =
            |lut: usize, ff: usize| Resources { lut: lut as u64, ff: ff as u64, ..Resources::default() };
        let mut total = CELL_COST * (exact.islands_on(fpga).count() * (1 + exact.calls.len())) as u64;
        for bundle in &exact.bundles {
            let [sends, receives] = bundle.ends.map(|island| u64::from(exact.islands[island].fpga == fpga));
            let (bits, cells) = (bundle.width(), CELL_COST * bundle.lanes.len() as u64);
            total += (cells + logic(bits, 2 * bits)) * sends + (CELL_COST + logic(0, bits)) * receives;
        }
        let held: usize = self.design.netlist.blocks[Netlist::PORTS].pins.iter().map(|pin| pin.width).sum();
        total + (CELL_COST * 4 + logic(held, held)) * u64::from(fpga == FpgaId::HOST)
    }
}
