//! The members of interfaces, as pins of the modules that are kept whole.

use kerf_verilog::Direction;
use rustc_hash::FxHashSet;

use super::opened::Port;
use crate::error::{Error, Result};
use crate::library::rewrite::interfaces::{BusPort, Member};
use crate::library::{Library, ModuleId};
use crate::netlist::{Bit, InterfaceMember, InterfacePort, NetId, Netlist};
use crate::token::keyword::identifier;

/// The interfaces that some of the `ports` of `module` stand for.
pub(super) fn interface_ports(library: &Library, module: ModuleId, ports: &[Port]) -> Vec<InterfacePort> {
    let port = |bus: &BusPort| {
        let member = |member: &Member| {
            Some(InterfaceMember {
                name: identifier(&member.name),
                pin: ports
                    .iter()
                    .position(|port| port.name.strip_prefix(&bus.prefix) == Some(&member.name))?,
                is_fed: member.is_fed,
                has_initial_value: member.has_initial_value,
                has_named_type: member.has_named_type,
            })
        };
        let members = Vec::from_iter(bus.members.iter().filter_map(member));
        let bounds =
            members.first().filter(|_| bus.is_array).map(|member| ports[member.pin].shape.dimensions[0]);
        let parameter = |name: &String| (identifier(name), identifier(&format!("{}{name}", bus.prefix)));
        InterfacePort {
            name: identifier(&bus.name),
            interface: identifier(library.name(bus.interface)),
            indices: bounds
                .into_iter()
                .flat_map(|it| (0..it.len()).rev().map(move |place| it.index(place)))
                .collect(),
            parameters: bus.parameters.iter().map(parameter).collect(),
            ports: bus.ports.iter().map(|port| identifier(port)).collect(),
            members,
        }
    };
    library.bus_ports(module).iter().map(port).collect()
}

/// A net that a whole module drives as a member of an interface, and that something else drives too.
pub(super) fn shared_member(netlist: &Netlist) -> Option<NetId> {
    let (mut members, mut driven) = (FxHashSet::<Bit>::default(), FxHashSet::default());
    for block in &netlist.blocks {
        let ports = block.instance().into_iter().flat_map(|instance| instance.interfaces.iter());
        let pins = ports.flat_map(|port| &port.members).map(|member| &block.pins[member.pin]);
        members.extend(pins.filter(|pin| pin.direction == Direction::Output).flat_map(|pin| &pin.bits));
    }
    let drivers = netlist.blocks.iter().filter(|_| !members.is_empty()).flat_map(|block| {
        let outputs =
            block.pins.iter().filter(|pin| pin.direction == Direction::Output).flat_map(|pin| &pin.bits);
        outputs.chain(block.glue().into_iter().flat_map(|glue| &glue.writes))
    });
    drivers
        .filter(|bit| members.contains(*bit))
        .find(|&&bit| !driven.insert(bit))
        .and_then(|&bit| netlist.net_of(bit))
}

/// Refuses such a net. Each module would get an interface of its own, and drive all of that member from it.
pub(super) fn check_members(netlist: Netlist) -> Result<Netlist> {
    match shared_member(&netlist).map(|net| &netlist.nets[net]) {
        Some(net) => Err(Error::unsupported(
            &net.location,
            format!("{}, a member of an interface that has two drivers", net.path),
        )),
        None => Ok(netlist),
    }
}
