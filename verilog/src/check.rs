//! The name table of a module, and the checks against it.

use std::collections::HashMap;
use std::ops::Range;

use crate::expr::Node;
use crate::module::Item;
use crate::{Cells, Direction, Expr, Instance, Module, Net};

/// A module that is wired wrongly: a fault in Kerf, caught before the module is written.
#[derive(Debug, thiserror::Error)]
#[error("Kerf wired the module {module} wrongly: {cause}")]
pub struct Error {
    module: String,
    cause: String,
}

type Checked<T = ()> = Result<T, String>;

/// A number of bits. None fits anywhere.
type Width = Option<usize>;

#[derive(Clone, Copy)]
enum Meaning<'a> {
    Input(&'a Net),
    Drivable(&'a Net),
    /// An instance or a parameter.
    Other,
}

#[derive(Default)]
struct Names<'a> {
    meanings: HashMap<&'a str, Meaning<'a>>,
    /// For each bit of a net, whether something drives it so far.
    driven: HashMap<String, Vec<bool>>,
}

/// `\a ` and `a` are one name.
fn unescaped(name: &str) -> &str {
    name.strip_prefix('\\').map_or(name, str::trim_end)
}

pub(crate) fn check(module: &Module, cells: &Cells) -> Result<(), Error> {
    let checked = Names::of(module).and_then(|mut names| {
        for item in &module.body.0 {
            match item {
                Item::Assign(target, value) => names
                    .assignment(target, value)
                    .map_err(|cause| format!("in the assign to {target}, {cause}"))?,
                Item::Instance(instance) => names
                    .instance(instance, cells)
                    .map_err(|cause| format!("in {}, {cause}", instance.name))?,
                _ => {}
            }
        }
        Ok(())
    });
    checked.map_err(|cause| Error { module: module.name.clone(), cause })
}

fn agree(expr: &Expr, width: Width, wanted: Width) -> Checked<Width> {
    match (width, wanted) {
        (Some(width), Some(wanted)) if width != wanted => {
            Err(format!("{expr} has {width} bits, not {wanted}"))
        }
        _ => Ok(width.or(wanted)),
    }
}

impl<'a> Names<'a> {
    fn of(module: &'a Module) -> Checked<Self> {
        let mut names = Self::default();
        for (name, _) in &module.parameters {
            names.declare(name, Meaning::Other)?;
        }
        for port in &module.ports {
            let meaning = if port.direction == Direction::Input { Meaning::Input } else { Meaning::Drivable };
            names.declare(&port.net.name, meaning(&port.net))?;
        }
        for item in &module.body.0 {
            match item {
                Item::Wires(nets) => {
                    for net in nets {
                        names.declare(&net.name, Meaning::Drivable(net))?;
                    }
                }
                Item::Variable(net, _) => names.declare(&net.name, Meaning::Drivable(net))?,
                Item::Instance(instance) => names.declare(&instance.name, Meaning::Other)?,
                _ => {}
            }
        }
        Ok(names)
    }

    fn declare(&mut self, name: &'a str, meaning: Meaning<'a>) -> Checked {
        match self.meanings.insert(unescaped(name), meaning) {
            Some(_) => Err(format!("{name} is declared twice")),
            None => Ok(()),
        }
    }

    fn net(&self, name: &str) -> Checked<&Net> {
        match self.meanings.get(unescaped(name)) {
            Some(Meaning::Input(net) | Meaning::Drivable(net)) => Ok(net),
            _ => Err(format!("no net {name} is declared")),
        }
    }

