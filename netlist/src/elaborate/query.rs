//! The system functions that ask about a type or count bits, and `inside`.

use num_bigint::BigInt;

use super::eval::{Evaluator, Outcome};
use crate::syntax::ast::{Expr, INSIDE};
use crate::syntax::shape::Shape;
use crate::syntax::value::Value;

/// Those whose result is one bit. The others give an integer.
pub(super) const TESTS: [&str; 3] = [INSIDE, "$onehot", "$onehot0"];

impl Evaluator<'_> {
    pub(super) fn query(&self, name: &str, arguments: &[Expr]) -> Outcome<Value> {
        let [subject, rest @ ..] = arguments else {
            return Err(format!("Kerf cannot run the function {name}"));
        };
        let ones = || self.value(subject).map(|value| value.bits().count_ones());
        let shape = || -> Outcome<Shape> {
            let own = || {
                self.place(subject)
                    .map(|place| place.shape)
                    .or_else(|_| self.size(subject).map(Shape::vector))
            };
            self.named_type(subject).unwrap_or_else(own)
        };
        let bounds = || {
            let dimension = rest.first().map_or(Ok(1), |dimension| self.count(dimension))?;
            let found = shape()?.dimensions.get((dimension as usize).wrapping_sub(1)).copied();
            found.ok_or_else(|| format!("{name} asks for a dimension that is not there"))
        };
        let number = match name {
            INSIDE => return self.is_inside(subject, rest).map(Value::truth),
            "$onehot" => return Ok(Value::truth(ones()? == 1)),
            "$onehot0" => return Ok(Value::truth(ones()? <= 1)),
            "$countones" => ones()? as i64,
            "$clog2" => (self.value(subject)?.number() - 1u8).max(BigInt::ZERO).bits() as i64,
            "$bits" => shape()?.size().width as i64,
            "$dimensions" => shape()?.dimensions.len().max(1) as i64,
            "$unpacked_dimensions" => shape()?.unpacked as i64,
            "$size" => bounds()?.len() as i64,
            "$left" => bounds()?.left,
            "$right" => bounds()?.right,
            "$low" => bounds().map(|bounds| bounds.left.min(bounds.right))?,
            "$high" => bounds().map(|bounds| bounds.left.max(bounds.right))?,
            "$increment" => bounds().map(|bounds| if bounds.left < bounds.right { -1 } else { 1 })?,
            _ => return Err(format!("Kerf cannot run the function {name}")),
        };
        Ok(Value::integer(number))
    }

    fn is_inside(&self, subject: &Expr, set: &[Expr]) -> Outcome<bool> {
        for member in set {
            let is_met = match member {
                Expr::Call(name, ends) if name.is_empty() => {
                    self.compare(">=", subject, &ends[0])? && self.compare("<=", subject, &ends[1])?
                }
                _ if self.place(member).is_ok_and(|place| place.shape.unpacked > 0) => {
                    return Err("it looks inside an array".to_owned());
                }
                _ => self.compare("==", subject, member)?,
            };
            if is_met {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
