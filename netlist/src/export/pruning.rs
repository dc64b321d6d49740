//! Spares a simulator the instances that no `generate` of the design chooses.
//!
//! It goes by names, so that it fits any copy of a module, also an edited one. It only adds endings to the names of
//! modules, and each such name is that of an equal module or of none. So a simulator that chooses otherwise than
//! Kerf stops, and runs nothing wrong.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{long_lines, recursion};
use crate::preprocess::written::{Written, with_additions, written_units};
use crate::token::{Tokens, lex};
use crate::vendor::amd;

/// The ending that makes an instance one of a module that does not exist.
pub(super) const UNUSED: &str = "_kerf_unused";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Pruning {
    /// The modules that nothing chooses.
    pub unused: BTreeSet<String>,
    /// The stubs that a model replaces.
    pub modelled: BTreeSet<String>,
    /// The modules that read `glbl`. Each gets one of its own, so that no test bench needs to hold one.
    #[serde(default)]
    pub with_globals: BTreeSet<String>,
    /// The recursive functions that nothing calls.
    #[serde(default)]
    pub uncalled: BTreeSet<String>,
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
        let shorter = recursion::without(text, &self.uncalled);
        let completed = self.add_globals(shorter.as_deref().unwrap_or(text)).or(shorter);
        let pruned = self.prune(completed.as_deref().unwrap_or(text)).or(completed);
        long_lines::broken(pruned.as_deref().unwrap_or(text)).or(pruned)
    }

    fn add_globals(&self, text: &str) -> Option<String> {
        if self.with_globals.is_empty() {
            return None;
        }
        let instance = format!(" {} {} (); ", amd::OWN_GLOBALS, amd::GLOBALS);
        let readers = written_units(text).into_iter().filter(|unit| self.with_globals.contains(unit.name));
        let ends = readers.filter_map(|unit| Some(unit.bytes.start + text[unit.bytes].rfind("endmodule")?));
        let additions: Vec<_> = ends.map(|end| (end, instance.as_str())).collect();
        (!additions.is_empty()).then(|| with_additions(text, 0..text.len(), additions))
    }

    fn prune(&self, text: &str) -> Option<String> {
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
        let unused = additions.iter().filter(|(_, ending)| *ending == UNUSED).map(|&(end, _)| end);
        for bytes in defparams_of(text, unit, &unused.collect()) {
            additions.extend([(bytes.start, "`ifdef KERF_UNUSED "), (bytes.end, " `endif ")]);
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

/// The `defparam` statements of the instances in `unit` whose modules' names end at `unused`. Verilator refuses one
/// that sets a module which does not exist. Only those count that follow their instance in its own block.
fn defparams_of(text: &str, unit: &Written, unused: &BTreeSet<usize>) -> Vec<Range<usize>> {
    let (body, offset) = (&text[unit.bytes.clone()], unit.bytes.start);
    if unused.is_empty() || !body.contains("defparam") {
        return Vec::new();
    }
    let tokens = Tokens::new(body.to_owned());
    // For each open block, the names of the unused instances in it so far.
    let (mut blocks, mut found) = (vec![Vec::new()], Vec::new());
    for at in 1..tokens.len() {
        match tokens.get(at) {
            "begin" => blocks.push(Vec::new()),
            "end" => drop(blocks.pop()),
            "defparam" if blocks.last().is_some_and(|names| names.contains(&tokens.name(at + 1))) => {
                let last = tokens.after(";", at..tokens.len()) - 1;
                found.push(offset + tokens.span(at).start..offset + tokens.span(last).end);
            }
            // An instance that is a branch by itself says nothing of the block round it.
            _ if unused.contains(&(offset + tokens.span(at).end))
                && !matches!(tokens.get(at - 1), ")" | "else" | ":") =>
            {
                let name =
                    if tokens.get(at + 1) == "#" { tokens.after_group(at + 2, tokens.len()) } else { at + 1 };
                blocks.last_mut().into_iter().for_each(|names| names.push(tokens.name(name)));
            }
            _ => {}
        }
    }
    found
}
