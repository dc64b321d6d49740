//! From a module's tokens to Kerf's own small syntax tree.
//!
//! `quick` reads what is plain, and `sv-parser` the rest. Both give a `tree`, which the other files lower.

pub(crate) mod ast;
mod declaration;
mod excerpt;
pub(crate) mod expr;
mod item;
mod procedure;
mod quick;
mod tree;

use std::ops::Range;

use crate::error::{Error, Result};
use crate::source::outline::Outline;
use crate::source::preprocess::Source;
pub(crate) use excerpt::plain_declaration;
use excerpt::{Excerpt, MAX_NESTING};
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

pub(crate) fn parse(source: &Source, outline: &Outline, detail: Detail) -> Result<ast::Module> {
    let skipped = excerpt::skipped(&source.tokens, outline, detail);
    let root = quick::parse(&source.tokens, outline, &skipped)
        .or_else(|fault| parse_thoroughly(source, outline, &skipped, fault))?;
    Ok(item::module(&source.tokens, &root))
}

/// Gives a whole module to `sv-parser`. It blames the start of a generate construct for an error inside, so
/// `fault`, where the quick reader gave up, may be nearer.
fn parse_thoroughly(
    source: &Source,
    outline: &Outline,
    skipped: &[Range<usize>],
    fault: usize,
) -> Result<Node> {
    let tokens = &source.tokens;
    let excerpt = Excerpt::new(tokens, outline, skipped).map_err(|at| {
        Error::at(&source.locate(at), format!("brackets and blocks nest over {MAX_NESTING} deep"))
            .help("give the inner parts names of their own")
    })?;
    tree::parse(&excerpt).map_err(|at| {
        let at = at.max(fault);
        let (place, help) = match tokens.get(outline.tokens.end - 1) {
            "endmodule" => {
                (at, "correct the Verilog here or just before; a semicolon or a bracket may be missing")
            }
            _ => {
                (at.min(outline.tokens.end - 1), "this module has no `endmodule`; the file may be cut short")
            }
        };
        Error::at(&source.locate(place), format!("syntax error at `{}`", tokens.get(place))).help(help)
    })
}
