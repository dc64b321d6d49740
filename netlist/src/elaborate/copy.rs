//! Copies tokens as they are written but with flat names, and notes the bits that they read and write.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::builder::Builder;
use super::opened::Opened;
use super::scope::{Constant, ScopeId, Symbol};
use super::shift::Shifts;
use crate::error::{Error, Result};
use crate::netlist::{Fragment, Glue, Helper};
use crate::syntax::ast::{Expr, Function};
use crate::syntax::expr::{qualified_name, reference};
use crate::token::Kind;

/// One stretch of tokens being copied.
pub(super) struct Copying<'a> {
    pub scope: ScopeId,
    /// The tokens that name what is written.
    pub targets: &'a [usize],
    pub shifts: Shifts,
    /// Names declared inside the stretch, and what they become.
    pub locals: FxHashMap<String, String>,
    pub text: Vec<Fragment>,
}

impl<'a> Copying<'a> {
    pub fn new(scope: ScopeId, targets: &'a [usize]) -> Self {
        Self { scope, targets, shifts: Shifts::default(), locals: FxHashMap::default(), text: Vec::new() }
    }

    pub fn push(&mut self, words: &str) {
        match self.text.last_mut() {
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
        let tokens = self.expansion.library.tokens(self.expansion.module);
        let mut outer_locals = Vec::new();
        let mut at = range.start;
        while at < range.end {
            if at > range.start {
                copying.push(&tokens.text[tokens.span(at - 1).end..tokens.span(at).start].replace('\r', ""));
            }
            let name = tokens.name(at);
            // This spares a walk back through the whole of a long concatenation.
            let is_listed_after_net = || {
                at >= range.start + 2
                    && tokens.get(at - 1) == ","
                    && tokens.kind(at - 2) == Kind::Name
                    && !copying.locals.contains_key(tokens.name(at - 2))
            };
            if !tokens.is_local_name(at) {
                copying.push(tokens.get(at));
            } else if tokens.get(at - 1) == ":" && tokens.get(at - 2) == "begin" {
                let label = builder.identifier(&self.path(copying.scope), name);
                copying.push(&label);
                copying.locals.insert(name.to_owned(), label);
            } else if let Some(local) = copying.locals.get(name).cloned() {
                copying.push(&local);
            } else if !is_listed_after_net() && self.is_declared_at(at) {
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

    /// Whether the name at `at` is being declared there, inside a block or a function.
    fn is_declared_at(&self, at: usize) -> bool {
        let tokens = self.expansion.library.tokens(self.expansion.module);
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
            );
            let is_passed = depth > 0
                || matches!(word, "[" | "," | "signed" | "unsigned")
                || tokens.kind(before) == Kind::Name && tokens.get(before + 1) == ",";
            if depth < 0 || is_type || !is_passed {
                return depth == 0 && is_type;
            }
        }
        false
    }

    /// Copies the name that starts `range`, and returns its last token.
    fn copy_reference(
        &mut self,
        builder: &mut Builder,
        copying: &mut Copying,
        range: Range<usize>,
        glue: &mut Glue,
    ) -> Result<usize> {
        let tokens = self.expansion.library.tokens(self.expansion.module);
        let here = |at| self.expansion.locate(at);
        let evaluator = self.expansion.evaluator(copying.scope);
        // Step through generate blocks to the name at the end of the path.
        let mut last = range.start + if tokens.get(range.start + 1) == "::" { 2 } else { 0 };
        let mut path = Expr::Name(qualified_name(tokens, range.start));
        while let Some((_, Symbol::Block(_) | Symbol::Loop)) = evaluator.symbol(&path) {
            last = tokens.after(".", last..range.end);
            path = reference(tokens, range.start, last + 1);
            if last == range.end {
                return Err(Error::unsupported(&here(range.start), "this use of a generate block's name"));
            }
        }
        let name = tokens.name(last).to_owned();
        let has_member = || tokens.get(tokens.after_selections(last + 1, range.end)) == ".";
        match evaluator.symbol(&path) {
            Some((scope, symbol)) if !self.can_copy(scope, symbol) || has_member() => {
                return Err(Error::unsupported(&here(last), format!("this use of {name}")));
            }
            Some((_, &Symbol::Net(net))) => {
                let place = evaluator.enclosing_place(&reference(tokens, range.start, range.end));
                let bits = place
                    .ok()
                    .and_then(|place| self.bits(&place))
                    .unwrap_or_else(|| builder.bits(self.nets[net].0));
                if copying.targets.binary_search(&range.start).is_ok() {
                    glue.variables.push(self.nets[net].0);
                    // `count += 1` and `count++` read what they write.
                    let after = tokens.get(tokens.after_selections(last + 1, range.end));
                    if matches!(tokens.get(range.start - 1), "++" | "--")
                        || !matches!(after, "=" | "<=" | "," | "}" | ")")
                    {
                        glue.reads.extend(&bits);
                    }
                    glue.writes.extend(bits);
                } else if matches!(tokens.get(range.start - 1), "posedge" | "negedge") {
                    glue.edges.extend(bits);
                } else {
                    let is_shifted =
                        copying.shifts.sources.iter().any(|source| source.contains(&range.start));
                    glue.reads.extend(
                        bits.into_iter().filter(|bit| !is_shifted || !copying.shifts.targets.contains(bit)),
                    );
                }
                copying.text.push(Fragment::Net(self.nets[net].0));
            }
            Some((scope, Symbol::Constant(constant))) => {
                let constant =
                    constant.clone().map_err(|cause| self.expansion.no_value(last, &name, &cause))?;
                copying.text.push(Fragment::Helper(self.parameter(builder, scope, name, &constant)));
            }
            Some((scope, &Symbol::Function(_))) => {
                let Some(&Symbol::Function(function)) = self.expansion.scopes.scopes[scope].names.get(&name)
                else {
                    return Ok(last);
                };
                copying.text.push(Fragment::Helper(self.function(builder, scope, function, glue)?));
            }
            _ if last > range.start || matches!(tokens.get(last + 1), "." | "::" | "(") => {
                return Err(Error::unsupported(
                    &here(last),
                    format!("the reference to {name}, which is declared elsewhere"),
                ));
            }
            _ => {
                return Err(Error::at(&here(last), format!("{name} is not declared"))
                    .help("declare it, or correct the name"));
            }
        }
        Ok(last)
    }

    /// The helper for `name` in `scope`, and whether it is new.
    fn helper(&mut self, builder: &mut Builder, scope: ScopeId, name: String) -> (usize, bool) {
        let next = builder.netlist.helpers.len();
        let id = *self.helpers.entry((scope, name.clone())).or_insert(next);
        if id == next {
            let identifier = builder.identifier(&self.path(scope), &name);
            builder.netlist.helpers.push(Helper { identifier, text: Vec::new() });
        }
        (id, id == next)
    }

    fn parameter(
        &mut self,
        builder: &mut Builder,
        scope: ScopeId,
        name: String,
        constant: &Constant,
    ) -> usize {
        let (id, _) = self.helper(builder, scope, name);
        let Constant { value, shape } = constant;
        let is_implied = *shape == Constant::from(value.clone()).shape;
        let bounds: String = shape.dimensions.iter().map(|bounds| format!("{bounds} ")).collect();
        let kind = if is_implied {
            String::new()
        } else {
            format!("{}{bounds}", if shape.signed { "signed " } else { "" })
        };
        let helper = &mut builder.netlist.helpers[id];
        helper.text = vec![Fragment::Text(format!("localparam {kind}{} = {value};", helper.identifier))];
        id
    }

    /// A function may read the module's nets, so each caller goes through it again.
    fn function(
        &mut self,
        builder: &mut Builder,
        scope: ScopeId,
        function: &Function,
        caller: &mut Glue,
    ) -> Result<usize> {
        let name = &function.result.name;
        let (id, is_new) = self.helper(builder, scope, name.clone());
        if !is_new && builder.netlist.helpers[id].text.is_empty() {
            return Ok(id);
        }
        builder.netlist.helpers[id].text.clear();
        let locals = FxHashMap::from_iter([(name.clone(), builder.netlist.helpers[id].identifier.clone())]);
        let mut copying = Copying { locals, ..Copying::new(scope, &function.targets) };
        self.copy(builder, &mut copying, function.tokens.clone(), caller)?;
        builder.netlist.helpers[id].text = copying.text;
        Ok(id)
    }
}
