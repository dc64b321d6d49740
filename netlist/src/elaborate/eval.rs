//! Constant expressions, by Verilog's rules for width and sign.

use std::cell::Cell;

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::place::Base;
use super::query::TESTS;
use super::scope::{Constant, ScopeId, Scopes, Symbol};
use crate::syntax::ast::Expr;
use crate::syntax::value::{MAX_WIDTH, Size, Value};

/// A result, or the reason why there is none.
pub(crate) type Outcome<T> = Result<T, String>;

/// What such a reason says if the work would be too much for any tool.
pub(super) const OVER_THE_LIMIT: &str = "over the limit";

pub(crate) struct Evaluator<'a> {
    pub scopes: &'a Scopes<'a>,
    pub scope: ScopeId,
    /// The variables of the function being run.
    pub locals: FxHashMap<String, Constant>,
    /// How many function calls are open, and how many statements they have run.
    pub calls: u32,
    pub steps: Cell<u64>,
}

const UNKNOWN: &str = "it computes with x or z";
const COMPARISONS: [&str; 8] = ["==", "!=", "===", "!==", "<", "<=", ">", ">="];
const REAL_FUNCTIONS: [&str; 8] = ["$itor", "$ceil", "$floor", "$ln", "$log10", "$sqrt", "$exp", "$pow"];

impl<'a> Evaluator<'a> {
    pub fn new(scopes: &'a Scopes<'a>, scope: ScopeId) -> Self {
        Self { scopes, scope, locals: FxHashMap::default(), calls: 0, steps: Cell::new(0) }
    }

    /// The value of `expr` at its own size.
    pub fn value(&self, expr: &Expr) -> Outcome<Value> {
        if self.is_real(expr) {
            self.real(expr).map(Value::real)
        } else {
            self.value_at(expr, self.size(expr)?)
        }
    }

    /// The value that `expr` gives to a variable of `size`.
    pub fn assigned(&self, expr: &Expr, size: Size) -> Outcome<Value> {
        let own = self.size(expr)?;
        let value = self.value_at(expr, Size { width: own.width.max(size.width), signed: own.signed })?;
        Ok(Value::new(value.number(), size))
    }

    /// The value of `expr` as an index or a count.
    pub fn index(&self, expr: &Expr) -> Outcome<i64> {
        let number = self.value(expr)?.number();
        // Tools take the low 32 bits of a bound, as in `[WIDTH - 1:0]` with an unsigned zero.
        let low = i32::try_from(&number).ok().or_else(|| u32::try_from(&number).ok().map(u32::cast_signed));
        low.map(i64::from).ok_or_else(|| format!("{number} is too large for an index"))
    }

    pub fn size(&self, expr: &Expr) -> Outcome<Size> {
        let size = match expr {
            Expr::Literal(value) | Expr::Unknown { value, .. } => value.size(),
            Expr::Fill(_) => Size::BIT,
            Expr::Name(_) | Expr::Member(..) | Expr::Index(..) | Expr::Slice(..) => self.place(expr)?.size(),
            Expr::Unary("+" | "-" | "~", operand) => self.size(operand)?,
            Expr::Unary(..) | Expr::Binary("&&" | "||", ..) => Size::BIT,
            Expr::Binary(operator, ..) if COMPARISONS.contains(operator) => Size::BIT,
            Expr::Binary("<<" | ">>" | "<<<" | ">>>" | "**", left, _) => self.size(left)?,
            Expr::Binary(_, left, right) | Expr::Choice(_, left, right) => {
                self.size(left)?.with(self.size(right)?)
            }
            Expr::Concat(parts) => {
                Size::unsigned(parts.iter().map(|part| Ok(self.size(part)?.width)).sum::<Outcome<_>>()?)
            }
            Expr::Repeat(times, part) => Size::unsigned(self.count(times)? * self.size(part)?.width),
            Expr::Cast(kind, _) if let Some(shape) = self.named_type(kind) => shape?.size(),
            Expr::Cast(width, value) => Size { width: self.count(width)?, ..self.size(value)? },
            Expr::Call(name, arguments) => match (name.as_str(), &arguments[..]) {
                ("$signed" | "$unsigned", [value]) => Size { signed: name == "$signed", ..self.size(value)? },
                ("$sformatf", _) => self.format(arguments)?.size(),
                _ if TESTS.contains(&name.as_str()) => Size::BIT,
                _ if name.starts_with('$') => Size::INTEGER,
                _ => self.result_shape(name)?.size(),
            },
            Expr::Pattern(_) => return Err("it holds a pattern whose type is not known".to_owned()),
            Expr::Type(_) | Expr::Opaque => {
                return Err("it holds a construct that Kerf does not evaluate".to_owned());
            }
        };
        if size.width > MAX_WIDTH {
            Err(format!("it is {OVER_THE_LIMIT} of {MAX_WIDTH} bits"))
        } else {
            Ok(size)
        }
    }

