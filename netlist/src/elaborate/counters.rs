//! Finds the integers that only count the passes of loops. They carry nothing from one process to another.

use rustc_hash::FxHashSet;

use crate::token::{Kind, Tokens};

/// The names that occur only where they are declared, and within a `for` that begins by setting them.
pub(super) fn counters(tokens: &Tokens) -> FxHashSet<String> {
    let (mut found, mut others) = (FxHashSet::default(), FxHashSet::default());
    let mut open: Vec<(&str, usize)> = Vec::new();
    let mut is_declaring = false;
    for at in 0..tokens.len() {
        open.retain(|&(_, end)| at < end);
        if tokens.get(at) == "for" && tokens.kind(at + 2) == Kind::Name && tokens.get(at + 3) == "=" {
            let (name, body) = (tokens.name(at + 2), tokens.after_group(at + 1, tokens.len()));
            if tokens.names(at + 4..tokens.after(";", at + 2..body)).all(|read| read != name) {
                found.insert(name);
                open.push((name, first_statement_end(tokens, body)));
            }
        }
        is_declaring = match tokens.get(at) {
            "integer" | "int" => at == 0 || tokens.get(at - 1) != "output",
            word => is_declaring && (word == "," || tokens.kind(at) == Kind::Name),
        };
        if tokens.kind(at) == Kind::Name
            && !is_declaring
            && open.iter().all(|&(name, _)| name != tokens.name(at))
        {
            others.insert(tokens.name(at));
        }
    }
    found.difference(&others).map(|&name| name.to_owned()).collect()
}

/// The index after the first assignment or block from `start` on. A loop's body goes at least so far.
fn first_statement_end(tokens: &Tokens, start: usize) -> usize {
    let mut depth = 0;
    let is_last = |&at: &usize| {
        let word = tokens.get(at);
        depth += i32::from(matches!(word, "begin" | "(")) - i32::from(matches!(word, "end" | ")"));
        depth <= 0 && matches!(word, ";" | "end")
    };
    (start..tokens.len()).find(is_last).map_or(tokens.len(), |at| at + 1)
}
