//! Which ports of a module clock a register, anywhere below it.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use kerf_verilog::Direction;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Connection, Graph, Read, SignalId, Timing, moves_words, sources};
use crate::elaborate::expand::Expansion;
use crate::library::{Library, ModuleId};
use crate::syntax::Detail;
use crate::syntax::ast::{Expr, Item};
use crate::syntax::expr::expression;
use crate::syntax::value::Overrides;
use crate::token::Tokens;

/// How a port clocks a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Clocking {
    Rising,
    Falling,
    /// Through a gate, a divider or a PLL. The gate's other inputs count too.
    Derived,
}

pub(crate) type Clocks = Arc<[(String, Clocking)]>;

/// The answers so far, by the module's parameters. Without any, every branch of each `generate` counts.
#[derive(Debug, Default)]
pub(super) struct Known(Mutex<FxHashMap<Option<Overrides>, Clocks>>);

pub(super) struct Search<'a> {
    pub library: &'a Library,
    /// Whether a port is named like a clock, which is all that can be known of a black box.
    pub is_named: &'a dyn Fn(&str) -> bool,
    /// The modules that are being searched.
    pub inside: Vec<ModuleId>,
}

impl Clocking {
    /// How a signal clocks, if `value` is made of it alone and clocks like this.
    fn through(self, tokens: &Tokens, value: Range<usize>) -> Self {
        match (expression(tokens, value), self) {
            (Expr::Name(_) | Expr::Index(..), _) => self,
            (Expr::Unary("~" | "!", inner), Self::Rising) if matches!(*inner, Expr::Name(_)) => Self::Falling,
            (Expr::Unary("~" | "!", inner), Self::Falling) if matches!(*inner, Expr::Name(_)) => Self::Rising,
            _ => Self::Derived,
        }
    }
}

impl Search<'_> {
    /// Libraries choose their edge by a parameter. That is only worked out where there is a choice.
    pub fn clocks(&mut self, module: ModuleId, overrides: Option<&Overrides>) -> Clocks {
        let possible = self.cached(module, None);
        match possible[..] {
            [] | [(_, Clocking::Rising)] => possible,
            _ => self.cached(module, overrides),
        }
    }

    fn cached(&mut self, module: ModuleId, overrides: Option<&Overrides>) -> Clocks {
        let (graph, key) = (self.library.graph(module), overrides.cloned());
        let known = || graph.clocks.0.lock().expect("no search panics");
        if let Some(found) = known().get(&key) {
            return found.clone();
        }
        if self.inside.contains(&module) {
            return Clocks::default();
        }
        self.inside.push(module);
        let mut found = self.search(module, overrides);
        self.inside.pop();
        found.sort_unstable();
        let found: Clocks = found.into();
        known().insert(key, found.clone());
        found
    }

    fn search(&mut self, module: ModuleId, overrides: Option<&Overrides>) -> Vec<(String, Clocking)> {
        let library = self.library;
        let (graph, tokens) = (library.graph(module), library.tokens(module));
        if library.is_opaque(module) {
            let named = library.ports(module).into_iter().filter(|port| (self.is_named)(port));
            return named.map(|port| (port.to_owned(), Clocking::Rising)).collect();
        }
        let expansion =
            overrides.and_then(|given| Expansion::new(library, module, Detail::Whole, given).ok());
        let unchosen = expansion.as_ref().map(unchosen).unwrap_or_default();
        let exists = |at: usize| !unchosen.iter().any(|piece| piece.contains(&at));

        let mut pending = Vec::new();
        for edges in graph.events.iter().filter(|edges| exists(edges[0].at)) {
            let has_clock = edges.iter().any(|edge| !edge.is_tested);
            for edge in edges.iter().filter(|edge| !(has_clock && edge.is_tested)) {
                pending
                    .push((edge.signal, if edge.is_rising { Clocking::Rising } else { Clocking::Falling }));
            }
        }
        for child in graph.children.iter().filter(|child| exists(child.tokens.start)) {
            let Some(inner) = child.module else { continue };
            for given in parameters_of(expansion.as_ref(), child.tokens.start) {
                for (port, clocking) in self.clocks(inner, given.as_ref()).iter() {
                    for connection in
                        graph.connections[child.connections.clone()].iter().filter(|to| to.port == *port)
                    {
                        let clocking = clocking.through(tokens, connection.value.clone());
                        pending.extend(graph.clocking(graph.reads_on(connection), clocking));
                    }
                }
            }
        }

        let mut seen = FxHashSet::default();
        while let Some((signal, clocking)) = pending.pop() {
            if !seen.insert((signal, clocking)) {
                continue;
            }
            for driver in graph.assignments(signal).filter(|driver| exists(driver.value.start)) {
                if let Timing::Clocked(events) = driver.timing {
                    let edges = graph.events[events].iter().filter(|edge| !edge.is_tested);
                    pending.extend(edges.map(|edge| (edge.signal, Clocking::Derived)));
                } else {
                    let through = clocking.through(tokens, driver.value.clone());
                    let clocking = if driver.guard.is_some() { Clocking::Derived } else { through };
                    pending.extend(graph.clocking(graph.reads_of(driver), clocking));
                }
            }
            for connection in graph.connections_of(signal).filter(|connection| exists(connection.value.start))
            {
                if graph.direction(library, connection) == Direction::Output {
                    pending.extend(self.behind_instance(module, connection, clocking));
                }
            }
        }
        let ports = seen.into_iter().filter(|&(signal, _)| graph.is_input(signal));
        ports.map(|(port, clocking)| (tokens.name(graph.signals[port].at).to_owned(), clocking)).collect()
    }

    /// What makes the clock that an instance gives out on `connection`. A buffer leaves it as it is.
    fn behind_instance(
        &self,
        module: ModuleId,
        connection: &Connection,
        clocking: Clocking,
    ) -> Vec<(SignalId, Clocking)> {
        let (library, graph) = (self.library, self.library.graph(module));
        let child = &graph.children[connection.child];
        let Some(inner) = child.module else { return Vec::new() };
        let (inputs, mut found) = (sources(library, inner, &connection.port), Vec::new());
        for other in
            graph.connections[child.connections.clone()].iter().filter(|to| inputs.contains_key(&to.port))
        {
            let only_moves = match library.is_opaque(inner) {
                true => is_vendors_buffer(library.name(inner)),
                false => {
                    inputs[&other.port] == 0
                        && moves_words(library, inner, &[&other.port], &[&connection.port])
                }
            };
            let clocking = if only_moves && inputs.len() == 1 { clocking } else { Clocking::Derived };
            let clocking = clocking.through(library.tokens(module), other.value.clone());
            found.extend(graph.clocking(graph.reads_on(other), clocking));
        }
        found
    }
}

