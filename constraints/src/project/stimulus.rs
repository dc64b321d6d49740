//! The `stimulus` key of `kerf.yaml`.

use std::path::PathBuf;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::data::{Expectation, with_data_keys};
use super::registers::{RegisterStep, StepKeys, scripts};
use crate::error::Error;
use crate::yaml::{Count, Key, count};

const MAX_STARTS: u64 = 1_000_000;
const MAX_WORDS: u64 = 1_000_000_000;
const MAX_CYCLES: u64 = 1_000_000_000_000;
const MAX_BITS: u64 = 4096;
const MAX_LATENCY: u64 = 8;

/// What the simulation feeds the design. The simulation chooses whatever is left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Stimulus {
    /// How many times the top is started.
    #[serde(deserialize_with = "count::<_, _, 1, MAX_STARTS>")]
    #[schemars(with = "Count<1, MAX_STARTS>")]
    pub starts: Option<u32>,
    /// How many words are offered to each input stream.
    #[serde(deserialize_with = "count::<_, _, 1, MAX_WORDS>")]
    #[schemars(with = "Count<1, MAX_WORDS>")]
    pub words: Option<u64>,
    /// How many cycles of silence count as a hang.
    #[serde(deserialize_with = "count::<_, _, 1, MAX_CYCLES>")]
    #[schemars(with = "Count<1, MAX_CYCLES>")]
    pub patience: Option<u64>,
    /// The most cycles that the unsplit run may take.
    #[serde(deserialize_with = "count::<_, _, 1, MAX_CYCLES>")]
    #[schemars(with = "Count<1, MAX_CYCLES>")]
    pub max_cycles: Option<u64>,
    /// The cycles after which a run on Kerf's own stimulus is compared as far as it went.
    #[serde(deserialize_with = "count::<_, _, 1, MAX_CYCLES>")]
    #[schemars(with = "Count<1, MAX_CYCLES>")]
    pub budget: Option<u64>,
    /// Data for single ports, by name.
    pub ports: IndexMap<String, PortStimulus>,
    /// Contents, by the name of a RAM, an AXI4 port, a pointer or an array argument.
    pub memory: IndexMap<String, MemoryStimulus>,
    /// The values that outputs should give, by the name of a stream, a memory or a pointer.
    pub expect: IndexMap<String, Expectation>,
    /// What to do at each AXI4-Lite slave, in place of what its register map suggests.
    #[serde(deserialize_with = "scripts")]
    #[schemars(with = "IndexMap<String, Vec<StepKeys>>")]
    pub registers: IndexMap<String, Vec<RegisterStep>>,
    /// The user's own test bench. A relative path starts at the folder of `kerf.yaml`.
    pub testbench: Option<PathBuf>,
    /// Whether co-simulation vectors are used where there are any, if the user said.
    pub vectors: Option<bool>,
    /// Whether the AXI4 masters share one memory, if the user said.
    pub shared_memory: Option<bool>,
}

with_data_keys! {
    /// The data for one input port.
    pub struct PortStimulus {
        /// How many words make a frame, in place of the file's rows.
        #[serde(deserialize_with = "count::<_, _, 1, MAX_WORDS>")]
        #[schemars(with = "Count<1, MAX_WORDS>")]
        pub frame: Option<u64>,
        /// A constant, as typed (`31`, `-1`, `0x1f`). Never set together with `file`.
        #[schemars(extend("type" = ["number", "string"]))]
        pub value: Option<String>,
        /// How many words are offered to this port.
        #[serde(deserialize_with = "count::<_, _, 0, MAX_WORDS>")]
        #[schemars(with = "Count<0, MAX_WORDS>")]
        pub words: Option<u64>,
    }
}

with_data_keys! {
    /// What one memory holds at first. A file has its first elements.
    #[non_exhaustive]
    pub struct MemoryStimulus {
        /// A constant for all other elements, as typed. Never set together with `pattern`.
        #[schemars(extend("type" = ["number", "string"]))]
        pub value: Option<String>,
        /// A pattern for all other elements.
        pub pattern: Option<Pattern>,
        /// The width of an element.
        #[serde(deserialize_with = "count::<_, _, 1, MAX_BITS>")]
        #[schemars(with = "Count<1, MAX_BITS>")]
        pub bits: Option<u32>,
        /// The cycles that a RAM takes to read.
        #[serde(deserialize_with = "count::<_, _, 1, MAX_LATENCY>")]
        #[schemars(with = "Count<1, MAX_LATENCY>")]
        pub latency: Option<u32>,
    }
}

/// A way to fill a memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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

impl Stimulus {
    /// Refuses keys that contradict each other.
    pub(super) fn check(&self, at: &Key) -> Result<(), Error> {
        for (index, port) in self.ports.values().enumerate() {
            let at = at.child("ports").item(index);
            if port.file.is_some() && port.value.is_some() {
                return Err(at
                    .child("value")
                    .error("this port has both a `file` and a `value`", "keep only one of them"));
            }
            if port.file.is_none() && port.format.is_some() {
                let help = "add a `file` or drop `format`; a hexadecimal `value` starts with `0x`";
                return Err(at
                    .child("format")
                    .error("`format` describes a file, and this port has none", help));
            }
        }
        if let Some(index) =
            self.memory.values().position(|memory| memory.pattern.is_some() && memory.value.is_some())
        {
            let at = at.child("memory").item(index).child("value");
            return Err(at.error("this memory has both a `pattern` and a `value`", "keep only one of them"));
        }
        for (index, expectation) in self.expect.values().enumerate() {
            if expectation.file.is_none() && expectation.kind.is_none() {
                return Err(at
                    .child("expect")
                    .item(index)
                    .missing("file", "name a file with the values to expect"));
            }
        }
        Ok(())
    }
}

impl From<&PortStimulus> for MemoryStimulus {
    fn from(port: &PortStimulus) -> Self {
        let PortStimulus { file, format, kind, lanes, header, columns, value, .. } = port.clone();
        Self { file, format, kind, lanes, header, columns, value, ..Self::default() }
    }
}
