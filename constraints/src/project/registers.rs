//! The steps under `stimulus.registers` in `kerf.yaml`.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use crate::error::{Error, quoted};
use crate::yaml::{refuse, scalar};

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

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct StepKeys {
    write: Option<Number>,
    poll: Option<Number>,
    read: Option<Number>,
    value: Option<Number>,
    mask: Option<Number>,
}

scalar!(struct Number(u64), number, {"type": ["integer", "string"]});

/// A step as `kerf.yaml` spells it.
struct Step(RegisterStep);

impl<'de> Deserialize<'de> for Step {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let StepKeys { write, poll, read, value, mask } = StepKeys::deserialize(from)?;
        Ok(Self(match [write, poll, read, value, mask].map(|given| given.map(|number| number.0)) {
            [Some(address), None, None, Some(value), None] => RegisterStep::Write { address, value },
            [None, Some(address), None, Some(value), mask] => {
                RegisterStep::Poll { address, value, mask: mask.unwrap_or(u64::MAX) }
            }
            [None, None, Some(address), None, None] => RegisterStep::Read { address },
            _ => {
                let help = "write {write: 0x10, value: 5}, {poll: 0x0, value: 2, mask: 2} or {read: 0x18}";
                return Err(refuse("this is no write, poll or read", help));
            }
        }))
    }
}

pub(super) fn scripts<'de, D: Deserializer<'de>>(
    from: D,
) -> Result<IndexMap<String, Vec<RegisterStep>>, D::Error> {
    let slaves = IndexMap::<String, Vec<Step>>::deserialize(from)?;
    Ok(slaves.into_iter().map(|(slave, steps)| (slave, steps.iter().map(|step| step.0).collect())).collect())
}

fn number(text: &str) -> Result<u64, Error> {
    let plain = text.to_lowercase().replace('_', "");
    let parsed = plain.strip_prefix("0x").map_or_else(|| plain.parse(), |hex| u64::from_str_radix(hex, 16));
    parsed.map_err(|_| {
        Error::new(format!("{} is no number of up to 64 bits", quoted(text)), "write one such as 16 or 0x10")
    })
}
