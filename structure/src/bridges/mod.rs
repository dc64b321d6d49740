//! Takes the bridges out of a split: checks that their cells belong together, and puts wires in their place.

mod banks;
mod cells;
mod domains;
mod islands;
mod links;

use rustc_hash::FxHashMap;

use crate::circuit::{Bit, Direction, Driver, Graph, Role, ScopeId};
use crate::{Finding, Result, differs};
pub(crate) use banks::side_of;
use cells::{CELLS, Output, PLUGS, RESETS};
pub(crate) use domains::PipeEnd;
pub(crate) use islands::is_island;

pub(crate) struct Bridges {
    pub pipes: usize,
    /// The design's clocks that Kerf's own wires have, settled.
    pub clocks: Vec<Bit>,
    pub pipe_ends: Vec<PipeEnd>,
    /// By either of them: a shadow buffer, and the ping-pong buffer that it is copied to.
    pub buffers: FxHashMap<ScopeId, [ScopeId; 2]>,
}

/// The outputs of Kerf's cells that are to become wires, each with its new driver.
type Wires = Vec<(Bit, Driver)>;

pub(crate) fn make_transparent(graph: &mut Graph, fpgas: &[String]) -> Result<Bridges> {
    let mut wires = Wires::new();
    for cell in graph.scopes(Role::Cell) {
        add_cell(graph, cell, &mut wires)?;
    }
    let pipes = links::join_pipes(graph, fpgas, &mut wires)? + graph.cells("kerf_local_pipe").len();
    links::join_stripes(graph, &mut wires)?;
    links::join_slices(graph, &mut wires)?;
    check_plugs(graph)?;
    islands::check_clocks(graph)?;

    let absent = || differs(&*graph[graph.tops[0]].place, "the host FPGA has no kerf_host_reset");
    let clock = graph.pin_bit(*graph.cells("kerf_host_reset").first().ok_or_else(absent)?, "clk");
    domains::join(graph, clock, &mut wires)?;
    let (wanted_clocks, pipe_ends) = (domains::wanted_clocks(graph, clock), domains::pipe_ends(graph));
    for &top in &graph.tops {
        wires.extend(graph.pin(top, "kerf_power_reset").into_iter().map(|bit| (bit, Driver::Wire(Bit::LOW))));
    }
    graph.partners = graph.scopes(Role::Cell).flat_map(|cell| handshakes(graph, cell)).collect();
    for (bit, driver) in wires {
        graph.drivers[bit.node()] = driver;
    }

    for (module, pin) in RESETS {
        for cell in graph.cells(module) {
            let reset = graph.settle(graph.pin_bit(cell, pin));
            graph.resets.extend(reset.level().is_none().then_some(reset));
        }
    }
    for (cell, clock) in wanted_clocks {
        let clock = graph.settle(clock);
        if graph.pin(cell, "clk").into_iter().any(|bit| graph.settle(bit) != clock) {
            return Err(
                graph.refuse(cell, format!("{} does not run on the design's clock", graph[cell].path))
            );
        }
    }
    let clocks = domains::clocks(graph, clock).into_iter().map(|clock| graph.settle(clock)).collect();
    Ok(Bridges { pipes, clocks, pipe_ends, buffers: banks::pair(graph)? })
}

fn add_cell(graph: &Graph, cell: ScopeId, wires: &mut Wires) -> Result<()> {
    let module = &graph[cell].module.name;
    let unknown = || Finding::Unknown(format!("the check does not know what the cell {module} passes on"));
    for &(pin, output) in CELLS.iter().find(|known| known.0 == module).ok_or_else(unknown)?.1 {
        let targets = graph.pin(cell, pin).into_iter();
        let each = |driver| targets.clone().map(move |bit| (bit, driver));
        let sources = |input| graph.pin(cell, input).into_iter().map(Driver::Wire);
        match output {
            Output::From(input) => wires.extend(targets.zip(sources(input))),
            Output::Shifted(input, low) => wires.extend(targets.skip(low).zip(sources(input))),
            Output::All(input) => wires.extend(each(Driver::Wire(graph.pin_bit(cell, input)))),
            Output::Inverse(input) => wires.extend(each(Driver::Wire(!graph.pin_bit(cell, input)))),
            Output::Risen(input) => wires.extend(each(Driver::Risen(graph.pin_bit(cell, input)))),
            Output::High => wires.extend(each(Driver::Wire(Bit::HIGH))),
            Output::Low => wires.extend(each(Driver::Wire(Bit::LOW))),
        }
    }
    Ok(())
}

/// The node of each valid and ready that `cell` drives, with the other half of that handshake.
fn handshakes(graph: &Graph, cell: ScopeId) -> Vec<(usize, Bit)> {
    let mut found = Vec::new();
    for port in graph[cell].module.ports().filter(|port| port.direction == Some(Direction::Output)) {
        for (own, other) in [("valid", "ready"), ("ready", "valid")] {
            let partners = port.name.strip_suffix(own).map(|stem| graph.pin(cell, &format!("{stem}{other}")));
            found.extend(graph.bits(cell, port).map(Bit::node).zip(partners.unwrap_or_default()));
        }
    }
    found
}

/// The cell or block that plain wires lead to from the input `bit`, with the name of its output and the place in that.
fn source<'a>(graph: &Graph<'a>, bit: Bit) -> Option<(ScopeId, &'a str, usize)> {
    let found = graph.trace(bit);
    let is_pin = graph.drivers[found.node()] == Driver::Pin && !found.is_inverted();
    graph.locate(found).filter(|_| is_pin).map(|(scope, wire, place)| (scope, &*wire.name, place))
}

/// Whether plain wires join each of `own` to the same one of `other`, whichever drives.
fn are_joined(graph: &Graph, own: &[Bit], other: &[Bit]) -> bool {
    let is_joined = |(&a, &b): (&Bit, &Bit)| graph.trace(a) == graph.trace(b);
    own.len() == other.len() && own.iter().zip(other).all(is_joined)
}

/// Checks that the cells `a` and `b` agree in the parameters `names`.
fn check_alike(graph: &Graph, [a, b]: [ScopeId; 2], names: &[&str]) -> Result<()> {
    for name in names {
        let [own, other] = [a, b].map(|cell| graph[cell].module.parameter(name).unwrap_or_default());
        if own != other {
            let (path, far) = (&graph[a].path, &graph[b]);
            let cause = format!(
                "{path} has {name} = {own}, and its other end {} at {} has {other}",
                far.path, far.place
            );
            return Err(graph.refuse(a, cause));
        }
    }
    Ok(())
}

fn check_plugs(graph: &Graph) -> Result<()> {
    for (module, side) in PLUGS {
        let (incoming, far_side) = if side == "in" { ("valid", "out") } else { ("ready", "in") };
        for cell in graph.cells(module) {
            let pipe = source(graph, graph.pin_bit(cell, &format!("{side}_{incoming}")));
            let is_plugged = |pipe: ScopeId| {
                ["valid", "ready", "data"].iter().all(|wire| {
                    let own = graph.pin(cell, &format!("{side}_{wire}"));
                    own.is_empty() || are_joined(graph, &own, &graph.pin(pipe, &format!("{far_side}_{wire}")))
                })
            };
            if !pipe.is_some_and(|(pipe, ..)| graph[pipe].module.role == Role::Cell && is_plugged(pipe)) {
                let cause =
                    format!("the valid, ready and data of {} are not those of one pipe", graph[cell].path);
                return Err(graph.refuse(cell, cause));
            }
        }
    }
    Ok(())
}
