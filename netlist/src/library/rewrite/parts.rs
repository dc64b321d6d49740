//! Which items of a module must be set aside with those that Kerf cannot follow, and in which parts.

use std::collections::BTreeSet;
use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::items::{Item, Sort, items};
use super::writes::Writes;
use crate::library::{Library, ModuleId};
use crate::syntax::declarator::{Declarator, declarators, header_lists, is_resolved};
use crate::syntax::outline::{Outline, Part};
use crate::token::{Kind, Tokens};

/// A net or variable of the module that a port could carry.
#[derive(Default)]
pub(super) struct Net {
    /// A port can have two, and an implicit net has none.
    pub declarations: Vec<Declarator>,
    pub direction: Option<usize>,
}

/// What can stay or go: an item, or what the declaration of a net does to it.
pub(super) struct Unit<'a> {
    /// The index of its item. A unit without one is a net's first value, or the way in which its drivers combine.
    pub item: Option<usize>,
    pub tokens: Range<usize>,
    /// With those of the constants and functions that it uses.
    pub mentions: IndexSet<&'a str>,
    pub writes: FxHashSet<&'a str>,
}

pub(super) struct Survey<'a> {
    pub tokens: &'a Tokens,
    pub outline: &'a Outline,
    pub items: Vec<Item<'a>>,
    pub nets: IndexMap<&'a str, Net>,
    pub units: Vec<Unit<'a>>,
    /// The units that declare each name that is no net.
    owners: FxHashMap<&'a str, Vec<usize>>,
}

impl<'a> Survey<'a> {
    /// `faults` are tokens at which Kerf gave up. It is `None` if one of them is in a port.
    pub fn new(library: &'a Library, module: ModuleId, faults: &BTreeSet<usize>) -> Option<Self> {
        let (tokens, outline) = library.source_text(module);
        let (items, nets, units, owners) =
            (items(tokens, outline), IndexMap::new(), Vec::new(), FxHashMap::default());
        let mut survey = Self { tokens, outline, items, nets, units, owners };
        let [_, ports] = header_lists(tokens, outline.pieces[0].tokens.clone());
        for port in declarators(tokens, ports)
            .into_iter()
            .filter(|port| port.direction.is_some() || !port.kind.is_empty())
        {
            let is_interface =
                port.kind.clone().next().is_some_and(|at| {
                    library.find(tokens.name(at)).is_some() || tokens.get(at) == "interface"
                });
            if is_interface {
                survey.owners.insert(tokens.name(port.name), Vec::new());
            } else {
                survey.add_net(port);
            }
        }
        let writes = Writes::new(library, [library.source_of(module)]);
        for index in 0..survey.items.len() {
            survey.add_item(library, index, faults, &writes)?;
        }
        survey.add_implicit_nets();
        survey.follow_constants();
        Some(survey)
    }

    fn add_net(&mut self, declared: Declarator) {
        let (tokens, name) = (self.tokens, self.tokens.name(declared.name));
        let kind = declared.kind.clone().next().filter(|&at| is_resolved(tokens.get(at)));
        for range in declared.value.clone().into_iter().chain(kind.map(|_| declared.name..declared.name + 1))
        {
            let mentions = self.names(range.clone()).chain([name]).collect();
            self.units.push(Unit {
                item: None,
                tokens: range,
                mentions,
                writes: FxHashSet::from_iter([name]),
            });
        }
        let net = self.nets.entry(name).or_default();
        net.direction = net.direction.or(declared.direction);
        net.declarations.push(declared);
    }

    fn add_item(
        &mut self,
        library: &'a Library,
        index: usize,
        faults: &BTreeSet<usize>,
        writes: &Writes<'a>,
    ) -> Option<()> {
        let (tokens, item) = (self.tokens, &self.items[index]);
        if item.sort == Sort::Declaration {
            let declared = item.declarators(tokens);
            let is_faulty = |net: &Declarator| {
                let is_named = faults.contains(&net.name) && !is_resolved(tokens.get(net.kind.start));
                is_named
                    || faults.contains(&item.tokens.start)
                    || net.kind.clone().any(|at| tokens.get(at) == "{")
            };
            if !declared.iter().any(is_faulty) {
                declared.into_iter().for_each(|net| self.add_net(net));
                return Some(());
            }
            let ports = self.outline.ports(tokens);
            (!declared.iter().any(|net| ports.contains(&tokens.name(net.name)))).then_some(())?;
        }
        let mut mentions = IndexSet::from_iter(self.names(item.tokens.clone()));
        let mut written = FxHashSet::default();
        for piece in item.pieces {
            let (targets, namesakes) = writes.of(tokens, piece);
            let own = |at: usize| if self.is_own_name(at) { at + 2 } else { at };
            written.extend(targets.into_iter().map(|at| tokens.name(own(at))).chain(namesakes));
            let is_wild = piece.tokens.clone().any(|at| tokens.get(at) == "." && tokens.get(at + 1) == "*");
            let child = library
                .find(tokens.name(piece.tokens.start))
                .filter(|_| is_wild && piece.part == Part::Instance);
            mentions.extend(
                child
                    .map(|child| library.written(child))
                    .into_iter()
                    .flat_map(|(inner, outline)| outline.ports(inner)),
            );
        }
        for at in item.declared(tokens) {
            self.owners.entry(tokens.name(at)).or_default().push(self.units.len());
        }
        self.units.push(Unit { item: Some(index), tokens: item.tokens.clone(), mentions, writes: written });
        Some(())
    }

