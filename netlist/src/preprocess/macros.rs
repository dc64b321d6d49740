//! What each file does with macros, and so which other files must be read before it.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::branches::{Branches, defined_name, expanded_names};
use super::defines::Given;
use super::expansion::{Dealings, Made};
use super::pragma;
use super::pragma::blank;
use crate::token::{Kind, lex};

/// What one file does with macros.
#[derive(Default)]
pub(crate) struct Macros {
    pub defined: FxHashSet<String>,
    undefined: FxHashSet<String>,
    pub used: BTreeSet<String>,
    pub tested: BTreeSet<String>,
    pub has_directives: bool,
    pub has_modules: bool,
    pub encrypted: Vec<Range<usize>>,
    /// The way through it when no other file comes first.
    pub branches: Branches,
    /// What its macros set, as far as their expansion has shown.
    pub made: Vec<Made>,
}

impl Macros {
    pub fn of(text: &str, given: &Given) -> Self {
        let mut macros = Self::default();
        // Most generated files have nothing to act on, and need not be lexed for it.
        if text.split('`').skip(1).all(|rest| rest.starts_with("timescale"))
            && !pragma::may_be_in(text)
            && !text.contains("begin_protected")
        {
            return macros;
        }
        macros.encrypted = encrypted(text);
        macros.branches = Branches::follow(&macros.readable(text), &|name| given.defines(name));
        let text = &macros.visible(text);
        let mut tokens = lex(text).filter(|token| token.kind != Kind::Comment);
        while let Some(token) = tokens.next() {
            let word = &text[token.span()];
            macros.has_modules |= word == "module";
            macros.has_directives |= token.kind == Kind::Attribute && word.contains('`');
            if !token.is_macro(text) {
                continue;
            }
            macros.has_directives = true;
            let mut next_name = || tokens.next().map(|name| text[name.span()].to_owned());
            match word {
                "`ifdef" | "`ifndef" | "`elsif" => macros.tested.extend(next_name()),
                "`undef" => macros.undefined.extend(next_name()),
                _ if let Some(name) = defined_name(word) => {
                    macros.defined.insert(name.to_owned());
                    macros.used.extend(expanded_names(word).map(String::from));
                }
                _ => _ = macros.used.insert(word[1..].to_owned()),
            }
        }
        macros
    }

    /// Takes in `dealings`, and returns whether they tell more than the file's text did.
    pub fn learn(&mut self, dealings: &Dealings) -> bool {
        let mut is_news = dealings.made != self.made;
        for (name, &at) in &dealings.inputs {
            let names = if dealings.expanded.contains(name) { &mut self.used } else { &mut self.tested };
            is_news |= names.insert(name.clone());
            if !self.branches.inputs.contains_key(name) {
                self.branches.inputs.insert(name.clone(), at);
                is_news = true;
            }
        }
        for (_, name, is_defined) in &dealings.made {
            (if *is_defined { &mut self.defined } else { &mut self.undefined }).insert(name.clone());
        }
        self.made.clone_from(&dealings.made);
        is_news
    }

    /// `text` with its encrypted parts blanked.
    pub fn readable(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for range in &self.encrypted {
            blank(&mut text, range.clone());
        }
        text
    }

    /// The same without what its pragmas hide.
    pub fn visible(&self, text: &str) -> String {
        let mut text = self.readable(text);
        self.branches.hide(&mut text);
        text
    }
}

/// The lines of `text` from the start of each protected envelope to its end.
fn encrypted(text: &str) -> Vec<Range<usize>> {
    let (mut ranges, mut start, mut offset) = (Vec::new(), None, 0);
    for line in (if text.contains("protected") { text } else { "" }).split_inclusive('\n') {
        let mut words = line.trim_start_matches(['/', ' ', '\t']).split_whitespace();
        match [words.next(), words.next(), words.next()].map(Option::unwrap_or_default) {
            ["`protected" | "`protected128", ..] | ["`pragma" | "pragma", "protect", "begin_protected"] => {
                start = start.or(Some(offset))
            }
            ["`endprotected" | "`endprotected128", ..]
            | ["`pragma" | "pragma", "protect", "end_protected"] => {
                ranges.extend(start.take().map(|start| start..offset + line.len()));
            }
            _ => {}
        }
        offset += line.len();
    }
    ranges
}

