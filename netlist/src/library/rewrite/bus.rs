//! What an interface holds, and its text with every name given a prefix.

use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::items::{Item, Sort, items};
use super::writes::Writes;
use crate::library::{Library, ModuleId};
use crate::syntax::declarator::{Declarator, declarators, header_lists, inside};
use crate::syntax::outline::Part;
use crate::token::keyword::identifier;
use crate::token::{Kind, Tokens};

pub(super) struct Bus<'a> {
    pub module: ModuleId,
    pub tokens: &'a Tokens,
    /// Those that an instance can set.
    pub parameters: Vec<Declarator>,
    /// The other parameters, the types and the genvars, as statements without their semicolons.
    pub constants: Vec<Range<usize>>,
    /// Its nets and variables, its own ports first.
    pub members: IndexMap<&'a str, Declarator>,
    pub ports: Vec<&'a str>,
    pub routines: IndexMap<&'a str, Item<'a>>,
    pub logic: Vec<Item<'a>>,
    /// The members that its own logic drives.
    pub driven: FxHashSet<&'a str>,
    /// For each modport, the direction of each member in it.
    pub modports: FxHashMap<&'a str, IndexMap<&'a str, &'a str>>,
    /// All that it declares and that can be given a prefix.
    pub names: FxHashSet<&'a str>,
    /// The package of each name that it imports.
    imported: FxHashMap<&'a str, &'a str>,
}

impl<'a> Bus<'a> {
    /// It is `None` if the interface holds something that cannot be written out in a module.
    pub fn new(library: &'a Library, module: ModuleId, writes: &Writes) -> Option<Self> {
        let (tokens, outline) = library.written(module);
        let header = outline.pieces[0].tokens.clone();
        let [parameters, ports] = header_lists(tokens, header.clone());
        let ports = declarators(tokens, ports);
        let mut bus = Self {
            module,
            tokens,
            parameters: Vec::new(),
            constants: Vec::new(),
            ports: ports.iter().map(|port| tokens.name(port.name)).collect(),
            members: ports.into_iter().map(|port| (tokens.name(port.name), port)).collect(),
            routines: IndexMap::new(),
            logic: Vec::new(),
            driven: FxHashSet::default(),
            modports: FxHashMap::default(),
            names: FxHashSet::default(),
            imported: FxHashMap::default(),
        };
        bus.import(library, header.start..parameters.start);
        bus.parameters = declarators(tokens, parameters);
        for item in items(tokens, outline) {
            let declared = item.declared(tokens).into_iter().map(|at| tokens.name(at));
            bus.names.extend(declared.filter(|_| item.sort != Sort::Check && item.word(tokens) != "modport"));
            bus.add(library, item, writes)?;
        }
        bus.names
            .extend(bus.parameters.iter().map(|it| tokens.name(it.name)).chain(bus.ports.iter().copied()));
        let is_wired = |port: &&str| {
            bus.members[port].direction.is_some_and(|at| matches!(tokens.get(at), "input" | "output"))
        };
        let is_nested = library.written_children(module).any(|child| library.is_interface(child));
        (bus.ports.iter().all(is_wired) && !is_nested).then_some(bus)
    }

    fn add(&mut self, library: &'a Library, item: Item<'a>, writes: &Writes) -> Option<()> {
        let (tokens, all) = (self.tokens, item.tokens.clone());
        match (item.sort, item.word(tokens)) {
            (Sort::Check, _) | (_, "timeunit" | "timeprecision") => {}
            (Sort::Constant, "import") => self.import(library, all),
            (Sort::Constant, "parameter") => self.parameters.extend(item.declarators(tokens)),
            (Sort::Constant, _) => self.constants.push(all.start..all.end - 1),
            (Sort::Function | Sort::Task, _) => {
                _ = self.routines.insert(tokens.name(item.declared(tokens)[0]), item)
            }
            (Sort::Declaration, _) => {
                for mut member in item.declarators(tokens) {
                    let name = tokens.name(member.name);
                    member.direction =
                        member.direction.or(self.members.get(name).and_then(|known| known.direction));
                    self.driven
                        .extend(Some(name).filter(|_| member.value.is_some() && is_net(tokens, &member)));
                    self.members.insert(name, member);
                }
            }
            (_, "modport") => {
                for modport in tokens.split(all.start + 1..all.end - 1) {
                    let list = inside(tokens, modport.start + 1, modport.end);
                    (!list.clone().any(|at| tokens.get(at) == ".")).then_some(())?;
                    let members = declarators(tokens, list).into_iter();
                    let members =
                        members.filter_map(|it| Some((tokens.name(it.name), tokens.get(it.direction?))));
                    self.modports.insert(tokens.name(modport.start), members.collect());
                }
            }
            (Sort::Other, _) if item.pieces[0].part == Part::Other => return None,
            _ => {
                let written = item.pieces.iter().flat_map(|piece| writes.of(tokens, piece).0);
                self.driven.extend(written.map(|at| tokens.name(at)));
                self.logic.push(item);
            }
        }
        Some(())
    }

