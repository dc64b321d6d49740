//! Checks that each island runs on a gated clock of its own, in step with the cells that carry its wires.

use rustc_hash::FxHashMap;

use super::source;
use crate::Result;
use crate::circuit::{Direction, Graph, Role};

/// Whether the instance `name` of a top-level is an island.
pub(crate) fn is_island(name: &str) -> bool {
    name.strip_prefix("kerf_island").is_some_and(|number| number.parse::<u32>().is_ok())
}

pub(super) fn check_clocks(graph: &Graph) -> Result<()> {
    // The island that each bit of a lane leaves or enters, by the node that drives it.
    let (mut steps, mut sides) = (FxHashMap::default(), FxHashMap::default());
    for island in graph.scopes(Role::Flattened).filter(|&scope| is_island(graph[scope].name)) {
        let driver = |scope, pin, module: &str| {
            let found = source(graph, graph.pin_bit(scope, pin)).map(|found| found.0);
            found.filter(|&cell| graph[cell].module.name == module)
        };
        let gate = driver(island, "kerf_clk", "kerf_clock_gate");
        let control = gate.and_then(|gate| driver(gate, "enable", "kerf_island"));
        if control.is_none_or(|control| steps.insert(control, island).is_some()) {
            return Err(graph.refuse(island, format!("{} has no gated clock of its own", graph[island].path)));
        }
        for port in graph[island].module.ports().filter(|port| port.direction == Some(Direction::Input)) {
            sides.extend(graph.bits(island, port).map(|bit| (graph.trace(bit), island)));
        }
    }
    for cell in graph.cells("kerf_wire_receiver") {
        let own = source(graph, graph.pin_bit(cell, "step")).and_then(|found| steps.get(&found.0));
        if own.is_none()
            || graph.pin(cell, "wires").iter().any(|bit| sides.get(bit).is_some_and(|fed| Some(fed) != own))
        {
            return Err(graph
                .refuse(cell, format!("{} does not step with the island that it feeds", graph[cell].path)));
        }
    }
    Ok(())
}
