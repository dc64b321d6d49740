//! What the operators in an expression cost, on a device with 6-input LUTs and 27 × 18 multipliers.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use super::Logic;
use super::storage::Selection;
use crate::syntax::ast::{Expr, Slice};

/// LUTs for a one-bit gate, for a comparison and for an adder, beyond what their bits take. These are fitted to
/// the reports of HLS, which count more than synthesis leaves.
const GATE: f64 = 0.5;
const COMPARISON: f64 = 4.0;
const ADDER: f64 = 5.0;
/// A product whose operands have fewer bits than this between them is made of LUTs.
const DSP_BITS: u64 = 18;

/// The value of an expression.
#[derive(Clone, Copy, Default)]
pub(super) struct Operand {
    width: u64,
    /// How many of the bits are not constant.
    pub varying: u64,
    /// Equal for expressions that are written alike, which synthesis builds once.
    pub id: u64,
    /// Whether it is a word of a memory, as it comes out.
    pub is_read: bool,
    /// The signal that it is, or is a part of.
    pub signal: Option<usize>,
}

impl Operand {
    fn new(width: u64, varying: u64, identity: impl Hash) -> Self {
        Self { width, varying, id: FxBuildHasher.hash_one(identity), is_read: false, signal: None }
    }
}

impl Logic<'_> {
    /// Counts a condition, and gives its truth if that is constant.
    pub(super) fn condition(&mut self, expr: &Expr) -> Option<bool> {
        let operand = self.operand(expr, 1);
        self.truth(operand, expr)
    }

    fn truth(&self, operand: Operand, expr: &Expr) -> Option<bool> {
        (operand.varying == 0).then(|| self.value(expr)).flatten().map(|value| value != 0)
    }

    /// Counts an operator with a result of `width` bits, unless an equal one has been counted.
    fn build(&mut self, identity: impl Hash, width: u64, luts: f64, dsps: u64) -> Operand {
        let result = Operand::new(width, width, identity);
        if self.copies > 0.0 && self.built.insert(result.id) {
            self.luts += luts * self.copies;
            self.dsps += dsps as f64 * self.copies;
        }
        result
    }

    /// Counts `expr`, of which at most `wanted` bits are used.
    pub(super) fn operand(&mut self, expr: &Expr, wanted: u64) -> Operand {
        match expr {
            Expr::Literal(value) => Operand::new(value.size().width, 0, value),
            Expr::Fill(_) | Expr::Unknown { .. } | Expr::Pattern(_) | Expr::Type(_) | Expr::Opaque => {
                Operand::default()
            }
            Expr::Name(_) | Expr::Member(..) | Expr::Index(..) | Expr::Slice(..) => {
                match self.selection(expr) {
                    Some(place) => {
                        let varying = if self.signals[place.signal].is_counter { 0 } else { place.width };
                        self.signals[place.signal].reads += 1;
                        Operand {
                            is_read: place.is_addressed,
                            signal: Some(place.signal),
                            ..Operand::new(place.width, varying, place)
                        }
                    }
                    None => {
                        Operand::new(0, 0, (self.scope, if let Expr::Name(name) = expr { name } else { "" }))
                    }
                }
            }
            Expr::Cast(_, inner) => self.operand(inner, wanted),
            Expr::Unary(operator, inner) => {
                let is_reduction = !matches!(*operator, "+" | "-" | "~");
                let inner = self.operand(inner, if is_reduction { u64::MAX } else { wanted });
                let (identity, bits) = ((operator, inner.id), inner.varying);
                match *operator {
                    "-" if bits > 0 => self.build(identity, bits, bits as f64, 0),
                    _ if bits > 0 && is_reduction => self.build(identity, 1, (bits - 1) as f64 / 5.0, 0),
                    _ => Operand::new(inner.width, bits, identity),
                }
            }
            Expr::Binary(operator, left, right) => self.binary(operator, left, right, wanted),
            Expr::Choice(condition, yes, no) => {
                let select = self.operand(condition, 1);
                if let Some(truth) = self.truth(select, condition) {
                    return self.operand(if truth { yes } else { no }, wanted);
                }
                let (yes, no) = (self.operand(yes, wanted), self.operand(no, wanted));
                let bits = yes.varying.max(no.varying).min(wanted);
                self.build(
                    [select.id, yes.id, no.id],
                    yes.width.max(no.width).min(wanted).max(1),
                    bits as f64,
                    0,
                )
            }
            Expr::Concat(parts) => parts.iter().fold(Operand::default(), |sum, part| {
                let part = self.operand(part, u64::MAX);
                let varying = sum.varying.saturating_add(part.varying);
                Operand::new(sum.width.saturating_add(part.width), varying, [sum.id, part.id])
            }),
            Expr::Repeat(times, part) => {
                let times = self.value(times).map_or(1, i64::unsigned_abs);
                let part = self.operand(part, u64::MAX);
                Operand::new(part.width.saturating_mul(times), part.varying, [times, part.id])
            }
            // A function of one argument is taken to convert it, and one of several to choose among them.
            Expr::Call(name, arguments) => {
                let inputs: Vec<_> =
                    arguments.iter().map(|argument| self.operand(argument, wanted)).collect();
                if let [only] = inputs[..] {
                    return only;
                }
                let widest = inputs.iter().map(|input| input.varying).max().unwrap_or(0).min(wanted);
                let ids: Vec<_> = inputs.iter().map(|input| input.id).collect();
                self.build((name, ids), widest, widest as f64 * inputs.len().div_ceil(4) as f64, 0)
            }
        }
    }

    fn binary(&mut self, operator: &str, left: &Expr, right: &Expr, wanted: u64) -> Operand {
        let is_low = matches!(operator, "+" | "-" | "*" | "&" | "|" | "^" | "~^" | "^~" | "<<" | "<<<");
        let inner = if is_low { wanted } else { u64::MAX };
        let (a, b) = (self.operand(left, inner), self.operand(right, inner));
        let identity = (operator, a.id, b.id);
        let (fewer, more) = (a.varying.min(b.varying).min(inner), a.varying.max(b.varying).min(inner));
        if more == 0 {
            return Operand::new(a.width.max(b.width), 0, identity);
        }
        let bits = more as f64;
        let (width, luts, dsps) = match operator {
            "+" | "-" => (more.saturating_add(1), bits + ADDER, 0),
            "==" | "!=" | "===" | "!==" if more == 1 => (1, 0.0, 0),
            "==" | "!=" | "===" | "!==" | "<" | "<=" | ">" | ">=" => (1, bits / 3.0 + COMPARISON, 0),
            "&&" | "||" => (1, GATE, 0),
            "<<" | ">>" | "<<<" | ">>>" => {
                let width = a.width.min(inner);
                (width, width as f64 * (b.varying as f64).min((width.max(1) as f64).log2()) / 2.0, 0)
            }
            "*" => {
                let [a, b] =
                    [(a, left), (b, right)].map(|(operand, expr)| self.factor(operand, expr).min(wanted));
                let (luts, dsps) = product(a.min(b), a.max(b), wanted);
                (a.saturating_add(b).max(more), luts, dsps)
            }
            "/" | "%" => (a.width, a.varying as f64 * self.factor(b, right) as f64, 0),
            "**" => (32, bits, 0),
            _ if more == 1 => (1, GATE, 0),
            _ => (more, fewer as f64, 0),
        };
        self.build(identity, width.min(wanted), luts, dsps)
    }

    /// The bits of a factor that take hardware: none for a power of two.
    fn factor(&self, operand: Operand, expr: &Expr) -> u64 {
        if operand.varying > 0 {
            return operand.varying;
        }
        let odd = |value: u64| value.checked_shr(value.trailing_zeros()).filter(|&odd| odd > 1);
        let value = self.value(expr).and_then(|value| odd(value.unsigned_abs()));
        value.map_or(0, |odd| u64::from(odd.ilog2()) + 1)
    }

    /// Counts the indices of a name, and gives the bits that they select.
    pub(super) fn selection(&mut self, expr: &Expr) -> Option<Selection> {
        let (base, first, slice) = match expr {
            Expr::Name(name) => {
                let signal = self.signal(name)?;
                return Some(self.signals[signal].whole(signal));
            }
            Expr::Index(base, index) => (base, index, None),
            Expr::Slice(base, slice, first, second) => (base, first, Some((slice, second))),
            _ => return None,
        };
        let outer = self.selection(base)?;
        let index = self.operand(first, 32);
        let varies = index.varying > 0;
        let position = if varies { None } else { self.value(first) };
        let part = FxBuildHasher.hash_one((outer.part, position.ok_or(index.id)));
        let mut inner = Selection { part, is_fixed: outer.is_fixed && position.is_some(), ..outer };
        if outer.dimensions > 0 {
            inner.is_addressed |= varies;
            inner.dimensions -= 1;
            self.signals[outer.signal].is_addressed |= varies && self.copies > 0.0;
            return Some(inner);
        }
        let width = match slice {
            None => Some(self.signals[outer.signal].element(outer.width)),
            Some((Slice::Between, last)) => {
                position.zip(self.value(last)).map(|(a, b)| a.abs_diff(b).saturating_add(1))
            }
            Some((_, width)) => self.value(width).map(i64::unsigned_abs),
        };
        inner.width = width.unwrap_or(outer.width).min(outer.width);
        if varies {
            self.build(inner, inner.width, outer.width as f64 / 3.0, 0);
        }
        Some(inner)
    }
}

/// The LUTs and multipliers of a product.
fn product(narrow: u64, wide: u64, wanted: u64) -> (f64, u64) {
    if narrow < 3 || narrow.saturating_add(wide) < DSP_BITS {
        return (narrow as f64 * wide as f64, 0);
    }
    // Each further multiplier loses a bit to the sign. A partial product above the wanted bits is left out.
    let rows = (0..(wide - 1).div_ceil(26).min(1 << 10)).map(|row| wanted.saturating_sub(26 * row));
    let count = rows.map(|room| room.min(narrow - 1).div_ceil(17)).fold(0, u64::saturating_add);
    (count.saturating_sub(1) as f64 * 10.0, count)
}
