//! The result of the structural check.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::document::counted;

/// Whether the files in `fpga/` are the original design, with bridges at the cuts.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Structure {
    /// None if the check cannot tell.
    pub equal: Option<bool>,
    /// Why it cannot, or where the two differ.
    pub reason: Option<String>,
    /// The instances of whole modules that were found to be the original's. None unless it is equal.
    pub instances: Option<u64>,
    /// The pipes that were followed, counting each hop. None unless it is equal.
    pub pipes: Option<u64>,
}

impl Structure {
    /// One sentence. None for a report from before the check.
    pub fn line(&self) -> Option<String> {
        Some(match self.equal {
            Some(true) => {
                let [instances, pipes] = [(self.instances, "instance"), (self.pipes, "pipe")]
                    .map(|(count, noun)| counted(count.unwrap_or_default(), noun));
                format!("Structure: the same as the original, as Yosys reads both ({instances}, {pipes}).")
            }
            Some(false) => "Structure: NOT the original's.".to_owned(),
            None => format!("Structure: not checked, because {}.", self.reason.as_ref()?),
        })
    }

    pub(crate) fn differs(&self) -> bool {
        self.equal == Some(false)
    }
}
