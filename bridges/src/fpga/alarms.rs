//! Watches for what the design's surroundings must not do to a split, and raises `kerf_fault` if they do.
//!
//! An alarm stops nothing, because some are raised when words only may have been lost.

use kerf_netlist::{ClockId, Overrun, PortStream, Slot};
use kerf_verilog::{Expr, Instance, Net};

use super::Wiring;
use crate::FpgaId;
use crate::network::clocked;
use crate::system::PortGuard;

impl Wiring<'_> {
    /// Adds this FPGA's alarms, and returns their wires.
    pub(super) fn alarms(&mut self) -> Vec<Expr> {
        let (system, fpga, mut alarms) = (self.signals.system, self.signals.fpga, Vec::new());
        if system.pipes.is_empty() {
            return alarms;
        }
        for (input, overruns) in system.design.dataflow.overruns(self.signals.netlist) {
            if system.port_fpga(input.valid.pin) == fpga {
                alarms.extend(self.overrun_alarm(input, &overruns));
            }
        }
        for bridge in system.bridges.iter().filter(|bridge| !bridge.shares_pipe && bridge.ends[0] == fpga) {
            let channel = bridge.channel;
            if channel.end.sticky.is_some_and(|sticky| sticky.is_assumed) {
                self.body.comment(format!("The start {} must stay high.", channel.name));
                let (level, alarm) = (self.net(channel.end.valid), self.wire(bridge.pipe, "fall"));
                let cell = self.reset_with_blocks("kerf_fall_alarm", bridge.pipe, "fall", ClockId::MAIN);
                self.body.add(cell.port("level", level).port("alarm", &alarm));
                alarms.push(alarm);
            }
        }
        for guard in &system.port_guards {
            if guard.fpga == fpga {
                alarms.push(self.port_guard(guard, Expr::any(&alarms)));
            } else if fpga == FpgaId::HOST {
                alarms.push(self.port_echo(guard));
            }
        }
        alarms
    }

    /// The alarm for an `input` without a ready, unless no link can stall any of its `overruns`.
    fn overrun_alarm(&mut self, input: &PortStream, overruns: &[Overrun]) -> Option<Expr> {
        let (system, here) = (self.signals.system, Some(self.signals.fpga));
        let is_users = |overrun: &Overrun| {
            overrun.port.is_some_and(|port| system.plan.fpga_of(system.design, port) == here)
        };
        let is_here = |overrun: &Overrun| system.plan.fpga_of(system.design, overrun.valid.block) == here;
        let watched =
            Vec::from_iter(overruns.iter().filter(|overrun| is_here(overrun) && !is_users(overrun)));
        if watched.is_empty() {
            return None;
        }
        self.body.comment(format!("The input {} has no ready, so a stall loses its words.", input.name));
        let mut stalls = Vec::new();
        for overrun in watched {
            let (mut offered, ready) = (self.instance_pin(overrun.valid), self.instance_pin(overrun.ready));
            if overrun.drops_unseen {
                offered = offered.or(self.port(input.valid));
            }
            stalls.push(offered.and(!ready));
        }
        let alarm = self.body.wire(1, format!("kerf_port{}_{}_overrun", input.valid.pin, input.valid.index));
        let cell = Instance::cell("kerf_alarm", format!("{alarm}_cell"));
        let cell = match system.domains().input_clock(input.valid.pin) {
            ClockId::MAIN => cell.port("clk", "kerf_clk").port("clear", self.blocks_reset()),
            clock => clocked(cell, Some(&system.clock_wire(clock))),
        };
        self.body.add(cell.port("cause", Expr::any(stalls)).port("alarm", &alarm));
        Some(alarm)
    }

    /// The alarm of the ports on this FPGA. It tells the host of the `others` too.
    fn port_guard(&mut self, guard: &PortGuard, others: Expr) -> Expr {
        let system = self.signals.system;
        let (mut moves, mut forced) = (Vec::new(), Vec::new());
        for stream in &system.design.dataflow.interface.streams {
            if system.port_fpga(stream.valid.pin) != guard.fpga {
                continue;
            }
            let valid = self.port(stream.valid);
            if let Some(ready) = stream.ready.filter(|_| stream.skid.is_none()) {
                moves.push(valid.and(self.port(ready)));
                continue;
            }
            forced.extend(stream.is_input.then(|| valid.clone()));
            moves.push(valid);
        }
        self.body.comment("The ports here hear of a reset late.");
        let alarm = self.wire(guard.probe, "guard");
        let cell = self
            .clocked("kerf_port_guard", guard.probe, "guard")
            .bundle("kerf", &["power_reset", "hold"])
            .port("moved", Expr::any(moves))
            .port("forced", Expr::any(forced))
            .port("other_alarms", others)
            .port("alarm", &alarm);
        self.body
            .add(cell.stream("probe", &self.entry(guard.probe)).handshake("echo", &self.exit(guard.echo)));
        alarm
    }

    /// The host's side of a `guard`: it sends each probe back, and keeps the alarm that one brings.
    fn port_echo(&mut self, guard: &PortGuard) -> Expr {
        let name = &self.signals.system.plan.fpgas[guard.fpga];
        self.body.comment(format!("Tells the ports on {name} that no reset has begun."));
        let (probe, echo) = (self.exit(guard.probe), self.entry(guard.echo));
        self.body.assign(echo.valid, &probe.valid);
        self.body.assign(echo.data, "1'b0");
        self.body.assign(probe.ready, echo.ready);
        let alarm = self.wire(guard.probe, "told");
        let cell = self.clocked("kerf_alarm", guard.probe, "told").port("cause", probe.valid.and(probe.data));
        self.body.add(cell.port("alarm", &alarm));
        alarm
    }

    /// What is high when the handshake wire `slot` of the design's ports is active, as the logic sees it.
    fn port(&mut self, slot: Slot) -> Expr {
        let bit = self.signals.bit(Slot { block: self.signals.netlist.port_blocks[slot.pin], ..slot });
        let net = self.read_later(&[bit]);
        self.at_level(slot, &net)
    }

    /// The same for a pin of an instance. One that the design leaves open gets a wire.
    fn instance_pin(&mut self, slot: Slot) -> Expr {
        let found = &self.signals.netlist.blocks[slot.block].pins[slot.pin];
        if !found.bits.is_empty() {
            return self.pin(slot);
        }
        let net = Net::vector(found.width, format!("kerf_block{}_pin{}_open", slot.block.0, slot.pin));
        let wire = Expr::from(&net);
        if self.signals.taken.insert((slot.block, slot.pin), wire.clone()).is_none() {
            self.body.declare(net);
        }
        self.at_level(slot, &wire.bit(slot.index))
    }
}
