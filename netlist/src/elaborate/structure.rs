//! Which modules are mostly structure, and so worth opening.

use std::collections::HashSet;

use crate::dataflow::convention::is_handshake;
use crate::source::library::{Library, ModuleId};
use crate::source::outline::{Part, Piece};

/// The modules among `hierarchy`, which lists children first, that join blocks with handshakes and add no
/// more than glue of their own. Those that `keep_whole` names are never among them.
pub(crate) fn structural_modules(
    library: &Library,
    hierarchy: &[ModuleId],
    keep_whole: &[String],
) -> HashSet<ModuleId> {
    let mut structural = HashSet::new();
    let mut with_handshakes = HashSet::new();
    for &module in hierarchy {
        let (tokens, outline) = (library.tokens(module), library.outline(module));
        if library.ports(module).into_iter().any(is_handshake) {
            with_handshakes.insert(module);
        }
        let weight = |piece: &Piece| match library.find(tokens.name(piece.tokens.start)) {
            Some(child) if structural.contains(&child) => 2,
            Some(child) if with_handshakes.contains(&child) => {
                1 + usize::from(is_repeated(library, module, piece))
            }
            _ => 0,
        };
        let size_of = |part| {
            outline
                .pieces
                .iter()
                .filter(|piece| piece.part == part)
                .map(|piece| piece.tokens.len())
                .sum::<usize>()
        };
        let mut processes = outline.pieces.iter().filter(|piece| piece.part == Part::Process);
        let has_state_machine =
            processes.any(|piece| piece.tokens.clone().any(|at| tokens.get(at).starts_with("case")));
        if outline.instances().map(weight).sum::<usize>() >= 2
            && !has_state_machine
            && size_of(Part::Process) <= 4 * size_of(Part::Instance) + 400
            && !keep_whole.iter().any(|name| name == library.name(module))
        {
            structural.insert(module);
        }
    }
    structural
}

/// Whether an instance may stand in a generate loop.
fn is_repeated(library: &Library, module: ModuleId, instance: &Piece) -> bool {
    let is_loop =
        |piece: &Piece| piece.part == Part::Other && library.tokens(module).get(piece.tokens.start) == "for";
    instance.depth > 0 && library.outline(module).pieces.iter().any(is_loop)
}
