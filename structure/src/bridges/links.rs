//! Finds the far end of each link, pipe, set of stripes and slicer.
//!
//! Two endpoints face each other if their FPGAs' ports name the same link. A sender's words come out of the receiver that
//! has the same place on the far endpoint's buses.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::domains::wipe_of;
use super::{Wires, are_joined, check_alike, source};
use crate::Result;
use crate::circuit::{Bit, Driver, Graph, ScopeId};

const LINK_PORTS: [&str; 7] =
    ["user_clk", "channel_up", "tx_tdata", "tx_tvalid", "tx_tready", "rx_tdata", "rx_tvalid"];
/// What the two ends of a link, of a hop and of a set of stripes must agree on.
const FRAMING: [&str; 4] = ["BEAT", "REPLAY_BITS", "LONGEST", "PLAN"];
const LAYOUT: [&str; 8] = ["WIDTH", "DEPTH", "BEAT", "SLOTS", "ROW_BITS", "GRANULE", "BITS", "BURST"];
const SCHEDULE: [&str; 4] = ["WIDTH", "STRIPES", "TURNS", "ORDER"];
const SLICING: [&str; 3] = ["WIDTH", "SLICE", "SLICES"];

/// Returns the number of hops.
pub(super) fn join_pipes(graph: &Graph, fpgas: &[String], wires: &mut Wires) -> Result<usize> {
    let peers = pair_endpoints(graph, fpgas)?;
    for (&own, &peer) in &peers {
        wires.push((graph.pin_bit(own, "peer_hold"), Driver::Wire(graph.pin_bit(peer, "hold"))));
    }
    let senders = places(graph, "kerf_sender", "send", "open")?;
    let mut receivers = places(graph, "kerf_receiver", "receive", "chosen")?;
    let alone =
        |cell: ScopeId| graph.refuse(cell, format!("{} has no other end across its link", graph[cell].path));
    for (&(endpoint, stream), &sender) in &senders {
        let receiver = peers.get(&endpoint).and_then(|&peer| receivers.remove(&(peer, stream)));
        let receiver = receiver.ok_or_else(|| alone(sender))?;
        check_alike(graph, [receiver, sender], &LAYOUT)?;
        join(graph, [sender, receiver], wires);
    }
    receivers.into_values().next().map_or(Ok(senders.len()), |receiver| Err(alone(receiver)))
}

/// Makes one set of wires of the stream that goes into `entry` and comes out of `exit`.
fn join(graph: &Graph, [entry, exit]: [ScopeId; 2], wires: &mut Wires) {
    // With no width, the data pins have one bit that does not cross.
    let has_data = graph[entry].module.parameter("WIDTH") != Some("0");
    let mut add = |targets: Vec<Bit>, sources: Vec<Bit>| {
        wires.extend(targets.into_iter().zip(sources.into_iter().map(Driver::Wire)));
    };
    add(graph.pin(exit, "out_valid"), graph.pin(entry, "in_valid"));
    add(graph.pin(entry, "in_ready"), graph.pin(exit, "out_ready"));
    if has_data {
        add(graph.pin(exit, "out_data"), graph.pin(entry, "in_data"));
    }
}

/// The endpoint that each faces.
fn pair_endpoints(graph: &Graph, fpgas: &[String]) -> Result<BTreeMap<ScopeId, ScopeId>> {
    let mut ends = BTreeMap::new();
    for cell in graph.cells("kerf_endpoint") {
        let (fpga, input) = (graph[cell].fpga, graph.locate(graph.trace(graph.pin_bit(cell, "rx_tvalid"))));
        let is_wired = |prefix: &&str| {
            let own = |port| graph.pin(graph.tops[fpga], &format!("{prefix}_{port}"));
            LINK_PORTS.iter().all(|port| are_joined(graph, &graph.pin(cell, port), &own(port)))
        };
        let prefix = input.and_then(|(_, port, _)| port.name.strip_suffix("_rx_tvalid")).filter(is_wired);
        let Some((link, peer)) = prefix.and_then(|prefix| prefix.strip_prefix("kerf_link")?.split_once('_'))
        else {
            return Err(
                graph.refuse(cell, format!("{} is not wired to the ports of one link", graph[cell].path))
            );
        };
        ends.insert((link, &*fpgas[fpga], peer), cell);
    }
    let mut peers = BTreeMap::new();
    for (&(link, own, peer), &cell) in &ends {
        let Some(&far) = ends.get(&(link, peer, own)) else {
            return Err(
                graph.refuse(cell, format!("link {link} has no end on {peer} that leads back to {own}"))
            );
        };
        check_alike(graph, [cell, far], &FRAMING)?;
        peers.insert(cell, far);
    }
    Ok(peers)
}

