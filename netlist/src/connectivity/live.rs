//! Which ports a module really reads, followed down its hierarchy.

use kerf_verilog::Direction;
use rustc_hash::FxHashSet;

use super::{Graph, SignalId};
use crate::library::{Library, ModuleId};

/// The ports of `module` whose value can reach one of its outputs or any procedural code, and the outputs
/// themselves. An input that is not among them can be driven with anything.
pub(crate) fn live_ports(library: &Library, module: ModuleId) -> FxHashSet<String> {
    let graph = library.graph(module);
    let conditional: FxHashSet<_> = library.conditional_names(module).into_iter().collect();
    let procedural = graph.procedural.iter().flat_map(|stretch| &graph.reads[stretch.clone()]);
    let roots = conditional.iter().filter_map(|name| graph.find(name));
    let is_live = graph.heard(library, roots.chain(procedural.map(|read| read.signal)).collect());
    let is_read =
        |port: &&str| conditional.contains(port) || graph.find(port).is_none_or(|port| is_live[port]);
    library.ports(module).into_iter().filter(is_read).map(String::from).collect()
}

impl Graph {
    /// For each signal, whether it can reach an output, a port that an instance reads, or one of `pending`.
    pub fn heard(&self, library: &Library, mut pending: Vec<SignalId>) -> Vec<bool> {
        pending.extend(self.ports.iter().filter(|&&port| self.is_output(port)));
        for connection in &self.connections {
            let child = self.children[connection.child].module;
            let is_read = |child| connection.port.is_empty() || library.reads(child, &connection.port);
            if child.is_none_or(is_read) && self.direction(library, connection) != Direction::Output {
                pending.extend(self.reads_on(connection).iter().map(|read| read.signal));
            }
        }
        let mut is_heard = vec![false; self.signals.len()];
        while let Some(signal) = pending.pop() {
            if !std::mem::replace(&mut is_heard[signal], true) {
                let reads = self.drivers_of(signal).flat_map(|driver| self.reads_of(driver));
                pending.extend(reads.map(|read| read.signal));
            }
        }
        is_heard
    }
}
