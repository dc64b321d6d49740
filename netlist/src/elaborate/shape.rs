//! How declarations and types are laid out as bits.

use super::eval::{Evaluator, Outcome};
use super::scope::{Shape, Symbol};
use crate::netlist::Bounds;
use crate::syntax::ast::{Declaration, Dimension, Expr, UserType};
use crate::syntax::value::{MAX_WIDTH, Size};

impl Evaluator<'_> {
    /// The bounds that a declaration gives.
    pub fn shape(&self, declaration: &Declaration) -> Outcome<Shape> {
        let Declaration { kind, unpacked, .. } = declaration;
        let element = match kind.user.as_deref() {
            Some(user) => self.user_shape(user)?,
            None if kind.foreign || kind.real => return Err("its type is not a plain vector".to_owned()),
            None => Shape { signed: kind.signed, ..Shape::default() },
        };
        let own = unpacked.iter().chain(&kind.packed).map(|dimension| self.bounds(dimension));
        Ok(Shape {
            dimensions: own.chain(element.dimensions.into_iter().map(Ok)).collect::<Outcome<_>>()?,
            unpacked: unpacked.len() + element.unpacked,
            // A packed array of a signed type is not signed itself.
            signed: element.signed && (kind.user.is_none() || kind.packed.is_empty()),
        })
    }

    pub fn bounds(&self, (left, right): &Dimension) -> Outcome<Bounds> {
        Ok(Bounds { left: self.index(left)?, right: self.index(right)? })
    }

    /// The bounds of the type that `expr` names, if it names one.
    pub fn named_type(&self, expr: &Expr) -> Option<Outcome<Shape>> {
        let (_, Symbol::Type(shape)) = self.symbol(expr)? else { return None };
        Some(shape.clone())
    }

    fn user_shape(&self, user: &UserType) -> Outcome<Shape> {
        let join = |fields: &[Declaration], both: fn(u64, u64) -> u64| {
            let mut widths = fields.iter().map(|field| Ok(self.constant_shape(field)?.size().width));
            let width = widths.try_fold(0, |all, width: Outcome<u64>| width.map(|width| both(all, width)))?;
            Ok(Shape::vector(Size::unsigned(width)))
        };
        match user {
            UserType::Named(name) => self
                .named_type(&Expr::Name(name.clone()))
                .unwrap_or_else(|| Err(format!("{name} is no typedef of a packed type"))),
            UserType::Enum(members) => self.shape(&members[0]),
            UserType::Struct(fields) => join(fields, u64::saturating_add),
            UserType::Union(fields) => join(fields, u64::max),
        }
    }

    /// The bounds of a constant or of a function's variable.
    pub fn constant_shape(&self, declaration: &Declaration) -> Outcome<Shape> {
        let shape = self.shape(declaration)?;
        match shape.size().width {
            ..=MAX_WIDTH => Ok(shape),
            _ => Err(format!("{} is over the limit of {MAX_WIDTH} bits", declaration.name)),
        }
    }
}
