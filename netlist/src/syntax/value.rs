//! Constants, with the width and sign that Verilog gives them.

use std::fmt;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint, Sign};

use super::ast::Expr;
use super::shape::Shape;
use crate::token::keyword::identifier;

/// The widest constant or vector, in bits.
pub(crate) const MAX_WIDTH: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Size {
    pub width: u64,
    pub signed: bool,
}

impl Size {
    pub const BIT: Self = Self::unsigned(1);
    pub const INTEGER: Self = Self { width: 32, signed: true };

    pub const fn unsigned(width: u64) -> Self {
        Self { width, signed: false }
    }

    /// The size at which two operands meet.
    pub fn with(self, other: Self) -> Self {
        Self { width: self.width.max(other.width), signed: self.signed && other.signed }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Form {
    Number,
    Text,
    /// The bits are those of an `f64`.
    Real,
    /// Binary digits with `x` or `z` among them. The bits are all zero, and mean nothing.
    Unknown(Box<str>),
    /// `'0` or `'1`. This and those below are only what an instance gives to a parameter.
    Fill,
    Type(Arc<Shape>),
    Pattern(Arc<[(Key, Value)]>),
}

/// What a value in an assignment pattern is for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    Next,
    Default,
    Field(String),
    Index(i64),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Value {
    bits: BigUint,
    width: u64,
    signed: bool,
    form: Form,
}

impl Value {
    /// `number`, wrapped to `size`.
    pub fn new(number: impl Into<BigInt>, size: Size) -> Self {
        let mut number = number.into();
        if number.sign() == Sign::Minus || number.bits() > size.width {
            number &= (BigInt::from(1) << size.width) - 1;
        }
        let bits = number.into_parts().1;
        Self { bits, width: size.width, signed: size.signed, form: Form::Number }
    }

    pub fn integer(number: i64) -> Self {
        Self::new(number, Size::INTEGER)
    }

    pub fn truth(is: bool) -> Self {
        Self::new(u8::from(is), Size::BIT)
    }

    pub fn real(number: f64) -> Self {
        Self { bits: number.to_bits().into(), width: 64, signed: true, form: Form::Real }
    }

    pub fn fill(ones: bool) -> Self {
        Self { form: Form::Fill, ..Self::truth(ones) }
    }

    pub fn of_type(shape: Shape) -> Self {
        Self { form: Form::Type(Arc::new(shape)), ..Self::truth(false) }
    }

    pub fn pattern(entries: Vec<(Key, Self)>) -> Self {
        Self { form: Form::Pattern(entries.into()), ..Self::truth(false) }
    }

    pub fn as_type(&self) -> Option<&Shape> {
        if let Form::Type(shape) = &self.form { Some(shape) } else { None }
    }

    pub fn is_pattern(&self) -> bool {
        matches!(self.form, Form::Pattern(_))
    }

    /// A number as written, unless it holds `x` or `z`.
    pub fn from_literal(literal: &str) -> Option<Self> {
        if let Ok(small) = literal.parse::<u32>() {
            return Some(Self::integer(small.into()));
        }
        let text: String = literal.chars().filter(|c| !matches!(c, '_' | ' ' | '\t')).collect();
        let Some((width, based)) = text.split_once('\'') else {
            let whole = BigUint::parse_bytes(text.as_bytes(), 10);
            let size = |bits: u64| Size { width: if bits > 32 { bits + 1 } else { 32 }, signed: true };
            let whole = whole.map(|number| Self::new(number.clone(), size(number.bits())));
            return whole.or_else(|| text.parse().ok().map(Self::real));
        };
        let digits = based.trim_start_matches(['s', 'S']);
        let radix = [2, 8, 10, 16]["bodh".find(digits.chars().next()?.to_ascii_lowercase())?];
        let number = BigUint::parse_bytes(&digits.as_bytes()[1..], radix)?;
        let width = if width.is_empty() { number.bits().max(32) } else { width.parse().ok()? };
        (1..=MAX_WIDTH)
            .contains(&width)
            .then(|| Self::new(number, Size { width, signed: digits.len() < based.len() }))
    }

    /// A number that is written with `x`, `z` or `?`.
    pub fn from_unknown_literal(literal: &str) -> Option<Self> {
        let text = literal.replace(['_', ' ', '\t'], "").replace('?', "z").to_ascii_lowercase();
        let (width, based) = text.split_once('\'')?;
        let unsigned = based.trim_start_matches('s');
        let (each, written) = match unsigned.split_at_checked(1)? {
            (_, "") => return Some(Self::from_digits(unsigned, false)),
            ("b", written) | ("d", written @ ("x" | "z")) => (1, written),
            ("o", written) => (3, written),
            ("h", written) => (4, written),
            _ => return None,
        };
        let spell = |digit: char| match digit {
            'x' | 'z' => Some(digit.to_string().repeat(each)),
            _ => digit.to_digit(1 << each).map(|known| format!("{known:0each$b}")),
        };
        let digits: String = written.chars().map(spell).collect::<Option<_>>()?;
        let width = if width.is_empty() { digits.len().max(32) } else { width.parse().ok()? };
        (1..=MAX_WIDTH).contains(&(width as u64)).then_some(())?;
        let fill = if digits.starts_with(['x', 'z']) { &digits[..1] } else { "0" };
        let digits = fill.repeat(width.saturating_sub(digits.len())) + &digits;
        Some(Self::from_digits(&digits[digits.len() - width..], unsigned.len() < based.len()))
    }

    /// From `0`, `1`, `x` and `z`, most significant first.
    pub fn from_digits(digits: &str, signed: bool) -> Self {
        let width = digits.len() as u64;
        match BigUint::parse_bytes(digits.as_bytes(), 2) {
            Some(bits) => Self { bits, width, signed, form: Form::Number },
            None => Self { bits: BigUint::ZERO, width, signed, form: Form::Unknown(digits.into()) },
        }
    }

    pub fn digits(&self) -> String {
        match &self.form {
            Form::Unknown(digits) => digits.to_string(),
            _ => (0..self.width).rev().map(|index| if self.bit(index) { '1' } else { '0' }).collect(),
        }
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self.form, Form::Unknown(_))
    }

    pub fn from_string_literal(literal: &str) -> Self {
        let mut bytes = Vec::new();
        let mut rest = literal.as_bytes()[1..literal.len() - 1].iter().copied().peekable();
        while let Some(byte) = rest.next() {
            bytes.push(match (byte == b'\\').then(|| rest.next()).flatten() {
                None => byte,
                Some(b'n') => b'\n',
                Some(b't') => b'\t',
                Some(first @ b'0'..=b'7') => {
                    let more = (0..2).map_while(|_| rest.next_if(|digit| matches!(digit, b'0'..=b'7')));
                    more.fold(first - b'0', |code, digit| code.wrapping_mul(8) | (digit - b'0'))
                }
                Some(other) => other,
            });
        }
        Self::from_text(bytes)
    }

    pub fn from_text(text: impl Into<Vec<u8>>) -> Self {
        let bytes = text.into();
        Self {
            bits: BigUint::from_bytes_be(&bytes),
            width: 8 * bytes.len().max(1) as u64,
            signed: false,
            form: Form::Text,
        }
    }

    pub fn size(&self) -> Size {
        Size { width: self.width, signed: self.signed }
    }

    pub fn is_real(&self) -> bool {
        self.form == Form::Real
    }

    pub fn is_true(&self) -> bool {
        if self.is_real() { self.to_f64() != 0.0 } else { self.bits.bits() > 0 }
    }

    pub fn bit(&self, index: u64) -> bool {
        self.bits.bit(index)
    }

    pub fn bits(&self) -> &BigUint {
        &self.bits
    }

    /// The number that this stands for; a real is rounded.
    pub fn number(&self) -> BigInt {
        if self.is_real() {
            (self.to_f64().round() as i128).into()
        } else if self.signed && self.width > 0 && self.bit(self.width - 1) {
            BigInt::from(self.bits.clone()) - (BigInt::from(1) << self.width)
        } else {
            self.bits.clone().into()
        }
    }

    pub fn to_f64(&self) -> f64 {
        match self.form {
            Form::Real => f64::from_bits(self.bits.iter_u64_digits().next().unwrap_or(0)),
            _ => i128::try_from(self.number()).map_or(f64::INFINITY, |number| number as f64),
        }
    }

    /// This as an operand of an expression of `size`: it keeps its sign only if the expression has one.
    pub fn extend(self, size: Size) -> Self {
        match self.form {
            Form::Text | Form::Number if size == self.size() => self,
            Form::Real => Self::new(self.number(), size),
            _ if size.signed => Self::new(self.number(), size),
            _ => Self::new(self.bits, size),
        }
    }

    /// Text joined from parts is still text.
    pub fn concat(parts: &[Self]) -> Self {
        let bits = parts.iter().fold(BigUint::ZERO, |bits, part| (bits << part.width) | &part.bits);
        let form = if parts.iter().all(|part| part.form == Form::Text) { Form::Text } else { Form::Number };
        Self { bits, width: parts.iter().map(|part| part.width).sum(), signed: false, form }
    }

    /// The characters, if this was written as a string.
    pub fn text(&self) -> Option<String> {
        let bytes = || self.bits.to_bytes_be().into_iter().filter(|&byte| byte != 0).collect::<Vec<_>>();
        (self.form == Form::Text).then(|| String::from_utf8_lossy(&bytes()).into_owned())
    }
}

impl From<Value> for Expr {
    fn from(value: Value) -> Self {
        let key = |key: &Key| match key {
            Key::Next => None,
            Key::Default => Some(Self::Name("default".to_owned())),
            Key::Field(name) => Some(Self::Name(name.clone())),
            Key::Index(index) => Some(Value::integer(*index).into()),
        };
        match &value.form {
            Form::Unknown(_) => Self::Unknown { value, is_sized: true },
            Form::Fill => Self::Fill(value.is_true()),
            Form::Type(_) => Self::Opaque,
            Form::Pattern(entries) => {
                Self::Pattern(entries.iter().map(|entry| (key(&entry.0), entry.1.clone().into())).collect())
            }
            _ => Self::Literal(value),
        }
    }
}

/// A Verilog literal of the same value, width and sign.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(text) = self.text() {
            let escape = |byte: u8| match byte {
                b'"' | b'\\' => format!("\\{}", byte as char),
                b' '..=b'~' => (byte as char).to_string(),
                _ => format!("\\{byte:03o}"),
            };
            return write!(f, "\"{}\"", text.bytes().map(escape).collect::<String>());
        }
        let sign = if self.signed { "s" } else { "" };
        match &self.form {
            Form::Unknown(digits) => write!(f, "{}'{sign}b{digits}", self.width),
            Form::Real => write!(f, "{:?}", self.to_f64()),
            Form::Fill => write!(f, "'{}", self.bits),
            Form::Type(shape) => f.write_str(&shape.before_name()),
            Form::Pattern(entries) => {
                let entry = |(key, value): &(Key, Self)| match key {
                    Key::Next => value.to_string(),
                    Key::Default => format!("default: {value}"),
                    Key::Field(name) => format!("{}: {value}", identifier(name)),
                    Key::Index(index) => format!("{index}: {value}"),
                };
                write!(f, "'{{{}}}", Vec::from_iter(entries.iter().map(entry)).join(", "))
            }
            _ if self.size() == Size::INTEGER && self.bits.bits() < 32 => write!(f, "{}", self.bits),
            _ if self.bits.bits() <= 16 => write!(f, "{}'{sign}d{}", self.width, self.bits),
            _ => write!(f, "{}'{sign}h{:x}", self.width, self.bits),
        }
    }
}

/// Values for a module's parameters, by name or by position.
pub(crate) type Overrides = Vec<(Option<String>, Option<Value>)>;
