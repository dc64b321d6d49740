//! Assignment patterns, such as `'{a: 1, default: 0}`, and the values of arrays and structs.

use num_bigint::BigInt;

use super::eval::{Evaluator, OVER_THE_LIMIT, Outcome};
use super::place::Base;
use crate::syntax::ast::Expr;
use crate::syntax::shape::Shape;
use crate::syntax::value::{Key, MAX_WIDTH, Size, Value};

/// One value of a pattern, and the bits that it is for.
pub(super) struct Leaf<'e> {
    pub offset: u64,
    pub shape: Shape,
    pub value: &'e Expr,
}

/// The fields or the outermost elements of `shape`, the leftmost first.
fn parts(shape: &Shape) -> Outcome<Vec<(Key, u64, Shape)>> {
    if let Some(record) = shape.own_record() {
        let fields = record.fields.iter();
        return match record.is_union {
            true => Err("a union has no pattern".to_owned()),
            false => {
                Ok(fields.map(|it| (Key::Field(it.name.clone()), it.offset, it.shape.clone())).collect())
            }
        };
    }
    let bounds = *shape.dimensions.first().ok_or("a single bit has no pattern")?;
    if shape.size().width > MAX_WIDTH {
        return Err(format!("it is {OVER_THE_LIMIT} of {MAX_WIDTH} bits"));
    }
    let element = shape.element();
    let part =
        |position| (Key::Index(bounds.index(position)), position * element.size().width, element.clone());
    Ok((0..bounds.len()).rev().map(part).collect())
}

/// `value`, which has `shape`, as it has to be written: unpacked parts as patterns.
pub(super) fn as_written(value: &Value, shape: &Shape) -> Outcome<Value> {
    if shape.is_packed() {
        return Ok(value.clone());
    }
    let part = |(_, offset, shape): (Key, u64, Shape)| {
        Ok((Key::Next, as_written(&Value::new(value.bits() >> offset, shape.size()), &shape)?))
    };
    parts(shape)?.into_iter().map(part).collect::<Outcome<_>>().map(Value::pattern)
}

