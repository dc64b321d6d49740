//! Which instances of some modules really exist, with which parameters, inside modules that are kept whole.
//!
//! Only the way down to those modules is elaborated, so a design without any pays nothing.

use std::collections::BTreeSet;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::expand::Expansion;
use crate::error::Result;
use crate::library::{Library, ModuleId};
use crate::syntax::Detail;
use crate::syntax::ast::Item;
use crate::syntax::outline::Piece;
use crate::syntax::value::Overrides;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Reached {
    pub module: ModuleId,
    /// Unless they could not be worked out.
    pub overrides: Option<Overrides>,
    /// False below a generate construct that could not be worked out.
    pub is_certain: bool,
}

impl Reached {
    pub fn new(module: ModuleId, overrides: Overrides) -> Self {
        Self { module, overrides: Some(overrides), is_certain: true }
    }

    /// The last of `hierarchy`, with the user's parameters.
    pub fn top(library: &Library, hierarchy: &[ModuleId]) -> Self {
        Self::new(hierarchy[hierarchy.len() - 1], library.parameters.clone())
    }
}

pub(crate) struct Reach<'a> {
    library: &'a Library,
    wanted: FxHashSet<ModuleId>,
    /// The wanted modules and all that contain one.
    on_the_way: FxHashSet<ModuleId>,
    known: FxHashMap<Reached, Rc<BTreeSet<usize>>>,
    /// The instances of wanted modules so far.
    pub found: IndexSet<Reached>,
}

impl<'a> Reach<'a> {
    /// `hierarchy` lists children first.
    pub fn new(library: &'a Library, hierarchy: &[ModuleId], wanted: FxHashSet<ModuleId>) -> Self {
        let mut on_the_way = wanted.clone();
        // Modules that instantiate each other take more than one pass.
        let mut counted = 0;
        while counted < on_the_way.len() {
            counted = on_the_way.len();
            for &module in hierarchy {
                if !on_the_way.contains(&module)
                    && library.children(module).any(|child| on_the_way.contains(&child))
                {
                    on_the_way.insert(module);
                }
            }
        }
        Self { library, wanted, on_the_way, known: FxHashMap::default(), found: IndexSet::new() }
    }

    /// Whether `module` is wanted, or contains one that is.
    pub fn leads_on(&self, module: ModuleId) -> bool {
        self.on_the_way.contains(&module)
    }

    /// The indices in `found` of the instances at and below `start`.
    pub fn below(&mut self, start: Reached, depth: usize) -> Result<Rc<BTreeSet<usize>>> {
        if !self.leads_on(start.module) {
            return Ok(Rc::default());
        }
        if let Some(known) = self.known.get(&start) {
            return Ok(known.clone());
        }
        self.library.check_depth(start.module, depth)?;
        self.known.insert(start.clone(), Rc::default());
        let mut all = BTreeSet::new();
        if self.wanted.contains(&start.module) {
            all.insert(self.found.insert_full(start.clone()).0);
        }
        for (_, child) in self.children(&start) {
            all.extend(self.below(child, depth + 1)?.iter());
        }
        let all = Rc::new(all);
        self.known.insert(start, all.clone());
        Ok(all)
    }

    /// The instances in `parent` that are on the way, each with its first token.
    pub fn children(&self, parent: &Reached) -> IndexSet<(usize, Reached)> {
        let library = self.library;
        let (tokens, outline) = (library.tokens(parent.module), library.outline(parent.module));
        let child = |at| library.find(tokens.name(at)).filter(|child| self.on_the_way.contains(child));
        let pieces: Vec<_> =
            outline.instances().filter_map(|piece| Some((piece, child(piece.tokens.start)?))).collect();
        let has_defparam = outline.pieces.iter().any(|piece| tokens.get(piece.tokens.start) == "defparam");
        let minds_parameters = |module| library.core(library.name(module)).is_none();
        let takes_parameters = |piece: &Piece, child| {
            minds_parameters(child) && (has_defparam || tokens.get(piece.tokens.start + 1) == "#")
        };
        let reached = |module, overrides: Option<Overrides>, is_certain| Reached {
            module,
            overrides: overrides.filter(|_| minds_parameters(module)),
            is_certain: is_certain && parent.is_certain,
        };

        let is_needed =
            pieces.iter().any(|&(piece, child)| piece.depth > 0 || takes_parameters(piece, child));
        let given = parent.overrides.as_ref().filter(|_| is_needed);
        let Some(expansion) =
            given.and_then(|given| Expansion::new(library, parent.module, Detail::Structure, given).ok())
        else {
            let as_written = |(piece, child): (&Piece, _)| {
                (
                    piece.tokens.start,
                    reached(child, (!takes_parameters(piece, child)).then(Vec::new), piece.depth == 0),
                )
            };
            return pieces.into_iter().map(as_written).collect();
        };
        let instances = expansion.items.iter().filter_map(|&(scope, item)| {
            let Item::Instance(instance) = item else { return None };
            Some((
                instance.module,
                reached(child(instance.module)?, expansion.overrides(scope, instance).ok(), true),
            ))
        });
        instances.collect()
    }
}
