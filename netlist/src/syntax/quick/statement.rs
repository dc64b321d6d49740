//! Procedural statements.

use super::Reader;
use super::declaration::is_type;
use crate::syntax::expr::compound_operator;
use crate::syntax::tree::Tag;
use crate::token::Kind;

impl Reader<'_> {
    pub fn statement(&mut self) -> Option<()> {
        self.node(Tag::Statement, |this| if this.skip(";") { Some(()) } else { this.action() })
    }

    /// A statement that is not empty, without a node for it.
    pub fn action(&mut self) -> Option<()> {
        self.deeper(|this| {
            let is_qualified = matches!(this.peek(), "unique" | "priority");
            match this.tokens.get(this.at + usize::from(is_qualified)) {
                "if" => this.node(Tag::If, Self::branches),
                "case" | "casez" | "casex" => this.node(Tag::Case, |this| {
                    this.at += usize::from(is_qualified);
                    this.case(Self::statement)
                }),
                _ if is_qualified => None,
                "begin" => this.node(Tag::Sequence, Self::sequence),
                "for" => this.node(Tag::Loop, Self::for_loop),
                "while" => this.node(Tag::Loop, |this| {
                    this.at += 1;
                    this.condition()?;
                    this.statement()
                }),
                "@" => this.events().and_then(|()| this.statement()),
                "#" => this.delay().and_then(|()| this.statement()),
                _ => this.simple_statement().and_then(|()| this.take(";")),
            }
        })
    }

    fn simple_statement(&mut self) -> Option<()> {
        if self.sees(Kind::System) {
            return self.call();
        }
        if self.skip("return") {
            return self.expression();
        }
        self.node(Tag::Assignment, |this| {
            this.target()?;
            if this.skip_any(&["<=", "="]) {
                this.delay()?;
                this.expression()
            } else {
                this.update()
            }
        })
    }

    /// An operator such as `=` or `+=`, and the value after it.
    pub fn update(&mut self) -> Option<()> {
        let word = self.peek();
        (word == "=" || compound_operator(word).is_some()).then(|| self.at += 1)?;
        self.expression()
    }

    fn sequence(&mut self) -> Option<()> {
        self.take("begin")?;
        self.label()?;
        while self.sees(Kind::Keyword) && is_type(self.peek()) {
            self.declaration()?;
        }
        self.until("end", Self::statement)?;
        self.label()
    }

    fn branches(&mut self) -> Option<()> {
        self.skip_any(&["unique", "priority"]);
        while self.skip("if") {
            self.condition()?;
            self.statement()?;
            if !self.skip("else") {
                return Some(());
            }
        }
        self.statement()
    }

    /// From `case` to `endcase`, in a process or among items.
    pub fn case(&mut self, body: fn(&mut Self) -> Option<()>) -> Option<()> {
        self.at += 1;
        self.condition()?;
        let arm = |this: &mut Self| {
            this.node(Tag::Arm, |this| {
                if this.skip("default") {
                    this.skip(":");
                } else {
                    this.list(Self::expression)?;
                    this.take(":")?;
                }
                body(this)
            })
        };
        arm(self)?;
        self.until("endcase", arm)
    }

    fn for_loop(&mut self) -> Option<()> {
        self.take("for")?;
        self.take("(")?;
        self.node(Tag::Assignment, |this| {
            if is_type(this.peek()) {
                this.data_type()?;
                this.declared()?;
            } else {
                this.target()?;
            }
            this.take("=")?;
            this.expression()
        })?;
        self.loop_control(Self::target)?;
        self.statement()
    }

    /// The condition and step of a `for`, with its closing bracket.
    pub fn loop_control(&mut self, counter: fn(&mut Self) -> Option<()>) -> Option<()> {
        self.take(";")?;
        self.expression()?;
        self.take(";")?;
        self.node(Tag::Assignment, |this| {
            let is_stepped = this.skip_any(&["++", "--"]);
            counter(this)?;
            if is_stepped || this.skip_any(&["++", "--"]) { Some(()) } else { this.update() }
        })?;
        self.take(")")
    }

    fn events(&mut self) -> Option<()> {
        self.take("@")?;
        if self.skip("*") {
            return Some(());
        }
        self.take("(")?;
        let mut more = !self.skip("*");
        while more {
            self.skip_any(&["posedge", "negedge"]);
            self.expression()?;
            more = self.skip_any(&["or", ","]);
        }
        self.take(")")
    }
}
