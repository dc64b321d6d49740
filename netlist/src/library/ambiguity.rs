//! Refuses a design that could be read in two ways that differ, since only the user knows which is meant.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Library, ModuleId};
use crate::discover::files::has_extension;
use crate::discover::namesakes::is_for_simulation;
use crate::error::{Error, File, Result, shown};
use crate::preprocess::Source;
use crate::preprocess::defines::SYNTHESIS;
use crate::preprocess::macros::Macros;

/// Checks the includes, the macros and the packages of the files that `hierarchy` needs.
pub(crate) fn check(library: &Library, hierarchy: &[ModuleId]) -> Result<()> {
    let modules = library.needed(hierarchy.to_vec());
    let used = library.sources_for(&modules);
    for &index in &used {
        check_includes(&library.sources[index])?;
    }
    library.packages.check(library, &used, &modules)?;

    let mut setters: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (index, source) in library.sources.iter().enumerate() {
        source.branches.outputs.keys().for_each(|name| setters.entry(name).or_default().push(index));
    }
    let holds_design: BTreeSet<_> = hierarchy.iter().map(|&module| library.source_of(module)).collect();
    for &index in &used {
        for name in library.sources[index]
            .branches
            .inputs
            .keys()
            .filter(|name| !library.given.has(name) && *name != SYNTHESIS)
        {
            let setters = setters.get(name.as_str()).map_or(&[][..], Vec::as_slice);
            let is_borrowed = |other: &usize| {
                library.sources[*other].has_modules && !holds_design.contains(other) && used.contains(other)
            };
            // A macro that only a file outside the design has could as well come from another such file.
            let takes_any = setters.iter().any(is_borrowed);
            let rivals = setters.iter().copied().filter(|&other| {
                let source = &library.sources[other];
                let may_count =
                    (takes_any || !source.has_modules) && !is_for_simulation(&source.path, &library.folder);
                other != index && (used.contains(&other) || may_count)
            });
            check_macro(library, index, name, &Vec::from_iter(rivals))?;
        }
    }
    check_stray_headers(library, &Vec::from_iter(used))
}

fn check_includes(source: &Source) -> Result<()> {
    for inclusion in source.inclusions() {
        if let Some(rival) = &inclusion.found.rival {
            let (name, first, second) = (&inclusion.name, shown(&inclusion.found.path), shown(rival));
            return Err(Error::at(
                &inclusion.directive,
                format!("{name} could be {first} or {second}, which differ"),
            )
            .coded("ambiguous-file")
            .help("name the folder of the right one with -I, or with `include:` in kerf.yaml"));
        }
    }
    source.fault.clone().map_or(Ok(()), Err)
}

/// Refuses if the macro `name` would be another for the source `index` after one of `setters`.
fn check_macro(library: &Library, index: usize, name: &str, setters: &[usize]) -> Result<()> {
    let source = &library.sources[index];
    let is_listed = |other: usize| library.is_ordered && !library.sources[other].is_spare;
    let seen = source.macros.before(name);
    if setters.iter().any(|&other| is_listed(other) && other < index) {
        return Ok(());
    }
    for &other in setters.iter().filter(|&&other| seen.is_some() || !is_listed(other)) {
        let setter = &library.sources[other];
        let set = setter.macros.after(name);
        let agrees = match (source.branches.guards.get(name), setter.branches.guards.get(name)) {
            (Some(ours), Some(theirs)) => ours == theirs,
            (Some(_), None) => set.is_none() || set == source.macros.after(name),
            (None, _) if source.branches.expanded.contains(name) => set == seen,
            (None, _) => set.is_some() == seen.is_some(),
        };
        if agrees {
            continue;
        }
        let place = |source: &Source| source.branches.outputs.get(name).map(|&at| source.expanded.locate(at));
        let earlier = source.prerequisites.iter().rev().find_map(|&earlier| place(&library.sources[earlier]));
        let first = earlier.or(place(source).filter(|_| source.branches.guards.contains_key(name)));
        let second = setter.expanded.locate(setter.branches.outputs[name]);
        let cause = match first {
            Some(first) => format!("the macro {name} could come from {first} or {second}, which differ"),
            None => format!("the macro {name} is defined here only if {second} is read first"),
        };
        return Err(Error::at(&source.expanded.locate(source.branches.inputs[name]), cause)
            .coded("ambiguous-macro")
            .help(how_to_choose(name)));
    }
    Ok(())
}

/// Refuses if a header that nothing includes defines a macro that one of `used` tests in vain. A project may
/// name such a header as a global include.
fn check_stray_headers(library: &Library, used: &[usize]) -> Result<()> {
    let mut undefined = Vec::new();
    for source in used.iter().map(|&index| &library.sources[index]).filter(|_| !library.is_listed) {
        let is_open = |name: &str| {
            source.macros.before(name).is_none()
                && !library.given.has(name)
                && !source.branches.guards.contains_key(name)
        };
        undefined.extend(
            source.branches.inputs.iter().filter(|(name, _)| is_open(name)).map(|input| (source, input)),
        );
    }
    if undefined.is_empty() {
        return Ok(());
    }
    let inclusions = library.sources.iter().flat_map(|source| &source.expanded.inclusions);
    let included: FxHashSet<_> = inclusions.map(|inclusion| inclusion.found.path.file_name()).collect();
    for path in library.files.iter().filter(|path| has_extension(path, &["vh", "svh"])) {
        if included.contains(&path.file_name()) || is_for_simulation(path, &library.folder) {
            continue;
        }
        let header = Macros::of(&File::read(path)?.text, &library.given).branches;
        let is_set = |name: &str| header.outputs.contains_key(name);
        if let Some((source, (name, at))) = undefined.iter().find(|(_, (name, _))| is_set(name)) {
            let cause = format!("the macro {name} is defined here only if {} is read first", shown(path));
            return Err(Error::at(&source.expanded.locate(**at), cause)
                .coded("ambiguous-macro")
                .help(how_to_choose(name)));
        }
    }
    Ok(())
}

fn how_to_choose(name: &str) -> String {
    format!(
        "choose with -D {name}[=VALUE], or with `define: {{{name}: false}}` in kerf.yaml to leave it undefined, or \
         name the files in their order in a .f list"
    )
}
