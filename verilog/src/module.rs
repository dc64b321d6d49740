//! Modules, and what they hold.

use std::fmt::Display;

use crate::cells::File;
use crate::{Cells, Direction, Error, Expr, Instance, Net, Port, Stream};

#[derive(Clone, Debug)]
pub(crate) enum Item {
    Comment(String),
    /// All of one shape.
    Wires(Vec<Net>),
    /// With its value at power-on.
    Variable(Net, Option<String>),
    Assign(Expr, Expr),
    Instance(Instance),
    Verbatim(String),
}

/// Items of a module, in the order in which they are printed.
#[derive(Clone, Debug, Default)]
pub struct Body(pub(crate) Vec<Item>);

impl Body {
    /// Starts a paragraph, with `text` as its comment unless that is empty.
    pub fn comment(&mut self, text: impl Display) {
        self.0.push(Item::Comment(text.to_string()));
    }

    /// Declares `net` as a wire, and returns its handle.
    pub fn declare(&mut self, net: Net) -> Expr {
        let handle = Expr::from(&net);
        self.0.push(Item::Wires(vec![net]));
        handle
    }

    /// Declares a wire as [`Net::new`] shapes it.
    pub fn wire(&mut self, width: usize, name: impl Display) -> Expr {
        self.declare(Net::new(width, name))
    }

    /// Declares a wire as [`Net::vector`] shapes it.
    pub fn vector(&mut self, width: usize, name: impl Display) -> Expr {
        self.declare(Net::vector(width, name))
    }

    /// Declares a wire `<prefix>_<name>` of `width` for each of `names`.
    pub fn bundle<const N: usize>(&mut self, width: usize, prefix: &str, names: [&str; N]) -> [Expr; N] {
        let nets = names.map(|name| Net::new(width, format!("{prefix}_{name}")));
        self.0.push(Item::Wires(nets.to_vec()));
        nets.each_ref().map(Expr::from)
    }

    /// Declares the wires of [`Stream::named`].
    pub fn stream(&mut self, width: usize, stem: &str) -> Stream {
        let [valid, ready] = self.bundle(1, stem, ["valid", "ready"]);
        Stream { valid, ready, data: self.vector(width, format!("{stem}_data")) }
    }

    /// Declares `net` as a `reg`, for verbatim text to write.
    pub fn variable(&mut self, net: Net, initial: Option<&str>) -> Expr {
        let handle = Expr::from(&net);
        self.0.push(Item::Variable(net, initial.map(str::to_owned)));
        handle
    }

    pub fn assign(&mut self, target: impl Into<Expr>, value: impl Into<Expr>) {
        self.0.push(Item::Assign(target.into(), value.into()));
    }

    /// Declares a wire of one bit, and drives it with `value`.
    pub fn define(&mut self, name: impl Display, value: impl Into<Expr>) -> Expr {
        let wire = self.wire(1, name);
        self.assign(&wire, value);
        wire
    }

    pub fn add(&mut self, instance: Instance) {
        self.0.push(Item::Instance(instance));
    }

    /// Adds text that is not checked: the user's glue, or a statement that no cell can hold.
    pub fn verbatim(&mut self, text: impl Display) {
        self.0.push(Item::Verbatim(text.to_string()));
    }

    /// Adds the items of `other`, as a new paragraph.
    pub fn append(&mut self, other: Self) {
        self.comment("");
        self.0.extend(other.0);
    }
}

/// A module. Its `Display` is its text, unchecked.
#[derive(Clone, Debug)]
pub struct Module {
    /// As Verilog spells it.
    pub name: String,
    /// The lines before `module`: directives, comments and attributes.
    pub head: String,
    /// Each with its default.
    pub parameters: Vec<(String, String)>,
    pub ports: Vec<Port>,
    pub body: Body,
}

impl Module {
    /// An empty one, after a `timescale` and the lines of `comment`.
    pub fn new(name: impl Display, comment: impl Display) -> Self {
        let comment: String = comment.to_string().lines().map(|line| format!("// {line}\n")).collect();
        let head = format!("`timescale 1ns / 1ps\n\n{comment}");
        Self { name: name.to_string(), head, parameters: vec![], ports: vec![], body: Body::default() }
    }

    /// Adds a port, and returns its handle.
    pub fn port(&mut self, direction: Direction, net: Net) -> Expr {
        let handle = Expr::from(&net);
        self.ports.push(Port { direction, net });
        handle
    }

    /// An instance of it, with each port on the net of the same name.
    pub fn instance(&self, name: impl Display) -> Instance {
        Instance::new(&self.name, name).through(&self.ports)
    }

    /// The files of those `cells` that it instantiates, at any depth, by name.
    pub fn needs(&self, cells: &Cells) -> Vec<File> {
        cells.with_parts(self.body.0.iter().filter_map(|item| match item {
            Item::Instance(instance) if instance.is_cell => Some(instance.module.as_str()),
            _ => None,
        }))
    }

    /// Its text, if it passes the checks.
    pub fn text(&self, cells: &Cells) -> Result<String, Error> {
        crate::check::check(self, cells)?;
        Ok(self.to_string())
    }
}
