//! A quick look for signs of a syntax error in a module that is not parsed whole.
//!
//! A sign proves nothing: the item that shows it must fail to parse as well. The other items are left to the
//! simulator, since vendors' libraries hold much that only their tools accept.

use std::ops::Range;

use super::is_valid;
use super::outline::{Outline, Part, Piece, after_enclosed, block_nesting, closer};
use crate::token::{Kind, Tokens};

pub(crate) fn looks_broken(tokens: &Tokens, outline: &Outline) -> bool {
    let all = || outline.tokens.clone();
    let keywords = all().filter(|&at| tokens.kind(at) == Kind::Keyword);
    Some(tokens.get(outline.tokens.end - 1)) != closer(tokens, outline.tokens.start)
        || all().any(|at| matches!(tokens.kind(at), Kind::Unknown | Kind::Directive))
        || keywords.map(|at| block_nesting(tokens.get(at))).sum::<i32>() != 0
        || outline.pieces.iter().any(|piece| is_odd(tokens, piece) && !is_valid(tokens, piece))
}

/// A token beside the module that can start nothing outside one.
pub(crate) fn stray_neighbour(tokens: &Tokens, outline: &Outline) -> Option<usize> {
    let after = outline.tokens.end + if tokens.get(outline.tokens.end) == ":" { 2 } else { 0 };
    let is_stray = |&at: &usize| {
        let starts_nothing = tokens.kind(at) != Kind::Keyword || tokens.get(at).starts_with("end");
        at < tokens.len() && starts_nothing && tokens.get(at) != ";"
    };
    [0, after].into_iter().find(is_stray)
}

fn is_odd(tokens: &Tokens, piece: &Piece) -> bool {
    let range = piece.tokens.clone();
    let first = tokens.get(range.start);
    if range.clone().map(|at| tokens.nesting(at)).sum::<i32>() != 0 {
        return true;
    }
    if piece.part == Part::Other {
        return tokens.kind(range.start) != Kind::Keyword && tokens.get(range.end - 1) != ";";
    }
    if first != "task" && after_enclosed(tokens, range.start, range.end).is_some() {
        return false;
    }
    if first == "function" {
        return !range.into_iter().any(|at| tokens.get(at) == "endfunction");
    }
    let mut inside = range.start + 1..range.end;
    let is_item =
        |at| matches!(tokens.get(at), "assign" | "always" | "initial" | "wire" | "input" | "output");
    let has_odd_pair = (range.start..range.end - 1).any(|at| cannot_follow(tokens, at));
    match piece.part {
        Part::Process => has_odd_pair || inside.any(is_item) || misassigns(tokens, range),
        _ if tokens.get(range.end - 1) != ";" => true,
        Part::Assign => has_odd_pair || inside.any(is_item) || misassigns(tokens, range),
        Part::Declaration => has_odd_pair || inside.any(is_item),
        Part::Instance => inside.any(|at| {
            let is_unnamed = tokens.get(at) == "." && tokens.get(at + 1) == "(";
            is_unnamed
                || tokens.get(at) == ")" && tokens.get(at + 1) == "."
                || tokens.kind(at) == Kind::Keyword
        }),
        // These go to the parser in any case.
        _ => false,
    }
}

/// Whether a statement in `range` has no assignment, two, or one in brackets.
fn misassigns(tokens: &Tokens, range: Range<usize>) -> bool {
    let (mut at, mut assignments) = (range.start, 0);
    while at < range.end {
        let next = tokens.after_group(at, range.end);
        match tokens.get(at) {
            ";" if assignments == 0 && !matches!(tokens.get(at - 1), ":" | ";" | ")") => return true,
            ";" | "," => assignments = 0,
            "=" | "<=" | "++" | "--" | "+=" | "-=" | "|=" | "&=" | "^=" => assignments += 1,
            "if" | "case" | "begin" if assignments > 0 => return true,
            "reg" | "integer" | "int" | "logic" | "disable" => {
                at = tokens.after(";", at..range.end);
                continue;
            }
            "(" if tokens.get(at - 1) != "for" && (at..next).any(|at| tokens.get(at) == "=") => return true,
            _ => assignments += usize::from(tokens.kind(at) == Kind::System && assignments == 0),
        }
        if assignments > 1 {
            return true;
        }
        at = next;
    }
    false
}

/// Whether the token after `at` is out of place there.
fn cannot_follow(tokens: &Tokens, at: usize) -> bool {
    let (before, first, second) = (tokens.get(at.saturating_sub(1)), tokens.get(at), tokens.get(at + 1));
    let is_label = before == ":" && matches!(tokens.get(at.saturating_sub(2)), "begin" | "end");
    let needs_left_side = matches!(second, "=" | "<=" | "==" | "!=" | "&&" | "||" | "/" | "?" | "[");
    let needs_operand = needs_left_side || matches!(second, ";" | ")" | "]" | "}" | "," | "*");
    match (tokens.kind(at), first) {
        (Kind::Name | Kind::Number, _) if is_label || before == "#" => false,
        (Kind::Name | Kind::Number, _) => {
            matches!(tokens.kind(at + 1), Kind::Name | Kind::Number)
                || matches!(second, "end" | "else" | "if" | "begin" | "reg")
        }
        (_, ")" | "]" | "}") => matches!(second, "end" | "else" | "endcase" | "("),
        (_, "(") => needs_left_side || before == "@" && second == ")",
        (_, ":") => needs_left_side || second == "]",
        (_, ";" | "begin" | "end" | "else") => needs_left_side || second == "(",
        (_, "*") if matches!(before, "(" | "@") => !matches!(second, ")") && before == "(",
        (_, "++" | "--" | "@") => false,
        (Kind::Symbol, _) => needs_operand,
        (_, "if" | "case" | "for") => second != "(",
        _ => matches!(second, "=" | ";") && matches!(first, "reg" | "wire" | "assign"),
    }
}
