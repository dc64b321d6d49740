//! The arrows between boxes, the labels of cuts, and uncuttable nets.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{Builder, Detail, Edge, Line, Node, listed};
use crate::document::counted;
use crate::{Channel, Cut};

/// The channels that lead from one block to another, through any FIFOs that are not shown.
pub(super) struct Wire<'a> {
    pub ends: [usize; 2],
    channels: Vec<&'a Channel>,
}

fn is_data(channel: &Channel) -> bool {
    ["stream", "buffer", "wires"].contains(&channel.kind.as_str())
}

impl<'a> Builder<'a> {
    pub fn wires(&self, detail: Detail) -> Vec<Wire<'a>> {
        let wires = self.report.graph.channels.iter().filter_map(|channel| {
            Some(Wire { ends: self.find([&channel.from, &channel.to])?, channels: vec![channel] })
        });
        let mut wires: Vec<_> = wires.collect();
        if detail == Detail::Everything {
            return wires;
        }
        wires.extend(self.tied_sides(&wires));
        wires.retain(|wire| wire.channels.iter().all(|channel| is_data(channel)));
        let (onward, first): (Vec<_>, Vec<_>) =
            wires.into_iter().partition(|wire| self.is_fifo(wire.ends[0]));
        let mut onward: HashMap<_, _> = onward.into_iter().map(|wire| (wire.ends[0], wire)).collect();
        let follow = |mut wire: Wire<'a>| {
            while self.is_fifo(wire.ends[1]) {
                let next = onward.remove(&wire.ends[1])?;
                wire.ends[1] = next.ends[1];
                wire.channels.extend(next.channels);
            }
            Some(wire)
        };
        first.into_iter().filter_map(follow).collect()
    }

    fn is_fifo(&self, block: usize) -> bool {
        self.blocks[block].kind == "fifo"
    }

    /// Where only one side of a FIFO is a channel, its words still flow on the other, through an uncuttable net.
    fn tied_sides(&self, wires: &[Wire]) -> Vec<Wire<'a>> {
        let mut sides = vec![[false; 2]; self.blocks.len()];
        for wire in wires.iter().filter(|wire| wire.channels[0].kind != "status") {
            (sides[wire.ends[0]][0], sides[wire.ends[1]][1]) = (true, true);
        }
        let ties =
            self.report.graph.ties.iter().filter_map(|tie| self.find([&tie.between[0], &tie.between[1]]));
        let pairs = ties.flat_map(|[a, b]| [[a, b], [b, a]]);
        let pairs = pairs.filter(|&[fifo, peer]| self.is_fifo(fifo) && self.blocks[peer].is_instance());
        let wires = pairs.filter_map(|[fifo, peer]| {
            let ends = match sides[fifo] {
                [false, true] => [fifo, peer],
                [true, false] => [peer, fifo],
                _ => return None,
            };
            sides[fifo] = [true; 2];
            Some(Wire { ends, channels: Vec::new() })
        });
        wires.collect()
    }

    pub fn add_wires(&mut self, wires: Vec<Wire<'a>>) {
        let mut merged = BTreeMap::<_, Vec<_>>::new();
        for Wire { ends, channels } in wires {
            let line =
                if channels.iter().all(|channel| is_data(channel)) { Line::Data } else { Line::Control };
            let ends = [0, 1].map(|side| {
                let peer = self.node_of[ends[1 - side]].filter(|_| line == Line::Data);
                self.end(ends[side], side, peer)
            });
            merged.entry((ends, line)).or_default().extend(channels);
        }
        for (([from, to], line), channels) in merged {
            // A bundle is named after one of its wires, which may have readers at home too.
            let crosses = self.view.nodes[from].lane != self.view.nodes[to].lane;
            let cut_of = |channel: &Channel| {
                self.cuts.get(channel.name.as_str()).copied().filter(|_| crosses || channel.kind != "wires")
            };
            let mut cuts: Vec<_> = channels.iter().filter_map(|channel| cut_of(channel)).collect();
            cuts.dedup_by_key(|cut| &cut.channel);
            let tooltip = listed(channels.iter().map(|channel| {
                let Channel { name, kind, width, .. } = channel;
                let way = cut_of(channel).map(|cut| format!(", cut: {}", cut.routes().join(" and ")));
                format!("{name}: {kind}, {}{}", counted(*width as u64, "bit"), way.unwrap_or_default())
            }));
            let mut stops = vec![from, to];
            if line == Line::Data && !cuts.is_empty() {
                stops.insert(1, self.view.nodes.len());
                self.view.nodes.push(cut_label(&cuts, self.view.nodes[from].lane, tooltip.clone()));
            }
            let is_cut = !cuts.is_empty();
            let edges = stops.windows(2).filter(|ends| ends[0] != ends[1]);
            self.view.edges.extend(edges.map(|ends| Edge {
                ends: [ends[0], ends[1]],
                line,
                is_cut,
                tooltip: tooltip.clone(),
            }));
        }
    }

    /// An uncuttable net between two hidden blocks is drawn between the shown ones that are nearest to them by other such nets.
    pub fn add_ties(&mut self, detail: Detail) {
        let ties = self.report.graph.ties.iter();
        let ties: Vec<_> =
            ties.filter_map(|tie| Some((self.find([&tie.between[0], &tie.between[1]])?, tie))).collect();
        let (mut nearest, mut neighbours) = (self.node_of.clone(), vec![Vec::new(); self.blocks.len()]);
        for &([a, b], _) in &ties {
            neighbours[a].push(b);
            neighbours[b].push(a);
        }
        for block in (0..nearest.len()).filter(|&block| self.blocks[block].kind == "ports") {
            let is_drawn = |&other: &usize| detail == Detail::Everything || self.node_of[other].is_some();
            nearest[block] = neighbours[block].iter().any(is_drawn).then(|| self.end(block, 2, None));
        }
        let mut reached: Vec<_> = (0..nearest.len()).filter(|&block| nearest[block].is_some()).collect();
        let mut next = 0;
        while let Some(&block) = reached.get(next) {
            next += 1;
            for &other in &neighbours[block] {
                if nearest[other].is_none() {
                    nearest[other] = nearest[block];
                    reached.push(other);
                }
            }
        }
        let mut merged = BTreeMap::<_, Vec<_>>::new();
        for ([a, b], tie) in ties {
            if let Some((a, b)) = nearest[a].zip(nearest[b]).filter(|(a, b)| a != b) {
                let line = format!("joined by {} at {}:{}: {}", tie.net, tie.file, tie.line, tie.reason);
                merged.entry([a.min(b), a.max(b)]).or_default().push(line);
            }
        }
        self.view.edges.extend(merged.into_iter().map(|(ends, lines)| Edge {
            ends,
            line: Line::Tie,
            is_cut: false,
            tooltip: listed(lines.into_iter()),
        }));
    }
}

fn cut_label(cuts: &[&Cut], lane: usize, tooltip: String) -> Node {
    let routes: BTreeSet<_> = cuts.iter().flat_map(|cut| cut.routes()).collect();
    let label = match routes.first() {
        Some(route) if routes.len() == 1 => route.clone(),
        _ => counted(routes.len() as u64, "route"),
    };
    let gbps: f64 = cuts.iter().map(|cut| cut.demand_gbps).sum();
    let count = if cuts.len() > 1 { format!("{} cuts, ", cuts.len()) } else { String::new() };
    Node {
        kind: "cut".to_owned(),
        label,
        note: format!("{count}{gbps:.2} Gb/s"),
        tooltip,
        lane,
        blocks: Vec::new(),
    }
}
