//! A valid-ready handshake: the real block at one end of the pipe, and a proxy for it at the other.

use kerf_constraints::Resources;
use kerf_netlist::{Channel, Design};
use kerf_verilog::Stream;

use super::{CrossingKind, Order, PipeShape, Timing};
use crate::network::Pipe;
use crate::{Bridge, Wiring};

#[derive(Debug)]
pub(super) enum Handshake {
    Stream,
    /// A start with its ready, and the block's scalars. Its words go ahead of bulk data.
    Start,
}

impl CrossingKind for Handshake {
    fn pipe(&self, channel: &Channel) -> PipeShape {
        match self {
            Self::Stream => PipeShape::data(channel.payload.len()),
            Self::Start => PipeShape::control(channel.payload.len()),
        }
    }

    fn order(&self) -> Order {
        match self {
            Self::Stream => Order::Writes,
            Self::Start => Order::Free,
        }
    }

    fn source_cost(&self, _: &Design, _: &Channel) -> Resources {
        Resources::default()
    }

    fn further_cost(&self, _: &Bridge, _: &Pipe, _: bool) -> Resources {
        Resources::default()
    }

    fn send(&self, wiring: &mut Wiring, bridge: &Bridge) {
        wiring.send_words(bridge, &wiring.entry(bridge.pipe));
    }

    fn receive(&self, wiring: &mut Wiring, bridge: &Bridge) {
        wiring.receive_words(bridge, &wiring.exit(bridge.pipe));
    }

    fn timing(&self) -> Timing {
        Timing::Direct
    }
}

impl Wiring<'_> {
    /// Has the sender of `bridge` give its words to `entry`.
    pub fn send_words(&mut self, bridge: &Bridge, entry: &Stream) {
        let (channel, end) = (bridge.channel, &bridge.channel.end);
        let Some(ready) = end.ready else { return };
        if end.is_source {
            self.rewire(end.valid, &entry.valid);
            let room =
                if end.is_guarded[1] { entry.ready.op("&", &entry.valid) } else { entry.ready.clone() };
            self.rewire(ready, &room);
            self.rewire_payload(channel, &entry.data);
            if channel.payload.is_empty() {
                self.body.assign(&entry.data, "1'b0");
            }
            return;
        }
        let (offered, payload) = (self.net(end.valid), self.read_later(&channel.payload));
        self.body.assign(&entry.data, payload);
        let [taken, sent] = match &bridge.back {
            Some(back) => self.await_confirmation(bridge, back, [&offered, &entry.ready]),
            None => [entry.ready.clone(), offered.clone()],
        };
        self.body.assign(&entry.valid, sent);
        // A confirmation that is no level comes only after its word.
        let is_gated = end.is_strobe && (bridge.back.is_none() || channel.has_level_ready());
        self.proxy(ready, &if is_gated { taken.op("&", offered) } else { taken });
    }

    /// Has the receiver of `bridge` take its words from `exit`.
    pub fn receive_words(&mut self, bridge: &Bridge, exit: &Stream) {
        let (channel, end) = (bridge.channel, &bridge.channel.end);
        let Some(ready) = end.ready else { return };
        if end.is_source {
            let taken = self.net(ready);
            self.body.assign(&exit.ready, taken);
            self.proxy(
                end.valid,
                &if end.is_strobe { exit.valid.op("&", &exit.ready) } else { exit.valid.clone() },
            );
            self.supply_payload(channel, &exit.data);
            return;
        }
        for &slot in &end.peeks {
            self.rewire(slot, &exit.valid);
        }
        let offer = if end.is_guarded[0] { exit.valid.op("&", &exit.ready) } else { exit.valid.clone() };
        self.rewire(end.valid, &offer);
        self.rewire(ready, &exit.ready);
        self.rewire_payload(channel, &exit.data);
        if let Some(back) = &bridge.back {
            self.confirm(channel, back, [&exit.valid, &exit.ready]);
        }
    }
}
