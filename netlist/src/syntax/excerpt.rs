//! The text that `sv-parser` is given for one module: as little as will do.

use std::ops::Range;

use super::Detail;
use super::ast::Expr;
use super::expr::expression;
use crate::source::outline::{Outline, Part, Piece, block_nesting};
use crate::source::token::{Kind, Tokens};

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
}

/// Some tokens: to be parsed, or to stand as one empty item.
struct Stretch {
    tokens: Range<usize>,
    skipped: bool,
}

impl Excerpt {
    /// The error is a token that is nested too deep.
    pub fn new(tokens: &Tokens, outline: &Outline, detail: Detail) -> Result<Self, usize> {
        let mut excerpt = Self::default();
        let mut depth = 0;
        for Stretch { tokens: range, skipped } in stretches(tokens, outline, detail) {
            if skipped {
                excerpt.push("; ", range);
                continue;
            }
            let mut at = range.start;
            while at < range.end {
                depth += tokens.nesting(at) + block_nesting(tokens.get(at));
                if depth > MAX_NESTING {
                    return Err(at);
                }
                excerpt.push(tokens.get(at), at..at + 1);
                if tokens.span(at).end != tokens.span(at + 1).start || at + 1 == range.end {
                    excerpt.text.push(' ');
                }
                at = match long_expression(tokens, at, range.end) {
                    Some(inside) => excerpt.push("x", inside),
                    None => at + 1,
                };
            }
        }
        Ok(excerpt)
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
