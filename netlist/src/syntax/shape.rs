//! A type whose bounds are known, and how it is laid out as bits.

use std::fmt;
use std::sync::Arc;

use super::value::Size;
use crate::token::keyword::identifier;

/// `[left:right]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Bounds {
    pub left: i64,
    pub right: i64,
}

impl Bounds {
    pub fn len(self) -> u64 {
        self.left.abs_diff(self.right) + 1
    }

    /// How far `index` is from the least significant end.
    pub fn position(self, index: i64) -> Option<u64> {
        (self.left.min(self.right)..=self.left.max(self.right))
            .contains(&index)
            .then(|| index.abs_diff(self.right))
    }

    pub fn index(self, position: u64) -> i64 {
        if self.left < self.right { self.right - position as i64 } else { self.right + position as i64 }
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}:{}]", self.left, self.right)
    }
}

/// The bounds of a vector or array, outermost first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    pub dimensions: Vec<Bounds>,
    /// How many of the first dimensions are unpacked.
    pub unpacked: usize,
    pub signed: bool,
    pub is_two_state: bool,
    /// Whether this is a packed array of a signed type, which no plain vector can stand for once it is indexed.
    pub has_signed_elements: bool,
    /// What the last dimension is divided into, if it stands for a struct or a union.
    pub record: Option<Arc<Record>>,
}

/// A struct or a union.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Record {
    pub fields: Vec<Field>,
    pub is_union: bool,
    pub is_packed: bool,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Field {
    pub name: String,
    pub offset: u64,
    pub shape: Shape,
}

pub(crate) fn bits_in(dimensions: &[Bounds]) -> u64 {
    dimensions.iter().fold(1, |bits, bounds| bits.saturating_mul(bounds.len()))
}

impl Shape {
    pub fn vector(size: Size) -> Self {
        let dimensions = vec![Bounds { left: size.width as i64 - 1, right: 0 }];
        Self { dimensions, signed: size.signed, ..Self::default() }
    }

    pub fn size(&self) -> Size {
        Size { width: bits_in(&self.dimensions), signed: self.signed }
    }

    /// Its fields, if it is one struct or union, and no array of them.
    pub fn own_record(&self) -> Option<&Record> {
        self.record.as_deref().filter(|_| self.dimensions.len() == 1)
    }

    /// Whether a vector can be given to it.
    pub fn is_packed(&self) -> bool {
        self.unpacked == 0 && self.record.as_ref().is_none_or(|record| record.is_packed)
    }

    /// One element of its outermost dimension.
    pub fn element(&self) -> Self {
        let dimensions = self.dimensions.get(1..).unwrap_or_default().to_vec();
        Self {
            record: self.record.clone().filter(|_| !dimensions.is_empty()),
            dimensions,
            unpacked: self.unpacked.saturating_sub(1),
            signed: self.signed && self.unpacked > 0,
            ..*self
        }
    }

    /// What stands before a name of this type. It needs no `typedef`.
    pub fn before_name(&self) -> String {
        let packed = &self.dimensions[self.unpacked..];
        let bounds = |dimensions: &[Bounds]| String::from_iter(dimensions.iter().map(Bounds::to_string));
        let sign = if self.signed { " signed" } else { "" };
        let Some(record) = &self.record else {
            let kind = if self.is_two_state { "bit" } else { "logic" };
            return format!("{kind}{sign} {}", bounds(packed)).trim_end().to_owned();
        };
        let field = |Field { name, shape, .. }: &Field| {
            format!("{} {}{}; ", shape.before_name(), identifier(name), shape.after_name())
        };
        let kind = if record.is_union { "union" } else { "struct" };
        let packing = if record.is_packed { " packed" } else { "" };
        let fields = String::from_iter(record.fields.iter().map(field));
        format!("{kind}{packing}{sign} {{ {fields}}}{}", bounds(&packed[..packed.len() - 1]))
    }

    pub fn after_name(&self) -> String {
        self.dimensions[..self.unpacked].iter().map(|bounds| format!(" {bounds}")).collect()
    }
}
