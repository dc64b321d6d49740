//! Nets, ports, and the three wires of a stream.

use std::fmt::Display;

use crate::Expr;

/// A port's direction, as its own module sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Input,
    Output,
    Inout,
}

impl Direction {
    /// The direction that the Verilog keyword `word` gives.
    pub fn from_keyword(word: &str) -> Option<Self> {
        [Self::Input, Self::Output, Self::Inout].into_iter().find(|direction| direction.keyword() == word)
    }

    pub fn keyword(self) -> &'static str {
        ["input", "output", "inout"][self as usize]
    }

    /// The direction as seen from the other side.
    #[must_use]
    pub fn flipped(self) -> Self {
        [Self::Output, Self::Input, Self::Inout][self as usize]
    }
}

/// A net, as it is declared.
#[derive(Clone, Debug, Default)]
pub struct Net {
    /// As Verilog spells it. An escaped name has its trailing space.
    pub name: String,
    pub width: usize,
    /// What stands before its name, such as `signed [7:0] `. Empty for a scalar.
    pub range: String,
    /// What stands after its name, such as ` [0:3]`.
    pub unpacked: String,
    pub attributes: String,
}

impl Net {
    /// A scalar if `width` is 1, and else a vector.
    pub fn new(width: usize, name: impl Display) -> Self {
        if width == 1 { Self::with_range(1, "", name) } else { Self::vector(width, name) }
    }

    /// A vector, whose bits can be selected even if it has only one. A `width` of 0 gives one bit.
    pub fn vector(width: usize, name: impl Display) -> Self {
        Self::with_range(width.max(1), format!("[{}:0] ", width.max(1) - 1), name)
    }

    /// One whose `range` is spelled otherwise than `[width-1:0]`.
    pub fn with_range(width: usize, range: impl Display, name: impl Display) -> Self {
        Self { name: name.to_string(), width, range: range.to_string(), ..Self::default() }
    }
}

/// A port of a module.
#[derive(Clone, Debug)]
pub struct Port {
    /// As the module sees it.
    pub direction: Direction,
    pub net: Net,
}

impl Port {
    pub fn input(width: usize, name: impl Display) -> Self {
        Self { direction: Direction::Input, net: Net::new(width, name) }
    }

    pub fn output(width: usize, name: impl Display) -> Self {
        Self { direction: Direction::Output, net: Net::new(width, name) }
    }
}

/// A valid-ready handshake, and its word.
#[derive(Clone, Debug)]
pub struct Stream {
    pub valid: Expr,
    pub ready: Expr,
    pub data: Expr,
}

impl Stream {
    /// The nets `<stem>_valid`, `<stem>_ready` and `<stem>_data`.
    pub fn named(stem: &str) -> Self {
        let [valid, ready, data] = ["valid", "ready", "data"].map(|wire| format!("{stem}_{wire}").into());
        Self { valid, ready, data }
    }

    /// `streams` side by side, the first in the lowest bits.
    pub fn concat(streams: &[Self]) -> Self {
        let all = |wire: fn(&Self) -> &Expr| Expr::concat(streams.iter().map(wire));
        Self { valid: all(|one| &one.valid), ready: all(|one| &one.ready), data: all(|one| &one.data) }
    }

    /// Number `index` of the streams that lie side by side in this one, each with words of `width`.
    #[must_use]
    pub fn at(&self, index: usize, width: usize) -> Self {
        let data = self.data.slice(index * width, width);
        Self { valid: self.valid.bit(index), ready: self.ready.bit(index), data }
    }

    /// What is high in each cycle in which a word moves.
    pub fn moves(&self) -> Expr {
        self.valid.and(&self.ready)
    }
}