/// Each instance of `module`, by its endpoint and its stream's number there. The endpoint's ports for it start with `bus`,
/// and the input `marker` gets one bit of them.
fn places(
    graph: &Graph,
    module: &str,
    bus: &str,
    marker: &str,
) -> Result<BTreeMap<(ScopeId, usize), ScopeId>> {
    let mut found = BTreeMap::new();
    for cell in graph.cells(module) {
        let miswired = |pin: &str| {
            graph.refuse(
                cell,
                format!("{pin} of {} is not wired as the rest of its stream is", graph[cell].path),
            )
        };
        let (endpoint, _, stream) =
            source(graph, graph.pin_bit(cell, marker)).ok_or_else(|| miswired(marker))?;
        for port in graph[cell].module.ports() {
            let name = match &*port.name {
                "link_clk" => "user_clk".to_owned(),
                "wipe" | "link_wipe" => port.name.clone(),
                "clk" | "clear" => continue,
                name if name.starts_with("in_") || name.starts_with("out_") => continue,
                name => format!("{bus}_{name}"),
            };
            let Some(whole) = graph[endpoint].module.port(&name) else { return Err(miswired(marker)) };
            // A port of the endpoint is for all streams alike, or has a field for each.
            let (width, is_shared) = (port.nodes.len(), whole.nodes.len() == port.nodes.len());
            let field =
                graph.bits(endpoint, whole).skip(if is_shared { 0 } else { stream * width }).take(width);
            let own = if port.name == "wipe" { wipe_of(graph, cell) } else { graph.pin(cell, &port.name) };
            if !are_joined(graph, &own, &Vec::from_iter(field)) {
                return Err(miswired(&port.name));
            }
        }
        if found.insert((endpoint, stream), cell).is_some() {
            return Err(miswired(marker));
        }
    }
    Ok(found)
}

/// `wires` has those of every pipe already.
pub(super) fn join_stripes(graph: &Graph, wires: &mut Wires) -> Result<()> {
    for (demux, mux) in facing(graph, wires, "kerf_stripe_mux", ["stripe"; 2]) {
        let Some(demux) = demux else {
            let cause = format!(
                "the stripes of {} are not those of one demultiplexer, in their order",
                graph[mux].path
            );
            return Err(graph.refuse(mux, cause));
        };
        check_alike(graph, [mux, demux], &SCHEDULE)?;
        join(graph, [demux, mux], wires);
    }
    Ok(())
}

/// `wires` has those of every pipe and every set of stripes already.
pub(super) fn join_slices(graph: &Graph, wires: &mut Wires) -> Result<()> {
    for (slicer, splicer) in facing(graph, wires, "kerf_splicer", ["out", "in"]) {
        let Some(slicer) = slicer else {
            let cause = format!("the slices of {} are not those of one slicer", graph[splicer].path);
            return Err(graph.refuse(splicer, cause));
        };
        check_alike(graph, [splicer, slicer], &SLICING)?;
        join(graph, [slicer, splicer], wires);
    }
    Ok(())
}

/// Each instance of `module`, after the cell whose stream `sent` arrives whole at its stream `taken`, if there is one.
fn facing(
    graph: &Graph,
    wires: &Wires,
    module: &str,
    [sent, taken]: [&str; 2],
) -> Vec<(Option<ScopeId>, ScopeId)> {
    let cells = graph.cells(module);
    let piped: FxHashMap<_, _> = wires.iter().copied().filter(|_| !cells.is_empty()).collect();
    let through_pipes = |bit: Bit| {
        let hops = std::iter::successors(Some(graph.trace(bit)), |bit| match piped.get(bit) {
            Some(&Driver::Wire(source)) => Some(graph.trace(source)),
            _ => None,
        });
        hops.take(piped.len() + 1).last().unwrap_or(bit)
    };
    let far_end = |cell: ScopeId| {
        let (far, ..) = source(graph, through_pipes(graph.pin_bit(cell, &format!("{taken}_valid"))))?;
        let pins =
            |wire| [graph.pin(far, &format!("{sent}_{wire}")), graph.pin(cell, &format!("{taken}_{wire}"))];
        let ([ready_read, ready], [valid, valid_read], [data, data_read]) =
            (pins("ready"), pins("valid"), pins("data"));
        let pairs = [(ready_read, ready), (valid_read, valid), (data_read, data)];
        pairs.into_iter().all(|(read, driven)| read.into_iter().map(through_pipes).eq(driven)).then_some(far)
    };
    cells.iter().map(|&cell| (far_end(cell), cell)).collect()
}
