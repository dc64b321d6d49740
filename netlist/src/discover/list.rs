//! A `.f` file list, as simulators take it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use kerf_constraints::Diagnostic;

use super::files::has_extension;
use super::{SourceFiles, files_within, is_verilog, layout, verilog_in};
use crate::error::{Error, File, Location, Result};

const MAX_DEPTH: usize = 32;
const MAX_LISTS: usize = 10_000;

pub(super) fn read(path: &Path, folder: &Path) -> Result<SourceFiles> {
    let mut list = List::default();
    list.add(path, &[folder], 0)?;
    let List { mut place, named, ignored, moved, .. } = list;
    place.notes.extend(moved);
    let is_source = |path: &PathBuf| is_verilog(path) || has_extension(path, &["vh", "svh"]);
    place.verilog = named.iter().filter(|path| is_source(path)).cloned().collect();
    place.spares.retain(|spare| !named.contains(spare));
    (place.is_ordered, place.is_listed) = (true, true);

    let mut roots = IndexSet::from([folder.to_owned()]);
    let mut files: IndexSet<_> = named.iter().cloned().chain(files_within(folder, 2)?).collect();
    for parent in named.iter().filter_map(|path| path.parent()).collect::<IndexSet<_>>() {
        files.extend(files_within(parent, 1)?);
        roots.extend(layout::roots(parent).into_iter().skip(1));
    }
    (place.roots, place.files) = (roots.into_iter().collect(), files.into_iter().collect());
    if !ignored.is_empty() {
        let options = Vec::from_iter(ignored).join(" ");
        let (message, help) =
            (format!("Kerf does not act on {options}"), "check that they do not change the design");
        place.notes.push(Diagnostic::note("ignored-options", message, help).at(path.display()));
    }
    Ok(place)
}

#[derive(Default)]
struct List {
    place: SourceFiles,
    named: IndexSet<PathBuf>,
    ignored: BTreeSet<String>,
    /// The note on the first path from another machine.
    moved: Option<Diagnostic>,
    lists: usize,
}

impl List {
    /// A relative path in the list is taken from the first of `bases` that has it, else from the current folder.
    fn add(&mut self, path: &Path, bases: &[&Path], depth: usize) -> Result<()> {
        let file = File::read(path)?;
        let resolve = |name: &str| {
            let name = name.replace('\\', "/");
            bases.iter().chain([&Path::new(".")]).map(|base| base.join(&name)).find(|path| path.exists())
        };
        let mut words = words(&file.text, |line| resolve(line).is_some()).into_iter();
        let mut follows_option = false;
        while let Some((offset, word)) = words.next() {
            let here = Location { file: file.clone(), offset };
            let word = expand(word, &here)?;
            let found = |name: &str| {
                resolve(name).ok_or_else(|| {
                    Error::at(&here, format!("{name} does not exist"))
                        .help("a relative path is taken from the list's folder, else from the current one")
                })
            };
            let mut value = |attached: &str| match attached {
                "" => expand(
                    words.next().ok_or_else(|| Error::at(&here, format!("{word} needs a value")))?.1,
                    &here,
                ),
                _ => Ok(attached.to_owned()),
            };
            let parts = |list: &str| {
                list.split('+').filter(|part| !part.is_empty()).map(String::from).collect::<Vec<_>>()
            };
            let is_argument = std::mem::take(&mut follows_option);
            match word.as_str() {
                "-f" | "-F" => {
                    self.lists += 1;
                    if depth >= MAX_DEPTH || self.lists > MAX_LISTS {
                        let cause = format!("file lists nest over {MAX_DEPTH} deep, or are over {MAX_LISTS}");
                        return Err(Error::at(&here, cause).help("look for a list that names itself"));
                    }
                    let inner = found(&value("")?)?;
                    let own = [inner.parent().unwrap_or(&inner)];
                    self.add(
                        &inner,
                        &if word == "-F" { [&own, bases] } else { [bases, &own] }.concat(),
                        depth + 1,
                    )?;
                }
                "-v" => self.place.spares.push(found(&value("")?)?),
                "-y" => {
                    let folder = found(&value("")?)?;
                    self.place.spares.extend(verilog_in(&folder)?);
                    self.place.include.push(folder);
                }
                "-top" | "--top" | "--top-module" => self.place.top = Some(value("")?),
                "-incdir" | "--include" => self.place.include.extend(resolve(&value("")?)),
                "-define" | "--define" | "-d" | "-verilog_define" => self.place.define.push(value("")?),
                "-g" | "-generic" | "-generic_top" | "--generic_top" | "-defparam" | "-gpg" | "-svparam" => {
                    self.place.parameters.push(value("")?.replace("=>", "="))
                }
                "-sv" | "-sverilog" => {}
                word if word.starts_with("+libext+") => {}
                word if let Some(folders) = word.strip_prefix("+incdir+") => {
                    self.place.include.extend(parts(folders).iter().filter_map(|folder| resolve(folder)));
                }
                word if let Some(macros) = word.strip_prefix("+define+") => {
                    self.place.define.extend(parts(macros))
                }
                word if let Some(folder) = word.strip_prefix("-I") => {
                    self.place.include.extend(resolve(&value(folder)?))
                }
                word if let Some(definition) = word.strip_prefix("-D") => {
                    self.place.define.push(value(definition)?)
                }
                word if let Some(name) = word.strip_prefix("-U").or(word.strip_prefix("+undef+")) => {
                    for name in parts(&value(name)?) {
                        self.place.define.retain(|given| given.split('=').next() != Some(&name));
                        self.place.undefine.push(name);
                    }
                }
                "-G" | "-P" => self.place.parameters.push(value("")?),
                word if let Some(setting) = parameter(word) => self.place.parameters.push(setting.to_owned()),
                word if may_change_design(word) => {
                    return Err(Error::at(
                        &here,
                        format!("Kerf does not know the option {word}, which may change the design"),
                    )
                    .help(
                        "write a parameter as -GNAME=VALUE and a macro as +define+NAME=VALUE, or remove it",
                    ));
                }
                word if word.starts_with(['-', '+']) => {
                    follows_option = word.starts_with('-');
                    self.ignored.insert(word.to_owned());
                }
                word if is_argument && !is_verilog(Path::new(word)) && resolve(word).is_none() => {}
                word if resolve(word).is_none()
                    && let Some(moved) = moved(word, bases[0]) =>
                {
                    self.moved.get_or_insert_with(|| {
                        let message = format!(
                            "paths such as {word} do not exist, and are taken from below the list's folder"
                        );
                        Diagnostic::note("moved-paths", message, "make the list's paths relative").at(&here)
                    });
                    self.named.insert(moved);
                }
                word => drop(self.named.insert(found(word)?)),
            }
        }
        Ok(())
    }
}

