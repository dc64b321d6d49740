//! Reserved words, and the Verilog files that use SystemVerilog's as names.
//!
//! A file's extension does not tell its language: vendors ship SystemVerilog in `.v` files. So each word is judged
//! by how the file uses it.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Kind, Tokens};

/// Whether each keyword is free as a name in Verilog-2001. The file lists those second, after an empty line.
static KEYWORDS: LazyLock<FxHashMap<&str, bool>> = LazyLock::new(|| {
    let mut is_late = false;
    let lines = include_str!("keywords.txt").lines().flat_map(|line| {
        is_late |= line.is_empty();
        line.split_whitespace().zip(std::iter::repeat(is_late))
    });
    lines.collect()
});

/// Whether `word` is reserved in SystemVerilog.
pub(crate) fn is_keyword(word: &str) -> bool {
    word.len() <= 19 && KEYWORDS.contains_key(word)
}

/// The keywords that `tokens` has somewhere as a name, and nowhere as a type.
pub(crate) fn used_as_names(tokens: &Tokens) -> Vec<&'static str> {
    let keywords = || (2..tokens.len()).filter(|&at| tokens.kind(at) == Kind::Keyword);
    let named = keywords().filter(|&at| stands_as_name(tokens, at));
    let known = named.filter_map(|at| KEYWORDS.get_key_value(tokens.get(at)));
    let mut words: Vec<_> = known.filter(|(_, is_late)| **is_late).map(|(word, _)| *word).collect();
    words.sort_unstable();
    words.dedup();
    words.retain(|word| !keywords().any(|at| tokens.get(at) == *word && stands_as_type(tokens, at)));
    words
}

/// Whether the word at `at` is being declared, or is a port, an instance or a label.
fn stands_as_name(tokens: &Tokens, at: usize) -> bool {
    let after = || tokens.get(tokens.after_selections(at + 1, tokens.len()));
    let opens_connections = || after() == "(" && tokens.get(at + 2) == ".";
    match tokens.get(at - 1) {
        "." => true,
        ":" => tokens.get(at - 2) == "begin",
        "," if after() != "=" && is_among_parameters(tokens, at) => false,
        "]" | "," | "input" | "output" | "inout" | "wire" | "reg" | "signed" | "integer" | "genvar"
        | "parameter" | "localparam" => matches!(after(), ";" | "," | ")" | "="),
        ")" => opens_connections(),
        _ => tokens.kind(at - 1) == Kind::Name && opens_connections(),
    }
}

/// Whether `at` is directly in `#(...)`, where a type may be given by position.
fn is_among_parameters(tokens: &Tokens, at: usize) -> bool {
    let mut depth = 0;
    let open = (1..at).rev().take_while(|&before| tokens.get(before) != ";").find(|&before| {
        depth += tokens.nesting(before);
        depth > 0
    });
    open.is_some_and(|open| tokens.get(open - 1) == "#")
}

fn stands_as_type(tokens: &Tokens, at: usize) -> bool {
    tokens.get(at - 1) != ":" && tokens.kind(tokens.after_selections(at + 1, tokens.len())) == Kind::Name
}

/// `name` as Verilog must spell it: escaped, with a space after it, unless it is a plain identifier.
pub fn identifier(name: &str) -> String {
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '$');
    if is_plain && !is_keyword(name) { name.to_owned() } else { format!("\\{name} ") }
}

/// `#(.name(value), ...)`, or nothing if there are no `parameters`.
pub(crate) fn parameter_list<'a>(parameters: impl IntoIterator<Item = (&'a String, &'a String)>) -> String {
    let given = Vec::from_iter(parameters.into_iter().map(|(name, value)| format!(".{name}({value})")));
    if given.is_empty() { String::new() } else { format!("#({})", given.join(", ")) }
}
