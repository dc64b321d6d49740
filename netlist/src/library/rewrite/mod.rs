//! Modules written anew in plainer Verilog, so that the later stages need to know only that.
//!
//! | Text | Made by | Who reads it |
//! | --- | --- | --- |
//! | *Written*: the user's, or a part of it | `divide`, for a module that holds something Kerf cannot follow | The FPGAs |
//! | *Plain*: the same with no interfaces and no port expressions | `interfaces` and `aliases` | All of Kerf, and its proofs |

mod aliases;
mod bus;
pub(crate) mod divide;
pub(crate) mod interfaces;
mod items;
mod parts;
mod writes;

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Library, Module, ModuleId};
use crate::syntax::outline::{Outline, outlines};
use crate::token::Tokens;
use interfaces::BusPort;

pub(crate) struct Text {
    pub tokens: Tokens,
    pub outline: Outline,
    /// For each token, the one in the module's source that it stands for.
    pub origins: Vec<usize>,
}

pub(crate) struct Plain {
    pub text: Text,
    /// The names that the user's text does not have, each with what a simulator calls it, if anything.
    pub paths: FxHashMap<String, Option<String>>,
    pub ports: Vec<BusPort>,
    /// Whether its instances are connected member by member.
    pub has_no_interfaces: bool,
}

/// Writes a new text from the tokens of an old one.
struct Writer<'a> {
    tokens: &'a Tokens,
    origins: Option<&'a [usize]>,
    text: String,
    /// Offsets in that text, each with the old token that it is from.
    marks: Vec<(usize, usize)>,
}

impl<'a> Writer<'a> {
    fn new(tokens: &'a Tokens, origins: Option<&'a [usize]>) -> Self {
        Self { tokens, origins, text: String::new(), marks: Vec::new() }
    }

    /// What is written next stands for the old token `at`.
    fn mark(&mut self, at: usize) {
        self.marks.push((self.text.len(), at));
    }

    fn say(&mut self, words: &str) {
        self.text.push_str(words);
    }

    /// The space, comments and attributes before the old token `at`.
    fn space(&mut self, at: usize) {
        let tokens = self.tokens;
        let gap = if at == 0 { "" } else { &tokens.text[tokens.span(at - 1).end..tokens.span(at).start] };
        let is_clean = !gap.contains(['`', '\r']);
        self.say(&if is_clean { gap.to_owned() } else { format!("\n{}", tokens.attributes(at)) });
    }

    fn copy(&mut self, range: Range<usize>) {
        for at in range.clone() {
            self.space(at);
            if at == range.start && !self.text.ends_with(char::is_whitespace) {
                self.say(" ");
            }
            self.mark(at);
            self.say(self.tokens.get(at));
        }
        if range.last().is_some_and(|last| self.tokens.get(last).starts_with('\\')) {
            self.say(" ");
        }
    }

    fn finish(self) -> Option<Text> {
        let tokens = Tokens::new(self.text);
        let outline = outlines(&tokens).into_iter().next()?;
        let origin = |at| {
            let mark = self.marks.partition_point(|mark| mark.0 <= tokens.span(at).start);
            let old = self.marks[mark.saturating_sub(1)].1;
            self.origins.map_or(old, |origins| origins[old])
        };
        Some(Text { origins: (0..tokens.len()).map(origin).collect(), outline, tokens })
    }
}

impl Library {
    /// The text of `module` that an FPGA would get.
    pub fn written(&self, module: ModuleId) -> (&Tokens, &Outline) {
        self.modules[module]
            .divided
            .as_ref()
            .map_or(self.source_text(module), |text| (&text.tokens, &text.outline))
    }

    pub fn plain(&self, module: ModuleId) -> Option<&Plain> {
        self.modules[module].plain.as_ref()
    }

    /// The ports of `module` that are interfaces, if its plain text has their members instead.
    pub fn bus_ports(&self, module: ModuleId) -> &[BusPort] {
        self.plain(module).map_or(&[], |plain| &plain.ports)
    }

    /// Whether `parent` connects an interface as such to `child`, whose plain text has no port for it.
    pub fn is_mismatched(&self, parent: ModuleId, child: ModuleId) -> bool {
        !self.bus_ports(child).is_empty() && !self.plain(parent).is_some_and(|plain| plain.has_no_interfaces)
    }

    /// Whether what Kerf reads of `module` is not the text in its file.
    pub fn is_rewritten(&self, module: ModuleId) -> bool {
        self.modules[module].text().is_some()
    }

    /// Whether `module` is a part that was set aside from another.
    pub fn is_part(&self, module: ModuleId) -> bool {
        self.modules[module].whole.is_some()
    }

    /// What a simulator calls the net or port `name` of `module`, unless the user's text has nothing like it.
    pub fn path_of(&self, module: ModuleId, name: &str) -> Option<String> {
        let known = self.plain(module).and_then(|plain| plain.paths.get(name));
        known.cloned().unwrap_or_else(|| Some(crate::token::keyword::identifier(name)))
    }

    /// Gives a plain text to each module at or below `top` that needs one.
    pub fn make_plain(&mut self, top: ModuleId) {
        let has_interfaces = self.has_interfaces;
        let order = self.children_first(top);
        let generic =
            if has_interfaces { interfaces::generic_ports(self, &order) } else { FxHashMap::default() };
        for module in order {
            let lowered = has_interfaces.then(|| interfaces::lower(self, module, &generic)).flatten();
            let plain = lowered.or_else(|| aliases::lower(self, module));
            if plain.is_some() || self.plain(module).is_some() {
                self.modules[module].change(|entry| entry.plain = plain);
            }
        }
    }

    fn children_first(&self, top: ModuleId) -> Vec<ModuleId> {
        let (mut pending, mut seen, mut order) = (vec![(top, false)], FxHashSet::default(), Vec::new());
        while let Some((module, is_done)) = pending.pop() {
            if is_done {
                order.push(module);
            } else if seen.insert(module) {
                pending.push((module, true));
                pending.extend(self.written_children(module).map(|child| (child, false)));
            }
        }
        order
    }

    pub(super) fn written_children(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        let (tokens, outline) = self.written(module);
        outline.instances().filter_map(|piece| self.find(tokens.name(piece.tokens.start)))
    }

    pub fn is_interface(&self, module: ModuleId) -> bool {
        let (tokens, outline) = self.written(module);
        tokens.get(outline.tokens.start) == "interface"
    }

    fn writer(&self, module: ModuleId) -> Writer<'_> {
        let origins = self.modules[module].divided.as_ref().map(|text| &text.origins[..]);
        Writer::new(self.written(module).0, origins)
    }
}

impl Module {
    pub(super) fn text(&self) -> Option<&Text> {
        self.plain.as_ref().map(|plain| &plain.text).or(self.divided.as_ref())
    }

    /// Changes its text, and forgets all that was worked out from the old one.
    fn change(&mut self, edit: impl FnOnce(&mut Self)) {
        edit(self);
        (self.graph, self.live_ports, self.parsed) = Default::default();
    }
}
