//! One Verilog file of an FPGA's folder, taken apart so that it can be compared with another FPGA's copy.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Assembly;
use crate::error::File;
use crate::export::pruning::Pruning;
use crate::preprocess::branches::{Branches, defined_name, expanded_names};
use crate::preprocess::defines::{Given, as_for_synthesis, is_put_back};
use crate::preprocess::pragma;
use crate::preprocess::pragma::uncomment;
use crate::preprocess::written::{with_additions, written_units};
use crate::token::{Kind, lex};

pub(super) struct Part {
    /// Its path in the folder.
    pub name: String,
    /// As a simulator is to read it.
    text: String,
    /// Whether that is the file as it is.
    is_as_written: bool,
    pub units: Vec<Unit>,
    /// A hash of the text outside the units.
    pub frame: u64,
    /// Where each token of that text starts.
    slots: Vec<usize>,
    /// The names that may be those of modules in instances.
    pub instantiated: FxHashSet<String>,
    /// Each macro that it defines, and a hash of that definition.
    pub definitions: Vec<(String, u64)>,
    /// The macros that it may take from another file.
    pub borrowed: FxHashSet<String>,
}

/// A module, a package or the like.
pub(super) struct Unit {
    pub name: String,
    /// How many tokens outside units come before it.
    slot: usize,
    bytes: Range<usize>,
    hash: u64,
}

/// Hashes a token, whatever the spacing in a directive.
fn feed(hasher: &mut DefaultHasher, kind: Kind, word: &str) {
    if kind == Kind::Directive && !word.contains('"') {
        word.split_whitespace().for_each(|part| part.hash(hasher));
    } else {
        word.hash(hasher);
    }
}

impl Part {
    pub fn new(name: &str, file: &File, pruning: &Pruning) -> Self {
        let (mut text, given) = (uncomment(&file.text).into_owned(), Given::default());
        // Kerf's copies need neither of these two, but an edit may.
        if pragma::may_be_in(&text) {
            Branches::follow(&text, &|name| given.defines(name)).hide(&mut text);
        }
        // Kerf's cells check in a simulator what they rely on.
        if !name.starts_with("kerf/") {
            text = as_for_synthesis(&text, &file.text, &given, &Branches::default());
            text = pruning.apply(&text).unwrap_or(text);
        }
        let mut part = Self {
            name: name.to_owned(),
            is_as_written: text == file.text && file.is_plain,
            text: String::new(),
            units: Vec::new(),
            frame: 0,
            slots: Vec::new(),
            instantiated: FxHashSet::default(),
            definitions: Vec::new(),
            borrowed: FxHashSet::default(),
        };
        part.find_units(&text);
        if text.split('`').skip(1).any(|rest| !rest.starts_with("timescale")) {
            part.find_macros(&text);
        }
        Self { text, ..part }
    }

    /// The same, when its text is not that of the file in the folder.
    pub fn apart_from_its_file(self) -> Self {
        Self { is_as_written: false, ..self }
    }

    fn find_units(&mut self, text: &str) {
        let (mut frame, mut start) = (DefaultHasher::new(), 0);
        for unit in written_units(text) {
            self.add_frame(text, start..unit.bytes.start, &mut frame);
            let (body, mut hasher) = (&text[unit.bytes.clone()], DefaultHasher::new());
            for token in lex(body).filter(|token| token.kind != Kind::Comment) {
                feed(&mut hasher, token.kind, &body[token.span()]);
            }
            let instances = unit.instances.iter().map(|name| text[name.clone()].trim_start_matches('\\'));
            self.instantiated.extend(instances.map(str::to_owned));
            start = unit.bytes.end;
            let (name, slot) = (unit.name.to_owned(), self.slots.len());
            self.units.push(Unit { name, slot, bytes: unit.bytes, hash: hasher.finish() });
        }
        self.add_frame(text, start..text.len(), &mut frame);
        self.frame = frame.finish();
    }

    fn add_frame(&mut self, text: &str, bytes: Range<usize>, frame: &mut DefaultHasher) {
        let outside = &text[bytes.clone()];
        for token in lex(outside).filter(|token| token.kind != Kind::Comment) {
            feed(frame, token.kind, &outside[token.span()]);
            self.slots.push(bytes.start + token.span().start);
        }
    }

