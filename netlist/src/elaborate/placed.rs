//! Placement in the source: `(* kerf_fpga = "f1" *)` on an instance or a module.

use rustc_hash::FxHashSet;

use crate::error::{Error, Result};
use crate::library::{Library, ModuleId};
use crate::netlist::Placed;
use crate::token::{Kind, Tokens};

const ATTRIBUTE: &str = "kerf_fpga";

fn is_marked(attributes: &str) -> bool {
    attributes.to_ascii_lowercase().contains(ATTRIBUTE)
}

/// What the attribute before token `at` of `module` says of the instance `path`.
pub(super) fn placed(library: &Library, module: ModuleId, at: usize, path: &str) -> Result<Option<Placed>> {
    let attributes = library.tokens(module).attributes(at);
    if !is_marked(&attributes) {
        return Ok(None);
    }
    let tokens = Tokens::new(attributes.replace("(*", " ").replace("*)", ","));
    let is_key = |&key: &usize| tokens.name(key).eq_ignore_ascii_case(ATTRIBUTE);
    let Some(key) = (0..tokens.len()).find(is_key) else { return Ok(None) };
    let location = library.locate(module, at);
    if tokens.get(key + 1) != "=" || tokens.kind(key + 2) != Kind::Text {
        return Err(Error::at(&location, format!("{ATTRIBUTE} names no FPGA"))
            .help(format!("write the name in quotes, as in (* {ATTRIBUTE} = \"f1\" *)")));
    }
    let fpga = tokens.get(key + 2).trim_matches('"').trim().to_owned();
    Ok(Some(Placed { path: path.to_owned(), fpga, location }))
}

/// The modules of `hierarchy`, which lists children first, that must be opened to reach every such attribute.
pub(crate) fn marked_modules(library: &Library, hierarchy: &[ModuleId]) -> FxHashSet<ModuleId> {
    let has = |module, at| is_marked(&library.tokens(module).attributes(at));
    let mut marked = FxHashSet::default();
    for &module in hierarchy {
        let leads = |child| marked.contains(&child) || has(child, library.outline(child).tokens.start);
        if library.outline(module).instances().any(|piece| has(module, piece.tokens.start))
            || library.children(module).any(leads)
        {
            marked.insert(module);
        }
    }
    marked
}
