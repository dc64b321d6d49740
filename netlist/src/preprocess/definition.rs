//! One macro: its parameters and its text, and that text with arguments put in.

use std::sync::Arc;

use logos::Logos;
use rustc_hash::FxHashMap;

/// The macros that are defined at some place, by name.
pub(crate) type Defines = FxHashMap<String, Arc<Definition>>;

/// Text as far as macros care: what starts with a backtick, and what hides a backtick, a comma or a bracket.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Piece {
    #[regex(r"`[a-zA-Z_][a-zA-Z0-9_$]*")]
    Directive,
    #[regex(r"//[^\n]*", allow_greedy = true)]
    LineComment,
    #[token("/*", |lexer| lexer.bump(lexer.remainder().find("*/").map_or(lexer.remainder().len(), |at| at + 2)))]
    BlockComment,
    #[regex(r#""([^"\\\n]|\\[^\r]|\\\r\n)*""#)]
    #[regex(r"\\[!-~]+")]
    Literal,
    #[regex(r"[(\[{]")]
    Open,
    #[regex(r"[)\]}]")]
    Close,
    #[token(",")]
    Comma,
    #[regex(r#"[^`/"\\()\[\]{},]+"#)]
    Plain,
}

/// The text of a macro as far as its arguments care.
#[derive(Logos, Clone, Copy, PartialEq, Eq)]
enum Part {
    #[regex(r"[a-zA-Z_][a-zA-Z0-9_$]*")]
    Name,
    #[token("``")]
    Join,
    #[token("`\"")]
    Quote,
    #[token("`\\`\"")]
    EscapedQuote,
    #[regex(r"\\\r?\n")]
    #[regex(r"//[^\n]*\n?", allow_greedy = true)]
    LineEnd,
    /// No argument goes into a string, a comment, the name of a system task or the digits of a number.
    #[regex(r#""([^"\\\n]|\\[^\r]|\\\r\n)*""#)]
    #[regex(r"/\*([^*]|\*+[^*/])*\*+/")]
    #[regex(r"[0-9$][a-zA-Z0-9_$]*")]
    Fixed,
}

/// The same between two `` `" ``, where nothing starts a comment or a string.
#[derive(Logos, Clone, Copy, PartialEq, Eq)]
enum Quoted {
    #[regex(r"[a-zA-Z_][a-zA-Z0-9_$]*")]
    Name,
    #[token("``")]
    #[regex(r"\\\r?\n")]
    Join,
    #[token("`\"")]
    Quote,
    #[token("`\\`\"")]
    EscapedQuote,
}

#[derive(Debug, Default)]
pub(crate) struct Definition {
    /// If its name is followed by brackets: each parameter, with its default.
    pub parameters: Option<Vec<(String, Option<String>)>>,
    /// As it was written.
    pub text: String,
}

/// The length of the name that starts `text`.
pub(super) fn name_length(text: &str) -> usize {
    if text.starts_with('\\') {
        return text.find(char::is_whitespace).unwrap_or(text.len());
    }
    let is_start = text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_');
    let ends = |letter: char| !is_start || !letter.is_ascii_alphanumeric() && !matches!(letter, '_' | '$');
    text.find(ends).unwrap_or(text.len())
}

/// The items of the list in brackets that starts `text`, and the length of that list.
pub(super) fn arguments(text: &str) -> Option<(Vec<String>, usize)> {
    let (mut items, mut own, mut depth) = (Vec::new(), String::new(), 0);
    for (piece, span) in Piece::lexer(text).spanned() {
        let word = &text[span.clone()];
        match (piece, depth) {
            (Ok(Piece::LineComment | Piece::BlockComment), _) => own.push(' '),
            (_, 0) if word == "(" => depth = 1,
            (_, 0) if word.trim().is_empty() => {}
            (_, 0) => return None,
            (Ok(Piece::Comma | Piece::Close), 1) => {
                // White space is what ends an escaped name.
                let last = own.split_whitespace().next_back().unwrap_or_default();
                items.push(own.trim().to_owned() + if last.starts_with('\\') { " " } else { "" });
                own.clear();
                if word != "," {
                    return Some((items, span.end));
                }
            }
            _ => {
                depth += i32::from(piece == Ok(Piece::Open)) - i32::from(piece == Ok(Piece::Close));
                own += word;
            }
        }
    }
    None
}

