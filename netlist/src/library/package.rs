//! What modules share: packages, user-defined primitives, and the declarations outside any module.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::OnceLock;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Library, ModuleId};
use crate::discover::namesakes::is_simulation_copy;
use crate::error::{Error, Result};
use crate::preprocess::Source;
use crate::syntax;
use crate::syntax::ast;
use crate::syntax::outline::closer;
use crate::token::Kind;

/// Stretches of one file that hold constants, types and imports.
struct Shared {
    source: usize,
    stretches: Vec<Range<usize>>,
    parsed: OnceLock<ast::Module>,
}

impl Shared {
    fn syntax(&self, sources: &[Source]) -> &ast::Module {
        self.parsed.get_or_init(|| syntax::parse_shared(&sources[self.source].tokens, &self.stretches))
    }

    fn words<'a>(&self, sources: &'a [Source]) -> impl Iterator<Item = &'a str> {
        let tokens = &sources[self.source].tokens;
        self.stretches.iter().flat_map(|stretch| stretch.clone().map(|at| tokens.get(at)))
    }
}

#[derive(Default)]
pub(crate) struct Packages {
    /// Every definition of each package, and of each user-defined primitive. The first counts.
    named: IndexMap<String, Vec<Shared>>,
    primitives: IndexMap<String, Vec<Shared>>,
    /// By source.
    loose: IndexMap<usize, Shared>,
    /// The sources that declare each name outside any module.
    declarers: OnceLock<FxHashMap<String, Vec<usize>>>,
}

impl Packages {
    pub fn find(sources: &[Source]) -> Self {
        let mut packages = Self::default();
        for (source, Source { tokens, .. }) in sources.iter().enumerate() {
            let shared = |stretches| Shared { source, stretches, parsed: OnceLock::new() };
            let (mut at, mut loose) = (0, Vec::new());
            while at < tokens.len() {
                let start =
                    (at..tokens.len()).find(|&at| closer(tokens, at).is_some()).unwrap_or(tokens.len());
                loose.extend((at < start).then_some(at..start));
                let close = closer(tokens, start);
                let is_end = |&at: &usize| tokens.kind(at) == Kind::Keyword && Some(tokens.get(at)) == close;
                let end = (start..tokens.len()).find(is_end).unwrap_or(tokens.len());
                if close == Some("endpackage") {
                    let body = tokens.after(";", start..end)..end;
                    let name = tokens.name(body.start.saturating_sub(2)).to_owned();
                    packages.named.entry(name).or_default().push(shared(Vec::from([body])));
                } else if close == Some("endprimitive") {
                    let (name, whole) = (tokens.name(start + 1).to_owned(), start..end);
                    packages.primitives.entry(name).or_default().push(shared(Vec::from([whole])));
                }
                at = end + 1;
            }
            packages.loose.extend((!loose.is_empty()).then(|| (source, shared(loose))));
        }
        for all in packages.named.values_mut().chain(packages.primitives.values_mut()) {
            let paths: Vec<_> = all.iter().map(|shared| &sources[shared.source].path).collect();
            let is_copy = |shared: &Shared| {
                let path = &sources[shared.source].path;
                paths.iter().any(|other| *other != path && is_simulation_copy(path, other))
            };
            let rank = |shared: &Shared| (sources[shared.source].is_spare, is_copy(shared));
            let best = all.iter().map(rank).min();
            all.retain(|shared| Some(rank(shared)) == best);
        }
        packages
    }

    pub fn named(&self, sources: &[Source], name: &str) -> Option<&ast::Module> {
        Some(self.named.get(name)?[0].syntax(sources))
    }

    /// The source of the package `name`, which must exist.
    pub fn source_of(&self, name: &str) -> usize {
        self.named[name][0].source
    }

    /// What every module in `source` can see.
    pub fn loose(&self, sources: &[Source], source: usize) -> Option<&ast::Module> {
        Some(self.loose.get(&source)?.syntax(sources))
    }

    /// The sources that hold a package, or anything outside their modules.
    pub fn sources(&self) -> impl Iterator<Item = usize> {
        self.named.values().map(|all| all[0].source).chain(self.loose.keys().copied())
    }

