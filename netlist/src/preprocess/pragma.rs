//! The comments by which synthesis tools skip text, or read comments as Verilog.
//!
//! Each tool honours only some spellings. Kerf honours all, and its copies have them carried out, so that no tool
//! can take them otherwise.

use std::borrow::Cow;
use std::ops::Range;

use crate::token::{Kind, lex};

/// The words with which the tools' pragmas start.
const TOOLS: [&str; 12] = [
    "synthesis",
    "synopsys",
    "pragma",
    "xilinx",
    "altera",
    "intel",
    "exemplar",
    "lattice",
    "synplicity",
    "cadence",
    "ambit",
    "rtl_synthesis",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pragma {
    TranslateOff,
    TranslateOn,
    ReadComments(bool),
}

impl Pragma {
    pub fn of(comment: &str) -> Option<Self> {
        let mut words = comment.trim_end().trim_matches(['/', '*']).split_whitespace();
        let first = words.next()?;
        let has_tool = TOOLS.iter().any(|tool| first.eq_ignore_ascii_case(tool));
        if !has_tool && !first.starts_with(['t', 'T']) {
            return None;
        }
        let words: Vec<_> = [first].into_iter().chain(words.take(3)).map(str::to_ascii_lowercase).collect();
        let words: Vec<_> = words.iter().map(|word| word.trim_end_matches([';', '.'])).collect();
        let switch = match words[..] {
            // Vivado takes these two without a tool's name.
            [word @ ("translate_off" | "translate_on")] => word,
            _ if !has_tool => return None,
            [_, word @ ("translate_off" | "translate_on" | "synthesis_off" | "synthesis_on"), ..]
            | [_, "translate" | "synthesis", word @ ("off" | "on")]
            | ["synthesis" | "rtl_synthesis", word @ ("off" | "on")] => word,
            [_, "read_comments_as_hdl", word @ ("off" | "on"), ..] => {
                return Some(Self::ReadComments(word == "on"));
            }
            _ => return None,
        };
        Some(if switch.ends_with("off") { Self::TranslateOff } else { Self::TranslateOn })
    }
}

/// Whether `text` may hold a pragma. Most generated files do not, and need not be lexed for one.
pub(crate) fn may_be_in(text: &str) -> bool {
    let line_after = |at: usize| text[at..].split(['\n', '\r']).next().unwrap_or_default();
    let comment = |at: usize| line_after(at).split("*/").next().unwrap_or_default();
    let block = |at: usize| text[at..].split("*/").next().unwrap_or_default();
    text.match_indices('/').any(|(at, _)| match text.as_bytes().get(at + 1) {
        Some(b'/') => Pragma::of(comment(at)).is_some(),
        Some(b'*') if !text[..at].ends_with('/') => Pragma::of(block(at)).is_some(),
        _ => false,
    })
}

/// Turns `range` of `text` into spaces, but for its line ends, so that every place keeps its offset and line.
pub(crate) fn blank(text: &mut String, range: Range<usize>) {
    let spaces: String =
        text[range.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
    text.replace_range(range, &spaces);
}

/// `text` without the comment marks between `read_comments_as_HDL on` and `off`. Every place keeps its offset.
pub(crate) fn uncomment(text: &str) -> Cow<'_, str> {
    let mut read = Cow::Borrowed(text);
    let mut is_on = false;
    for token in lex(if may_be_in(text) { text } else { "" }).filter(|token| token.kind == Kind::Comment) {
        let (span, comment) = (token.span(), &text[token.span()]);
        match Pragma::of(comment) {
            Some(Pragma::ReadComments(on)) => {
                is_on = on;
                blank(read.to_mut(), span);
            }
            None if is_on => {
                blank(read.to_mut(), span.start..span.start + 2);
                if comment.starts_with("/*") && comment[2..].ends_with("*/") {
                    blank(read.to_mut(), span.end - 2..span.end);
                }
            }
            _ => {}
        }
    }
    read
}
