//! The values of the variables from which a process puts a file's name together.

use std::cell::Cell;
use std::ops::Range;

use super::conditions::Conditions;
use super::loads::arguments;
use crate::elaborate::expand::Expansion;
use crate::elaborate::scope::{ScopeId, Symbol};
use crate::syntax::ast::Expr;
use crate::syntax::expr::expression;
use crate::syntax::outline::Part;
use crate::syntax::value::Value;
use crate::token::Tokens;

/// How many variables may lie between a name and the constants that it comes from.
const MAX_DEPTH: usize = 6;

/// How many variables are looked up for one call. Beyond that, they count as unknown.
const MAX_LOOKUPS: usize = 64;

pub(super) struct Variables<'a> {
    expansion: &'a Expansion<'a>,
    scope: ScopeId,
    lookups: Cell<usize>,
}

/// A statement that gives a variable a value.
struct Write {
    value: Expr,
    /// Those of the value.
    tokens: Range<usize>,
}

impl<'a> Variables<'a> {
    pub fn new(expansion: &'a Expansion<'a>, scope: ScopeId) -> Self {
        Self { expansion, scope, lookups: Cell::new(0) }
    }

    /// The value of `expr`, which is written as `tokens`, when the process gets there.
    pub fn value(&self, expr: &Expr, tokens: Range<usize>) -> Option<Value> {
        self.lookups.set(0);
        self.evaluate(expr, tokens, 0)
    }

    /// Whether all of `conditions` hold, if that can be told.
    pub fn holds(&self, conditions: &Conditions) -> Option<bool> {
        self.decide(conditions, usize::MAX, 0)
    }

    /// The same, taking for granted those that lead to the token `known` too.
    fn decide(&self, conditions: &Conditions, known: usize, depth: usize) -> Option<bool> {
        let mut outcome = Some(true);
        for condition in conditions.all.iter().filter(|condition| !condition.branch.contains(&known)) {
            match self.evaluate(&condition.test, condition.tokens.clone(), depth + 1) {
                Some(value) if value.is_true() != condition.wanted => return Some(false),
                Some(_) => {}
                None => outcome = None,
            }
        }
        outcome
    }

    fn evaluate(&self, expr: &Expr, range: Range<usize>, depth: usize) -> Option<Value> {
        let mut evaluator = Some(self.expansion.evaluator(self.scope))
            .filter(|_| depth <= MAX_DEPTH && !matches!(expr, Expr::Opaque))?;
        for name in self.tokens().names(range.clone()) {
            if matches!(self.expansion.scopes.lookup(self.scope, name), Some((_, Symbol::Net(_))) | None) {
                evaluator.locals.extend(
                    self.variable(name, range.start, depth).map(|value| (name.to_owned(), value.into())),
                );
            }
        }
        evaluator.value(expr).ok()
    }

    fn tokens(&self) -> &Tokens {
        self.expansion.library.tokens(self.expansion.module)
    }

    /// What the variable `name` holds at the token `at`.
    fn variable(&self, name: &str, at: usize, depth: usize) -> Option<Value> {
        let Expansion { library, module, scopes, .. } = self.expansion;
        if self.lookups.replace(self.lookups.get() + 1) >= MAX_LOOKUPS {
            return None;
        }
        let mut last = None;
        let mut writes = self.writes(name);
        // What its declaration gives it comes first.
        writes.sort_by_key(|(part, _)| *part == Part::Process);
        for (part, write) in writes {
            let conditions = Conditions::of(library, *module, write.tokens.start);
            let is_ours = conditions.piece.contains(&at);
            let is_looped = conditions.all.iter().any(|condition| matches!(condition.test, Expr::Opaque));
            match self.decide(&conditions, at, depth) {
                Some(false) => {}
                _ if is_ours && write.tokens.end > at && !is_looped => {}
                Some(true) if is_ours || part != Part::Process => last = Some(Some(write)),
                // Another process may come sooner or later.
                _ if !is_ours => return None,
                _ => last = Some(None),
            }
        }
        let write = last??;
        let value = self.evaluate(&write.value, write.tokens, depth + 1)?;
        let size = match scopes.lookup(self.scope, name) {
            Some((_, &Symbol::Net(net))) => scopes.nets[net].shape.as_ref().ok().map(|shape| shape.size()),
            _ => None,
        };
        // A `string` is as long as its value.
        Some(
            size.filter(|size| size.width > 1 || value.size().width < 8)
                .map_or(value.clone(), |size| Value::new(value.number(), size)),
        )
    }

    /// Every statement of the module that may write `name`, and what kind of item it is in.
    fn writes(&self, name: &str) -> Vec<(Part, Write)> {
        let (tokens, mut writes) = (self.tokens(), Vec::new());
        let pieces = self.expansion.library.outline(self.expansion.module).pieces.iter();
        for piece in
            pieces.filter(|piece| !matches!(piece.part, Part::Header | Part::Instance | Part::Constant))
        {
            for at in piece.tokens.clone().filter(|&at| tokens.is_local_name(at) && tokens.name(at) == name) {
                let (end, after) = (piece.tokens.end, tokens.after_selections(at + 1, piece.tokens.end));
                let (call, next) = (tokens.get(at.saturating_sub(2)), tokens.get(after));
                let is_compared = next == "<=" && matches!(tokens.get(at - 1), "(" | "&&" | "||" | "=");
                let write = if matches!(call, "$sformat" | "$swrite") {
                    let rest = &arguments(tokens, at - 2)[1..];
                    let values = rest.iter().map(|range| expression(tokens, range.clone())).collect();
                    Write {
                        value: Expr::Call("$sformatf".to_owned(), values),
                        tokens: at + 1..tokens.after_group(at - 1, end),
                    }
                } else if next == "=" && after == at + 1 {
                    let range =
                        after + 1..tokens.after(";", after..end).min(tokens.after(",", after..end)) - 1;
                    Write { value: expression(tokens, range.clone()), tokens: range }
                } else if matches!(next, "=" | "<=" | "+=" | "-=" | "++" | "--") && !is_compared
                    || call == "$value$plusargs"
                {
                    Write { value: Expr::Opaque, tokens: at..at }
                } else {
                    continue;
                };
                writes.push((piece.part, write));
            }
        }
        writes
    }
}
