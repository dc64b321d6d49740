//! Finds the instances and declarations among a module's tokens.

use std::ops::Range;

use super::{Text, Unit};

pub(super) const DIRECTIONS: [&str; 3] = ["input", "output", "inout"];
pub(super) const NET_TYPES: [&str; 6] = ["wire", "reg", "logic", "integer", "tri", "bit"];

/// One name of a declaration.
pub(super) struct Declared<'a> {
    pub name: &'a str,
    /// The direction that was last named before it.
    pub direction: &'a str,
    /// What follows its `=`.
    pub value: Range<usize>,
}

impl Text {
    fn nesting(&self, at: usize) -> i32 {
        match self.word(at) {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }

    pub(super) fn is_attribute(&self, at: usize) -> bool {
        self.word(at) == "(" && self.word(at + 1) == "*" && self.word(at + 2) != ")"
    }

    /// The token after the bracket that closes the one at `at`.
    pub fn after_group(&self, at: usize) -> usize {
        let mut depth = 0;
        let last = (at..self.tokens.len()).find(|&at| {
            depth += self.nesting(at);
            depth <= 0
        });
        last.map_or(self.tokens.len(), |last| last + 1)
    }

    /// The first of `tokens` that is `word` and is in no bracket, or else their end.
    pub fn find(&self, word: &str, tokens: Range<usize>) -> usize {
        let mut at = tokens.start;
        while at < tokens.end && self.word(at) != word {
            at = self.after_group(at);
        }
        at.min(tokens.end)
    }

    /// The stretches of `tokens` between the `separator`s that are in no bracket.
    pub fn split(&self, separator: &str, tokens: Range<usize>) -> Vec<Range<usize>> {
        let (mut parts, mut at) = (Vec::new(), tokens.start);
        while at < tokens.end {
            let end = self.find(separator, at..tokens.end);
            parts.push(at..end);
            at = end + 1;
        }
        parts
    }

    /// What `tokens` declare. They are a declaration without its semicolon, or a list of ports or parameters.
    pub(super) fn declared(&self, tokens: Range<usize>) -> Vec<Declared<'_>> {
        let (mut found, mut direction) = (Vec::new(), "");
        for part in self.split(",", tokens) {
            let (equals, mut at, mut name) = (self.find("=", part.clone()), part.start, "");
            while at < equals {
                if DIRECTIONS.contains(&self.word(at)) {
                    direction = self.word(at);
                } else if self.is_name(at) {
                    name = self.name(at);
                }
                at = self.after_group(at);
            }
            found.push(Declared { name, direction, value: (equals + 1).min(part.end)..part.end });
        }
        found
    }

    /// What is in the brackets of a module's parameters, and in those of its ports, and the token after its head.
    pub(super) fn head(&self, unit: &Unit) -> ([Range<usize>; 2], usize) {
        let (mut lists, mut at) = ([0..0, 0..0], unit.tokens.start);
        while at < unit.tokens.end && self.word(at) != ";" {
            let next = self.after_group(at);
            match self.word(at) {
                "(" => lists[usize::from(self.word(at - 1) != "#")] = at + 1..next - 1,
                "import" => at = self.find(";", at..unit.tokens.end),
                _ => {}
            }
            at = next.max(at + 1);
        }
        (lists, (at + 1).min(unit.tokens.end))
    }

    /// Whether the name at `at` is used as an instance uses the name of its module.
    pub(super) fn begins_instance(&self, at: usize) -> bool {
        let is_followed = match self.word(at + 1) {
            "#" => true,
            "(" => self.word(at + 2) == ")" && self.word(at + 3) == ";",
            _ => self.is_name(at + 1) && matches!(self.word(at + 2), "(" | "["),
        };
        is_followed && self.is_name(at) && !matches!(self.word(at - 1), "." | ":" | "module" | "macromodule")
    }

    /// The tokens of `unit` that could name the module of an instance, or a package. Keywords are among them.
    pub fn uses(&self, unit: &Unit) -> impl Iterator<Item = usize> {
        let body = unit.tokens.start + 2..unit.tokens.end;
        body.filter(|&at| self.begins_instance(at) || self.word(at + 1) == "::")
    }

    /// The first token of each item of `unit` that is in no block and under no condition.
    pub fn items(&self, unit: &Unit) -> Vec<usize> {
        let (mut items, mut at, mut depth, mut is_start) = (Vec::new(), self.head(unit).1, 0, true);
        while at < unit.tokens.end {
            if self.is_attribute(at) {
                at = self.after_group(at);
                continue;
            }
            items.extend((depth == 0 && is_start).then_some(at));
            let word = self.word(at);
            let opens =
                matches!(word, "begin" | "case" | "casez" | "casex" | "function" | "task" | "specify");
            let closes = matches!(word, "end" | "endcase" | "endfunction" | "endtask" | "endspecify");
            depth += i32::from(opens) - i32::from(closes);
            is_start = closes || matches!(word, ";" | "generate" | "endgenerate");
            at = if closes && self.word(at + 1) == ":" { at + 3 } else { self.after_group(at) };
        }
        items
    }

    /// Whether `unit` has more than declarations, as a stub has not.
    pub fn has_logic(&self, unit: &Unit) -> bool {
        let is_logic = |word: &str| word == "assign" || word.starts_with("always");
        self.words(unit.tokens.clone()).any(is_logic) || self.uses(unit).next().is_some()
    }

    /// The name and the tokens of the function that `tokens` begin with.
    pub fn function(&self, tokens: Range<usize>) -> (&str, Range<usize>) {
        let head = self.declared(tokens.start..self.find(";", tokens.clone()));
        let end = self.find("endfunction", tokens.clone()) + 1;
        let end = if self.word(end) == ":" { end + 2 } else { end };
        (head.first().map_or("", |it| it.name), tokens.start..end.min(tokens.end))
    }

    /// The names of the files that the `initial` at `at` loads whatever the parameters are.
    pub fn loaded_by(&self, at: usize) -> Vec<&str> {
        let (mut names, mut at) = (Vec::new(), at + 1 + usize::from(self.word(at + 1) == "begin"));
        while matches!(self.word(at), "$readmemh" | "$readmemb") && self.word(at + 3) == "," {
            names.extend(self.word(at + 2).strip_prefix('"').and_then(|name| name.strip_suffix('"')));
            at = self.after_group(at + 1) + 1;
        }
        names
    }
}
