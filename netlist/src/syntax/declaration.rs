//! Lowers declarations of ports, nets, variables and parameters.

use std::ops::Range;
use std::sync::Arc;

use kerf_verilog::Direction;

use super::ast::{Declaration, Dimension, Expr, Spanned, Type, UserType};
use super::declarator::is_resolved;
use super::expr::{expression, qualified_name};
use super::quick;
use super::tree::{Node, Tag};
use super::value::Value;
use crate::token::{Kind, Tokens};

pub(super) fn spanned(tokens: &Tokens, range: Range<usize>) -> Spanned {
    Spanned { expr: expression(tokens, range.clone()), tokens: range }
}

pub(super) fn number(value: i64) -> Expr {
    Expr::Literal(Value::integer(value))
}

/// The type that starts `range`, and the index after it.
pub(super) fn data_type(tokens: &Tokens, range: Range<usize>) -> Option<(Type, usize)> {
    let node = quick::data_type(tokens, range)?;
    Some((head(tokens, &node, node.tokens.end).1, node.tokens.end))
}

/// The direction and the type that `node` has before `first_name`.
fn head(tokens: &Tokens, node: &Node, first_name: usize) -> (Option<Direction>, Type) {
    let start = node.tokens.start;
    let mut direction = None;
    let mut kind = Type::default();
    let foreign = node.first(Tag::ForeignType).map_or(0..0, |foreign| foreign.tokens.clone());
    for word in (start..first_name).filter(|at| !foreign.contains(at)).map(|at| tokens.get(at)) {
        kind.is_two_state |= matches!(word, "bit" | "byte" | "shortint" | "int" | "longint");
        let mut fixed = |width: i64| {
            kind.packed = vec![(number(width - 1), number(0))];
            kind.signed = word != "time";
        };
        match word {
            "input" => direction = Some(Direction::Input),
            "output" => direction = Some(Direction::Output),
            "inout" => direction = Some(Direction::Inout),
            "byte" => fixed(8),
            "shortint" => fixed(16),
            "integer" | "int" => fixed(32),
            "enum" if tokens.get(start + 1) == "{" => fixed(32),
            "longint" | "time" => fixed(64),
            "logic" | "bit" | "reg"
                if node.first(Tag::Packed).is_none()
                    && matches!(node.tag, Tag::Parameters | Tag::ForeignType) =>
            {
                kind.packed = vec![(number(0), number(0))];
            }
            "signed" => kind.signed = true,
            "unsigned" => kind.signed = false,
            "real" | "realtime" | "shortreal" => kind.real = true,
            "string" => kind.is_text = true,
            "type" => kind.is_type = true,
            _ if is_resolved(word) => kind.is_resolved = true,
            "event" | "chandle" | "virtual" | "interface" | "ref" => kind.foreign = true,
            _ => {}
        }
    }
    for child in node.children.iter().take_while(|child| child.tag != Tag::Declared) {
        match child.tag {
            Tag::Packed => kind.packed.push(dimension(tokens, &child.tokens)),
            Tag::ForeignType if !kind.foreign => kind = foreign_type(tokens, child),
            _ => {}
        }
    }
    (direction, kind)
}

/// Each name that `node` declares. In an ANSI list, a port with no type of its own takes that of `previous`.
pub(super) fn declarations(tokens: &Tokens, node: &Node, previous: Option<&Declaration>) -> Vec<Declaration> {
    let start = node.tokens.start;
    let first_name = node.first(Tag::Declared).map_or(start, |name| name.tokens.start);
    let (mut direction, mut kind) = head(tokens, node, first_name);
    if let Some(previous) = previous {
        direction = direction.or(previous.direction);
        if first_name == start {
            kind = previous.kind.clone();
        }
    }

    let mut found: Vec<Declaration> = Vec::new();
    for child in &node.children {
        let at = child.tokens.start;
        match (child.tag, found.last_mut()) {
            (Tag::Declared, _) => {
                let (name, kind) = (tokens.name(at).to_owned(), kind.clone());
                found.push(Declaration {
                    name,
                    at,
                    start,
                    direction,
                    kind,
                    unpacked: Vec::new(),
                    value: None,
                });
            }
            (Tag::Unpacked, Some(last)) => last.unpacked.push(dimension(tokens, &child.tokens)),
            (Tag::Expression, Some(last)) => last.value = Some(spanned(tokens, child.tokens.clone())),
            _ => {}
        }
    }
    found
}

/// Only the quick reader gives the node of an enum, struct or union any children.
fn foreign_type(tokens: &Tokens, node: &Node) -> Type {
    let Range { start, end } = node.tokens;
    let unknown = Type { foreign: true, ..Type::default() };
    let (user, mut at) = match tokens.get(start) {
        _ if tokens.kind(start) == Kind::Name => {
            let length = if tokens.get(start + 1) == "::" { 3 } else { 1 };
            (UserType::Named(qualified_name(tokens, start)), start + length)
        }
        _ if node.children.is_empty() => {
            return data_type(tokens, start..end)
                .filter(|found| found.1 == end)
                .map_or(unknown, |found| found.0);
        }
        word => {
            let open = (start..end).find(|&at| tokens.get(at) == "{").unwrap_or(end);
            let has = |word| (start..open).any(|at| tokens.get(at) == word);
            let user = if word == "enum" {
                UserType::Enum(declarations(tokens, node, None))
            } else {
                let fields =
                    node.children.iter().flat_map(|field| declarations(tokens, field, None)).collect();
                UserType::Record {
                    fields,
                    is_union: word == "union",
                    is_packed: has("packed"),
                    signed: has("signed"),
                }
            };
            (user, tokens.after_group(open, end))
        }
    };
    let mut packed = Vec::new();
    while at < end && tokens.get(at) == "[" {
        let next = tokens.after_group(at, end);
        packed.push(dimension(tokens, &(at..next)));
        at = next;
    }
    Type { packed, user: (at == end).then(|| Arc::new(user)), ..unknown }
}

/// The colon of the range that fills `inside`: the first one that no `?` has claimed.
pub(crate) fn colon(tokens: &Tokens, inside: Range<usize>) -> Option<usize> {
    let (mut open_choices, mut at) = (0, inside.start);
    while at < inside.end {
        match tokens.get(at) {
            "?" => open_choices += 1,
            ":" if open_choices > 0 => open_choices -= 1,
            ":" => return Some(at),
            _ => {}
        }
        at = tokens.after_group(at, inside.end);
    }
    None
}

pub(super) fn dimension(tokens: &Tokens, brackets: &Range<usize>) -> Dimension {
    let inside = brackets.start + 1..brackets.end - 1;
    match colon(tokens, inside.clone()) {
        Some(at) => (expression(tokens, inside.start..at), expression(tokens, at + 1..inside.end)),
        None => (number(0), Expr::Binary("-", Box::new(expression(tokens, inside)), Box::new(number(1)))),
    }
}
