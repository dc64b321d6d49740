//! A top whose ports are arrays or interfaces. The FPGAs and the test bench have plain vectors for those, so a shell
//! gives the original such ports too, and another gives the split the original's.

use kerf_verilog::Direction;

use crate::netlist::{Net, Netlist, Pin};
use crate::token::keyword::{identifier, parameter_list};

/// The module round the original, and the original's instance in it.
pub(crate) const SHELL: &str = "kerf_shell";
pub(crate) const CORE: &str = "kerf_core";

impl Netlist {
    /// Whether any of the top's ports is no plain vector.
    pub fn needs_shell(&self) -> bool {
        !self.interfaces.is_empty() || self.pins().iter().any(|pin| pin.array.is_some())
    }

    /// The module that a test bench instantiates for the unsplit design, and the parameters that it gives it.
    pub fn unsplit_module(&self) -> (String, Vec<(String, String)>) {
        if self.needs_shell() {
            (SHELL.to_owned(), Vec::new())
        } else {
            (identifier(&self.top), self.overrides.clone())
        }
    }

    fn pins(&self) -> &[Pin] {
        &self.blocks[Self::PORTS].pins
    }

    fn is_member(&self, pin: usize) -> bool {
        self.interfaces.iter().any(|port| port.has_pin(pin))
    }

    /// The original behind plain ports.
    pub(crate) fn shell_of_original(&self) -> String {
        let flat = |pin: usize| self.nets[self.port_nets[pin]].identifier.clone();
        let shaped =
            |pin: usize| self.pins()[pin].array.map_or_else(|| flat(pin), |_| format!("kerf_array{pin}"));
        let (mut ports, mut body, mut connections) = (Vec::new(), Vec::new(), Vec::new());
        for (index, pin) in self.pins().iter().enumerate() {
            ports.push(declared(
                pin.direction.flipped().keyword(),
                &self.nets[self.port_nets[index]],
                &flat(index),
            ));
            if let Some(array) = pin.array.map(|net| &self.nets[net]) {
                body.push(declared("", array, &shaped(index)) + ";");
                body.push(joined(array, &shaped(index), &flat(index), pin.direction == Direction::Output));
            }
            connections.extend(
                (!self.is_member(index)).then(|| format!(".{}({})", identifier(&pin.name), shaped(index))),
            );
        }
        let inner = Vec::from_iter(self.pins().iter().map(|pin| pin.direction.flipped()));
        for (number, port) in self.interfaces.iter().enumerate() {
            let instance = format!("kerf_interface{number}");
            body.extend(port.wiring(&instance, Some(&self.overrides), &inner, &shaped));
            connections.push(format!(".{}({instance})", port.name));
        }
        let own = self
            .overrides
            .iter()
            .filter(|given| !self.interfaces.iter().any(|port| port.has_parameter(&given.0)));
        let parameters = parameter_list(own.map(|(name, value)| (name, value)));
        body.push(format!("{} {parameters} {CORE} ({});", identifier(&self.top), connections.join(", ")));
        module("The design behind plain ports", SHELL, &ports, &body)
    }

    /// The module `name`, with the original's ports, round the module `core`, which has plain ones.
    pub fn shell_of_split(&self, name: &str, core: &str) -> String {
        let own = |pin: usize| self.nets[self.port_nets[pin]].identifier.clone();
        let shaped = |pin: usize| if self.is_member(pin) { format!("kerf_member{pin}") } else { own(pin) };
        let (mut ports, mut body, mut connections) = (Vec::new(), Vec::new(), Vec::new());
        for (index, pin) in self.pins().iter().enumerate() {
            let (vector, direction) = (&self.nets[self.port_nets[index]], pin.direction.flipped());
            let net = pin.array.map_or(vector, |net| &self.nets[net]);
            match self.interfaces.iter().find(|port| port.has_pin(index)) {
                Some(port) => {
                    body.push(declared("", net, &shaped(index)) + ";");
                    let is_first = port.members[0].pin == index;
                    ports.extend(
                        is_first.then(|| format!("{} {}{}", port.interface, port.name, port.bounds())),
                    );
                }
                None => ports.push(declared(direction.keyword(), net, &own(index))),
            }
            let flat = pin.array.map_or_else(|| shaped(index), |_| format!("kerf_vector{index}"));
            if pin.array.is_some() {
                body.push(declared("", vector, &flat) + ";");
                body.push(joined(net, &shaped(index), &flat, direction == Direction::Output));
            }
            connections.push(format!(".{}({flat})", own(index)));
        }
        let inner = Vec::from_iter(self.pins().iter().map(|pin| pin.direction.flipped()));
        body.extend(self.interfaces.iter().flat_map(|port| port.wiring(&port.name, None, &inner, &shaped)));
        body.push(format!("{core} {CORE} ({});", connections.join(", ")));
        module("The split design behind the original's ports", name, &ports, &body)
    }
}

fn declared(direction: &str, net: &Net, name: &str) -> String {
    format!("{direction} wire {}{name}{}", net.packed(), net.unpacked()).trim_start().to_owned()
}

/// The `assign` between a vector and the elements of an array, whose leftmost is the most significant.
fn joined(shape: &Net, array: &str, vector: &str, drives_array: bool) -> String {
    let (bits, mut elements) = (Vec::from_iter(shape.bits()), Vec::new());
    let mut rest = &bits[..];
    while !rest.is_empty() {
        let (selection, count) = shape.select(rest);
        elements.push(format!("{array}{selection}"));
        rest = &rest[count..];
    }
    elements.reverse();
    let elements = format!("{{{}}}", elements.join(", "));
    if drives_array {
        format!("assign {elements} = {vector};")
    } else {
        format!("assign {vector} = {elements};")
    }
}

fn module(purpose: &str, name: &str, ports: &[String], body: &[String]) -> String {
    let (ports, body) = (ports.join(",\n    "), body.join("\n    "));
    format!("// {purpose}. Written by Kerf.\nmodule {name} (\n    {ports}\n);\n    {body}\nendmodule\n")
}
