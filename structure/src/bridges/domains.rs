//! The design's clocks and shared resets. Each has a wire of one name on every FPGA, and stands for the host's.

use super::{Wires, are_joined, source};
use crate::circuit::{Bit, Direction, Driver, Graph, Role, ScopeId};
use crate::{Result, differs};

const CLOCK: &str = "kerf_clk";
const RESET: &str = "kerf_shared_reset_";
/// The cells that may run on another clock than the main one, if they take their `clear` from its domain.
const IN_DOMAINS: [&str; 6] =
    ["kerf_sender", "kerf_receiver", "kerf_local_pipe", "kerf_stripe_demux", "kerf_stripe_mux", "kerf_alarm"];
/// This one is cleared with its block, and runs on the clock of the pipe that it feeds.
const SKID: &str = "kerf_skid_fifo";

/// A cell at which a stream enters or leaves a pipe.
pub(crate) struct PipeEnd {
    pub cell: ScopeId,
    /// The block beside it.
    pub block: ScopeId,
    /// Its pin that is to have the far block's half of the handshake.
    pub far: Bit,
}

/// Has each clock and shared reset of the other FPGAs be the host's of the same name.
pub(super) fn join(graph: &Graph, main: Bit, wires: &mut Wires) -> Result<()> {
    let (host, mut resets) = (graph.tops[0], Vec::new());
    for &top in &graph.tops {
        let inputs = graph[top].module.ports().filter(|port| port.direction == Some(Direction::Input));
        for port in inputs.filter(|port| port.name.starts_with(CLOCK) || port.name == "kerf_gate_clk") {
            let absent = || differs(&*port.place, format!("the host has no clock {}", port.name));
            let own = match &*port.name {
                CLOCK | "kerf_gate_clk" => main,
                name => graph.wire_bit(host, name).filter(|_| top != host).ok_or_else(absent)?,
            };
            wires.extend(graph.bits(top, port).map(|bit| (bit, Driver::Wire(own))));
        }
        // The wires between the cells that catch a reset and take it across are the host's alone.
        let named = graph[top].module.wires().filter(|wire| top != host && wire.name.starts_with(RESET));
        resets.extend(named.flat_map(|wire| graph.bits(top, wire).map(move |bit| (wire, bit))));
    }
    for (wire, bit) in resets {
        let fault = |what: &str| differs(&*wire.place, format!("{} {what}", wire.name));
        let own = graph.wire_bit(host, &wire.name).filter(|&own| is_in_group(graph, own));
        let own = own.ok_or_else(|| fault("does not start the split afresh on the host"))?;
        if !is_hold(graph, bit) {
            return Err(fault("is not this FPGA's reset"));
        }
        wires.push((bit, Driver::Wire(own)));
    }
    Ok(())
}

/// The module of the cell that drives `bit`, with its output and the cell.
fn driving<'a>(graph: &Graph<'a>, bit: Bit) -> Option<(&'a str, &'a str, ScopeId)> {
    source(graph, bit).map(|(cell, pin, _)| (&*graph[cell].module.name, pin, cell))
}

fn is_hold(graph: &Graph, bit: Bit) -> bool {
    match driving(graph, bit) {
        Some(("kerf_domain", "own_hold", cell)) => {
            matches!(driving(graph, graph.pin_bit(cell, "hold")), Some(("kerf_remote_reset", "hold", _)))
        }
        found => matches!(found, Some(("kerf_remote_reset", "hold", _))),
    }
}

/// Whether the host's `reset` is a member of the group that starts every FPGA afresh.
fn is_in_group(graph: &Graph, reset: Bit) -> bool {
    let before = |bit: Bit, stage: (&str, &str)| match driving(graph, bit) {
        Some((module, _, cell)) if module == stage.0 => graph.pin_bit(cell, stage.1),
        _ => bit,
    };
    let is_reset = |member| {
        let crossing = before(member, ("kerf_reset_crossing", "from_reset"));
        are_joined(graph, &[before(crossing, ("kerf_reset_catch", "reset"))], &[reset])
    };
    let hosts = graph.cells("kerf_host_reset").into_iter();
    let mut groups = hosts.filter_map(|cell| driving(graph, graph.pin_bit(cell, "design_reset")));
    groups.any(|(module, _, group)| {
        module == "kerf_reset_group" && graph.pin(group, "members").into_iter().any(is_reset)
    })
}

