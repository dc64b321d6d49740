//! Finds where an expression ends. What it means is worked out later, and only if it is needed.

use super::Reader;
use crate::syntax::expr::{binary_operator, unary_operator};
use crate::syntax::tree::Tag;
use crate::token::Kind;

impl Reader<'_> {
    pub fn expression(&mut self) -> Option<()> {
        self.node(Tag::Expression, Self::operands)
    }

    /// What a parameter is given: an expression or a type.
    pub fn value_or_type(&mut self) -> Option<()> {
        self.type_at = self.at;
        self.expression()
    }

    /// An expression in brackets, as after `if`.
    pub fn condition(&mut self) -> Option<()> {
        self.brackets(Self::expression)
    }

    /// The left side of an assignment.
    pub fn target(&mut self) -> Option<()> {
        self.node(Tag::Target, Self::places)
    }

    /// A delay such as `#1`, if there is one.
    pub fn delay(&mut self) -> Option<()> {
        if self.peek() != "#" {
            return Some(());
        }
        self.node(Tag::Expression, |this| {
            this.at += 1;
            match this.tokens.kind(this.at) {
                Kind::Number => (!this.peek().contains('\'')).then(|| this.at += 1),
                Kind::Name => this.name(),
                _ => this.brackets(Self::operands),
            }
        })
    }

    /// An expression, without a node for it.
    pub fn operands(&mut self) -> Option<()> {
        self.deeper(|this| {
            loop {
                this.at += usize::from(unary_operator(this.peek()).is_some());
                this.primary()?;
                while this.skip("inside") {
                    this.take("{")?;
                    this.list(Self::member_of_set)?;
                    this.take("}")?;
                }
                if this.skip("?") {
                    this.operands()?;
                    this.take(":")?;
                } else if binary_operator(this.peek()).is_some() {
                    this.at += if this.peek() == "<" && this.tokens.get(this.at + 1) == "->" { 2 } else { 1 };
                } else {
                    return Some(());
                }
            }
        })
    }

    fn primary(&mut self) -> Option<()> {
        match self.tokens.kind(self.at) {
            Kind::Number | Kind::Text => self.at += 1,
            Kind::System => self.call()?,
            Kind::Keyword if self.skip("type") => {
                self.type_at = self.at + 1;
                self.brackets(Self::operands)?
            }
            Kind::Keyword => {
                let (start, known) = (self.at, self.nodes.len());
                let is_type = start == self.type_at && !matches!(self.peek(), "signed" | "unsigned");
                self.data_type().filter(|()| self.at > start && (is_type || self.peek() == "'"))?;
                self.nodes.truncate(known);
            }
            _ if self.skip("'") => return self.pattern(),
            Kind::Name => {
                self.at += if self.tokens.get(self.at + 1) == "::" { 2 } else { 0 };
                let is_call = self.sees(Kind::Name) && self.tokens.get(self.at + 1) == "(";
                if is_call { self.call()? } else { self.reference()? }
            }
            _ if self.skip("{") => {
                self.operands()?;
                if self.skip("{") {
                    self.list(Self::operands)?;
                    self.take("}")?;
                } else if self.skip(",") {
                    self.list(Self::operands)?;
                }
                return self.take("}");
            }
            _ => self.brackets(Self::operands)?,
        }
        match self.skip("'") {
            true if self.peek() == "{" => self.pattern(),
            true => self.brackets(Self::operands),
            false => Some(()),
        }
    }

    fn member_of_set(&mut self) -> Option<()> {
        if !self.skip("[") {
            return self.operands();
        }
        self.operands()?;
        self.take(":")?;
        self.operands()?;
        self.take("]")
    }

    /// An assignment pattern, after its apostrophe.
    fn pattern(&mut self) -> Option<()> {
        self.take("{")?;
        self.list(|this| {
            if !this.skip("default") {
                this.operands()?;
            }
            if this.skip("{") {
                this.list(Self::operands)?;
                return this.take("}");
            }
            if this.skip(":") { this.operands() } else { Some(()) }
        })?;
        self.take("}")
    }

    /// The name of a function or a system task, and its arguments if it has any.
    pub fn call(&mut self) -> Option<()> {
        if matches!(self.peek(), "$bits" | "$size" | "$left" | "$right" | "$low" | "$high" | "$dimensions") {
            self.type_at = self.at + 2;
        }
        self.at += 1;
        if !self.skip("(") || self.skip(")") {
            return Some(());
        }
        self.list(Self::operands)?;
        self.take(")")
    }

    /// A name with its selections, of which only the last may be a range.
    fn reference(&mut self) -> Option<()> {
        self.name()?;
        loop {
            if self.skip(".") {
                self.name()?;
            } else if self.skip("[") {
                self.operands()?;
                if self.skip_any(&[":", "+:", "-:"]) {
                    self.operands()?;
                    return self.take("]");
                }
                self.take("]")?;
            } else {
                return Some(());
            }
        }
    }

    fn places(&mut self) -> Option<()> {
        if !self.skip("{") {
            return self.reference();
        }
        self.deeper(|this| this.list(Self::places))?;
        self.take("}")
    }
}
