//! Macros from `-D`, `kerf.yaml` or a file list.

use indexmap::IndexMap;

use super::token::{Kind, lex};
use crate::error::{Error, Result};

/// Values by name.
#[derive(Default)]
pub(crate) struct Given(IndexMap<String, String>);

impl Given {
    /// Each of `definitions` is `NAME=VALUE`, or `NAME` for the value 1. The last of one name counts.
    pub fn new(definitions: &[String]) -> Result<Self> {
        let parse = |definition: &String| {
            let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
            let is_name = lex(name)
                .next()
                .is_some_and(|token| token.kind == Kind::Name && token.span().len() == name.len());
            if !is_name || value.contains(['\n', '\r']) || value.ends_with('\\') {
                return Err(Error::new(format!("{definition:?} does not define a macro"))
                    .help("write NAME or NAME=VALUE, on one line"));
            }
            Ok((name.to_owned(), value.to_owned()))
        };
        Ok(Self(definitions.iter().map(parse).collect::<Result<_>>()?))
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// Verilog that defines those for which `is_wanted`, and that leaves alone what an earlier file defined.
    pub fn verilog(&self, is_wanted: impl Fn(&str) -> bool) -> String {
        let wanted = self.0.iter().filter(|(name, _)| is_wanted(name));
        wanted.map(|(name, value)| format!("`ifndef {name}\n`define {name} {value}\n`endif\n")).collect()
    }
}
