//! The names by which one design's Verilog could meet another's, and a copy in which some of them are changed.

use std::ops::Range;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::token::{Kind, lex};

/// Those that a macro's name follows.
const MACRO_DIRECTIVES: [&str; 5] = ["`define", "`undef", "`ifdef", "`ifndef", "`elsif"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    /// An identifier, and whether it is declared here as a module, a package or the like.
    Name {
        declares: bool,
    },
    Macro {
        defines: bool,
    },
    /// What follows the last slash of a string.
    FileName,
}

/// Tells `visit` of each name in `text`, which starts at `offset`, and in the macros that it defines.
fn walk<'a>(text: &'a str, offset: usize, mut before: &'a str, visit: &mut impl FnMut(Use, Range<usize>)) {
    for token in lex(text).filter(|token| !matches!(token.kind, Kind::Comment | Kind::Attribute)) {
        let (word, Range { start, end }) = (&text[token.span()], token.span());
        let mut tell =
            |what, skip: usize, trim: usize| visit(what, offset + start + skip..offset + end - trim);
        match (token.kind, before) {
            (Kind::Name, _) if MACRO_DIRECTIVES.contains(&before) => {
                tell(Use::Macro { defines: before == "`define" }, 0, 0);
            }
            (Kind::Name, _) => {
                let declares =
                    ["module", "macromodule", "package", "interface", "primitive"].contains(&before);
                tell(Use::Name { declares }, usize::from(word.starts_with('\\')), 0);
            }
            (Kind::Text, _) => tell(Use::FileName, word.rfind('/').unwrap_or(0) + 1, 1),
            (Kind::Directive, _) => {
                match word.strip_prefix("`define").filter(|rest| rest.starts_with([' ', '\t'])) {
                    Some(rest) => walk(rest, offset + end - rest.len(), "`define", visit),
                    None => tell(Use::Macro { defines: false }, 1, 0),
                }
            }
            _ => {}
        }
        before = if ["automatic", "static"].contains(&word) { before } else { word };
    }
}

/// The types, constants and functions that `text` declares outside any module, and some that it only uses there.
fn file_scope_names(text: &str) -> Vec<&str> {
    let (mut names, mut before) = (Vec::new(), "");
    // The keyword that ends what is being skipped, and that which will end the function whose head this is.
    let (mut closing, mut routine, mut depth, mut is_enum) = (None, None, 0, false);
    for token in lex(text).filter(|token| token.kind != Kind::Comment) {
        let word = &text[token.span()];
        match word {
            _ if closing.is_some() => _ = closing.take_if(|end| word.strip_prefix("end") == Some(*end)),
            "module" | "macromodule" => closing = Some("module"),
            "package" | "interface" | "program" | "primitive" | "class" => closing = Some(word),
            "function" | "task" => routine = Some(word),
            "(" | ";" if depth == 0 && routine.is_some() => closing = routine.take(),
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            "enum" | ";" => is_enum = word == "enum",
            _ if token.kind != Kind::Name || MACRO_DIRECTIVES.contains(&before) => {}
            _ => names.extend((depth <= i32::from(is_enum)).then_some(word)),
        }
        before = word;
    }
    names
}

/// What some files declare and use.
#[derive(Default)]
pub(crate) struct Vocabulary<'a> {
    /// Modules, packages, and all else that is declared outside those.
    pub units: FxHashSet<&'a str>,
    pub macros: FxHashSet<&'a str>,
    /// Those that are defined, tested or expanded.
    pub macros_used: FxHashSet<&'a str>,
    pub file_names: FxHashSet<&'a str>,
}

impl<'a> Vocabulary<'a> {
    /// `files` has names and texts.
    pub fn of(files: &'a [(String, String)]) -> Self {
        let mut words = Self::default();
        for (_, text) in files {
            words.units.extend(file_scope_names(text));
            walk(text, 0, "", &mut |what, span| {
                let word = &text[span];
                match what {
                    Use::Name { declares } => words.units.extend(declares.then_some(word)),
                    Use::Macro { defines } => {
                        words.macros.extend(defines.then_some(word));
                        words.macros_used.insert(word);
                    }
                    Use::FileName => _ = words.file_names.insert(word),
                }
            });
        }
        words
    }
}

/// The names to which one design's `label` is added.
pub(crate) struct Renaming {
    pub label: String,
    pub units: FxHashSet<String>,
    pub macros: FxHashSet<String>,
    pub files: FxHashSet<String>,
}

impl Renaming {
    fn new_name(&self, what: Use, name: &str) -> Option<String> {
        let label = &self.label;
        match what {
            Use::Name { .. } => self.units.contains(name).then(|| format!("{name}__{label}")),
            Use::Macro { .. } => self.macros.contains(name).then(|| format!("{name}__{label}")),
            Use::FileName => self.files.contains(name).then(|| format!("{label}.{name}")),
        }
    }

    pub fn unit(&self, name: &str) -> String {
        self.new_name(Use::Name { declares: false }, name).unwrap_or_else(|| name.to_owned())
    }

    pub fn data_path(&self, path: &Path) -> PathBuf {
        let name = self.new_name(Use::FileName, &path.file_name().unwrap_or_default().to_string_lossy());
        name.map_or_else(|| path.to_owned(), |name| path.with_file_name(name))
    }

    pub fn apply(&self, text: &str) -> String {
        let (mut copy, mut copied) = (String::new(), 0);
        walk(text, 0, "", &mut |what, span| {
            if let Some(name) = self.new_name(what, &text[span.clone()]) {
                copy.extend([&text[copied..span.start], &name]);
                copied = span.end;
            }
        });
        copy + &text[copied..]
    }
}
