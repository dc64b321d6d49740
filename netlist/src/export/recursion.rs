//! Spares a simulator the recursive functions that nothing calls.
//!
//! AMD's AXI4-Stream cores all include a header with one, and Verilator 5.006 refuses it even so. A function goes by its
//! name. If a simulator does call one that is left out, it stops.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::library::{Library, ModuleId};
use crate::preprocess::pragma::blank;
use crate::token::Tokens;

/// The name and the tokens of each function.
fn functions(tokens: &Tokens) -> Vec<(&str, Range<usize>)> {
    let (mut found, mut start) = (Vec::new(), None);
    for at in 0..tokens.len() {
        match tokens.get(at) {
            "function" => start = Some(at),
            "endfunction" => found.extend(start.take().and_then(|start| {
                let mut next = start;
                while next + 1 < at && !matches!(tokens.get(next + 1), "(" | ";") {
                    next = if tokens.get(next + 1) == "[" {
                        tokens.after_group(next + 1, at) - 1
                    } else {
                        next + 1
                    };
                }
                let end = if tokens.get(at + 1) == ":" { at + 3 } else { at + 1 };
                (next > start).then(|| (tokens.name(next), start..end))
            })),
            _ => {}
        }
    }
    found
}

fn calls(tokens: &Tokens, range: Range<usize>) -> impl Iterator<Item = &str> {
    range.filter(|&at| tokens.get(at + 1) == "(").map(|at| tokens.name(at))
}

/// The functions in `hierarchy` that are recursive or call one that is, if no module calls any of them.
pub(crate) fn uncalled(library: &Library, hierarchy: &[ModuleId]) -> BTreeSet<String> {
    let having = |word: &str| {
        let sources = FxHashSet::from_iter(hierarchy.iter().map(|&module| library.source_of(module)));
        let sources = sources.into_iter().map(|source| &library.sources[source].tokens);
        Vec::from_iter(sources.filter(|tokens| tokens.text.contains(word)))
    };
    let mut all = Vec::new();
    for tokens in having("automatic") {
        for (name, range) in functions(tokens) {
            let body = tokens.after(";", range.clone())..range.end;
            all.push((name, FxHashSet::from_iter(calls(tokens, body))));
        }
    }
    let mut uncalled = BTreeSet::new();
    for &(recursive, _) in all.iter().filter(|(name, called)| called.contains(name)) {
        if uncalled.contains(recursive) {
            continue;
        }
        let mut group = BTreeSet::from([recursive]);
        while let Some(&(caller, _)) = all
            .iter()
            .find(|(name, called)| !group.contains(name) && group.iter().any(|one| called.contains(one)))
        {
            group.insert(caller);
        }
        let is_called_in = |tokens: &Tokens| {
            let own = Vec::from_iter(functions(tokens).into_iter().filter(|(name, _)| group.contains(name)));
            (0..tokens.len()).any(|at| {
                group.contains(tokens.name(at)) && !own.iter().any(|(_, range)| range.contains(&at))
            })
        };
        if !group.iter().flat_map(|name| having(name)).any(is_called_in) {
            uncalled.extend(group.into_iter().map(str::to_owned));
        }
    }
    uncalled
}

/// `text` with blanks in place of the functions `names`, if it has any.
pub(super) fn without(text: &str, names: &BTreeSet<String>) -> Option<String> {
    names.iter().find(|name| text.contains(*name))?;
    let (tokens, mut shorter) = (Tokens::new(text.to_owned()), None);
    for (_, range) in functions(&tokens).into_iter().filter(|(name, _)| names.contains(*name)) {
        let bytes = tokens.span(range.start).start..tokens.span(range.end - 1).end;
        blank(shorter.get_or_insert_with(|| text.to_owned()), bytes);
    }
    shorter
}