impl Evaluator<'_> {
    /// Where each value in `expr` goes, when that is given to something of `shape`.
    pub(super) fn spread<'e>(&self, expr: &'e Expr, shape: &Shape) -> Outcome<Vec<Leaf<'e>>> {
        let mut leaves = Vec::new();
        self.add_leaves(Leaf { offset: 0, shape: shape.clone(), value: expr }, &mut leaves)?;
        Ok(leaves)
    }

    fn add_leaves<'e>(&self, whole: Leaf<'e>, leaves: &mut Vec<Leaf<'e>>) -> Outcome<()> {
        let entries = match whole.value {
            Expr::Pattern(entries) => self.entries(entries)?,
            Expr::Concat(elements) if whole.shape.unpacked > 0 => {
                elements.iter().map(|element| (Key::Next, element)).collect()
            }
            Expr::Choice(condition, yes, no)
                if let Ok(condition) = self.value(condition)
                    && [yes, no].iter().any(|arm| matches!(***arm, Expr::Pattern(_))) =>
            {
                return self
                    .add_leaves(Leaf { value: if condition.is_true() { yes } else { no }, ..whole }, leaves);
            }
            _ => {
                leaves.push(whole);
                return Ok(());
            }
        };
        let parts = parts(&whole.shape)?;
        let is_listed = entries.iter().all(|entry| entry.0 == Key::Next);
        let is_known = |key: &Key| *key == Key::Default || parts.iter().any(|part| part.0 == *key);
        if if is_listed {
            entries.len() != parts.len()
        } else {
            !entries.iter().all(|entry| is_known(&entry.0))
        } {
            return Err("a pattern does not fit its type".to_owned());
        }
        let find = |key: &Key| entries.iter().find(|entry| entry.0 == *key).map(|entry| entry.1);
        for (position, (key, offset, shape)) in parts.into_iter().enumerate() {
            let offset = whole.offset + offset;
            match if is_listed { Some(entries[position].1) } else { find(&key) } {
                Some(value) => self.add_leaves(Leaf { offset, shape, value }, leaves)?,
                None => {
                    let value = find(&Key::Default).ok_or("a pattern leaves a part out")?;
                    self.add_default(Leaf { offset, shape, value }, leaves)?;
                }
            }
        }
        Ok(())
    }

    /// A default goes down into the arrays and structs that it cannot be the whole of.
    fn add_default<'e>(&self, part: Leaf<'e>, leaves: &mut Vec<Leaf<'e>>) -> Outcome<()> {
        let is_whole = matches!(part.value, Expr::Pattern(_))
            || self.place(part.value).is_ok_and(|place| place.shape == part.shape);
        if is_whole || part.shape.is_packed() && part.shape.own_record().is_none() {
            return self.add_leaves(part, leaves);
        }
        if part.shape.is_packed() && !matches!(part.value, Expr::Fill(_)) && self.value(part.value)?.is_true()
        {
            return Err("tools differ on a default for a packed struct".to_owned());
        }
        if part.shape.is_packed() {
            return self.add_leaves(part, leaves);
        }
        parts(&part.shape)?.into_iter().try_for_each(|(_, offset, shape)| {
            self.add_default(Leaf { offset: part.offset + offset, shape, value: part.value }, leaves)
        })
    }

    /// The entries of a pattern, with its repetition written out and its keys evaluated.
    fn entries<'e>(&self, written: &'e [(Option<Expr>, Expr)]) -> Outcome<Vec<(Key, &'e Expr)>> {
        if let [(Some(Expr::Repeat(times, _)), Expr::Concat(values))] = written {
            let count = self.count(times)?.saturating_mul(values.len() as u64).min(MAX_WIDTH + 1);
            return Ok(values.iter().cycle().take(count as usize).map(|value| (Key::Next, value)).collect());
        }
        let key = |key: &Option<Expr>| {
            Ok(match key {
                None => Key::Next,
                Some(Expr::Name(name)) if name == "default" => Key::Default,
                Some(Expr::Name(name)) => Key::Field(name.clone()),
                Some(index) => Key::Index(self.index(index)?),
            })
        };
        written.iter().map(|entry| key(&entry.0).map(|key| (key, &entry.1))).collect()
    }

    /// The bits that `expr` gives to a constant of `shape`.
    pub fn laid_out(&self, expr: &Expr, shape: &Shape) -> Outcome<Value> {
        let mut bits = BigInt::ZERO;
        for Leaf { offset, shape: own, value } in self.spread(expr, shape)? {
            if !own.is_packed() && self.size(value)?.width != own.size().width {
                return Err("an array is given a value of another size".to_owned());
            }
            let part = self.assigned(value, own.size())?;
            if std::ptr::eq(value, expr) {
                return Ok(part);
            }
            bits |= BigInt::from(part.bits().clone()) << offset;
        }
        Ok(Value::new(bits, shape.size()))
    }

    /// What an instance's `expr` gives to a parameter, whose type is not known here. It may be a type or a pattern.
    pub fn given(&self, expr: &Expr) -> Outcome<Value> {
        match expr {
            Expr::Fill(ones) => Ok(Value::fill(*ones)),
            Expr::Pattern(entries) => {
                let entries =
                    self.entries(entries)?.into_iter().map(|(key, value)| Ok((key, self.given(value)?)));
                entries.collect::<Outcome<_>>().map(Value::pattern)
            }
            _ if let Some(shape) = self.named_type(expr) => {
                let shape = shape?;
                match shape.is_packed() && !shape.has_signed_elements {
                    true => Ok(Value::of_type(shape)),
                    false => Err("it is a type that cannot be written without its name".to_owned()),
                }
            }
            _ if let Ok(place) = self.place(expr)
                && matches!(place.base, Base::Constant(_))
                && !place.shape.is_packed() =>
            {
                as_written(&self.value(expr)?, &place.shape)
            }
            _ => self.kept(expr, None),
        }
    }

    /// What `expr` gives to a parameter, which has `size` or else takes that of its value. It may hold `x` and `z`.
    pub fn kept(&self, expr: &Expr, size: Option<Size>) -> Outcome<Value> {
        let known = size.map_or_else(|| self.value(expr), |size| self.assigned(expr, size));
        known.or_else(|cause| self.moved(expr, size).ok_or(cause))
    }
}
