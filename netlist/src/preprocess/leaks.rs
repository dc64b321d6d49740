//! Keeps one file's macros from changing another in the copies.
//!
//! A tool lets a macro live on into the files after it, and each FPGA has other files. Without this, an FPGA could
//! build other logic than Kerf read and the simulation checked.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::Source;
use super::branches::Branches;
use super::defines::{SYNTHESIS, undefine};
use super::definition::Defines;
use crate::token::{Kind, lex};

/// What follows `` `define ``, unless the macro is not defined.
type State = Option<String>;

/// The macros of one file, as Kerf read it.
#[derive(Default)]
pub(crate) struct MacroView {
    /// At its start, each that it uses or tests before it sets it.
    before: BTreeMap<String, State>,
    /// At its end, each that it sets.
    after: BTreeMap<String, State>,
}

fn states<'a>(names: impl Iterator<Item = &'a String>, defines: &Defines) -> BTreeMap<String, State> {
    let state = |name: &String| {
        let definition = defines.get(name)?;
        let spelt = |(name, default): &(String, Option<String>)| match default {
            Some(default) => format!("{name}={default}"),
            None => name.clone(),
        };
        let list = |all: &Vec<_>| format!("({})", Vec::from_iter(all.iter().map(spelt)).join(", "));
        let parameters = definition.parameters.as_ref().map(list).unwrap_or_default();
        Some(format!("{name}{parameters} {}", without_comment(&definition.text)))
    };
    names.map(|name| (name.clone(), state(name))).collect()
}

impl MacroView {
    pub(crate) fn new<'a>(
        (mentioned, start): (impl Iterator<Item = &'a String>, &Defines),
        (defined, end): (impl Iterator<Item = &'a String>, &Defines),
    ) -> Self {
        Self { before: states(mentioned, start), after: states(defined, end) }
    }

    pub(crate) fn add_inputs<'a>(&mut self, names: impl Iterator<Item = &'a String>, start: &Defines) {
        self.before.extend(states(names, start));
    }

    /// What follows `` `define `` for the macro `name` at the start of the file.
    pub(crate) fn before(&self, name: &str) -> Option<&str> {
        self.before.get(name)?.as_deref()
    }

    /// The same at its end, if the file sets it.
    pub(crate) fn after(&self, name: &str) -> Option<&str> {
        self.after.get(name)?.as_deref()
    }

    /// What it takes from other files. A macro that it defines for itself, as a guard or a default, is not among that.
    fn needs(&self, branches: &Branches) -> impl Iterator<Item = (&String, &State)> {
        self.before.iter().filter(|(name, state)| state.is_some() || !branches.guards.contains_key(*name))
    }

    /// Verilog for the head of the file, which gives each of the `contested` macros the state that Kerf saw.
    pub(crate) fn prologue(&self, contested: &FxHashSet<String>) -> String {
        let restore = |(name, state): (&String, &State)| {
            let definition = state.as_ref().map(|definition| format!("`define {definition}\n\n"));
            undefine(name) + &definition.unwrap_or_default()
        };
        self.before.iter().filter(|(name, _)| contested.contains(name.as_str())).map(restore).collect()
    }
}

/// The macros about which some of `sources` disagree.
pub(crate) fn contested<'a>(sources: impl Iterator<Item = &'a Source>) -> FxHashSet<String> {
    let mut states: BTreeMap<&str, BTreeSet<&State>> = BTreeMap::new();
    for source in sources {
        for (name, state) in source.macros.needs(&source.branches).chain(&source.macros.after) {
            states.entry(name).or_default().insert(state);
        }
    }
    // That one tells a simulator from a synthesiser, and is the tool's to set.
    states.remove(SYNTHESIS);
    states.into_iter().filter(|(_, states)| states.len() > 1).map(|(name, _)| name.to_owned()).collect()
}

fn without_comment(body: &str) -> &str {
    let end =
        lex(body).filter(|token| token.kind != Kind::Comment).last().map_or(0, |token| token.span().end);
    // An escaped name, or a line that goes on, ends only at white space.
    if body.contains('\\') { body.trim() } else { body[..end].trim() }
}
