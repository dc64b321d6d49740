//! The registers that can keep a block at work while its ports are still: counters, and the states of state machines.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Graph, SignalId, Width};
use crate::dataflow::Role;
use crate::design::Design;
use crate::library::{Library, ModuleId};
use crate::syntax::outline::{Part, Piece};
use crate::token::keyword::identifier;

/// So many registers are named in all. Each block gets its share of them, and a few at least.
const MOST_REGISTERS: usize = 1024;
const LEAST_SHARE: usize = 4;
/// The instances that are searched below one block.
const MOST_INSTANCES: usize = 256;
/// The signals that are followed back from one register.
const MOST_SIGNALS: usize = 256;

/// What a hierarchical name can reach in a module, whatever its parameters. That leaves out its generate blocks.
struct Reachable {
    counters: Vec<String>,
    instances: Vec<(String, ModuleId)>,
}

impl Design {
    /// The hierarchical names, below the top, of such registers in the blocks whose latency no report gives.
    pub fn counters(&self) -> Vec<String> {
        let (library, netlist) = (self.insides().library, &self.netlist);
        let unreported = netlist
            .blocks
            .iter_enumerated()
            .filter(|&(id, _)| self.costs[id].latency.is_none() && self.dataflow.roles[id] != Role::Fifo);
        let (mut names, mut roots) = (Vec::new(), Vec::new());
        for (_, block) in unreported {
            if let Some(instance) = block.instance() {
                roots.extend(instance.probe.clone().zip(library.find(&instance.module)));
            } else if let Some(glue) = block.glue().filter(|glue| !glue.edges.is_empty()) {
                let variables = glue.variables.iter().map(|&net| &netlist.nets[net]);
                let counting = variables.filter(|net| {
                    net.unpacked().is_empty()
                        && !net.packed().is_empty()
                        && net.bits().next().is_some_and(|bit| glue.reads.contains(&bit))
                });
                names.extend(counting.filter_map(|net| net.probe.clone()));
            }
        }
        names.truncate(MOST_REGISTERS / 2);
        let share = ((MOST_REGISTERS - names.len()) / roots.len().max(1)).max(LEAST_SHARE);
        let mut known = FxHashMap::default();
        for root in roots {
            let (mut pending, last) = (VecDeque::from([root]), (names.len() + share).min(MOST_REGISTERS));
            for _ in 0..MOST_INSTANCES {
                let Some((path, module)) = pending.pop_front().filter(|_| names.len() < last) else { break };
                let found = known.entry(module).or_insert_with(|| reachable(library, module));
                names.extend(found.counters.iter().map(|name| format!("{path}.{name}")));
                pending
                    .extend(found.instances.iter().map(|(name, child)| (format!("{path}.{name}"), *child)));
            }
            names.truncate(last);
        }
        names
    }
}

fn reachable(library: &Library, module: ModuleId) -> Reachable {
    if library.outside(module).is_some() || library.is_rewritten(module) {
        return Reachable { counters: Vec::new(), instances: Vec::new() };
    }
    let (graph, tokens, pieces) =
        (library.graph(module), library.tokens(module), &library.outline(module).pieces);
    let outermost = |at: usize| -> Option<&Piece> {
        pieces.get(pieces.partition_point(|piece| piece.tokens.end <= at)).filter(|piece| piece.depth == 0)
    };
    let is_vector = |&register: &SignalId| {
        let signal = &graph.signals[register];
        let is_plain = |piece: &Piece| match piece.part {
            Part::Header => matches!(tokens.get(signal.at - 1), "]" | "," | "("),
            part => part == Part::Declaration,
        };
        signal.width == Width::Wide && !signal.is_array && outermost(signal.at).is_some_and(is_plain)
    };
    let counters = graph.registers().filter(is_vector).filter(|&register| feeds_itself(graph, register));
    let instances = graph.children.iter().filter_map(|child| {
        let first = outermost(child.tokens.start)?.tokens.start;
        let has_parameters = tokens.get(first + 1) == "#";
        let name = if has_parameters { tokens.after_group(first + 2, child.tokens.end) } else { first + 1 };
        Some((identifier(tokens.name(name)), child.module?)).filter(|_| tokens.get(name + 1) == "(")
    });
    Reachable {
        counters: counters.map(|register| identifier(tokens.name(graph.signals[register].at))).collect(),
        instances: instances.collect(),
    }
}

/// Whether the next value of `register` follows from its present one, through no other register.
fn feeds_itself(graph: &Graph, register: SignalId) -> bool {
    let (mut pending, mut seen) = (VecDeque::from([register]), FxHashSet::default());
    while let Some(signal) = pending.pop_front().filter(|_| seen.len() < MOST_SIGNALS) {
        for read in graph.assignments(signal).flat_map(|driver| graph.reads_of(driver)) {
            if read.signal == register {
                return true;
            }
            if !graph.is_register(read.signal) && seen.insert(read.signal) {
                pending.push_back(read.signal);
            }
        }
    }
    false
}
