//! Whether values are merely moved, or something is computed from them.

use kerf_verilog::Direction;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use super::{Connection, Driver, Graph, Read, SignalId, Test, Timing, Usage};
use crate::library::{Library, ModuleId};
use crate::syntax::ast::Expr;
use crate::syntax::expr::expression;
use crate::token::{Kind, Tokens};

/// Whether `value` only selects among signals and constants. `may_join` allows it to put several side by side.
pub(super) fn is_move(value: &Expr, may_join: bool) -> bool {
    match value {
        Expr::Literal(_) | Expr::Fill(_) | Expr::Unknown { .. } | Expr::Name(_) => true,
        Expr::Index(whole, _) | Expr::Slice(whole, ..) | Expr::Member(whole, _) | Expr::Cast(_, whole) => {
            is_move(whole, may_join)
        }
        Expr::Choice(_, high, low) => is_move(high, may_join) && is_move(low, may_join),
        Expr::Repeat(_, part) => may_join && is_move(part, may_join),
        Expr::Concat(parts) => {
            (may_join || parts.len() == 1) && parts.iter().all(|part| is_move(part, may_join))
        }
        Expr::Call(name, parts) if matches!(name.as_str(), "$signed" | "$unsigned") => {
            parts.iter().all(|part| is_move(part, may_join))
        }
        _ => false,
    }
}

/// Whether the words on the ports `outputs` of `module` are only ever those that came in on `inputs`, or constants.
pub(crate) fn moves_words(library: &Library, module: ModuleId, inputs: &[&str], outputs: &[&str]) -> bool {
    let mut origins = Origins { library, known: FxHashMap::default() };
    let found: Option<Vec<_>> = outputs.iter().map(|output| origins.of(module, output)).collect();
    let Some(found) = found.map(|found| found.concat()) else { return false };
    found.iter().all(|port| inputs.contains(&port.as_str())) && found.is_empty() == outputs.is_empty()
}

struct Origins<'a> {
    library: &'a Library,
    known: FxHashMap<(ModuleId, String), Option<Vec<String>>>,
}

impl Origins<'_> {
    /// The inputs whose values are moved to `output`, unless something is computed on the way.
    fn of(&mut self, module: ModuleId, output: &str) -> Option<Vec<String>> {
        let key = (module, output.to_owned());
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        // That is the answer for a module that is met again inside itself.
        self.known.insert(key.clone(), Some(Vec::new()));
        let found = self.search(module, output);
        self.known.insert(key, found.clone());
        found
    }

    fn search(&mut self, module: ModuleId, output: &str) -> Option<Vec<String>> {
        let (library, graph, tokens) =
            (self.library, self.library.graph(module), self.library.tokens(module));
        let name = |port: SignalId| tokens.name(graph.signals[port].at).to_owned();
        if library.is_opaque(module) {
            let is_data = |port: &String| {
                ["data", "din", "di"].iter().any(|word| port.to_lowercase().starts_with(word))
            };
            return Some(graph.ports.iter().map(|&port| name(port)).filter(is_data).collect());
        }
        let (mut pending, mut is_seen) = (vec![graph.find(output)?], vec![false; graph.signals.len()]);
        let mut choosers = Vec::new();
        let values = |reads: &'_ [Read]| -> Vec<SignalId> {
            reads.iter().filter(|read| read.usage == Usage::Value).map(|read| read.signal).collect()
        };
        while let Some(signal) = pending.pop() {
            if graph.signals[signal].is_constant || std::mem::replace(&mut is_seen[signal], true) {
                continue;
            }
            for driver in graph.assignments(signal) {
                let values = values(graph.reads_of(driver));
                let reads = graph.reads_of(driver).iter();
                choosers.extend(reads.filter(|read| read.usage != Usage::Value).map(|read| read.signal));
                let is_constant = values.iter().all(|&value| graph.signals[value].is_constant);
                (is_constant || is_move(&expression(tokens, driver.value.clone()), true)).then_some(())?;
                pending.extend(values);
            }
            for connection in graph.connections_of(signal) {
                let child = &graph.children[connection.child];
                let is_driven = graph.direction(library, connection) != Direction::Input;
                let Some(inner) = child.module.filter(|_| is_driven) else { continue };
                let ports = self.of(inner, &connection.port)?;
                for other in graph.connections[child.connections.clone()]
                    .iter()
                    .filter(|other| ports.contains(&other.port))
                {
                    let values = values(graph.reads_on(other));
                    (values.is_empty() || is_move(&expression(tokens, other.value.clone()), true))
                        .then_some(())?;
                    pending.extend(values);
                }
            }
        }
        // What a word is, or where it goes, must not be chosen by the word.
        let mut is_chooser = vec![false; graph.signals.len()];
        while let Some(signal) = choosers.pop() {
            if !std::mem::replace(&mut is_chooser[signal], true) {
                (!is_seen[signal]).then_some(())?;
                let logic = graph.assignments(signal).filter(|driver| !driver.is_clocked());
                choosers.extend(logic.flat_map(|driver| graph.reads_of(driver)).map(|read| read.signal));
            }
        }
        Some(
            graph
                .ports
                .iter()
                .filter(|&&port| is_seen[port] && graph.is_input(port))
                .map(|&port| name(port))
                .collect(),
        )
    }
}

