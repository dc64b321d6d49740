//! Wires the design's clocks and its shared resets: the host takes them from the design, and any other FPGA gives them
//! to its blocks.

use std::collections::HashMap;

use kerf_netlist::{Bit, ClockId, Netlist};
use kerf_verilog::{Expr, Instance};

use super::ports::TopPorts;
use super::signals::Signals;
use crate::network::{Clocks, Domain};
use crate::{FpgaId, System};

impl System<'_> {
    /// What the transport of `fpga` must know of the other clocks.
    pub(super) fn clocks(&self, fpga: FpgaId) -> Clocks {
        let followers = self.following_clocks(fpga);
        let domain = |clock: ClockId| {
            let is_follower = followers.contains(&clock);
            let resets = (fpga == FpgaId::HOST && is_follower).then(|| self.reset_wires(fpga, clock));
            let reset = Expr::any(resets.unwrap_or_default());
            Domain { clock: self.clock_wire(clock), reset, is_follower }
        };
        let mut ends = HashMap::new();
        for bridge in self.bridges.iter().filter(|bridge| bridge.channel.end.clocks != [ClockId::MAIN; 2]) {
            let wires = bridge
                .channel
                .end
                .clocks
                .map(|clock| (clock != ClockId::MAIN).then(|| self.clock_wire(clock)));
            let striped = self.striped.iter().filter(|striped| striped.pipe == bridge.pipe);
            let stripes = striped.flat_map(|striped| &self.network.pipes[striped.stripes.clone()]);
            for pipe in stripes.chain([&self.pipes[bridge.pipe]]) {
                ends.insert(pipe.name.clone(), wires.clone());
            }
        }
        Clocks { domains: self.domain_clocks(fpga).into_iter().map(domain).collect(), ends }
    }
}

/// `bit` of the design, which the host has, as it is outside any guard.
fn outer(signals: &mut Signals, bit: Bit) -> Expr {
    let netlist = signals.netlist;
    let port = netlist.blocks[Netlist::PORTS].pins.iter().position(|pin| pin.bits == [bit]);
    match port.filter(|_| signals.system.design.dataflow.driver(bit) == Some(Netlist::PORTS)) {
        Some(pin) => Expr::verbatim(&netlist.nets[netlist.port_nets[pin]].identifier),
        None => signals.read(&[bit]).resized(),
    }
}

impl TopPorts {
    /// Gives each clock its wire on the host. It comes after the ports' nets have their names.
    pub(super) fn take_clocks(&mut self, signals: &mut Signals) {
        let (system, domains) = (signals.system, signals.system.domains());
        let outputs = system.clock_ports(FpgaId::HOST);
        if domains.clocks.is_empty() {
            self.clocks.define("kerf_clk", Expr::constant(1, 0));
        }
        for clock in domains.clock_ids().take(1).chain(system.other_clocks(FpgaId::HOST)) {
            let (wire, source) = (system.clock_wire(clock), outer(signals, domains[clock].tap));
            if outputs.iter().any(|(made, _)| *made == clock) {
                self.clocks.assign(wire, source);
            } else {
                self.clocks.define(wire, source);
            }
        }
        for (index, reset) in system.needed_resets() {
            self.clocks.define(system.reset_wire(index), outer(signals, reset.bit).inverted_if(!reset.level));
        }
    }

    /// Drives the clocks and the shared resets that this FPGA's blocks read, and whose drivers are on another.
    pub(super) fn give_clocks(&mut self, signals: &mut Signals) {
        let (system, fpga, domains) = (signals.system, signals.fpga, signals.system.domains());
        for clock in domains.clock_ids() {
            let is_main_port =
                |bit| fpga != FpgaId::HOST && clock == ClockId::MAIN && bit == domains[clock].tap;
            for &bit in
                domains[clock].bits.iter().filter(|&&bit| is_main_port(bit) || system.lacks(fpga, bit))
            {
                self.body.assign(signals.supply(&[bit]).resized(), system.clock_wire(clock));
            }
        }
        for (index, reset) in
            domains.resets.iter().enumerate().filter(|(_, reset)| system.lacks(fpga, reset.bit))
        {
            let hold = match system.clock_of_reset(reset) {
                ClockId::MAIN => "kerf_block_reset".to_owned(),
                clock => system.clock_wire(clock) + "_hold",
            };
            let active = self.body.define(system.reset_wire(index), hold);
            self.body.assign(signals.supply(&[reset.bit]).resized(), active.inverted_if(!reset.level));
        }
    }

    /// On the host, has each shared reset that the split needs, and `main` if it needs that, drive `kerf_design_reset`.
    pub(super) fn group_resets(&mut self, system: &System, main: Option<&Expr>) {
        let mut members = Vec::from_iter(main.cloned());
        for (index, reset) in system.needed_resets() {
            let (stem, clock) = (system.reset_wire(index), system.clock_of_reset(reset));
            let mut member = Expr::from(&stem);
            if system.design.has_asynchronous_reset() {
                let caught = self.head.wire(1, format!("{stem}_caught"));
                let catch = Instance::cell("kerf_reset_catch", format!("{stem}_catch"));
                self.head.add(
                    catch.port("clk", system.clock_wire(clock)).port("reset", member).port("caught", &caught),
                );
                member = caught;
            }
            if clock != ClockId::MAIN {
                let crossed = self.head.wire(1, format!("{stem}_crossed"));
                let crossing = Instance::cell("kerf_reset_crossing", format!("{stem}_crossing"))
                    .port("from_clk", system.clock_wire(clock))
                    .port("from_reset", member);
                self.head.add(crossing.port("to_clk", "kerf_clk").port("to_reset", &crossed));
                member = crossed;
            }
            members.push(member);
        }
        let (any, alarm) = (self.head.wire(1, "kerf_design_reset"), self.head.wire(1, "kerf_lone_reset"));
        let group = Instance::cell("kerf_reset_group", "kerf_reset_group")
            .parameter("MEMBERS", members.len())
            .bundle("kerf", &["clk", "clear"])
            .port("main", main.cloned().unwrap_or("kerf_power_reset".into()))
            .port("members", Expr::concat(members));
        self.body.add(group.port("any", any).port("alarm", &alarm));
        self.alarms.push(alarm);
    }
}
