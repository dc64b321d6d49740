//! As much of VHDL as a black box needs: an entity's generics and ports, and the files that it depends on.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use indexmap::IndexSet;
use logos::Logos;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::ports::{Interface, keyword};
use super::two_sources;
use crate::discover::files::has_extension;
use crate::discover::namesakes::{differ, is_simulation_copy};
use crate::error::{File, Result};
use crate::library::Library;

#[derive(Logos)]
#[logos(skip r"\s+")]
#[logos(skip(r"--[^\n]*", allow_greedy = true))]
#[logos(skip r"/\*([^*]|\*+[^*/])*\*+/")]
enum Word {
    #[regex(r#"[a-zA-Z0-9_]+|"[^"\n]*"|'.'|:=|[():;,']"#)]
    Any,
}

/// The words of one file, in lower case.
struct Text {
    path: PathBuf,
    words: Vec<String>,
    /// The entities and packages that it declares or gives a body.
    units: FxHashSet<String>,
}

impl Text {
    fn read(path: &Path) -> Option<Self> {
        let text = File::read(path).ok()?.text.to_ascii_lowercase();
        let words =
            Word::lexer(&text).spanned().map(|(_, span)| text.get(span).unwrap_or_default().to_owned());
        let words = Vec::from_iter(words);
        let units = words.windows(4).filter_map(|words| {
            match [&words[0], &words[1], &words[2], &words[3]].map(String::as_str) {
                ["entity" | "package", name, "is", _]
                | ["package", "body", name, "is"]
                | ["architecture", _, "of", name] => Some(name.to_owned()),
                _ => None,
            }
        });
        Some(Self { path: path.to_owned(), units: units.collect(), words })
    }

    fn entity(&self, name: &str) -> Option<Interface> {
        self.units.get(name)?;
        let start = self.words.windows(3).position(|words| words == ["entity", name, "is"])?;
        let mut rest = &self.words[start + 3..];
        let mut clause = |word: &str| {
            let Some([_, _, inside @ ..]) =
                Some(rest).filter(|rest| rest.first().is_some_and(|first| first == word))
            else {
                return Vec::new();
            };
            let (declared, length) = declarations(inside);
            rest = inside.get(length + 2..).unwrap_or_default();
            declared
        };
        let parameters = clause("generic").into_iter().map(|(name, _)| name).collect();
        Some(Interface { parameters, ports: clause("port"), children: Vec::new() })
    }
}

/// The names declared up to the bracket that closes `words`, each with its direction, and where that bracket is.
fn declarations(words: &[String]) -> (Vec<(String, &'static str)>, usize) {
    let (mut declared, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, word) in words.iter().enumerate() {
        match word.as_str() {
            "(" => depth += 1,
            ")" if depth == 0 => return (declared, at),
            ")" => depth -= 1,
            ";" => start = at + 1,
            ":" => {
                let direction = keyword(words.get(at + 1).map_or("", String::as_str));
                let names = words[start..at]
                    .iter()
                    .filter(|word| ![",", "signal", "constant"].contains(&word.as_str()));
                declared.extend(names.map(|name| (name.clone(), direction)));
            }
            _ => {}
        }
    }
    (declared, words.len())
}

/// The VHDL files of a design, read when first asked for.
pub(super) struct Entities {
    paths: Vec<PathBuf>,
    texts: OnceLock<Vec<Text>>,
}

impl Entities {
    pub fn new(files: &[PathBuf]) -> Self {
        let all: Vec<_> = files.iter().filter(|path| has_extension(path, &["vhd", "vhdl"])).collect();
        let is_copy = |path: &Path| {
            all.iter().any(|other| {
                *other != path && other.file_name() == path.file_name() && is_simulation_copy(path, other)
            })
        };
        let paths = all.iter().filter(|path| !is_copy(path)).map(|&path| path.clone()).collect();
        Self { paths, texts: OnceLock::new() }
    }

    /// The files that the entity `name` needs, its own first, and its interface.
    pub fn find(&self, name: &str, library: &Library) -> Result<Option<(Vec<PathBuf>, Interface)>> {
        let texts =
            self.texts.get_or_init(|| self.paths.par_iter().filter_map(|path| Text::read(path)).collect());
        let name = name.to_ascii_lowercase();
        let mut entities =
            texts.iter().enumerate().filter_map(|(index, text)| Some((index, text.entity(&name)?)));
        let Some((own, mut interface)) = entities.next() else { return Ok(None) };
        if let Some((rival, _)) = entities.find(|(other, _)| differ(&texts[own].path, &texts[*other].path)) {
            return Err(two_sources(&name, &texts[own].path, &texts[rival].path));
        }
        let (mut needed, mut mentioned) = (IndexSet::from([own]), FxHashSet::default());
        let mut next = 0;
        while let Some(&index) = needed.get_index(next) {
            mentioned.extend(texts[index].words.iter().map(String::as_str));
            needed.extend(
                (0..texts.len())
                    .filter(|&other| texts[other].units.iter().any(|unit| mentioned.contains(&**unit))),
            );
            next += 1;
        }
        let components = needed
            .iter()
            .flat_map(|&index| texts[index].words.windows(2))
            .filter(|words| words[0] == "component");
        let components: FxHashSet<_> =
            components.map(|words| &words[1]).filter(|component| **component != name).collect();
        let modules = library.modules().map(|module| library.name(module));
        interface.children = modules
            .filter(|module| components.contains(&module.to_ascii_lowercase()))
            .map(String::from)
            .collect();
        Ok(Some((needed.into_iter().map(|index| texts[index].path.clone()).collect(), interface)))
    }
}
