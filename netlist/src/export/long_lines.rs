//! Breaks the lines that are too long for Verilator, which stops at 40,000 tokens and spaces on one.

use crate::preprocess::written::with_additions;
use crate::token::{Kind, lex};

const MAX_BYTES: usize = 32_000;

/// `text` with no longer line than that, if it has one. A macro's definition stays as it is.
pub(super) fn broken(text: &str) -> Option<String> {
    text.lines().find(|line| line.len() > MAX_BYTES)?;
    let (mut breaks, mut line_start, mut end, mut before) = (Vec::new(), 0, 0, Kind::Directive);
    for token in lex(text) {
        let span = token.span();
        let may_break = before != Kind::Directive && (span.start > end || text[..end].ends_with([',', ')']));
        if let Some(at) = text[end..span.end].rfind('\n') {
            line_start = end + at;
        } else if may_break && span.end - line_start > MAX_BYTES {
            breaks.push((span.start, "\n"));
            line_start = span.start;
        }
        (end, before) = (span.end, token.kind);
    }
    (!breaks.is_empty()).then(|| with_additions(text, 0..text.len(), breaks))
}