/// Whether the primitive `name` gives out its one input as it is.
pub(super) fn is_vendors_buffer(name: &str) -> bool {
    matches!(name, "BUFG" | "BUFH" | "IBUF" | "IBUFG" | "GLOBAL")
}

impl Graph {
    fn clocking(&self, reads: &[Read], clocking: Clocking) -> impl Iterator<Item = (SignalId, Clocking)> {
        reads
            .iter()
            .filter(|read| !self.signals[read.signal].is_constant)
            .map(move |read| (read.signal, clocking))
    }
}

/// The tokens of the processes, assignments and instances in branches of a `generate` that are not taken.
fn unchosen(expansion: &Expansion) -> Vec<Range<usize>> {
    let start = |(_, item): &(_, &Item)| match item {
        Item::Process(process) => Some(process.tokens.start),
        Item::Assign { value, .. } => Some(value.tokens.start),
        Item::Instance(instance) => Some(instance.module),
        Item::Net(declaration) => Some(declaration.at),
        Item::Gate(gate) => Some(gate.output.tokens.start),
        _ => None,
    };
    let chosen: Vec<_> = expansion.items.iter().filter_map(start).collect();
    let pieces = expansion.library.outline(expansion.module).pieces.iter().filter(|piece| piece.depth > 0);
    pieces
        .map(|piece| piece.tokens.clone())
        .filter(|piece| !chosen.iter().any(|at| piece.contains(at)))
        .collect()
}

/// Each set of parameters that the instance at token `at` is made with, as far as they are known.
fn parameters_of(expansion: Option<&Expansion>, at: usize) -> FxHashSet<Option<Overrides>> {
    let Some(expansion) = expansion else { return FxHashSet::from_iter([None]) };
    let given = expansion.items.iter().filter_map(|&(scope, item)| match item {
        Item::Instance(instance) if instance.module == at => Some(expansion.overrides(scope, instance).ok()),
        _ => None,
    });
    given.collect()
}
