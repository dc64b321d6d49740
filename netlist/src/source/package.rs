//! SystemVerilog packages, and the declarations that stand in a file outside any module.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::OnceLock;

use indexmap::{IndexMap, IndexSet};

use super::outline::closer;
use super::preprocess::Source;
use super::token::{Kind, Tokens};
use crate::syntax::{self, ast};

/// Stretches of one file that hold constants, types and imports.
struct Shared {
    source: usize,
    stretches: Vec<Range<usize>>,
    parsed: OnceLock<ast::Module>,
}

impl Shared {
    fn syntax(&self, sources: &[Source]) -> &ast::Module {
        self.parsed.get_or_init(|| syntax::parse_shared(&sources[self.source].tokens, &self.stretches))
    }
}

#[derive(Default)]
pub(crate) struct Packages {
    named: IndexMap<String, Shared>,
    /// By source.
    loose: HashMap<usize, Shared>,
}

impl Packages {
    pub fn find(sources: &[Source]) -> Self {
        let mut packages = Self::default();
        for (source, Source { tokens, .. }) in sources.iter().enumerate() {
            let shared = |stretches| Shared { source, stretches, parsed: OnceLock::new() };
            let (mut at, mut loose) = (0, Vec::new());
            while at < tokens.len() {
                let start =
                    (at..tokens.len()).find(|&at| closer(tokens, at).is_some()).unwrap_or(tokens.len());
                loose.extend((at < start).then_some(at..start));
                let close = closer(tokens, start);
                let is_end = |&at: &usize| tokens.kind(at) == Kind::Keyword && Some(tokens.get(at)) == close;
                let end = (start..tokens.len()).find(is_end).unwrap_or(tokens.len());
                if close == Some("endpackage") {
                    let body = tokens.after(";", start..end)..end;
                    let name = tokens.name(body.start.saturating_sub(2)).to_owned();
                    packages.named.entry(name).or_insert(shared(Vec::from([body])));
                }
                at = end + 1;
            }
            packages.loose.extend((!loose.is_empty()).then(|| (source, shared(loose))));
        }
        packages
    }

    pub fn named(&self, sources: &[Source], name: &str) -> Option<&ast::Module> {
        Some(self.named.get(name)?.syntax(sources))
    }

    /// What every module in `source` can see.
    pub fn loose(&self, sources: &[Source], source: usize) -> Option<&ast::Module> {
        Some(self.loose.get(&source)?.syntax(sources))
    }

    /// The sources that hold the packages that `users` need, each after those that it needs itself.
    pub fn needed_by(&self, sources: &[Source], users: impl Iterator<Item = usize>) -> IndexSet<usize> {
        let (mut seen, mut order) = (IndexSet::new(), IndexSet::new());
        for user in users.filter(|_| !self.named.is_empty()) {
            self.visit(sources, user, &mut seen, &mut order);
        }
        order
    }

    fn visit(
        &self,
        sources: &[Source],
        user: usize,
        seen: &mut IndexSet<usize>,
        order: &mut IndexSet<usize>,
    ) {
        // A simulator may take other branches of the text than synthesis does.
        let written = Tokens::new(sources[user].expanded.text.clone());
        for tokens in [&sources[user].tokens, &written] {
            for package in mentioned(tokens, 0..tokens.len()).iter().filter_map(|name| self.named.get(name)) {
                if seen.insert(package.source) {
                    self.visit(sources, package.source, seen, order);
                    order.insert(package.source);
                }
            }
        }
    }
}

/// The names that stand before `::` in `range`.
pub(crate) fn mentioned(tokens: &Tokens, range: Range<usize>) -> Vec<String> {
    let scopes = range.filter(|&at| tokens.kind(at) == Kind::Name && tokens.get(at + 1) == "::");
    let names: IndexSet<_> = scopes.map(|at| tokens.name(at)).collect();
    names.into_iter().map(String::from).collect()
}
