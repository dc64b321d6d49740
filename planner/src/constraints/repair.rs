//! Keeps a block that depends on timing together with the blocks that feed it.

use kerf_netlist::{BlockId, ChannelId, Kind};

use crate::{Planner, Split, cycles};

impl Planner<'_> {
    /// A planner that puts nothing between `block` and those that feed it, with the channels of `split` that it
    /// keeps whole for that. It joins as little as changes `split`. None if nothing would, or placement constraints forbid it.
    pub fn grouped_with_feeders(&self, block: BlockId, split: &Split) -> Option<(Self, Vec<ChannelId>)> {
        let flow = &self.design.dataflow;
        let (groups, inside, bridged) =
            cycles::feeders(self.design, block, &self.claims.channels).into_iter().find_map(|groups| {
                let is_inside =
                    |block: BlockId| flow.groups[block].is_some_and(|group| groups.contains(&group));
                let inside = flow.channels.iter_enumerated().filter(|(_, channel)| {
                    channel.kind != Kind::Status && is_inside(channel.from) && is_inside(channel.to)
                });
                let inside: Vec<_> = inside.map(|(id, _)| id).collect();
                let bridged = split.plan.crossings.iter().map(|crossing| crossing.channel);
                let bridged: Vec<_> = bridged.filter(|id| inside.contains(id)).collect();
                (!bridged.is_empty()).then_some((groups, inside, bridged))
            })?;
        let mut planner = Self { vertices: self.vertices.joined(&groups)?, ..self.clone() };
        planner.frozen.extend(inside);
        Some((planner, bridged))
    }
}