    /// Whether `at` is the module's own name at the start of a hierarchical one.
    pub fn is_own_name(&self, at: usize) -> bool {
        let tokens = self.tokens;
        let is_first = tokens.is_local_name(at) || tokens.get(at.wrapping_sub(2)) == "$root";
        is_first && tokens.get(at + 1) == "." && tokens.name(at) == tokens.name(self.outline.name)
    }

    /// The names in `range` that the module itself may declare.
    fn names(&self, range: Range<usize>) -> impl Iterator<Item = &'a str> + use<'a, '_> {
        let tokens = self.tokens;
        let is_shorthand =
            move |at: usize| matches!(tokens.get(at - 2), "(" | ",") && tokens.get(at + 1) != "(";
        let is_own = move |&at: &usize| {
            tokens.kind(at) == Kind::Name
                && (tokens.is_local_name(at) || is_shorthand(at) || self.is_own_name(at - 2))
        };
        range.filter(is_own).map(move |at| tokens.name(at))
    }

    /// Adds each name that is declared nowhere, and that an outermost instance, gate or `assign` drives.
    fn add_implicit_nets(&mut self) {
        for unit in &self.units {
            let Some(item) = unit.item.map(|item| &self.items[item]).filter(|item| item.sort == Sort::Other)
            else {
                continue;
            };
            let word = item.word(self.tokens);
            if word == "assign"
                || crate::syntax::outline::is_gate(word)
                || self.tokens.kind(item.tokens.start) == Kind::Name
            {
                let is_scope = |name: &str| {
                    unit.tokens.clone().any(|at| {
                        self.tokens.name(at) == name && matches!(self.tokens.get(at + 1), "." | "::")
                    })
                };
                let is_new = |name: &&&str| {
                    !self.owners.contains_key(**name) && !self.nets.contains_key(**name) && !is_scope(name)
                };
                let new = Vec::from_iter(
                    unit.mentions.iter().filter(|name| unit.writes.contains(*name)).filter(is_new),
                );
                self.nets.extend(new.into_iter().map(|&name| (name, Net::default())));
            }
        }
    }

    /// Whether each part that uses `unit` can have a copy of it.
    pub fn is_copied(&self, unit: usize) -> bool {
        self.units[unit]
            .item
            .is_some_and(|item| matches!(self.items[item].sort, Sort::Constant | Sort::Function))
    }

    pub fn owners(&self, name: &str) -> &[usize] {
        self.owners.get(name).filter(|_| !self.nets.contains_key(name)).map_or(&[], Vec::as_slice)
    }

    fn follow_constants(&mut self) {
        for index in 0..self.units.len() {
            let (mut mentions, mut writes, mut done) =
                (self.units[index].mentions.clone(), FxHashSet::<&str>::default(), 0);
            while let Some(&name) = mentions.get_index(done) {
                for owner in self
                    .owners(name)
                    .iter()
                    .filter(|&&owner| self.is_copied(owner))
                    .map(|&owner| &self.units[owner])
                {
                    mentions.extend(&owner.mentions);
                    writes.extend(&owner.writes);
                }
                let declared = self.nets.get(name).into_iter().flat_map(|net| &net.declarations);
                mentions
                    .extend(declared.flat_map(|net| {
                        self.names(net.kind.clone()).chain(self.names(net.unpacked.clone()))
                    }));
                done += 1;
            }
            self.units[index].mentions = mentions;
            self.units[index].writes.extend(writes);
        }
    }

    /// The units of each part. It is `None` if one needs a port that is an interface.
    pub fn parts(&self, faults: &BTreeSet<usize>) -> Option<Vec<Vec<usize>>> {
        let (mut users, mut writers) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
        for (index, unit) in self.units.iter().enumerate() {
            unit.mentions.iter().for_each(|&name| users.entry(name).or_default().push(index));
            let is_driven = |name: &&&str| {
                self.nets
                    .get(**name)
                    .is_some_and(|net| net.direction.is_none_or(|at| self.tokens.get(at) != "input"))
            };
            for &name in unit.writes.iter().filter(is_driven).filter(|_| !self.is_copied(index)) {
                writers.entry(name).or_default().push(index);
            }
        }
        let is_faulty = |&unit: &usize| faults.range(self.units[unit].tokens.clone()).next().is_some();
        let mut pending = Vec::from_iter((0..self.units.len()).filter(is_faulty));
        let (mut aside, mut joined) =
            (BTreeSet::from_iter(pending.iter().copied()), UnionFind::new(self.units.len()));
        while let Some(index) = pending.pop() {
            let unit = &self.units[index];
            if unit.mentions.iter().any(|name| self.owners.get(name).is_some_and(Vec::is_empty)) {
                return None;
            }
            let needed = unit
                .mentions
                .iter()
                .flat_map(|name| self.owners(name))
                .filter(|&&owner| !self.is_copied(owner));
            let declared = unit
                .item
                .into_iter()
                .flat_map(|item| self.items[item].declared(self.tokens))
                .map(|at| self.tokens.name(at));
            let using = declared
                .filter(|name| !self.nets.contains_key(name))
                .flat_map(|name| users.get(name).into_iter().flatten());
            let rivals = unit.writes.iter().flat_map(|name| writers.get(name).into_iter().flatten());
            for &other in needed.chain(using).chain(rivals) {
                joined.union(index, other);
                pending.extend(aside.insert(other).then_some(other));
            }
        }
        let mut parts: IndexMap<usize, Vec<usize>> = IndexMap::new();
        aside.into_iter().for_each(|unit| parts.entry(joined.find(unit)).or_default().push(unit));
        Some(parts.into_values().collect())
    }
}
