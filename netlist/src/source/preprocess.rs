//! Macros and conditional text: from the files of a folder to the tokens that synthesis would see.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use sv_parser::{Defines, PreprocessedText};

use super::include::Expanded;
use super::token::{Kind, Tokens, lex};
use crate::error::{Error, Location, Result};

/// One `.v` or `.sv` file, preprocessed.
pub(crate) struct Source {
    pub path: PathBuf,
    pub expanded: Expanded,
    pub tokens: Tokens,
    /// The sources whose macros this one uses, in the order in which a tool must read them.
    pub prerequisites: Vec<usize>,
    /// Why preprocessing failed. It matters only if one of the file's modules is used.
    pub fault: Option<Error>,
    origins: Option<PreprocessedText>,
}

impl Source {
    pub fn locate(&self, token: usize) -> Location {
        self.expanded.locate(self.offset(token))
    }

    /// The names in all branches of each `ifdef` in the text that became `tokens`.
    pub fn conditional_names(&self, tokens: Range<usize>) -> Vec<&str> {
        let whole = if self.origins.is_some() { self.expanded.text.as_str() } else { "" };
        let text = whole.get(self.offset(tokens.start)..self.offset(tokens.end - 1)).unwrap_or(whole);
        let mut depth = 0;
        let inside = lex(text).filter(|token| {
            depth += match &text[token.span()] {
                "`ifdef" | "`ifndef" => 1,
                "`endif" => -1,
                _ => 0,
            };
            depth > 0 && token.kind == Kind::Name
        });
        inside.map(|token| text[token.span()].trim_start_matches('\\')).collect()
    }

    /// Where `token` is in the text before preprocessing.
    fn offset(&self, token: usize) -> usize {
        let offset = self.tokens.span(token).start;
        // The text of a macro has no place of its own here, so it takes that of the text before it.
        let origin = self.origins.as_ref().map_or(Some(offset), |text| {
            (0..=offset)
                .rev()
                .find_map(|at| text.origin(at).filter(|(path, _)| **path == self.path))
                .map(|o| o.1)
        });
        origin.unwrap_or(0).min(self.expanded.text.len())
    }
}

/// What one file does with macros.
#[derive(Default)]
struct Macros {
    defined: HashSet<String>,
    used: BTreeSet<String>,
    tested: BTreeSet<String>,
    has_directives: bool,
    has_modules: bool,
    /// Text between `translate_off` and `translate_on`.
    hidden: Vec<Range<usize>>,
}

impl Macros {
    fn of(text: &str) -> Self {
        let mut macros = Self::default();
        let mut off = None;
        let mut tokens = lex(text);
        while let Some(token) = tokens.next() {
            let word = &text[token.span()];
            match token.kind {
                Kind::Comment if is_pragma(word, "translate_off") => off = off.or(Some(token.span().start)),
                Kind::Comment if is_pragma(word, "translate_on") => {
                    macros.hidden.extend(off.take().map(|start| start..token.span().end));
                }
                Kind::Keyword => macros.has_modules |= word == "module",
                Kind::Directive if token.is_macro(text) => {
                    macros.has_directives = true;
                    if let Some(definition) = word.strip_prefix("`define") {
                        let mut inner = lex(definition).map(|token| &definition[token.span()]);
                        macros.defined.extend(inner.next().map(String::from));
                        macros.used.extend(inner.filter_map(|word| word.strip_prefix('`')).map(String::from));
                    } else if matches!(word, "`ifdef" | "`ifndef" | "`elsif") {
                        macros.tested.extend(tokens.next().map(|name| text[name.span()].to_owned()));
                    } else {
                        macros.used.insert(word[1..].to_owned());
                    }
                }
                _ => {}
            }
        }
        macros
    }

    /// `text` with the hidden parts blanked, byte for byte.
    fn visible(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for range in &self.hidden {
            text.replace_range(range.clone(), &" ".repeat(range.len()));
        }
        text
    }
}

fn is_pragma(comment: &str, pragma: &str) -> bool {
    let mut words = comment.trim_matches(['/', '*']).split_whitespace();
    words.next().is_some_and(|tool| ["synthesis", "synopsys", "pragma"].contains(&tool))
        && words.next() == Some(pragma)
}