    /// The constants, types and functions of the package `name`.
    pub fn declared_in<'a>(
        &'a self,
        sources: &[Source],
        name: &str,
    ) -> impl Iterator<Item = &'a str> + use<'a> {
        self.named(sources, name).into_iter().flat_map(|package| &package.items).flat_map(declared_names)
    }

    pub fn is_primitive(&self, name: &str) -> bool {
        self.primitives.contains_key(name)
    }

    /// The sources that hold what `modules`, which are in `users`, share. Each comes after those that it needs.
    pub fn needed_by(
        &self,
        library: &Library,
        users: &BTreeSet<usize>,
        modules: &BTreeSet<ModuleId>,
    ) -> IndexSet<usize> {
        let (mut seen, mut order) = (FxHashSet::default(), IndexSet::new());
        for &user in users {
            self.visit(library, user, modules, &mut seen, &mut order);
        }
        order
    }

    fn visit(
        &self,
        library: &Library,
        user: usize,
        modules: &BTreeSet<ModuleId>,
        seen: &mut FxHashSet<usize>,
        order: &mut IndexSet<usize>,
    ) {
        for (_, all) in self.used_by(library, user, modules) {
            if seen.insert(all[0].source) {
                self.visit(library, all[0].source, modules, seen, order);
                order.insert(all[0].source);
            }
        }
    }

    /// The shared names in the copy of the source `user` that keeps `modules`, each with its definitions.
    fn used_by<'a>(
        &'a self,
        library: &'a Library,
        user: usize,
        modules: &BTreeSet<ModuleId>,
    ) -> IndexMap<&'a str, Vec<&'a Shared>> {
        let (source, declarers) = (&library.sources[user], self.declarers(&library.sources));
        let (tokens, mut used) = (&source.tokens, IndexMap::new());
        if self.named.is_empty() && self.primitives.is_empty() && declarers.is_empty() {
            return used;
        }
        // A module that defines macros stays in a copy, needed or not.
        let unneeded = library.definitions(|other| other == user && !source.has_macros());
        let unneeded = unneeded.filter(|module| !modules.contains(module));
        let dropped: Vec<_> = unneeded.map(|module| &library.source_text(module).1.tokens).collect();
        let mut assigned = FxHashSet::default();
        for at in (0..tokens.len()).filter(|&at| tokens.is_local_name(at)) {
            let name = tokens.name(at);
            let units = if tokens.get(at + 1) == "::" { &self.named } else { &self.primitives };
            let definitions = match (units.get(name), declarers.get(name)) {
                _ if used.contains_key(name) || dropped.iter().any(|range| range.contains(&at)) => continue,
                (Some(all), _) if library.find(name).is_none() || tokens.get(at + 1) == "::" => {
                    all.iter().collect()
                }
                // A name that the file gives a value is its own.
                (_, Some(_))
                    if tokens.get(at + 1) == "=" && assigned.insert(name) || assigned.contains(name) =>
                {
                    continue;
                }
                (_, Some(all)) if !all.contains(&user) => {
                    all.iter().map(|source| &self.loose[source]).collect()
                }
                _ => continue,
            };
            used.insert(name, definitions);
        }
        used
    }

    fn declarers(&self, sources: &[Source]) -> &FxHashMap<String, Vec<usize>> {
        self.declarers.get_or_init(|| {
            let mut declarers: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for (&source, shared) in &self.loose {
                for name in shared.syntax(sources).items.iter().flat_map(declared_names) {
                    declarers.entry(name.to_owned()).or_default().push(source);
                }
            }
            declarers
        })
    }

    /// Refuses a name that one of `users` needs, and that has definitions which differ.
    pub fn check(
        &self,
        library: &Library,
        users: &IndexSet<usize>,
        modules: &BTreeSet<ModuleId>,
    ) -> Result<()> {
        let sources = &library.sources;
        let place = |shared: &Shared| sources[shared.source].locate(shared.stretches[0].start);
        for (name, all) in users.iter().flat_map(|&user| self.used_by(library, user, modules)) {
            // Of the text outside modules, only the declaration that has the name counts.
            let is_unit = self.named.contains_key(name) || self.is_primitive(name);
            let words = |shared: &Shared| {
                let words: Vec<_> = shared.words(sources).collect();
                let declaration = words.split(|word| *word == ";").find(|part| part.contains(&name));
                declaration.filter(|_| !is_unit).unwrap_or(&words).to_vec()
            };
            if let Some(rival) = all[1..].iter().find(|other| words(other) != words(all[0])) {
                let cause = format!("{name} is defined twice, and differs from the one at {}", place(all[0]));
                return Err(Error::at(&place(rival), cause)
                    .coded("module-defined-twice")
                    .help("keep one of them, or name the right files in a .f list"));
            }
        }
        Ok(())
    }
}

fn declared_names(item: &ast::Item) -> Vec<&str> {
    match item {
        ast::Item::Function(function) => vec![&function.result.name],
        ast::Item::Parameter { declaration, .. } | ast::Item::Typedef(declaration) => {
            let members = match declaration.kind.user.as_deref() {
                Some(ast::UserType::Enum(members)) => &members[..],
                _ => &[],
            };
            members.iter().chain([declaration]).map(|declaration| declaration.name.as_str()).collect()
        }
        _ => Vec::new(),
    }
}
