//! A quick look for signs of a syntax error in a module that is not parsed whole.
//!
//! A sign proves nothing: it only sends the whole module to `sv-parser`, which has the last word.

use super::outline::{Outline, Part, Piece, block_nesting};
use super::token::{Kind, Tokens};

pub(crate) fn looks_broken(tokens: &Tokens, outline: &Outline) -> bool {
    let all = || outline.tokens.clone();
    tokens.get(outline.tokens.end - 1) != "endmodule"
        || all().any(|at| matches!(tokens.kind(at), Kind::Unknown | Kind::Directive))
        || all().map(|at| block_nesting(tokens.get(at))).sum::<i32>() != 0
        || outline.pieces.iter().any(|piece| is_odd(tokens, piece))
}

fn is_odd(tokens: &Tokens, piece: &Piece) -> bool {
    let range = piece.tokens.clone();
    if range.clone().map(|at| tokens.nesting(at)).sum::<i32>() != 0 {
        return true;
    }
    match piece.part {
        // These go to the parser in any case, but one that runs on hides what follows it.
        Part::Header | Part::Port | Part::Constant => {
            tokens.get(range.end) == "endmodule" && !is_closed(tokens, piece)
        }
        Part::Other => tokens.kind(range.start) != Kind::Keyword && tokens.get(range.start) != ";",
        Part::Instance => (range.start + 1..range.end - 1)
            .any(|at| tokens.get(at) == ")" && tokens.get(at + 1) == "." || tokens.kind(at) == Kind::Keyword),
        Part::Declaration | Part::Assign | Part::Process => {
            let is_item =
                |at| matches!(tokens.get(at), "assign" | "always" | "initial" | "wire" | "input" | "output");
            (range.start + 1..range.end).any(is_item)
                || (range.start..range.end - 1).any(|at| cannot_follow(tokens, at))
        }
    }
}

fn is_closed(tokens: &Tokens, piece: &Piece) -> bool {
    let close = if tokens.get(piece.tokens.start) == "function" { "endfunction" } else { ";" };
    piece.tokens.clone().any(|at| tokens.get(at) == close)
}

/// Whether the token after `at` is out of place there.
fn cannot_follow(tokens: &Tokens, at: usize) -> bool {
    let (first, second) = (tokens.get(at), tokens.get(at + 1));
    let before = tokens.get(at.saturating_sub(1));
    let is_operand = |at| matches!(tokens.kind(at), Kind::Name | Kind::Number);
    let is_label = before == ":" && matches!(tokens.get(at.saturating_sub(2)), "begin" | "end");
    match tokens.kind(at) {
        Kind::Name | Kind::Number if is_label || before == "#" => false,
        Kind::Name | Kind::Number => {
            is_operand(at + 1) || matches!(second, "end" | "else" | "if" | "begin" | "reg")
        }
        Kind::Symbol if matches!(first, ")" | "]" | "}") => matches!(second, "end" | "else" | "endcase"),
        Kind::Symbol if matches!(first, ";" | "(" | ":" | "++" | "--") => false,
        Kind::Symbol if first == "*" && matches!(before, "(" | "@") => false,
        Kind::Symbol => {
            matches!(second, ";" | ")" | "]" | "}" | "," | "=" | "<=" | "*" | "/" | "?") && first != "@"
        }
        _ => matches!(first, "if" | "case" | "for") && second != "(",
    }
}
