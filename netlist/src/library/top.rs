//! Finding the top module.

use rustc_hash::FxHashSet;

use super::{Library, ModuleId};
use crate::error::{Error, Result, shown};
use crate::syntax::outline::Part;
use crate::token::Kind;

/// The module called `name`, else the one that its tool has `named`, else the only one that can be the top.
pub(crate) fn find_top(library: &Library, name: Option<&str>, named: Option<&str>) -> Result<ModuleId> {
    let list =
        |roots: &[ModuleId]| roots.iter().map(|&module| library.name(module)).collect::<Vec<_>>().join(", ");
    if let Some(name) = name.or(named) {
        return library.find(name).ok_or_else(|| {
            Error::new(format!("there is no module {name} in {}", shown(&library.folder)))
                .coded("no-such-top")
                .help(format!("name the top with --top; it could be: {}", list(&roots(library))))
        });
    }
    // A module whose head is broken seems to have no ports, and would pass for a test bench.
    let is_nameless = |&module: &ModuleId| {
        library.tokens(module).kind(library.outline(module).name) == Kind::Unknown
            && !is_spare(library, module)
    };
    library.modules().filter(is_nameless).try_for_each(|module| library.check_text(module))?;
    let roots = roots(library);
    if let [top] = roots[..] {
        return Ok(top);
    }
    // A syntax error can hide an instance, and so make a second top appear.
    roots
        .iter()
        .copied()
        .chain(library.modules().filter(|&module| !is_spare(library, module)))
        .try_for_each(|module| library.check_text(module))?;
    if let Some(top) = beside_library_cells(library, &roots) {
        return Ok(top);
    }
    let wrapped = wrapped_by_all(library, &roots)
        .map(|inner| format!(", or {}, which each wraps", library.name(inner)));
    let cause = match roots.len() {
        0 => "no module can be the top: each is instantiated by another or has no ports".to_owned(),
        count => format!("{count} modules could be the top: {}{}", list(&roots), wrapped.unwrap_or_default()),
    };
    Err(Error::new(cause).coded("ambiguous-top").help("name the top with --top, or with `top:` in kerf.yaml"))
}

fn is_spare(library: &Library, module: ModuleId) -> bool {
    library.sources[library.source_of(module)].is_spare
}

/// A test bench has no ports. Or it has a clock and the like for a C++ driver, and its name or its `$finish` tells.
fn is_bench(library: &Library, module: ModuleId) -> bool {
    let (tokens, outline) = (library.tokens(module), library.outline(module));
    let name = library.name(module).to_ascii_lowercase();
    let is_named_so = name.split('_').any(|word| ["tb", "testbench", "apatb"].contains(&word));
    let declarations = outline.pieces.iter().filter(|piece| matches!(piece.part, Part::Header | Part::Port));
    let has_outputs = declarations
        .flat_map(|piece| piece.tokens.clone())
        .any(|at| matches!(tokens.get(at), "output" | "inout"));
    library.ports(module).is_empty()
        || !has_outputs && (is_named_so || outline.tokens.clone().any(|at| tokens.get(at) == "$finish"))
}

/// The modules that nothing instantiates, narrowed by each sign of a real top that any of them shows.
fn roots(library: &Library) -> Vec<ModuleId> {
    // A test bench is no top, and what it instantiates still can be.
    let designs: Vec<_> = library
        .modules()
        .filter(|&module| !is_spare(library, module) && !is_bench(library, module))
        .collect();
    let contained: FxHashSet<_> = designs
        .iter()
        .flat_map(|&parent| library.children(parent).filter(move |&child| child != parent))
        .collect();
    let mut roots: Vec<_> = designs.into_iter().filter(|module| !contained.contains(module)).collect();
    if roots.len() < 2 {
        return roots;
    }

    // HLS tools copy whole files of helper modules, of which the design uses some.
    let files = |root| {
        library
            .below(vec![root])
            .into_iter()
            .map(|module| library.source_of(module))
            .collect::<FxHashSet<_>>()
    };
    let reaches: Vec<_> = roots.iter().map(|&root| files(root)).collect();
    let is_no_helper = |module| {
        let own = files(module);
        own.len() > 1 || !reaches.iter().any(|other| other.len() > 1 && other.is_superset(&own))
    };
    let marked_by_hls = |module| hls_attribute(library, module).is_some();
    let holds_marked = |module| library.below(vec![module]).into_iter().any(marked_by_hls);
    let has_instances = |module| library.outline(module).instances().next().is_some();
    for sign in [&marked_by_hls as &dyn Fn(ModuleId) -> bool, &holds_marked, &has_instances, &is_no_helper] {
        if roots.iter().any(|&module| sign(module)) {
            roots.retain(|&module| sign(module));
        }
    }
    roots
}

/// The only one of `roots` that is no cell of Intel's library, which its HLS tools copy whole beside a design.
fn beside_library_cells(library: &Library, roots: &[ModuleId]) -> Option<ModuleId> {
    let is_cell = |module: ModuleId| {
        let folder = library.sources[library.source_of(module)].path.parent();
        ["acl_", "hld_", "lsu_", "dspba_"].iter().any(|start| library.name(module).starts_with(start))
            && folder.is_some_and(|folder| folder.ends_with("ip"))
    };
    let mut others = roots.iter().copied().filter(|&root| !is_cell(root));
    others.next().filter(|_| others.next().is_none())
}

/// The module that each of `roots` holds one instance of, and that has most of the instances of each.
fn wrapped_by_all(library: &Library, roots: &[ModuleId]) -> Option<ModuleId> {
    let size = |module| {
        library.below(vec![module]).into_iter().map(|inner| library.children(inner).count()).sum::<usize>()
    };
    let wraps = |root, inner| {
        library.children(root).filter(|&child| child == inner).count() == 1
            && 4 * size(inner) >= 3 * size(root)
    };
    library.children(*roots.first()?).find(|&inner| roots.iter().all(|&root| wraps(root, inner)))
}

/// The attribute with which Vivado and Vitis HLS mark a top.
pub(crate) fn hls_attribute(library: &Library, module: ModuleId) -> Option<String> {
    let attributes = library.tokens(module).attributes(library.outline(module).tokens.start);
    attributes.contains("HLS_INPUT_").then_some(attributes)
}
