//! The ports of an FPGA's module: those of the design that it has, and its clock and reset.

use std::collections::{BTreeSet, HashMap, HashSet};

use kerf_netlist::{Bit, BlockId, ClockId, Direction, NetId, Netlist, Slot, identifier};
use kerf_verilog::{Body, Expr, Instance, Net, Port};

use super::signals::{Rewired, Signals};
use crate::FpgaId;

/// What stands between a port and the design's logic.
enum Guard {
    /// The signal is low unless this is high.
    Gate(Expr),
    /// The signal is high unless this is high.
    InvertedGate(Expr),
    /// The logic gets this in place of the port.
    Substitute(Expr),
}

#[derive(Default)]
pub(crate) struct TopPorts {
    pub ports: Vec<Port>,
    /// The nets that those declare.
    pub declared: BTreeSet<NetId>,
    /// The wires of the host's clocks and shared resets, which go first.
    pub clocks: Body,
    /// What goes before the link cells, and after them.
    pub head: Body,
    pub body: Body,
    /// What raises `kerf_fault`.
    pub alarms: Vec<Expr>,
    /// By the port's pin.
    guards: HashMap<usize, Guard>,
}

/// The design's port number `pin`, without its attributes.
pub fn design_port(netlist: &Netlist, pin: usize) -> Port {
    let (net, found) = (&netlist.nets[netlist.port_nets[pin]], &netlist.blocks[Netlist::PORTS].pins[pin]);
    Port {
        direction: found.direction.flipped(),
        net: Net::with_range(found.width, net.packed(), &net.identifier),
    }
}

/// What is high unless Kerf's wire `name` is.
fn unless(name: &str) -> Expr {
    !Expr::from(name)
}

/// The blocks from which channels and uncuttable nets lead to a cut, other than by way of the design's ports.
fn blocks_joined_to_cuts(signals: &Signals) -> HashSet<BlockId> {
    let flow = &signals.system.design.dataflow;
    let mut neighbours: HashMap<_, Vec<_>> = HashMap::new();
    let channels = flow.channels.iter().map(|channel| [channel.from, channel.to]);
    for [a, b] in channels.chain(flow.uncuttable.iter().map(|net| net.between)) {
        neighbours.entry(a).or_default().push(b);
        neighbours.entry(b).or_default().push(a);
    }
    let cuts = signals.system.bridges.iter().map(|bridge| bridge.channel);
    let mut pending: Vec<_> = cuts.flat_map(|channel| [channel.from, channel.to]).collect();
    let mut found = HashSet::new();
    while let Some(block) = pending.pop() {
        if found.insert(block) && !flow.is_ports(block) {
            pending.extend(neighbours.remove(&block).unwrap_or_default());
        }
    }
    found
}

impl TopPorts {
    pub fn new(signals: &mut Signals) -> Self {
        let mut ports = Self::default();
        if signals.fpga == FpgaId::HOST {
            ports.host(signals);
        } else {
            ports.remote(signals);
        }
        ports.declare_ports(signals);
        if signals.fpga == FpgaId::HOST {
            ports.take_clocks(signals);
            ports.give_clocks(signals);
        }
        ports
    }

    fn remote(&mut self, signals: &mut Signals) {
        let interface = &signals.system.design.dataflow.interface;
        let port = |pin: usize| -> &[Bit] { &signals.netlist.blocks[Netlist::PORTS].pins[pin].bits };
        self.ports.push(Port::input(1, "kerf_clk"));
        self.give_clocks(signals);
        if let Some(reset) = interface.main_reset {
            let level = Expr::from("kerf_block_reset").inverted_if(!reset.level);
            self.body.assign(signals.supply(port(reset.pin)).resized(), level);
        }
        self.hold_inputs(signals, |_| Some(unless("kerf_clear")));
    }

    fn gate(&mut self, signals: &Signals, slot: Slot, open: &Expr) {
        let guard =
            if signals.system.design.dataflow.is_inverted(slot) { Guard::InvertedGate } else { Guard::Gate };
        self.guards.insert(slot.pin, guard(open.clone()));
    }

    /// Holds each input off until what `opens` gives for its valid is high. An almost-full one is only told to stop.
    fn hold_inputs(&mut self, signals: &Signals, opens: impl Fn(Slot) -> Option<Expr>) {
        let inputs = signals.system.design.dataflow.interface.streams.iter().filter(|stream| stream.is_input);
        for (stream, ready) in inputs.filter_map(|stream| Some((stream, stream.ready?))) {
            let Some(open) = opens(stream.valid) else { continue };
            self.gate(signals, ready, &open);
            if stream.skid.is_none() {
                self.gate(signals, stream.valid, &open);
            }
        }
    }

