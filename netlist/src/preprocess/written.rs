//! The modules, packages and the like of a file as it was written, before any conditional text is chosen.

use std::iter::Peekable;
use std::ops::Range;

use crate::token::{Kind, Token, lex};

/// A unit's stretch of a file, in every branch of its conditional text.
pub(crate) struct Written<'a> {
    pub name: &'a str,
    /// Whether it is a module or an interface, and not a package or a primitive.
    pub is_module: bool,
    pub bytes: Range<usize>,
    /// Where its name is, at its head and in any label at its end.
    pub names: Vec<Range<usize>>,
    /// Where a name stands as that of a module in an instance would.
    pub instances: Vec<Range<usize>>,
    /// The names that a dot follows, outside a `defparam`.
    pub dotted: Vec<&'a str>,
    /// Whether taking it out leaves the file's macros and conditionals whole.
    pub removable: bool,
}

pub(crate) fn written_units(text: &str) -> Vec<Written<'_>> {
    let mut units = Vec::new();
    let mut tokens = lex(text).filter(|token| token.kind != Kind::Comment).peekable();
    let (mut attribute, mut before) = (None, "");
    while let Some(token) = tokens.next() {
        let (start, word) = (attribute.take().unwrap_or(token.span().start), &text[token.span()]);
        let closer = match word {
            "module" | "macromodule" => Some("endmodule"),
            "interface" if !matches!(before, "virtual" | "typedef") => Some("endinterface"),
            "package" => Some("endpackage"),
            "primitive" => Some("endprimitive"),
            _ => None,
        };
        units.extend(closer.map(|closer| unit(text, start, closer, &mut tokens)));
        (attribute, before) = ((token.kind == Kind::Attribute).then_some(start), word);
    }
    units
}

/// The unit that starts at `start`, and that `tokens` are inside of.
fn unit<'a>(
    text: &'a str,
    start: usize,
    closer: &str,
    tokens: &mut Peekable<impl Iterator<Item = Token>>,
) -> Written<'a> {
    let mut unit = Written {
        name: "",
        is_module: matches!(closer, "endmodule" | "endinterface"),
        bytes: start..text.len(),
        names: Vec::new(),
        instances: Vec::new(),
        dotted: Vec::new(),
        removable: true,
    };
    let (mut depth, mut in_defparam, mut before) = (0, false, "");
    while let Some(token) = tokens.next() {
        let word = &text[token.span()];
        let (kind, next) = tokens.peek().map_or((Kind::Unknown, ""), |next| (next.kind, &text[next.span()]));
        match word {
            _ if token.kind == Kind::Name && (unit.names.is_empty() || before == "module") => {
                unit.name = word.trim_start_matches('\\');
                unit.names.push(token.span());
            }
            _ if token.kind == Kind::Name => {
                unit.dotted.extend((next == "." && !in_defparam).then(|| word.trim_start_matches('\\')));
                let is_named = before == "." || before.starts_with("`if") || before == "`elsif";
                unit.instances
                    .extend((!is_named && (next == "#" || kind == Kind::Name)).then(|| token.span()));
            }
            "defparam" | ";" => in_defparam = word == "defparam",
            "`ifdef" | "`ifndef" => depth += 1,
            "`endif" => depth -= 1,
            "`else" | "`elsif" => unit.removable &= depth > 0,
            _ if word == closer => {
                let label = tokens.next_if(|_| next == ":").and_then(|_| tokens.next());
                unit.names.extend(label.map(Token::span));
                unit.bytes.end = label.unwrap_or(token).span().end;
                break;
            }
            _ => unit.removable &= !word.starts_with("`define") && word != "`undef",
        }
        unit.removable &= depth >= 0;
        before = word;
    }
    unit.removable &= depth == 0;
    unit
}

/// The part `bytes` of `text`, with each of `additions` inserted at its offset.
pub(crate) fn with_additions(text: &str, bytes: Range<usize>, mut additions: Vec<(usize, &str)>) -> String {
    additions.sort_by_key(|&(at, _)| at);
    let (mut whole, mut copied) = (String::new(), bytes.start);
    for (at, addition) in additions {
        whole.extend([&text[copied..at], addition]);
        copied = at;
    }
    whole + &text[copied..bytes.end]
}
