//! Spares a simulator the instances that no `generate` of the design chooses.
//!
//! It goes by names, so that it fits any copy of a module, also an edited one. It only adds endings to the names of
//! modules, and each such name is that of an equal module or of none. So a simulator that chooses otherwise than
//! Kerf stops, and runs nothing wrong.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::preprocess::written::{Written, with_additions, written_units};
use crate::token::lex;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Pruning {
    /// The modules that nothing chooses.
    pub unused: BTreeSet<String>,
    /// The stubs that a model replaces.
    pub modelled: BTreeSet<String>,
    /// What takes the place of each module that changes.
    pub copies: BTreeMap<String, Vec<Copy>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Copy {
    /// What is added to its name.
    pub ending: String,
    /// By the name of a module: what is added to that in each instance of it, in order.
    pub instances: BTreeMap<String, Vec<String>>,
    /// `Name();` refuses a parameter by being no Verilog. With an instance's name it does so only where it is chosen.
    pub refusals: BTreeSet<String>,
}

impl Pruning {
    /// The text that a simulator gets in place of the file `text`, if that is another.
    pub fn apply(&self, text: &str) -> Option<String> {
        if self.unused.is_empty() && self.modelled.is_empty() && self.copies.is_empty() {
            return None;
        }
        let mut pruned = None;
        for unit in written_units(text).iter().rev().filter(|unit| unit.is_module) {
            let new = match self.copies.get(unit.name) {
                Some(copies) => Vec::from_iter(copies.iter().map(|copy| copy.text(text, unit))).join("\n"),
                None if self.unused.contains(unit.name) && unit.removable => String::new(),
                None if self.modelled.contains(unit.name) => String::new(),
                None => continue,
            };
            pruned.get_or_insert_with(|| text.to_owned()).replace_range(unit.bytes.clone(), &new);
        }
        pruned
    }
}

impl Copy {
    pub fn changes_nothing(&self) -> bool {
        self.ending.is_empty() && self.instances.is_empty() && self.refusals.is_empty()
    }

    fn text(&self, text: &str, unit: &Written) -> String {
        let mut additions: Vec<_> = unit.names.iter().map(|name| (name.end, self.ending.as_str())).collect();
        for (module, endings) in &self.instances {
            let uses: Vec<_> = unit.instances.iter().filter(|&name| text[name.clone()] == **module).collect();
            // The copy that keeps its name serves every instance.
            if uses.len() == endings.len() {
                additions.extend(uses.iter().zip(endings).map(|(name, ending)| (name.end, ending.as_str())));
            }
        }
        let body = if self.refusals.is_empty() { "" } else { &text[unit.bytes.clone()] };
        for four in Vec::from_iter(lex(body)).windows(4) {
            if let [name, "(", ")", ";"] = [0, 1, 2, 3].map(|at| &body[four[at].span()])
                && self.refusals.contains(name)
            {
                additions.push((unit.bytes.start + four[0].span().end, " kerf_refusal "));
            }
        }
        with_additions(text, unit.bytes.clone(), additions)
    }
}