/// The domain from which `cell` takes its `clear`, if it does.
fn domain_of(graph: &Graph, cell: ScopeId) -> Option<ScopeId> {
    match driving(graph, graph.pin_bit(cell, "clear"))? {
        ("kerf_domain", "own_clear", domain) if IN_DOMAINS.contains(&&*graph[cell].module.name) => {
            Some(domain)
        }
        _ => None,
    }
}

/// The wire of an endpoint that the `wipe` of `cell` stands for. A domain takes it to the cell's clock.
pub(super) fn wipe_of(graph: &Graph, cell: ScopeId) -> Vec<Bit> {
    let Some(domain) = domain_of(graph, cell) else { return graph.pin(cell, "wipe") };
    let place = source(graph, graph.pin_bit(cell, "wipe"))
        .filter(|found| (found.0, found.1) == (domain, "own_wipes"));
    Vec::from_iter(place.and_then(|(.., place)| graph.pin(domain, "wipes").get(place).copied()))
}

/// Each cell that has a clock, with the clock that it must have. It is found before the cells become wires.
pub(super) fn wanted_clocks(graph: &Graph, main: Bit) -> Vec<(ScopeId, Bit)> {
    let (mut wanted, crossings) = (Vec::new(), graph.cells("kerf_reset_crossing"));
    for cell in graph.scopes(Role::Cell) {
        let fed = source(graph, graph.pin_bit(cell, "out_ready")).filter(|_| graph[cell].module.name == SKID);
        let own =
            domain_of(graph, fed.map_or(cell, |pipe| pipe.0)).map(|domain| graph.pin_bit(domain, "own_clk"));
        // What catches a reset of another domain runs on the clock from which that then crosses.
        let mut after = crossings
            .iter()
            .copied()
            .filter(|&next| source(graph, graph.pin_bit(next, "from_reset")).is_some_and(|it| it.0 == cell));
        wanted.push((cell, own.or_else(|| Some(graph.pin_bit(after.next()?, "from_clk"))).unwrap_or(main)));
        // Two cells that hand words to each other share a clock.
        for pin in ["in_valid", "out_ready"] {
            let neighbour = source(graph, graph.pin_bit(cell, pin)).map(|found| found.0);
            let neighbour = neighbour.filter(|&other| graph[other].module.role == Role::Cell);
            wanted.extend(
                neighbour.into_iter().flat_map(|other| graph.pin(other, "clk")).map(|clock| (cell, clock)),
            );
        }
    }
    wanted
}

/// The clocks that some FPGA or some domain has, the main one first.
pub(super) fn clocks(graph: &Graph, main: Bit) -> Vec<Bit> {
    let ports = graph.tops.iter().flat_map(|&top| {
        let own = graph[top].module.ports().filter(|port| port.name.starts_with(CLOCK));
        own.flat_map(move |port| graph.bits(top, port))
    });
    let domains = graph.cells("kerf_domain").into_iter().map(|cell| graph.pin_bit(cell, "own_clk"));
    [main].into_iter().chain(ports).chain(domains).collect()
}

/// The ends of pipes that are wired straight to a block.
pub(super) fn pipe_ends(graph: &Graph) -> Vec<PipeEnd> {
    let mut ends = Vec::new();
    let is_end = |name: &str| name == SKID || IN_DOMAINS.contains(&name);
    for cell in graph.scopes(Role::Cell).filter(|&cell| is_end(&graph[cell].module.name)) {
        // A pipe within one FPGA runs on its sender's clock.
        let (own, far) = match graph[cell].module.port("in_valid") {
            Some(_) => ("in_valid", "in_ready"),
            None => ("out_ready", "out_valid"),
        };
        let block = graph.block_behind(graph.pin_bit(cell, own));
        ends.extend(block.map(|block| PipeEnd { cell, block, far: graph.pin_bit(cell, far) }));
    }
    ends
}
