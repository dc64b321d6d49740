//! Copies one name with its selections: a net, a constant or a function.

use std::ops::Range;

use super::Copying;
use crate::elaborate::builder::Builder;
use crate::elaborate::opened::Opened;
use crate::elaborate::scope::Symbol;
use crate::error::{Error, Result};
use crate::netlist::{Fragment, Glue};
use crate::syntax::ast::Expr;
use crate::syntax::expr::{qualified_name, reference};
use crate::syntax::value::Value;
use crate::token::Kind;

/// A name with all that follows it.
struct Reference {
    whole: Expr,
    start: usize,
    /// The token of the net or constant itself, after any path through generate blocks.
    name: usize,
    end: usize,
    has_field: bool,
}

/// `value` with its width and sign, as an operand.
pub(super) fn literal(value: &Value) -> String {
    let size = value.size();
    format!("{}'{}h{:x}", size.width, if size.signed { "s" } else { "" }, value.bits())
}

impl Opened<'_> {
    /// Copies the name that starts `range`, and returns its last token.
    pub(super) fn copy_reference(
        &mut self,
        builder: &mut Builder,
        copying: &mut Copying,
        range: Range<usize>,
        glue: &mut Glue,
    ) -> Result<usize> {
        let tokens = self.expansion.tokens_in(copying.scope);
        let evaluator = self.expansion.evaluator(copying.scope);
        let scope = copying.scope;
        let cannot = |at, what: &str| Error::unsupported(&self.expansion.locate_in(scope, at), what);
        // Step through generate blocks to the name at the end of the path.
        let mut last = range.start + if tokens.get(range.start + 1) == "::" { 2 } else { 0 };
        let mut path = Expr::Name(qualified_name(tokens, range.start));
        while let Some((_, Symbol::Block(_) | Symbol::Loop)) = evaluator.symbol(&path) {
            last = tokens.after(".", last..range.end);
            path = reference(tokens, range.start, last + 1);
            if last == range.end {
                return Err(cannot(range.start, "this use of a generate block's name"));
            }
        }
        let name = tokens.name(last).to_owned();
        let has_field = tokens.get(tokens.after_selections(last + 1, range.end)) == ".";
        let end = tokens.after_reference(last, range.end);
        let found = Reference {
            whole: reference(tokens, range.start, range.end),
            start: range.start,
            name: last,
            end,
            has_field,
        };
        let is_fixed = || evaluator.place(&found.whole).is_ok_and(|part| part.shape.is_packed());
        match evaluator.symbol(&path) {
            Some((_, &Symbol::Net(net))) => return self.copy_net(builder, copying, net, &found, glue),
            // Few tools take a constant that is an array, so a fixed part of one is written as a number.
            Some((_, Symbol::Constant(Ok(constant))))
                if has_field || constant.shape.unpacked > 0 && is_fixed() =>
            {
                let value = evaluator.value(&found.whole).ok().filter(|_| is_fixed());
                copying
                    .push(&literal(&value.ok_or_else(|| cannot(last, &format!("this member of {name}")))?));
                return Ok(end - 1);
            }
            Some((scope, Symbol::Constant(constant))) => {
                let constant =
                    constant.clone().map_err(|cause| cannot(last, &format!("{name} ({cause})")))?;
                copying.text.push(Fragment::Helper(self.parameter(builder, scope, name, &constant)));
            }
            Some((scope, Symbol::Function(_))) if !has_field => {
                let Some(&Symbol::Function(function)) = self.expansion.scopes.scopes[scope].names.get(&name)
                else {
                    return Ok(last);
                };
                copying.text.push(Fragment::Helper(self.function(builder, scope, function, glue)?));
            }
            Some(_) => return Err(cannot(last, &format!("this use of {name}"))),
            None if last > range.start
                || has_field
                || tokens.get(last + 1) == "("
                || self.may_be_declared(&name) =>
            {
                return Err(cannot(
                    last,
                    &format!("the reference to {name}, which is no net, constant or function here"),
                ));
            }
            None => {
                return Err(Error::at(
                    &self.expansion.locate_in(scope, last),
                    format!("{name} is not declared"),
                )
                .help("declare it, or correct the name"));
            }
        }
        Ok(last)
    }

    /// Whether anything that this module can see looks like a declaration of `name`, of whatever kind.
    fn may_be_declared(&self, name: &str) -> bool {
        const DECLARING: [&str; 13] = [
            "class",
            "string",
            "event",
            "chandle",
            "task",
            "void",
            "automatic",
            "static",
            "covergroup",
            "clocking",
            "property",
            "sequence",
            "let",
        ];
        let library = self.expansion.library;
        let declares = |source: usize| {
            let tokens = &library.sources[source].tokens;
            (1..tokens.len()).filter(|&at| tokens.kind(at) == Kind::Name && tokens.name(at) == name).any(
                |at| match tokens.get(at - 1) {
                    ":" => matches!(tokens.get(at.wrapping_sub(2)), "begin" | "fork"),
                    ")" => matches!(tokens.get(at + 1), "(" | ";"),
                    "]" | "}" | "int" | "integer" | "real" | "bit" | "logic" | "byte" | "longint"
                    | "shortint" | "time" => true,
                    word => {
                        DECLARING.contains(&word)
                            || tokens.kind(at - 1) == Kind::Name && tokens.get(at.wrapping_sub(2)) != ":"
                            || tokens.get(at + 1) == ":" && matches!(word, ";" | "begin" | "end")
                    }
                },
            )
        };
        let mut sources = library.packages.sources().chain([library.source_of(self.expansion.module)]);
        self.expansion.has_gaps || library.find(name).is_some() || sources.any(declares)
    }

    /// A flat net is a plain vector, so a field of it becomes a fixed selection.
    fn copy_net(
        &self,
        builder: &Builder,
        copying: &mut Copying,
        net: usize,
        found: &Reference,
        glue: &mut Glue,
    ) -> Result<usize> {
        let (tokens, evaluator) =
            (self.expansion.tokens_in(copying.scope), self.expansion.evaluator(copying.scope));
        let &Reference { start, end, has_field, .. } = found;
        let (id, exact) = (self.nets[net].0, evaluator.place(&found.whole));
        let (flat, here) = (&builder.netlist.nets[id], self.expansion.locate_in(copying.scope, found.name));
        let cannot = |what: &str| Error::unsupported(&here, format!("{what} {}", tokens.name(found.name)));
        let place = exact.clone().or_else(|_| evaluator.enclosing_place(&found.whole));
        if place.as_ref().is_ok_and(|place| place.shape.has_signed_elements) {
            return Err(cannot("the packed array of a signed type"));
        }
        let bits = place.ok().and_then(|place| self.bits(&place)).unwrap_or_else(|| builder.bits(id));
        let is_written = copying.targets.binary_search(&start).is_ok();
        let is_read = !is_written && !copying.is_target;
        if has_field {
            let (selection, count) = flat.select(&bits);
            let is_updated = is_written && !matches!(tokens.get(end), "=" | "<=");
            let field = exact.as_ref().ok().filter(|it| {
                count == bits.len() && it.shape.unpacked == 0 && !(it.shape.signed && is_updated)
            });
            let is_signed = field.ok_or_else(|| cannot("this member of"))?.shape.signed;
            let sign = if is_signed { "$signed(" } else { "$unsigned(" };
            let is_cast = is_read && (is_signed || flat.signed);
            copying.push(if is_cast { sign } else { "" });
            copying.text.push(Fragment::Net(id));
            copying.push(&(selection + if is_cast { ")" } else { "" }));
        } else {
            copying.text.push(Fragment::Net(id));
        }
        if !is_read {
            copying.written = exact.ok().map(|place| place.shape);
        }
        if is_written {
            glue.variables.push(id);
            // `count += 1` and `count++` read what they write.
            if matches!(tokens.get(start - 1), "++" | "--")
                || !matches!(tokens.get(end), "=" | "<=" | "," | "}" | ")")
            {
                glue.reads.extend(&bits);
            }
            glue.writes.extend(bits);
        } else if matches!(tokens.get(start - 1), "posedge" | "negedge") {
            glue.edges.extend(bits);
        } else {
            let is_shifted = copying.shifts.sources.iter().any(|source| source.contains(&start));
            glue.reads
                .extend(bits.into_iter().filter(|bit| !is_shifted || !copying.shifts.targets.contains(bit)));
        }
        Ok(if has_field { end - 1 } else { found.name })
    }
}
