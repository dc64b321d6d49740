//! The files that one instance of a module opens, and for what memories.

use std::ops::Range;
use std::path::Path;

use super::EXTENSIONS;
use super::conditions::Conditions;
use super::fill::Memory;
use super::paths::literal;
use super::variables::Variables;
use crate::discover::files::has_extension;
use crate::elaborate::eval::Evaluator;
use crate::elaborate::expand::Expansion;
use crate::elaborate::reach::Reached;
use crate::elaborate::scope::{ScopeId, Scopes, Symbol};
use crate::library::Library;
use crate::syntax::Detail;
use crate::syntax::ast::Item;
use crate::syntax::expr::expression;
use crate::syntax::shape::bits_in;
use crate::syntax::value::Value;
use crate::token::{Kind, Tokens};
use crate::vendor::amd;
use crate::vendor::intel::InitFile;

pub(super) enum Name {
    Known(String),
    /// It is the value of a parameter, which Kerf could not follow down the hierarchy.
    Passed,
    Unknown,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Loader {
    /// `$readmemh` or `$readmemb`, or a black box.
    Plain,
    /// One of Intel's memories.
    Intel,
    /// `$fopen`, or a black box's parameter that may be no file's name. It counts only if the design has the file.
    Doubtful,
}

pub(super) struct Load {
    /// The call's token.
    pub at: usize,
    pub name: Name,
    pub memory: Option<Memory>,
    pub loader: Loader,
}

/// The arguments of the call at `at`.
pub(super) fn arguments(tokens: &Tokens, at: usize) -> Vec<Range<usize>> {
    tokens.split(at + 2..tokens.after_group(at + 1, tokens.len()) - 1)
}

/// Whether the system call at `at` reads a file.
pub(super) fn reads_file(tokens: &Tokens, at: usize) -> bool {
    let is_read =
        || arguments(tokens, at).get(1).is_some_and(|mode| tokens.get(mode.start).starts_with("\"r"));
    tokens.get(at).starts_with("$readmem") || tokens.get(at) == "$fopen" && is_read()
}

/// The file's name, if the call at `at` has it written out.
pub(super) fn written_name(tokens: &Tokens, at: usize) -> Option<String> {
    (tokens.kind(at + 2) == Kind::Text && tokens.get(at + 3) == ",").then(|| literal(tokens.get(at + 2)))
}

/// Those of the `calls` in its module that `instance` makes, or what it loads as a vendor's part.
pub(super) fn loads(library: &Library, instance: &Reached, calls: &[usize]) -> Vec<Load> {
    if library.outside(instance.module).is_some() {
        return of_vendor(library, instance);
    }
    let tokens = library.tokens(instance.module);
    let loader = |at| if tokens.get(at) == "$fopen" { Loader::Doubtful } else { Loader::Plain };
    let expand = |overrides| Expansion::new(library, instance.module, Detail::Structure, overrides).ok();
    let Some(expansion) = instance.overrides.as_ref().and_then(expand) else {
        let unwritten = |at| if tokens.get(at + 3) == "," { Name::Passed } else { Name::Unknown };
        let name = |at| written_name(tokens, at).map_or_else(|| unwritten(at), Name::Known);
        return calls
            .iter()
            .map(|&at| Load { at, name: name(at), memory: None, loader: loader(at) })
            .collect();
    };
    let mut loads = Vec::new();
    for &at in calls {
        let arguments = arguments(tokens, at);
        let Some(name) = arguments.first() else { continue };
        let conditions = Conditions::of(library, instance.module, at);
        for scope in scopes_of(&expansion, at) {
            let variables = Variables::new(&expansion, scope);
            if variables.holds(&conditions) == Some(false) {
                continue;
            }
            let computed = || {
                variables
                    .value(&expression(tokens, name.clone()), name.clone())
                    .map(|value| file_name(&value))
            };
            let memory =
                memory(&expansion.evaluator(scope), tokens, &arguments, tokens.get(at) == "$readmemb");
            let name = written_name(tokens, at).or_else(computed).map_or(Name::Unknown, Name::Known);
            loads.push(Load { at, name, memory, loader: loader(at) });
        }
    }
    loads.retain(|load| !matches!(&load.name, Name::Known(name) if name.is_empty()));
    loads
}

fn file_name(value: &Value) -> String {
    String::from_utf8_lossy(&value.bits().to_bytes_be()).replace('\0', "").replace('\\', "/")
}

/// What `instance`, a black box or one of Intel's memories, loads or may load.
fn of_vendor(library: &Library, instance: &Reached) -> Vec<Load> {
    let (at, is_intel) =
        (library.outline(instance.module).name, library.memory_model(instance.module).is_some());
    let loader = if is_intel { Loader::Intel } else { Loader::Plain };
    let Some(overrides) = &instance.overrides else {
        return vec![Load {
            at,
            name: Name::Passed,
            memory: None,
            loader: if is_intel { loader } else { Loader::Doubtful },
        }];
    };
    if is_intel {
        let load = |InitFile { name, words, width }| Load {
            at,
            name: Name::Known(name),
            memory: Some(Memory { words, width, is_binary: false }),
            loader,
        };
        return Vec::from_iter(InitFile::of(overrides).map(load));
    }
    let memory = library.primitive_model(instance.module).map(|_| {
        let (words, width) = amd::memory_size(overrides);
        Memory { words, width, is_binary: false }
    });
    let texts =
        overrides.iter().filter_map(|(_, value)| value.as_ref().filter(|value| value.size().width >= 24));
    let names = texts.map(file_name).filter(|name| name.contains('.') && !name.contains(char::is_control));
    let load = |name: String| {
        let loader = if has_extension(Path::new(&name), &EXTENSIONS) { loader } else { Loader::Doubtful };
        Load { at, name: Name::Known(name), memory, loader }
    };
    names.map(load).collect()
}

/// Each scope in which the token `at` exists.
fn scopes_of(expansion: &Expansion, at: usize) -> Vec<ScopeId> {
    let pieces = &expansion.library.outline(expansion.module).pieces;
    if pieces.iter().any(|piece| piece.depth == 0 && piece.tokens.contains(&at)) {
        return vec![Scopes::ROOT];
    }
    let holds = |item: &Item| match item {
        Item::Skipped(tokens) => tokens.contains(&at),
        Item::Process(process) => process.tokens.contains(&at),
        _ => false,
    };
    expansion.items.iter().filter(|(_, item)| holds(item)).map(|&(scope, _)| scope).collect()
}

fn memory(
    evaluator: &Evaluator,
    tokens: &Tokens,
    arguments: &[Range<usize>],
    is_binary: bool,
) -> Option<Memory> {
    let name = arguments.get(1).filter(|name| name.len() == 1)?;
    let (_, &Symbol::Net(net)) = evaluator.scopes.lookup(evaluator.scope, tokens.name(name.start))? else {
        return None;
    };
    let shape = evaluator.scopes.nets[net].shape.as_ref().ok()?;
    let (array, word) = shape.dimensions.split_at(shape.unpacked);
    let address = |range: &Range<usize>| evaluator.index(&expression(tokens, range.clone())).ok();
    let words = match (&arguments[2..], array) {
        ([first, last], _) => address(first)?.abs_diff(address(last)?) + 1,
        ([first], [bounds]) => address(first)?.abs_diff(bounds.left.max(bounds.right)) + 1,
        _ => bits_in(array),
    };
    Some(Memory { words, width: bits_in(word), is_binary })
}