    fn find_macros(&mut self, text: &str) {
        let (mut own, mut tokens) = (FxHashSet::default(), lex(text));
        while let Some(token) = tokens.find(|token| token.is_macro(text)) {
            let word = &text[token.span()];
            let mut read = Vec::new();
            if let Some(name) = defined_name(word) {
                let mut hasher = DefaultHasher::new();
                feed(&mut hasher, token.kind, word);
                self.definitions
                    .extend((!is_put_back(text, name)).then(|| (name.to_owned(), hasher.finish())));
                own.insert(name);
                read.extend(expanded_names(word));
            } else if matches!(word, "`ifdef" | "`ifndef" | "`elsif" | "`undef") {
                let name = tokens.next().map_or("", |name| &text[name.span()]);
                // What a file undefines, it has its own way with.
                if word == "`undef" {
                    self.borrowed.remove(name);
                    own.insert(name);
                }
                read.push(name);
            } else {
                read.push(&word[1..]);
            }
            self.borrowed.extend(read.into_iter().filter(|name| !own.contains(name)).map(str::to_owned));
        }
    }

    /// Whether it has `unit` of another copy, in the same words.
    pub fn has(&self, unit: &Unit) -> bool {
        self.units.iter().any(|own| (&own.name, own.slot, own.hash) == (&unit.name, unit.slot, unit.hash))
    }

    /// Its text with the units that only other `copies` have, if there are any.
    pub fn with_units_of<'a>(&self, copies: impl Iterator<Item = &'a Self>) -> Option<String> {
        let mut known: FxHashSet<_> = self.units.iter().map(|unit| (&unit.name, unit.slot)).collect();
        let mut additions = Vec::new();
        for copy in copies {
            for unit in copy.units.iter().filter(|unit| known.insert((&unit.name, unit.slot))) {
                let at = self.slots.get(unit.slot).copied().unwrap_or(self.text.len());
                additions.extend([(at, "\n"), (at, &copy.text[unit.bytes.clone()]), (at, "\n")]);
            }
        }
        (!additions.is_empty()).then(|| with_additions(&self.text, 0..self.text.len(), additions))
    }

    /// Its text with `ending` added wherever one of `names` stands for a unit, if it does anywhere.
    pub fn renamed(&self, names: &FxHashSet<&str>, ending: &str) -> Option<String> {
        let mut ends = Vec::new();
        unit_names(&self.text, 0, names, &mut ends);
        let additions: Vec<_> = ends.into_iter().map(|end| (end, ending)).collect();
        (!additions.is_empty()).then(|| with_additions(&self.text, 0..self.text.len(), additions))
    }

    /// Its entry in the simulator's list: the file in `folder`, or one called `name` if its text is to be `changed`.
    pub fn listed(&self, folder: &str, name: &str, changed: Option<String>) -> (String, Option<String>) {
        let own = format!("{folder}/{}", self.name);
        match changed.or_else(|| (!self.is_as_written).then(|| self.text.clone())) {
            None => (own, None),
            Some(text) => {
                let note = format!("// Made from {own}. Kerf's own runs make it anew, so edit that file.");
                (format!("{}/{name}", Assembly::DERIVED), Some(format!("{text}\n{note}\n")))
            }
        }
    }
}

/// Adds to `ends` where each of `names` ends that stands for a unit in `text`, which starts at `offset`. Instances
/// and ports keep their names, by which a test bench reaches them.
fn unit_names(text: &str, offset: usize, names: &FxHashSet<&str>, ends: &mut Vec<usize>) {
    let tokens: Vec<_> =
        lex(text).filter(|token| !matches!(token.kind, Kind::Comment | Kind::Attribute)).collect();
    let word = |at: usize| tokens.get(at).map_or("", |token| &text[token.span()]);
    for (at, token) in tokens.iter().enumerate() {
        if defined_name(word(at)).is_some() {
            let start = token.span().start + "`define".len();
            let name = start + lex(&text[start..]).next().map_or(0, |name| name.span().end);
            unit_names(&text[name..token.span().end], offset + name, names, ends);
        } else if token.kind == Kind::Name && names.contains(word(at).trim_start_matches('\\')) {
            let is_name = |at: usize| {
                tokens.get(at).is_some_and(|token| token.kind == Kind::Name) || word(at).starts_with('`')
            };
            let (before, earlier) = (word(at.wrapping_sub(1)), word(at.wrapping_sub(2)));
            let is_declared = matches!(
                before,
                "module" | "macromodule" | "interface" | "package" | "primitive" | "automatic"
            ) || before == ":"
                && matches!(earlier, "endmodule" | "endinterface" | "endpackage" | "endprimitive");
            let starts_item = matches!(before, ";" | "begin" | "end" | "generate" | "endgenerate");
            let is_used = matches!(word(at + 1), "#" | "::")
                || is_name(at + 1)
                || word(at + 1) == "." && is_name(at + 3)
                || word(at + 1) == "(" && starts_item;
            ends.extend((is_declared || is_used && before != ".").then(|| offset + token.span().end));
        }
    }
}
