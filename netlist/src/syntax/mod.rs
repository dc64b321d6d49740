//! From a module's tokens to Kerf's own small syntax tree, by way of `sv-parser`.

pub(crate) mod ast;
mod declaration;
mod excerpt;
pub(crate) mod expr;
mod item;
mod procedure;
mod tree;

use crate::error::{Error, Result};
use crate::source::outline::Outline;
use crate::source::preprocess::Source;
pub(crate) use excerpt::plain_declaration;
use excerpt::{Excerpt, MAX_NESTING};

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
    let tokens = &source.tokens;
    let excerpt = Excerpt::new(tokens, outline, detail).map_err(|at| {
        Error::at(&source.locate(at), format!("brackets and blocks nest over {MAX_NESTING} deep"))
            .help("give the inner parts names of their own")
    })?;
    let root = tree::parse(&excerpt).map_err(|at| {
        let (place, help) = match tokens.get(outline.tokens.end - 1) {
            "endmodule" => {
                (at, "correct the Verilog here or just before; a semicolon or a bracket may be missing")
            }
            _ => {
                (at.min(outline.tokens.end - 1), "this module has no `endmodule`; the file may be cut short")
            }
        };
        Error::at(&source.locate(place), format!("syntax error at `{}`", tokens.get(place))).help(help)
    })?;
    Ok(item::module(tokens, &root))
}
