//! Copies of the source and data files that a set of modules needs, fit to stand in a folder of their own.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use indexmap::IndexSet;

use super::include;
use super::library::{Library, ModuleId, has_extension};
use super::token::{Kind, lex};

/// What some modules need in order to be compiled.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct SourceSet {
    /// File names and texts, in an order in which a tool can read them. A name is safe in a file list.
    pub verilog: Vec<(String, String)>,
    /// Data files: the relative path under which the Verilog opens each, and where it is now.
    pub data: BTreeMap<PathBuf, PathBuf>,
}

impl SourceSet {
    pub(crate) fn rename(&mut self, name: &str, new_name: &str) {
        for (_, text) in &mut self.verilog {
            let uses: Vec<_> = lex(text).filter(|token| &text[token.span()] == name).collect();
            uses.into_iter().rev().for_each(|token| text.replace_range(token.span(), new_name));
        }
    }
}

/// A module's stretch of a file as it was written, in every branch of its conditional text.
struct Written<'a> {
    name: &'a str,
    bytes: Range<usize>,
    mentions: Vec<&'a str>,
    /// Whether taking it out leaves the file's macros and conditionals whole.
    removable: bool,
}

fn written_modules(text: &str) -> Vec<Written<'_>> {
    let mut modules = Vec::new();
    let mut tokens = lex(text).filter(|token| token.kind != Kind::Comment).peekable();
    let mut attribute = None;
    while let Some(token) = tokens.next() {
        let start = attribute.take().unwrap_or(token.span().start);
        match &text[token.span()] {
            _ if token.kind == Kind::Attribute => attribute = Some(start),
            "module" | "macromodule" => {
                let (mut mentions, mut end, mut depth, mut removable) = (Vec::new(), text.len(), 0, true);
                while let Some(token) = tokens.next() {
                    match &text[token.span()] {
                        name if token.kind == Kind::Name => mentions.push(name.trim_start_matches('\\')),
                        "`ifdef" | "`ifndef" => depth += 1,
                        "`endif" => depth -= 1,
                        "`else" | "`elsif" => removable &= depth > 0,
                        "endmodule" => {
                            let label =
                                tokens.next_if(|next| &text[next.span()] == ":").and_then(|_| tokens.next());
                            end = label.unwrap_or(token).span().end;
                            break;
                        }
                        word => removable &= !word.starts_with("`define"),
                    }
                    removable &= depth >= 0;
                }
                let name = mentions.first().copied().unwrap_or_default();
                modules.push(Written {
                    name,
                    bytes: start..end,
                    mentions,
                    removable: removable && depth == 0,
                });
            }
            _ => {}
        }
    }
    modules
}

/// The files for `roots` and all below them. Modules keep their text; those that are not needed are left out.
/// `parameters` are strings that the caller's own instances pass down, which may name data files too.
pub(crate) fn export(library: &Library, roots: &[ModuleId], parameters: &[&str]) -> SourceSet {
    let mut written = BTreeMap::new();
    let mut needed = BTreeSet::new();
    let mut pending = roots.to_vec();
    while let Some(module) = pending.pop() {
        if needed.insert(module) {
            let source = library.source_of(module);
            let modules = written
                .entry(source)
                .or_insert_with(|| written_modules(&library.sources[source].expanded.text));
            // Branches that synthesis does not take may still be compiled by a simulator.
            let own = modules.iter().filter(|written| written.name == library.name(module));
            let unseen = own.flat_map(|written| &written.mentions).filter_map(|name| library.find(name));
            let seen: HashSet<_> =
                library.tokens(module).names(library.outline(module).tokens.clone()).collect();
            pending.extend(
                unseen.filter(|&other| !seen.contains(library.name(other))).chain(library.children(module)),
            );
        }
    }

    let packages = library.sources.iter().enumerate().filter(|(_, source)| source.tokens.get(0) == "package");
    let mut order = IndexSet::new();
    for source in packages.map(|(index, _)| index).chain(written.keys().copied()) {
        order.extend(library.sources[source].prerequisites.iter().copied().chain([source]));
    }

    let mut set = SourceSet::default();
    let mut renamed = Vec::new();
    let strings =
        needed.iter().flat_map(|&module| library.strings(module).map(move |(_, text)| (Some(module), text)));
    for (module, literal) in strings.chain(parameters.iter().map(|&text| (None, text))) {
        if let Some(found) = find_data(library, module, literal) {
            let opened_as = data_path(literal);
            if !Path::new(literal)
                .components()
                .filter(|part| *part != Component::CurDir)
                .eq(opened_as.components())
            {
                renamed.push((format!("\"{literal}\""), format!("\"{}\"", opened_as.display())));
            }
            set.data.insert(opened_as, found);
        }
    }
    // A name that the Verilog puts together from parts cannot be read off, so any data file may be meant.
    if needed.iter().any(|&module| opens_computed_name(library, module)) {
        let candidates =
            library.files.iter().filter(|path| has_extension(path, &["dat", "mem", "hex", "mif"]));
        for path in candidates {
            set.data
                .entry(path.strip_prefix(&library.folder).unwrap_or(path).to_owned())
                .or_insert(path.clone());
        }
    }

    let mut taken = HashSet::new();
    for index in order {
        let source = &library.sources[index];
        let mut text = source.expanded.text.clone();
        let modules = written.remove(&index).unwrap_or_else(|| written_modules(&source.expanded.text));
        for module in modules.iter().rev().filter(|module| module.removable) {
            let found = library.find(module.name);
            if found.is_some_and(|found| !needed.contains(&found) || library.source_of(found) != index) {
                text.replace_range(module.bytes.clone(), "");
            }
        }
        for (from, to) in &renamed {
            text = text.replace(from, to);
        }
        set.verilog.push((unique_file_name(&source.path, &mut taken), source.tokens.escape_keywords(text)));
    }
    set
}

/// The data file that a string in `module` names, if there is one.
pub(crate) fn find_data(library: &Library, module: Option<ModuleId>, literal: &str) -> Option<PathBuf> {
    let folder = library.folder.join("*");
    let from = module.map_or(&folder, |module| &library.sources[library.source_of(module)].path);
    include::find(literal, from, &library.files).filter(|path| !has_extension(path, &["v", "sv"]))
}

/// Where a copy goes: at the path that the Verilog opens, unless that leads out of the folder.
pub(crate) fn data_path(literal: &str) -> PathBuf {
    let path = PathBuf::from(literal.replace("\\\\", "/"));
    let parts = || path.components().filter(|part| *part != Component::CurDir);
    if parts().all(|part| matches!(part, Component::Normal(_))) && !literal.contains([':', '\\']) {
        parts().collect()
    } else {
        path.file_name().unwrap_or_default().into()
    }
}

fn opens_computed_name(library: &Library, module: ModuleId) -> bool {
    let tokens = library.tokens(module);
    let mut calls =
        library.outline(module).tokens.clone().filter(|&at| tokens.get(at).starts_with("$readmem"));
    calls.any(|at| tokens.kind(at + 2) != Kind::Text)
}

fn unique_file_name(path: &Path, taken: &mut HashSet<String>) -> String {
    let plain = |c: char| if c.is_ascii_alphanumeric() || c == '.' { c } else { '_' };
    let stem: String = path.file_stem().unwrap_or_default().to_string_lossy().chars().map(plain).collect();
    let extension = if has_extension(path, &["sv"]) { "sv" } else { "v" };
    let mut name = format!("{stem}.{extension}");
    for copy in 2.. {
        if taken.insert(name.to_lowercase()) {
            break;
        }
        name = format!("{stem}_{copy}.{extension}");
    }
    name
}