/// Which files each macro comes from.
pub(crate) struct Definers<'a> {
    files: &'a [Macros],
    /// The files that define or undefine each.
    by_name: FxHashMap<&'a str, Vec<usize>>,
    /// Whether each file is in a folder for simulation.
    for_simulation: &'a [bool],
    /// How many of the files are the design's own. The rest are spares.
    own: usize,
    is_ordered: bool,
    given: &'a Given,
}

impl<'a> Definers<'a> {
    pub fn new(
        files: &'a [Macros],
        for_simulation: &'a [bool],
        own: usize,
        is_ordered: bool,
        given: &'a Given,
    ) -> Self {
        let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (index, file) in files.iter().enumerate() {
            for name in file.defined.union(&file.undefined) {
                by_name.entry(name.as_str()).or_default().push(index);
            }
        }
        Self { files, by_name, for_simulation, own, is_ordered, given }
    }

    /// The files from which the file `index` gets the macros that `matter`, in the order in which a tool must read
    /// them.
    pub fn prerequisites(&self, index: usize, matter: &dyn Fn(&str) -> bool) -> Vec<usize> {
        let mut order = Vec::new();
        self.visit(index, matter, &mut FxHashSet::default(), &mut order);
        order.pop();
        if self.is_ordered && order.iter().all(|&other| other < index.min(self.own)) {
            order.sort_unstable();
        }
        order
    }

    fn visit(
        &self,
        index: usize,
        matter: &dyn Fn(&str) -> bool,
        seen: &mut FxHashSet<usize>,
        order: &mut Vec<usize>,
    ) {
        if seen.insert(index) {
            let names = self.files[index].used.union(&self.files[index].tested).filter(|name| matter(name));
            for other in BTreeSet::from_iter(names.flat_map(|name| self.definers(index, name))) {
                self.visit(other, &|_| true, seen, order);
            }
            order.push(index);
        }
    }

    /// In a file list, a macro comes from the files before. Elsewhere one that is used may come from any file, and
    /// one that is only tested from a file with no modules, so that a test bench cannot change the design.
    fn definers(&self, index: usize, name: &str) -> Vec<usize> {
        let (file, all) = (&self.files[index], self.by_name.get(name).map_or(&[][..], Vec::as_slice));
        let is_own = file.defined.contains(name);
        if is_own && !file.branches.inputs.contains_key(name) {
            return Vec::new();
        }
        let earlier = &all[..all.partition_point(|&other| self.is_ordered && other < index.min(self.own))];
        if !earlier.is_empty() {
            let last = earlier.iter().rposition(|&other| self.files[other].branches.settled.contains(name));
            // A file that has the same guarded text stands alone.
            let guard = |file: &Macros| file.branches.guards.get(name).copied();
            let adds = |other: &usize| guard(file).is_none() || guard(file) != guard(&self.files[*other]);
            return earlier[last.unwrap_or(0)..].iter().copied().filter(adds).collect();
        }
        if is_own || self.given.has(name) {
            return Vec::new();
        }
        let definers = all.iter().copied().filter(|&other| self.files[other].defined.contains(name));
        let best = definers.min_by_key(|&other| (self.for_simulation[other], self.files[other].has_modules));
        let is_header =
            |other: usize| other < self.own && !self.for_simulation[other] && !self.files[other].has_modules;
        Vec::from_iter(best.filter(|&best| file.used.contains(name) || !self.is_ordered && is_header(best)))
    }
}