    pub fn count(&self, expr: &Expr) -> Outcome<u64> {
        u64::try_from(self.index(expr)?).map_err(|_| "a count is negative".to_owned())
    }

    /// The value of `expr` as an operand in an expression of `size`.
    pub(super) fn value_at(&self, expr: &Expr, size: Size) -> Outcome<Value> {
        if self.is_real(expr) {
            return Ok(Value::real(self.real(expr)?).extend(size));
        }
        let own = match expr {
            Expr::Literal(value) => value.clone(),
            Expr::Fill(ones) => Value::new(-i8::from(*ones), size),
            Expr::Name(_) | Expr::Member(..) | Expr::Index(..) | Expr::Slice(..) => self.selected(expr)?,
            Expr::Unary("+", operand) => self.value_at(operand, size)?,
            Expr::Unary("-", operand) => Value::new(-self.value_at(operand, size)?.number(), size),
            Expr::Unary("~", operand) => Value::new(!self.value_at(operand, size)?.number(), size),
            Expr::Unary(operator, operand) => Value::truth(reduce(operator, &self.value(operand)?)),
            Expr::Binary(operator, left, right) => self.binary(operator, left, right, size)?,
            Expr::Choice(condition, yes, no) => {
                self.value_at(if self.value(condition)?.is_true() { yes } else { no }, size)?
            }
            Expr::Concat(parts) => {
                Value::concat(&parts.iter().map(|part| self.value(part)).collect::<Outcome<Vec<_>>>()?)
            }
            Expr::Repeat(times, part) => {
                let part = self.value(part)?;
                let one = BigInt::from(1);
                let (width, total) = (part.size().width.max(1), self.count(times)? * part.size().width);
                Value::new(
                    ((&one << total) - 1) / ((&one << width) - 1) * part.number(),
                    Size::unsigned(total),
                )
            }
            Expr::Cast(kind, value) if let Some(shape) = self.named_type(kind) => {
                self.laid_out(value, &shape?)?
            }
            Expr::Cast(_, value) => self.assigned(value, self.size(expr)?)?,
            Expr::Call(name, arguments) => match (name.as_str(), &arguments[..]) {
                ("$signed" | "$unsigned", [value]) => {
                    Value::new(self.value(value)?.number(), self.size(expr)?)
                }
                ("$sformatf", _) => self.format(arguments)?,
                ("$rtoi", [value]) => Value::integer(self.real(value)? as i64),
                _ if name.starts_with('$') => self.query(name, arguments)?,
                _ => self.call(name, arguments)?,
            },
            Expr::Unknown { .. } => return Err(UNKNOWN.to_owned()),
            Expr::Pattern(_) | Expr::Type(_) | Expr::Opaque => {
                return self.size(expr).map(|_| Value::truth(false));
            }
        };
        Ok(own.extend(size))
    }

    fn selected(&self, expr: &Expr) -> Outcome<Value> {
        let place = self.place(expr)?;
        match place.base {
            Base::Constant(constant) if constant.value.is_unknown() => Err(UNKNOWN.to_owned()),
            Base::Constant(constant) if place.shape == constant.shape => Ok(constant.value.clone()),
            Base::Constant(constant) => Ok(Value::new(constant.value.bits() >> place.offset, place.size())),
            Base::Net(net) => Err(format!("{} is not a constant", self.scopes.nets[net].name)),
        }
    }

