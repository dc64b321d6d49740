//! Walks down from a module to those that it instantiates, and checks each.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Library, ModuleId};
use crate::error::{Error, Result, shown};
use crate::syntax::outline::{Part, Piece};
use crate::syntax::{Detail, suspect};

const MAX_HIERARCHY_DEPTH: usize = 64;

impl Library {
    /// The modules at and below `top`, each after those it contains, checked as far as is cheap.
    pub fn hierarchy(&self, top: ModuleId) -> Result<Vec<ModuleId>> {
        let mut order = Vec::new();
        self.descend(top, 0, &mut FxHashSet::default(), &mut order)?;
        let checks: Vec<_> = order.par_iter().map(|&module| self.check_text(module)).collect();
        checks.into_iter().collect::<Result<()>>()?;
        order.par_iter().for_each(|&module| _ = self.graph(module));
        order.iter().for_each(|&module| self.find_live_ports(module));
        Ok(order)
    }

    /// `modules` and all that they contain.
    pub fn below(&self, mut modules: Vec<ModuleId>) -> FxHashSet<ModuleId> {
        let mut seen = FxHashSet::default();
        while let Some(module) = modules.pop() {
            if seen.insert(module) {
                modules.extend(self.children(module));
            }
        }
        seen
    }

    /// `roots`, all that they contain, and the interfaces that their ports are of.
    pub fn needed(&self, mut roots: Vec<ModuleId>) -> BTreeSet<ModuleId> {
        let mut needed = BTreeSet::new();
        while let Some(module) = roots.pop() {
            if needed.insert(module) {
                roots.extend(self.written_children(module).chain(self.interfaces(module)));
            }
        }
        needed
    }

    /// Whether the text of `module` is the user's, and goes to the tools as Verilog.
    pub(crate) fn is_copied(&self, module: ModuleId) -> bool {
        self.outside(module).is_none_or(|outside| outside.keeps_stub)
    }

    /// Whether the source `index` has nothing that could be left out of a copy for `modules`.
    pub(crate) fn needs_all_of(&self, index: usize, modules: &BTreeSet<ModuleId>) -> bool {
        let mut own = self.definitions(|source| source == index);
        !self.sources[index].has_macros()
            && own.all(|module| modules.contains(&module) && self.is_copied(module))
    }

    /// The sources that `modules` need, in an order in which a tool can read them.
    pub(crate) fn sources_for(&self, modules: &BTreeSet<ModuleId>) -> IndexSet<usize> {
        let copied = modules.iter().copied().filter(|&module| self.is_copied(module));
        let own = BTreeSet::from_iter(copied.map(|module| self.source_of(module)));
        let mut order = IndexSet::new();
        for source in self.packages.needed_by(self, &own, modules).into_iter().chain(own) {
            order.extend(self.sources[source].prerequisites.iter().copied().chain([source]));
        }
        order
    }

    /// The interfaces that `module` has ports or variables of.
    fn interfaces(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        let (tokens, outline) = self.written(module);
        let is_logic = |piece: &&Piece| {
            matches!(piece.part, Part::Assign | Part::Instance | Part::Declaration | Part::Port)
        };
        let pieces = outline.pieces.iter().filter(move |piece| self.has_interfaces && !is_logic(piece));
        let named =
            pieces.flat_map(|piece| tokens.names(piece.tokens.clone())).filter_map(|name| self.find(name));
        named
            .filter(|&other| self.is_interface(other))
            .chain(self.bus_ports(module).iter().map(|port| port.interface))
    }

    /// The module that token `at` of `parent` names.
    pub fn instantiated(&self, parent: ModuleId, at: usize) -> Result<ModuleId> {
        let name = self.tokens(parent).name(at);
        if self.find(name).is_none() && self.packages.is_primitive(name) {
            return Err(Error::unsupported(&self.locate(parent, at), "a user-defined primitive"));
        }
        self.find(name).ok_or_else(|| {
            Error::at(&self.locate(parent, at), format!("module {name} is missing"))
                .coded("missing-module")
                .help(format!("put the .v or .sv file that defines it in {}", shown(&self.folder)))
        })
    }

    fn descend(
        &self,
        module: ModuleId,
        depth: usize,
        seen: &mut FxHashSet<ModuleId>,
        order: &mut Vec<ModuleId>,
    ) -> Result<()> {
        self.check_depth(module, depth)?;
        if seen.insert(module) {
            self.children(module).try_for_each(|child| self.descend(child, depth + 1, seen, order))?;
            order.push(module);
        }
        Ok(())
    }

    /// Refuses `module` as an instance `depth` levels below the top, if that is past the limit.
    pub fn check_depth(&self, module: ModuleId, depth: usize) -> Result<()> {
        if depth <= MAX_HIERARCHY_DEPTH {
            return Ok(());
        }
        let cause = format!("module {} lies over {MAX_HIERARCHY_DEPTH} levels deep", self.name(module));
        Err(Error::at(&self.location(module), cause)
            .help("look for a module that instantiates itself without end"))
    }

    /// Finds a syntax error in `module`, or a second definition that differs.
    pub fn check_text(&self, module: ModuleId) -> Result<()> {
        let source = &self.sources[self.source_of(module)];
        if let Some(fault) = &source.fault {
            return Err(fault.clone());
        }
        if self.is_part(module) {
            return Ok(());
        }
        let (tokens, outline) = self.source_text(module);
        if suspect::looks_broken(tokens, outline) {
            self.parse(module, Detail::Whole)?;
        }
        if let Some(at) = suspect::stray_neighbour(tokens, outline) {
            return Err(Error::at(
                &source.locate(at),
                format!("syntax error at `{}`", source.tokens.get(at)),
            )
            .help("this stands outside any module; remove it, or make it a comment"));
        }
        let name = self.name(module);
        match self.by_name[name].rival {
            Some(other) => Err(Error::at(
                &self.location(other),
                format!(
                    "module {name} is defined twice, and differs from the one at {}",
                    self.location(module)
                ),
            )
            .coded("module-defined-twice")
            .help("keep one of them, or name the right files in a .f list")),
            None => Ok(()),
        }
    }
}
