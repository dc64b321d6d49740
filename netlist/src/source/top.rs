//! Finding the top module.

use std::collections::HashSet;

use super::library::{Library, ModuleId};
use crate::error::{Error, Result};

/// The module called `name`, or else the only one that can be the top.
pub(crate) fn find_top(library: &Library, name: Option<&str>) -> Result<ModuleId> {
    let list =
        |roots: &[ModuleId]| roots.iter().map(|&module| library.name(module)).collect::<Vec<_>>().join(", ");
    if let Some(name) = name {
        return library.find(name).ok_or_else(|| {
            Error::new(format!("there is no module {name} in {}", library.folder.display()))
                .help(format!("the top could be: {}", list(&roots(library))))
        });
    }
    let roots = roots(library);
    if let [top] = roots[..] {
        return Ok(top);
    }
    // A syntax error can hide an instance, and so make a second top appear.
    library.modules().try_for_each(|module| library.check_text(module))?;
    let cause = match roots.len() {
        0 => "no module can be the top: each is instantiated by another or has no ports".to_owned(),
        count => format!("{count} modules could be the top: {}", list(&roots)),
    };
    Err(Error::new(cause).help("name the top with --top, or with `top:` in kerf.yaml"))
}

/// The modules that nothing instantiates, narrowed by each sign of a real top that any of them shows.
fn roots(library: &Library) -> Vec<ModuleId> {
    // A module without ports is a test bench: it is no top, and what it instantiates still can be.
    let has_ports = |&module: &ModuleId| !library.ports(module).is_empty();
    let designs: Vec<_> = library.modules().filter(has_ports).collect();
    let contained: HashSet<_> = designs
        .iter()
        .flat_map(|&parent| library.children(parent).filter(move |&child| child != parent))
        .collect();
    let mut roots: Vec<_> = designs.into_iter().filter(|module| !contained.contains(module)).collect();

    // HLS tools copy whole files of helper modules, of which the design uses some.
    let files = |root| {
        library.below(vec![root]).into_iter().map(|module| library.source_of(module)).collect::<HashSet<_>>()
    };
    let reaches: Vec<_> = roots.iter().map(|&root| files(root)).collect();
    let is_no_spare = |module| {
        let own = files(module);
        own.len() > 1 || !reaches.iter().any(|other| other.len() > 1 && other.is_superset(&own))
    };
    let marked_by_hls = |module| hls_attribute(library, module).is_some();
    let has_instances = |module| library.outline(module).instances().next().is_some();
    for sign in [&marked_by_hls as &dyn Fn(ModuleId) -> bool, &has_instances, &is_no_spare] {
        if roots.iter().any(|&module| sign(module)) {
            roots.retain(|&module| sign(module));
        }
    }
    roots
}

/// The attribute with which Vivado and Vitis HLS mark a top.
pub(crate) fn hls_attribute(library: &Library, module: ModuleId) -> Option<String> {
    let attributes = library.tokens(module).attributes(library.outline(module).tokens.start);
    attributes.contains("HLS_INPUT_").then_some(attributes)
}
