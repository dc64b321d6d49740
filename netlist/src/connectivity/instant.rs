//! What a module does between clock edges: which outputs follow which inputs, and which inputs it can remember.

use std::sync::{Arc, Mutex};

use kerf_verilog::Direction;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Graph, SignalId, Timing};
use crate::library::{Library, ModuleId};

/// Parts of the names that primitives give to their asynchronous inputs.
const ASYNCHRONOUS: [&str; 4] = ["clr", "pre", "rst", "reset"];

#[derive(Debug, Default)]
pub(crate) struct Instant {
    /// For each output, the inputs that can change it with no clock edge. An asynchronous reset is one.
    pub follows: FxHashMap<String, Vec<String>>,
    /// The inputs on which a glitch can change a register or a latch.
    pub sensitive: FxHashSet<String>,
    /// Those of them that may have a latch open while they are high.
    pub opening: FxHashSet<String>,
}

#[derive(Debug, Default)]
pub(super) struct Known(Mutex<Option<Arc<Instant>>>);

pub(crate) fn instant(library: &Library, module: ModuleId) -> Arc<Instant> {
    below(library, module, &mut Vec::new())
}

/// `inside` lists the modules that are being searched.
fn below(library: &Library, module: ModuleId, inside: &mut Vec<ModuleId>) -> Arc<Instant> {
    let graph = library.graph(module);
    let known = || graph.instant.0.lock().expect("no search panics");
    if let Some(found) = known().clone() {
        return found;
    }
    if inside.contains(&module) || library.is_opaque(module) {
        return Arc::new(opaque(library, module));
    }
    inside.push(module);
    let children = graph.children.iter().map(|child| Some(below(library, child.module?, inside))).collect();
    inside.pop();
    let found = Arc::new(
        Search { library, module, graph, children, seen: vec![0; graph.signals.len()], walks: 0 }.run(),
    );
    known().insert(found).clone()
}

/// For a module whose logic cannot be seen, so that every output may follow every input.
fn opaque(library: &Library, module: ModuleId) -> Instant {
    let (graph, ports) = (library.graph(module), library.ports(module));
    let those = |is_wanted: fn(&Graph, SignalId) -> bool| {
        let wanted =
            ports.iter().filter(move |port| graph.find(port).is_some_and(|port| is_wanted(graph, port)));
        wanted.map(|&port| port.to_owned())
    };
    let is_asynchronous =
        |port: &String| ASYNCHRONOUS.iter().any(|part| port.to_ascii_lowercase().contains(part));
    Instant {
        follows: those(Graph::is_output).map(|output| (output, those(Graph::is_input).collect())).collect(),
        sensitive: those(Graph::is_input).filter(is_asynchronous).collect(),
        opening: FxHashSet::default(),
    }
}

struct Search<'a> {
    library: &'a Library,
    module: ModuleId,
    graph: &'a Graph,
    /// For each instance. None if its module is not known.
    children: Vec<Option<Arc<Instant>>>,
    /// For each signal, the last of the walks that reached it.
    seen: Vec<u32>,
    walks: u32,
}

impl Search<'_> {
    fn run(mut self) -> Instant {
        let graph = self.graph;
        let mut follows = FxHashMap::default();
        for &output in graph.ports.iter().filter(|&&port| graph.is_output(port)) {
            follows.insert(self.name(output), self.inputs_behind(vec![output]));
        }
        let resets = graph.events.iter().flatten().filter(|edge| edge.is_tested).map(|edge| edge.signal);
        let latches: Vec<_> = (0..graph.signals.len())
            .filter(|&signal| graph.is_latch(self.library.tokens(self.module), signal))
            .collect();
        let opening = self.opening(&latches);
        let inner = graph.connections.iter().filter(|connection| {
            self.children[connection.child]
                .as_ref()
                .is_some_and(|child| child.sensitive.contains(&connection.port))
        });
        let inner = inner.flat_map(|connection| graph.reads_on(connection)).map(|read| read.signal);
        let roots = resets.chain(latches).chain(inner).collect();
        Instant { follows, sensitive: self.inputs_behind(roots).into_iter().collect(), opening }
    }

    /// The inputs behind `latches`, and behind those of the instances, but for any that plainly closes its latch.
    fn opening(&mut self, latches: &[SignalId]) -> FxHashSet<String> {
        let (graph, tokens) = (self.graph, self.library.tokens(self.module));
        let (mut roots, mut opening) = (Vec::new(), FxHashSet::default());
        for &latch in latches {
            match graph.closers(tokens, latch) {
                closers if closers.is_empty() => roots.push(latch),
                closers => opening.extend(
                    self.inputs_behind(vec![latch]).into_iter().filter(|name| !closers.contains(&&**name)),
                ),
            }
        }
        for connection in &graph.connections {
            let Some(child) = &self.children[connection.child] else { continue };
            let reads = || graph.reads_on(connection).iter().map(|read| read.signal);
            let is_plain = connection.value.len() == 1 && reads().all(|signal| graph.is_input(signal));
            if child.opening.contains(&connection.port)
                || child.sensitive.contains(&connection.port) && !is_plain
            {
                roots.extend(reads());
            }
        }
        opening.extend(self.inputs_behind(roots));
        opening
    }

    fn name(&self, signal: SignalId) -> String {
        self.library.tokens(self.module).name(self.graph.signals[signal].at).to_owned()
    }

    /// The inputs that can change any of `pending` at once.
    fn inputs_behind(&mut self, mut pending: Vec<SignalId>) -> Vec<String> {
        let (graph, mut inputs) = (self.graph, Vec::new());
        self.walks += 1;
        while let Some(signal) = pending.pop() {
            if std::mem::replace(&mut self.seen[signal], self.walks) == self.walks {
                continue;
            }
            if graph.is_input(signal) {
                inputs.push(self.name(signal));
            }
            for driver in graph.assignments(signal) {
                match driver.timing {
                    Timing::Clocked(events) => {
                        pending.extend(
                            graph.events[events].iter().filter(|edge| edge.is_tested).map(|edge| edge.signal),
                        );
                    }
                    _ => pending.extend(graph.reads_of(driver).iter().map(|read| read.signal)),
                }
            }
            for connection in graph.connections_of(signal) {
                let inner = self.children[connection.child]
                    .as_ref()
                    .and_then(|child| child.follows.get(&connection.port));
                if inner.is_some_and(Vec::is_empty)
                    || graph.direction(self.library, connection) == Direction::Input
                {
                    continue;
                }
                let inner: Option<FxHashSet<_>> = inner.map(|inputs| inputs.iter().collect());
                for other in &graph.connections[graph.children[connection.child].connections.clone()] {
                    if inner.as_ref().is_none_or(|inputs| inputs.contains(&other.port)) {
                        pending.extend(graph.reads_on(other).iter().map(|read| read.signal));
                    }
                }
            }
        }
        inputs
    }
}
