//! From a module's tokens to Kerf's own small syntax tree.
//!
//! `quick` reads what is plain, and `sv-parser` the rest. Both give a `tree`, which the other files lower.

pub(crate) mod ast;
mod declaration;
pub(crate) mod declarator;
mod excerpt;
pub(crate) mod expr;
mod item;
pub(crate) mod outline;
mod procedure;
mod quick;
pub(crate) mod shape;
pub(crate) mod suspect;
mod tree;
pub(crate) mod value;

use std::ops::Range;

use crate::error::{Error, Location, Result};
use crate::token::Tokens;
pub(crate) use declaration::colon;
pub(crate) use excerpt::plain_declaration;
use excerpt::{Excerpt, MAX_NESTING};
use expr::mentioned;
use outline::{Outline, Piece};
use tree::Node;

/// How much of a module is parsed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    /// Ports and parameters.
    Interface,
    /// Also instances, memories and generate constructs.
    Structure,
    Whole,
}

pub(crate) fn parse(
    tokens: &Tokens,
    outline: &Outline,
    detail: Detail,
    locate: &dyn Fn(usize) -> Location,
) -> Result<ast::Module> {
    let skipped = excerpt::skipped(tokens, outline, detail);
    let root = quick::parse(tokens, outline, &skipped)
        .or_else(|fault| parse_thoroughly(tokens, outline, &skipped, fault, locate))?;
    Ok(item::module(tokens, &root))
}

/// The constants, types and imports in `stretches`, which are a package or lie outside any module.
pub(crate) fn parse_shared(tokens: &Tokens, stretches: &[Range<usize>]) -> ast::Module {
    let mut shared = ast::Module::default();
    let pieces = stretches.iter().flat_map(|stretch| outline::body(tokens, stretch.clone()));
    for piece in pieces.filter(|piece| excerpt::is_constant(tokens, piece)) {
        shared.packages.extend(mentioned(tokens, piece.tokens.clone()));
        let unread = || vec![ast::Item::Unsupported { at: piece.tokens.start, what: "this construct" }];
        let mut items = alone(tokens, &piece).map_or_else(unread, |node| item::lone_item(tokens, &node));
        // A type or function that is left out is missed where it is used. A constant could pass for an implicit net.
        let names_constants =
            piece.tokens.clone().any(|at| matches!(tokens.get(at), "enum" | "parameter" | "localparam"));
        items.retain(|item| names_constants || !matches!(item, ast::Item::Unsupported { .. }));
        shared.items.extend(items);
    }
    shared
}

/// Whether `piece` is a valid item, taken by itself.
pub(crate) fn is_valid(tokens: &Tokens, piece: &Piece) -> bool {
    alone(tokens, piece).is_some()
}

fn alone(tokens: &Tokens, piece: &Piece) -> Option<Node> {
    let pieces = vec![Piece { tokens: piece.tokens.clone(), ..*piece }];
    quick::lone_item(tokens, &Outline { tokens: piece.tokens.clone(), name: piece.tokens.start, pieces })
}

/// Gives a whole module to `sv-parser`. It blames the start of a generate construct for an error inside, so
/// `fault`, where the quick reader gave up, may be nearer.
fn parse_thoroughly(
    tokens: &Tokens,
    outline: &Outline,
    skipped: &[Range<usize>],
    fault: usize,
    locate: &dyn Fn(usize) -> Location,
) -> Result<Node> {
    let excerpt = Excerpt::new(tokens, outline, skipped).map_err(|at| {
        Error::at(&locate(at), format!("brackets and blocks nest over {MAX_NESTING} deep"))
            .help("give the inner parts names of their own")
    })?;
    tree::parse(&excerpt).map_err(|at| {
        let at = at.max(fault);
        let (place, help) = match tokens.get(outline.tokens.end - 1) {
            "endmodule" | "endinterface" => {
                (at, "correct the Verilog here or just before; a semicolon or a bracket may be missing")
            }
            _ => {
                (at.min(outline.tokens.end - 1), "this module has no `endmodule`; the file may be cut short")
            }
        };
        Error::at(&locate(place), format!("syntax error at `{}`", tokens.get(place)))
            .coded("syntax-error")
            .help(help)
    })
}