    fn import(&mut self, library: &'a Library, range: Range<usize>) {
        let tokens = self.tokens;
        for at in range.filter(|&at| tokens.get(at) == "::") {
            let names = library.packages.declared_in(&library.sources, tokens.name(at - 1));
            for name in names.filter(|name| tokens.get(at + 1) == "*" || tokens.name(at + 1) == *name) {
                self.imported.insert(name, tokens.name(at - 1));
            }
        }
    }

    /// `used` with all that those routines and constants name in turn, and with all that the logic names if `has_logic`.
    pub fn closure(&self, used: &IndexSet<&'a str>, has_logic: bool) -> IndexSet<&'a str> {
        let names = |range| self.tokens.names(range).filter(|name| self.names.contains(name));
        let mut all = used.clone();
        let constants = self.constants.iter().flat_map(|range| names(range.clone()));
        all.extend(constants.filter(|name| self.routines.contains_key(name)));
        if has_logic {
            let values = self.members.values().filter_map(|member| member.value.clone());
            all.extend(self.logic.iter().map(|item| item.tokens.clone()).chain(values).flat_map(names));
            all.extend(self.members.keys().filter(|name| self.driven.contains(*name)));
        }
        let mut done = 0;
        while let Some(name) = all.get_index(done) {
            let inner = self.routines.get(name).map(|routine| routine.tokens.clone());
            let kind = self.members.get(name).map(|member| member.kind.clone());
            all.extend(inner.into_iter().chain(kind).flat_map(names));
            done += 1;
        }
        all
    }

    /// The tokens `range` as text for a module. Each member gets `index` after it.
    pub fn spell(&self, range: Range<usize>, prefix: &str, index: &str) -> String {
        let (tokens, mut text, mut open) = (self.tokens, String::new(), Vec::new());
        for at in range.clone() {
            let (name, before) = (tokens.name(at), tokens.get(at.wrapping_sub(1)));
            let around = open.last().map(|&open: &usize| (tokens.get(open - 1), tokens.get(open)));
            let is_field = match around {
                Some(("'", "{")) => matches!(before, "{" | ",") && tokens.get(at + 1) == ":",
                Some(("struct" | "union" | "packed" | "signed" | "unsigned", "{")) => {
                    matches!(tokens.get(tokens.after_selections(at + 1, range.end)), ";" | ",")
                }
                _ => false,
            };
            let is_own =
                tokens.kind(at) == Kind::Name && !is_field && before != "::" && tokens.get(at + 1) != "::";
            let is_shorthand =
                before == "." && matches!(tokens.get(at - 2), "(" | ",") && tokens.get(at + 1) != "(";
            let flat = || {
                let index = if self.members.contains_key(name) { index } else { "" };
                identifier(&format!("{prefix}{name}")) + index
            };
            text += &match self.imported.get(name) {
                _ if is_own && is_shorthand && self.names.contains(name) => {
                    format!("{}({})", identifier(name), flat())
                }
                _ if !is_own || before == "." => tokens.get(at).to_owned(),
                _ if self.names.contains(name) => flat(),
                Some(package) => format!("{}::{}", identifier(package), identifier(name)),
                None => tokens.get(at).to_owned(),
            };
            text += if tokens.get(at) == "'" { "" } else { " " };
            match tokens.nesting(at) {
                1 => open.push(at),
                -1 => _ = open.pop(),
                _ => {}
            }
        }
        text
    }
}

/// Whether the value in the declaration of `net` drives it all the time.
pub(super) fn is_net(tokens: &Tokens, net: &Declarator) -> bool {
    !net.kind.is_empty() && matches!(tokens.get(net.kind.start), "wire" | "tri" | "uwire")
}
