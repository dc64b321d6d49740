//! What stands between the design's ports and its islands.
//!
//! An island *samples* its early inputs as a design cycle begins. Once it knows its outputs, the ports *fire*: the outputs
//! show, the late inputs are taken, and handshakes move their words. Between those cycles all is held, and no strobe repeats.

use std::collections::BTreeMap;
use std::ops::Range;

use kerf_netlist::{Direction, Kind, Netlist, PortStream, Side, Slot};
use kerf_verilog::{Expr, Instance, Module};

use super::top::Shell;
use super::{Exact, Source};
use crate::{System, design_port};

/// The bits `places` of `vector`, with `others` in theirs.
pub(super) fn with_bits(vector: &Expr, places: Range<usize>, others: BTreeMap<usize, Expr>) -> Expr {
    let (mut parts, mut low) = (Vec::new(), places.start);
    for (place, other) in others {
        parts.extend((place > low).then(|| vector.slice(low, place - low)));
        parts.push(other);
        low = place + 1;
    }
    parts.extend((places.end > low).then(|| vector.slice(low, places.end - low)));
    Expr::concat(parts)
}

/// The wire `role` of the design's port `pin`: `outer` is at the port, and `inner` at the island.
pub(super) fn port_wire(pin: usize, role: &str) -> Expr {
    format!("kerf_port{pin}_{role}").into()
}

/// The wire `role` of one side of the ports.
pub(super) fn side_wire(side: Side, role: &str) -> Expr {
    format!("kerf_{}_{role}", ["inputs", "outputs"][side as usize]).into()
}

impl System<'_> {
    /// Gives the host's `module` the design's ports, its clock and its reset. Returns the wire of the ports' alarm.
    pub(super) fn add_host_head(&self, exact: &Exact, module: &mut Module) -> Expr {
        let (netlist, interface) = (&self.design.netlist, &self.design.dataflow.interface);
        let body = &mut module.body;
        for (pin, found) in netlist.blocks[Netlist::PORTS].pins.iter().enumerate() {
            let mut port = design_port(netlist, pin);
            port.net.attributes.clone_from(&netlist.nets[netlist.port_nets[pin]].attributes);
            let own = Expr::from(&port.net);
            module.ports.push(port);
            if interface.clocks.first() == Some(&pin) {
                body.define("kerf_clk", own);
                continue;
            }
            if interface.forwarded_clocks.contains(&pin) {
                body.assign(own, "kerf_clk");
                continue;
            }
            let outer = body.vector(found.width, port_wire(pin, "outer"));
            if found.direction == Direction::Output {
                body.assign(outer, own)
            } else {
                body.assign(own, outer)
            }
        }
        for side in ["kerf_inputs", "kerf_outputs"] {
            body.bundle(1, side, ["fire", "have_fired", "are_closed"]);
        }
        let [.., alarm] = body.bundle(1, "kerf", ["sample", "in_reset", "flush", "moves", "alarm_raised"]);
        if !exact.has_lagging_outputs() {
            for role in ["fire", "have_fired", "are_closed"] {
                body.assign(side_wire(Side::Outputs, role), side_wire(Side::Inputs, role));
            }
        }
        alarm
    }
}

/// The bits of some ports that do not pass as they are, by pin and then by place.
type Replaced = BTreeMap<usize, BTreeMap<usize, Expr>>;