/// Reads `paths`. A file that another one includes is not a source of its own.
pub(crate) fn read_sources(paths: &[PathBuf], all_files: &[PathBuf]) -> Result<Vec<Source>> {
    let read: Vec<_> = paths.par_iter().map(|path| Ok((path, Expanded::read(path, all_files)?))).collect();
    let mut files = read.into_iter().collect::<Result<Vec<_>>>()?;
    let included: HashSet<_> =
        files.iter().flat_map(|f| &f.1.included).flat_map(|p| p.canonicalize()).collect();
    files.retain(|(path, _)| !path.canonicalize().is_ok_and(|path| included.contains(&path)));

    let macros: Vec<_> = files.par_iter().map(|(_, file)| Macros::of(&file.text)).collect();
    let mut definers = HashMap::new();
    for (index, file) in macros.iter().enumerate() {
        for name in &file.defined {
            let known = definers.entry(name.as_str()).or_insert(index);
            if macros[*known].has_modules && !file.has_modules {
                *known = index;
            }
        }
    }
    let views: Vec<_> = (0..files.len())
        .into_par_iter()
        .map(|index| {
            let mut order = Vec::new();
            visit_prerequisites(index, &macros, &definers, &mut HashSet::new(), &mut order);
            order.pop();
            let visible = |index: usize| macros[index].visible(&files[index].1.text);
            if !macros[index].has_directives {
                return (order, Tokens::new(visible(index)), None, None);
            }
            // What Kerf copies into a top-level goes to synthesis, so it must be what synthesis would have seen.
            let defines =
                order.iter().fold(Defines::from([("SYNTHESIS".to_owned(), None)]), |defines, &earlier| {
                    preprocess(&visible(earlier), files[earlier].0, &defines).map_or(defines, |done| done.1)
                });
            match preprocess(&visible(index), files[index].0, &defines) {
                Ok((text, _)) => (order, Tokens::new(without_undefs(text.text())), Some(text), None),
                Err(error) => {
                    (order, Tokens::new(visible(index)), None, Some(explain(error, &files[index].1)))
                }
            }
        })
        .collect();
    let sources =
        files.into_iter().zip(views).map(|((path, expanded), (prerequisites, tokens, origins, fault))| {
            Source { path: path.clone(), expanded, tokens, prerequisites, fault, origins }
        });
    Ok(sources.collect())
}

/// A macro that a file uses may come from any file. One that it only tests must come from a file with no
/// modules, so that a test bench lying about cannot change the design.
fn visit_prerequisites(
    index: usize,
    macros: &[Macros],
    definers: &HashMap<&str, usize>,
    seen: &mut HashSet<usize>,
    order: &mut Vec<usize>,
) {
    if !seen.insert(index) {
        return;
    }
    let file = &macros[index];
    let definer =
        |name: &String| definers.get(name.as_str()).copied().filter(|_| !file.defined.contains(name));
    let headers = file.tested.iter().filter_map(definer).filter(|&other| !macros[other].has_modules);
    for other in file.used.iter().filter_map(definer).chain(headers) {
        visit_prerequisites(other, macros, definers, seen, order);
    }
    order.push(index);
}

fn preprocess(
    text: &str,
    path: &Path,
    defines: &Defines,
) -> Result<(PreprocessedText, Defines), sv_parser::Error> {
    sv_parser::preprocess_str(text, path, defines, &[] as &[&Path], false, false, 0, 0)
}

/// The preprocessor leaves each `undef` in its output, with the name after it.
fn without_undefs(text: &str) -> String {
    let mut clean = text.to_owned();
    let mut tokens = lex(if text.contains("`undef") { text } else { "" });
    while tokens.any(|token| &text[token.span()] == "`undef") {
        if let Some(name) = tokens.next() {
            clean.replace_range(name.span(), &" ".repeat(name.span().len()));
        }
    }
    clean
}

fn explain(error: sv_parser::Error, file: &Expanded) -> Error {
    use sv_parser::Error::{DefineArgNotFound, DefineNoArgs, DefineNotFound, File, Include, Preprocess};
    let near = |text: &str| file.locate(file.text.find(text).unwrap_or(0));
    match error {
        Include { source } => explain(*source, file),
        File { path, .. } => {
            let name = path.to_string_lossy();
            Error::at(&near(&name), format!("the included file {name} is not in the design folder"))
                .help("copy it into the folder")
        }
        DefineNotFound(name) => {
            Error::at(&near(&format!("`{name}")), format!("macro `{name} is not defined"))
                .help("add the file that defines it to the design folder")
        }
        DefineNoArgs(name) | DefineArgNotFound(name) => {
            Error::at(&near(&name), format!("a macro is used with an argument missing ({name})"))
        }
        Preprocess(at) => Error::at(&file.locate(at.map_or(0, |at| at.1)), "syntax error")
            .help("look for a comment, a string or an `ifdef that is never closed"),
        other => Error::at(&near("`"), format!("cannot expand this file's macros: {other}"))
            .help("look for a macro that uses itself"),
    }
}
