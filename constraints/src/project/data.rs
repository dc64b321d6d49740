//! The keys of `kerf.yaml` that describe a data file, and `expect`.

use std::path::Path;

use serde::Deserialize;

use super::number_type::NumberType;
use crate::error::{Error, quoted, suggest};
use crate::yaml::scalar;

/// What `kerf.yaml` says of one data file.
#[derive(Clone, Copy, Debug, Default)]
pub struct DataKeys<'a> {
    /// As typed.
    pub file: Option<&'a Path>,
    /// Unless the file's name says.
    pub format: Option<WordFormat>,
    /// The key `type`.
    pub kind: Option<NumberType>,
    /// The numbers in a word.
    pub lanes: Option<u32>,
    /// Whether the first row names the columns.
    pub header: Option<bool>,
    /// Patterns of the columns to read.
    pub columns: &'a [String],
}

/// Declares a map with the keys of a data file before its own. Serde's `flatten` would let unknown keys pass.
macro_rules! with_data_keys {
    ($(#[$attribute:meta])* pub struct $name:ident { $($own:tt)* }) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        pub struct $name {
            /// A data file. The path is as typed, so a relative one starts at the folder of `kerf.yaml`.
            pub file: Option<std::path::PathBuf>,
            /// How `file` is written, if its name does not say.
            pub format: Option<crate::WordFormat>,
            /// The type of each number in the design, such as `float32`, `int8` or `ap_fixed<16,6>`.
            #[serde(rename = "type", deserialize_with = "super::data::number_type")]
            #[schemars(with = "Option<String>")]
            pub kind: Option<crate::NumberType>,
            /// How many numbers share a word.
            #[serde(deserialize_with = "crate::yaml::count::<_, _, 1, 65536>")]
            #[schemars(with = "crate::yaml::Count<1, 65536>")]
            pub lanes: Option<u32>,
            /// Whether the first row of a table names its columns.
            pub header: Option<bool>,
            /// The columns of a table to read, by name or else by number. `*` stands for any run of characters.
            #[serde(deserialize_with = "crate::yaml::one_or_more")]
            #[schemars(extend("type" = ["array", "string", "integer"], "items" = {"type": ["string", "integer"]}))]
            pub columns: Vec<String>,
            $($own)*
        }

        impl $name {
            /// What it says of its file.
            pub fn data(&self) -> crate::DataKeys<'_> {
                let Self { format, kind, lanes, header, .. } = *self;
                crate::DataKeys { file: self.file.as_deref(), format, kind, lanes, header, columns: &self.columns }
            }
        }
    };
}
pub(super) use with_data_keys;

with_data_keys! {
    /// The values that one output should give.
    pub struct Expectation {
        /// How far a value may be from the one expected.
        pub tolerance: Option<Tolerance>,
        /// The same as a share of the value expected. The two add up.
        pub relative_tolerance: Option<Tolerance>,
    }
}

/// How a data file is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WordFormat {
    /// Words as `$readmemh` reads them.
    #[default]
    Hex,
    /// Words as `$readmemb` reads them.
    Bits,
    /// Words in decimal.
    Decimal,
    /// Raw bytes.
    Binary,
    /// Values in rows.
    Text,
    /// A NumPy array of values.
    Npy,
}

scalar!(WordFormat, word_format, {
    "enum": ["hex", "hexadecimal", "bits", "decimal", "dec", "binary", "bin", "raw", "text", "csv", "npy"]
});

fn word_format(text: &str) -> Result<WordFormat, Error> {
    match text.to_lowercase().as_str() {
        "hex" | "hexadecimal" => Ok(WordFormat::Hex),
        "bits" => Ok(WordFormat::Bits),
        "decimal" | "dec" => Ok(WordFormat::Decimal),
        "binary" | "bin" | "raw" => Ok(WordFormat::Binary),
        "text" | "csv" => Ok(WordFormat::Text),
        "npy" => Ok(WordFormat::Npy),
        _ => Err(Error::new(
            format!("unknown word format {}", quoted(text)),
            suggest(text, &["hex", "bits", "decimal", "binary", "text", "npy"]),
        )),
    }
}

/// A finite number that is not negative.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance(pub f64);

impl Eq for Tolerance {}

scalar!(Tolerance, tolerance, {"type": ["number", "string"], "minimum": 0});

fn tolerance(text: &str) -> Result<Tolerance, Error> {
    let number = text.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0);
    let help = "write a number such as 0.01 or 1e-3; a `relative_tolerance` of 0.01 is 1 %";
    number.map(Tolerance).ok_or_else(|| Error::new(format!("{} is no tolerance", quoted(text)), help))
}

struct TypeName(NumberType);

scalar!(TypeName, type_name, {"type": "string"});

fn type_name(text: &str) -> Result<TypeName, Error> {
    let help = "write one such as float32, int8, uint12 or \"ap_fixed<16,6>\", in quotes if it has a comma";
    NumberType::parse(text)
        .map(TypeName)
        .ok_or_else(|| Error::new(format!("unknown type {}", quoted(text)), help))
}

pub(super) fn number_type<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<NumberType>, D::Error> {
    Ok(Option::<TypeName>::deserialize(from)?.map(|name| name.0))
}
