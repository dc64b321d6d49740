//! Follows a file's `ifdef`s and pragmas: which text synthesis reads, and which macros that depends on.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::expansion::Made;
use super::pragma::{Pragma, blank};
use crate::token::{Kind, lex};

/// The way that synthesis takes through one file.
#[derive(Default)]
pub(crate) struct Branches {
    /// The text that `translate_off` hides, and the pragmas themselves. Conditionals stay, so that they pair up.
    pub hidden: Vec<Range<usize>>,
    /// The branches that are not taken.
    untaken: Vec<Range<usize>>,
    /// The macros that it tests or expands before it sets them, and where.
    pub inputs: BTreeMap<String, usize>,
    /// The macros whose text matters to it, and not only whether they are defined.
    pub expanded: FxHashSet<String>,
    /// The macros that it defines or undefines, and where it last does.
    pub outputs: BTreeMap<String, usize>,
    /// Those that it sets under no condition.
    pub settled: FxHashSet<String>,
    /// For each `ifndef NAME` that goes on with `define NAME`, a hash of the text directly under it.
    pub guards: FxHashMap<String, u64>,
    /// Where it names a file to include.
    pub includes: Vec<usize>,
}

/// An `ifdef` that is open.
struct Condition {
    /// Whether a branch has been taken, or none can be.
    is_decided: bool,
    is_taken: bool,
    guard: Option<(String, DefaultHasher)>,
    /// The macro that it tests, if it is an `ifdef` with an empty first branch, and so stands for an `ifndef`.
    negated: Option<String>,
}

struct Walk<'a> {
    branches: Branches,
    is_defined_before: &'a dyn Fn(&str) -> bool,
    own: FxHashMap<&'a str, bool>,
    open: Vec<Condition>,
    /// The macros in the bodies of definitions, which may be set later.
    deferred: Vec<(&'a str, usize)>,
    is_off: bool,
}

/// The macro that the directive `word` defines.
pub(crate) fn defined_name(word: &str) -> Option<&str> {
    let rest = word.strip_prefix("`define").filter(|rest| rest.starts_with([' ', '\t']))?;
    lex(rest).next().map(|name| &rest[name.span()])
}

/// The macros in the definition `word`.
pub(crate) fn expanded_names(word: &str) -> impl Iterator<Item = &str> {
    let body = &word["`define".len()..];
    lex(body).filter_map(|token| body[token.span()].strip_prefix('`'))
}

impl Branches {
    pub fn follow(text: &str, is_defined: &dyn Fn(&str) -> bool) -> Self {
        Self::follow_with(text, is_defined, &[])
    }

    /// The same, with the macros that its macros have `made`.
    pub fn follow_with(text: &str, is_defined: &dyn Fn(&str) -> bool, made: &[Made]) -> Self {
        let mut made = made.iter().peekable();
        let mut walk = Walk {
            branches: Self::default(),
            is_defined_before: is_defined,
            own: FxHashMap::default(),
            open: Vec::new(),
            deferred: Vec::new(),
            is_off: false,
        };
        // Where the text starts that has yet to be entered as hidden, or as not taken.
        let (mut hidden_from, mut untaken_from) = (0, 0);
        let mut tokens = lex(text).peekable();
        while let Some(token) = tokens.next() {
            let (Range { start, mut end }, word, was_taken) =
                (token.span(), &text[token.span()], walk.is_taken());
            if token.kind == Kind::Comment {
                let Some(pragma @ (Pragma::TranslateOff | Pragma::TranslateOn)) = Pragma::of(word) else {
                    continue;
                };
                walk.branches.hidden.push(if walk.is_off { hidden_from } else { start }..end);
                hidden_from = end;
                walk.is_off = if was_taken { pragma == Pragma::TranslateOff } else { walk.is_off };
            } else if matches!(word, "`ifdef" | "`ifndef" | "`elsif" | "`else" | "`endif") {
                let has_name = word.contains("def") || word == "`elsif";
                while tokens.next_if(|next| has_name && next.kind == Kind::Comment).is_some() {}
                let name = tokens.next_if(|_| has_name).map(|name| name.span());
                end = name.as_ref().map_or(end, |name| name.end);
                while tokens.next_if(|next| is_plain_comment(next.kind, &text[next.span()])).is_some() {}
                let next = tokens.peek().map_or("", |next| &text[next.span()]);
                walk.branch(word, name.map_or("", |name| &text[name]), next, start);
                walk.branches.hidden.extend(walk.is_off.then_some(hidden_from..start));
                hidden_from = end;
                match (was_taken, walk.is_taken()) {
                    (true, false) => untaken_from = end,
                    (false, true) => walk.branches.untaken.push(untaken_from..start),
                    _ => {}
                }
            } else {
                if let Some(Condition { guard: Some((_, hasher)), .. }) = walk.open.last_mut() {
                    word.split_whitespace().for_each(|part| part.hash(hasher));
                }
                if was_taken && !walk.is_off && token.is_macro(text) {
                    while tokens.next_if(|next| is_plain_comment(next.kind, &text[next.span()])).is_some() {}
                    walk.directive(word, tokens.peek().map_or("", |next| &text[next.span()]), start);
                }
                while let Some((at, name, is_defined)) = made.next_if(|found| found.0 < end) {
                    walk.write(name, *is_defined, *at);
                }
            }
        }
        walk.branches.hidden.extend(walk.is_off.then_some(hidden_from..text.len()));
        for (name, at) in std::mem::take(&mut walk.deferred) {
            walk.expand(name, at);
        }
        walk.branches
    }

