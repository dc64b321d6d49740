//! Either way of a link with credits. Nothing can hold its words up, so a FIFO before the pipe has room for all that the
//! credits allow.

use kerf_constraints::Resources;
use kerf_netlist::{Channel, Credit, Design};
use kerf_verilog::Expr;

use super::almost_full::SkidFifo;
use super::{CrossingKind, Order, PipeShape, Timing};
use crate::network::Pipe;
use crate::{Bridge, Wiring};

#[derive(Debug)]
pub(super) struct Credited {
    fifo: SkidFifo,
    is_return: bool,
}

impl Credited {
    /// The FIFO holds twice the credits, because a receiver may answer a word on two wires, in different cycles.
    pub fn new(credit: Credit) -> Self {
        Self { fifo: SkidFifo(credit.most()), is_return: credit.is_return }
    }

    /// The wires that each pulse by themselves, if there are several.
    fn pulses(&self, bridge: &Bridge) -> Option<usize> {
        bridge.channel.has_pulses().then_some(bridge.channel.payload.len())
    }
}

impl CrossingKind for Credited {
    fn pipe(&self, channel: &Channel) -> PipeShape {
        PipeShape { is_urgent: self.is_return, ..PipeShape::data(channel.payload.len()) }
    }

    fn order(&self) -> Order {
        Order::Free
    }

    fn source_cost(&self, _: &Design, channel: &Channel) -> Resources {
        self.fifo.cost(channel)
    }

    fn further_cost(&self, bridge: &Bridge, _: &Pipe, _: bool) -> Resources {
        Resources { lut: self.pulses(bridge).unwrap_or(0) as u64, ..Resources::default() }
    }

    fn send(&self, wiring: &mut Wiring, bridge: &Bridge) {
        let port = self.fifo.add(wiring, bridge);
        let payload = wiring.read_later(&bridge.channel.payload);
        if let Some(width) = self.pulses(bridge) {
            let cell = wiring.cell("kerf_pulse_source", bridge.pipe, "pulses").parameter("WIDTH", width);
            wiring.body.add(cell.port("pulses", payload).port("valid", &port.valid).port("data", &port.data));
        } else {
            let valid = wiring.net(bridge.channel.end.valid);
            wiring.body.assign(&port.valid, valid);
            wiring.body.assign(&port.data, payload);
        }
    }

    fn receive(&self, wiring: &mut Wiring, bridge: &Bridge) {
        let (channel, exit) = (bridge.channel, wiring.exit(bridge.pipe));
        if let Some(width) = self.pulses(bridge) {
            let pulses = wiring.vector(bridge.pipe, "returned", width);
            let cell = wiring.cell("kerf_pulse_sink", bridge.pipe, "return").parameter("WIDTH", width);
            wiring.body.add(cell.stream("in", &exit).port("pulses", &pulses));
            wiring.rewire_payload(channel, &pulses);
        } else {
            wiring.body.assign(&exit.ready, Expr::constant(1, 1));
            wiring.rewire(channel.end.valid, &exit.valid);
            wiring.rewire_payload(channel, &exit.data);
        }
    }

    fn timing(&self) -> Timing {
        self.fifo.timing()
    }
}
