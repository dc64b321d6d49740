//! Declarations and lists of arguments as stretches of tokens, for those who copy them and need no tree.

use std::ops::Range;

use crate::token::{Kind, Tokens};

/// One name of a declaration.
#[derive(Clone, Debug)]
pub(crate) struct Declarator {
    pub name: usize,
    /// The token `input`, `output`, `inout` or `ref` that holds for it.
    pub direction: Option<usize>,
    /// Its type, without the direction or a word such as `parameter`.
    pub kind: Range<usize>,
    pub unpacked: Range<usize>,
    /// What follows `=`.
    pub value: Option<Range<usize>>,
    /// Its own place in the list.
    pub tokens: Range<usize>,
}

/// The names that `list` declares. A bare name is of the same type as the one before it.
pub(crate) fn declarators(tokens: &Tokens, list: Range<usize>) -> Vec<Declarator> {
    let mut found: Vec<Declarator> = Vec::new();
    for item in tokens.split(list) {
        let (mut name, mut at) = (None, item.start);
        while at < item.end && tokens.get(at) != "=" {
            name = if tokens.kind(at) == Kind::Name { Some(at) } else { name };
            at = tokens.after_group(at, item.end);
        }
        let Some(name) = name else { continue };
        let (first, previous) = (tokens.get(item.start), found.last());
        let direction = matches!(first, "input" | "output" | "inout" | "ref").then_some(item.start);
        let has_word =
            direction.is_some() || matches!(first, "parameter" | "localparam" | "typedef" | "genvar");
        found.push(Declarator {
            name,
            direction: direction.or(previous.and_then(|previous| previous.direction)),
            kind: match previous {
                Some(previous) if name == item.start => previous.kind.clone(),
                _ => item.start + usize::from(has_word)..name,
            },
            unpacked: name + 1..at,
            value: (at < item.end).then(|| at + 1..item.end),
            tokens: item,
        });
    }
    found
}

pub(crate) fn is_resolved(word: &str) -> bool {
    matches!(word, "wand" | "wor" | "triand" | "trior" | "tri0" | "tri1" | "trireg")
}

/// The inside of the brackets that open at `open`.
pub(crate) fn inside(tokens: &Tokens, open: usize, end: usize) -> Range<usize> {
    open + 1..(tokens.after_group(open, end) - 1).max(open + 1)
}

/// The insides of the two lists of a module's `header`: its parameters and its ports. An absent one is empty.
pub(crate) fn header_lists(tokens: &Tokens, header: Range<usize>) -> [Range<usize>; 2] {
    let mut at = super::outline::after_imports(tokens, header.clone());
    let mut parameters = at..at;
    if tokens.get(at) == "#" {
        parameters = inside(tokens, at + 1, header.end);
        at = parameters.end + 1;
    }
    [parameters, if tokens.get(at) == "(" { inside(tokens, at, header.end) } else { at..at }]
}

/// One instance of a statement that may have several.
pub(crate) struct Instantiation {
    /// The inside of `#(...)`, or the lone value after `#`.
    pub parameters: Range<usize>,
    pub name: usize,
    pub dimensions: Range<usize>,
    pub connections: Range<usize>,
}

pub(crate) fn instantiations(tokens: &Tokens, statement: Range<usize>) -> Vec<Instantiation> {
    let (mut at, end) = (statement.start + 1, statement.end - 1);
    let mut parameters = at..at;
    if tokens.get(at) == "#" {
        let next = tokens.after_group(at + 1, end);
        parameters = if tokens.get(at + 1) == "(" { inside(tokens, at + 1, end) } else { at + 1..next };
        at = next;
    }
    let one = |item: Range<usize>| {
        let open = tokens.after_selections(item.start + 1, item.end);
        let connections = if open < item.end { inside(tokens, open, item.end) } else { open..open };
        Instantiation {
            parameters: parameters.clone(),
            name: item.start,
            dimensions: item.start + 1..open,
            connections,
        }
    };
    tokens.split(at..end).into_iter().map(one).collect()
}

/// What a list of arguments gives to one name.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Given {
    Nothing,
    /// The tokens of a value.
    Value(Range<usize>),
    /// Whatever has the same name, by `.*`.
    Namesake,
}

/// What `list` gives to each of `names`, by name or by position. It is `None` if the list does not fit them.
pub(crate) fn bind(tokens: &Tokens, list: Range<usize>, names: &[&str]) -> Option<Vec<Given>> {
    let items = tokens.split(list);
    let is_wild = |item: &Range<usize>| tokens.get(item.start) == "." && tokens.get(item.start + 1) == "*";
    let rest = if items.iter().any(is_wild) { Given::Namesake } else { Given::Nothing };
    let mut given = vec![rest; names.len()];
    for (position, item) in items.iter().enumerate().filter(|item| !is_wild(item.1)) {
        let (index, value) = match tokens.get(item.start) {
            "." if !item.is_empty() => {
                let index = names.iter().position(|name| *name == tokens.name(item.start + 1))?;
                (index, if item.len() == 2 { item.start + 1..item.end } else { item.start + 3..item.end - 1 })
            }
            _ => (position, item.clone()),
        };
        *given.get_mut(index)? = if value.is_empty() { Given::Nothing } else { Given::Value(value) };
    }
    Some(given)
}