    fn binary(&self, operator: &str, left: &Expr, right: &Expr, size: Size) -> Outcome<Value> {
        match operator {
            "&&" => return Ok(Value::truth(self.value(left)?.is_true() && self.value(right)?.is_true())),
            "||" => return Ok(Value::truth(self.value(left)?.is_true() || self.value(right)?.is_true())),
            _ if COMPARISONS.contains(&operator) => {
                return self.compare(operator, left, right).map(Value::truth);
            }
            _ => {}
        }
        let first = self.value_at(left, size)?;
        let a = first.number();
        let distance =
            || self.value(right).map(|by| u64::try_from(by.bits()).unwrap_or(u64::MAX).min(size.width));
        let number = match operator {
            "<<" | "<<<" => a << distance()?,
            ">>" => (first.bits() >> distance()?).into(),
            ">>>" => a >> distance()?,
            "**" => power(&a, &self.value(right)?.number(), size),
            _ => {
                let b = self.value_at(right, size)?.number();
                match operator {
                    "/" | "%" if b == BigInt::ZERO => return Err("it divides by zero".to_owned()),
                    "+" => a + b,
                    "-" => a - b,
                    "*" => a * b,
                    "/" => a / b,
                    "%" => a % b,
                    "&" => a & b,
                    "|" => a | b,
                    "^" => a ^ b,
                    _ => !(a ^ b),
                }
            }
        };
        Ok(Value::new(number, size))
    }

    pub(super) fn compare(&self, operator: &str, left: &Expr, right: &Expr) -> Outcome<bool> {
        let order = if self.is_real(left) || self.is_real(right) {
            self.real(left)?.total_cmp(&self.real(right)?)
        } else {
            let size = self.size(left)?.with(self.size(right)?);
            self.value_at(left, size)?.number().cmp(&self.value_at(right, size)?.number())
        };
        Ok(match operator {
            "<" => order.is_lt(),
            "<=" => order.is_le(),
            ">" => order.is_gt(),
            ">=" => order.is_ge(),
            "==" | "===" => order.is_eq(),
            _ => order.is_ne(),
        })
    }

    fn is_real(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Literal(value) => value.is_real(),
            Expr::Name(name) => match (self.locals.get(name), self.scopes.lookup(self.scope, name)) {
                (Some(constant), _) | (_, Some((_, Symbol::Constant(Ok(constant))))) => {
                    constant.value.is_real()
                }
                _ => false,
            },
            Expr::Unary("+" | "-", operand) => self.is_real(operand),
            Expr::Binary("+" | "-" | "*" | "/" | "**", left, right) | Expr::Choice(_, left, right) => {
                self.is_real(left) || self.is_real(right)
            }
            Expr::Call(name, _) => REAL_FUNCTIONS.contains(&name.as_str()),
            _ => false,
        }
    }

    fn real(&self, expr: &Expr) -> Outcome<f64> {
        if !self.is_real(expr) {
            return Ok(self.value(expr)?.to_f64());
        }
        Ok(match expr {
            Expr::Literal(value) => value.to_f64(),
            Expr::Unary(sign, operand) => self.real(operand)? * if *sign == "-" { -1.0 } else { 1.0 },
            Expr::Choice(condition, yes, no) => {
                self.real(if self.value(condition)?.is_true() { yes } else { no })?
            }
            Expr::Binary(operator, left, right) => match (*operator, self.real(left)?, self.real(right)?) {
                ("+", a, b) => a + b,
                ("-", a, b) => a - b,
                ("*", a, b) => a * b,
                ("/", a, b) => a / b,
                (_, a, b) => a.powf(b),
            },
            Expr::Call(name, arguments) => {
                let values =
                    arguments.iter().map(|argument| self.real(argument)).collect::<Outcome<Vec<_>>>()?;
                match (name.as_str(), &values[..]) {
                    ("$itor", &[a]) => a,
                    ("$ceil", [a]) => a.ceil(),
                    ("$floor", [a]) => a.floor(),
                    ("$ln", [a]) => a.ln(),
                    ("$log10", [a]) => a.log10(),
                    ("$sqrt", [a]) => a.sqrt(),
                    ("$exp", [a]) => a.exp(),
                    ("$pow", &[a, b]) => a.powf(b),
                    _ => return Err(format!("{name} has the wrong number of arguments")),
                }
            }
            _ => self.selected(expr)?.to_f64(),
        })
    }
}

fn reduce(operator: &str, value: &Value) -> bool {
    let ones = value.bits().count_ones();
    let result = match operator {
        "&" | "~&" => ones == value.size().width,
        "|" | "~|" | "!" => value.is_true(),
        _ => ones % 2 == 1,
    };
    result != operator.contains(['~', '!'])
}

fn power(base: &BigInt, exponent: &BigInt, size: Size) -> BigInt {
    match *exponent < BigInt::ZERO {
        true if base.bits() != 1 => BigInt::ZERO,
        _ => base.modpow(&exponent.magnitude().clone().into(), &(BigInt::from(1) << size.width)),
    }
}
