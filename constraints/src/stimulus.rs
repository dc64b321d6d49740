//! The `stimulus` key of `kerf.yaml`.

use std::path::PathBuf;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::driving::Driving;
use crate::error::{Error, quoted, suggest};
use crate::value::Value;

const MAX_STARTS: u32 = 1_000_000;
const MAX_WORDS: u64 = 1_000_000_000;
const MAX_CYCLES: u64 = 1_000_000_000_000;

/// What the simulation feeds the design. The simulation chooses whatever is left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Stimulus {
    /// How many times the top is started.
    pub starts: Option<u32>,
    /// How many words are offered to each input stream.
    pub words: Option<u64>,
    /// How many cycles of silence count as a hang.
    pub patience: Option<u64>,
    /// The most cycles that the unsplit run may take.
    pub max_cycles: Option<u64>,
    /// Data for single ports, by name.
    pub ports: IndexMap<String, PortStimulus>,
}

/// The data for one input port.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PortStimulus {
    /// A file of words. The path is as typed, so a relative one starts at the folder of `kerf.yaml`.
    pub file: Option<PathBuf>,
    /// How `file` spells its words.
    pub format: Option<WordFormat>,
    /// A constant, as typed (`31`, `-1`, `0x1f`). Never set together with `file`.
    pub value: Option<String>,
    /// How many words are offered to this port.
    pub words: Option<u64>,
}

/// How a stimulus file spells its words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WordFormat {
    /// Hexadecimal text.
    #[default]
    Hex,
    /// Decimal text.
    Decimal,
    /// Raw bytes.
    Binary,
}

impl Stimulus {
    pub(crate) fn read(value: Value) -> Result<(Self, Driving), Error> {
        let fields = value.fields(&[
            "starts",
            "words",
            "patience",
            "max_cycles",
            "ports",
            "memory",
            "registers",
            "testbench",
            "vectors",
        ])?;
        let stimulus = Self {
            starts: fields.read("starts", |value| value.count_u32(1..=MAX_STARTS))?,
            words: fields.read("words", |value| value.count(1..=MAX_WORDS))?,
            patience: fields.read("patience", |value| value.count(1..=MAX_CYCLES))?,
            max_cycles: fields.read("max_cycles", |value| value.count(1..=MAX_CYCLES))?,
            ports: fields.read("ports", |value| value.map(PortStimulus::read))?.unwrap_or_default(),
        };
        Ok((stimulus, Driving::read(&fields)?))
    }
}

impl PortStimulus {
    fn read(value: Value) -> Result<Self, Error> {
        let fields = value.fields(&["file", "format", "value", "words"])?;
        match (fields.get("file"), fields.get("value"), fields.get("format")) {
            (Some(_), Some(constant), _) => {
                return Err(
                    constant.error("this port has both a `file` and a `value`", "keep only one of them")
                );
            }
            (None, _, Some(format)) => {
                let help = "add a `file` or drop `format`; a hexadecimal `value` starts with `0x`";
                return Err(format.error("`format` describes a file, and this port has none", help));
            }
            _ => {}
        }
        Ok(Self {
            file: fields.read("file", Value::text)?.map(PathBuf::from),
            format: fields.read("format", |value| value.parse(word_format))?,
            value: fields.read("value", Value::string)?,
            words: fields.read("words", |value| value.count(0..=MAX_WORDS))?,
        })
    }
}

pub(crate) fn word_format(text: &str) -> Result<WordFormat, Error> {
    match text.to_lowercase().as_str() {
        "hex" | "hexadecimal" => Ok(WordFormat::Hex),
        "decimal" | "dec" => Ok(WordFormat::Decimal),
        "binary" | "bin" | "raw" => Ok(WordFormat::Binary),
        _ => Err(Error::new(
            format!("unknown word format {}", quoted(text)),
            suggest(text, &["hex", "decimal", "binary"]),
        )),
    }
}
