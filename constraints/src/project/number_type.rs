//! The type of the numbers at a port, as C, NumPy and the HLS libraries name it.

use std::fmt;

use serde::{Deserialize, Serialize};

const MAX_BITS: u32 = 4096;
/// A fixed-point number is worked out in a double, whose exponent must hold its scale.
const MAX_FIXED_BITS: i32 = 512;

/// How a number is laid out in bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "a width and a sign say what they are")]
pub enum NumberType {
    Integer {
        width: u32,
        is_signed: bool,
    },
    /// IEEE 754, of 16, 32 or 64 bits.
    Float {
        width: u32,
    },
    /// `whole` of its bits, the sign among them, stand before the point.
    Fixed {
        width: u32,
        whole: i32,
        is_signed: bool,
        rounding: Rounding,
        overflow: Overflow,
    },
}

/// Where a value between two fixed-point numbers goes. The first two truncate, and the others say where a tie goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rounding {
    /// `AP_TRN`
    Down,
    /// `AP_TRN_ZERO`
    TowardsZero,
    /// `AP_RND`
    TieUp,
    /// `AP_RND_MIN_INF`
    TieDown,
    /// `AP_RND_ZERO`
    TieToZero,
    /// `AP_RND_INF`
    TieAway,
    /// `AP_RND_CONV`
    TieToEven,
}

/// What becomes of a value beyond the range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Overflow {
    /// `AP_WRAP`
    Wrap,
    /// `AP_SAT`
    Saturate,
    /// `AP_SAT_SYM`
    Symmetric,
    /// `AP_SAT_ZERO`
    Zero,
}

impl NumberType {
    /// In bits.
    pub fn width(self) -> usize {
        let (Self::Integer { width, .. } | Self::Float { width } | Self::Fixed { width, .. }) = self;
        width as usize
    }

    /// The type that `name` means, in any letter case.
    pub fn parse(name: &str) -> Option<Self> {
        let name = name.trim().to_lowercase();
        let found = match name.strip_suffix('>').and_then(|name| name.split_once('<')) {
            Some((template, arguments)) => {
                Self::of_template(template.trim(), &Vec::from_iter(arguments.split(',').map(str::trim)))
            }
            None => Self::of_word(&Vec::from_iter(name.split_whitespace()).join(" ")),
        };
        found.filter(|found| (1..=MAX_BITS as usize).contains(&found.width()))
    }

    fn of_word(name: &str) -> Option<Self> {
        let unsigned = name.strip_prefix("unsigned ").or((name == "unsigned").then_some("int"));
        let plain = unsigned.unwrap_or(name.trim_start_matches("signed "));
        let width = match plain {
            "half" | "float16" => return Some(Self::Float { width: 16 }),
            "float" | "float32" => return Some(Self::Float { width: 32 }),
            "double" | "float64" => return Some(Self::Float { width: 64 }),
            "bool" => return Some(Self::Integer { width: 1, is_signed: false }),
            "char" => 8,
            "short" | "short int" => 16,
            "int" => 32,
            "long" | "long int" | "long long" | "long long int" => 64,
            _ => {
                let (sign, width) = name.trim_end_matches("_t").split_once("int")?;
                let is_signed = ["u", ""].iter().position(|&known| known == sign)? == 1;
                return Some(Self::Integer { width: width.parse().ok()?, is_signed });
            }
        };
        Some(Self::Integer { width, is_signed: unsigned.is_none() })
    }

    fn of_template(template: &str, arguments: &[&str]) -> Option<Self> {
        let width: u32 = arguments.first()?.parse().ok()?;
        let is_true = |at: usize| arguments.get(at).is_none_or(|&word| word == "true" || word == "1");
        let (is_signed, modes) = match template.trim_start_matches("ap_") {
            "int" | "axis" => return Some(Self::Integer { width, is_signed: true }),
            "uint" | "axiu" => return Some(Self::Integer { width, is_signed: false }),
            "ac_int" => return Some(Self::Integer { width, is_signed: is_true(1) }),
            "fixed" => (true, 2),
            "ufixed" => (false, 2),
            "ac_fixed" => (is_true(2), 3),
            _ => return None,
        };
        let whole: i32 = arguments.get(1)?.parse().ok()?;
        let mode = |at: usize| {
            arguments.get(at).map(|word| word.trim_start_matches("ap_").trim_start_matches("ac_"))
        };
        // Reports give the modes by name or by number.
        let rounding = match mode(modes).unwrap_or("trn") {
            "rnd" | "0" => Rounding::TieUp,
            "rnd_zero" | "1" => Rounding::TieToZero,
            "rnd_min_inf" | "2" => Rounding::TieDown,
            "rnd_inf" | "3" => Rounding::TieAway,
            "rnd_conv" | "4" => Rounding::TieToEven,
            "trn" | "5" => Rounding::Down,
            "trn_zero" | "6" => Rounding::TowardsZero,
            _ => return None,
        };
        let overflow = match mode(modes + 1).unwrap_or("wrap") {
            "sat" | "0" => Overflow::Saturate,
            "sat_zero" | "1" => Overflow::Zero,
            "sat_sym" | "2" => Overflow::Symmetric,
            "wrap" | "wrap_sm" | "3" | "4" => Overflow::Wrap,
            _ => return None,
        };
        let is_in_range =
            width <= MAX_FIXED_BITS as u32 && (-MAX_FIXED_BITS..MAX_FIXED_BITS).contains(&whole);
        is_in_range.then_some(Self::Fixed { width, whole, is_signed, rounding, overflow })
    }
}

impl fmt::Display for NumberType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = |is_signed| if is_signed { "" } else { "u" };
        match *self {
            Self::Integer { width, is_signed } => write!(f, "{}int{width}", sign(is_signed)),
            Self::Float { width } => write!(f, "float{width}"),
            Self::Fixed { width, whole, is_signed, .. } => {
                write!(f, "ap_{}fixed<{width},{whole}>", sign(is_signed))
            }
        }
    }
}
