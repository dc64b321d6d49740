//! The paths from a module's inputs to its outputs, down its hierarchy, and the registers on them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::{Arc, Mutex};

use kerf_verilog::Direction;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Connection, Graph, SignalId, Timing};
use crate::library::black_box::Nature;
use crate::library::{Library, ModuleId};

/// The inputs that can change an output, by name, each with the fewest registers on the way.
pub(crate) type Sources = Arc<FxHashMap<String, u64>>;

/// The sources of each output that has been asked about.
#[derive(Debug, Default)]
pub(super) struct Known(Mutex<FxHashMap<SignalId, Sources>>);

/// The inputs of `module` that can change its port `output`.
pub(crate) fn sources(library: &Library, module: ModuleId, output: &str) -> Sources {
    Search { library, inside: Vec::new() }.sources(module, output)
}

/// Whether a register lies behind the port `output` of `module`. That is much quicker to find than all its sources.
pub(super) fn has_register(library: &Library, module: ModuleId, output: &str) -> bool {
    let mut pending = Vec::from_iter(library.graph(module).find(output).map(|signal| (module, signal)));
    let mut seen = FxHashSet::default();
    while let Some((module, signal)) = pending.pop() {
        if library.is_opaque(module) || !seen.insert((module, signal)) {
            continue;
        }
        let graph = library.graph(module);
        for driver in graph.assignments(signal) {
            if driver.is_clocked() {
                return true;
            }
            pending.extend(graph.reads_of(driver).iter().map(|read| (module, read.signal)));
        }
        for connection in graph.connections_of(signal) {
            let child = graph.children[connection.child].module;
            let child = child.filter(|_| graph.direction(library, connection) == Direction::Output);
            pending
                .extend(child.and_then(|child| Some((child, library.graph(child).find(&connection.port)?))));
        }
    }
    false
}

struct Search<'a> {
    library: &'a Library,
    /// The modules that are being searched, the outermost first.
    inside: Vec<ModuleId>,
}

impl Search<'_> {
    fn sources(&mut self, module: ModuleId, output: &str) -> Sources {
        let (graph, tokens) = (self.library.graph(module), self.library.tokens(module));
        let Some(output) = graph.find(output).filter(|&port| graph.is_output(port)) else {
            return Sources::default();
        };
        let known = || graph.paths.0.lock().expect("no search panics");
        if let Some(found) = known().get(&output) {
            return found.clone();
        }
        // Nothing is known of a black box, or of a module that is met again inside itself.
        let is_recursive = self.inside.contains(&module);
        let delays = match self.library.outside(module).map(|outside| &outside.nature) {
            Some(Nature::Core(_) | Nature::Modelled(_)) => vec![Some(1); graph.signals.len()],
            None | Some(Nature::Transparent(_)) if !is_recursive => self.delays(module, output),
            _ => vec![Some(0); graph.signals.len()],
        };
        let inputs = graph.ports.iter().filter(|&&port| port != output && graph.is_input(port));
        let named = |&port: &SignalId| Some((tokens.name(graph.signals[port].at).to_owned(), delays[port]?));
        let found: Sources = Arc::new(inputs.filter_map(named).collect());
        if !is_recursive {
            known().insert(output, found.clone());
        }
        found
    }

    /// For each signal of `module`, the fewest registers between it and `output`.
    fn delays(&mut self, module: ModuleId, output: SignalId) -> Vec<Option<u64>> {
        let graph = self.library.graph(module);
        let mut delays = vec![None; graph.signals.len()];
        let mut pending = BinaryHeap::from([(Reverse(0), output)]);
        self.inside.push(module);
        while let Some((Reverse(delay), signal)) = pending.pop() {
            if delays[signal].is_some() {
                continue;
            }
            delays[signal] = Some(delay);
            let mut reach = |source: SignalId, registers: u64| {
                if delays[source].is_none() {
                    pending.push((Reverse(delay + registers), source));
                }
            };
            for driver in graph.assignments(signal) {
                for read in graph.reads_of(driver) {
                    reach(read.signal, u64::from(driver.is_clocked()));
                }
                if let Timing::Clocked(events) = driver.timing {
                    graph.events[events].iter().for_each(|edge| reach(edge.signal, 1));
                }
            }
            for connection in graph.connections_of(signal) {
                if graph.direction(self.library, connection) != Direction::Input {
                    self.through(graph, connection, &mut reach);
                }
            }
        }
        self.inside.pop();
        delays
    }

    /// Calls `reach` for each signal that can change the output of an instance on `connection`.
    fn through(&mut self, graph: &Graph, connection: &Connection, reach: &mut impl FnMut(SignalId, u64)) {
        let child = &graph.children[connection.child];
        let inner = child.module.map(|module| self.sources(module, &connection.port));
        for other in &graph.connections[child.connections.clone()] {
            if let Some(registers) = inner.as_ref().map_or(Some(0), |inner| inner.get(&other.port).copied()) {
                graph.reads_on(other).iter().for_each(|read| reach(read.signal, registers));
            }
        }
    }
}
