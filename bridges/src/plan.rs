//! Where each block goes, and how each channel gets across.

use std::sync::Arc;

use kerf_netlist::{BlockId, ChannelId, Design};

use crate::exact::Exact;
use crate::network::Link;
use crate::{FpgaId, LinkId};

/// A split of one design.
#[derive(Clone, Debug)]
pub struct Plan {
    pub clock_mhz: f64,
    /// The FPGAs in use, those that only forward among them. The first is the host.
    pub fpgas: Vec<String>,
    /// The links in use. They connect all those FPGAs.
    pub links: Vec<Link>,
    /// The FPGA of each group of blocks.
    pub placement: Vec<FpgaId>,
    /// One for each channel that is cut, status aside, and for each that gets a buffer without being cut.
    pub crossings: Vec<Crossing>,
    /// The islands and their wires, if the design runs on gated clocks. It then has no crossings.
    pub exact: Option<Exact>,
    /// The blocks that run on gated clocks, each by itself, while the rest of the design runs freely.
    pub gated: Vec<GatedBlock>,
}

/// One block whose inside is cut exactly. Its ports are on the FPGA that the plan gives it.
#[derive(Clone, Debug)]
pub struct GatedBlock {
    pub block: BlockId,
    /// Its inside, and the exact split of that.
    pub design: Arc<Design>,
    pub plan: Plan,
    /// The outer plan's number for each of that one's FPGAs and links.
    pub fpgas: Vec<FpgaId>,
    pub links: Vec<LinkId>,
}

/// The way of one channel. Until there is a plan, its links `L` are the board's numbers.
#[derive(Clone, Debug)]
pub struct Crossing<L = LinkId> {
    pub channel: ChannelId,
    /// One, or up to 16 for a stream or a ping-pong buffer whose words take turns on several routes.
    pub stripes: Vec<Stripe<L>>,
    /// The words a cycle that it is expected to carry. A crowded link is shared in proportion.
    pub rate: f64,
}

/// One route of a channel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stripe<L = LinkId> {
    /// Its links, in order. None for a buffer within one FPGA.
    pub route: Vec<L>,
    /// Words of buffer at each hop: a power of two, 2 or more.
    pub depth: u32,
    /// The words that it takes in each round of all the stripes: 1 or more.
    pub turns: u32,
}

impl<L> Stripe<L> {
    /// Its share of the words of a channel that has the stripes `all`.
    pub fn share(&self, all: &[Self]) -> f64 {
        f64::from(self.turns) / f64::from(all.iter().map(|stripe| stripe.turns).sum::<u32>())
    }
}

impl Plan {
    /// The FPGA of `block`, unless it is glue that is dead or made again where it is needed.
    pub fn fpga_of(&self, design: &Design, block: BlockId) -> Option<FpgaId> {
        design.dataflow.groups[block].map(|group| self.placement[group])
    }

    /// The FPGAs of the sender and the receiver of `channel`.
    pub fn ends(&self, design: &Design, channel: ChannelId) -> [FpgaId; 2] {
        let channel = &design.dataflow.channels[channel];
        [channel.from, channel.to].map(|block| self.fpga_of(design, block).unwrap_or(FpgaId::HOST))
    }

    /// The FPGAs along `route`, starting with `from`.
    pub fn stops(&self, from: FpgaId, route: &[LinkId]) -> Vec<FpgaId> {
        let mut stops = vec![from];
        for &link in route {
            let [a, b] = FpgaId::ends(&self.links[link]);
            stops.push(if stops.last() == Some(&a) { b } else { a });
        }
        stops
    }

    /// A route with the fewest links between two FPGAs.
    pub fn shortest_route(&self, from: FpgaId, to: FpgaId) -> Vec<LinkId> {
        let links: Vec<_> = self.links.iter().map(|link| link.between).collect();
        shortest_route(&links, from.0, to.0).into_iter().flatten().map(LinkId).collect()
    }
}

/// The fewest of `links` that lead from one FPGA to another, if any do.
pub fn shortest_route(links: &[[usize; 2]], from: usize, to: usize) -> Option<Vec<usize>> {
    let mut reached = vec![(from, Vec::new())];
    let mut next = 0;
    loop {
        let (here, route) = reached.get(next)?.clone();
        if here == to {
            return Some(route);
        }
        for (link, ends) in links.iter().enumerate().filter(|(_, ends)| ends.contains(&here)) {
            let there = ends[0] + ends[1] - here;
            if reached.iter().all(|(seen, _)| *seen != there) {
                reached.push((there, [&route[..], &[link]].concat()));
            }
        }
        next += 1;
    }
}