    /// Whether synthesis reads what stands at `offset`.
    pub fn reads(&self, offset: usize) -> bool {
        !self.hides(offset) && !self.untaken.iter().any(|range| range.contains(&offset))
    }

    pub fn hides(&self, offset: usize) -> bool {
        self.hidden.iter().any(|range| range.contains(&offset))
    }

    /// Blanks the hidden text in `text`, which is the one that was followed.
    pub fn hide(&self, text: &mut String) {
        for range in &self.hidden {
            blank(text, range.clone());
        }
    }
}

fn is_plain_comment(kind: Kind, word: &str) -> bool {
    kind == Kind::Comment && Pragma::of(word).is_none()
}

impl<'a> Walk<'a> {
    fn is_taken(&self) -> bool {
        self.open.last().is_none_or(|condition| condition.is_taken)
    }

    /// Whether `name` is defined.
    fn read(&mut self, name: &str, at: usize) -> bool {
        if let Some(&is_defined) = self.own.get(name) {
            return is_defined;
        }
        if !self.is_off && !self.branches.inputs.contains_key(name) {
            self.branches.inputs.insert(name.to_owned(), at);
        }
        (self.is_defined_before)(name)
    }

    fn expand(&mut self, name: &str, at: usize) {
        self.read(name, at);
        self.branches.expanded.insert(name.to_owned());
    }

    fn write(&mut self, name: &'a str, is_defined: bool, at: usize) {
        self.own.insert(name, is_defined);
        self.branches.outputs.insert(name.to_owned(), at);
        self.branches.settled.extend(self.open.is_empty().then(|| name.to_owned()));
    }

    /// Acts on the conditional `word`, which tests `name` and comes before the token `next`.
    fn branch(&mut self, word: &str, name: &str, next: &str, at: usize) {
        let mut condition = if word.starts_with("`if") {
            let is_guard = word == "`ifndef" && defined_name(next) == Some(name);
            let guard = is_guard.then(|| (name.to_owned(), DefaultHasher::new()));
            let negated = (word == "`ifdef" && next == "`else").then(|| name.to_owned());
            Condition { is_decided: !self.is_taken(), is_taken: false, guard, negated }
        } else {
            let Some(condition) = self.open.pop() else { return };
            condition
        };
        if word == "`else"
            && let Some(name) = condition.negated.take().filter(|name| defined_name(next) == Some(name))
        {
            condition.guard = Some((name, DefaultHasher::new()));
        }
        if word == "`endif" {
            self.branches.guards.extend(condition.guard.map(|(name, hasher)| (name, hasher.finish())));
            return;
        }
        condition.is_taken =
            !condition.is_decided && (word == "`else" || self.read(name, at) != (word == "`ifndef"));
        condition.is_decided |= condition.is_taken;
        self.open.push(condition);
    }

    fn directive(&mut self, word: &'a str, next: &'a str, at: usize) {
        if let Some(name) = defined_name(word) {
            self.write(name, true, at);
            self.deferred.extend(expanded_names(word).map(|name| (name, at)));
        } else if word == "`undef" {
            self.write(next, false, at);
        } else if word == "`include" {
            self.branches.includes.push(at);
        } else {
            self.expand(&word[1..], at);
        }
    }
}
