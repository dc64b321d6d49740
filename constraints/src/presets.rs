//! The boards that are built in.

use crate::error::{Error, quoted, suggest};

/// A built-in board file.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Preset {
    /// What `--board` calls it.
    pub name: &'static str,
    /// One line for a list of presets.
    pub summary: &'static str,
    /// The file itself, with comments for whoever edits a copy.
    pub yaml: &'static str,
}

/// Every built-in board.
pub fn presets() -> &'static [Preset] {
    &[
        Preset {
            name: "ring4",
            summary: "two xc7k325t and two xcku040 in a ring of 7.8125 Gb/s links",
            yaml: include_str!("../data/ring4.yaml"),
        },
        Preset {
            name: "pair",
            summary: "two xc7k325t and one 7.8125 Gb/s link",
            yaml: include_str!("../data/pair.yaml"),
        },
    ]
}

/// The built-in board called `name`, in any letter case.
pub fn preset(name: &str) -> Result<&'static Preset, Error> {
    let found = presets().iter().find(|preset| preset.name.eq_ignore_ascii_case(name.trim()));
    found.ok_or_else(|| Error::new(format!("there is no preset {}", quoted(name)), suggest(name, &names())))
}

pub(crate) fn names() -> Vec<&'static str> {
    presets().iter().map(|preset| preset.name).collect()
}
