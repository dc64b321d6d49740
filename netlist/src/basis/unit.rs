//! Units: the blocks that are judged as one, because more than a handshake joins them.

use kerf_verilog::Direction;
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::dataflow::bundle::Bundle;
use crate::dataflow::{Channel, Dataflow, Kind, Role};
use crate::handles::{BlockId, ChannelId, PerBlock};
use crate::netlist::Netlist;

/// How the valid of each channel of AXI4 and AXI4-Lite ends.
const AXI_VALIDS: [&str; 5] = ["awvalid", "wvalid", "bvalid", "arvalid", "rvalid"];

pub(crate) struct Units {
    /// For each block. None for the design's surroundings, and for glue that is dead or made again.
    pub of: PerBlock<Option<usize>>,
    pub members: Vec<Vec<BlockId>>,
    /// The blocks that only give a host its registers. It polls them, so they are a part of the surroundings.
    pub register_files: Vec<BlockId>,
    /// Whether it is the ports, the processor system, a register file, or a part of a cluster's fabric.
    pub is_surroundings: PerBlock<bool>,
    is_fabric: PerBlock<bool>,
}

/// The place in [`AXI_VALIDS`] of the channel that `bundle` is, if it is one.
pub(super) fn axi_channel(netlist: &Netlist, bundle: &Bundle) -> Option<usize> {
    let name = netlist.blocks[bundle.block()].pins[bundle.valid.pin].name.to_ascii_lowercase();
    AXI_VALIDS.iter().position(|valid| name.rsplit('_').next() == Some(valid))
}

/// Whether `bundle` takes addresses to write to, straight from the design's ports or its processor system.
pub(super) fn takes_writes(netlist: &Netlist, flow: &Dataflow, bundle: &Bundle) -> bool {
    let driver = netlist.bit(bundle.valid).and_then(|bit| flow.driver(bit));
    !bundle.is_source
        && axi_channel(netlist, bundle) == Some(0)
        && driver.is_some_and(|block| flow.is_environment(block))
}

impl Units {
    /// The ends of each of `joined` count as one unit.
    pub fn new(netlist: &Netlist, flow: &Dataflow, joined: impl Iterator<Item = ChannelId>) -> Self {
        let environment = [Netlist::PORTS].into_iter().chain(flow.system.iter().copied());
        let taken = environment.flat_map(|block| &netlist.blocks[block].pins);
        let taken = taken.filter(|pin| pin.direction == Direction::Input);
        let outputs: FxHashSet<_> = taken.flat_map(|pin| &pin.bits).collect();
        // An interrupt may go to the ports, but no data.
        let gives_data = |block: BlockId| {
            let bus = flow.bundles[block].iter().filter(|bundle| bundle.ready.is_some());
            let bus: FxHashSet<_> = bus.flat_map(Bundle::payload_slots).map(|slot| slot.pin).collect();
            netlist.blocks[block].pins.iter().enumerate().any(|(index, pin)| {
                let is_plain = pin.direction == Direction::Output && pin.width > 1 && !bus.contains(&index);
                is_plain && pin.bits.iter().any(|bit| outputs.contains(bit))
            })
        };
        let is_register_file = |&block: &BlockId| {
            let mut streams = flow.bundles[block].iter().filter(|bundle| bundle.kind() == Kind::Stream);
            let is_own = |bundle: &Bundle| bundle.ready.is_none() || axi_channel(netlist, bundle).is_some();
            let addresses = streams.clone().filter(|bundle| axi_channel(netlist, bundle) == Some(0)).count();
            addresses == 1
                && streams.clone().all(is_own)
                && streams.any(|bundle| takes_writes(netlist, flow, bundle))
                && flow.roles[block] == Role::Block
                && !flow.is_environment(block)
                && !gives_data(block)
        };
        let register_files: Vec<_> = flow.roles.keys().filter(is_register_file).collect();
        let mut is_fabric = PerBlock::from(vec![false; flow.roles.len()]);
        flow.fabric.iter().for_each(|&block| is_fabric[block] = true);
        let mut is_surroundings: PerBlock<_> =
            flow.roles.keys().map(|block| flow.is_environment(block) || is_fabric[block]).collect();
        register_files.iter().for_each(|&block| is_surroundings[block] = true);

        let mut sets = UnionFind::<usize>::new(flow.roles.len());
        let joined = joined.map(|id| [flow.channels[id].from, flow.channels[id].to]);
        let pairs = flow.uncuttable.iter().map(|blocker| blocker.between).chain(joined);
        for [a, b] in pairs.filter(|pair| pair.iter().all(|&block| !is_surroundings[block])) {
            sets.union(a.0, b.0);
        }
        let (mut numbers, mut members) = (FxHashMap::default(), Vec::<Vec<_>>::new());
        let mut of = PerBlock::from(vec![None; flow.roles.len()]);
        for block in
            flow.roles.keys().filter(|&block| flow.groups[block].is_some() && !is_surroundings[block])
        {
            let unit = *numbers.entry(sets.find(block.0)).or_insert(members.len());
            members.resize_with(members.len().max(unit + 1), Vec::new);
            members[unit].push(block);
            of[block] = Some(unit);
        }
        Self { of, members, register_files, is_surroundings, is_fabric }
    }

    /// Whether `channel` belongs to a cluster's fabric, whose frames may take any time.
    pub fn is_fabric(&self, channel: &Channel) -> bool {
        self.is_fabric[channel.from] || self.is_fabric[channel.to]
    }
}
