//! Finds the blocks that wait for each other at the end of a run that hangs.

use std::collections::{HashMap, VecDeque};

use kerf_timing::{HandshakeGraph, Job, SINK, SOURCE, Token, Wait};

use crate::ports::Bench;
use crate::ports::dut::Dut;
use crate::trace::{Activity, Trace};

/// An owner that may be waiting at a handshake.
#[derive(Clone, Copy)]
struct Edge {
    handshake: usize,
    from: usize,
    to: usize,
    is_full: bool,
}

/// The shortest cycle of waits, if there is one. Of a channel's probes, the first is at its sender and the last
/// at its receiver.
pub(crate) fn cycle(bench: &Bench, dut: &Dut, trace: &Trace) -> Vec<Wait> {
    let graph = &bench.graph;
    let mut seen: HashMap<&str, [Activity; 2]> = HashMap::new();
    for (probe, &activity) in dut.probes.iter().zip(&trace.probes) {
        seen.entry(&probe.channel).or_insert([activity; 2])[SINK] = activity;
    }
    let mut edges = Vec::new();
    for (handshake, found) in graph.handshakes.iter().enumerate() {
        let owner =
            |side: usize| found.sides[side].owner.filter(|&owner| graph.owners[owner].job != Job::Ports);
        let (Some([entry, exit]), Some(source), Some(sink)) =
            (seen.get(&*found.name), owner(SOURCE), owner(SINK))
        else {
            continue;
        };
        // A strobe stays low while its block waits.
        let is_strobe = |side: usize| found.sides[side].at_once.contains(&(2 * handshake + 1 - side));
        if !entry.ready && (entry.valid || is_strobe(SOURCE)) {
            edges.push(Edge { handshake, from: source, to: sink, is_full: true });
        }
        if !exit.valid && (exit.ready || is_strobe(SINK) || found.token == Token::Start) {
            edges.push(Edge { handshake, from: sink, to: source, is_full: false });
        }
    }
    // Starts queue up behind any block that waits, so they are blamed only if words cannot be.
    let words = Vec::from_iter(
        edges.iter().copied().filter(|edge| graph.handshakes[edge.handshake].token == Token::Word),
    );
    let found = shortest(&words).or_else(|| shortest(&edges)).unwrap_or_default();
    let waits = found.iter().filter(|edge| !is_buffer(graph, edge.from)).map(|edge| Wait {
        block: graph.owners[edge.from].name.clone(),
        channel: match is_buffer(graph, edge.to) {
            true => graph.owners[edge.to].name.clone(),
            false => graph.handshakes[edge.handshake].name.clone(),
        },
        is_full: edge.is_full,
    });
    waits.collect()
}

fn is_buffer(graph: &HandshakeGraph, owner: usize) -> bool {
    matches!(graph.owners[owner].job, Job::Fifo | Job::PingPong(..))
}

/// One with a full buffer comes before one without, because a depth may clear it.
fn shortest(edges: &[Edge]) -> Option<Vec<Edge>> {
    let mut onward: HashMap<_, Vec<_>> = HashMap::new();
    for edge in edges.iter() {
        onward.entry(edge.from).or_default().push(*edge);
    }
    let through = |first: &Edge| {
        let (mut came, mut pending) = (HashMap::from([(first.to, *first)]), VecDeque::from([*first]));
        while let Some(last) = pending.pop_front().filter(|_| !came.contains_key(&first.from)) {
            for next in
                onward.get(&last.to).into_iter().flatten().filter(|next| next.handshake != last.handshake)
            {
                came.entry(next.to).or_insert_with(|| {
                    pending.push_back(*next);
                    *next
                });
            }
        }
        let before = |edge: &Edge| came.get(&edge.from).copied().filter(|_| edge.from != first.from);
        let mut cycle: Vec<_> = std::iter::successors(Some(*came.get(&first.from)?), before).collect();
        cycle.reverse();
        Some(cycle).filter(|cycle| cycle.len() > 1)
    };
    edges.iter().filter_map(through).min_by_key(|cycle| (!cycle.iter().any(|edge| edge.is_full), cycle.len()))
}

/// `cycle` as lines of a message.
pub(crate) fn account(cycle: &[Wait]) -> String {
    let lines = cycle.iter().zip(cycle.iter().cycle().skip(1)).map(|(wait, next)| {
        let (what, verb) = if wait.is_full { ("room", "reads") } else { ("a word", "writes") };
        format!("\n  {} waits for {what} in {}, which {} {verb}", wait.block, wait.channel, next.block)
    });
    let head = cycle.first().map(|_| "\nthese blocks are in a deadlock:".to_owned());
    head.into_iter().chain(lines).collect()
}
