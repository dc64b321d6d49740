//! One way through one file, from given macros.

use super::branches::Branches;
use super::definition::Defines;
use super::expansion::{Dealings, Origins, expand};
use super::include::Expanded;
use super::macros::Macros;
use super::pragma::blank;
use crate::error::{Error, Result};
use crate::token::lex;

pub(super) struct Reading {
    pub branches: Branches,
    /// Without what that way hides or does not include.
    pub text: String,
    /// That text preprocessed, if it has any directive.
    pub outcome: Option<Result<(String, Origins)>>,
    pub dealings: Dealings,
    /// The macros before it and after it. A file that fails changes none.
    pub start: Defines,
    pub end: Defines,
}

impl Reading {
    pub fn new(file: &Expanded, macros: &Macros, start: Defines) -> Self {
        let (mut text, mut branches) = (macros.readable(&file.text), Branches::default());
        if macros.has_directives || !macros.branches.hidden.is_empty() {
            branches = Branches::follow_with(&text, &|name| start.contains_key(name), &macros.made);
            branches.hide(&mut text);
            for inclusion in file.inclusions.iter().filter(|inclusion| !branches.reads(inclusion.bytes.start))
            {
                blank(&mut text, inclusion.bytes.clone());
            }
        }
        let (mut end, mut dealings) = (start.clone(), Dealings::default());
        let mut outcome = macros.has_directives.then(|| expand(&text, file, &mut end, &mut dealings));
        for (name, &at) in &dealings.inputs {
            branches.inputs.entry(name.clone()).or_insert(at);
        }
        branches.expanded.extend(dealings.expanded.iter().cloned());
        if let Some(&at) = branches.includes.first() {
            outcome = Some(Err(unfound(file, at)));
        }
        if let Some(Err(_)) = outcome {
            end.clone_from(&start);
        }
        Self { branches, text, outcome, dealings, start, end }
    }
}

/// The error for the `include` at `offset`, which could not be written in.
fn unfound(file: &Expanded, offset: usize) -> Error {
    let rest = &file.text[offset..];
    let name = lex(rest).nth(1).map_or("", |name| &rest[name.span()]);
    let here = file.locate(offset);
    if name.starts_with('"') {
        Error::at(&here, format!("the included file {} is not in the design", name.trim_matches('"')))
            .coded("missing-include")
            .help("name its folder with -I, or copy it into the design")
    } else {
        Error::at(&here, format!("Kerf cannot tell which file {name} includes"))
            .coded("missing-include")
            .help("write its name here, in quotes")
    }
}
