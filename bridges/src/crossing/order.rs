//! The pipes that keep block control in order: fences behind written words, and the way back for a real ready.

use std::collections::HashMap;

use kerf_netlist::{BlockId, Channel, ChannelId, PerChannel};

use super::Order;
use super::confirm::Return;
use super::fence::{Fence, MARK_BITS};
use crate::FpgaId;
use crate::plan::{Crossing, Stripe};
use crate::system::{Bridge, System};

/// The depth of a start or done that is not cut but has to wait, and of the pipes that bring a ready back.
const CONTROL_DEPTH: u32 = 4;

/// For each block, some bridges, as indices into [`System::bridges`].
type ByBlock = HashMap<BlockId, Vec<usize>>;

impl System<'_> {
    /// Adds the fences and returns, and a bridge within its FPGA for each start or done that must wait for one.
    pub(crate) fn keep_order(&mut self) {
        let channels = &self.design.dataflow.channels;
        let (mut bridged, mut written) = (PerChannel::from(vec![None; channels.len()]), ByBlock::new());
        for (index, bridge) in self.bridges.iter().enumerate() {
            let channel = bridge.channel;
            bridged[bridge.id] = Some(index);
            // A stream that is confirmed has taken no word that its receiver was not ready for.
            if bridge.kind.order() == Order::Writes && channel.end.confirmation.is_none() {
                written.entry(channel.from).or_default().push(index);
            }
        }
        let streams = |block| written.get(&block).map_or(&[][..], Vec::as_slice);

        let mut readies = ByBlock::new();
        for (id, channel) in channels.iter_enumerated() {
            let Some(confirmation) = &channel.end.confirmation else { continue };
            let awaited = if confirmation.is_fenced { streams(channel.to) } else { &[] };
            if bridged[id].is_some() || !awaited.is_empty() {
                let bridge = bridged[id].unwrap_or_else(|| self.add_local(id));
                for &block in &confirmation.dones {
                    readies.entry(block).or_default().push(bridge);
                }
                for &done in &confirmation.uncut_dones {
                    let Bridge { pipe, ends: [caller, _], .. } = self.bridges[bridge];
                    if self.plan.fpga_of(self.design, done[0].block) == Some(caller) {
                        self.held_dones.entry((caller, done)).or_default().push(pipe);
                    }
                }
                if !self.follows_writes(channel) {
                    self.add_return(bridge, awaited);
                }
            }
        }

        for (id, done) in channels.iter_enumerated() {
            if !self.follows_writes(done) {
                continue;
            }
            let ends = self.plan.ends(self.design, id);
            let starts = readies.get(&done.from).into_iter().flatten().map(|&start| &self.bridges[start]);
            let starts: Vec<_> =
                starts.filter(|start| start.ends[0] == ends[1]).map(|start| start.pipe).collect();
            if bridged[id].is_none() && streams(done.from).is_empty() && starts.is_empty() {
                continue;
            }
            let bridge = bridged[id].unwrap_or_else(|| self.add_local(id));
            let depth = self.pipes[self.bridges[bridge].pipe].depth;
            self.bridges[bridge].fences = self.add_fences(streams(done.from), ends, depth);
            self.bridges[bridge].starts = starts;
            if done.end.confirmation.is_some() {
                self.add_return(bridge, &[]);
            }
        }
    }

    fn follows_writes(&self, channel: &Channel) -> bool {
        self.kind_of(channel).is_some_and(|kind| kind.order() == Order::AfterWrites)
    }

    fn add_local(&mut self, channel: ChannelId) -> usize {
        let stripes = vec![Stripe { route: Vec::new(), depth: CONTROL_DEPTH, turns: 1 }];
        self.add_bridge(&Crossing { channel, stripes, rate: 0.0 })
    }

    fn add_return(&mut self, bridge: usize, streams: &[usize]) {
        let [to, from] = self.bridges[bridge].ends;
        let name = format!("{}_confirm", self.pipes[self.bridges[bridge].pipe].name);
        let pipe = self.add_direct(&name, 0, [from, to], CONTROL_DEPTH);
        let fences = self.add_fences(streams, [from, to], CONTROL_DEPTH);
        self.bridges[bridge].back = Some(Return { pipe, fences });
    }

    /// A fence on each of the bridges `streams`, for a token that goes from one FPGA to another.
    fn add_fences(&mut self, streams: &[usize], [from, to]: [FpgaId; 2], depth: u32) -> Vec<Fence> {
        let mut fences = Vec::new();
        for &bridge in streams {
            let (stream, fpga) = (self.bridges[bridge].pipe, self.bridges[bridge].ends[1]);
            let (name, route) = (self.pipes[stream].name.clone(), self.pipes[stream].route.clone());
            let mark = self.add_control(&format!("{name}_mark"), MARK_BITS, from, route, depth);
            let pass = self.add_direct(&format!("{name}_pass"), 0, [fpga, to], depth);
            fences.push(Fence { stream, mark, pass, fpga });
        }
        fences
    }
}
