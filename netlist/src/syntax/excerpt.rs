//! The text that `sv-parser` is given for one module: as little as will do.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Detail;
use super::ast::Expr;
use super::expr::expression;
use super::outline::{Outline, Part, Piece, block_nesting, closer};
use crate::token::{Kind, Tokens};

/// Brackets and blocks may nest this deep in text that goes to the parser.
pub(super) const MAX_NESTING: i32 = 200;

/// The parser's time grows with the cube of an expression's depth. So one that is longer than this, in
/// brackets, and that Kerf's own reader accepts, goes to it as a single name.
const SHORT_EXPRESSION: usize = 10;

#[derive(Default)]
pub(super) struct Excerpt {
    pub text: String,
    /// Where each word starts in the text, and the tokens that it stands for.
    words: Vec<(usize, Range<usize>)>,
    /// How many brackets and blocks are open at its end.
    depth: i32,
}

impl Excerpt {
    /// A module in which each of `skipped` stands as one empty item. The error is a token that is nested too deep.
    pub fn new(tokens: &Tokens, outline: &Outline, skipped: &[Range<usize>]) -> Result<Self, usize> {
        let mut excerpt = Self::default();
        let mut at = outline.tokens.start;
        for range in skipped {
            excerpt.copy(tokens, at..range.start)?;
            at = excerpt.push("; ", range.clone());
        }
        excerpt.copy(tokens, at..outline.tokens.end)?;
        Ok(excerpt)
    }

    /// A module that holds nothing but `piece`.
    pub fn alone(tokens: &Tokens, piece: &Piece) -> Result<Self, usize> {
        let mut excerpt = Self::default();
        let Range { start, end } = piece.tokens;
        if piece.part != Part::Header {
            excerpt.push("module m (p); ", start..start);
        }
        excerpt.copy(tokens, start..end)?;
        excerpt.push(
            closer(tokens, start).filter(|_| piece.part == Part::Header).unwrap_or("endmodule"),
            end..end,
        );
        Ok(excerpt)
    }

    fn copy(&mut self, tokens: &Tokens, range: Range<usize>) -> Result<(), usize> {
        let mut at = range.start;
        while at < range.end {
            self.depth += tokens.nesting(at) + block_nesting(tokens.get(at));
            if self.depth > MAX_NESTING {
                return Err(at);
            }
            self.push(tokens.get(at), at..at + 1);
            if tokens.span(at).end != tokens.span(at + 1).start || at + 1 == range.end {
                self.text.push(' ');
            }
            at = match long_expression(tokens, at, range.end) {
                Some(inside) => self.push("x", inside),
                None => at + 1,
            };
        }
        Ok(())
    }

    /// Returns the token after `tokens`.
    fn push(&mut self, word: &str, tokens: Range<usize>) -> usize {
        let end = tokens.end;
        self.words.push((self.text.len(), tokens));
        self.text.push_str(word);
        end
    }

    /// The tokens behind the word at `offset`.
    pub fn tokens_at(&self, offset: usize) -> &Range<usize> {
        &self.words[self.words.partition_point(|word| word.0 <= offset).max(1) - 1].1
    }
}

/// The inside of the brackets that open at `at`, if they hold a long expression.
fn long_expression(tokens: &Tokens, at: usize, end: usize) -> Option<Range<usize>> {
    let group = matches!(tokens.get(at), "(" | "{").then(|| at..tokens.after_group(at, end))?;
    let is_expression =
        group.len() > SHORT_EXPRESSION && !matches!(expression(tokens, group.clone()), Expr::Opaque);
    is_expression.then(|| group.start + 1..group.end - 1)
}

/// Whether `piece` declares what a port's width may depend on.
pub(super) fn is_constant(tokens: &Tokens, piece: &Piece) -> bool {
    let start = piece.tokens.start;
    let is_import = tokens.get(start) == "import" && tokens.kind(start + 1) == Kind::Name;
    piece.depth == 0 && (piece.part == Part::Constant || is_import || tokens.get(start) == "typedef")
}

/// The stretches of a module that `detail` has no need of.
pub(super) fn skipped(tokens: &Tokens, outline: &Outline, detail: Detail) -> Vec<Range<usize>> {
    // `output q;` may get its width or its sign from `reg signed [7:0] q;`.
    let listed = outline.pieces.iter().filter(|piece| piece.part == Part::Port && detail != Detail::Whole);
    let has_range = |piece: &Piece| piece.tokens.clone().any(|at| tokens.get(at) == "[");
    let ports: FxHashMap<_, _> = listed
        .flat_map(|piece| tokens.names(piece.tokens.clone()).map(|name| (name, has_range(piece))))
        .collect();
    let completes_port = |piece: &Piece| {
        let is_signed = matches!(tokens.get(piece.tokens.start), "integer" | "int")
            || tokens.get(piece.tokens.start + 1) == "signed";
        let is_port =
            |name| ports.get(name).is_some_and(|&is_sized| is_signed || !is_sized && has_range(piece));
        piece.depth == 0
            && !ports.is_empty()
            && tokens.names(piece.tokens.start..tokens.after("=", piece.tokens.clone())).any(is_port)
    };
    let is_kept = |piece: &Piece| match (detail, piece.part) {
        (Detail::Whole, _) | (_, Part::Header | Part::Port) => true,
        (_, Part::Declaration) if completes_port(piece) => true,
        (Detail::Interface, _) => is_constant(tokens, piece),
        (_, Part::Declaration) => plain_declaration(tokens, piece).is_none(),
        (_, part) => !matches!(part, Part::Assign | Part::Process),
    };
    let mut stretches: Vec<Range<usize>> = Vec::new();
    let mut depth = 0;
    for piece in outline.pieces.iter().filter(|piece| !is_kept(piece)) {
        let may_join = depth == piece.depth || detail == Detail::Interface;
        match stretches.last_mut() {
            Some(last) if may_join && last.end == piece.tokens.start => last.end = piece.tokens.end,
            _ => stretches.push(piece.tokens.clone()),
        }
        depth = piece.depth;
    }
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
