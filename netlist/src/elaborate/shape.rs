//! How declarations and types are laid out as bits.

use std::sync::Arc;

use super::eval::{Evaluator, OVER_THE_LIMIT, Outcome};
use super::scope::Symbol;
use crate::syntax::ast::{Declaration, Dimension, Expr, Slice, Type, UserType};
use crate::syntax::shape::{Bounds, Field, Record, Shape};
use crate::syntax::value::{MAX_WIDTH, Size};

impl Evaluator<'_> {
    /// The bounds that a declaration gives.
    pub fn shape(&self, declaration: &Declaration) -> Outcome<Shape> {
        let mut shape = self.shape_of(&declaration.kind)?;
        let unpacked = declaration.unpacked.iter().map(|dimension| self.bounds(dimension));
        shape.dimensions.splice(0..0, unpacked.collect::<Outcome<Vec<_>>>()?);
        shape.unpacked += declaration.unpacked.len();
        Ok(shape)
    }

    fn shape_of(&self, kind: &Type) -> Outcome<Shape> {
        let mut shape = match kind.user.as_deref() {
            Some(user) => self.user_shape(user)?,
            None if kind.real => return Err("it is a real number".to_owned()),
            None if kind.is_text => return Err("it is a string".to_owned()),
            None if kind.foreign => return Err("its type is not made of plain bits".to_owned()),
            None => Shape { signed: kind.signed, is_two_state: kind.is_two_state, ..Shape::default() },
        };
        let packed = kind.packed.iter().map(|dimension| self.bounds(dimension));
        shape.dimensions.splice(0..0, packed.collect::<Outcome<Vec<_>>>()?);
        if kind.user.is_some() && !kind.packed.is_empty() {
            shape.has_signed_elements |= std::mem::take(&mut shape.signed);
        }
        Ok(shape)
    }

    pub fn bounds(&self, (left, right): &Dimension) -> Outcome<Bounds> {
        Ok(Bounds { left: self.index(left)?, right: self.index(right)? })
    }

    /// The bounds of the type that `expr` is, if it is one.
    pub fn named_type(&self, expr: &Expr) -> Option<Outcome<Shape>> {
        match expr {
            Expr::Type(kind) => Some(self.shape_of(kind)),
            Expr::Call(name, of) if name == "type" => {
                self.named_type(&of[0]).or_else(|| Some(self.place(&of[0]).map(|place| place.shape)))
            }
            Expr::Slice(element, Slice::Between, left, right) => {
                Some(self.named_type(element)?.and_then(|mut shape| {
                    let outer = std::iter::successors(Some(&**element), |expr| match expr {
                        Expr::Slice(inner, ..) => Some(inner),
                        _ => None,
                    });
                    shape.dimensions.insert(
                        outer.count() - 1,
                        Bounds { left: self.index(left)?, right: self.index(right)? },
                    );
                    shape.has_signed_elements |= std::mem::take(&mut shape.signed);
                    Ok(shape)
                }))
            }
            _ => match self.symbol(expr)? {
                (_, Symbol::Type(shape)) => Some(shape.clone()),
                _ => None,
            },
        }
    }

    fn user_shape(&self, user: &UserType) -> Outcome<Shape> {
        match *user {
            UserType::Named(ref name) => self
                .named_type(&Expr::Name(name.clone()))
                .unwrap_or_else(|| Err(format!("{name} is no type that is made of plain bits"))),
            UserType::Enum(ref members) => self.shape(&members[0]),
            UserType::Record { is_union: true, is_packed: false, .. } => {
                Err("it is an unpacked union".to_owned())
            }
            UserType::Record { fields: ref declared, is_union, is_packed, signed } => {
                let (mut fields, mut width) = (Vec::new(), 0);
                for field in declared.iter().rev() {
                    if field.value.is_some() {
                        return Err(format!("its field {} has a default value", field.name));
                    }
                    let (shape, offset) = (self.constant_shape(field)?, if is_union { 0 } else { width });
                    width = width.max(offset + shape.size().width);
                    fields.push(Field { name: field.name.clone(), offset, shape });
                }
                fields.reverse();
                let is_two_state = fields.iter().all(|field| field.shape.is_two_state);
                let record = Some(Arc::new(Record { fields, is_union, is_packed }));
                Ok(Shape { record, is_two_state, ..Shape::vector(Size { width, signed }) })
            }
        }
    }

    /// The bounds of a constant or of a function's variable.
    pub fn constant_shape(&self, declaration: &Declaration) -> Outcome<Shape> {
        let shape = self.shape(declaration)?;
        match shape.size().width {
            ..=MAX_WIDTH => Ok(shape),
            _ => Err(format!("{} is {OVER_THE_LIMIT} of {MAX_WIDTH} bits", declaration.name)),
        }
    }
}
