//! Walks processes by their tokens, to find what each assignment stores and how many copies of it there are.

use std::ops::Range;

use super::Logic;
use super::storage::Timing;
use crate::syntax::ast::Expr;
use crate::syntax::expr::expression;
use crate::token::Kind;

/// Statements that lie deeper are not counted. A chain of `else if` lies ever deeper.
const MAX_DEPTH: usize = 20_000;

impl Logic<'_> {
    /// Counts the `assign`, `always` and `initial` constructs in `range`.
    pub(super) fn process(&mut self, range: Range<usize>) {
        let mut at = range.start;
        while at < range.end {
            (self.copies, self.is_clocked) = (1.0, false);
            at = match self.tokens.get(at) {
                "initial" | "final" => self.repeated(0.0, at + 1, range.end, 0),
                "task" | "specify" => return,
                _ => self.statement(at + 1, range.end, 0),
            };
        }
        self.copies = 1.0;
    }

    /// Returns the token after the statement.
    fn statement(&mut self, mut at: usize, end: usize, depth: usize) -> usize {
        let tokens = self.tokens;
        if at >= end || depth > MAX_DEPTH {
            return end;
        }
        let (depth, body) = (depth + 1, || tokens.after_group(at + 1, end));
        let after_label = |at| if tokens.get(at) == ":" { at + 2 } else { at };
        match tokens.get(at) {
            "begin" => {
                at = after_label(at + 1);
                while at < end && tokens.get(at) != "end" {
                    at = self.statement(at, end, depth);
                }
                after_label(at + 1)
            }
            "@" | "#" => {
                let body = body();
                self.is_clocked |= (at..body).any(|at| matches!(tokens.get(at), "posedge" | "negedge"));
                self.statement(body, end, depth)
            }
            "unique" | "unique0" | "priority" => self.statement(at + 1, end, depth),
            "if" => {
                let body = body();
                let known = self.condition(&expression(tokens, at + 1..body));
                at = self.repeated(f64::from(known != Some(false)), body, end, depth);
                match tokens.get(at) {
                    "else" => self.repeated(f64::from(known != Some(true)), at + 1, end, depth),
                    _ => at,
                }
            }
            "case" | "casez" | "casex" => {
                at = body();
                while at < end && tokens.get(at) != "endcase" {
                    let is_bare = tokens.get(at) == "default" && tokens.get(at + 1) != ":";
                    at =
                        self.statement(if is_bare { at + 1 } else { tokens.after(":", at..end) }, end, depth);
                }
                at + 1
            }
            "for" => {
                let body = body();
                let passes = self.passes(at + 2..body - 1);
                self.repeated(passes, body, end, depth)
            }
            "while" | "repeat" | "foreach" => self.statement(body(), end, depth),
            _ => {
                let next = tokens.after(";", at..end);
                if self.copies > 0.0 {
                    tokens.split(at..next - 1).into_iter().for_each(|part| self.assignment(part));
                }
                next
            }
        }
    }

    fn repeated(&mut self, times: f64, at: usize, end: usize, depth: usize) -> usize {
        let outer = self.copies;
        self.copies *= times;
        let next = self.statement(at, end, depth);
        self.copies = outer;
        next
    }

    /// How often a loop runs that counts by one between constants. Its variable counts as a constant.
    fn passes(&mut self, header: Range<usize>) -> f64 {
        let tokens = self.tokens;
        let first = tokens.after("=", header.clone());
        let test = tokens.after(";", first..header.end);
        if let Some(variable) = self.signal(tokens.name(first.saturating_sub(2))) {
            self.signals[variable].is_counter = true;
        }
        let limit = expression(tokens, test..tokens.after(";", test..header.end) - 1);
        let Expr::Binary(relation, _, last) = limit else { return 1.0 };
        let ends = self.value(&expression(tokens, first..test - 1)).zip(self.value(&last));
        // A loop with unknown ends is still a loop.
        ends.map_or(2.0, |(first, last)| {
            first.abs_diff(last) as f64 + f64::from(matches!(relation, "<=" | ">="))
        })
    }

    fn assignment(&mut self, range: Range<usize>) {
        let tokens = self.tokens;
        let mut sign = range.start;
        while sign < range.end && !matches!(tokens.get(sign), "=" | "<=") {
            sign = tokens.after_group(sign, range.end);
        }
        if sign == range.end || !(tokens.kind(range.start) == Kind::Name || tokens.get(range.start) == "{") {
            return;
        }
        let start =
            if tokens.get(sign + 1) == "#" { tokens.after_group(sign + 2, range.end) } else { sign + 1 };
        let (target, value) = (expression(tokens, range.start..sign), expression(tokens, start..range.end));
        let targets =
            if let Expr::Concat(parts) = &target { &parts[..] } else { std::slice::from_ref(&target) };
        let places: Vec<_> = targets.iter().filter_map(|target| self.selection(target)).collect();
        let width = places.iter().map(|place| place.width).fold(0, u64::saturating_add);
        let value = self.operand(&value, if width == 0 { u64::MAX } else { width });
        let timing = match tokens.get(sign) {
            _ if !self.is_clocked => Timing::Always,
            "=" => Timing::AtOnce,
            _ => Timing::Stored,
        };
        for place in places {
            self.signals[place.signal].write(&place, value, self.copies, timing);
        }
    }
}