impl Graph {
    /// Whether `driver` only gives another name to signals, or to parts of them.
    pub fn is_alias(&self, tokens: &Tokens, driver: &Driver) -> bool {
        let is_chosen = self
            .reads_of(driver)
            .iter()
            .any(|read| read.usage != Usage::Value && !self.signals[read.signal].is_constant);
        let is_name = driver.value.len() == 1 && tokens.kind(driver.value.start) == Kind::Name;
        driver.timing == Timing::Combinational
            && !is_chosen
            && (is_name || is_move(&expression(tokens, driver.value.clone()), true))
    }

    /// Whether only signals, or parts of them, are connected by `connection`.
    pub fn is_plain(&self, tokens: &Tokens, connection: &Connection) -> bool {
        let reads = self.reads_on(connection);
        reads.iter().all(|read| read.usage == Usage::Value || self.signals[read.signal].is_constant)
            && (reads.len() == 1 && connection.value.len() == 3 && tokens.get(connection.value.start) == "("
                || is_move(&expression(tokens, connection.value.clone()), true))
    }

    /// Whether the value or the test of `driver` selects from `word`.
    pub(super) fn selects_from(&self, tokens: &Tokens, driver: &Driver, word: SignalId) -> bool {
        let text = match self.signals[driver.target].guard.as_ref().map(|guard| &guard.test) {
            Some(Test::If(test)) => test.clone(),
            _ => driver.value.clone(),
        };
        let name = tokens.name(self.signals[word].at);
        self.is_bit(driver.target)
            && text.into_iter().any(|at| tokens.get(at + 1) == "[" && tokens.name(at) == name)
    }

    /// The inputs whose value can be on `connection`.
    pub fn inputs_behind(&self, connection: &Connection) -> Vec<SignalId> {
        let mut found: Vec<_> = self.reads_on(connection).iter().map(|read| read.signal).collect();
        let mut next = 0;
        while let Some(&signal) = found.get(next) {
            for source in self.assignments(signal).flat_map(|driver| self.values_of(driver)) {
                if !found.contains(&source) {
                    found.push(source);
                }
            }
            next += 1;
        }
        found.retain(|&signal| self.is_input(signal));
        found
    }

    /// Whether `driver` gives a register of several bits a constant that is chosen by that register's own value,
    /// as a step of a state machine does.
    pub fn steps(&self, driver: &Driver) -> bool {
        let mut guards =
            std::iter::successors(driver.guard, |&guard| self.signals[guard].guard.as_ref()?.outer);
        let tests_target = |guard| {
            self.drivers_of(guard)
                .flat_map(|test| self.reads_of(test))
                .any(|read| read.signal == driver.target)
        };
        driver.is_clocked()
            && !self.is_bit(driver.target)
            && self.values_of(driver).all(|value| self.signals[value].is_constant)
            && guards.any(tests_target)
    }

    /// The drivers through which a value can come back to itself.
    pub fn looped(&self) -> Vec<&Driver> {
        if self.events.is_empty() {
            return Vec::new();
        }
        self.on_loops(self.drivers.iter().filter(|driver| driver.timing != Timing::Initial)).concat()
    }

    /// The registers whose next value is computed from their own through `drivers`: counters, accumulators and the
    /// like.
    pub fn counters<'a>(
        &'a self,
        tokens: &Tokens,
        drivers: impl IntoIterator<Item = &'a Driver>,
    ) -> Vec<SignalId> {
        let looped = Vec::from_iter(drivers);
        let computes = |driver: &&Driver| !is_move(&expression(tokens, driver.value.clone()), false);
        let loops =
            self.on_loops(looped.into_iter()).into_iter().filter(|drivers| drivers.iter().any(computes));
        let mut found: Vec<_> =
            loops.flatten().filter(|driver| driver.is_clocked()).map(|driver| driver.target).collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Those of `drivers` through which a value comes back to itself, in a group for each knot of loops.
    fn on_loops<'a>(&'a self, drivers: impl Iterator<Item = &'a Driver> + Clone) -> Vec<Vec<&'a Driver>> {
        let values = |driver| self.values_of(driver);
        let edges =
            drivers.clone().flat_map(|driver| values(driver).map(|read| (read as u32, driver.target as u32)));
        let knots = kosaraju_scc(&DiGraph::<(), ()>::from_edges(edges));
        let mut knot_of = vec![usize::MAX; self.signals.len()];
        for (number, knot) in knots.iter().enumerate() {
            knot.iter().for_each(|node: &NodeIndex| knot_of[node.index()] = number);
        }
        let mut groups = vec![Vec::new(); knots.len()];
        for driver in drivers {
            if values(driver).any(|read| knot_of[read] == knot_of[driver.target]) {
                groups[knot_of[driver.target]].push(driver);
            }
        }
        groups.retain(|group| !group.is_empty());
        groups
    }
}
