//! A stream with an almost-full flag: a skid FIFO before the pipe, and a prompt sender after it.

use kerf_constraints::Resources;
use kerf_netlist::{Channel, Design};
use kerf_verilog::Expr;

use super::{CrossingKind, Order, PipeShape, Timing};
use crate::network::{Pipe, fifo_cost};
use crate::{Bridge, Wiring};

#[derive(Debug)]
pub(super) struct AlmostFull {
    /// The `SKID` of its `kerf_skid_fifo`.
    skid: u32,
}

impl AlmostFull {
    /// For a port with `skid`. The FIFO takes twice as much, because a block that only passes the flag back adds its
    /// own latency to the words that its sender lets through.
    pub fn new(skid: u32) -> Self {
        Self { skid: 2 * skid }
    }

    fn depth(&self) -> u32 {
        (2 * self.skid + 4).next_power_of_two()
    }
}

impl CrossingKind for AlmostFull {
    fn pipe(&self, channel: &Channel) -> PipeShape {
        PipeShape::data(channel.payload.len())
    }

    fn order(&self) -> Order {
        Order::Writes
    }

    fn source_cost(&self, _: &Design, channel: &Channel) -> Resources {
        fifo_cost(channel.payload.len() as u32, self.depth())
    }

    fn further_cost(&self, _: &Bridge, pipe: &Pipe, receives: bool) -> Resources {
        let sender = Resources { lut: 4, ff: 1 + u64::from(pipe.width.max(1)), ..Resources::default() };
        sender * u64::from(receives)
    }

    fn send(&self, wiring: &mut Wiring, bridge: &Bridge) {
        let (pipe, width) = (bridge.pipe, bridge.channel.payload.len());
        // The port's ready is the inverse of its flag.
        let (port, entry) = (wiring.stream(pipe, "skid", width), wiring.entry(pipe));
        let flag = wiring.wire(pipe, "flag");
        let cell = wiring
            .reset_with_blocks("kerf_skid_fifo", pipe, "skid")
            .parameter("WIDTH", width)
            .parameter("SKID", self.skid)
            .port("in_valid", &port.valid)
            .port("in_data", &port.data)
            .port("in_bp", &flag);
        wiring.body.add(cell.stream("out", &entry));
        let is_open = !Expr::from("kerf_clear");
        wiring.body.assign(&port.ready, (!&flag).and(&is_open));
        wiring.overflows.push(Expr::all([flag, !entry.valid, is_open]));
        wiring.pending.insert(pipe, port.valid.clone());
        wiring.send_words(bridge, &port);
    }

    fn receive(&self, wiring: &mut Wiring, bridge: &Bridge) {
        let (pipe, width) = (bridge.pipe, bridge.channel.payload.len());
        let port = wiring.stream(pipe, "output", width);
        let cell = wiring
            .clocked("kerf_almost_full_sender", pipe, "output")
            .parameter("WIDTH", width)
            .stream("in", &wiring.exit(pipe))
            .port("out_valid", &port.valid)
            .port("out_data", &port.data)
            .port("out_bp", !&port.ready);
        wiring.body.add(cell);
        wiring.receive_words(bridge, &port);
    }

    fn timing(&self) -> Timing {
        Timing::SkidFifo(self.depth() - self.skid - 1)
    }
}
