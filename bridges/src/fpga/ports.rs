//! The edge of an FPGA's module: the design's own ports on the host, and the clock and reset elsewhere.

use std::collections::BTreeSet;

use kerf_netlist::{Direction, NetId, Netlist, Slot};

use super::signals::{Rewired, Signals};
use crate::network::Instance;

#[derive(Default)]
pub(super) struct Edge {
    /// ANSI port declarations.
    pub ports: Vec<String>,
    /// The nets that those declare.
    pub declared: BTreeSet<NetId>,
    /// Lines for before the link cells, and for after them.
    pub head: Vec<String>,
    pub body: Vec<String>,
    /// Ports that are low until a wire is high: the pin, and that wire.
    gates: Vec<(usize, String)>,
}

impl Edge {
    pub fn new(signals: &mut Signals) -> Self {
        let mut edge = Self::default();
        if signals.fpga == 0 {
            edge.host(signals)
        } else {
            edge.remote(signals)
        }
        edge
    }

    fn remote(&mut self, signals: &mut Signals) {
        let interface = &signals.system.design.dataflow.interface;
        let port = |pin: usize| &signals.netlist.blocks[Netlist::PORTS].pins[pin].bits;
        self.ports.push("input wire kerf_clk".to_owned());
        self.body.extend(interface.clocks.first().map(|&pin| signals.supply(port(pin), "kerf_clk")));
        if let Some(reset) = interface.main_reset {
            self.body.push(
                signals.supply(
                    port(reset.pin),
                    if reset.level { "kerf_block_reset" } else { "!kerf_block_reset" },
                ),
            );
        }
    }

    fn host(&mut self, signals: &mut Signals) {
        let (netlist, design) = (signals.netlist, signals.system.design);
        let interface = &design.dataflow.interface;
        let name = |pin: usize| &netlist.nets[netlist.port_nets[pin]].identifier;
        let clock = interface.clocks.first().map_or("1'b0", |&pin| name(pin));
        let reset = interface
            .main_reset
            .map(|reset| format!("{}{}", if reset.level { "" } else { "!" }, name(reset.pin)));
        self.head.push(format!("    wire kerf_clk = {clock};"));
        self.head.push(match reset {
            Some(reset) if design.has_asynchronous_reset() => {
                let catch = Instance::new("kerf_reset_catch", "kerf_reset_catch").port("clk", "kerf_clk");
                format!(
                    "    wire kerf_design_reset;\n{}",
                    catch.port("reset", reset).port("caught", "kerf_design_reset")
                )
            }
            reset => format!("    wire kerf_design_reset = {};", reset.as_deref().unwrap_or("1'b0")),
        });
        self.body.push("    assign kerf_up = kerf_ready;".to_owned());

        // Until every FPGA runs, the design's inputs are held off.
        let inputs = interface.streams.iter().filter(|stream| stream.is_input);
        let handshakes: BTreeSet<_> =
            inputs.filter_map(|stream| Some([stream.valid.pin, stream.ready?.pin])).flatten().collect();
        let held = handshakes.into_iter().filter(|_| !signals.system.network.pipes.is_empty());
        self.gates.extend(held.map(|pin| (pin, "kerf_ready".to_owned())));

        let variables: BTreeSet<_> =
            netlist.blocks.iter().filter_map(|block| block.glue()).flat_map(|glue| &glue.variables).collect();
        let is_idle = |pin| {
            !signals.system.reporters.is_empty()
                && design
                    .dataflow
                    .idle_pins
                    .iter()
                    .any(|slot| (slot.block, slot.pin) == (Netlist::PORTS, pin))
        };
        for (pin, &id) in netlist.port_nets.iter().enumerate() {
            let (net, direction) =
                (&netlist.nets[id], netlist.blocks[Netlist::PORTS].pins[pin].direction.flipped());
            self.ports.push(format!(
                "{}{} wire {}{}",
                net.attributes,
                direction.keyword(),
                net.packed(),
                net.identifier
            ));
            if variables.contains(&id) || is_idle(pin) || self.gates.iter().any(|gate| gate.0 == pin) {
                signals.renamed.insert(id, kerf_netlist::identifier(&format!("kerf_w_{}", net.path)));
            } else {
                self.declared.insert(id);
            }
        }
        self.ports.push("output wire kerf_up".to_owned());
    }

    /// Keeps each pin that takes an `ap_idle` low unless `quiet` is high.
    pub fn hold_idle(&mut self, signals: &mut Signals, quiet: &str) {
        for &slot in &signals.system.design.dataflow.idle_pins {
            if let Slot { block: Netlist::PORTS, pin, .. } = slot {
                self.gates.push((pin, quiet.to_owned()));
            } else {
                let idle = signals.read(&[signals.bit(slot)]);
                signals.rewired.insert(slot, Rewired::Wire(format!("{idle} & {quiet}")));
            }
        }
    }

    /// Joins each port that has a net of its own to that net.
    pub fn joins(&self, signals: &mut Signals) -> Vec<String> {
        let netlist = signals.netlist;
        let mut lines = Vec::new();
        for (pin, &id) in netlist.port_nets.iter().enumerate() {
            if signals.fpga != 0 || self.declared.contains(&id) {
                continue;
            }
            let found = &netlist.blocks[Netlist::PORTS].pins[pin];
            let (outer, inner) = (netlist.nets[id].identifier.clone(), signals.name(id).to_owned());
            let (target, value) =
                if found.direction == Direction::Output { (inner, outer) } else { (outer, inner) };
            let gate = self.gates.iter().find(|gate| gate.0 == pin).map(|(_, wire)| match found.width {
                1 => format!(" & {wire}"),
                width => format!(" & {{{width}{{{wire}}}}}"),
            });
            lines.push(format!("    assign {target} = {value}{};", gate.unwrap_or_default()));
        }
        lines
    }
}
