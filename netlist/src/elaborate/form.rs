//! The few forms of one-bit glue whose meaning Kerf needs to know.

use super::opened::Opened;
use super::scope::ScopeId;
use crate::netlist::{Bit, Form};
use crate::syntax::ast::{Expr, Process};
use crate::syntax::expr::expression;

/// A process with more tokens than this is no sticky flag.
const MAX_TOKENS: usize = 64;

impl Opened<'_> {
    /// The one bit that `expr` tests, and whether `expr` is true when that is high.
    fn literal(&self, scope: ScopeId, expr: &Expr) -> Option<(Bit, bool)> {
        let flipped = |(bit, level): (Bit, bool)| (bit, !level);
        match expr {
            Expr::Unary("!" | "~", operand) => self.literal(scope, operand).map(flipped),
            Expr::Binary(operator @ ("==" | "!=" | "^"), left, right) => {
                let [left, right] = [self.literal(scope, left)?, self.literal(scope, right)?];
                let (tested, fixed) = if left.0.is_constant() { (right, left) } else { (left, right) };
                let is_kept = ((fixed.0 == Bit::ONE) == fixed.1) == (*operator == "==");
                fixed.0.is_constant().then_some(if is_kept { tested } else { flipped(tested) })
            }
            _ => {
                let is_single = self.expansion.evaluator(scope).size(expr).ok()?.width == 1;
                Some((*self.source(scope, expr, 1).filter(|_| is_single)?.first()?, true))
            }
        }
    }

    /// The form of an assignment of `value` to one bit.
    pub fn assigned_form(&self, scope: ScopeId, value: &Expr) -> Option<Form> {
        if let Expr::Binary("|" | "||", left, right) = value {
            let [left, right] = [self.literal(scope, left)?, self.literal(scope, right)?];
            return (left.1 && right.1).then_some(Form::Either([left.0, right.0]));
        }
        self.literal(scope, value).filter(|&(_, level)| !level).map(|(bit, _)| Form::Inverse(bit))
    }

    /// The form of a process that writes one bit: `if (clear) bit <= 0; else if (set) bit <= 1;`.
    pub fn process_form(&self, scope: ScopeId, process: &Process) -> Option<Form> {
        let tokens = self.expansion.library.tokens(self.expansion.module);
        let end = Some(process.tokens.end).filter(|_| process.tokens.len() <= MAX_TOKENS)?;
        let skip =
            |from: usize| (from..end).find(|&at| !matches!(tokens.get(at), "begin" | "end")).unwrap_or(end);
        // One `if` that assigns `value`: what it tests, and the next word after it.
        let branch = |at: usize, value: Bit| {
            let body = tokens.after_group(at + 1, end);
            let (target, after) = (skip(body), tokens.after(";", body..end));
            (tokens.get(at) == "if" && tokens.get(target + 1) == "<=" && target + 3 < after).then_some(())?;
            let assigned = self.source(scope, &expression(tokens, target + 2..after - 1), 1)?;
            let test = self.literal(scope, &expression(tokens, at + 2..body - 1))?;
            (assigned == [value]).then(|| (test, skip(after)))
        };
        let events = Some(process.tokens.start + 2).filter(|&at| tokens.get(at - 1) == "@")?;
        let ((clear, _), next) = branch(skip(tokens.after_group(events, end)), Bit::ZERO)?;
        let ((set, level), last) = branch(skip(next + 1), Bit::ONE)?;
        (tokens.get(next) == "else" && level && last == end).then_some(Form::StickyFlag { clear, set })
    }
}
