//! Which names a module really reads, followed down its hierarchy.

use std::collections::HashSet;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::library::{Library, ModuleId};
use super::outline::{Part, connections};
use super::token::Kind;

/// The ports of `module` whose value can reach one of its outputs or any procedural code, and the outputs
/// themselves. An input that is not among them can be driven with anything.
pub(super) fn live_ports(library: &Library, module: ModuleId) -> HashSet<String> {
    let (tokens, outline) = (library.tokens(module), library.outline(module));
    let ports = library.ports(module);
    // A name after a dot counts too: it may be a net in a generate block.
    let all_names =
        |range: Range<usize>| range.filter(|&at| tokens.kind(at) == Kind::Name).map(|at| tokens.name(at));
    let mut pending = library.conditional_names(module);
    let mut feeds: FxHashMap<&str, Vec<Range<usize>>> = FxHashMap::default();
    let mut orders: FxHashMap<ModuleId, Vec<&str>> = FxHashMap::default();
    for piece in &outline.pieces {
        let range = piece.tokens.clone();
        match piece.part {
            Part::Header | Part::Port => {
                let mut outward = false;
                for at in range {
                    match tokens.get(at) {
                        "input" => outward = false,
                        "output" | "inout" => outward = true,
                        _ if outward && tokens.kind(at) == Kind::Name => pending.push(tokens.name(at)),
                        _ => {}
                    }
                }
            }
            Part::Assign | Part::Declaration => {
                for assignment in tokens.split(range) {
                    let value = tokens.after("=", assignment.clone());
                    if value < assignment.end {
                        for target in all_names(assignment.start..value) {
                            feeds.entry(target).or_default().push(assignment.clone());
                        }
                    }
                }
            }
            Part::Instance => {
                // A hierarchical reference into the instance may read any of its ports.
                let name = if tokens.get(range.start + 1) == "#" {
                    tokens.after_group(range.start + 2, range.end)
                } else {
                    range.start + 1
                };
                feeds.entry(tokens.name(name)).or_default().push(name..range.end);
                let child = library.find(tokens.name(range.start));
                let order = child
                    .map_or(&[][..], |child| orders.entry(child).or_insert_with(|| library.ports(child)));
                for (position, (port, value)) in connections(tokens, piece).into_iter().enumerate() {
                    let port = port.map(|at| tokens.name(at)).or(order.get(position).copied());
                    if port == Some("*") {
                        pending.extend(order);
                    } else if child.zip(port).is_none_or(|(child, port)| library.reads(child, port)) {
                        pending.extend(all_names(value));
                    }
                }
            }
            Part::Constant | Part::Process | Part::Other => pending.extend(all_names(range)),
        }
    }
    let mut live = FxHashSet::default();
    while let Some(name) = pending.pop() {
        if live.insert(name) {
            pending.extend(feeds.remove(name).into_iter().flatten().flat_map(|range| all_names(range)));
        }
    }
    ports.into_iter().filter(|port| live.contains(port)).map(String::from).collect()
}
