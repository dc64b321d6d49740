//! Copies tokens as they are written but with flat names, and notes the bits that they read and write.

mod helpers;
mod reference;
mod typed;

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::builder::Builder;
use super::opened::Opened;
use super::scope::ScopeId;
use super::shift::Shifts;
use crate::error::Result;
use crate::netlist::{Fragment, Glue};
use crate::syntax::shape::Shape;
use crate::token::{Kind, Tokens};

/// One stretch of tokens being copied.
pub(super) struct Copying<'a> {
    pub scope: ScopeId,
    /// The tokens that name what is written.
    pub targets: &'a [usize],
    pub shifts: Shifts,
    /// Names declared inside the stretch, and what they become.
    pub locals: FxHashMap<String, String>,
    pub text: Vec<Fragment>,
    /// Whether the left side of an `assign` is being copied.
    pub is_target: bool,
    /// The type of what was last written, which a pattern after it is for.
    pub written: Option<Shape>,
    /// The flat name of the function that is being copied, and the type of its result.
    pub function: Option<(String, Option<Shape>)>,
}

impl<'a> Copying<'a> {
    pub fn new(scope: ScopeId, targets: &'a [usize]) -> Self {
        Self {
            scope,
            targets,
            shifts: Shifts::default(),
            locals: FxHashMap::default(),
            text: Vec::new(),
            is_target: false,
            written: None,
            function: None,
        }
    }

    pub fn push(&mut self, words: &str) {
        match self.text.last_mut() {
            _ if words.is_empty() => {}
            Some(Fragment::Text(text)) => text.push_str(words),
            _ => self.text.push(Fragment::Text(words.to_owned())),
        }
    }
}

impl Opened<'_> {
    pub(super) fn copy(
        &mut self,
        builder: &mut Builder,
        copying: &mut Copying,
        range: Range<usize>,
        glue: &mut Glue,
    ) -> Result<()> {
        let tokens = self.expansion.tokens_in(copying.scope);
        let mut outer_locals = Vec::new();
        let mut at = range.start;
        while at < range.end {
            if at > range.start {
                copying.push(&tokens.text[tokens.span(at - 1).end..tokens.span(at).start].replace('\r', ""));
            }
            let name = tokens.name(at);
            // This spares a walk back through the whole of a long concatenation.
            let is_listed_after_net = |copying: &Copying| {
                at >= range.start + 2
                    && tokens.get(at - 1) == ","
                    && tokens.kind(at - 2) == Kind::Name
                    && !copying.locals.contains_key(tokens.name(at - 2))
            };
            if tokens.get(at) == "'" && tokens.get(at + 1) == "{" {
                at = self.copy_pattern(builder, copying, at..range.end, glue)?;
            } else if tokens.get(at) == "return"
                && let Some((function, result)) = copying.function.clone()
            {
                // Verilog has no `return`, and at the end of a function it needs none.
                let is_last = matches!(tokens.get(at - 1), ";" | "end" | "endcase")
                    && tokens.get(at + 1) != ";"
                    && tokens.get(tokens.after(";", at..range.end)) == "endfunction";
                copying.push(&if is_last { format!("{function} =") } else { "return".to_owned() });
                copying.written = result;
            } else if !tokens.is_local_name(at) {
                copying.push(tokens.get(at));
            } else if tokens.get(at - 1) == ":" && tokens.get(at - 2) == "begin" {
                let label = builder.identifier(&self.path(copying.scope), name);
                copying.push(&label);
                copying.locals.insert(name.to_owned(), label);
            } else if let Some(local) = copying.locals.get(name).cloned() {
                copying.written.take_if(|_| copying.targets.binary_search(&at).is_ok());
                copying.push(&local);
            } else if let Some(last) = self.copy_type(builder, copying, at..range.end, glue)? {
                at = last;
            } else if !copying.is_target && !is_listed_after_net(copying) && is_declared_at(tokens, at) {
                copying.written = None;
                copying.locals.insert(name.to_owned(), tokens.get(at).to_owned());
                copying.push(tokens.get(at));
            } else {
                at = self.copy_reference(builder, copying, at..range.end, glue)?;
            }
            // A block's own names last until its `end`, and the label after that.
            let is_end_label = tokens.get(at - 1) == ":" && tokens.get(at - 2) == "end";
            if tokens.get(at) == "begin" {
                outer_locals.push(copying.locals.clone());
            } else if is_end_label || tokens.get(at) == "end" && tokens.get(at + 1) != ":" {
                copying.locals = outer_locals.pop().unwrap_or_default();
            }
            at += 1;
        }
        // An escaped name ends only at white space.
        if tokens.get(range.end - 1).starts_with('\\') {
            copying.push(" ");
        }
        Ok(())
    }
}

/// Whether the name at `at` is being declared there, inside a block or a function.
fn is_declared_at(tokens: &Tokens, at: usize) -> bool {
    let mut depth = 0;
    for before in (0..at).rev() {
        let word = tokens.get(before);
        depth -= tokens.nesting(before);
        let is_type = matches!(
            word,
            "integer"
                | "int"
                | "shortint"
                | "longint"
                | "byte"
                | "time"
                | "real"
                | "reg"
                | "logic"
                | "bit"
                | "input"
                | "output"
                | "inout"
        ) || tokens.kind(before) == Kind::Name
            && tokens.get(before + 1) != ","
            && tokens.kind(tokens.after_selections(before + 1, at + 1)) == Kind::Name
            && !matches!(tokens.get(before.wrapping_sub(1)), ":" | "#" | "@");
        let is_passed = depth > 0
            || matches!(word, "[" | "," | "signed" | "unsigned")
            || tokens.kind(before) == Kind::Name && tokens.get(before + 1) == ",";
        if depth < 0 || is_type || !is_passed {
            return depth == 0 && is_type;
        }
    }
    false
}
