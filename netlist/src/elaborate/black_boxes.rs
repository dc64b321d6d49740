//! The cores and black boxes that a design really holds, and what the user is told of them.

use kerf_constraints::Diagnostic;

use super::flatten::Flat;
use super::reach::{Reach, Reached};
use crate::error::{Error, Result};
use crate::library::black_box::Nature;
use crate::library::{Library, ModuleId};
use crate::vendor::amd;

#[derive(Default)]
pub(crate) struct Survey {
    pub warnings: Vec<Diagnostic>,
    /// The cause for each black box that no simulation can do without.
    pub obstacles: Vec<String>,
}

/// A module that is simply missing is an error, unless `allow_missing`.
pub(crate) fn survey(
    library: &Library,
    hierarchy: &[ModuleId],
    flat: &Flat,
    allow_missing: bool,
) -> Result<Survey> {
    let outside = hierarchy.iter().filter_map(|&module| Some((module, library.outside(module)?)));
    let (cores, boxes): (Vec<_>, Vec<_>) =
        outside.partition(|(_, outside)| matches!(outside.nature, Nature::Core(_)));
    let mut survey = Survey::default();
    if !cores.is_empty() {
        let names: Vec<_> = cores.iter().map(|&(module, _)| library.name(module)).collect();
        survey.warnings.push(own_models("floating-point cores", &names));
    }

    let mut reach = Reach::new(library, hierarchy, boxes.iter().map(|&(module, _)| module).collect());
    reach.below(Reached::top(library, hierarchy), 0)?;
    let (mut modelled, mut primitives) = (Vec::new(), Vec::new());
    for (module, outside) in boxes {
        let mut instances = reach.found.iter().filter(|found| found.module == module).peekable();
        let is_reached = instances.peek().is_some();
        let is_certain =
            instances.any(|found| found.is_certain) || flat.leaves.values().any(|leaf| leaf.module == module);
        let cause = format!("module {} {}", library.name(module), outside.obstacle().unwrap_or_default());
        match outside.nature {
            // Libraries refuse a bad parameter by instantiating a module that does not exist.
            Nature::Missing if !is_certain => {
                let doubt = "it is used only under a condition, so Kerf goes on without it";
                let note = Diagnostic::note(
                    "conditional-module",
                    format!("{cause}; {doubt}"),
                    "add its file if the condition can hold",
                );
                survey.warnings.extend(is_reached.then(|| note.at(&outside.location)));
                continue;
            }
            Nature::Missing if !allow_missing => {
                let help = "correct the name, or add the file that defines it; a stub that declares its ports \
                            makes it a black box";
                return Err(Error::at(&outside.location, cause).coded("missing-module").help(help));
            }
            _ if !is_reached => continue,
            Nature::Modelled(_) => {
                modelled.push(library.name(module));
                continue;
            }
            Nature::Transparent(_) => {
                primitives.extend(Some(library.name(module)).filter(|name| !amd::is_cell(name)));
                continue;
            }
            Nature::Stub if outside.hidden_body.is_some() => {
                let message = format!(
                    "module {} has a body only for simulators, so it is a black box that they run with that body",
                    library.name(module)
                );
                let help = "give synthesis a library or a body for it";
                survey.warnings.push(Diagnostic::warning("black-box", message, help).at(&outside.location));
                continue;
            }
            _ => {}
        }
        let no_run = match outside.nature {
            Nature::Missing => "the design cannot be split",
            _ if is_certain => "the split cannot be compared in RTL",
            _ => "the split cannot be compared in RTL if a simulator needs it",
        };
        let message = format!(
            "{cause}, so it is a black box: {no_run}, it is never flattened, and all its inputs count as read"
        );
        let help = "to compare, add a Verilog model of it to the design";
        survey.warnings.push(Diagnostic::warning("black-box", message, help).at(&outside.location));
        survey.obstacles.extend(is_certain.then_some(cause));
    }
    if !modelled.is_empty() {
        survey.warnings.push(own_models("Intel's memories", &modelled));
    }
    if !primitives.is_empty() {
        survey.warnings.push(own_models("AMD's primitives", &primitives));
    }
    Ok(survey)
}

fn own_models(what: &str, modules: &[&str]) -> Diagnostic {
    let message =
        format!("{what} are simulated with Kerf's own models, not the vendor's: {}", modules.join(", "));
    Diagnostic::note("own-models", message, "add the vendor's models to the design to use those")
        .about(modules[0])
}