/// The setting in `option`, if that is one by which some simulator sets a parameter.
fn parameter(option: &str) -> Option<&str> {
    let starts = ["+parameter+", "-pvalue+", "+defparam+", "-G", "-g", "-P"];
    starts.iter().find_map(|start| option.strip_prefix(start)).filter(|setting| setting.contains('='))
}

/// Whether `word` is an option whose name speaks of parameters, macros or more files.
fn may_change_design(word: &str) -> bool {
    let name = word.split('=').next().unwrap_or_default().to_ascii_lowercase();
    let is_warning = ["-w", "+warn", "+lint", "+no", "-no"].iter().any(|start| name.starts_with(start));
    name.starts_with(['-', '+'])
        && !is_warning
        && ["param", "generic", "define", "macro", "pvalue", "-file", "-fi", "libmap"]
            .iter()
            .any(|part| if part.starts_with('-') { name == *part } else { name.contains(part) })
}

/// The file below `folder` that has the longest tail of `name`, an absolute path on another machine.
fn moved(name: &str, folder: &Path) -> Option<PathBuf> {
    let name = name.replace('\\', "/");
    let mut tails =
        name.match_indices('/').map(|(slash, _)| folder.join(name[slash..].trim_start_matches('/')));
    tails.find(|path| path.is_file()).filter(|_| name.starts_with('/') || name.contains(":/"))
}

/// The words outside comments, each with its offset. Quotes hold spaces together, and so does a line that `is_path`.
fn words(text: &str, is_path: impl Fn(&str) -> bool) -> Vec<(usize, &str)> {
    let mut words = Vec::new();
    let mut rest = text.trim_start();
    while let Some(line) = rest.lines().next() {
        let mut is_quoted = false;
        let ends_word = |c: char| {
            is_quoted ^= c == '"';
            c.is_whitespace() && !is_quoted
        };
        let length = if line.starts_with("//") || line.starts_with('#') {
            line.len()
        } else if line.starts_with("/*") {
            rest.find("*/").map_or(rest.len(), |end| end + 2)
        } else {
            let line = line.trim_end();
            let length = line.find(ends_word).filter(|_| !is_path(line)).unwrap_or(line.len());
            words.extend((line != "\\").then(|| (text.len() - rest.len(), &line[..length])));
            length
        };
        rest = rest[length..].trim_start();
    }
    words
}

/// `word` with `$NAME`, `${NAME}` and `$(NAME)` taken from the environment. Only a macro's value keeps its quotes.
fn expand(word: &str, here: &Location) -> Result<String> {
    let word = if word.contains('=') && !word.starts_with('"') {
        word.replace("\\\"", "\"")
    } else {
        word.replace('"', "")
    };
    let mut parts = word.split('$');
    let mut whole = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let bare = || {
            part.split_at(part.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(part.len()))
        };
        let (name, rest) = part
            .strip_prefix(['{', '('])
            .and_then(|inside| inside.split_once(['}', ')']))
            .unwrap_or_else(bare);
        let unset =
            |_| Error::at(here, format!("the variable {name} is not set")).help("set it in the environment");
        whole += &(std::env::var(name).map_err(unset)? + rest);
    }
    Ok(whole)
}