impl Definition {
    /// The name and the macro in `line`, which follows a `` `define ``.
    pub fn parse(line: &str) -> Option<(&str, Self)> {
        let line = line.trim_start_matches([' ', '\t']);
        let (name, rest) = line.split_at(name_length(line));
        if name.is_empty() || !rest.starts_with('(') {
            return (!name.is_empty()).then(|| (name, Self { parameters: None, text: rest.to_owned() }));
        }
        let (items, length) = arguments(rest)?;
        let parameter = |item: &String| {
            let item = item.replace("\\\r\n", "").replace("\\\n", "");
            let (name, default) =
                item.split_once('=').map_or((&*item, None), |(name, text)| (name, Some(text)));
            let name = name.trim_matches(|letter: char| letter.is_whitespace() || letter == '\\');
            (name.to_owned(), default.map(|text| text.trim().to_owned()))
        };
        let parameters = items.iter().map(parameter).filter(|(name, _)| !name.is_empty()).collect();
        Some((name, Self { parameters: Some(parameters), text: rest[length..].to_owned() }))
    }

    /// Each parameter with its value, if the macro is `given` those. The error says what is wrong with them.
    pub(super) fn bind<'a>(&'a self, given: &'a [String]) -> Result<Vec<(&'a str, &'a str)>, String> {
        let parameters = self.parameters.as_deref().unwrap_or_default();
        if given.iter().skip(parameters.len()).any(|extra| !extra.is_empty()) {
            return Err(format!("has {} arguments for {} parameters", given.len(), parameters.len()));
        }
        let bind = |(place, (name, default)): (usize, &'a (String, Option<String>))| {
            let own = given.get(place).filter(|own| !own.is_empty() || default.is_none());
            let value = own.or(default.as_ref()).ok_or_else(|| format!("lacks the argument {name}"))?;
            Ok((&**name, &**value))
        };
        parameters.iter().enumerate().map(bind).collect()
    }

    /// Its text with the `values` of its parameters. `expand` is given what is to become a string, and a macro that more is joined to.
    pub(super) fn with<E>(
        &self,
        values: &[(&str, &str)],
        mut expand: impl FnMut(&str) -> Result<String, E>,
    ) -> Result<String, E> {
        let value = |name| values.iter().find(|found| found.0 == name).map_or(name, |found| found.1);
        let (mut made, mut parts) = (String::new(), Part::lexer(self.text.trim_start()));
        while let Some(part) = parts.next() {
            match part {
                Ok(Part::Name) => made += value(parts.slice()),
                Ok(Part::Join) => {
                    let name =
                        made.rfind('`').filter(|&at| at + 1 + name_length(&made[at + 1..]) == made.len());
                    if let Some(name) = name.map(|at| made.split_off(at)) {
                        made += &expand(&name)?;
                    }
                }
                Ok(Part::EscapedQuote) => made += "\\\"",
                Ok(Part::LineEnd) => made.push('\n'),
                Ok(Part::Quote) => {
                    let (mut inside, mut quoted) = (String::new(), parts.morph::<Quoted>());
                    while let Some(part) = quoted.next().filter(|part| *part != Ok(Quoted::Quote)) {
                        inside += match part {
                            Ok(Quoted::Name) => value(quoted.slice()),
                            Ok(Quoted::EscapedQuote) => "\\\"",
                            Ok(_) => "",
                            Err(()) => quoted.slice(),
                        };
                    }
                    let parts_of_string =
                        inside.split("//").map(&mut expand).collect::<Result<Vec<_>, E>>()?;
                    made += &format!("\"{}\"", parts_of_string.join("//"));
                    parts = quoted.morph();
                }
                Ok(Part::Fixed) | Err(()) => made += parts.slice(),
            }
        }
        let is_escaped = made.split_whitespace().next_back().is_some_and(|last| last.starts_with('\\'));
        made.truncate(made.trim_end().len());
        Ok(made + if is_escaped { " " } else { "" })
    }
}
