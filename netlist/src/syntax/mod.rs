//! From a module's tokens to Kerf's own small syntax tree, by way of `sv-parser`.

pub(crate) mod ast;
mod declaration;
pub(crate) mod expr;
mod item;
mod procedure;
mod tree;

use crate::error::{Error, Result};
use crate::source::outline::{Outline, Part, Piece, block_nesting};
use crate::source::preprocess::Source;
use crate::source::token::{Kind, Tokens};
use tree::Stretch;

/// Brackets and blocks may nest this deep in text that goes to the parser.
const MAX_NESTING: i32 = 256;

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
    let stretches = stretches(tokens, outline, detail);
    let mut depth = 0;
    for at in stretches.iter().filter(|stretch| !stretch.skipped).flat_map(|stretch| stretch.tokens.clone()) {
        depth += tokens.nesting(at) + block_nesting(tokens.get(at));
        if depth > MAX_NESTING {
            return Err(Error::at(
                &source.locate(at),
                format!("brackets and blocks nest over {MAX_NESTING} deep"),
            )
            .help("give the inner parts names of their own"));
        }
    }
    let root = tree::parse(tokens, &stretches).map_err(|at| {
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

fn stretches(tokens: &Tokens, outline: &Outline, detail: Detail) -> Vec<Stretch> {
    if detail == Detail::Whole {
        return vec![Stretch { tokens: outline.tokens.clone(), skipped: false }];
    }
    let is_kept = |piece: &Piece| match (detail, piece.part) {
        (_, Part::Header | Part::Port) => true,
        (Detail::Interface, part) => part == Part::Constant && piece.depth == 0,
        (_, Part::Declaration) => plain_declaration(tokens, piece).is_none(),
        (_, part) => !matches!(part, Part::Assign | Part::Process),
    };
    let mut stretches: Vec<Stretch> = Vec::new();
    let mut depth = 0;
    for piece in &outline.pieces {
        let skipped = !is_kept(piece);
        match stretches.last_mut() {
            Some(last)
                if last.skipped == skipped && (depth == piece.depth || detail == Detail::Interface) =>
            {
                last.tokens.end = piece.tokens.end;
            }
            _ => stretches.push(Stretch { tokens: piece.tokens.clone(), skipped }),
        }
        depth = piece.depth;
    }
    let body_end = stretches.last().map_or(outline.tokens.start, |last| last.tokens.end);
    stretches.push(Stretch { tokens: body_end..outline.tokens.end, skipped: false });
    stretches
}

/// The name and width in a declaration as simple as `reg [15:0] sum;`, of which HLS output has thousands.
pub(crate) fn plain_declaration<'a>(tokens: &'a Tokens, piece: &Piece) -> Option<(&'a str, u64)> {
    let mut at = piece.tokens.start + 1;
    at += usize::from(tokens.get(at) == "signed");
    let mut width = if matches!(tokens.get(piece.tokens.start), "integer" | "int") { 32 } else { 1 };
    if tokens.get(at) == "[" {
        let bound = |at| tokens.get(at).parse::<u32>().ok();
        width = u64::from(bound(at + 1)?.abs_diff(bound(at + 3)?)) + 1;
        (tokens.get(at + 2) == ":" && tokens.get(at + 4) == "]").then_some(())?;
        at += 5;
    }
    (tokens.kind(at) == Kind::Name && tokens.get(at + 1) == ";").then(|| (tokens.name(at), width))
}
