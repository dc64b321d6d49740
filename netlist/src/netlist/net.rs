//! Nets and their bits, and how Verilog selects them.

use std::ops::Range;

use crate::error::Location;
use crate::syntax::shape::Bounds;

/// One bit of one net, or a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bit(pub(crate) u32);

impl Bit {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1);

    pub fn is_constant(self) -> bool {
        self <= Self::ONE
    }

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// A wire or a variable of the top, or of a module that was opened.
#[derive(Debug)]
pub struct Net {
    /// Its path below the top, such as `core.data`.
    pub path: String,
    /// A Verilog identifier for it that is unique in the flat design.
    pub identifier: String,
    /// Its hierarchical name below the top, where every simulator agrees on one.
    pub probe: Option<String>,
    pub location: Location,
    pub attributes: String,
    /// The value that its declaration gives it at power-on.
    pub initial: Option<String>,
    pub(crate) range: Range<u32>,
    pub(crate) dimensions: Vec<Bounds>,
    pub(crate) unpacked: usize,
    pub(crate) signed: bool,
}

impl Net {
    /// Its own bits, least significant first.
    pub fn bits(&self) -> impl Iterator<Item = Bit> + use<> {
        self.range.clone().map(Bit)
    }

    /// What stands before its name in a declaration, such as `signed [7:0] `.
    pub fn packed(&self) -> String {
        let bounds: String = self.dimensions[self.unpacked..].iter().map(Bounds::to_string).collect();
        format!(
            "{}{bounds}{}",
            if self.signed { "signed " } else { "" },
            if bounds.is_empty() { "" } else { " " }
        )
    }

    /// What stands after its name in a declaration, such as ` [0:3]`.
    pub fn unpacked(&self) -> String {
        self.dimensions[..self.unpacked].iter().map(|bounds| format!(" {bounds}")).collect()
    }

    /// The selection, such as `[2][7:4]`, of as many of `bits` as one can take, and how many that is.
    /// The first of `bits` must be one of this net's.
    pub fn select(&self, bits: &[Bit]) -> (String, usize) {
        let mut offset = u64::from(bits[0].0 - self.range.start);
        let in_order =
            bits.iter().zip(bits[0].0..self.range.end).take_while(|(bit, next)| bit.0 == *next).count()
                as u64;
        let mut stride = self.range.len() as u64;
        let mut text = String::new();
        for (level, bounds) in self.dimensions.iter().enumerate() {
            let is_packed = level >= self.unpacked;
            if is_packed && offset == 0 && in_order >= stride {
                break;
            }
            stride /= bounds.len();
            let position = offset / stride;
            offset %= stride;
            let count = in_order.min(bounds.len() - position);
            if is_packed && level + 1 == self.dimensions.len() && count > 1 {
                let slice =
                    Bounds { left: bounds.index(position + count - 1), right: bounds.index(position) };
                return (format!("{text}{slice}"), count as usize);
            }
            text.push_str(&format!("[{}]", bounds.index(position)));
        }
        (text, stride as usize)
    }
}