    fn width(&self, expr: &Expr) -> Checked<Width> {
        Ok(match &expr.0 {
            Node::Open => None,
            Node::Number(text) => text.split_once('\'').and_then(|(width, _)| width.parse().ok()),
            Node::Net(name, width) => agree(expr, Some(self.net(name)?.width), *width)?,
            Node::Verbatim(_, width) => *width,
            Node::Resized(inner) => self.width(inner).map(|_| None)?,
            Node::Slice(vector, low, width) => {
                let is_vector = matches!(&vector.0, Node::Net(name, _) if !self.net(name)?.range.is_empty());
                if !is_vector || *width == 0 || self.width(vector)? < Some(low + width) {
                    return Err(format!("{vector} has no such bits as {expr}"));
                }
                Some(*width)
            }
            Node::Concat(parts) => self.widths(parts)?.into_iter().sum(),
            Node::Repeat(count, part) => self.width(part)?.map(|width| width * count),
            Node::Unary(_, operand) => self.width(operand).map(|_| Some(1))?,
            Node::Binary("&" | "|" | "^", operands) => self.common_width(operands)?,
            Node::Binary("+" | "-" | "<<" | ">>", operands) => self.widths(operands)?[0],
            Node::Binary(_, operands) => self.widths(operands).map(|_| Some(1))?,
            Node::Choice(parts) => {
                agree(&parts[0], self.width(&parts[0])?, Some(1))?;
                self.common_width(&parts[1..])?
            }
        })
    }

    fn widths(&self, exprs: &[Expr]) -> Checked<Vec<Width>> {
        exprs.iter().map(|expr| self.width(expr)).collect()
    }

    fn common_width(&self, exprs: &[Expr]) -> Checked<Width> {
        exprs.iter().try_fold(None, |common, expr| agree(expr, self.width(expr)?, common))
    }

    /// Enters a driver of `bits` of `target`, or of all of it.
    fn drive(&mut self, target: &Expr, bits: Option<Range<usize>>) -> Checked {
        match &target.0 {
            Node::Net(name, _) if matches!(self.meanings.get(unescaped(name)), Some(Meaning::Input(_))) => {
                Err(format!("the input {name} is driven"))
            }
            Node::Net(name, _) => {
                let width = self.net(name)?.width;
                let driven =
                    self.driven.entry(unescaped(name).to_owned()).or_insert_with(|| vec![false; width]);
                let driven = &mut driven[bits.unwrap_or(0..width)];
                if driven.contains(&true) {
                    return Err(format!("{name} has two drivers"));
                }
                driven.fill(true);
                Ok(())
            }
            Node::Open | Node::Verbatim(..) => Ok(()),
            Node::Resized(inner) => self.drive(inner, None),
            Node::Slice(vector, low, width) => self.drive(vector, Some(*low..low + width)),
            Node::Concat(parts) => parts.iter().try_for_each(|part| self.drive(part, None)),
            _ => Err(format!("{target} cannot be driven")),
        }
    }

    fn assignment(&mut self, target: &Expr, value: &Expr) -> Checked {
        if matches!((&target.0, &value.0), (Node::Open, _) | (_, Node::Open)) {
            return Err("one side is empty".to_owned());
        }
        agree(value, self.width(value)?, self.width(target)?)?;
        self.drive(target, None)
    }

    fn instance(&mut self, instance: &Instance, cells: &Cells) -> Checked {
        let Instance { module, parameters, ports, .. } = instance;
        let mut connected = HashMap::new();
        for (name, net) in ports {
            if connected.insert(name.as_str(), (net, self.width(net)?)).is_some() {
                return Err(format!("the port {name} is connected twice"));
            }
        }
        if !instance.is_cell {
            return Ok(());
        }
        let cell = cells.find(module).ok_or_else(|| format!("there is no cell {module}"))?;
        for (name, direction, wanted) in cell.ports(parameters)? {
            match connected.remove(name) {
                Some((net, width)) => {
                    agree(net, width, wanted).map_err(|cause| format!("at the port {name}, {cause}"))?;
                    if direction != Direction::Input {
                        self.drive(net, None)?;
                    }
                }
                None if direction == Direction::Input => return Err(format!("the input {name} is left out")),
                None => {}
            }
        }
        connected.keys().min().map_or(Ok(()), |name| Err(format!("{module} has no port {name}")))
    }
}
