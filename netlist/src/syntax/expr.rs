//! Expressions. `sv-parser` checks them, but its tree ignores operator precedence, so they are built here.

use std::ops::Range;

use indexmap::IndexSet;

use super::ast::{Expr, INSIDE, Slice};
use super::declaration::data_type;
use super::value::Value;
use crate::token::{Kind, Tokens};

/// How tightly `<` and `inside` bind.
const COMPARING: usize = 6;

/// The operator that `word` is, and how tightly it binds.
pub(super) fn binary_operator(word: &str) -> Option<(&'static str, usize)> {
    let (level, operators): (_, &[_]) = match word.as_bytes().first()? {
        b'|' if word == "||" => (0, &["||"]),
        b'&' if word == "&&" => (1, &["&&"]),
        b'|' => (2, &["|"]),
        b'^' | b'~' => (3, &["^", "~^", "^~"]),
        b'&' => (4, &["&"]),
        b'=' | b'!' => (5, &["==", "!=", "===", "!=="]),
        b'<' | b'>' if !matches!(word, "<<" | ">>" | "<<<" | ">>>") => (COMPARING, &["<", "<=", ">", ">="]),
        b'<' | b'>' => (7, &["<<", ">>", "<<<", ">>>"]),
        b'+' | b'-' => (8, &["+", "-"]),
        b'*' if word == "**" => (10, &["**"]),
        b'*' | b'/' | b'%' => (9, &["*", "/", "%"]),
        _ => return None,
    };
    operators.iter().find(|known| **known == word).map(|&operator| (operator, level))
}

pub(super) fn unary_operator(word: &str) -> Option<&'static str> {
    ["+", "-", "!", "~", "&", "|", "^", "~&", "~|", "~^", "^~"].into_iter().find(|known| *known == word)
}

/// A deeper expression is left opaque, which keeps every walk over the tree off the end of the stack.
const MAX_DEPTH: usize = 400;

/// The expression that fills `range`.
pub(crate) fn expression(tokens: &Tokens, range: Range<usize>) -> Expr {
    let mut reader = Reader { tokens, at: range.start, end: range.end, depth: 0 };
    reader.choice().filter(|_| reader.at == range.end).unwrap_or(Expr::Opaque)
}

/// The name at `at` with the selections after it, such as `stage[2].data[7:0]`.
pub(crate) fn reference(tokens: &Tokens, at: usize, end: usize) -> Expr {
    let mut reader =
        Reader { tokens, at: at + if tokens.get(at + 1) == "::" { 3 } else { 1 }, end, depth: 0 };
    let name = Expr::Name(qualified_name(tokens, at));
    reader.selections(name.clone()).unwrap_or(name)
}

/// The binary operator in a compound assignment such as `+=`.
pub(crate) fn compound_operator(symbol: &str) -> Option<&'static str> {
    let is_comparison = matches!(symbol, "<=" | ">=" | "===" | "!==");
    binary_operator(symbol.strip_suffix('=').filter(|_| !is_comparison)?).map(|found| found.0)
}

/// The name at `at`, or the `package::name` that starts there.
pub(crate) fn qualified_name(tokens: &Tokens, at: usize) -> String {
    match tokens.get(at + 1) {
        "::" => format!("{}::{}", tokens.name(at), tokens.name(at + 2)),
        _ => tokens.name(at).to_owned(),
    }
}

fn number(literal: &str) -> Option<Expr> {
    let unknown = |value| Expr::Unknown { value, is_sized: !literal.starts_with('\'') };
    Value::from_literal(literal)
        .map(Expr::Literal)
        .or_else(|| Value::from_unknown_literal(literal).map(unknown))
}

struct Reader<'a> {
    tokens: &'a Tokens,
    at: usize,
    end: usize,
    depth: usize,
}

