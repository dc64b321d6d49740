//! Which modules are worth opening, going by their outlines alone.

use kerf_constraints::{Naming, Transfer};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::convention::{Match, Table};
use crate::library::{Library, ModuleId};
use crate::syntax::outline::{Part, Piece};

/// What the outlines say of the modules of one design.
pub(crate) struct Structure {
    /// The modules that join blocks with handshakes and add no more than glue of their own.
    pub regions: FxHashSet<ModuleId>,
    /// The modules that are nothing but glue: they call blocks, or pass a reset on.
    pub glue: FxHashSet<ModuleId>,
    /// The modules that have, at any depth, two parts with streams side by side.
    pub divisible: FxHashSet<ModuleId>,
}

impl Structure {
    /// `hierarchy` lists children first. A module that `is_kept` is in none of the sets.
    pub fn new(
        library: &Library,
        table: &Table,
        hierarchy: &[ModuleId],
        is_kept: impl Fn(ModuleId) -> bool,
    ) -> Self {
        let transfers = |&module: &ModuleId| {
            let ports = library.ports(module);
            let whole = table.matches(&ports, |_, _| true).into_iter().filter(Match::has_back_pressure);
            (module, whole.map(|found| found.row.transfer).collect())
        };
        let transfers: FxHashMap<_, Vec<_>> = hierarchy.par_iter().map(transfers).collect();
        let mut found = Self {
            regions: FxHashSet::default(),
            glue: FxHashSet::default(),
            divisible: FxHashSet::default(),
        };
        for &module in hierarchy.iter().filter(|&&module| !is_kept(module)) {
            let (tokens, outline) = (library.tokens(module), library.outline(module));
            let (mut handshakes, mut streams, mut is_called) = (0, 0, false);
            let is_loop =
                |piece: &Piece| piece.part == Part::Other && tokens.get(piece.tokens.start) == "for";
            let has_loop = outline.pieces.iter().any(is_loop);
            for piece in outline.instances() {
                let Some(child) = library.find(tokens.name(piece.tokens.start)) else { continue };
                let has = transfers.get(&child).map_or(&[][..], Vec::as_slice);
                let copies = 1 + usize::from(has_loop && piece.depth > 0);
                handshakes +=
                    if found.regions.contains(&child) { 2 } else { copies * usize::from(!has.is_empty()) };
                streams += if found.divisible.contains(&child) {
                    2
                } else {
                    copies * usize::from(has.contains(&Transfer::Word))
                };
                is_called |= is_caller(library, table, child);
            }
            let size_of = |part| {
                let pieces = outline.pieces.iter().filter(|piece| piece.part == part);
                pieces.map(|piece| piece.tokens.len()).sum::<usize>()
            };
            let has_state_machine = || {
                let mut processes = outline.pieces.iter().filter(|piece| piece.part == Part::Process);
                is_called
                    || processes
                        .any(|piece| piece.tokens.clone().any(|at| tokens.get(at).starts_with("case")))
            };
            if handshakes >= 2
                && size_of(Part::Process) <= 4 * size_of(Part::Instance) + 400
                && !has_state_machine()
                && !has_credits(library, table, module)
            {
                found.regions.insert(module);
            }
            if streams >= 2 {
                found.divisible.insert(module);
            }
            if is_caller(library, table, module) || passes_a_reset(library, table, module) {
                found.glue.insert(module);
            }
        }
        found
    }
}

/// Whether `module` has a link with credits. Its parts share the counting of those, so the link is best cut outside it.
fn has_credits(library: &Library, table: &Table, module: ModuleId) -> bool {
    let ports = library.ports(module);
    table.matches(&ports, |_, _| true).iter().any(|found| !found.row.credit.is_empty())
}

fn is_leaf(library: &Library, module: ModuleId) -> bool {
    let outline = library.outline(module);
    outline.instances().next().is_none()
        && outline.pieces.iter().any(|piece| matches!(piece.part, Part::Process | Part::Assign))
}

fn is_caller(library: &Library, table: &Table, module: ModuleId) -> bool {
    is_leaf(library, module) && library.ports(module).into_iter().any(|port| table.is(Naming::Caller, port))
}

/// Whether `module` has only clocks and resets for ports. If it is named after a reset, one may be named otherwise.
fn passes_a_reset(library: &Library, table: &Table, module: ModuleId) -> bool {
    let is_reset = |name: &str| {
        let name = name.to_ascii_lowercase();
        name.contains("reset") || name.split('_').any(|word| table.reset_level(word).is_some())
    };
    let mut ports = library.ports(module);
    ports.retain(|port| !table.is(Naming::Clock, port));
    let resets =
        ports.iter().filter(|port| is_reset(port)).count() + usize::from(is_reset(library.name(module)));
    (2..=resets).contains(&ports.len()) && is_leaf(library, module)
}
