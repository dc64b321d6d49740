//! The keys under `stimulus` in `kerf.yaml` that are about memories, registers and other sources of stimulus.

use std::path::PathBuf;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::error::{Error, quoted, suggest};
use crate::stimulus::{WordFormat, word_format};
use crate::value::{Fields, Value};

const MAX_BITS: u32 = 4096;
const MAX_LATENCY: u32 = 8;

/// How the design's memories and registers are driven, and what stands in for Kerf's own stimulus.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Driving {
    /// Contents, by the name of a RAM, an AXI4 port, a pointer or an array argument.
    pub memory: IndexMap<String, MemoryStimulus>,
    /// What to do at each AXI4-Lite slave, in place of what its register map suggests.
    pub registers: IndexMap<String, Vec<RegisterStep>>,
    /// The user's own test bench. A relative path starts at the folder of `kerf.yaml`.
    pub testbench: Option<PathBuf>,
    /// Whether co-simulation vectors are used where there are any, if the user said.
    pub vectors: Option<bool>,
}

/// What one memory holds at first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemoryStimulus {
    /// A file with its first elements.
    pub file: Option<PathBuf>,
    /// How `file` spells them.
    pub format: Option<WordFormat>,
    /// A constant for all other elements, as typed. Never set together with `pattern`.
    pub value: Option<String>,
    /// A pattern for all other elements.
    pub pattern: Option<Pattern>,
    /// The width of an element.
    pub bits: Option<u32>,
    /// The cycles that a RAM takes to read.
    pub latency: Option<u32>,
}

/// A way to fill a memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Pattern {
    /// Random words that are also floating-point numbers of moderate size.
    Float,
    /// Random bits.
    Random,
    /// Random numbers from 0 to 63.
    Small,
    /// 0, 1, 2 and so on.
    Ramp,
}

/// One access to an AXI4-Lite slave, at a byte address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum RegisterStep {
    /// Writes a value.
    Write {
        /// Where.
        address: u64,
        /// What.
        value: u64,
    },
    /// Reads until the bits of `mask` have `value`.
    Poll {
        /// Where.
        address: u64,
        /// What to wait for.
        value: u64,
        /// The bits that matter.
        mask: u64,
    },
    /// Reads a result, which is compared.
    Read {
        /// Where.
        address: u64,
    },
}

impl Driving {
    pub(crate) fn read(fields: &Fields) -> Result<Self, Error> {
        let scripts = |value: Value| value.map(|steps| steps.list(RegisterStep::read));
        Ok(Self {
            memory: fields.read("memory", |value| value.map(MemoryStimulus::read))?.unwrap_or_default(),
            registers: fields.read("registers", scripts)?.unwrap_or_default(),
            testbench: fields.read("testbench", Value::text)?.map(PathBuf::from),
            vectors: fields.read("vectors", Value::flag)?,
        })
    }
}

impl MemoryStimulus {
    fn read(value: Value) -> Result<Self, Error> {
        let fields = value.fields(&["file", "format", "value", "pattern", "bits", "latency"])?;
        if let Some(constant) = fields.get("pattern").and(fields.get("value")) {
            return Err(
                constant.error("this memory has both a `pattern` and a `value`", "keep only one of them")
            );
        }
        Ok(Self {
            file: fields.read("file", Value::text)?.map(PathBuf::from),
            format: fields.read("format", |value| value.parse(word_format))?,
            value: fields.read("value", Value::string)?,
            pattern: fields.read("pattern", |value| value.parse(pattern))?,
            bits: fields.read("bits", |value| value.count_u32(1..=MAX_BITS))?,
            latency: fields.read("latency", |value| value.count_u32(1..=MAX_LATENCY))?,
        })
    }
}

impl RegisterStep {
    fn read(step: Value) -> Result<Self, Error> {
        let fields = step.fields(&["write", "poll", "read", "value", "mask"])?;
        let get = |key| fields.read(key, |value| value.parse(number));
        match (get("write")?, get("poll")?, get("read")?, get("value")?, get("mask")?) {
            (Some(address), None, None, Some(value), None) => Ok(Self::Write { address, value }),
            (None, Some(address), None, Some(value), mask) => {
                Ok(Self::Poll { address, value, mask: mask.unwrap_or(u64::MAX) })
            }
            (None, None, Some(address), None, None) => Ok(Self::Read { address }),
            _ => Err(step.error(
                "this is no write, poll or read",
                "write {write: 0x10, value: 5}, {poll: 0x0, value: 2, mask: 2} or {read: 0x18}",
            )),
        }
    }
}

fn number(text: &str) -> Result<u64, Error> {
    let plain = text.to_lowercase().replace('_', "");
    let parsed = plain.strip_prefix("0x").map_or_else(|| plain.parse(), |hex| u64::from_str_radix(hex, 16));
    parsed.map_err(|_| {
        Error::new(format!("{} is no number of up to 64 bits", quoted(text)), "write one such as 16 or 0x10")
    })
}

fn pattern(text: &str) -> Result<Pattern, Error> {
    match text.to_lowercase().as_str() {
        "float" => Ok(Pattern::Float),
        "random" => Ok(Pattern::Random),
        "small" => Ok(Pattern::Small),
        "ramp" => Ok(Pattern::Ramp),
        _ => Err(Error::new(
            format!("unknown pattern {}", quoted(text)),
            suggest(text, &["float", "random", "small", "ramp"]),
        )),
    }
}
