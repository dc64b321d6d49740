//! Some blocks as a module by themselves, for the prover. No name of the design's nets or instances is in it, so
//! like blocks give the same text, and share one proof.

use std::collections::BTreeSet;
use std::fmt::Write;

use indexmap::IndexSet;
use kerf_prover::range;
use kerf_verilog::Direction;

use super::boundary::Boundary;
use super::crossing::Strand;
use super::timing::Timing;
use crate::dataflow::Dataflow;
use crate::handles::BlockId;
use crate::netlist::{Bit, Fragment, Instance, NetId, Netlist, Slot};
use crate::token::keyword::identifier;

struct Wrapper<'a> {
    netlist: &'a Netlist,
    flow: &'a Dataflow,
    /// The helpers and nets that glue names, and the other bits. Each net and bit is called by its place here.
    nets: IndexSet<NetId>,
    helpers: IndexSet<usize>,
    wires: IndexSet<Bit>,
    body: String,
}

/// The module `kerf_unit`. `module_name` gives what stands before the name of each instance.
pub(super) fn verilog(
    netlist: &Netlist,
    flow: &Dataflow,
    boundary: &Boundary,
    module_name: &dyn Fn(&Instance) -> String,
) -> String {
    let (nets, helpers, wires, body) = Default::default();
    let mut wrapper = Wrapper { netlist, flow, nets, helpers, wires, body };
    let glue: Vec<_> = boundary.blocks.iter().filter_map(|&block| netlist.blocks[block].glue()).collect();
    let logic: Vec<_> = glue.iter().flat_map(|glue| &glue.texts).map(|text| wrapper.text(text)).collect();
    let mut helpers = Vec::new();
    while let Some(&helper) = wrapper.helpers.get_index(helpers.len()) {
        helpers.push(wrapper.text(&netlist.helpers[helper].text));
    }
    let variables: BTreeSet<_> = glue.iter().flat_map(|glue| glue.variables.iter().copied()).collect();
    let declarations = wrapper.declare_nets(&variables);
    wrapper.instances(boundary, module_name);
    let ports = wrapper.ports(boundary);
    let wires: String = (0..wrapper.wires.len()).map(|wire| format!("wire w{wire};\n")).collect();
    let (helpers, logic) = (helpers.join("\n"), logic.join("\n"));
    format!(
        "module kerf_unit ({ports});\n{wires}{declarations}{helpers}\n{}{logic}\nendmodule\n",
        wrapper.body
    )
}

