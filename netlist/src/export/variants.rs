//! A simulator's copies of modules, each with only the instances that its `generate`s choose.
//!
//! Vendors' libraries keep much under conditions. Verilator reads all of it, walks every way through it before it
//! looks at a parameter, and refuses modules that instantiate each other. So an instance that is never chosen gets the
//! name of a module that does not exist, and a module that chooses in several ways is written once for each.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::pruning::{Copy, Pruning, UNUSED};
use crate::elaborate::reach::{Reach, Reached};
use crate::library::{Library, ModuleId};
use crate::preprocess::written::{Written, written_units};
use crate::syntax::outline::{Part, Piece};
use crate::token::Kind;

/// One copy of a module. Without a number it has the module's own name, and serves all its instances.
type Variant = (ModuleId, Option<usize>);

/// What an instance is of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Choice {
    Nothing,
    /// The copy that it stands in.
    Itself,
    Copy(Variant),
}

/// By the first token of each instance. Those that are left out stay as they are.
type Choices = BTreeMap<usize, Choice>;

#[derive(Default)]
struct Variants {
    all: IndexSet<(ModuleId, Choices)>,
    /// The index of the copy that keeps each module's name.
    named: FxHashMap<ModuleId, usize>,
}

struct Finder<'a> {
    library: &'a Library,
    /// For each kind of instance, the first token and the kind of each instance in it.
    inside: Vec<Vec<(usize, usize)>>,
    /// The modules that have only the copy with their name.
    single: FxHashSet<ModuleId>,
    /// A simulator looks into instances with these names before it chooses.
    dotted: FxHashSet<&'a str>,
    /// By a module and some kinds of its instances. It is `None` while it is being worked out.
    known: FxHashMap<(ModuleId, BTreeSet<usize>), Option<usize>>,
    all: IndexSet<(ModuleId, Choices)>,
}

/// Where the token `at` of `module` is in its file's text, unless a macro wrote it. A module that Kerf has rewritten has
/// other instances than that text, so it is never changed.
fn written_at(library: &Library, module: ModuleId, at: usize) -> Option<Range<usize>> {
    (!library.is_rewritten(module)).then_some(())?;
    let (source, word) = (&library.sources[library.source_of(module)], library.tokens(module).get(at));
    let bytes = source.offset(at)..source.offset(at) + word.len();
    (source.expanded.text.get(bytes.clone())? == word && !word.starts_with('\\')).then_some(bytes)
}

/// What spares a simulator all that `hierarchy` never chooses. That lists children first, and the top last.
pub(crate) fn pruning(library: &Library, hierarchy: &[ModuleId]) -> Pruning {
    let is_conditional =
        |piece: &Piece| piece.depth > 0 && matches!(piece.part, Part::Instance | Part::Other);
    if !hierarchy.iter().any(|&module| library.outline(module).pieces.iter().any(is_conditional)) {
        return Pruning::default();
    }
    let sources = BTreeSet::from_iter(hierarchy.iter().map(|&module| library.source_of(module)));
    let written: Units = sources
        .into_par_iter()
        .map(|source| (source, written_units(&library.sources[source].expanded.text)))
        .collect();
    let variants = Variants::find(library, hierarchy, &written);

    let (mut kept, mut pending) = (BTreeSet::new(), vec![(hierarchy[hierarchy.len() - 1], None)]);
    while let Some(variant @ (module, _)) = pending.pop() {
        if kept.insert(variant) {
            let instances = library.outline(module).instances();
            pending
                .extend(instances.filter_map(|piece| variants.child(library, variant, piece.tokens.start)));
            pending.push((module, None));
        }
    }
    let mut pruning = Pruning::default();
    for &module in hierarchy {
        let own = kept.range((module, None)..(module + 1, None));
        let copies: Vec<_> = own.map(|&variant| variants.copy(library, variant, &written)).collect();
        if copies.is_empty() && !library.is_interface(module) {
            pruning.unused.insert(library.name(module).to_owned());
        } else if !copies.iter().all(Copy::changes_nothing) {
            pruning.copies.insert(library.name(module).to_owned(), copies);
        }
    }
    pruning
}

/// By source.
type Units<'a> = FxHashMap<usize, Vec<Written<'a>>>;

