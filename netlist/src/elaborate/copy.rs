//! Copies tokens as they are written but with flat names, and notes the bits that they read and write.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::builder::Builder;
use super::opened::Opened;
use super::pattern::as_written;
use super::scope::{Constant, ScopeId, Symbol};
use super::shift::Shifts;
use crate::error::{Error, Result};
use crate::netlist::{Fragment, Glue, Helper};
use crate::syntax::ast::{Expr, Function};
use crate::syntax::expr::{qualified_name, reference};
use crate::syntax::shape::Shape;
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
    /// Whether the left side of an `assign` is being copied.
    pub is_target: bool,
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
            if tokens.get(at) == "'" && tokens.get(at + 1) == "{" && self.has_records {
                return Err(Error::unsupported(&self.expansion.locate(at), "an assignment pattern in glue"));
            } else if !tokens.is_local_name(at) {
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
        let whole = reference(tokens, range.start, range.end);
        let mut end = tokens.after_selections(last + 1, range.end);
        let has_field = tokens.get(end) == ".";
        while end < range.end && tokens.get(end) == "." {
            end = tokens.after_selections(end + 2, range.end);
        }
        let cannot = |what: &str| Error::unsupported(&here(last), format!("{what} {name} in glue"));
        // A flat net is a plain vector, so a field becomes a fixed selection.
        let field = has_field.then(|| evaluator.place(&whole));
        let field = |kind| field.transpose().map_err(|_| cannot(&format!("this member of the {kind}")));
        match evaluator.symbol(&path) {
            Some((_, Symbol::Type(_))) => return Err(cannot("the type")),
            Some((scope, Symbol::Function(_)))
                if self.expansion.scopes.scopes[scope].is_shared || has_field =>
            {
                return Err(cannot("the function"));
            }
            Some((_, &Symbol::Net(net))) => {
                let (id, field) = (self.nets[net].0, field("net")?);
                let place = evaluator.enclosing_place(&whole);
                if place.as_ref().is_ok_and(|place| place.shape.has_signed_elements) {
                    return Err(cannot("the packed array of a signed type"));
                }
                let bits = place.ok().and_then(|place| self.bits(&place)).unwrap_or_else(|| builder.bits(id));
                let is_written = copying.targets.binary_search(&range.start).is_ok();
                let is_signed = field.as_ref().is_some_and(|field| field.shape.signed)
                    && !is_written
                    && !copying.is_target;
                copying.push(if is_signed { "$signed(" } else { "" });
                copying.text.push(Fragment::Net(id));
                if let Some(field) = &field {
                    let (selection, count) = builder.netlist.nets[id].select(&bits);
                    let is_updated = is_written && !matches!(tokens.get(end), "=" | "<=");
                    if count < bits.len() || field.shape.unpacked > 0 || field.shape.signed && is_updated {
                        return Err(cannot("this member of the net"));
                    }
                    let is_whole = selection.is_empty() && builder.netlist.nets[id].signed;
                    copying.push(&if is_whole {
                        builder.netlist.nets[id].dimensions[0].to_string()
                    } else {
                        selection
                    });
                    copying.push(if is_signed { ")" } else { "" });
                }
                if is_written {
                    glue.variables.push(id);
                    // `count += 1` and `count++` read what they write.
                    if matches!(tokens.get(range.start - 1), "++" | "--")
                        || !matches!(tokens.get(end), "=" | "<=" | "," | "}" | ")")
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
                return Ok(if has_field { end - 1 } else { last });
            }
            // Few tools take a constant that is an array, so a fixed part of one is written as a number.
            Some((_, Symbol::Constant(Ok(constant))))
                if has_field
                    || constant.shape.unpacked > 0
                        && evaluator.place(&whole).is_ok_and(|part| part.shape.is_packed()) =>
            {
                field("constant")?;
                let value = evaluator.value(&whole).map_err(|_| cannot("this part of the constant"))?;
                let size = value.size();
                copying.push(&format!(
                    "{}'{}h{:x}",
                    size.width,
                    if size.signed { "s" } else { "" },
                    value.bits()
                ));
                return Ok(end - 1);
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
        if let (1.., Ok(pattern)) =
            (shape.unpacked, as_written(value, &Shape { record: None, ..shape.clone() }))
        {
            let (helper, kind) = (&mut builder.netlist.helpers[id], Shape { record: None, ..shape.clone() });
            let text = format!(
                "localparam {} {}{} = {pattern};",
                kind.before_name(),
                helper.identifier,
                kind.after_name()
            );
            helper.text = vec![Fragment::Text(text)];
            return id;
        }
        let implied = Constant::from(value.clone()).shape;
        let is_implied = (&shape.dimensions, shape.signed) == (&implied.dimensions, implied.signed);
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
