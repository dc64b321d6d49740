//! A number as a user writes it, and its bits in each type.

use std::fmt;

use half::f16;
use kerf_constraints::{NumberType, Overflow, Rounding};
use num_bigint::{BigInt, BigUint};
use num_traits::{FromPrimitive, ToPrimitive};

/// No word has so many digits, and more would take long to convert.
const MAX_DIGITS: usize = 20_000;
/// Above this, a double does not hold every whole number.
const EXACT_DOUBLES: f64 = (1u64 << 53) as f64;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Number {
    Whole(BigInt),
    /// Written with a point or an exponent.
    Real(f64),
    /// Written in hexadecimal or binary: the bits themselves, whatever the type.
    Bits(BigInt),
}

impl Number {
    /// Decimal, or hexadecimal after `0x`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.replace('\u{2212}', "-");
        let digits = text.strip_prefix(['-', '+']).unwrap_or(&text);
        if digits.starts_with("0x") || digits.starts_with("0X") {
            Self::of_digits(&text, 16)
        } else if digits.bytes().all(|digit| digit.is_ascii_digit() || digit == b'_') {
            signed(&text, digits, 10).map(Self::Whole)
        } else {
            text.parse().ok().map(Self::Real)
        }
    }

    /// Bits in `radix`, which is 2 or 16.
    pub fn of_digits(text: &str, radix: u32) -> Option<Self> {
        let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
        let marked = digits.strip_prefix("0x").or(digits.strip_prefix("0X"));
        signed(text, marked.unwrap_or(digits), if marked.is_some() { 16 } else { radix }).map(Self::Bits)
    }

    pub fn to_f64(&self) -> f64 {
        match self {
            Self::Real(value) => *value,
            Self::Whole(value) | Self::Bits(value) => value.to_f64().unwrap_or(f64::NAN),
        }
    }

    /// Its value, if that is certainly a whole number.
    pub fn whole(&self) -> Option<BigInt> {
        match self {
            Self::Real(value) => {
                BigInt::from_f64(*value).filter(|_| value.fract() == 0.0 && value.abs() <= EXACT_DOUBLES)
            }
            Self::Whole(value) | Self::Bits(value) => Some(value.clone()),
        }
    }

    /// Its `width` bits, as a signed or an unsigned number.
    pub fn to_word(&self, width: usize) -> Result<BigUint, String> {
        let value = self.whole().ok_or_else(|| match self.to_f64().fract() == 0.0 {
            true => format!("`{self}` has too few digits for so large a number"),
            false => format!("`{self}` is not a whole number"),
        })?;
        let fits = (bounds(width, true).0..=bounds(width, false).1).contains(&value);
        fits.then(|| complement(value, width)).ok_or_else(|| format!("`{self}` does not fit in {width} bits"))
    }

    /// Its bits in `kind`, rounded as C++ would. A value that would wrap around is refused.
    pub fn encode(&self, kind: NumberType) -> Result<BigUint, String> {
        let (width, value) = (kind.width(), self.to_f64());
        let beyond = || format!("`{self}` is beyond the range of {kind}");
        match kind {
            _ if matches!(self, Self::Bits(_)) => self.to_word(width),
            NumberType::Integer { is_signed, .. } => {
                let (word, (least, most)) = (self.to_word(width)?, bounds(width, is_signed));
                self.whole().filter(|value| (least..=most).contains(value)).map(|_| word).ok_or_else(beyond)
            }
            NumberType::Float { .. } => {
                let word = BigUint::from(match width {
                    16 => f16::from_f64(value).to_bits().into(),
                    32 => (value as f32).to_bits().into(),
                    _ => value.to_bits(),
                });
                let has_overflowed = value.is_finite() && Self::decode(&word, kind).to_f64().is_infinite();
                (!has_overflowed).then_some(word).ok_or_else(beyond)
            }
            NumberType::Fixed { whole, is_signed, rounding, overflow, .. } => {
                let steps = BigInt::from_f64(round(value * 2f64.powi(width as i32 - whole), rounding))
                    .ok_or_else(beyond)?;
                let (least, most) = bounds(width, is_signed);
                let least = if overflow == Overflow::Symmetric && is_signed { -&most } else { least };
                let steps = match overflow {
                    _ if least <= steps && steps <= most => steps,
                    Overflow::Wrap => return Err(beyond()),
                    Overflow::Zero => BigInt::ZERO,
                    Overflow::Saturate | Overflow::Symmetric => steps.clamp(least, most),
                };
                Ok(complement(steps, width))
            }
        }
    }

    /// The value of `word`, which has the width of `kind`.
    pub fn decode(word: &BigUint, kind: NumberType) -> Self {
        let (width, low) = (kind.width(), word.iter_u64_digits().next().unwrap_or(0));
        let integer = |is_signed: bool| {
            BigInt::from(word.clone())
                - (BigInt::from(u8::from(is_signed && word.bit(width as u64 - 1))) << width)
        };
        match kind {
            NumberType::Integer { is_signed, .. } => Self::Whole(integer(is_signed)),
            NumberType::Float { width: 16 } => Self::Real(f16::from_bits(low as u16).into()),
            NumberType::Float { width: 32 } => Self::Real(f32::from_bits(low as u32).into()),
            NumberType::Float { .. } => Self::Real(f64::from_bits(low)),
            NumberType::Fixed { whole, is_signed, .. } => {
                Self::Real(Self::Whole(integer(is_signed)).to_f64() * 2f64.powi(whole - width as i32))
            }
        }
    }
}

/// In a form that [`Number::parse`] reads back.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(value) => write!(f, "{value}"),
            Self::Real(value) => write!(f, "{value:?}"),
            Self::Bits(value) => write!(f, "{value:#x}"),
        }
    }
}

/// The value of `digits`, with the sign of `text`.
fn signed(text: &str, digits: &str, radix: u32) -> Option<BigInt> {
    let is_plain = digits.len() <= MAX_DIGITS && !digits.starts_with('+');
    let size = BigInt::from(is_plain.then(|| BigUint::parse_bytes(digits.as_bytes(), radix))??);
    Some(if text.starts_with('-') { -size } else { size })
}

/// The least and the greatest integer of `width` bits.
fn bounds(width: usize, is_signed: bool) -> (BigInt, BigInt) {
    let span = BigInt::from(1) << (width - usize::from(is_signed));
    (if is_signed { -&span } else { BigInt::ZERO }, span - 1)
}

fn complement(value: BigInt, width: usize) -> BigUint {
    (value & bounds(width, false).1).into_parts().1
}

fn round(value: f64, rounding: Rounding) -> f64 {
    match rounding {
        Rounding::Down => value.floor(),
        Rounding::TowardsZero => value.trunc(),
        _ if value.fract().abs() != 0.5 => value.round(),
        Rounding::TieUp => value.ceil(),
        Rounding::TieDown => value.floor(),
        Rounding::TieToZero => value.trunc(),
        Rounding::TieAway => value.round(),
        Rounding::TieToEven => value.round_ties_even(),
    }
}
