//! The printer.

use std::fmt::{Display, Formatter, Result};

use crate::expr::Node;
use crate::module::Item;
use crate::{Expr, Instance, Module, Net, Port};

fn joined(items: impl Iterator<Item = String>, separator: &str) -> String {
    items.collect::<Vec<_>>().join(separator)
}

impl Expr {
    /// Its text as an operand of a binary operator or, if `of_unary`, of a unary one.
    fn operand(&self, of_unary: bool) -> String {
        match &self.0 {
            Node::Resized(inner) => inner.operand(of_unary),
            Node::Binary(..) | Node::Choice(_) => format!("({self})"),
            Node::Unary(operator, _) if of_unary || *operator != "!" => format!("({self})"),
            _ => self.to_string(),
        }
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match &self.0 {
            Node::Open => Ok(()),
            Node::Number(text) | Node::Net(text, _) | Node::Verbatim(text, _) => f.write_str(text),
            Node::Resized(inner) => inner.fmt(f),
            Node::Slice(vector, low, 0 | 1) => write!(f, "{vector}[{low}]"),
            Node::Slice(vector, low, width) => write!(f, "{vector}[{}:{low}]", low + width - 1),
            Node::Concat(parts) => write!(f, "{{{}}}", joined(parts.iter().map(Self::to_string), ", ")),
            Node::Repeat(count, part) => write!(f, "{{{count}{{{part}}}}}"),
            Node::Unary(operator, operand) => write!(f, "{operator}{}", operand.operand(true)),
            Node::Binary(operator, operands) => {
                f.write_str(&joined(operands.iter().map(|one| one.operand(false)), &format!(" {operator} ")))
            }
            Node::Choice(parts) => {
                let [condition, high, low] = parts.each_ref().map(|part| part.operand(false));
                write!(f, "{condition} ? {high} : {low}")
            }
        }
    }
}

impl Display for Instance {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "    {}{} ", self.attributes, self.module)?;
        if !self.parameters.is_empty() {
            let parameters = self.parameters.iter().map(|(name, value)| format!(".{name}({value})"));
            write!(f, "#({}) ", joined(parameters, ", "))?;
        }
        let ports = self.ports.iter().map(|(name, net)| format!("\n        .{name}({net})"));
        write!(f, "{} ({}\n    );", self.name, joined(ports, ","))
    }
}

fn declaration(kind: &str, Net { name, range, unpacked, attributes, .. }: &Net) -> String {
    format!("    {attributes}{kind} {range}{name}{unpacked}")
}

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "{}module {}", self.head, self.name)?;
        if !self.parameters.is_empty() {
            let lines = self.parameters.iter().map(|(name, value)| format!("    parameter {name} = {value}"));
            write!(f, " #(\n{}\n)", joined(lines, ",\n"))?;
        }
        if !self.ports.is_empty() {
            let declare = |port: &Port| declaration(&format!("{} wire", port.direction.keyword()), &port.net);
            write!(f, " (\n{}\n)", joined(self.ports.iter().map(declare), ",\n"))?;
        }
        writeln!(f, ";")?;

        let (mut items, mut is_paragraph_empty) = (self.body.0.iter().peekable(), true);
        while let Some(item) = items.next() {
            match item {
                Item::Comment(text) => {
                    if !is_paragraph_empty && items.peek().is_some() {
                        writeln!(f)?;
                    }
                    for line in text.lines() {
                        writeln!(f, "    // {line}")?;
                    }
                }
                Item::Wires(nets) => {
                    let Some((first, others)) = nets.split_first() else { continue };
                    let others: String = others.iter().map(|net| format!(", {}", net.name)).collect();
                    writeln!(f, "{}{others};", declaration("wire", first))?;
                }
                Item::Variable(net, None) => writeln!(f, "{};", declaration("reg", net))?,
                Item::Variable(net, Some(value)) => writeln!(f, "{} = {value};", declaration("reg", net))?,
                Item::Assign(target, value) => writeln!(f, "    assign {target} = {value};")?,
                Item::Instance(instance) => writeln!(f, "{instance}")?,
                Item::Verbatim(text) => writeln!(f, "    {text}")?,
            }
            is_paragraph_empty = matches!(item, Item::Comment(text) if text.is_empty());
        }
        writeln!(f, "endmodule")
    }
}
