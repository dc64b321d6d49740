//! The loops of a design's data, and the paths that fork and meet again.

use std::collections::{HashMap, HashSet};

use kerf_netlist::{BlockId, Channel, ChannelId, Design, Kind, PerChannel, Role};
use petgraph::algo::{bridges, dominators, kosaraju_scc};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, EdgeRef, Reversed, Walker};

/// A node for each group of blocks, and an edge for each stream or buffer between two, which has its channel.
/// The ports' group is left unjoined, so that input to output is no loop.
fn graph(design: &Design) -> DiGraph<(), ChannelId> {
    let flow = &design.dataflow;
    let mut graph = DiGraph::new();
    let nodes: Vec<_> = (0..flow.group_count).map(|_| graph.add_node(())).collect();
    for (id, Channel { kind, from, to, .. }) in flow.channels.iter_enumerated() {
        let ends =
            flow.groups[*from].zip(flow.groups[*to]).filter(|&(from, to)| from != to && from * to != 0);
        if let (Kind::Stream | Kind::Buffer, Some((from, to)), false) = (kind, ends, flow.is_routed(id)) {
            graph.add_edge(nodes[from], nodes[to], id);
        }
    }
    graph
}

/// Whether its words can come round to it again.
pub(crate) fn in_loops(design: &Design) -> PerChannel<bool> {
    let graph = graph(design);
    let parts = kosaraju_scc(&graph).into_iter().enumerate();
    let parts: HashMap<_, _> =
        parts.flat_map(|(part, nodes)| nodes.into_iter().map(move |node| (node, part))).collect();
    let mut is_looped = PerChannel::from(vec![false; design.dataflow.channels.len()]);
    for edge in graph.edge_references() {
        is_looped[*edge.weight()] = parts[&edge.source()] == parts[&edge.target()];
    }
    is_looped
}

/// Whether there is another way between its two ends.
pub(crate) fn on_reconvergent_paths(design: &Design) -> PerChannel<bool> {
    let graph = graph(design).into_edge_type::<petgraph::Undirected>();
    let mut is_arm = PerChannel::from(vec![false; design.dataflow.channels.len()]);
    for &channel in graph.edge_weights() {
        is_arm[channel] = true;
    }
    for edge in bridges(&graph) {
        is_arm[*edge.weight()] = graph.edges_connecting(edge.source(), edge.target()).count() > 1;
    }
    is_arm
}

/// The groups whose timing decides how words reach `block`, that one among them: those from the nearest block
/// through which all its words come, and then all before it, the ports' too. No way leads through `safe` channels.
pub(crate) fn feeders(design: &Design, block: BlockId, safe: &PerChannel<bool>) -> [Vec<usize>; 2] {
    let flow = &design.dataflow;
    let mut graph = graph(design);
    for (id, channel) in flow.channels.iter_enumerated().filter(|(_, channel)| channel.kind == Kind::Stream) {
        if let (Some(0), Some(to)) = (flow.groups[channel.from], flow.groups[channel.to]) {
            graph.add_edge(NodeIndex::new(0), NodeIndex::new(to), id);
        }
    }
    graph.retain_edges(|graph, edge| !safe[graph[edge]]);
    let target = NodeIndex::new(flow.groups[block].unwrap_or_default());
    let before: Vec<_> = Dfs::new(Reversed(&graph), target).iter(Reversed(&graph)).collect();
    let root = graph.add_node(());
    for &node in &before {
        if graph.neighbors_directed(node, petgraph::Incoming).next().is_none() {
            graph.add_edge(root, node, ChannelId::default());
        }
    }
    let is_working = |node: &NodeIndex| {
        let mut members = flow.groups.iter().zip(&flow.roles);
        members.any(|(group, role)| *group == Some(node.index()) && *role != Role::Fifo)
    };
    let dominators = dominators::simple_fast(&graph, root);
    let fork = dominators.strict_dominators(target).and_then(|mut all| all.find(is_working)).unwrap_or(root);
    let after: HashSet<_> = Dfs::new(&graph, fork).iter(&graph).collect();
    let near = before.iter().filter(|node| fork == root || after.contains(node));
    [near.map(|node| node.index()).collect(), before.iter().map(|node| node.index()).collect()]
}
