//! Macros from `-D`, `kerf.yaml` or a file list.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::branches::Branches;
use super::definition::{Defines, Definition};
use crate::error::{Error, Result};
use crate::token::{Kind, lex};

pub(crate) const SYNTHESIS: &str = "SYNTHESIS";

/// The macros that the tools which Kerf runs define by themselves, and a vendor's synthesis does not.
const TOOL_MACROS: [&str; 8] = [
    "VERILATOR",
    "VERILATOR_TIMING",
    "verilator",
    "verilator3",
    "SYSTEMVERILOG",
    "__ICARUS__",
    "YOSYS",
    "FORMAL",
];

/// Starts the name of a macro that says that a copy has changed one of those, and is to put it back.
const MARK: &str = "KERF_SWAPPED_";

/// Values by name, and none for a macro that is to stay undefined.
#[derive(Default)]
pub(crate) struct Given(IndexMap<String, Option<String>>);

impl Given {
    /// Each of `definitions` is `NAME=VALUE`, or `NAME` for the value 1. The last of one name counts.
    /// Those of `undefined` that have no definition stay so, whatever other files say.
    pub fn new(definitions: &[String], undefined: &[String]) -> Result<Self> {
        let parse = |definition: &String| {
            let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
            let is_name = lex(name)
                .next()
                .is_some_and(|token| token.kind == Kind::Name && token.span().len() == name.len());
            if !is_name || value.contains(['\n', '\r']) || value.ends_with('\\') {
                return Err(Error::new(format!("{definition:?} does not define a macro"))
                    .help("write NAME or NAME=VALUE, on one line"));
            }
            let mut tokens = lex(value).map(|token| (token.kind, &value[token.span()]));
            if tokens.any(|(kind, word)| match kind {
                Kind::Comment => word.starts_with("/*") && !word[2..].ends_with("*/"),
                _ => kind == Kind::Unknown && word.starts_with('"'),
            }) {
                return Err(Error::new("a macro's value is not Verilog").help("close its string or comment"));
            }
            Ok((name.to_owned(), Some(value.to_owned())))
        };
        let undefined = undefined.iter().map(|name| parse(name).map(|(name, _)| (name, None)));
        Ok(Self(undefined.chain(definitions.iter().map(parse)).collect::<Result<_>>()?))
    }

    /// Whether the user has chosen what `name` is.
    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// Whether `name` is defined before the first file.
    pub fn defines(&self, name: &str) -> bool {
        name == SYNTHESIS || self.0.get(name).is_some_and(Option::is_some)
    }

    /// The macros before the first file.
    pub fn definitions(&self) -> Defines {
        let given = self.0.iter().filter_map(|(name, value)| Some((&**name, value.as_deref()?)));
        let define = |text: &str| Arc::new(Definition { parameters: None, text: text.to_owned() });
        given.chain([(SYNTHESIS, "1")]).map(|(name, text)| (name.to_owned(), define(text))).collect()
    }

    /// Verilog that defines those for which `is_wanted`, and that leaves alone what an earlier file defined.
    pub fn verilog(&self, is_wanted: impl Fn(&str) -> bool) -> String {
        let wanted = self
            .0
            .iter()
            .filter_map(|(name, value)| value.as_ref().filter(|_| is_wanted(name)).zip(Some(name)));
        wanted.map(|(value, name)| format!("`ifndef {name}\n`define {name} {value}\n`endif\n")).collect()
    }

    /// Verilog that puts those for which `is_wanted` back as they were given.
    pub fn restored(&self, is_wanted: impl Fn(&str) -> bool) -> String {
        let wanted = self.0.keys().filter(|name| is_wanted(name));
        wanted.map(|name| undefine(name)).collect::<String>() + &self.verilog(is_wanted)
    }
}

pub(crate) fn undefine(name: &str) -> String {
    format!("`ifdef {name}\n`undef {name}\n`endif\n")
}

/// Verilog after which a simulator has the macros of a synthesis tool.
pub(crate) fn for_synthesis() -> String {
    format!("`ifndef {SYNTHESIS}\n`define {SYNTHESIS} 1\n`endif\n")
        + &String::from_iter(TOOL_MACROS.map(undefine))
}

/// `text` such that any tool takes its branches for synthesis, and has its own macros again afterwards. It is a
/// part of `whole`, all of whose parts get the same head and tail. `branches` tell of the tests in other files' macros.
pub(crate) fn as_for_synthesis(text: &str, whole: &str, given: &Given, branches: &Branches) -> String {
    if !whole.contains("`if") && branches.inputs.is_empty() || whole.contains(MARK) {
        return text.to_owned();
    }
    let mut tested = FxHashSet::from_iter(branches.inputs.keys().map(String::as_str));
    let mut tokens = lex(whole).filter(|token| token.kind != Kind::Comment).map(|token| &whole[token.span()]);
    while let Some(word) = tokens.next() {
        match word {
            "`ifdef" | "`ifndef" | "`elsif" => tested.extend(tokens.next()),
            // A macro's body may test one too.
            _ if word.starts_with("`define") && word.contains("`if") => {
                tested.extend(word.split_whitespace())
            }
            _ => {}
        }
    }
    let (mut head, mut tail) = (String::new(), String::new());
    for name in TOOL_MACROS.into_iter().chain([SYNTHESIS]).filter(|name| tested.contains(name)) {
        let (set, unset) = (format!("`define {name} 1"), format!("`undef {name}"));
        let (test, swap, back) =
            if given.defines(name) { ("ifndef", set, unset) } else { ("ifdef", unset, set) };
        head += &format!("`{test} {name}\n{swap}\n`define {MARK}{name}\n`endif\n");
        tail += &format!("\n`ifdef {MARK}{name}\n`undef {MARK}{name}\n{back}\n`endif\n");
    }
    head + text + &tail
}

/// Whether the copy `text` puts the macro `name` back as it found it.
pub(crate) fn is_put_back(text: &str, name: &str) -> bool {
    name.starts_with(MARK)
        || (name == SYNTHESIS || TOOL_MACROS.contains(&name)) && text.contains(&format!("{MARK}{name}"))
}
