//! Declarations of ports, nets, variables, parameters, types and functions.

use super::Reader;
use crate::syntax::outline::after_type_name;
use crate::syntax::tree::Tag;
use crate::token::Kind;

pub(super) const DIRECTIONS: [&str; 3] = ["input", "output", "inout"];
pub(super) const NETS: [&str; 5] = ["wire", "tri", "uwire", "supply0", "supply1"];
const VECTORS: [&str; 3] = ["reg", "logic", "bit"];
const INTEGERS: [&str; 6] = ["integer", "int", "byte", "shortint", "longint", "time"];
const OTHERS: [&str; 4] = ["real", "realtime", "shortreal", "string"];

pub(super) fn is_type(word: &str) -> bool {
    VECTORS.contains(&word) || INTEGERS.contains(&word) || OTHERS.contains(&word)
}

impl Reader<'_> {
    /// A type, of which any part may be left out.
    pub fn data_type(&mut self) -> Option<()> {
        if self.sees_user_type() {
            return self.deeper(|this| this.node(Tag::ForeignType, Self::user_type));
        }
        self.built_in_type()
    }

    pub fn sees_user_type(&self) -> bool {
        if !self.sees(Kind::Name) {
            return matches!(self.peek(), "enum" | "struct" | "union");
        }
        let end = self.outline.tokens.end;
        self.tokens.kind(after_type_name(self.tokens, self.at, end)) == Kind::Name
    }

    fn user_type(&mut self) -> Option<()> {
        if self.sees(Kind::Name) {
            self.qualified_name()?;
        } else if self.skip("enum") {
            if self.sees(Kind::Name) {
                self.node(Tag::ForeignType, Self::user_type)?;
            } else {
                self.built_in_type()?;
            }
            self.take("{")?;
            self.list(|this| {
                this.declared()?;
                if this.skip("=") { this.expression() } else { Some(()) }
            })?;
            self.take("}")?;
        } else {
            self.at += 1;
            if self.skip("packed") {
                self.skip_any(&["signed", "unsigned"]);
            }
            self.take("{")?;
            self.declaration()?;
            self.until("}", Self::declaration)?;
        }
        while self.peek() == "[" {
            self.packed_dimension()?;
        }
        Some(())
    }

    pub fn typedef(&mut self) -> Option<()> {
        self.node(Tag::Declaration, |this| {
            this.take("typedef")?;
            (is_type(this.peek()) || this.sees_user_type()).then_some(())?;
            this.data_type()?;
            this.declarator()
        })
    }

    /// What follows `import`, without the semicolon.
    pub fn imports(&mut self) -> Option<()> {
        self.list(|this| {
            this.name()?;
            this.take("::")?;
            this.take("*").or_else(|| this.name())
        })
    }

    fn packed_dimension(&mut self) -> Option<()> {
        self.take("[")?;
        self.operands()?;
        self.take(":")?;
        self.operands()?;
        self.take("]")
    }

    fn built_in_type(&mut self) -> Option<()> {
        if self.skip_any(&OTHERS) {
            return Some(());
        }
        let has_width = self.skip_any(&INTEGERS);
        if !has_width {
            self.skip_any(&VECTORS);
        }
        self.skip_any(&["signed", "unsigned"]);
        while !has_width && self.peek() == "[" {
            self.node(Tag::Packed, Self::packed_dimension)?;
        }
        Some(())
    }

    fn net_or_data_type(&mut self) -> Option<()> {
        let _ = self.skip_any(&NETS) || self.skip("var");
        self.data_type()
    }

    pub fn unpacked_dimensions(&mut self) -> Option<()> {
        while self.peek() == "[" {
            self.node(Tag::Unpacked, |this| {
                this.at += 1;
                this.operands()?;
                if this.skip(":") {
                    this.operands()?;
                }
                this.take("]")
            })?;
        }
        Some(())
    }

    pub fn declared(&mut self) -> Option<()> {
        self.node(Tag::Declared, Self::name)
    }

    fn declarator(&mut self) -> Option<()> {
        self.declared()?;
        self.unpacked_dimensions()
    }

    fn declarator_with_value(&mut self) -> Option<()> {
        self.declarator()?;
        if self.skip("=") { self.expression() } else { Some(()) }
    }

    /// Nets or variables, with the semicolon.
    pub fn declaration(&mut self) -> Option<()> {
        self.node(Tag::Declaration, |this| {
            this.net_or_data_type()?;
            this.list(Self::declarator_with_value)?;
            this.take(";")
        })
    }

    /// One entry in a list of ports or arguments that declares them.
    pub fn listed_port(&mut self) -> Option<()> {
        self.node(Tag::Declaration, |this| {
            this.skip_any(&DIRECTIONS);
            this.net_or_data_type()?;
            this.declarator_with_value()
        })
    }

    /// Ports or arguments that are declared after the list, with the semicolon.
    pub fn port_declaration(&mut self) -> Option<()> {
        self.node(Tag::Declaration, |this| {
            let takes_value = this.peek() == "output" && is_type(this.tokens.get(this.at + 1));
            this.at += 1;
            this.net_or_data_type()?;
            this.list(if takes_value { Self::declarator_with_value } else { Self::declarator })
        })?;
        self.take(";")
    }

    /// The parameters of one type. In a module's header they need no keyword.
    pub fn parameters(&mut self) -> Option<()> {
        self.node(Tag::Parameters, |this| {
            this.skip_any(&["parameter", "localparam"]);
            let is_type = this.skip("type");
            if !is_type {
                this.data_type()?;
            }
            let one = |this: &mut Self| {
                this.type_at = if is_type { this.at + 2 } else { 0 };
                this.declarator_with_value()
            };
            one(this)?;
            while this.peek() == "," {
                this.at += 1;
                if !this.sees(Kind::Name) || this.sees_user_type() {
                    this.at -= 1;
                    break;
                }
                one(this)?;
            }
            Some(())
        })
    }

    pub fn function(&mut self) -> Option<()> {
        self.take("function")?;
        self.skip_any(&["automatic", "static"]);
        self.data_type()?;
        self.declared()?;
        let has_list = self.peek() == "(";
        if has_list {
            self.brackets(|this| if this.peek() == ")" { Some(()) } else { this.list(Self::listed_port) })?;
        }
        self.take(";")?;
        loop {
            match self.peek() {
                "input" if !has_list => self.port_declaration()?,
                word if is_type(word) || self.sees_user_type() => self.declaration()?,
                _ => break,
            }
        }
        self.until("endfunction", Self::statement)?;
        self.label()
    }
}
