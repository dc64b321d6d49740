//! Why a channel may be cut: a basis for each block whose timing the cut changes.
//!
//! Blocks that uncuttable nets join make a `unit`. Each unit has its generator's promise, a proof, the user's word, or nothing. A
//! cut changes the timing of every unit that channels lead to, in either direction, so the channels round a unit that
//! has nothing stay uncut. `order` keeps some more uncut, for the sake of the order between the design's ports, and
//! `lead` those behind a source that could be seen to get ahead.

mod boundary;
mod credit;
mod crossing;
mod doubt;
mod judge;
mod junction;
mod lead;
mod order;
mod plain;
pub(crate) mod proofs;
mod resets;
mod timing;
mod unit;
mod wires;
mod wrapper;

use std::fmt;

use petgraph::unionfind::UnionFind;

use crate::dataflow::{Dataflow, Kind};
use crate::handles::{BlockId, ChannelId, PerBlock, PerChannel};
use judge::{Judge, Standing};
pub(crate) use junction::assess;
use unit::Units;

/// Why a block's words do not depend on when words arrive. The strongest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    /// It sees the same values in the same design cycles as before.
    Exact,
    /// A model checker found that.
    Proved,
    /// Its generator promises that, or it is a FIFO.
    Generator,
    /// The user says so.
    Declared,
}

impl fmt::Display for Basis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["exact", "proved", "generator", "declared"][*self as usize])
    }
}

/// What the user vouches for.
#[derive(Clone, Debug, Default)]
pub struct Claims {
    /// Whether it bears any delay.
    pub blocks: PerBlock<bool>,
    /// Whether all round it bears its delay.
    pub channels: PerChannel<bool>,
    /// The ports that have the valid of an output whose words may come in any order.
    pub unordered: Vec<usize>,
}

/// Channels that must stay as they are.
#[derive(Clone, Debug)]
pub struct Uncut {
    pub channels: Vec<ChannelId>,
    /// The block that they stay for.
    pub block: BlockId,
    /// What that does, as a sentence that starts with its name.
    pub reason: String,
    /// A run that shows it, if one was found.
    pub trace: Option<String>,
    /// The blocks that the user would have to vouch for.
    pub doubted: Vec<BlockId>,
}

/// What a design's cuts may rest on.
#[derive(Clone, Debug, Default)]
pub struct Assessment {
    /// For each block that a cut can reach and that has a basis: that, and what it is in this case.
    pub blocks: PerBlock<Option<(Basis, String)>>,
    /// The weakest basis among the blocks that it reaches.
    pub channels: PerChannel<Basis>,
    /// What may not be cut, though it has a handshake.
    pub uncut: Vec<Uncut>,
}

/// The units that a change of timing in one can reach, with the channels that it goes by.
struct Component {
    units: Vec<usize>,
    channels: Vec<ChannelId>,
    /// Whether it ends at a channel that the user calls safe.
    is_bounded: bool,
}

/// Timing does not pass through the design's surroundings, nor through a channel that is `safe`.
fn components(flow: &Dataflow, units: &Units, safe: &PerChannel<bool>) -> Vec<Component> {
    let mut sets = UnionFind::<usize>::new(units.members.len());
    let carriers = || flow.channels.iter_enumerated().filter(|(_, channel)| channel.kind != Kind::Status);
    for (id, channel) in carriers() {
        if let (Some(from), Some(to), false) = (units.of[channel.from], units.of[channel.to], safe[id]) {
            sets.union(from, to);
        }
    }
    let empty = |_| Component { units: Vec::new(), channels: Vec::new(), is_bounded: false };
    let mut components: Vec<_> = (0..units.members.len()).map(empty).collect();
    for unit in 0..units.members.len() {
        components[sets.find(unit)].units.push(unit);
    }
    for (id, channel) in carriers() {
        let ends = [channel.from, channel.to].map(|block| units.of[block]);
        let mut reached = ends.into_iter().flatten().map(|unit| sets.find(unit));
        if safe[id] {
            reached.for_each(|component| components[component].is_bounded = true);
        } else if !units.is_fabric(channel)
            && let Some(component) = reached.next()
        {
            components[component].channels.push(id);
        }
    }
    let may_be_cut =
        |&id: &ChannelId| flow.groups[flow.channels[id].from] != flow.groups[flow.channels[id].to];
    components.retain(|component| component.channels.iter().any(may_be_cut));
    components
}

impl Judge<'_> {
    /// The units of `components` have their standings.
    fn conclude(mut self, components: &[Component]) -> Assessment {
        let (flow, units) = (self.flow, self.units);
        self.find_paced(components);

        let mut assessment = Assessment {
            blocks: PerBlock::from(vec![None; flow.roles.len()]),
            channels: PerChannel::from(vec![Basis::Declared; flow.channels.len()]),
            uncut: std::mem::take(&mut self.regions),
        };
        for component in components {
            let mut weakest = if component.is_bounded { Basis::Declared } else { Basis::Proved };
            for &unit in &component.units {
                match &self.standings[&unit] {
                    Standing::Sound { basis, account, .. } => {
                        weakest = weakest.max(*basis);
                        for &block in &units.members[unit] {
                            assessment.blocks[block] = Some((*basis, account.clone()));
                        }
                        if *basis != Basis::Declared {
                            assessment.uncut.extend(self.keep_order(unit));
                        }
                    }
                    Standing::Doubted(doubt) => {
                        assessment.uncut.push(self.uncut(unit, doubt, component.channels.clone()));
                    }
                }
            }
            for &channel in &component.channels {
                assessment.channels[channel] = weakest;
            }
        }
        assessment.uncut.extend(self.keep_register_ports());
        // A sample of `ap_idle` holds nothing up, so it rests on what its block does.
        for (id, channel) in
            flow.channels.iter_enumerated().filter(|(_, channel)| channel.kind == Kind::Status)
        {
            assessment.channels[id] =
                assessment.blocks[channel.from].as_ref().map_or(Basis::Proved, |found| found.0);
        }
        assessment
    }
}