impl Variants {
    fn find(library: &Library, hierarchy: &[ModuleId], written: &Units) -> Self {
        let conditional = hierarchy.iter().flat_map(|&module| {
            let pieces = library.outline(module).instances().filter(|piece| piece.depth > 0);
            pieces.filter_map(move |piece| library.find(library.tokens(module).name(piece.tokens.start)))
        });
        let mut reach = Reach::new(library, hierarchy, conditional.collect());
        let top = Reached::top(library, hierarchy);
        if !reach.leads_on(top.module) || reach.below(top.clone(), 0).is_err() {
            return Self::default();
        }
        let (mut kinds, mut inside) = (IndexSet::from([top]), Vec::new());
        while let Some(parent) = kinds.get_index(inside.len()) {
            let children = reach.children(parent).into_iter();
            inside.push(children.map(|(at, child)| (at, kinds.insert_full(child).0)).collect());
        }

        let mut single = FxHashSet::default();
        for &module in hierarchy {
            let all = &written[&library.source_of(module)];
            let own: Vec<_> = all.iter().filter(|written| written.name == library.name(module)).collect();
            let can_copy = matches!(own[..], [Written { removable: true, .. }])
                && written_at(library, module, library.outline(module).name).is_some();
            single.extend(
                (!can_copy || !reach.leads_on(module) || library.outside(module).is_some()).then_some(module),
            );
        }
        let dotted = written.values().flatten().flat_map(|module| &module.dotted).copied().collect();
        let mut finder =
            Finder { library, inside, single, dotted, known: FxHashMap::default(), all: IndexSet::new() };
        let mut by_module: FxHashMap<_, BTreeSet<_>> = FxHashMap::default();
        kinds
            .iter()
            .enumerate()
            .for_each(|(index, kind)| by_module.entry(kind.module).or_default().extend([index]));
        let modules = hierarchy.iter().copied().filter(|&module| reach.leads_on(module));
        let named = modules.filter_map(|module| {
            Some((module, finder.copy(module, by_module.remove(&module).unwrap_or_default())?))
        });
        Self { named: named.collect(), all: finder.all }
    }

    /// What `variant` has made of its instance at `at`, unless that is never chosen.
    fn child(&self, library: &Library, variant: Variant, at: usize) -> Option<Variant> {
        let index = variant.1.or(self.named.get(&variant.0).copied());
        match index.and_then(|index| self.all[index].1.get(&at)) {
            Some(Choice::Nothing) => None,
            Some(Choice::Itself) => Some(variant),
            Some(&Choice::Copy((module, index))) => {
                Some((module, index.filter(|index| self.named.get(&module) != Some(index))))
            }
            None => Some((library.find(library.tokens(variant.0).name(at))?, None)),
        }
    }

    /// How `variant` is made from its module's text.
    fn copy(&self, library: &Library, variant: Variant, written: &Units) -> Copy {
        let (module, tokens, source) = (variant.0, library.tokens(variant.0), library.source_of(variant.0));
        let ending = |(_, index): Variant| index.map(|index| format!("_kerf_{index}")).unwrap_or_default();
        let mut copy = Copy { ending: ending(variant), ..Copy::default() };
        let mut endings = FxHashMap::default();
        for piece in &library.outline(module).pieces {
            let at = piece.tokens.start;
            if piece.part == Part::Instance && library.find(tokens.name(at)).is_some() {
                let ending = self.child(library, variant, at).map_or(UNUSED.to_owned(), ending);
                endings.extend(
                    Some(ending)
                        .filter(|ending| !ending.is_empty())
                        .and_then(|ending| Some((written_at(library, module, at)?, ending))),
                );
            } else if piece.depth > 0
                && piece.tokens.len() == 4
                && tokens.kind(at) == Kind::Name
                && tokens.get(at + 1) == "("
            {
                copy.refusals.insert(tokens.get(at).to_owned());
            }
        }
        let text = &library.sources[source].expanded.text;
        let is_own = |unit: &&Written| endings.keys().any(|name| unit.bytes.contains(&name.start));
        for name in written[&source].iter().filter(is_own).flat_map(|unit| &unit.instances) {
            let ending = endings.get(name).cloned().unwrap_or_default();
            copy.instances.entry(text[name.clone()].to_owned()).or_default().push(ending);
        }
        copy.instances.retain(|_, endings| endings.iter().any(|ending| !ending.is_empty()));
        copy
    }
}

impl Finder<'_> {
    /// The index of the copy of `module` that serves `kinds`, unless that is what is being worked out.
    fn copy(&mut self, module: ModuleId, kinds: BTreeSet<usize>) -> Option<usize> {
        let key = (module, kinds);
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        self.known.insert(key.clone(), None);
        let instances = self.library.outline(module).instances();
        let choices = instances
            .filter_map(|piece| Some((piece.tokens.start, self.choose(module, &key.1, piece)?)))
            .collect();
        let index = self.all.insert_full((module, choices)).0;
        self.known.insert(key, Some(index));
        Some(index)
    }

    fn choose(&mut self, parent: ModuleId, kinds: &BTreeSet<usize>, piece: &Piece) -> Option<Choice> {
        let (library, tokens, Range { start, end }) =
            (self.library, self.library.tokens(parent), piece.tokens.clone());
        let child = library.find(tokens.name(start))?;
        written_at(library, parent, start)?;
        let inside = kinds.iter().flat_map(|&kind| &self.inside[kind]).filter(|(at, _)| *at == start);
        let inside: BTreeSet<_> = inside.map(|&(_, kind)| kind).collect();
        let name = if tokens.get(start + 1) == "#" { tokens.after_group(start + 2, end) } else { start + 1 };
        let is_interface = library.tokens(child).get(library.outline(child).tokens.start) == "interface";
        let is_unused = kinds.is_empty() || inside.is_empty() && piece.depth > 0;
        if is_unused && !is_interface && !self.dotted.contains(tokens.name(name)) {
            return Some(Choice::Nothing);
        } else if self.single.contains(&child) {
            return None;
        }
        match self.copy(child, inside.clone()) {
            Some(index) => Some(Choice::Copy((child, Some(index)))),
            None if child == parent && inside == *kinds => Some(Choice::Itself),
            None => inside.is_empty().then_some(Choice::Nothing),
        }
    }
}
