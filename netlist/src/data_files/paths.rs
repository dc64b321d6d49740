//! New names for data files that are opened by a path on someone else's machine.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::netlist::{Body, Fragment, Netlist};
use crate::token::{Kind, lex};

/// A string literal as a path, with forward slashes.
pub(super) fn literal(quoted: &str) -> String {
    quoted.trim_matches('"').replace("\\000", "").replace("\\\\", "/").replace('\\', "/")
}

/// Whether `name` leads out of the folder in which a tool runs.
pub(super) fn is_outward(name: &str) -> bool {
    name.starts_with('/') || name.contains(':') || name.split('/').any(|part| part == "..")
}

pub(super) fn plain(name: &str) -> PathBuf {
    Path::new(name).components().filter(|part| *part != Component::CurDir).collect()
}

/// What each string that leads to a data file becomes.
#[derive(Default)]
pub(crate) struct Renames(FxHashMap<String, String>);

impl Renames {
    /// `files` has each name that is opened and the file that it means, and `strings` every string of the design.
    /// Also returns the new path of each file, if one can be given.
    pub(super) fn new(
        files: &[(&str, Option<&Path>)],
        strings: &BTreeSet<String>,
    ) -> (Self, Vec<Option<PathBuf>>) {
        let mut renames = FxHashMap::default();
        let mut paths: Vec<_> =
            files.iter().map(|(name, _)| (!is_outward(name)).then(|| plain(name))).collect();
        let mut taken: FxHashMap<_, _> =
            paths.iter().zip(files).filter_map(|(path, file)| Some((path.clone()?, file.1))).collect();
        let mut by_folder: IndexMap<&str, Vec<usize>> = IndexMap::new();
        for (index, &(name, _)) in files.iter().enumerate() {
            if !is_outward(name) {
                renames.insert(name.to_owned(), name.to_owned());
            } else if let Some(folder) = foreign_folder(name, strings) {
                by_folder.entry(folder).or_default().push(index);
            }
        }
        for (number, (folder, members)) in by_folder.into_iter().enumerate() {
            let inside = |index: usize| plain(&files[index].0[folder.len() + 1..]);
            let clashes = |&index: &usize| {
                taken.get(&inside(index)).is_some_and(|other| other.is_none() || *other != files[index].1)
            };
            let new = if members.iter().any(clashes) { format!("data_{number}") } else { ".".to_owned() };
            for index in members {
                let (name, file) = files[index];
                let path = plain(&new).join(inside(index));
                for start in starts(name, strings).filter(|start| start.len() >= folder.len()) {
                    renames.insert(start.to_owned(), format!("{new}{}", &start[folder.len()..]));
                }
                renames.insert(name.to_owned(), path.display().to_string());
                taken.insert(path.clone(), file);
                paths[index] = Some(path);
            }
        }
        (Self(renames), paths)
    }

    /// Rewrites the strings in some Verilog.
    pub fn apply(&self, text: &mut String) {
        if self.0.is_empty() || !text.contains('"') {
            return;
        }
        let found = strings_in(text);
        // An empty folder puts a zero byte before a file's name, and Icarus then cannot open it.
        let is_folder = |owner: &str| {
            let mut uses =
                text.split("{`").skip(1).filter_map(|rest| rest.strip_prefix(owner)?.split('"').nth(1));
            uses.any(|name| self.0.contains_key(name))
        };
        let edits = found.iter().filter_map(|(owner, span)| {
            let old = literal(&text[span.clone()]);
            let here = || (old.is_empty() && owner.is_some_and(is_folder)).then_some("./");
            Some((span.clone(), format!("\"{}\"", self.0.get(&old).map(String::as_str).or_else(here)?)))
        });
        edits.collect::<Vec<_>>().into_iter().rev().for_each(|(span, new)| text.replace_range(span, &new));
    }

    /// Rewrites the strings in glue and in the parameters of instances.
    pub fn apply_to_netlist(&self, netlist: &mut Netlist) {
        let mut fragments: Vec<_> = netlist.helpers.iter_mut().flat_map(|helper| &mut helper.text).collect();
        for block in netlist.blocks.iter_mut().filter(|_| !self.0.is_empty()) {
            match &mut block.body {
                Body::Instance(instance) => {
                    instance.parameters.iter_mut().for_each(|(_, value)| self.apply(value))
                }
                Body::Glue(glue) => fragments.extend(glue.texts.iter_mut().flatten()),
                Body::Ports => {}
            }
        }
        netlist.overrides.iter_mut().for_each(|(_, value)| self.apply(value));
        for fragment in fragments {
            if let Fragment::Text(text) = fragment {
                self.apply(text);
            }
        }
    }
}

/// The strings with which `name` may have been begun, the shortest first.
fn starts<'a>(name: &'a str, strings: &BTreeSet<String>) -> impl Iterator<Item = &'a str> {
    (2..=name.len()).filter_map(|length| name.get(..length)).filter(|&start| strings.contains(start))
}

/// The part of `name` that has to be replaced, up to a slash. One string must hold all of it.
fn foreign_folder<'a>(name: &'a str, strings: &BTreeSet<String>) -> Option<&'a str> {
    let end =
        |start: &str| if name[start.len()..].starts_with('/') { Some(start.len()) } else { start.rfind('/') };
    starts(name, strings).filter_map(end).find(|&end| !is_outward(&name[end + 1..])).map(|end| &name[..end])
}

/// Each string in `text`, and the macro in whose definition it stands.
pub(super) fn strings_in(text: &str) -> Vec<(Option<&str>, Range<usize>)> {
    let mut found = Vec::new();
    for token in lex(text) {
        if token.kind == Kind::Text {
            found.push((None, token.span()));
        } else if let Some(definition) = text[token.span()].strip_prefix("`define") {
            let start = token.span().end - definition.len();
            let strings = lex(definition).filter(|inner| inner.kind == Kind::Text).map(|inner| inner.span());
            found
                .extend(strings.map(|span| {
                    (definition.split_whitespace().next(), start + span.start..start + span.end)
                }));
        }
    }
    found
}
