//! Finds the variables that a process without a clock leaves unassigned on some way through it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Graph, SignalId, Test, Timing};
use crate::syntax::ast::Expr;
use crate::syntax::expr::expression;
use crate::token::Tokens;

impl Graph {
    /// Whether `signal` keeps its value under some condition, and something can see that.
    pub fn is_latch(&self, tokens: &Tokens, signal: SignalId) -> bool {
        let is_guarded = |guard: Option<SignalId>, timing| guard.is_some() && timing == Timing::Combinational;
        let mut drivers = self.assignments(signal).peekable();
        if self.signals[signal].guard.is_some()
            || drivers.peek().is_none()
            || !drivers.all(|driver| is_guarded(driver.guard, driver.timing))
        {
            return false;
        }
        let assigned = self.assigned_under(tokens, signal);
        let is_assigned = |guard: Option<SignalId>| {
            let around = |guard: &Option<SignalId>| guard.map(|guard| self.outer(guard));
            std::iter::successors(Some(guard), around).any(|guard| assigned.contains(&guard))
        };
        // A temporary is read only where it has just been written.
        let is_local = !self.is_output(signal) && self.signals[signal].connections.is_empty();
        let is_temporary = || is_local && self.readers(signal).all(|reader| is_assigned(reader.guard));
        !assigned.contains(&None) && !is_temporary()
    }

    /// The names of the signals that keep `latch` closed while they are high.
    pub fn closers<'t>(&self, tokens: &'t Tokens, latch: SignalId) -> Vec<&'t str> {
        let closer = |guard: SignalId| {
            let guard = self.signals[guard].guard.as_ref()?;
            let Test::If(test) = &guard.test else { return None };
            let words: Vec<_> = (test.start + 1..test.end - 1).map(|at| tokens.get(at)).collect();
            match (&words[..], guard.holds) {
                (["!" | "~", name] | [name, "==" | "===", "0" | "1'b0"], true) | ([name], false) => {
                    Some(*name)
                }
                _ => None,
            }
        };
        let each = self.assignments(latch).map(|driver| {
            std::iter::successors(driver.guard, |&guard| self.outer(guard))
                .filter_map(closer)
                .collect::<Vec<_>>()
        });
        let common = each.reduce(|all, own| all.into_iter().filter(|name| own.contains(name)).collect());
        common.unwrap_or_default()
    }

    fn outer(&self, guard: SignalId) -> Option<SignalId> {
        self.signals[guard].guard.as_ref()?.outer
    }

    /// The guards under which `signal` is sure to be assigned. None stands for the whole process.
    fn assigned_under(&self, tokens: &Tokens, signal: SignalId) -> FxHashSet<Option<SignalId>> {
        let mut pending: Vec<_> = self.assignments(signal).map(|driver| driver.guard).collect();
        let mut assigned = FxHashSet::default();
        // For each test, by its first token, whether it holds in the arm that was found first.
        let mut arms = FxHashMap::default();
        while let Some(found) = pending.pop() {
            let Some(id) = found.filter(|_| assigned.insert(found)) else {
                assigned.insert(found);
                continue;
            };
            let Some(guard) = &self.signals[id].guard else { continue };
            let is_whole = matches!(guard.test, Test::Always)
                || *arms.entry((self.signals[id].at, guard.outer)).or_insert(guard.holds) != guard.holds
                || guard.holds && self.ends_full_case(tokens, id);
            if is_whole {
                pending.push(guard.outer);
            }
        }
        assigned
    }

    /// Whether the labels of the `case` item `last` and of those before it are all the numbers of their width.
    fn ends_full_case(&self, tokens: &Tokens, last: SignalId) -> bool {
        let (mut values, mut width) = (FxHashSet::default(), 0);
        let items = std::iter::successors(Some(last), |&guard| self.outer(guard));
        for (place, guard) in items.enumerate().take(1 << 12) {
            let Some(Test::Case { labels, .. }) = self.signals[guard].guard.as_ref().map(|guard| &guard.test)
            else {
                break;
            };
            for label in tokens.split(labels.clone()) {
                let Expr::Literal(value) = expression(tokens, label) else { return false };
                width = width.max(value.size().width);
                values.insert(value.number());
            }
            // Labels mostly count up, so the last is the largest. That spares a walk from every other item.
            if place == 0 && (width > 12 || !values.contains(&((1u64 << width) - 1).into())) {
                return false;
            }
        }
        width > 0 && values.len() as u64 == 1 << width.min(32)
    }
}
