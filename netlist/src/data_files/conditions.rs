//! The conditions under which one statement of a process runs.

use std::ops::Range;

use crate::library::{Library, ModuleId};
use crate::syntax::ast::Expr;
use crate::syntax::expr::expression;
use crate::syntax::outline::after_statement;
use crate::token::Tokens;

pub(super) struct Condition {
    pub test: Expr,
    /// The tokens with the names that it depends on.
    pub tokens: Range<usize>,
    /// The value that leads to the statement.
    pub wanted: bool,
    /// The branch that holds the statement.
    pub branch: Range<usize>,
}

pub(super) struct Conditions {
    /// The process or function.
    pub piece: Range<usize>,
    pub all: Vec<Condition>,
}

impl Conditions {
    /// Those of the token `at` of `module`. One that Kerf cannot follow, such as a loop's, is opaque.
    pub fn of(library: &Library, module: ModuleId, at: usize) -> Self {
        let tokens = library.tokens(module);
        let pieces = library.outline(module).pieces.iter().map(|piece| piece.tokens.clone());
        let piece = pieces.into_iter().find(|piece| piece.contains(&at)).unwrap_or(at..at);
        let mut all = Vec::new();
        for keyword in piece.start..at {
            let word = tokens.get(keyword);
            if !matches!(word, "if" | "case" | "casez" | "casex" | "for" | "foreach" | "while" | "repeat") {
                continue;
            }
            let (head, whole) = (
                keyword + 1..tokens.after_group(keyword + 1, piece.end),
                after_statement(tokens, keyword, piece.end),
            );
            let condition = |test, wanted, branch| Condition { test, tokens: head.clone(), wanted, branch };
            match word {
                _ if at >= whole => {}
                "if" if at >= head.end => {
                    let middle = after_statement(tokens, head.end, piece.end);
                    let branch = if at < middle { head.end..middle } else { middle..whole };
                    all.push(condition(expression(tokens, head.clone()), at < middle, branch));
                }
                "case" if at >= head.end => all.extend(of_case(tokens, head.clone(), whole, at)),
                _ => all.push(condition(Expr::Opaque, true, keyword..keyword)),
            }
        }
        Self { piece, all }
    }
}

/// What leads to the token `at` in the `case` on `head`, which ends at `end`.
fn of_case(tokens: &Tokens, head: Range<usize>, end: usize, at: usize) -> Vec<Condition> {
    let matches = |label: Range<usize>| {
        Expr::Binary("==", expression(tokens, head.clone()).into(), expression(tokens, label).into())
    };
    let mut items = Vec::new();
    let mut start = head.end;
    while start < end && tokens.get(start) != "endcase" {
        let is_default = tokens.get(start) == "default";
        let body = if is_default && tokens.get(start + 1) != ":" {
            start + 1
        } else {
            tokens.after(":", start..end)
        };
        let labels = tokens.split(start..body - 1).into_iter().map(matches);
        let test = labels
            .reduce(|first, second| Expr::Binary("||", first.into(), second.into()))
            .filter(|_| !is_default);
        start = after_statement(tokens, body, end).max(start + 1);
        items.push((test, body..start));
    }
    let Some(own) = items.iter().position(|(_, body)| body.contains(&at)) else { return Vec::new() };
    let (branch, is_default) = (items[own].1.clone(), items[own].0.is_none());
    let deciding = items.into_iter().enumerate().filter(|&(index, _)| is_default || index <= own);
    let condition = |(index, (test, _)): (usize, (Option<Expr>, _))| {
        Some(Condition { test: test?, tokens: head.clone(), wanted: index == own, branch: branch.clone() })
    };
    deciding.filter_map(condition).collect()
}
