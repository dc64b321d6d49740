//! Expressions.

use std::fmt::Display;
use std::ops::Not;

use crate::Net;

/// An expression over the nets of a module.
///
/// A string converts to one of three things: the empty string to an open port, one that starts with a digit or `'` to
/// that number, and any other to the net of that name, which the module must declare.
#[derive(Clone, Debug)]
pub struct Expr(pub(crate) Node);

#[derive(Clone, Debug)]
pub(crate) enum Node {
    Open,
    Number(String),
    /// With its width, if it is a handle.
    Net(String, Option<usize>),
    Verbatim(String, Option<usize>),
    Resized(Box<Expr>),
    /// The lowest bit, and the width.
    Slice(Box<Expr>, usize, usize),
    /// The most significant part first.
    Concat(Vec<Expr>),
    Repeat(usize, Box<Expr>),
    /// `!` or a reduction, so one bit wide.
    Unary(&'static str, Box<Expr>),
    /// Two or more operands.
    Binary(&'static str, Vec<Expr>),
    Choice(Box<[Expr; 3]>),
}

impl Expr {
    /// The constant `value` in `width` bits.
    pub fn constant(width: usize, value: u64) -> Self {
        format!("{width}'{}{value}", if width == 1 { 'b' } else { 'd' }).into()
    }

    /// Text that is not checked: the user's own, or a hierarchical name. It gets no parentheses as an operand.
    pub fn verbatim(text: impl Display) -> Self {
        Self(Node::Verbatim(text.to_string(), None))
    }

    /// The same, of a known width.
    pub fn verbatim_of(width: usize, text: impl Display) -> Self {
        Self(Node::Verbatim(text.to_string(), Some(width)))
    }

    /// The same, where Verilog is meant to extend or truncate it to fit.
    #[must_use]
    pub fn resized(&self) -> Self {
        Self(Node::Resized(Box::new(self.clone())))
    }

    /// `width` bits of a vector, from `low` up.
    #[must_use]
    pub fn slice(&self, low: usize, width: usize) -> Self {
        Self(Node::Slice(Box::new(self.clone()), low, width))
    }

    /// One bit of a vector.
    #[must_use]
    pub fn bit(&self, index: usize) -> Self {
        self.slice(index, 1)
    }

    /// `parts`, the least significant first. With none it is one bit of 0.
    pub fn concat(parts: impl IntoIterator<Item: Into<Self>>) -> Self {
        let mut parts: Vec<_> = parts.into_iter().map(Into::into).collect();
        parts.reverse();
        match parts.len() {
            0 => Self::constant(1, 0),
            1 => parts.remove(0),
            _ => Self(Node::Concat(parts)),
        }
    }

    /// `count` copies side by side.
    #[must_use]
    pub fn repeat(&self, count: usize) -> Self {
        if count == 1 { self.clone() } else { Self(Node::Repeat(count, Box::new(self.clone()))) }
    }

    /// `operands` with the binary `operator` between them, if there are any.
    pub fn join(operator: &'static str, operands: impl IntoIterator<Item: Into<Self>>) -> Option<Self> {
        let mut operands: Vec<_> = operands.into_iter().map(Into::into).collect();
        if operands.len() > 1 { Some(Self(Node::Binary(operator, operands))) } else { operands.pop() }
    }

    /// What is high when any of `terms` is.
    pub fn any(terms: impl IntoIterator<Item: Into<Self>>) -> Self {
        Self::join("||", terms).unwrap_or(Self::constant(1, 0))
    }

    /// What is high when all of `terms` are.
    pub fn all(terms: impl IntoIterator<Item: Into<Self>>) -> Self {
        Self::join("&&", terms).unwrap_or(Self::constant(1, 1))
    }

    /// This and `right`, with the binary `operator` between them.
    #[must_use]
    pub fn op(&self, operator: &'static str, right: impl Into<Self>) -> Self {
        Self(Node::Binary(operator, vec![self.clone(), right.into()]))
    }

    /// The logical AND.
    #[must_use]
    pub fn and(&self, right: impl Into<Self>) -> Self {
        self.op("&&", right)
    }

    /// The logical OR.
    #[must_use]
    pub fn or(&self, right: impl Into<Self>) -> Self {
        self.op("||", right)
    }

    /// One bit made of all of these, by `&`, `|` or `^`.
    #[must_use]
    pub fn reduce(&self, operator: &'static str) -> Self {
        Self(Node::Unary(operator, Box::new(self.clone())))
    }

    /// Its logical inverse if `is_inverted`, and else itself.
    #[must_use]
    pub fn inverted_if(&self, is_inverted: bool) -> Self {
        if is_inverted { !self } else { self.clone() }
    }

    /// `high` while this is, and else `low`.
    #[must_use]
    pub fn choose(&self, high: impl Into<Self>, low: impl Into<Self>) -> Self {
        Self(Node::Choice(Box::new([self.clone(), high.into(), low.into()])))
    }
}

impl<T: AsRef<str>> From<T> for Expr {
    fn from(text: T) -> Self {
        let text = text.as_ref().to_owned();
        Self(match text.chars().next() {
            None => Node::Open,
            Some('0'..='9' | '\'') => Node::Number(text),
            Some(_) => Node::Net(text, None),
        })
    }
}

impl From<&Net> for Expr {
    fn from(net: &Net) -> Self {
        Self(Node::Net(net.name.clone(), Some(net.width)))
    }
}

impl From<&Expr> for Expr {
    fn from(expr: &Expr) -> Self {
        expr.clone()
    }
}

impl Not for &Expr {
    type Output = Expr;

    fn not(self) -> Expr {
        self.reduce("!")
    }
}

impl Not for Expr {
    type Output = Self;

    fn not(self) -> Self {
        !&self
    }
}