impl Shell<'_> {
    /// Joins the ports that this island has.
    pub(super) fn join_ports(&mut self) {
        let (exact, island) = (self.exact, self.island);
        let sides: Vec<_> = [Side::Inputs, Side::Outputs]
            .into_iter()
            .filter(|&side| exact.port_island(side) == island)
            .collect();
        let Some(&first) = sides.first() else { return };
        self.body.comment("The design's ports.");
        let pins = &self.design.netlist.blocks[Netlist::PORTS].pins;
        let interface = &self.design.dataflow.interface;
        let is_here = |pin: &usize| {
            sides.contains(&self.wires.ports.sides[*pin])
                && interface.clocks.first() != Some(pin)
                && !interface.forwarded_clocks.contains(pin)
        };
        let (here, queued): (Vec<_>, _) = ((0..pins.len()).filter(is_here).collect(), self.queued_pins());
        for &pin in &here {
            let (found, name) = (&pins[pin], port_wire(pin, "inner").to_string());
            if found.direction != Direction::Output {
                self.boundary.tap(&mut self.body, name, &found.bits);
                self.body.vector(found.width, port_wire(pin, "held"));
            } else if !queued.contains(&pin) {
                let inner = self.body.vector(found.width, &name);
                self.boundary.feed(name, &found.bits, self.without_readies(&found.bits, &inner, 0));
            }
        }
        let known = self.have_come(&exact.ports[first as usize].1);
        let mut awaited = self.add_sweeps();
        if !queued.is_empty() {
            awaited.push(self.join_queues(&known));
        }
        self.same_cycle.extend(awaited.clone());
        let once = self
            .stepped("kerf_once", self.name("fire"))
            .port("may", Expr::all([known].into_iter().chain(awaited)));
        self.body.add(
            once.port("fires", side_wire(first, "fire")).port("has_fired", side_wire(first, "have_fired")),
        );

        let mut replaced = Replaced::new();
        if sides.contains(&Side::Inputs) {
            self.add_inputs(&mut replaced);
        }
        if sides.contains(&Side::Outputs) {
            self.add_outputs(&mut replaced);
        }
        for pin in here.into_iter().filter(|pin| !queued.contains(pin)) {
            self.hold(pin, replaced.remove(&pin).unwrap_or_default());
        }
    }

    /// What is high when the handshake wire `slot` is active, at the port or in the island as `role` says.
    pub(super) fn active(&self, slot: Slot, role: &str) -> Expr {
        port_wire(slot.pin, role).bit(slot.index).inverted_if(self.design.dataflow.is_inverted(slot))
    }

    fn replace(&self, replaced: &mut Replaced, slot: Slot, is_active: Expr) {
        let value = is_active.inverted_if(self.design.dataflow.is_inverted(slot));
        replaced.entry(slot.pin).or_default().insert(slot.index, value);
    }

    fn streams(&self, is_input: bool) -> Vec<PortStream> {
        let (streams, queued) = (self.design.dataflow.interface.streams.iter(), self.queued_pins());
        streams
            .filter(|stream| stream.is_input == is_input && !queued.contains(&stream.valid.pin))
            .cloned()
            .collect()
    }

    fn hold(&mut self, pin: usize, replaced: BTreeMap<usize, Expr>) {
        let (found, ports) = (&self.design.netlist.blocks[Netlist::PORTS].pins[pin], &self.wires.ports);
        let outer = if self.is_swept(pin) { "passed" } else { "outer" };
        let [outer, inner, held] = [outer, "inner", "held"].map(|role| port_wire(pin, role));
        let cell = Instance::cell("kerf_port_hold", port_wire(pin, "hold"))
            .parameter("WIDTH", found.width)
            .port("clk", "kerf_clk");
        if found.direction == Direction::Input {
            let cell = cell.port("is_open", side_wire(ports.sides[pin], "fire"));
            self.body.add(cell.port("value", inner).port("held", &held));
            return self.body.assign(outer, with_bits(&held, 0..found.width, replaced));
        }
        let [_, is_awake, _] = self.wakefulness(Source::Ports);
        let is_open = if ports.is_late[pin] {
            side_wire(ports.sides[pin], "fire").and(is_awake)
        } else if self.is_copied_word(pin) {
            self.name("begins").into()
        } else {
            "kerf_sample".into()
        };
        self.body.add(
            cell.port("is_open", is_open)
                .port("value", with_bits(&outer, 0..found.width, replaced))
                .port("held", inner),
        );
    }

    fn add_inputs(&mut self, replaced: &mut Replaced) {
        let ([_, is_awake, _], [fire, are_closed]) = (
            self.wakefulness(Source::Ports),
            ["fire", "are_closed"].map(|role| side_wire(Side::Inputs, role)),
        );
        let once = self.stepped("kerf_once", self.name("sample")).port("may", &is_awake);
        self.body.add(once.port("fires", "kerf_sample").port("has_fired", ""));
        let is_reset = self.add_reset(replaced);
        self.body.assign(&are_closed, is_reset.or("kerf_in_reset"));
        let is_open = fire.and(!are_closed);
        self.body.assign("kerf_input_enable", is_open.and(&is_awake));

        let mut moves = Vec::new();
        for stream in self.streams(true) {
            let (offered, seen) = (self.active(stream.valid, "outer"), self.active(stream.valid, "inner"));
            let mut shown = offered.clone();
            match stream.ready.filter(|_| stream.skid.is_none()) {
                Some(ready) => {
                    // A word that came after the sample must wait for the next.
                    let is_current =
                        if stream.is_strobe { is_awake.clone() } else { seen.op("==", &offered) };
                    self.replace(
                        replaced,
                        ready,
                        Expr::all([self.active(ready, "inner"), is_open.clone(), is_current]),
                    );
                }
                None if stream.kind == Kind::Start => {
                    let stem = format!("kerf_port{}_{}", stream.valid.pin, stream.valid.index);
                    [shown] = self.body.bundle(1, &stem, ["level"]);
                    let cell =
                        Instance::cell("kerf_port_pulse", format!("{stem}_pulse")).port("clk", "kerf_clk");
                    self.body.add(
                        cell.port("taken", "kerf_input_enable").port("pulse", offered).port("level", &shown),
                    );
                }
                None => self.alarms.push(offered.and(!Expr::from("kerf_input_enable"))),
            }
            let is_late = self.wires.ports.is_late[stream.valid.pin];
            let is_reset =
                if is_late { side_wire(Side::Inputs, "are_closed") } else { "kerf_in_reset".into() };
            self.replace(replaced, stream.valid, shown.and(!is_reset));
            moves.push(seen);
        }
        self.body.assign("kerf_moves", Expr::any(moves));
    }

    /// Returns what is high in a design cycle of reset.
    fn add_reset(&mut self, replaced: &mut Replaced) -> Expr {
        let interface = &self.design.dataflow.interface;
        let level = |pin, level: bool, role| port_wire(pin, role).bit(0).inverted_if(!level);
        let others: Vec<_> = interface
            .resets
            .iter()
            .filter(|reset| interface.main_reset.is_some_and(|main| main.pin != reset.pin))
            .collect();
        let mut port =
            interface.main_reset.map_or(Expr::constant(1, 0), |main| level(main.pin, main.level, "outer"));
        if interface.main_reset.is_some() && self.design.has_asynchronous_reset() {
            let caught = self.body.wire(1, "kerf_reset_caught");
            let cell = Instance::cell("kerf_reset_glitch", "kerf_reset_glitch").port("clk", "kerf_clk");
            self.body.add(cell.port("reset", port).port("caught", &caught));
            port = caught;
        }
        if interface.main_reset.is_some() && self.own_reset.is_some() {
            port = port.or("kerf_clear");
        }
        let lasting = self.body.vector(others.len(), "kerf_other_resets");
        let cell =
            Instance::cell("kerf_port_reset", "kerf_port_reset").parameter("OTHERS", others.len().max(1));
        let cell = self.own_reset.into_iter().fold(cell, |cell, cycles| cell.parameter("MOST", cycles));
        let cell = cell
            .bundle("kerf", &["clk", "stopped", "flush"])
            .port("port", port)
            .port("samples", "kerf_sample");
        let cell = cell
            .port("others", Expr::concat(others.iter().map(|reset| level(reset.pin, reset.level, "outer"))));
        self.body.add(cell.port("reset", "kerf_in_reset").port("other_resets", &lasting));
        for (place, reset) in others.into_iter().enumerate() {
            replaced.entry(reset.pin).or_default().insert(0, lasting.bit(place).inverted_if(!reset.level));
        }
        let Some(main) = interface.main_reset else { return Expr::constant(1, 0) };
        replaced.entry(main.pin).or_default().insert(0, Expr::from("kerf_in_reset").inverted_if(!main.level));
        level(main.pin, main.level, "inner")
    }

    /// What is high until the outputs have passed the last design cycle in which `mark` was high at the inputs.
    fn lag(&mut self, role: &str, mark: Expr) -> Expr {
        let is_behind = self.body.wire(1, format!("kerf_{role}_is_behind"));
        let cell = Instance::cell("kerf_port_lag", format!("kerf_{role}_lag"))
            .bundle("kerf", &["clk", "clear", "inputs_fire", "outputs_fire"]);
        self.body.add(cell.port("mark", mark).port("is_behind", &is_behind));
        is_behind
    }

    fn add_outputs(&mut self, replaced: &mut Replaced) {
        let [fire, are_closed] = ["fire", "are_closed"].map(|role| side_wire(Side::Outputs, role));
        let whole = |pin, index| Slot { block: Netlist::PORTS, pin, index };
        if self.exact.has_lagging_outputs() {
            let inputs_are_closed = side_wire(Side::Inputs, "are_closed");
            let is_stale = self.lag("reset", inputs_are_closed.clone());
            self.body.assign(&are_closed, is_stale.or(inputs_are_closed));
            if let Some(idle) = self.design.dataflow.interface.idle {
                let is_at_work = self.lag("idle", "kerf_moves".into());
                self.replace(replaced, whole(idle, 0), port_wire(idle, "held").bit(0).and(!is_at_work));
            }
        }
        self.body.assign("kerf_output_enable", fire.and(!&are_closed));

        let mut strobes = Vec::new();
        for &pin in &self.wires.ports.ram_enables {
            strobes.extend(
                (0..self.design.netlist.blocks[Netlist::PORTS].pins[pin].width)
                    .map(|index| whole(pin, index)),
            );
        }
        for stream in self.streams(false) {
            let Some(ready) = stream.ready.filter(|_| stream.skid.is_none()) else {
                strobes.push(stream.valid);
                continue;
            };
            let stem = format!("kerf_port{}_{}", stream.valid.pin, stream.valid.index);
            let [shown, told, is_broken] = self.body.bundle(1, &stem, ["port_valid", "ready", "is_broken"]);
            let [_, is_awake, _] = self.wakefulness(Source::Ports);
            let cell = Instance::cell("kerf_port_offer", format!("{stem}_offer"))
                .port("clk", "kerf_clk")
                .port("clear", &are_closed);
            let cell = cell
                .port("fire", &fire)
                .port("listening", is_awake)
                .port("valid", self.active(stream.valid, "inner"));
            self.body.add(
                cell.port("port_ready", self.active(ready, "outer"))
                    .bundle(&stem, &["port_valid", "ready", "is_broken"]),
            );
            self.replace(replaced, stream.valid, shown);
            self.replace(replaced, ready, told);
            self.alarms.push(is_broken);
        }
        for slot in strobes {
            self.replace(replaced, slot, self.active(slot, "inner").and("kerf_output_enable"));
        }
    }
}
