//! Declarations of ports, nets, variables, parameters and functions, where their types are built in.

use super::Reader;
use crate::syntax::tree::Tag;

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
        if self.skip_any(&OTHERS) {
            return Some(());
        }
        let has_width = self.skip_any(&INTEGERS);
        if !has_width {
            self.skip_any(&VECTORS);
        }
        self.skip_any(&["signed", "unsigned"]);
        while !has_width && self.peek() == "[" {
            self.node(Tag::Packed, |this| {
                this.at += 1;
                this.operands()?;
                this.take(":")?;
                this.operands()?;
                this.take("]")
            })?;
        }
        Some(())
    }

    fn net_or_data_type(&mut self) -> Option<()> {
        self.skip_any(&NETS);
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

    /// From `parameter` or `localparam` to the next of them, or to the end of their list.
    pub fn parameters(&mut self) -> Option<()> {
        self.node(Tag::Parameters, |this| {
            this.skip_any(&["parameter", "localparam"]).then_some(())?;
            this.data_type()?;
            this.declarator_with_value()?;
            while !matches!(this.tokens.get(this.at + 1), "parameter" | "localparam") && this.skip(",") {
                this.declarator_with_value()?;
            }
            Some(())
        })
    }

    pub fn function(&mut self) -> Option<()> {
        self.take("function")?;
        self.skip("automatic");
        self.data_type()?;
        self.declared()?;
        let has_list = self.peek() == "(";
        if has_list {
            self.brackets(|this| this.list(Self::listed_port))?;
        }
        self.take(";")?;
        loop {
            match self.peek() {
                "input" if !has_list => self.port_declaration()?,
                word if is_type(word) => self.declaration()?,
                _ => break,
            }
        }
        self.until("endfunction", Self::statement)?;
        self.label()
    }
}
