//! Constants with `x` or `z` in them. They can be named, joined, chosen and passed on, but not computed with.

use super::eval::Evaluator;
use super::place::Base;
use crate::syntax::ast::Expr;
use crate::syntax::value::{Size, Value};

impl Evaluator<'_> {
    /// The value of `expr`, at its own size or as given to a variable of `size`, if it only moves bits about.
    pub fn moved(&self, expr: &Expr, size: Option<Size>) -> Option<Value> {
        let own = self.size(expr).ok()?;
        let size = size.unwrap_or(own);
        let digits = self.digits(expr, Size { width: own.width.max(size.width), ..own })?;
        Some(Value::from_digits(&digits[digits.len() - size.width as usize..], size.signed))
    }

    /// The binary digits of `expr` as an operand in an expression of `size`.
    fn digits(&self, expr: &Expr, size: Size) -> Option<String> {
        let part = |part| self.digits(part, self.size(part).ok()?);
        let (digits, repeats_first) = match expr {
            Expr::Unknown { value, is_sized } => {
                let digits = value.digits();
                let fills = !is_sized && digits.starts_with(['x', 'z']);
                (digits, fills || size.signed)
            }
            Expr::Name(_) => {
                let Base::Constant(constant) = self.place(expr).ok()?.base else { return None };
                (constant.value.digits(), size.signed)
            }
            Expr::Choice(condition, yes, no) => {
                return self.digits(if self.value(condition).ok()?.is_true() { yes } else { no }, size);
            }
            Expr::Concat(parts) => (parts.iter().map(part).collect::<Option<_>>()?, false),
            Expr::Repeat(times, repeated) => {
                (part(repeated)?.repeat(self.count(times).ok()? as usize), false)
            }
            _ => (self.value_at(expr, size).ok()?.digits(), false),
        };
        let fill = digits.get(..1).filter(|_| repeats_first).unwrap_or("0");
        Some(fill.repeat(size.width as usize - digits.len()) + &digits)
    }
}
