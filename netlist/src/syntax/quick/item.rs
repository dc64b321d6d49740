//! A module's header and items.

use super::Reader;
use super::declaration::{DIRECTIONS, NETS, is_type};
use crate::syntax::outline::{after_assertion, after_enclosed, after_statement, closer, is_rare_declaration};
use crate::syntax::tree::Tag;
use crate::token::Kind;

impl Reader<'_> {
    pub fn module(&mut self) -> Option<()> {
        let close = closer(self.tokens, self.at)?;
        self.piece(Self::header)?;
        let lists_names = self.nodes.iter().any(|node| node.tag == Tag::PortName);
        self.until(close, |this| match this.peek() {
            _ if this.is_skipped() => this.item(),
            word if DIRECTIONS.contains(&word) && lists_names => this.piece(Self::port_declaration),
            "generate" => {
                this.at += 1;
                this.until("endgenerate", Self::item)
            }
            _ => this.item(),
        })?;
        (self.at == self.outline.tokens.end).then_some(())
    }

    fn header(&mut self) -> Option<()> {
        self.skip_any(&["module", "interface"]).then_some(())?;
        self.name()?;
        while self.skip("import") {
            self.imports()?;
            self.take(";")?;
        }
        if self.skip("#") {
            self.brackets(|this| if this.peek() == ")" { Some(()) } else { this.list(Self::parameters) })?;
        }
        if self.peek() == "(" {
            self.brackets(|this| match this.peek() {
                ")" => Some(()),
                word if DIRECTIONS.contains(&word) => this.list(Self::listed_port),
                _ => this.list(|this| this.node(Tag::PortName, Self::name)),
            })?;
        }
        self.take(";")
    }

    fn is_skipped(&self) -> bool {
        self.skipped.first().is_some_and(|range| range.start == self.at)
    }

    pub fn item(&mut self) -> Option<()> {
        if self.is_skipped() {
            let end = self.skipped.split_off_first()?.end;
            return self.node(Tag::Item, |this| {
                this.at = end;
                Some(())
            });
        }
        let construct = |this: &mut Self, tag, read: fn(&mut Self) -> Option<()>| {
            this.deeper(|this| this.node(Tag::Item, |this| this.node(tag, read)))
        };
        match self.peek() {
            "if" => construct(self, Tag::GenerateIf, Self::generate_if),
            "for" => construct(self, Tag::GenerateFor, Self::generate_for),
            "case" => construct(self, Tag::Case, |this| this.case(Self::block)),
            // Verilog-2001 lets a block stand by itself, and tools still do. Only a named one is a scope.
            "begin" if self.tokens.get(self.at + 1) == ":" => construct(self, Tag::GenerateIf, Self::block),
            "begin" => self.deeper(Self::items),
            word if DIRECTIONS.contains(&word) => None,
            _ => self.piece(|this| this.node(Tag::Item, Self::plain_item)),
        }
    }

    fn plain_item(&mut self) -> Option<()> {
        match self.peek() {
            _ if let Some(end) = after_assertion(self.tokens, self.at, self.outline.tokens.end) => {
                self.at = end;
                return Some(());
            }
            // Kerf never looks inside these, so it leaves their syntax to the simulator.
            _ if let Some(end) = after_enclosed(self.tokens, self.at, self.outline.tokens.end) => {
                let close = self.tokens.get(if self.tokens.get(end - 2) == ":" { end - 3 } else { end - 1 });
                return close.starts_with("end").then(|| self.at = end);
            }
            "modport" => self.at = self.tokens.after(";", self.at..self.outline.tokens.end) - 1,
            // An instance without a name is how a library makes a branch fail when it is taken.
            _ if self.sees(Kind::Name) && self.tokens.get(self.at + 1) == "(" => self.call()?,
            _ if self.sees_user_type()
                && is_rare_declaration(self.tokens, self.at, self.outline.tokens.end) =>
            {
                return self.declaration();
            }
            _ if self.sees(Kind::Name) => return self.node(Tag::Instances, Self::instances),
            "assign" => return self.node(Tag::Assigns, Self::assigns),
            "always" | "always_ff" | "always_comb" | "always_latch" => {
                return self.node(Tag::Always, |this| {
                    this.at += 1;
                    this.action()
                });
            }
            "initial" => {
                return self.node(Tag::Initial, |this| {
                    this.at += 1;
                    this.statement()
                });
            }
            "function" => return self.node(Tag::Function, Self::function),
            word if NETS.contains(&word) || is_type(word) => return self.declaration(),
            "parameter" | "localparam" => self.parameters()?,
            // A type from within an interface is no type to Kerf, and `sv-parser` knows only some of its forms.
            "typedef"
                if self.tokens.get(self.tokens.after_selections(self.at + 2, self.outline.tokens.end))
                    == "." =>
            {
                self.at = self.tokens.after(";", self.at..self.outline.tokens.end) - 1;
            }
            "final" => {
                self.at = after_statement(self.tokens, self.at + 1, self.outline.tokens.end);
                return Some(());
            }
            "typedef" => self.typedef()?,
            _ if self.skip("import") => self.imports()?,
            _ if self.skip("genvar") => self.list(Self::declared)?,
            _ if self.skip("defparam") => self.list(|this| this.node(Tag::Defparam, Self::equation))?,
            _ => {}
        }
        self.take(";")
    }

    fn equation(&mut self) -> Option<()> {
        self.target()?;
        self.take("=")?;
        self.expression()
    }

    fn assigns(&mut self) -> Option<()> {
        self.take("assign")?;
        self.delay()?;
        self.list(|this| this.node(Tag::Assignment, Self::equation))?;
        self.take(";")
    }

    fn instances(&mut self) -> Option<()> {
        self.name()?;
        if self.skip("#") {
            match self.tokens.kind(self.at) {
                Kind::Number | Kind::Name => self.node(Tag::Override, |this| {
                    this.node(Tag::Expression, |this| {
                        this.at += 1;
                        Some(())
                    })
                })?,
                _ => self.arguments(Tag::Override)?,
            }
        }
        self.list(|this| {
            this.node(Tag::Instance, |this| {
                this.name()?;
                this.unpacked_dimensions()?;
                this.arguments(Tag::Connection)
            })
        })?;
        self.take(";")
    }

    /// An instance's parameters or connections: all by name, or all by position.
    fn arguments(&mut self, tag: Tag) -> Option<()> {
        let (is_named, are_ports) = (self.tokens.get(self.at + 1) == ".", tag == Tag::Connection);
        let value = |this: &mut Self| match this.peek() {
            ")" | "," => Some(()),
            _ if are_ports => this.expression(),
            _ => this.value_or_type(),
        };
        let argument = |this: &mut Self| {
            if !is_named {
                return if are_ports { value(this) } else { this.value_or_type() };
            }
            this.take(".")?;
            if are_ports && this.skip("*") {
                return Some(());
            }
            this.name()?;
            if are_ports && this.peek() != "(" { Some(()) } else { this.brackets(value) }
        };
        self.brackets(
            |this| if this.peek() == ")" { Some(()) } else { this.list(|this| this.node(tag, argument)) },
        )
    }

    fn generate_if(&mut self) -> Option<()> {
        self.take("if")?;
        self.condition()?;
        self.block()?;
        if self.skip("else") { self.block() } else { Some(()) }
    }

    fn generate_for(&mut self) -> Option<()> {
        self.take("for")?;
        self.take("(")?;
        self.node(Tag::Assignment, |this| {
            this.skip("genvar");
            this.declared()?;
            this.take("=")?;
            this.expression()
        })?;
        self.loop_control(Self::declared)?;
        self.block()
    }

    fn block(&mut self) -> Option<()> {
        self.node(Tag::GenerateBlock, |this| if this.peek() == "begin" { this.items() } else { this.item() })
    }

    /// From `begin` to `end`.
    fn items(&mut self) -> Option<()> {
        self.take("begin")?;
        self.label()?;
        self.until("end", Self::item)?;
        self.label()
    }
}
