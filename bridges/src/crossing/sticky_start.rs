//! A start that stays high. It crosses once, and starts that rise together share a pipe.

use kerf_constraints::Resources;
use kerf_netlist::{Channel, Design};

use super::{CrossingKind, Order, PipeShape, Timing};
use crate::network::Pipe;
use crate::{Bridge, FpgaId, Wiring};

/// More cycles than word of a reset takes to reach any FPGA from the host.
const RESET_LAG: u32 = 100_000;

#[derive(Debug)]
pub(super) struct Sticky;

impl CrossingKind for Sticky {
    fn pipe(&self, channel: &Channel) -> PipeShape {
        PipeShape { shared_level: channel.end.sticky, ..PipeShape::control(0) }
    }

    fn order(&self) -> Order {
        Order::Free
    }

    fn source_cost(&self, _: &Design, _: &Channel) -> Resources {
        Resources::default()
    }

    fn further_cost(&self, _: &Bridge, _: &Pipe, _: bool) -> Resources {
        Resources::default()
    }

    fn send(&self, wiring: &mut Wiring, bridge: &Bridge) {
        if bridge.shares_pipe {
            return;
        }
        let (entry, level) = (wiring.entry(bridge.pipe), wiring.net(bridge.channel.end.valid));
        let mut cell = wiring.clocked("kerf_sticky_source", bridge.pipe, "sticky").port("level", level);
        if wiring.signals.fpga != FpgaId::HOST {
            cell = cell.parameter("PATIENCE", RESET_LAG);
        }
        wiring.body.add(cell.handshake("", &entry));
        wiring.body.assign(entry.data, "1'b0");
    }

    fn receive(&self, wiring: &mut Wiring, bridge: &Bridge) {
        let level = format!("{}_level", wiring.signals.system.pipes[bridge.pipe].exit());
        if !bridge.shares_pipe {
            let cell = wiring
                .clocked("kerf_sticky_sink", bridge.pipe, "sticky")
                .handshake("", &wiring.exit(bridge.pipe));
            wiring.body.wire(1, &level);
            wiring.body.add(cell.port("level", &level));
        }
        wiring.rewire(bridge.channel.end.valid, &level.into());
    }

    fn timing(&self) -> Timing {
        Timing::Direct
    }
}
