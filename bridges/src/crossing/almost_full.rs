//! A stream with an almost-full flag: a skid FIFO before the pipe, and a prompt sender after it.

use kerf_constraints::Resources;
use kerf_netlist::{Channel, ClockId, Design};
use kerf_verilog::{Expr, Stream};

use super::{CrossingKind, Order, PipeShape, Timing};
use crate::network::{Pipe, clocked, fifo_cost};
use crate::{Bridge, Wiring};

/// A `kerf_skid_fifo` with this `SKID`.
#[derive(Debug)]
pub(super) struct SkidFifo(pub u32);

impl SkidFifo {
    fn depth(&self) -> u32 {
        (2 * self.0 + 4).next_power_of_two()
    }

    pub fn cost(&self, channel: &Channel) -> Resources {
        fifo_cost(channel.payload.len() as u32, self.depth())
    }

    pub fn timing(&self) -> Timing {
        Timing::SkidFifo(self.depth() - self.0 - 1)
    }

    /// Puts it before the pipe of `bridge`. Returns the wires that it takes words from.
    pub fn add(&self, wiring: &mut Wiring, bridge: &Bridge) -> Stream {
        let (pipe, width) = (bridge.pipe, bridge.channel.payload.len());
        // The port's ready is the inverse of its flag.
        let (port, entry) = (wiring.stream(pipe, "skid", width), wiring.entry(pipe));
        let flag = wiring.wire(pipe, "flag");
        let clock = bridge.channel.end.clocks[0];
        let cell = wiring
            .reset_with_blocks("kerf_skid_fifo", pipe, "skid", clock)
            .parameter("WIDTH", width)
            .parameter("SKID", self.0)
            .port("in_valid", &port.valid)
            .port("in_data", &port.data)
            .port("in_bp", &flag);
        wiring.body.add(cell.stream("out", &entry));
        let own_clock = (clock != ClockId::MAIN).then(|| wiring.clock_wire(clock));
        let is_open = !Expr::from(format!("{}_clear", own_clock.as_deref().unwrap_or("kerf")));
        wiring.body.assign(&port.ready, (!&flag).and(&is_open));
        let mut overflow = Expr::all([flag, !entry.valid, is_open]);
        // Logic on another clock may glitch as the main one samples it.
        if own_clock.is_some() {
            let cell = clocked(wiring.cell("kerf_alarm", pipe, "overflow"), own_clock.as_deref());
            let cause = std::mem::replace(&mut overflow, wiring.wire(pipe, "overflow"));
            wiring.body.add(cell.port("cause", cause).port("alarm", &overflow));
        }
        wiring.overflows.push(overflow);
        wiring.pending.insert(pipe, port.valid.clone());
        port
    }
}

#[derive(Debug)]
pub(super) struct AlmostFull(SkidFifo);

impl AlmostFull {
    /// For a port with `skid`. The FIFO takes twice as much, because a block that only passes the flag back adds its
    /// own latency to the words that its sender lets through.
    pub fn new(skid: u32) -> Self {
        Self(SkidFifo(2 * skid))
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
        self.0.cost(channel)
    }

    fn further_cost(&self, _: &Bridge, pipe: &Pipe, receives: bool) -> Resources {
        let sender = Resources { lut: 4, ff: 1 + u64::from(pipe.width.max(1)), ..Resources::default() };
        sender * u64::from(receives)
    }

    fn send(&self, wiring: &mut Wiring, bridge: &Bridge) {
        let port = self.0.add(wiring, bridge);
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
        self.0.timing()
    }
}
