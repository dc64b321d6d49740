//! Has the library set aside what keeps a module from being opened.

use std::collections::BTreeSet;

use kerf_constraints::Diagnostic;

use super::flatten::faults;
use crate::error::{Error, Result};
use crate::library::{Library, ModuleId};
use crate::syntax::value::Overrides;

/// One fault can hide others, so a module is tried again, at most this often.
const MAX_ROUNDS: usize = 64;

/// Divides `module`, below `top`, until it can be opened with `overrides`. Gives a note on each part, or `None` if it
/// stays as it was: because it cannot be divided, or because too little would be left to gain by it.
pub(crate) fn set_aside(
    library: &mut Library,
    top: ModuleId,
    module: ModuleId,
    overrides: &Overrides,
) -> Result<Option<Vec<Diagnostic>>> {
    let given = (module == top).then_some(overrides);
    let (mut tokens, mut causes) = (BTreeSet::new(), Vec::<(usize, Error)>::new());
    let mut refusal = None;
    for _ in 0..MAX_ROUNDS {
        let found = faults(library, module, overrides);
        let staying = library.children(module).any(|child| !library.is_part(child));
        if found.is_empty() && !tokens.is_empty() && (module == top || staying) {
            return Ok(Some(notes(library, module, &causes)));
        }
        let (supported, unsupported): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|fault| !fault.1.unsupported || fault.1.is_for_good);
        let known = tokens.len();
        causes.extend(unsupported.into_iter().filter(|fault| tokens.insert(fault.0)));
        if tokens.len() == known
            || supported.iter().any(|fault| fault.1.is_for_good)
            || !library.divide(module, &tokens, given)
        {
            refusal = supported.into_iter().next().filter(|_| module == top);
            break;
        }
        library.make_plain(top);
    }
    library.divide(module, &BTreeSet::new(), given);
    library.make_plain(top);
    refusal.map_or(Ok(None), |fault| Err(fault.1))
}

fn notes(library: &Library, module: ModuleId, causes: &[(usize, Error)]) -> Vec<Diagnostic> {
    let note = |part: ModuleId| {
        let (_, cause) = causes.iter().find(|cause| library.has_token(part, cause.0)).or(causes.first())?;
        let message = format!(
            "{cause}, so that and what belongs to it are kept whole, as the block {}",
            library.name(part)
        );
        let help = "if that block holds together what should be parted, write it more plainly";
        Some(
            Diagnostic::note("set-aside", message, help).about(cause.place().unwrap_or(library.name(module))),
        )
    };
    library.children(module).filter(|&child| library.is_part(child)).filter_map(note).collect()
}
