//! Exact cuts: the design runs in islands on gated clocks, and its wires cross once in each design cycle.
//!
//! `island` writes each island as a module with the design's own names, `lanes` joins it to its pipes, `ports` stands
//! between the islands and the design's ports, and `calls` tells when a callee's wires need not cross. `queues` and `copies`
//! bring streams and RAMs from outside the design to a callee on another FPGA. `block` does all that for one block alone.

mod block;
mod calls;
mod copies;
mod island;
mod lanes;
mod ports;
mod queues;
mod top;

use kerf_constraints::{Method, Resources};
use kerf_netlist::{Bit, BlockId, Netlist, Side, WireId};

use crate::crossing::CELL_COST;
use crate::network::Pipe;
use crate::{FpgaId, LinkId, LogicalPipe, System};
pub use block::Inner;
pub(crate) use block::Part;
pub use calls::{Activity, Cause, NAP_CYCLES, call_window, port_activity};
pub use copies::copy_cost;
pub use queues::queue_pins;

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
    /// The design's handshakes that are queued, and the RAMs outside it that are copied.
    pub queues: Vec<Feed>,
    pub copies: Vec<Feed>,
}

/// Words that the host sends to each of some islands, at no set design cycle.
#[derive(Clone, Debug)]
pub struct Feed {
    /// An index into the design's handshakes, or into its RAMs.
    pub source: usize,
    /// Each island with the route to it. A queue has the host's first.
    pub branches: Vec<(usize, Vec<LinkId>)>,
    /// The bits in a word of its pipes.
    pub width: usize,
    pub depth: u32,
    /// The words that it is expected to carry in a clock cycle.
    pub rate: f64,
}

/// The pipes of one [`Feed`].
pub(crate) struct FeedPipes {
    pub branches: Vec<LogicalPipe>,
    /// For a queue at an output, the FIFO on the host. The branches then carry its room.
    pub outlet: Option<LogicalPipe>,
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
    /// While this island decides what the queues offer. Such a bundle has a bit for each queue, and none of the design's wires.
    Offers(usize),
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
    /// Whether it is on another FPGA than the host, and the ports may rest while it works.
    pub can_lead: bool,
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

    /// Whether the ports must wake for `activity` during a call of the design.
    pub fn wakes_for(&self, activity: &Activity) -> bool {
        let has = |feeds: &[Feed], source| feeds.iter().any(|feed| feed.source == source);
        match activity.cause {
            Cause::Stream(stream) => !has(&self.queues, stream),
            Cause::Ram(ram) => !has(&self.copies, ram),
            Cause::Other => true,
        }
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

    /// Each pipe that brings a stream or a RAM of the design's to another FPGA, with that one's name and whether it is a RAM.
    pub fn feed_pipes(&self) -> Vec<(String, bool, &Pipe)> {
        let Some((exact, wires)) = self.plan.exact.as_ref().zip(self.design.wires.as_ref()) else {
            return Vec::new();
        };
        let queues = exact
            .queues
            .iter()
            .map(|queue| (&self.design.dataflow.interface.streams[queue.source].name, false));
        let copies = exact.copies.iter().map(|copy| (&wires.ports.rams[copy.source].name, true));
        let pipes = queues.chain(copies).zip(&self.feeds).flat_map(|((name, is_ram), pipes)| {
            let remote =
                pipes.branches.iter().map(|&pipe| &self.pipes[pipe]).filter(|pipe| !pipe.route.is_empty());
            remote.enumerate().map(move |(count, pipe)| {
                (if count == 0 { name.clone() } else { format!("{name}#{}", count + 1) }, is_ram, pipe)
            })
        });
        pipes.collect()
    }

    fn add_plain_pipe(
        &mut self,
        name: &str,
        width: usize,
        from: FpgaId,
        route: &[LinkId],
        depth: u32,
        rate: f64,
    ) -> LogicalPipe {
        let (name, route) = (self.names.fresh(name), route.to_vec());
        let pipe = Pipe { name, width: width as u32, from, route, depth, rate, is_urgent: false };
        self.network.pipes.push(pipe.clone());
        self.pipes.push(pipe);
        LogicalPipe(self.pipes.len() - 1)
    }

    fn add_feed(&mut self, name: &str, feed: &Feed, outlet: Option<usize>) {
        let mut add = |name: String, width, route| {
            self.add_plain_pipe(&name, width, FpgaId::HOST, route, feed.depth, feed.rate)
        };
        let branches =
            feed.branches.iter().map(|(island, route)| add(format!("{name}_to{island}"), feed.width, route));
        let branches = branches.collect();
        let outlet = outlet.map(|width| add(format!("{name}_outlet"), width, &[]));
        self.feeds.push(FeedPipes { branches, outlet });
    }

    pub(crate) fn add_exact_pipes(&mut self, exact: &Exact) {
        let design = self.design;
        for queue in &exact.queues {
            let stream = &design.dataflow.interface.streams[queue.source];
            let outlet = (!stream.is_input).then(|| stream.payload.iter().map(|field| field.width).sum());
            self.add_feed(&stream.name, queue, outlet);
        }
        for (copy, wires) in exact.copies.iter().zip(design.wires.iter().cycle()) {
            self.add_feed(&wires.ports.rams[copy.source].name, copy, None);
        }
        for bundle in &exact.bundles {
            let from = exact.islands[bundle.ends[0]].fpga;
            let mut pipes = Vec::new();
            for (number, &Lane { depth, rate, .. }) in bundle.lanes.iter().enumerate() {
                let name =
                    if number == 0 { bundle.name.clone() } else { format!("{}_lane{number}", bundle.name) };
                pipes.push(self.add_plain_pipe(
                    &name,
                    bundle.word_bits(number),
                    from,
                    &bundle.route,
                    depth,
                    rate,
                ));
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
        let is_here = |feed: &&Feed| feed.branches.iter().any(|branch| exact.islands[branch.0].fpga == fpga);
        total += exact.queues.iter().filter(is_here).map(|queue| CELL_COST + logic(0, queue.width)).sum();
        for (copy, wires) in exact.copies.iter().zip(self.design.wires.iter().cycle()) {
            total += copy_cost(&wires.ports.rams[copy.source]) * u64::from(is_here(&copy));
            total += (CELL_COST + logic(3 * copy.width, 2 * copy.width)) * u64::from(fpga == FpgaId::HOST);
        }
        let held: usize = self.design.netlist.blocks[Netlist::PORTS].pins.iter().map(|pin| pin.width).sum();
        total + (CELL_COST * 4 + logic(held, held)) * u64::from(fpga == FpgaId::HOST)
    }
}