impl<'a> Reader<'a> {
    fn peek(&self) -> &'a str {
        if self.at < self.end { self.tokens.get(self.at) } else { "" }
    }

    fn take(&mut self, word: &str) -> Option<()> {
        (self.peek() == word).then(|| self.at += 1)
    }

    fn deeper<T>(&mut self, levels: usize, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += levels;
        let result = if self.depth < MAX_DEPTH { read(self) } else { None };
        self.depth -= levels;
        result
    }

    fn boxed(&mut self) -> Option<Box<Expr>> {
        self.deeper(1, Self::choice).map(Box::new)
    }

    fn choice(&mut self) -> Option<Expr> {
        let condition = self.binary(0)?;
        if self.take("?").is_none() {
            return Some(condition);
        }
        let yes = self.boxed()?;
        self.take(":")?;
        Some(Expr::Choice(Box::new(condition), yes, self.boxed()?))
    }

    fn binary(&mut self, loosest: usize) -> Option<Expr> {
        let mut left = self.unary()?;
        for length in 1.. {
            if self.peek() == "inside" && loosest <= COMPARING {
                left = self.deeper(length, |reader| reader.set(left))?;
                continue;
            }
            let found = binary_operator(self.peek()).filter(|found| found.1 >= loosest);
            let Some((operator, level)) = found else { break };
            self.at += 1;
            let right = self.deeper(length, |reader| reader.binary(level + 1))?;
            left = Expr::Binary(operator, Box::new(left), Box::new(right));
        }
        Some(left)
    }

    fn unary(&mut self) -> Option<Expr> {
        if let Some(operator) = unary_operator(self.peek()) {
            self.at += 1;
            return Some(Expr::Unary(operator, Box::new(self.deeper(1, Self::unary)?)));
        }
        if self.peek() == "'" {
            return self.pattern();
        }
        let sign = ["signed", "unsigned"].into_iter().find(|sign| self.take(sign).is_some());
        let primary = if sign.is_some() { Expr::Opaque } else { self.primary()? };
        let value = match (self.peek(), self.tokens.get(self.at + 1)) {
            ("'", "{") => Box::new(self.pattern()?),
            ("'", "(") => {
                self.at += 2;
                let value = self.boxed()?;
                self.take(")").map(|()| value)?
            }
            _ => return sign.is_none().then_some(primary),
        };
        Some(match sign {
            Some(sign) => Expr::Call(format!("${sign}"), vec![*value]),
            None => Expr::Cast(Box::new(primary), value),
        })
    }

    /// From `inside` to the closing brace.
    fn set(&mut self, subject: Expr) -> Option<Expr> {
        self.at += 1;
        self.take("{")?;
        let members = self.list_of("}", |reader| {
            if reader.take("[").is_none() {
                return reader.boxed().map(|member| *member);
            }
            let low = reader.boxed()?;
            reader.take(":")?;
            let high = reader.boxed()?;
            reader.take("]").map(|()| Expr::Call(String::new(), vec![*low, *high]))
        })?;
        Some(Expr::Call(INSIDE.to_owned(), [subject].into_iter().chain(members).collect()))
    }

    fn pattern(&mut self) -> Option<Expr> {
        self.at += 1;
        self.take("{")?;
        let entries = self.list_of("}", |reader| {
            let default = reader.take("default").map(|()| Box::new(Expr::Name("default".to_owned())));
            let first = default.or_else(|| reader.boxed())?;
            Some(if reader.take(":").is_some() {
                (Some(*first), *reader.boxed()?)
            } else if reader.take("{").is_some() {
                (Some(Expr::Repeat(first, Box::new(Expr::Opaque))), Expr::Concat(reader.list("}")?))
            } else {
                (None, *first)
            })
        });
        entries.map(Expr::Pattern)
    }

    fn primary(&mut self) -> Option<Expr> {
        let (word, at) = (self.peek(), self.at);
        let is_qualified = self.tokens.kind(at) == Kind::Name && self.tokens.get(at + 1) == "::";
        self.at += if is_qualified { 3 } else { 1 };
        match (self.tokens.kind(at), word) {
            (_, "") => None,
            (_, "'0" | "'1") => Some(Expr::Fill(word == "'1")),
            (Kind::Number, _) => Some(number(word).unwrap_or(Expr::Opaque)),
            (Kind::Text, _) => Some(Expr::Literal(Value::from_string_literal(word))),
            (Kind::Name | Kind::System, _) if self.take("(").is_some() => {
                Some(Expr::Call(qualified_name(self.tokens, at), self.list(")")?))
            }
            (Kind::Name, _) => self.selections(Expr::Name(qualified_name(self.tokens, at))),
            (Kind::Keyword, "type") if self.peek() == "(" => {
                self.primary().map(|inner| Expr::Call("type".to_owned(), vec![inner]))
            }
            (Kind::Keyword, _) => {
                let (kind, end) = data_type(self.tokens, at..self.end).filter(|found| found.1 > at)?;
                self.at = end;
                Some(Expr::Type(Box::new(kind)))
            }
            (_, "(") => {
                let inner = self.boxed()?;
                self.take(")").map(|()| *inner)
            }
            (_, "{") => {
                let first = self.boxed()?;
                if self.take("{").is_some() {
                    let repeated = Expr::Concat(self.list("}")?);
                    return self.take("}").map(|()| Expr::Repeat(first, Box::new(repeated)));
                }
                if self.peek() != "}" {
                    self.take(",")?;
                }
                Some(Expr::Concat([*first].into_iter().chain(self.list("}")?).collect()))
            }
            _ => None,
        }
    }

    fn list(&mut self, close: &str) -> Option<Vec<Expr>> {
        self.list_of(close, |reader| reader.boxed().map(|item| *item))
    }

    fn list_of<T>(&mut self, close: &str, read: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while self.take(close).is_none() {
            items.push(read(self)?);
            if self.peek() != close {
                self.take(",")?;
            }
        }
        Some(items)
    }

    fn selections(&mut self, mut base: Expr) -> Option<Expr> {
        for _ in 0..MAX_DEPTH {
            if self.take(".").is_some() {
                base = Expr::Member(Box::new(base), self.tokens.name(self.at).to_owned());
                self.at += 1;
            } else if self.take("[").is_some() {
                let first = self.boxed()?;
                let forms = [(":", Slice::Between), ("+:", Slice::Up), ("-:", Slice::Down)];
                base = match forms.into_iter().find(|(symbol, _)| self.take(symbol).is_some()) {
                    Some((_, slice)) => Expr::Slice(Box::new(base), slice, first, self.boxed()?),
                    None => Expr::Index(Box::new(base), first),
                };
                self.take("]")?;
            } else {
                return Some(base);
            }
        }
        None
    }
}

/// The names that stand before `::` in `range`.
pub(crate) fn mentioned(tokens: &Tokens, range: Range<usize>) -> Vec<String> {
    let scopes = range.filter(|&at| tokens.kind(at) == Kind::Name && tokens.get(at + 1) == "::");
    let names: IndexSet<_> = scopes.map(|at| tokens.name(at)).collect();
    names.into_iter().map(String::from).collect()
}
