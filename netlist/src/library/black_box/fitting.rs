//! Whether Kerf's model of one of AMD's primitives fits the way in which a design instantiates it.

use rustc_hash::FxHashSet;

use crate::library::{Library, ModuleId};
use crate::syntax::outline::{Piece, connections};
use crate::token::Tokens;
use crate::vendor::amd::Head;

/// The model of `name`, unless one of its `uses` has a parameter or a port that the model lacks, as one for a later
/// Vivado may. The primitive then stays a black box, so the design can still be split.
pub(super) fn model(library: &Library, name: &str, uses: &[(ModuleId, usize)]) -> Option<&'static str> {
    let head = Head::of(name)?;
    let uses = FxHashSet::from_iter(uses.iter().copied());
    let parents = FxHashSet::from_iter(uses.iter().map(|&(parent, _)| parent));
    let fits_in = |parent| {
        let instances = library.outline(parent).instances();
        let mut own = instances.filter(|piece| uses.contains(&(parent, piece.tokens.start)));
        own.all(|piece| fits(&head, library.tokens(parent), piece))
    };
    parents.into_iter().all(fits_in).then_some(head.model)
}

fn fits(head: &Head, tokens: &Tokens, instance: &Piece) -> bool {
    let (start, end) = (instance.tokens.start, instance.tokens.end);
    let parameters = match [tokens.get(start + 1), tokens.get(start + 2)] {
        ["#", "("] => tokens.split(start + 3..tokens.after_group(start + 2, end) - 1),
        _ => Vec::new(),
    };
    let mut parameters = parameters.iter().filter(|parameter| !parameter.is_empty()).enumerate();
    let has_parameters = parameters.all(|(index, parameter)| match tokens.get(parameter.start) {
        "." => head.declares(tokens.name(parameter.start + 1)),
        _ => index == 0 && head.starts_with_init(),
    });
    has_parameters
        && connections(tokens, instance).into_iter().all(|(port, _)| match port {
            Some(at) => tokens.get(at) == "*" || head.declares(tokens.name(at)),
            None => head.has_vendors_port_order(),
        })
}
