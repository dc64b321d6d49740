//! Which pipes of the network each channel takes, for a model of its timing.

use std::collections::HashMap;

use kerf_netlist::ChannelId;
use serde::{Deserialize, Serialize};

use crate::crossing::Timing;
use crate::crossing::fence::Fence;
use crate::fpga::{slices, stripe_order};
use crate::system::System;
use crate::{LogicalPipe, PipeId};

/// One channel that goes through pipes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PipeSet {
    pub channel: ChannelId,
    /// The pipe of each word in a round. Starts that rise together have the same one.
    pub pipes: Vec<PipeId>,
    /// The slices in which each word goes through those.
    pub slices: u32,
    /// For a done, each stream that it must not overtake: its channel, and the pipes to its fence and from there.
    pub fences: Vec<(ChannelId, [PipeId; 2])>,
    /// What stands before the pipes.
    pub timing: Timing,
    /// For a channel that is confirmed.
    pub back: Option<WayBack>,
}

/// How a receiver's real ready gets back to the sender.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WayBack {
    pub pipe: PipeId,
    /// Whether it may leave before its word has come.
    pub is_level: bool,
    /// As [`PipeSet::fences`].
    pub fences: Vec<(ChannelId, [PipeId; 2])>,
}

impl System<'_> {
    /// Each channel that is cut or buffered, status aside.
    pub fn pipe_sets(&self) -> Vec<PipeSet> {
        let named: HashMap<_, _> = self.network.pipes.iter().map(|pipe| &pipe.name).zip(0..).collect();
        let channels: HashMap<_, _> = self.bridges.iter().map(|bridge| (bridge.pipe, bridge.id)).collect();
        let whole = |pipe: LogicalPipe| {
            let sliced = self.sliced.iter().find(|sliced| sliced.pipe == pipe);
            PipeId(named[&sliced.map_or(&self.pipes[pipe], |sliced| &sliced.narrow).name])
        };
        let fences = |fences: &[Fence]| {
            fences
                .iter()
                .map(|fence| (channels[&fence.stream], [fence.mark, fence.pass].map(whole)))
                .collect()
        };
        let pipe_sets = self.bridges.iter().map(|bridge| PipeSet {
            channel: bridge.id,
            pipes: match self.striped.iter().find(|striped| striped.pipe == bridge.pipe) {
                Some(striped) => stripe_order(&striped.turns)
                    .into_iter()
                    .map(|turn| PipeId(striped.stripes.start + turn))
                    .collect(),
                None => vec![whole(bridge.pipe)],
            },
            slices: slices::count(&self.pipes[bridge.pipe]),
            fences: fences(&bridge.fences),
            back: bridge.back.as_ref().map(|back| WayBack {
                pipe: whole(back.pipe),
                is_level: bridge.channel.has_level_ready(),
                fences: fences(&back.fences),
            }),
            timing: bridge.kind.timing(),
        });
        pipe_sets.collect()
    }
}
