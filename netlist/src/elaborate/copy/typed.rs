//! Copies what names a type or is shaped by one, in words that need no `typedef`.

use std::ops::Range;

use super::Copying;
use super::reference::literal;
use crate::elaborate::builder::Builder;
use crate::elaborate::opened::Opened;
use crate::error::{Error, Result};
use crate::netlist::Glue;
use crate::syntax::ast::Expr;
use crate::syntax::expr::{expression, qualified_name};
use crate::syntax::shape::Shape;
use crate::token::Kind;

impl Opened<'_> {
    /// If a type's name starts `range`, copies that or the cast to it, and returns the last token.
    pub(super) fn copy_type(
        &mut self,
        builder: &mut Builder,
        copying: &mut Copying,
        range: Range<usize>,
        glue: &mut Glue,
    ) -> Result<Option<usize>> {
        let (tokens, at) = (self.expansion.tokens_in(copying.scope), range.start);
        let next = at + if tokens.get(at + 1) == "::" { 3 } else { 1 };
        if !matches!(tokens.get(next), "'" | ")") && tokens.kind(next) != Kind::Name {
            return Ok(None);
        }
        let name = qualified_name(tokens, at);
        let Some(shape) = self.expansion.evaluator(copying.scope).named_type(&Expr::Name(name.clone()))
        else {
            return Ok(None);
        };
        let here = self.expansion.locate_in(copying.scope, at);
        let cannot = || Error::unsupported(&here, format!("this use of the type {name}"));
        let Some(shape) = shape.ok().filter(|shape| shape.is_packed() && !shape.has_signed_elements) else {
            return Err(cannot());
        };
        match tokens.get(next) {
            "'" => {
                let end = tokens.after_group(next + 1, range.end);
                let value = if tokens.get(next + 1) == "{" { next..end } else { next + 2..end - 1 };
                copying.push(if shape.signed { "$signed(" } else { "$unsigned(" });
                self.copy_as(builder, copying, value, &shape, glue)?;
                copying.push(")");
                return Ok(Some(end - 1));
            }
            ")" if tokens.get(at - 2) == "$bits" => copying.push(&format!("{}'b0", shape.size().width)),
            ")" => return Err(cannot()),
            _ => copying.push(&shape.before_name()),
        }
        Ok(Some(next - 1))
    }

    /// Copies the pattern that starts `range`, and returns its last token.
    pub(super) fn copy_pattern(
        &mut self,
        builder: &mut Builder,
        copying: &mut Copying,
        range: Range<usize>,
        glue: &mut Glue,
    ) -> Result<usize> {
        let tokens = self.expansion.tokens_in(copying.scope);
        let pattern = range.start..tokens.after_group(range.start + 1, range.end);
        let is_whole_value = matches!(tokens.get(pattern.start - 1), "=" | "<=" | "return")
            && matches!(tokens.get(pattern.end), ";" | ",");
        match copying.written.clone().filter(|_| is_whole_value) {
            Some(shape) if shape.unpacked == 0 => {
                self.copy_as(builder, copying, pattern.clone(), &shape, glue)?
            }
            _ if self.has_records => {
                return Err(Error::unsupported(
                    &self.expansion.locate_in(copying.scope, range.start),
                    "this assignment pattern",
                ));
            }
            _ => {
                copying.push("'");
                return Ok(range.start);
            }
        }
        Ok(pattern.end - 1)
    }

    /// Copies `value` as an operand that has exactly the bits that it would give to something of `shape`.
    fn copy_as(
        &mut self,
        builder: &mut Builder,
        copying: &mut Copying,
        value: Range<usize>,
        shape: &Shape,
        glue: &mut Glue,
    ) -> Result<()> {
        let tokens = self.expansion.tokens_in(copying.scope);
        let is_local = tokens.names(value.clone()).any(|name| copying.locals.contains_key(name));
        let constant =
            self.expansion.evaluator(copying.scope).laid_out(&expression(tokens, value.clone()), shape);
        if let Some(constant) = constant.ok().filter(|_| !is_local) {
            copying.push(&literal(&constant));
            return Ok(());
        }
        let here = self.expansion.locate_in(copying.scope, value.start);
        let cannot = || Error::unsupported(&here, "this assignment pattern");
        if tokens.get(value.start) != "'" {
            copying.push(&format!("{}'(", shape.size().width));
            self.copy(builder, copying, value, glue)?;
            copying.push(")");
            return Ok(());
        }
        let Some(record) = shape.own_record().filter(|record| !record.is_union) else { return Err(cannot()) };
        let entries = tokens.split(value.start + 2..value.end - 1);
        let is_keyed = |entry: &&Range<usize>| tokens.get(entry.start + 1) == ":";
        let keyed = |key: &str| {
            entries
                .iter()
                .filter(is_keyed)
                .find(|entry| tokens.name(entry.start) == key)
                .map(|entry| entry.start + 2..entry.end)
        };
        let is_known = |entry: &Range<usize>| {
            tokens.get(entry.start) == "default"
                || record.fields.iter().any(|field| field.name == tokens.name(entry.start))
        };
        let is_listed = entries.len() == record.fields.len() && !entries.iter().any(|entry| is_keyed(&entry));
        for (position, field) in record.fields.iter().enumerate() {
            let is_plain = |value: &Range<usize>| {
                field.shape.is_packed() && (field.shape.record.is_none() || tokens.get(value.start) == "'0")
            };
            let value = match is_listed {
                true => Some(entries[position].clone()),
                false => keyed(&field.name)
                    .or_else(|| keyed("default").filter(is_plain))
                    .filter(|_| entries.iter().all(is_known)),
            };
            copying.push(if position == 0 { "{" } else { ", " });
            self.copy_as(builder, copying, value.ok_or_else(cannot)?, &field.shape, glue)?;
        }
        copying.push("}");
        Ok(())
    }
}