impl Wrapper<'_> {
    fn text(&mut self, fragments: &[Fragment]) -> String {
        let mut text = String::new();
        for fragment in fragments {
            match *fragment {
                Fragment::Text(ref literal) => text += literal,
                Fragment::Net(net) => text += &format!(" kerf_n{} ", self.nets.insert_full(net).0),
                Fragment::Helper(helper) => {
                    self.helpers.insert(helper);
                    text += &self.netlist.helpers[helper].identifier;
                }
            }
        }
        text
    }

    fn name(&mut self, bit: Bit) -> String {
        let Some(net) = self.netlist.net_of(bit) else { return format!("1'b{}", u8::from(bit == Bit::ONE)) };
        match self.nets.get_index_of(&net) {
            Some(number) => format!("kerf_n{number}{}", self.netlist.nets[net].select(&[bit]).0),
            None => format!("w{}", self.wires.insert_full(bit).0),
        }
    }

    fn vector(&mut self, bits: &[Bit]) -> String {
        let mut names: Vec<_> = bits.iter().map(|&bit| self.name(bit)).collect();
        names.reverse();
        format!("{{{}}}", names.join(","))
    }

    /// What `pin` of `block` is connected to.
    fn connection(&mut self, boundary: &Boundary, block: BlockId, pin: usize) -> String {
        let mut names = Vec::new();
        for (index, &bit) in self.netlist.blocks[block].pins[pin].bits.iter().enumerate() {
            let slot = Slot { block, pin, index };
            let not = if self.flow.is_inverted(slot) { "!" } else { "" };
            names.push(match boundary.rewired.get(&slot) {
                Some((port, Strand::Valid)) => format!("{not}p{port}_valid"),
                Some((port, Strand::Ready)) => format!("{not}p{port}_ready"),
                Some((port, Strand::Data(place))) => format!("p{port}_data[{place}]"),
                None => self.name(bit),
            });
        }
        names.reverse();
        format!("{{{}}}", names.join(","))
    }

    fn assign(&mut self, target: &str, value: &str) {
        writeln!(self.body, "assign {target} = {value};").ok();
    }

    /// The declarations. Each of their bits that is an alias gets its `assign`.
    fn declare_nets(&mut self, variables: &BTreeSet<NetId>) -> String {
        let mut declarations = String::new();
        for (number, id) in self.nets.clone().into_iter().enumerate() {
            let (net, is_variable) = (&self.netlist.nets[id], variables.contains(&id));
            let initial = net.initial.as_ref().filter(|_| is_variable);
            let kind = if is_variable { "reg" } else { "wire" };
            let value = initial.map(|value| format!(" = {value}")).unwrap_or_default();
            declarations += &format!("{kind} {}kerf_n{number}{}{value};\n", net.packed(), net.unpacked());
            for bit in net.bits() {
                let origin = self.netlist.origin(bit);
                if origin != bit && !(initial.is_some() && origin.is_constant()) {
                    let [alias, origin] = [bit, origin].map(|bit| self.name(bit));
                    self.assign(&alias, &origin);
                }
            }
        }
        declarations
    }

    fn instances(&mut self, boundary: &Boundary, module_name: &dyn Fn(&Instance) -> String) {
        for (number, &id) in boundary.blocks.iter().enumerate() {
            let block = &self.netlist.blocks[id];
            let Some(instance) = block.instance() else { continue };
            let mut connections = Vec::new();
            for (index, pin) in block.pins.iter().enumerate() {
                let ready = Some(Slot { block: id, pin: index, index: 0 });
                let value = if pin.direction == Direction::Input && !pin.is_read {
                    format!("{}'b0", pin.width)
                } else if let Some(port) = boundary.crossings.iter().position(|found| found.ready == ready)
                    && pin.width == 1
                    && pin.bits.iter().all(|bit| bit.is_constant())
                {
                    format!("own{port}")
                } else if pin.direction == Direction::Output && boundary.timing.is_clock(&pin.bits) {
                    continue;
                } else if !pin.bits.is_empty() {
                    self.connection(boundary, id, index)
                } else {
                    continue;
                };
                connections.push(format!(".{}({value})", identifier(&pin.name)));
            }
            writeln!(self.body, "{} u{number} ({});", module_name(instance), connections.join(", ")).ok();
        }
    }

    /// Joins `port` to the handshake wire on `slot`, which the unit reads if `is_input`.
    fn handshake_wire(&mut self, number: usize, port: &str, slot: Option<Slot>, is_input: bool) {
        let Some(slot) = slot else { return };
        let not = if self.flow.is_inverted(slot) { "!" } else { "" };
        // A bridge takes over a pin that is left open or held at one level, as an `ap_continue` may be.
        let is_own = self.netlist.blocks[slot.block].pins[slot.pin].direction == Direction::Input && is_input;
        let wire = match self.netlist.bit(slot) {
            Some(bit) if !(bit.is_constant() && is_own) => self.name(bit),
            _ => {
                self.body.insert_str(0, &format!("wire own{number};\n"));
                format!("own{number}")
            }
        };
        match is_input {
            true => self.assign(&wire, &format!("{not}{port}")),
            false => self.assign(port, &format!("{not}{wire}")),
        }
    }

    fn ports(&mut self, boundary: &Boundary) -> String {
        let (pins, interface) = (&self.netlist.blocks[Netlist::PORTS].pins, &self.flow.interface);
        let Timing { clocks, doubles, resets, .. } = &boundary.timing;
        let reset = |level| if level { "reset" } else { "!reset" };
        let driven = clocks.iter().map(|&bit| (bit, "clk")).chain(doubles.iter().map(|&bit| (bit, "clk2x")));
        for (bit, port) in driven.chain(resets.iter().map(|&(bit, level)| (bit, reset(level)))) {
            let wire = self.name(bit);
            self.assign(&wire, port);
        }
        let mut ports = vec!["input clk, input reset".to_owned()];
        ports.extend(doubles.first().map(|_| "input clk2x".to_owned()));
        ports.extend(boundary.timing.has_two_clocks.then(|| "input clk0, input clk1".to_owned()));
        for &(bit, side) in &boundary.timing.sides {
            let wire = self.name(bit);
            self.assign(&wire, &format!("clk{side}"));
        }
        for (port, bits) in [("steady", &boundary.settings), ("noise", &boundary.noise)] {
            ports.push(format!("input {} {port}", range(bits.len())));
            for (index, &bit) in bits.iter().enumerate() {
                let wire = self.name(bit);
                let reset = interface.resets.iter().find(|reset| pins[reset.pin].bits == [bit]);
                let value = reset.map(|reset| if reset.level { "reset" } else { "!reset" }.to_owned());
                self.assign(&wire, &value.unwrap_or_else(|| format!("{port}[{index}]")));
            }
        }
        if let Some((bit, level)) = boundary.timing.made_reset {
            ports.push("output p0_valid".to_owned());
            let made = self.name(bit);
            self.assign("p0_valid", &format!("{}{made}", if level { "" } else { "!" }));
        }
        for (n, crossing) in boundary.crossings.iter().enumerate() {
            let is_input = crossing.port.is_input;
            let [forth, back] = if is_input { ["input", "output"] } else { ["output", "input"] };
            let bits = range(crossing.data.len());
            ports.push(format!("{forth} p{n}_valid, {back} p{n}_ready, {forth} {bits} p{n}_data"));
            let on_net = |slot: Option<Slot>| slot.filter(|slot| !boundary.rewired.contains_key(slot));
            self.handshake_wire(n, &format!("p{n}_valid"), on_net(crossing.valid), is_input);
            self.handshake_wire(n, &format!("p{n}_ready"), on_net(crossing.ready), !is_input);
            if !crossing.data.is_empty() && on_net(crossing.valid) == crossing.valid {
                let (port, wires) = (format!("p{n}_data"), self.vector(&crossing.data));
                if is_input { self.assign(&wires, &port) } else { self.assign(&port, &wires) }
            }
        }
        ports.join(",\n")
    }
}