    fn host(&mut self, signals: &Signals) {
        let (netlist, design) = (signals.netlist, signals.system.design);
        let interface = &design.dataflow.interface;
        let port = |pin: usize| Expr::verbatim(&netlist.nets[netlist.port_nets[pin]].identifier);
        let low = || Expr::constant(1, 0);
        let reset = interface.main_reset.map_or_else(low, |reset| port(reset.pin).inverted_if(!reset.level));
        let has_pipes = !signals.system.network.pipes.is_empty();

        let is_grouped = !signals.system.needed_resets().is_empty();
        let restarts = interface.main_reset.is_some() && (!is_grouped || signals.system.needs_main_reset());

        // The pipes close only at a clock edge. After a shorter reset, the blocks and the ports must wait for that.
        let is_caught = restarts && has_pipes && design.has_asynchronous_reset();
        // Other resets may be made from the main one, so they must not lead back to it.
        let name = if is_grouped { "kerf_main_reset" } else { "kerf_design_reset" };
        let (reset, design_reset) = (reset.or("kerf_power_reset"), self.head.wire(1, name));
        if is_caught {
            let catch = Instance::cell("kerf_reset_catch", "kerf_reset_catch").port("clk", "kerf_clk");
            self.head.add(catch.port("reset", reset).port("caught", &design_reset));
            for stream in interface.streams.iter().filter(|stream| !stream.is_input) {
                self.gate(signals, stream.valid, &!&design_reset);
            }
        } else {
            self.head.assign(&design_reset, reset);
        }
        if is_grouped {
            self.group_resets(signals.system, restarts.then_some(&design_reset));
        }
        // The blocks must start afresh whenever the pipes do.
        if let Some(port) = interface.main_reset.filter(|_| has_pipes) {
            self.guards.insert(port.pin, Guard::Substitute(design_reset.inverted_if(!port.level)));
        }

        if has_pipes {
            // A part of the design that no cut touches may count its cycles from the reset, so it waits for no link.
            let linked = blocks_joined_to_cuts(signals);
            let is_apart = |valid: Slot| {
                let own = design.dataflow.channels.iter().filter(|channel| {
                    channel.from == valid.block && signals.bit(channel.end.valid) == signals.bit(valid)
                });
                let mut readers = own.map(|channel| channel.to).peekable();
                readers.peek().is_some() && readers.all(|block| !linked.contains(&block))
            };
            self.hold_inputs(signals, |valid| match design.dataflow.domains.input_clock(valid.pin) {
                clock if is_apart(valid) => (is_caught && clock == ClockId::MAIN).then(|| !&design_reset),
                ClockId::MAIN => Some(if is_caught { unless("kerf_clear") } else { "kerf_ready".into() }),
                clock => Some(unless(&(signals.system.clock_wire(clock) + "_clear"))),
            });
        }
    }

    /// A port that is guarded, or that glue writes as a variable, gets a net of its own inside.
    fn declare_ports(&mut self, signals: &mut Signals) {
        let (netlist, system) = (signals.netlist, signals.system);
        let variables: BTreeSet<_> =
            netlist.blocks.iter().filter_map(|block| block.glue()).flat_map(|glue| &glue.variables).collect();
        let flow = &system.design.dataflow;
        let idle_pins = flow.idle_pins.iter().filter(|slot| flow.is_ports(slot.block));
        let idle_pins: Vec<_> =
            idle_pins.filter(|_| !system.reporters.is_empty()).map(|slot| slot.pin).collect();
        for (pin, _) in signals.ports() {
            let id = netlist.port_nets[pin];
            let (net, mut port) = (&netlist.nets[id], design_port(netlist, pin));
            port.net.attributes.clone_from(&net.attributes);
            self.ports.push(port);
            if variables.contains(&id) || idle_pins.contains(&pin) || self.guards.contains_key(&pin) {
                signals.renamed.insert(id, identifier(&format!("kerf_w_{}", net.path)));
            } else {
                self.declared.insert(id);
            }
        }
    }

    /// Keeps each pin that takes an `ap_idle` low unless `quiet` is high.
    pub fn hold_idle(&mut self, signals: &mut Signals, quiet: &Expr) {
        for &slot in &signals.system.design.dataflow.idle_pins {
            if signals.system.design.dataflow.is_ports(slot.block) {
                self.guards.insert(slot.pin, Guard::Gate(quiet.clone()));
            } else {
                let idle = signals.read(&[signals.bit(slot)]);
                signals.rewired.insert(slot, Rewired::Wire(idle.op("&", quiet)));
            }
        }
    }

    /// Joins each port that has a net of its own to that net.
    pub fn joins(&self, signals: &mut Signals) -> Body {
        let (netlist, mut body) = (signals.netlist, Body::default());
        for (pin, &id) in netlist.port_nets.iter().enumerate() {
            if !signals.renamed.contains_key(&id) {
                continue;
            }
            let found = &netlist.blocks[Netlist::PORTS].pins[pin];
            let (outer, inner) = (Expr::from(&netlist.nets[id].identifier), Expr::verbatim(signals.name(id)));
            let (target, value) =
                if found.direction == Direction::Output { (inner, outer) } else { (outer, inner) };
            let value = match self.guards.get(&pin) {
                Some(Guard::Gate(wire)) => value.op("&", wire.repeat(found.width)),
                Some(Guard::InvertedGate(wire)) => value.op("|", (!wire).repeat(found.width)),
                Some(Guard::Substitute(wire)) => wire.clone(),
                None => value,
            };
            body.assign(target, value);
        }
        body
    }
}
